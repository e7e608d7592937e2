//! The Output tab: what the document renders to, and what of it is left out.

use leptos::prelude::*;

use super::app::App;
use super::form::Landing;
use super::prose::prose;
use super::saving;
use crate::browser::disk;
use crate::form::trail;
use crate::kinds::{Output, Target};
use crate::yaml::Path;

pub fn view(app: App, output: Memo<Option<Output>>) -> AnyView {
    let read = move |part: fn(&Output) -> String| output.read().as_ref().map(part);
    let copy = move |_| read(|output| output.text.clone()).into_iter().for_each(|text| saving::copy(app, text));
    let download = move |_| {
        if let Some(output) = output.get() {
            disk::download(&output.file_name, &output.text);
            saving::confirm(app, "Downloaded");
        }
    };
    let title = |output: &Output| match output.target {
        Target::Kubernetes => "Kubernetes manifests".into(),
        Target::Terraform => "Terraform block".into(),
    };
    let unused = Memo::new(move |_| output.read().as_ref().map(|output| output.unused.clone()).unwrap_or_default());
    let item = move |(path, reason): (Path, String)| {
        let name = untrack(|| app.read_form(|form, _| trail(form.document, &path)));
        view! { <li><button class="link" on:click=move |_| app.reveal(path.clone(), Landing::Control)>{name}</button> " " {prose(&reason)}</li> }
    };
    // What is copied must be of the text on show.
    let is_stale = Memo::new(move |_| !app.is_checked());
    view! {
        <div class="output">
            <header>
                <h2>{move || read(title)}</h2>
                <button class="button" disabled=is_stale on:click=copy>"Copy output"</button>
                <button class="button" disabled=is_stale on:click=download>"Download output"</button>
            </header>
            <details open hidden=move || unused.read().is_empty()>
                <summary>"Not in the output: " {move || unused.read().len()}</summary>
                <ul>{move || unused.get().into_iter().map(item).collect::<Vec<_>>()}</ul>
            </details>
            <pre tabindex="0" role="region" aria-label="Output">{move || read(|output| output.text.clone())}</pre>
        </div>
    }
    .into_any()
}
