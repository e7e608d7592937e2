//! The open files, and the outline of the current document.

use leptos::prelude::*;

use super::app::App;
use super::form::Landing;
use super::{files, pacing};
use crate::finding::Severity;
use crate::form::{Heading, outline};

pub fn view(app: App) -> AnyView {
    let headings = Memo::new(move |_| {
        let later = (!pacing::is_first_frame(app)).then(|| app.read_form(|form, state| outline(form, state)));
        later.flatten().unwrap_or_default()
    });
    let active = Memo::new(move |_| {
        let active = app.active.get()?;
        Some(headings.read().iter().rfind(|heading| active.starts_with(&heading.path))?.path.clone())
    });
    let heading = move |heading: Heading| {
        let (own, target, marked) = (heading.path.clone(), heading.path.clone(), heading.path);
        let severity = Memo::new(move |_| {
            let (findings, document) = (app.findings()?, app.current.get()?.index);
            let inside =
                findings.iter().filter(|finding| finding.document == document && finding.path.starts_with(&marked));
            inside.map(|finding| finding.severity).min().filter(|&severity| severity != Severity::Note)
        });
        view! {
            <li class:inner=heading.is_inner class:current=move || active.read().as_ref() == Some(&own)>
                <button class="entry" on:click=move |_| app.reveal(target.clone(), Landing::Top)>
                    <span class="name">{heading.label}</span>
                    {move || severity.get().map(super::problems::mark)}
                    <span class="count">{heading.count}</span>
                </button>
            </li>
        }
        .into_any()
    };
    view! {
        <nav class="sidebar" aria-label="Files and outline">
            {files::view(app)}
            <h2 class="heading" hidden=move || headings.read().is_empty()>"Outline"</h2>
            <ul class="outline"><For each=move || headings.get() key=Clone::clone children=heading /></ul>
            <p class="promise">"Nothing leaves this browser."</p>
        </nav>
    }
    .into_any()
}
