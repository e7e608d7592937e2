//! Reads the files that the user chose, and settles which open drafts they are the originals of.

use std::collections::VecDeque;
use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;

use super::app::App;
use super::dialog::Dialog;
use super::turns::Turns;
use crate::browser::disk::{self, Picked};
use crate::browser::dom;
use crate::finding::counted;
use crate::kinds::is_terraform;
use crate::schema::brings_schemas;
use crate::workspace::{FileId, Incoming, Taken, paths};

const MAX_FILES: usize = 5000;
/// Reading waits for the disk, so several files are asked for at a time.
const READ_AHEAD: usize = 16;

#[derive(Default)]
struct Batch {
    files: Vec<Incoming>,
    handles: Vec<Picked>,
    failures: Vec<String>,
    /// A file's index, with a draft that may or may not have come from it.
    doubts: Vec<(usize, FileId)>,
}

/// `files` is what one of `disk`'s ways to get files gave.
pub fn open(app: App, files: JsValue) {
    spawn_local(async move {
        let Some(mut picked) = disk::picked(files).await else { return };
        if picked.is_empty() {
            return app.warn("There is no .yaml, .yml or .json file in there.");
        }
        if picked.len() > MAX_FILES {
            return app.warn(format!(
                "That is {} files, and the limit is {MAX_FILES} at once. Open a smaller folder.",
                picked.len()
            ));
        }
        // Files that were picked one by one keep their order.
        picked.sort_by_cached_key(|file| {
            Some(file.path()).filter(|path| path.contains('/')).map(|path| (paths::split(&path).0.to_owned(), path))
        });
        // What is being restored or opened may have these files' drafts among it.
        while app.progress.read_untracked().is_some() {
            dom::give_way().await;
        }
        let batch = read_all(app, picked).await;
        if batch.doubts.is_empty() { take_in(app, batch) } else { ask(app, batch) }
    });
}

async fn read_all(app: App, picked: Vec<Picked>) -> Batch {
    let (mut batch, count) = (Batch::default(), picked.len());
    let (mut waiting, mut readings) = (picked.into_iter().map(|file| (file.read(), file)), VecDeque::new());
    let mut turns = Turns::new(app, "Opening", count);
    for done in 0..count {
        readings.extend(waiting.by_ref().take(READ_AHEAD - readings.len()));
        let Some((reading, file)) = readings.pop_front() else { break };
        let (name, text) = (file.path(), reading.await);
        match text {
            Ok(text) if is_terraform(&name) => app.imports.write().push_back((name, text)),
            Ok(text) => batch.add(app, Incoming::new(&name, turns.parse(done, text).await), file).await,
            Err(reason) => batch.failures.push(format!("`{name}` was not opened. {reason}")),
        }
    }
    batch
}

impl Batch {
    async fn add(&mut self, app: App, mut incoming: Incoming, file: Picked) {
        for id in app.read(|workspace| workspace.namesakes(&incoming.name)) {
            let handle = app.handles.read_value().get(&id).cloned();
            match handle {
                Some(handle) if handle.is_other_than(&file).await => incoming.strangers.push(id),
                None if file.can_save() && app.read(|workspace| workspace.is_in_doubt(id, &incoming)) => {
                    self.doubts.push((self.files.len(), id));
                }
                _ => {}
            }
        }
        self.files.push(incoming);
        self.handles.push(file);
    }
}

/// The browser names no folder, and a handle is not stored, since other sites of the origin could use it.
fn ask(app: App, mut batch: Batch) {
    // Of several drafts with one name the question is about one: that on show, or else the first.
    batch.doubts.sort_by_cached_key(|&(index, draft)| (index, Some(draft) != app.file_id()));
    batch.doubts.dedup_by(|(index, draft), (kept, _)| {
        (index == kept).then(|| batch.files[*index].strangers.push(*draft)).is_some()
    });
    app.show_file(batch.doubts[0].1);
    let names: Vec<_> = batch.doubts.iter().map(|(index, _)| format!("`{}`", batch.files[*index].name)).collect();
    let batch = StoredValue::new_local(batch);
    let answer = move |is_same: bool| {
        let mut batch = std::mem::take(&mut *batch.write_value());
        for &(index, draft) in batch.doubts.iter().filter(|_| !is_same) {
            batch.files[index].strangers.push(draft);
        }
        take_in(app, batch);
    };
    app.dialog.set(Some(Dialog {
        title: "Is this the file that you were editing?".into(),
        message: format!(
            "You have unsaved changes to {}, on show behind this box. The browser does not say whether what you \
             opened is from the same folder.",
            names.join(", ")
        ),
        answers: vec![
            ("No, open it beside mine", Arc::new(move || answer(false))),
            ("Yes, go on with my changes", Arc::new(move || answer(true))),
        ],
        ..Dialog::default()
    }));
}

fn take_in(app: App, Batch { files, handles, failures, .. }: Batch) {
    let first_document =
        files.iter().position(|file| !file.source.documents().all(|document| brings_schemas(document)));
    // A schema on its own is meant for the document on show.
    let shown = first_document.or(app.current.read_untracked().is_none().then_some(0));
    let opened = app.change(|workspace| {
        let opened = workspace.take_in(files);
        let savable = opened.iter().zip(handles).filter(|(taken, handle)| taken.is_its_place && handle.can_save());
        app.handles.write_value().extend(savable.map(|(taken, handle)| (taken.id, handle)));
        opened
    });
    shown.and_then(|index| opened.get(index)).into_iter().for_each(|taken| app.show_file(taken.id));
    let filled: usize = opened.iter().map(|taken| taken.filled).sum();
    let replaced = opened.iter().filter(|taken| taken.has_replaced).count();
    let has_changes =
        |Taken { id, .. }: &Taken| app.read(|workspace| workspace.file(*id).is_some_and(|file| file.is_changed()));
    if !failures.is_empty() {
        app.warn(failures.join("\n"));
    } else if filled > 0 {
        app.tell(format!("Took {} back into your draft.", counted(filled, "secret")));
    } else if opened.iter().any(has_changes) {
        app.tell("This was open already, and your changes are kept. The Changes tab can revert them.");
    } else if replaced > 0 {
        app.tell(format!(
            "This replaces {} of the same name, in which nothing was unsaved.",
            counted(replaced, "open file")
        ));
    } else if shown.is_none() && !opened.is_empty() {
        app.tell("Opened as a schema. Documents that match it use it now, and it is listed under New.");
    }
}
