//! The ways out: saving in place, downloads and the clipboard.

use std::collections::HashSet;
use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::app::App;
use super::dialog::Dialog;
use crate::browser::clipboard;
use crate::browser::disk::{self, Picked};
use crate::finding::counted;
use crate::workspace::{File, FileId, paths};

const HAS_BLANKS: &str = "has blanks where its secrets were";

/// A file with blanks must not pass for its original.
fn outgoing_name(file: &File) -> String {
    if file.blanks() > 0 { paths::with_suffix(&file.name, ".blanked") } else { file.name.clone() }
}

pub fn can_save(app: App) -> bool {
    app.read_file(|file| app.handles.read_value().contains_key(&file.id)).unwrap_or(false)
}

/// In place where the browser allows it.
pub fn save(app: App) {
    let Some((id, handle)) = app.file_id().and_then(|id| Some((id, app.handles.read_value().get(&id)?.clone()))) else {
        return download(app);
    };
    let Some((name, blanks)) = app.read_file(|file| (file.name.clone(), file.blanks())) else { return };
    if blanks > 0 {
        return app.warn(format!("`{name}` was not saved: it {HAS_BLANKS}. Fill them in first."));
    }
    spawn_local(async move {
        if !handle.may_write().await {
            return app.warn(format!("`{name}` was not saved: the browser did not allow it. Download still works."));
        }
        match handle.read().await {
            Ok(text) if is_own(app, id, &text) => write(app, id, handle).await,
            on_disk => ask_to_overwrite(app, id, name, on_disk.ok()),
        }
    });
}

/// Judged after the reading, since an earlier save may end during it.
fn is_own(app: App, id: FileId, on_disk: &str) -> bool {
    app.read(|workspace| workspace.file(id).is_some_and(|file| [file.saved.text(), file.text()].contains(&on_disk)))
}

async fn write(app: App, id: FileId, handle: Picked) {
    let Some(source) = app.read(|workspace| Some(workspace.file(id)?.source.clone())) else { return };
    if !handle.write(source.text()).await {
        return app.warn(format!("`{}` could not be written. Download still works.", handle.path()));
    }
    confirm(app, "Saved");
    app.change(|workspace| workspace.mark_saved(id, source));
}

fn ask_to_overwrite(app: App, id: FileId, name: String, on_disk: Option<String>) {
    let overwrite = move || {
        app.handles.read_value().get(&id).cloned().into_iter().for_each(|handle| spawn_local(write(app, id, handle)))
    };
    let mut dialog = Dialog {
        title: format!("{name} has changed on disk"),
        message: "Something else has changed or removed it since it was opened here. Overwriting loses those changes."
            .into(),
        ..Dialog::default()
    };
    if let Some(text) = on_disk {
        let open = move || {
            let name = paths::with_suffix(&name, ".on-disk");
            app.show_file(app.change(|workspace| workspace.create(&name, text.clone(), Vec::new())));
        };
        dialog.answers.push(("Open it beside mine", Arc::new(open)));
    }
    dialog.answers.push(("Overwrite", Arc::new(overwrite)));
    app.dialog.set(Some(dialog));
}

pub fn download(app: App) {
    app.read_file(|file| {
        let name = outgoing_name(file);
        disk::download(paths::split(&name).1, file.text());
        match name == file.name {
            true => confirm(app, "Downloaded"),
            false => app.warn(format!("Downloaded as `{name}`, since it {HAS_BLANKS}.")),
        }
    });
}

pub fn download_all(app: App) {
    let mut taken = HashSet::new();
    let entry = |file: &File| {
        // A name that the user typed must not lead out of the folder that it is unpacked in.
        let name = outgoing_name(file);
        let name = paths::normalised(&name).into_iter().filter(|part| *part != "..").collect::<Vec<_>>().join("/");
        (paths::free(&name, |name| taken.insert(name.to_owned())), file.text().to_owned())
    };
    let (names, texts): (Vec<_>, Vec<_>) = app.read(|workspace| workspace.files().iter().map(entry).unzip());
    let count = counted(names.len(), "file");
    spawn_local(async move {
        match disk::download_zip("formwork.zip", names, texts).await {
            true => app.tell(format!("Downloaded {count}.")),
            false => app.warn("The zip could not be made. Files can still be downloaded one by one."),
        }
    });
}

pub fn copy_file(app: App) {
    app.read_file(|file| copy(app, file.source.editor_text().into()));
}

pub fn copy(app: App, text: String) {
    spawn_local(async move {
        match clipboard::copy(&text).await {
            true => confirm(app, "Copied"),
            false => app.warn("The browser did not allow copying. Select the text and copy it by hand."),
        }
    });
}

pub fn confirm(app: App, done: &str) {
    app.tell(match app.tally().errors {
        _ if !app.is_checked() => format!("{done}, before the check had finished."),
        0 => format!("{done}."),
        errors => format!("{done}, with {} left.", counted(errors, "error")),
    });
}
