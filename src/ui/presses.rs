//! Keeps a press on its button when the page moves under the pointer, as it does when a check's answer arrives.

use gloo::events::EventListener;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, PointerEvent};

use crate::browser::dom;

/// A pointer that has moved this many pixels is being taken off the button, which cancels the press as usual.
const SLIP: i32 = 6;

pub fn listen() {
    let pressed = StoredValue::new_local(None::<(HtmlElement, i32, i32)>);
    EventListener::new(&window(), "pointerdown", move |event| {
        let (button, event) = (dom::closest(event, "button, .segments label"), event.unchecked_ref::<PointerEvent>());
        let held = button.filter(|button| button.set_pointer_capture(event.pointer_id()).is_ok());
        pressed.set_value(held.map(|button| (button, event.client_x(), event.client_y())));
    })
    .forget();
    EventListener::new(&window(), "pointermove", move |event| {
        let event = event.unchecked_ref::<PointerEvent>();
        let has_left =
            |(_, x, y): &mut (_, i32, i32)| (event.client_x() - *x).abs().max((event.client_y() - *y).abs()) > SLIP;
        if let Some((button, ..)) = pressed.write_value().take_if(has_left) {
            _ = button.release_pointer_capture(event.pointer_id());
        }
    })
    .forget();
}
