//! What can wait for a frame or for a pause in typing does, so that the form never waits for it.

use gloo::timers::callback::Timeout;
use leptos::prelude::*;

use super::app::App;
use crate::browser::dom;
use crate::workspace::DocumentId;

/// With no document to show, the rest loads after this long.
const IDLE_MS: u32 = 300;
/// The YAML pane follows typing in the form after a pause this long, and at least this often.
const PAUSE_MS: u32 = 160;
const LONGEST_LAG_MS: f64 = 1000.0;
/// A quicker check is back before anything says that it is under way, so that nothing flickers.
const SLOW_CHECK_MS: u32 = 150;

#[derive(Clone, Copy)]
pub struct Pacing {
    /// The document whose first screenful has been painted.
    painted: RwSignal<Option<DocumentId>>,
    /// The checker and the YAML pane may load.
    pub is_started: RwSignal<bool>,
    /// Fires when the YAML pane should catch up.
    pub text: Trigger,
    pub is_check_slow: RwSignal<bool>,
}

impl Pacing {
    pub fn new() -> Self {
        Self { painted: RwSignal::default(), is_started: RwSignal::default(), text: Trigger::new(), is_check_slow: RwSignal::default() }
    }

    /// For when a field further down is wanted at once.
    pub fn hurry(self, current: Option<DocumentId>) {
        if self.painted.get_untracked() != current {
            self.painted.set(current);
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
    app.pacing.painted.get() != app.current.get()
}

pub fn watch(app: App) {
    let pacing = app.pacing;
    Timeout::new(IDLE_MS, move || {
 if app.current.read_untracked().is_none() {
 pacing.start();
 }
}).forget();
    Effect::new(move || {
        if app.current.read().is_some() {
            dom::after_paint(move || {
                pacing.start();
                pacing.hurry(app.current.get_untracked());
            });
        }
    });
    // Zero while the pane is up to date.
    let lags_since = StoredValue::new(0.0);
    let catch_up = move || {
        lags_since.set_value(0.0);
        pacing.text.notify();
    };
    Effect::new(move |_: Option<Option<Timeout>>| {
        app.read(|_| app.active.track());
        if is_first_frame(app) {
            return None;
        }
        let now = js_sys::Date::now();
        let since = Some(lags_since.get_value()).filter(|&since| since > 0.0).unwrap_or(now);
        lags_since.set_value(since);
        if app.typist.read().is_some() && now - since < LONGEST_LAG_MS {
            return Some(Timeout::new(PAUSE_MS, catch_up));
        }
        catch_up();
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
