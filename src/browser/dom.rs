//! Finding, focusing and scrolling to elements.

use leptos::prelude::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement, ScrollIntoViewOptions, ScrollLogicalPosition};

pub fn find(selector: &str) -> Option<HtmlElement> {
    find_in(&document().document_element()?, selector)
}

pub fn find_in(parent: &Element, selector: &str) -> Option<HtmlElement> {
    parent.query_selector(selector).ok()??.dyn_into().ok()
}

pub fn all_in(parent: &Element, selector: &str) -> Vec<HtmlElement> {
    let found = parent.query_selector_all(selector).ok();
    found.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.item(index)?.dyn_into().ok())).collect()
}

/// The event's target, or its nearest ancestor, that matches.
pub fn closest(event: &Event, selector: &str) -> Option<HtmlElement> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()??.dyn_into().ok()
}

pub fn focused() -> Option<HtmlElement> {
    document().active_element()?.dyn_into().ok()
}

pub fn focus(element: &HtmlElement) {
    _ = element.focus();
}

/// Runs once the next frame is on the screen.
pub fn after_paint(run: impl FnOnce() + 'static) {
    leptos::prelude::request_animation_frame(|| _ = gloo::timers::callback::Timeout::new(0, run).forget());
}

/// Lets the page answer and paint.
pub async fn give_way() {
    gloo::timers::future::TimeoutFuture::new(0).await;
}

/// Waits for the rows' data to be set, for the rows to be drawn from it, and for their boxes to be filled.
pub async fn drawn() {
    for _ in 0..3 {
        leptos::task::tick().await;
    }
}

/// Once what is about to be drawn is there.
pub fn focus_soon(selector: &'static str) {
    leptos::task::spawn_local(async move {
        leptos::task::tick().await;
        find(selector).iter().for_each(focus);
    });
}

/// Scrolls only if the element's top is out of sight, unless it is wanted at the top.
pub fn scroll_to(element: &Element, within: &Element, to_top: bool) {
    let (own, view) = (element.get_bounding_client_rect(), within.get_bounding_client_rect());
    if to_top || own.top() < view.top() || own.top() > view.bottom() - 90.0 {
        let options = ScrollIntoViewOptions::new();
        options.set_block(if to_top || own.height() > view.height() / 2.0 {
            ScrollLogicalPosition::Start
        } else {
            ScrollLogicalPosition::Center
        });
        element.scroll_into_view_with_scroll_into_view_options(&options);
    }
}
