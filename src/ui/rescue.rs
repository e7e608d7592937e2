//! Keeps each file's text within reach of the crash screen. A panic may strike while the workspace is borrowed.

use std::cell::RefCell;
use std::sync::Arc;

use wasm_bindgen::prelude::*;

use crate::browser::site;
use crate::workspace::Workspace;
use crate::yaml::Source;

thread_local!(static TEXTS: RefCell<Vec<(String, Arc<Source>)>> = RefCell::default());

pub fn prepare() {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
    let files = || {
        TEXTS
            .with_borrow(|texts| texts.iter().flat_map(|(name, source)| [name.clone(), source.text().into()]).collect())
    };
    site::rescue_on_crash(Closure::<dyn Fn() -> Vec<String>>::new(files).into_js_value());
}

pub fn remember(workspace: &Workspace) {
    TEXTS.set(workspace.files().iter().map(|file| (file.name.clone(), file.source.clone())).collect());
}
