//! What can be done to files and documents, for the menu and for the palette that also finds fields.

use std::sync::Arc;

use leptos::prelude::*;
use web_sys::Event;

use super::app::{App, Pane};
use super::dialog::Dialog;
use super::form::Landing;
use super::new_menu::{self, Start};
use super::popup::{self, Item};
use super::side::Side;
use super::toast::Toast;
use super::{drafts, intake, saving, sharing};
use crate::browser::dom;
use crate::form::{Hit, MAX_HITS, title};
use crate::workspace::{DocumentId, FileId};
use crate::yaml::Path;

type Run = fn(App);

const MAX_CLOSED: usize = 20;
const LISTED_FILES: usize = 20;

pub fn menu(app: App, event: &Event) {
    popup::open(app, event, None, move |_| {
        [vec![Item::new("Find anything…", move || palette(app))], items(app)].concat()
    });
}

pub fn palette(app: App) {
    popup::ask(app, "Find a field, file or command", String::new(), move |query| {
        let fields = fields(app, query).into_iter();
        let files = app.read(|workspace| {
            let item = |id: FileId, name: &str| Item::new(name, move || show(app, id));
            workspace.files().iter().map(|file| item(file.id, &file.name)).collect()
        });
        let under = |heading: &'static str| move |item: Item| Item { heading: Some(heading.into()), ..item };
        let files = popup::matching(files, query).into_iter().take(LISTED_FILES).map(under("Files"));
        let commands = popup::matching([shortcuts(app), items(app)].concat(), query).into_iter().map(under("Commands"));
        let mut found: Vec<_> = fields.map(under("Fields")).chain(files).chain(commands).collect();
        // Whatever starts with what was typed is likelier meant than a field that merely has it.
        found.sort_by_key(|item| query.len() < 3 || !item.label.to_lowercase().starts_with(&query.to_lowercase()));
        found
    });
}

/// The current document's, and then those that are set in the file's other documents.
fn fields(app: App, query: &str) -> Vec<Item> {
    let Some(current) = app.current.get_untracked().filter(|_| !query.is_empty()) else { return Vec::new() };
    let others =
        (0..app.read_file(|file| file.source.documents().len()).unwrap_or(0)).filter(|&index| index != current.index);
    let inside = |index: usize| {
        let id = DocumentId { index, ..current };
        let found =
            app.read_form_of(id, |form, state| (form.search(state, query, id == current), title(form.document)));
        let (hits, (kind, name)) = found.unwrap_or_default();
        let owner = [kind, name].into_iter().flatten().collect::<Vec<_>>().join(" ");
        let owner = if owner.is_empty() { format!("Document {}", index + 1) } else { owner };
        hits.into_iter().map(move |Hit { path, trail, detail }| {
            let label = if id == current { trail } else { format!("{owner} › {trail}") };
            let go = move || {
                app.show(id);
                app.reveal(path.clone(), Landing::Value);
            };
            Item { detail, ..Item::new(label, go) }
        })
    };
    [current.index].into_iter().chain(others).flat_map(inside).take(MAX_HITS).collect()
}

fn command(label: &'static str, app: App, run: Run) -> Item {
    Item::new(label, move || run(app))
}

/// These have buttons of their own.
fn shortcuts(app: App) -> Vec<Item> {
    let mut items = vec![
        command("New…", app, |app| new_menu::ask(app, intake::create)),
        command("Open files…", app, |app| intake::pick(app, false)),
    ];
    if app.file_id().is_some() {
        items.extend([
            command("Save", app, saving::save),
            command("Download", app, saving::download),
            command("Undo", app, |app| app.undo(false)),
            command("Show changes", app, |app| {
                app.side.set(Side::Changes);
                app.pane.set(Pane::Text);
            }),
        ]);
    }
    items
}

fn items(app: App) -> Vec<Item> {
    let has_file = app.file_id().is_some();
    let has_documents = app.read_file(|file| file.source.documents().len() > 1).unwrap_or(false);
    let all: [(bool, &'static str, Run); 13] = [
        (true, "Open a folder…", |app| intake::pick(app, true)),
        (has_file, "Download all as a zip", saving::download_all),
        (has_file, "Copy the text", saving::copy_file),
        (has_file, "Share a link…", sharing::share),
        (app.read_file(|file| file.can_redo()).unwrap_or(false), "Redo", |app| app.undo(true)),
        (has_file, "Rename the file…", rename),
        (has_file, "Duplicate the file", |app| {
            app.file_id()
                .and_then(|id| app.change(|workspace| workspace.duplicate(id)))
                .into_iter()
                .for_each(|id| show(app, id))
        }),
        (has_file, "Add a document…", |app| new_menu::ask(app, add_document)),
        (has_documents, "Remove this document", remove_document),
        (has_file, "Close the file", |app| app.file_id().into_iter().for_each(|id| close(app, id))),
        (has_file, "Close all saved files", close_saved),
        (!app.closed.read_value().is_empty(), "Reopen the last closed file", reopen),
        (true, "Forget everything on this device…", forget),
    ];
    all.into_iter().filter(|(applies, ..)| *applies).map(|(_, label, run)| command(label, app, run)).collect()
}

fn show(app: App, id: FileId) {
    app.show_file(id);
    app.reveal(Path::ROOT, Landing::Heading);
}

fn rename(app: App) {
    let Some((id, old)) = app.read_file(|file| (file.id, file.name.clone())) else { return };
    popup::ask(app, "New name", old.clone(), move |typed| {
        let name =
            if typed.trim() == old { old.clone() } else { app.read(|workspace| workspace.free_name(typed.trim())) };
        let (label, is_new) = (format!("Rename to {name}"), name != old);
        let rename = move || {
            // Saving in place would go on writing to the old name.
            app.handles.write_value().retain(|file, _| *file != id || !is_new);
            app.change(|workspace| workspace.rename(id, name.clone()));
        };
        (!typed.trim().is_empty()).then(|| Item::new(label, rename)).into_iter().collect()
    });
}

fn add_document(app: App, Start { text, schema, .. }: Start) {
    let Some(file) = app.file_id() else { return };
    let id = app.change(|workspace| {
        workspace.step(file, |source| Some(source.appending(&text)));
        let id = DocumentId { file, index: workspace.file(file).map_or(0, |file| file.source.documents().len() - 1) };
        if text.is_empty() {
            workspace.pick(id, schema);
        }
        id
    });
    app.show(id);
    app.reveal(Path::ROOT, Landing::Heading);
}

fn remove_document(app: App) {
    let Some(id) = app.current.get_untracked() else { return };
    app.change(|workspace| workspace.step(id.file, |source| Some(source.removing(id.index))));
    app.reveal(Path::ROOT, Landing::Heading);
    app.tell("Removed the document. Undo brings it back.");
}

pub fn close(app: App, id: FileId) {
    let Some(file) = app.change(|workspace| workspace.close(id)) else { return };
    let message = format!("Closed `{}`{}.", file.name, if file.is_unsaved() { ", which was not saved" } else { "" });
    let mut closed = app.closed.write_value();
    closed.push(file);
    // Unsaved work outlasts files that can simply be opened again.
    if let Some(oldest) = closed.iter().position(|file| !file.is_unsaved()).filter(|_| closed.len() > MAX_CLOSED) {
        closed.remove(oldest);
    }
    app.toast.set(Some(Toast { message, is_warning: false, undo: Some(Arc::new(move || reopen(app))) }));
    dom::focus_soon(".toast .link");
}

fn close_saved(app: App) {
    app.change(|workspace| workspace.close_where(|file| !file.is_unsaved()));
}

fn reopen(app: App) {
    let Some(file) = app.closed.write_value().pop() else { return };
    let id = file.id;
    app.change(|workspace| workspace.reopen(file));
    show(app, id);
}

fn forget(app: App) {
    app.dialog.set(Some(Dialog {
        title: "Forget everything on this device?".into(),
        message: "This closes every file in every tab, and deletes the drafts and the offline copy of Formwork. \
                  Changes that are not saved are lost. Files on disk stay."
            .into(),
        answers: vec![("Forget everything", Arc::new(move || drafts::forget(app, true)))],
        ..Dialog::default()
    }));
}
