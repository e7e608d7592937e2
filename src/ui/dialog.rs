//! A question that needs an answer before anything else.

use std::sync::Arc;

use leptos::html;
use leptos::prelude::*;

use super::app::App;
use super::prose::prose;
use crate::browser::dom;

type Answer = (&'static str, Arc<dyn Fn() + Send + Sync>);

#[derive(Clone, Default)]
pub struct Dialog {
    pub title: String,
    pub message: String,
    /// A text to look through.
    pub preview: Option<String>,
    pub link: Option<String>,
    /// Besides Cancel.
    pub answers: Vec<Answer>,
}

pub fn view(app: App) -> AnyView {
    (move || app.dialog.get().map(|dialog| modal(app, dialog))).into_any()
}

fn modal(app: App, Dialog { title, message, preview, link, answers }: Dialog) -> AnyView {
    let element = NodeRef::<html::Dialog>::new();
    Effect::new(move |_| element.get().map(|element| element.show_modal()));
    // Closing it gives the focus back to where it was.
    let close = move || element.get_untracked().iter().for_each(|element| element.close());
    // The event comes a frame late, and by then the next question may be open.
    let forget = move |_| {
        if dom::find("dialog[open]").is_none() {
            app.dialog.set(None);
        }
    };
    let answer = move |(label, run): Answer| {
        view! { <button class="button" on:click=move |_| { close(); run() }>{label}</button> }
    };
    view! {
        <dialog node_ref=element aria-labelledby="dialog-title" on:close=forget>
            <h2 id="dialog-title">{title}</h2>
            <p>{prose(&message)}</p>
            {preview.map(|text| view! { <pre tabindex="0" role="region" aria-label="What is shared">{text}</pre> })}
            {link.map(|link| view! { <div class="box"><input readonly aria-label="Link" value=link /></div> })}
            <footer>
                <button class="button" autofocus on:click=move |_| close()>"Cancel"</button>
                {answers.into_iter().map(answer).collect::<Vec<_>>()}
            </footer>
        </dialog>
    }
    .into_any()
}
