//! Keys that work everywhere.

use gloo::events::{EventListener, EventListenerOptions};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::KeyboardEvent;

use super::app::App;
use super::{commands, intake, saving};
use crate::browser::dom;

pub fn listen(app: App) {
    EventListener::new_with_options(
        &window(),
        "keydown",
        EventListenerOptions::enable_prevent_default(),
        move |event| {
            // Autofill sends key events that are not keyboard events.
            let Some(event) = event
                .dyn_ref::<KeyboardEvent>()
                .filter(|event| (event.ctrl_key() || event.meta_key()) && !event.alt_key())
            else {
                return;
            };
            // `app.dialog` learns of a closing only a frame later.
            if dom::find("dialog[open]").is_some() {
                return;
            }
            // A search box holds no part of the document, and keeps its own undo.
            let is_searching = dom::closest(event, ".popup, .cm-panel").is_some();
            match event.key().to_lowercase().as_str() {
                "z" if !is_searching => app.undo(event.shift_key()),
                "y" if !is_searching && event.ctrl_key() => app.undo(true),
                "s" => saving::save(app),
                "o" => intake::pick(app, false),
                "k" if !event.shift_key() => commands::palette(app),
                _ => return,
            }
            event.prevent_default();
        },
    )
    .forget();
}
