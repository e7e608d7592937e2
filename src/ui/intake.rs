//! The ways in: starters, Open, drop and paste.

use std::collections::VecDeque;

use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use js_sys::Date;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{ClipboardEvent, DragEvent, Event};

use super::app::App;
use super::new_menu::Start;
use crate::browser::disk::{self, Picked};
use crate::browser::{dom, heap};
use crate::finding::counted;
use crate::kinds::{Imported, is_terraform};
use crate::schema::brings_schemas;
use crate::workspace::{FileId, Incoming, Taken, paths};
use crate::yaml::{Source, decode};

const MAX_FILES: usize = 5000;
/// Reading waits for the disk, so several files are asked for at a time.
const READ_AHEAD: usize = 16;
/// After parsing for this long, the page gets a turn.
const TURN_MS: f64 = 50.0;

pub fn create(app: App, Start { stem, text, schema }: Start) {
    let picks = vec![schema.filter(|_| text.is_empty())];
    app.show_file(app.change(|workspace| workspace.create(&format!("{stem}.yaml"), text, picks)));
}

pub fn pick(app: App, is_folder: bool) {
    open(app, disk::pick_files(is_folder));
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
        let (sources, handles, failures) = read_all(app, picked).await;
        let first_document =
            sources.iter().position(|file| !file.source.documents().all(|document| brings_schemas(document)));
        let shown = app.current.get_untracked();
        let opened = app.change(|workspace| {
            let opened = workspace.take_in(sources);
            let savable = opened.iter().zip(handles).filter(|(taken, handle)| taken.is_its_place && handle.can_save());
            app.handles.write_value().extend(savable.map(|(taken, handle)| (taken.id, handle)));
            opened
        });
        // A schema on its own is meant for the document on show.
        if let Some(&Taken { id, .. }) =
            opened.get(first_document.unwrap_or(0)).filter(|_| first_document.is_some() || shown.is_none())
        {
            app.show_file(id);
        }
        let filled: usize = opened.iter().map(|taken| taken.filled).sum();
        let has_changes =
            |Taken { id, .. }: &Taken| app.read(|workspace| workspace.file(*id).is_some_and(|file| file.is_changed()));
        if !failures.is_empty() {
            app.warn(failures.join("\n"));
        } else if filled > 0 {
            app.tell(format!("Took {} back into your draft.", counted(filled, "secret")));
        } else if opened.iter().any(has_changes) {
            app.tell("This was open already, and your changes are kept. The Changes tab can revert them.");
        }
    });
}

async fn read_all(app: App, picked: Vec<Picked>) -> (Vec<Incoming>, Vec<Picked>, Vec<String>) {
    let (mut sources, mut handles, mut failures) = (Vec::new(), Vec::new(), Vec::new());
    let count = picked.len();
    let (mut waiting, mut readings) = (picked.into_iter().map(|file| (file.read(), file)), VecDeque::new());
    let mut turn = Date::now();
    let mut pause = async |done: f64| {
        if Date::now() - turn > TURN_MS {
            app.progress.set(Some(("Opening", done, count)));
            dom::give_way().await;
            turn = Date::now();
        }
    };
    for done in 0..count {
        readings.extend(waiting.by_ref().take(READ_AHEAD - readings.len()));
        let Some((reading, file)) = readings.pop_front() else { break };
        let (name, text) = (file.path(), reading.await);
        match text {
            Ok(text) if is_terraform(&name) => app.imports.write().push_back((name, text)),
            Ok(text) => {
                heap::reserve_for(text.len());
                let strangers = strangers(app, &name, &file).await;
                let size = text.len().max(1) as f64;
                let source =
                    Source::read_in_turns(text, async |read| pause(done as f64 + read as f64 / size).await).await;
                sources.push(Incoming { name, source, strangers });
                handles.push(file);
            }
            Err(reason) => failures.push(format!("`{name}` was not opened. {reason}")),
        }
    }
    app.progress.set(None);
    (sources, handles, failures)
}

async fn strangers(app: App, name: &str, file: &Picked) -> Vec<FileId> {
    let mut strangers = Vec::new();
    for id in app.read(|workspace| workspace.namesakes(name)) {
        let handle = app.handles.read_value().get(&id).cloned();
        if let Some(handle) = handle
            && handle.is_other_than(file).await
        {
            strangers.push(id);
        }
    }
    strangers
}

/// The worker is done with the first Terraform file that waits.
pub fn finish_import(app: App, result: Result<Imported, String>) {
    let Some((name, _)) = app.imports.write().pop_front() else { return };
    match result {
        Ok(imported) => {
            let stem = &name[..name.len() - ".tf".len()];
            app.show_file(app.change(|workspace| {
                workspace.open_imported(workspace.free_name(&format!("{stem}.containers.yaml")), &imported)
            }));
            let found = format!("`{name}` has {}", counted(imported.lines.len(), "container"));
            match imported.left_out.is_empty() {
                true => app.tell(found + "."),
                false => app.warn(format!(
                    "{found}. Comments in the YAML list what was not carried over:\n{}{}",
                    imported.left_out[..imported.left_out.len().min(3)].join("\n"),
                    imported
                        .left_out
                        .len()
                        .checked_sub(4)
                        .map_or(String::new(), |more| format!("\nand {} more", more + 1))
                )),
            }
        }
        Err(reason) => app.warn(format!("`{name}` was not opened. {reason}")),
    }
}

/// Takes files dropped anywhere, and text pasted outside the controls.
pub fn drop_target(app: App) -> AnyView {
    let is_dragging = RwSignal::new(false);
    let listen = |name: &'static str, listener: Box<dyn Fn(&Event)>| {
        // Capturing gets there before the text pane, which would insert a dropped file's text.
        let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
        EventListener::new_with_options(&window(), name, options, listener).forget();
    };
    let dragged_files = |event: &Event| {
        let data = event
            .unchecked_ref::<DragEvent>()
            .data_transfer()
            .filter(|data| data.types().includes(&"Files".into(), 0))?;
        event.prevent_default();
        event.stop_propagation();
        Some(data)
    };
    listen("dragover", Box::new(move |event| is_dragging.set(dragged_files(event).is_some())));
    listen(
        "dragleave",
        Box::new(move |event| {
            is_dragging
                .update(|is_dragging| *is_dragging &= event.unchecked_ref::<DragEvent>().related_target().is_some())
        }),
    );
    listen(
        "drop",
        Box::new(move |event| {
            is_dragging.set(false);
            dragged_files(event).into_iter().for_each(|data| open(app, disk::dropped_files(&data)));
        }),
    );
    listen("paste", Box::new(move |event| paste(app, event.unchecked_ref())));
    view! { <div class="drop-target" hidden=move || !is_dragging.get()>"Drop to open"</div> }.into_any()
}

fn paste(app: App, event: &ClipboardEvent) {
    let Some(data) = event.clipboard_data().filter(|_| dom::closest(event, "input, textarea, .cm-editor").is_none())
    else {
        return;
    };
    if let Some(files) = data.files().filter(|files| files.length() > 0) {
        return open(app, disk::listed_files(&files));
    }
    match decode(data.get_data("text/plain").unwrap_or_default().into_bytes()) {
        Ok(text) if text.trim().is_empty() => {}
        Ok(text) => create(app, Start { stem: "pasted".into(), text, schema: None }),
        Err(reason) => app.warn(reason.to_string()),
    }
}
