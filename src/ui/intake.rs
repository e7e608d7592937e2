//! The ways in: starters, Open, drop and paste.

use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, DragEvent, Event};

use super::app::App;
use super::new_menu::Start;
use super::opening::open;
use crate::browser::{disk, dom};
use crate::finding::counted;
use crate::kinds::Imported;
use crate::yaml::decode;

pub fn create(app: App, Start { stem, text, schema }: Start) {
    let picks = vec![schema.filter(|_| text.is_empty())];
    app.show_file(app.change(|workspace| workspace.create(&format!("{stem}.yaml"), text, picks)));
}

pub fn pick(app: App, is_folder: bool) {
    open(app, disk::pick_files(is_folder));
}

/// The worker is done with the first Terraform file that waits.
pub fn finish_import(app: App, result: Result<Imported, String>) {
    let Some((name, _)) = app.imports.write().pop_front() else { return };
    match result {
        Ok(imported) => {
            let stem = &name[..name.len() - ".tf".len()];
            app.show_file(
                app.change(|workspace| workspace.open_imported(&format!("{stem}.containers.yaml"), &imported)),
            );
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
