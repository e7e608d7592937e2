//! The list of open files, by folder, each with its problems.

use std::collections::HashMap;

use leptos::prelude::*;

use super::app::App;
use super::commands;
use super::problems::badge;
use crate::browser::dom;
use crate::finding::Tally;
use crate::workspace::{File, FileId, paths};

const ROWS_PER_FRAME: usize = 64;

#[derive(Clone, Copy, Default, PartialEq)]
struct Status {
    is_changed: bool,
    tally: Option<Tally>,
}

/// With its path, whether it is the first of its folder, and which it is of those with that path.
type Entry = (FileId, String, bool, usize);

pub fn view(app: App) -> AnyView {
    let entries = Memo::new(move |_| {
        let (mut last, mut counts) = (String::new(), HashMap::new());
        let entry = |file: &File| {
            let folder = paths::split(&file.name).0;
            let is_first = last != folder;
            folder.clone_into(&mut last);
            (
                file.id,
                file.name.clone(),
                is_first,
                *counts.entry(file.name.clone()).and_modify(|count| *count += 1).or_insert(1),
            )
        };
        app.read(|workspace| workspace.files().iter().map(entry).collect::<Vec<Entry>>())
    });
    // One pass over all files, so that a key press wakes no row whose file it did not change.
    let statuses = Memo::new(move |_| {
        let checked = app.checked.read();
        let status = |file: &File| {
            (
                file.id,
                Status { is_changed: file.is_changed(), tally: checked.get(&file.id).map(|checked| checked.tally) },
            )
        };
        app.read(|workspace| workspace.files().iter().map(status).collect::<Vec<_>>())
    });
    let progress = move || {
        let statuses = statuses.read();
        let done = statuses.iter().filter(|(_, status)| status.tally.is_some()).count();
        (statuses.len() > 9).then(|| {
            if done < statuses.len() { format!("checking {done} of {}", statuses.len()) } else { done.to_string() }
        })
    };
    // A large folder's rows are added over several frames.
    let listed = RwSignal::new(ROWS_PER_FRAME);
    Effect::new(move |_| {
        if entries.read().len() > listed.get() {
            dom::after_paint(move || *listed.write() += ROWS_PER_FRAME);
        }
    });
    let each = move || entries.read().iter().take(listed.get()).cloned().collect::<Vec<_>>();
    view! {
        <h2 class="heading">"Files " <span>{progress}</span></h2>
        <ul class="files"><For each=each key=Clone::clone children=move |entry| file(app, entry, statuses) /></ul>
    }
    .into_any()
}

fn file(app: App, (id, path, is_first, nth): Entry, statuses: Memo<Vec<(FileId, Status)>>) -> AnyView {
    let status = Memo::new(move |_| {
        let statuses = statuses.read();
        statuses.binary_search_by_key(&id, |(id, _)| *id).map_or(Status::default(), |found| statuses[found].1)
    });
    let is_current = Memo::new(move |_| app.current.get().is_some_and(|current| current.file == id));
    let marks = move || {
        let Status { is_changed, tally } = status.get();
        let verdict = tally.map(|tally| match tally == Tally::default() {
            true => view! { <span class="mark valid" role="img" aria-label="no problems"></span> }.into_any(),
            false => badge(tally),
        });
        (
            is_changed.then(|| view! { <span class="edited" role="img" aria-label="edited" title="Edited"></span> }),
            verdict,
        )
    };
    let (folder, name) = paths::split(&path);
    let folder =
        is_first.then(|| view! { <li class="folder" title=folder.to_owned()><bdi>{format!("{folder}/")}</bdi></li> });
    view! {
        {folder}
        <li class:current=is_current>
            <button class="entry" title=path.clone() aria-current=move || is_current.get().to_string() on:click=move |_| app.show_file(id)>
                <span class="name">{if nth > 1 { format!("{name} ({nth})") } else { name.into() }}</span>
                {marks}
            </button>
            <button class="icon close" aria-label=format!("Close {path}") on:click=move |_| commands::close(app, id)></button>
        </li>
    }
    .into_any()
}
