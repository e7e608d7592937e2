//! Which field is active, and taking the user to one.

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlElement, HtmlInputElement};

use crate::browser::dom;
use crate::ui::app::App;
use crate::yaml::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Landing {
    /// Focus its first control.
    Control,
    /// The same, with its text selected, so that typing replaces it.
    Value,
    /// Focus its button with this class, so that the same key does the same again.
    Button(&'static str),
    /// Scroll it to the top.
    Top,
    /// Focus the form's heading, after a change of document.
    Heading,
    /// Only make sure that it can be seen.
    InSight,
}

pub fn land(path: &Path, landing: Landing) {
    if landing == Landing::Heading {
        return dom::find(".form-header h2").iter().for_each(dom::focus);
    }
    let selector =
        |depth: usize| format!(".form [data-pointer=\"{}\"]", web_sys::css::escape(&path.prefix(depth).pointer()));
    let (Some(form), Some(row)) =
        (dom::find(".form"), (0..=path.len()).rev().find_map(|depth| dom::find(&selector(depth))))
    else {
        return;
    };
    let first = |selectors: &[&str]| selectors.iter().find_map(|selector| dom::find_in(&row, selector));
    let is_new_key = path.last().is_some_and(|last| last.as_key() == Some(""));
    let target = match landing {
        Landing::Control if is_new_key => first(&["input"]),
        Landing::Control | Landing::Value => first(&[
            ":is([name]:not([type=radio]), :checked, .segments:not(:has(:checked)) input):not(option):enabled",
            ".footer button",
            "button",
        ]),
        Landing::Button(picker @ ".branches select") => first(&[picker]),
        Landing::Button(class) if !path.is_empty() => {
            first(&[&format!(":scope > * > {class}:enabled, :scope > {class}:enabled"), ".more"])
        }
        Landing::Button(_) => first(&[":scope > .footer button"]),
        Landing::Top => first(&["button"]),
        Landing::Heading | Landing::InSight => None,
    };
    if !path.is_empty() {
        dom::scroll_to(&row, &form, landing == Landing::Top);
    }
    target.iter().for_each(dom::focus);
    if let Some(input) =
        target.filter(|_| landing == Landing::Value).and_then(|target| target.dyn_into::<HtmlInputElement>().ok())
    {
        input.select();
    }
}

/// Follows the focus. The active field shows its help, which moves the rows below it, so the change
/// waits for a click to end, and the page is scrolled to keep the clicked control where it was.
#[derive(Clone, Copy)]
pub struct Tracker {
    app: App,
    is_pressed: StoredValue<bool>,
}

impl Tracker {
    pub fn new(app: App) -> Self {
        let tracker = Self { app, is_pressed: StoredValue::new(false) };
        for name in ["pointerup", "pointercancel"] {
            EventListener::new(&window(), name, move |_| {
                if std::mem::take(&mut *tracker.is_pressed.write_value()) {
                    Timeout::new(0, move || dom::focused().into_iter().for_each(|focused| tracker.activate(focused)))
                        .forget();
                }
            })
            .forget();
        }
        tracker
    }

    pub fn press(self) {
        self.is_pressed.set_value(true);
    }

    pub fn enter(self, event: &Event) {
        if let Some(target) = dom::closest(event, "*").filter(|_| !self.is_pressed.get_value()) {
            self.activate(target);
        }
    }

    fn activate(self, target: HtmlElement) {
        let is_field = target.matches("input, select, textarea, .fold").unwrap_or(false);
        let pointer = target
            .closest("[data-pointer]")
            .ok()
            .flatten()
            .and_then(|row| row.get_attribute("data-pointer"))
            .filter(|_| is_field);
        let path =
            pointer.and_then(|pointer| untrack(|| self.app.read_form(|form, state| form.path_of(&pointer, state)))?);
        if path.is_none() || *self.app.active.read_untracked() == path {
            return;
        }
        let top = target.get_bounding_client_rect().top();
        self.app.active.set(path);
        spawn_local(async move {
            dom::drawn().await;
            if let Some(form) = dom::find(".form").filter(|_| target.is_connected()) {
                form.scroll_by_with_x_and_y(0.0, target.get_bounding_client_rect().top() - top);
            }
        });
    }
}
