//! The ways in: starters, Open, drop and paste.

use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, DragEvent, Event};

use super::app::App;
use super::new_menu::Start;
use crate::browser::{dom, files};
use crate::finding::counted;
use crate::kinds::{Imported, is_terraform};
use crate::schema::brings_schemas;
use crate::workspace::DocumentId;
use crate::yaml::{Source, decode};

pub fn create(app: App, Start { stem, text, schema }: Start) {
    let file = app.change(|workspace| {
        let is_blank = text.is_empty();
        let file = workspace.open(&workspace.free_name(&format!("{stem}.yaml")), text);
        if is_blank {
            workspace.pick(DocumentId { file, index: 0 }, schema);
        }
        file
    });
    app.show_file(file);
}

pub fn open(app: App, picked: Vec<gloo::file::File>) {
    spawn_local(async move {
        let (mut sources, mut failures) = (Vec::new(), Vec::new());
        for file in picked {
            match files::read(&file).await {
                Ok(text) if is_terraform(&file.name()) => app.imports.write().push_back((file.name(), text)),
                Ok(text) => sources.push((file.name(), Source::new(text))),
                Err(reason) => failures.push(format!("`{}` was not opened. {reason}", file.name())),
            }
        }
        let first_document =
            sources.iter().position(|(_, source)| !source.documents().all(|document| brings_schemas(document)));
        let shown = app.current.get_untracked();
        let opened = app.change(|workspace| {
            // Opening a file again replaces it, unless that would lose edits.
            let stale = workspace
                .files()
                .iter()
                .filter(|file| !file.is_changed() && sources.iter().any(|(name, _)| *name == file.name));
            for id in stale.map(|file| file.id).collect::<Vec<_>>() {
                workspace.close(id);
            }
            workspace.open_all(sources)
        });
        // A schema on its own is meant for the document on show.
        match (first_document, opened.first()) {
            (Some(position), _) => app.show_file(opened[position]),
            (None, Some(&schema)) if shown.is_none() => app.show_file(schema),
            _ => {}
        }
        if !failures.is_empty() {
            app.warn(failures.join("\n"));
        }
    });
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
                    "{found}. Not carried over, as comments in the YAML also say:\n{}",
                    imported.left_out.join("\n")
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
        Some(files::list(data.files()))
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
            dragged_files(event).into_iter().for_each(|dropped| open(app, dropped));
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
    let (pasted, text) = (files::list(data.files()), data.get_data("text/plain").unwrap_or_default());
    match decode(text.into_bytes()) {
        _ if !pasted.is_empty() => open(app, pasted),
        Ok(text) if text.trim().is_empty() => {}
        Ok(text) => create(app, Start { stem: "pasted".into(), text, schema: None }),
        Err(reason) => app.warn(reason.to_string()),
    }
}
