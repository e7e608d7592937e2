//! The open files, and the outline of the current document.

use std::sync::{Arc, Mutex};

use leptos::prelude::*;

use super::app::App;
use super::form::Landing;
use super::problems::badge;
use super::toast::Toast;
use crate::finding::{Severity, Tally};
use crate::form::{Heading, outline};
use crate::workspace::{File, FileId};

pub fn view(app: App) -> AnyView {
    let files = Memo::new(move |_| {
        app.read(|workspace| workspace.files().iter().map(|file| (file.id, file.name.clone())).collect::<Vec<_>>())
    });
    let headings = Memo::new(move |_| app.read_form(|form, state| outline(form, state)).unwrap_or_default());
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
            <h2 class="heading">"Files"</h2>
            <ul class="files"><For each=move || files.get() key=Clone::clone children=move |(id, name)| file(app, id, name) /></ul>
            <h2 class="heading" hidden=move || headings.read().is_empty()>"Outline"</h2>
            <ul class="outline"><For each=move || headings.get() key=Clone::clone children=heading /></ul>
            <p class="promise">"Nothing leaves this browser."</p>
        </nav>
    }
    .into_any()
}

fn file(app: App, id: FileId, name: String) -> AnyView {
    let tally = Memo::new(move |_| {
        Some(app.checked.read().get(&id)?.findings.iter().map(|finding| finding.severity).collect::<Tally>())
    });
    let is_current = Memo::new(move |_| app.current.get().is_some_and(|current| current.file == id));
    let is_changed = Memo::new(move |_| app.read(|workspace| workspace.file(id).is_some_and(File::is_changed)));
    let verdict = move |tally: Tally| match tally == Tally::default() {
        true => view! { <span class="mark valid" role="img" aria-label="no problems"></span> }.into_any(),
        false => badge(tally),
    };
    let (title, close_label) = (name.clone(), format!("Close {name}"));
    view! {
        <li class:current=is_current class:stale=move || is_current.get() && !app.is_checked()>
            <button class="entry" title=title aria-current=move || is_current.get().to_string() on:click=move |_| app.show_file(id)>
                <span class="name">{name}</span>
                <span class="count">{move || is_changed.get().then_some("edited")}</span>
                {move || tally.get().map(verdict)}
            </button>
            <button class="icon close" aria-label=close_label on:click=move |_| close(app, id)></button>
        </li>
    }
    .into_any()
}

fn close(app: App, id: FileId) {
    let Some(file) = app.change(|workspace| workspace.close(id)) else { return };
    let message = format!("Closed `{}`{}.", file.name, if file.is_changed() { ", which had changes" } else { "" });
    let closed = Mutex::new(Some(file));
    let reopen = move || {
        if let Some(file) = closed.lock().ok().and_then(|mut closed| closed.take()) {
            app.change(|workspace| workspace.reopen(file));
            app.show_file(id);
        }
    };
    app.toast.set(Some(Toast { message, is_warning: false, undo: Some(Arc::new(reopen)) }));
}
