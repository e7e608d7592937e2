//! The right-hand pane: the text, the changes or the output, then the pictures and the problems.

use leptos::prelude::*;

use super::app::App;
use super::{changes, output, pictures, problems, text_pane};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Side {
    #[default]
    Text,
    Changes,
    Output,
}

pub fn view(app: App) -> AnyView {
    let output = Memo::new(move |_| app.overview(|overview| overview.output.clone())?);
    let shown = Memo::new(move |_| {
        Some(app.side.get()).filter(|side| *side != Side::Output || output.read().is_some()).unwrap_or_default()
    });
    Effect::new(move |_| app.jump.get().filter(|jump| jump.takes_focus).map(|_| app.side.set(Side::Text)));
    let tab = move |(name, side): (&'static str, Side)| {
        view! {
            <button aria-pressed=move || (shown.get() == side).to_string() hidden=move || side == Side::Output && output.read().is_none() on:click=move |_| app.side.set(side)>
                {name}
            </button>
        }
    };
    let other = move || match shown.get() {
        Side::Text => None,
        Side::Changes => Some(changes::view(app)),
        Side::Output => Some(output::view(app, output)),
    };
    view! {
        <aside class="side" aria-label="Text and problems">
            <div class="text-pane">
                <nav class="tabs" aria-label="Text, changes or output">{[("YAML", Side::Text), ("Changes", Side::Changes), ("Output", Side::Output)].map(tab)}</nav>
                <div class="editor" hidden=move || shown.get() != Side::Text>{text_pane::view(app)}</div>
                {other}
            </div>
            {pictures::view(app)}
            {problems::view(app)}
        </aside>
    }
    .into_any()
}
