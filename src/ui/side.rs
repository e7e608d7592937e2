//! The right-hand pane: the text or the output, the pictures, and the problems.

use leptos::prelude::*;

use super::app::App;
use super::{output, pictures, problems, text_pane};

pub fn view(app: App) -> AnyView {
    let output = Memo::new(move |_| app.overview(|overview| overview.output.clone())?);
    let wants_output = RwSignal::new(false);
    let shows_output = Memo::new(move |_| wants_output.get() && output.read().is_some());
    Effect::new(move |_| app.jump.get().filter(|jump| jump.takes_focus).map(|_| wants_output.set(false)));
    let tab = move |name: &'static str, is_output: bool| {
        view! {
            <button aria-pressed=move || (shows_output.get() == is_output).to_string() hidden=move || is_output && output.read().is_none() on:click=move |_| wants_output.set(is_output)>
                {name}
            </button>
        }
    };
    view! {
        <aside class="side" aria-label="Text and problems">
            <div class="text-pane">
                <nav class="tabs" aria-label="Text or output">{tab("YAML", false)} {tab("Output", true)}</nav>
                <div class="editor" hidden=shows_output>{text_pane::view(app)}</div>
                {move || shows_output.get().then(|| output::view(app, output))}
            </div>
            {pictures::view(app)}
            {problems::view(app)}
        </aside>
    }
    .into_any()
}
