//! A short message about what just happened.

use std::sync::Arc;

use gloo::timers::callback::Timeout;
use leptos::prelude::*;

use super::app::App;
use super::prose::prose;

const SHOWN_MS: u32 = 5000;

#[derive(Clone)]
pub struct Toast {
    pub message: String,
    pub is_warning: bool,
    pub undo: Option<Arc<dyn Fn() + Send + Sync>>,
}

pub fn view(app: App) -> AnyView {
    // What needs an answer stays until it gets one.
    Effect::new(move |_: Option<Option<Timeout>>| {
        let passes = app.toast.read().as_ref().is_some_and(|toast| !toast.is_warning && toast.undo.is_none());
        passes.then(|| Timeout::new(SHOWN_MS, move || app.toast.set(None)))
    });
    let content = move |toast: Toast| {
        let undo = toast.undo.map(
            |undo| view! { <button class="link" on:click=move |_| { undo(); app.toast.set(None) }>"Undo"</button> },
        );
        view! {
            <div class="toast" class:warning=toast.is_warning>
                <p>{prose(&toast.message)}</p>
                {undo}
                <button class="icon close" aria-label="Dismiss" on:click=move |_| app.toast.set(None)></button>
            </div>
        }
    };
    let progress = move || {
        let (what, done, all) = app.progress.get()?;
        Some(view! { <div class="progress"><label>{what} <progress value=done max=all></progress></label></div> })
    };
    view! { <div role="status">{move || app.toast.get().map(content)} {progress}</div> }.into_any()
}
