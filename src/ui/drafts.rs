//! Brings back the work of before a reload, and keeps storing it.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use leptos::prelude::*;

use super::app::App;
use crate::browser::storage;
use crate::workspace::{File, Workspace};

const DELAY_MS: u32 = 500;

pub fn keep(app: App) {
    if let Some(file) = storage::load().and_then(|draft| app.change(|workspace| workspace.restore(draft))) {
        app.show_file(file);
    }
    let is_pending = StoredValue::new(false);
    let save = move || {
        is_pending.set_value(false);
        let current = app.current.get_untracked().map(|id| id.file);
        app.is_stored.set(storage::save(&app.read(|workspace| workspace.draft(current))));
    };
    let state = Memo::new(move |_| (app.read(Workspace::revision), app.current.get()));
    Effect::watch(
        move || state.get(),
        move |_, _, _| {
            if !std::mem::replace(&mut *is_pending.write_value(), true) {
                Timeout::new(DELAY_MS, save).forget();
            }
        },
        false,
    );
    let flush = move || is_pending.get_value().then(save);
    EventListener::new(&window(), "pagehide", move |_| _ = flush()).forget();
    EventListener::new_with_options(
        &window(),
        "beforeunload",
        EventListenerOptions::enable_prevent_default(),
        move |event| {
            flush();
            if !app.is_stored.get_untracked() && app.read(|workspace| workspace.files().iter().any(File::is_changed)) {
                event.prevent_default();
            }
        },
    )
    .forget();
}
