//! Both ends of the link to the checking worker.

use gloo::events::EventListener;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsCast;
use web_sys::{DedicatedWorkerGlobalScope, Event, MessageEvent};

use crate::check::{Checker, OutOfSteps};
use crate::kinds::{Imported, import_terraform};
use crate::schema::kubernetes;
use crate::workspace::{Report, Request, Workspace};

#[derive(Serialize, Deserialize)]
pub enum Task {
    Check(Request),
    ImportTerraform(String),
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// Requests sent before this would be lost.
    Ready,
    Checked(Report),
    Imported(Result<Imported, String>),
    OutOfSteps,
    Crashed,
}

/// The page's end. Dropping it stops the worker, whatever it is doing.
pub struct Worker {
    worker: web_sys::Worker,
    _listeners: [EventListener; 2],
}

impl Worker {
    pub fn start(on_reply: impl Fn(Reply) + Copy + 'static) -> Option<Self> {
        let worker = web_sys::Worker::new(&super::site::asset_url("checker_loader.js")).ok()?;
        let listeners = [
            EventListener::new(&worker, "message", move |event| on_reply(received(event).unwrap_or(Reply::Crashed))),
            EventListener::new(&worker, "error", move |_| on_reply(Reply::Crashed)),
        ];
        Some(Self { worker, _listeners: listeners })
    }

    pub fn send(&self, task: &Task) {
        _ = self.worker.post_message(&encoded(task));
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

/// The worker's end.
pub fn serve() {
    kubernetes::use_embedded();
    let scope = || js_sys::global().unchecked_into::<DedicatedWorkerGlobalScope>();
    let reply = move |reply: Reply| _ = scope().post_message(&encoded(&reply));
    let (mut workspace, mut checker) = (Workspace::default(), Checker::default());
    // The page then stops this worker, as it does on the `error` event that any other trap causes.
    std::panic::set_hook(Box::new(move |panic| {
        reply(if panic.payload().is::<OutOfSteps>() { Reply::OutOfSteps } else { Reply::Crashed })
    }));
    EventListener::new(&scope(), "message", move |event| {
        reply(match received(event) {
            Some(Task::Check(request)) => Reply::Checked(workspace.answer(request, &mut checker, super::clock::now)),
            Some(Task::ImportTerraform(text)) => Reply::Imported(import_terraform(&text)),
            None => Reply::Crashed,
        });
    })
    .forget();
    reply(Reply::Ready);
}

fn encoded(message: &impl Serialize) -> wasm_bindgen::JsValue {
    serde_json::to_string(message).expect("messages are plain data").into()
}

fn received<T: serde::de::DeserializeOwned>(event: &Event) -> Option<T> {
    let json = event.unchecked_ref::<MessageEvent>().data().as_string()?;
    super::heap::reserve_for(json.len());
    serde_json::from_str(&json).ok()
}
