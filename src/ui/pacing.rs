//! What can wait for a frame or for a pause in typing does, so that the form never waits for it.

use std::sync::Arc;

use gloo::timers::callback::Timeout;
use leptos::prelude::*;

use super::app::App;
use crate::browser::dom;
use crate::form::Field;
use crate::workspace::DocumentId;

/// About as many fields as a tall window shows.
const SCREENFUL: usize = 24;
const FIELDS_PER_FRAME: usize = 80;
/// With no document to show, the rest loads after this long.
const IDLE_MS: u32 = 300;
/// The YAML pane and the other rows follow typing in the form after a pause this long, and at least this often.
const PAUSE_MS: u32 = 160;
const LONGEST_LAG_MS: f64 = 1000.0;
/// A quicker check is back before anything says that it is under way, so that nothing flickers.
const SLOW_CHECK_MS: u32 = 150;

#[derive(Clone, Copy)]
pub struct Pacing {
    /// The document whose first screenful has been painted.
    painted: RwSignal<Option<DocumentId>>,
    /// How many of its fields are due after that.
    fields: RwSignal<usize>,
    /// The checker and the YAML pane may load.
    pub is_started: RwSignal<bool>,
    /// Fires when the YAML pane should catch up.
    pub text: Trigger,
    pub is_check_slow: RwSignal<bool>,
}

impl Pacing {
    pub fn new() -> Self {
        Self {
            painted: RwSignal::default(),
            fields: RwSignal::new(usize::MAX),
            is_started: RwSignal::default(),
            text: Trigger::new(),
            is_check_slow: RwSignal::default(),
        }
    }

    /// For when a field further down is wanted at once.
    pub fn hurry(self, current: Option<DocumentId>) {
        if (self.painted.get_untracked(), self.fields.get_untracked()) != (current, usize::MAX) {
            self.painted.set(current);
            self.fields.set(usize::MAX);
        }
    }

    fn start(self) {
        if !self.is_started.get_untracked() {
            self.is_started.set(true);
        }
    }
}

/// Whether only the first screenful of the form is due yet.
pub fn is_first_frame(app: App) -> bool {
    let (painted, current) = (app.pacing.painted.get(), app.current.get());
    current.is_some() && painted != current
}

/// Builds as much of the form as is due. A long one grows over several frames.
pub fn build_form(app: App) -> Option<Arc<Field>> {
    let (is_first, due) = (is_first_frame(app), app.pacing.fields);
    let limit = if is_first { SCREENFUL } else { due.get() };
    let Some(root) = app.read_form(|form, state| form.build_first(state, limit)) else {
        // Once its schema has come, it starts with a screenful too.
        due.update_untracked(|due| *due = SCREENFUL);
        return None;
    };
    let grow = move || (due.get_untracked() == limit).then(|| due.set(limit + FIELDS_PER_FRAME));
    match root.count() < limit {
        _ if is_first => {}
        true => due.update_untracked(|due| *due = usize::MAX),
        false => dom::after_paint(move || _ = grow()),
    }
    Some(root)
}

pub fn watch(app: App) {
    let pacing = app.pacing;
    Timeout::new(IDLE_MS, move || {
        if app.current.read_untracked().is_none() {
            super::warm_up::run(app);
            pacing.start();
        }
    })
    .forget();
    Effect::new(move || {
        if app.current.read().is_some() {
            dom::after_paint(move || {
                pacing.start();
                if untrack(|| is_first_frame(app)) {
                    pacing.fields.set(SCREENFUL + FIELDS_PER_FRAME);
                    pacing.painted.set(app.current.get_untracked());
                }
            });
        }
    });
    // When the page fell behind, or zero.
    let lags_since = StoredValue::new(0.0);
    let was_first_frame = StoredValue::new(false);
    let catch_up = move || {
        lags_since.set_value(0.0);
        app.settled.notify();
        pacing.text.notify();
    };
    Effect::new(move |_: Option<Option<Timeout>>| {
        app.revision();
        app.active.track();
        let is_first_frame = is_first_frame(app);
        let follows_first_frame = std::mem::replace(&mut *was_first_frame.write_value(), is_first_frame);
        let now = js_sys::Date::now();
        let since = Some(lags_since.get_value()).filter(|&since| since > 0.0).unwrap_or(now);
        match app.typist.read().is_some() {
            true if now - since < LONGEST_LAG_MS => {
                lags_since.set_value(since);
                return Some(Timeout::new(PAUSE_MS, catch_up));
            }
            true => dom::after_paint(catch_up),
            _ if lags_since.get_value() > 0.0 => catch_up(),
            _ if is_first_frame => {}
            // The checker gets the whole text in this task, which for a large file is enough for one.
            _ if follows_first_frame => return Some(Timeout::new(0, move || pacing.text.notify())),
            _ => pacing.text.notify(),
        }
        None
    });
    let is_checked = Memo::new(move |_| app.is_checked());
    Effect::new(move |_: Option<Option<Timeout>>| {
        if is_checked.get() && pacing.is_check_slow.get_untracked() {
            pacing.is_check_slow.set(false);
        }
        (!is_checked.get()).then(|| Timeout::new(SLOW_CHECK_MS, move || pacing.is_check_slow.set(true)))
    });
}
