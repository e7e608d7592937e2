//! Files in and out.

use gloo::file::{Blob, File, ObjectUrl};
use gloo::timers::callback::Timeout;
use leptos::prelude::document;
use wasm_bindgen::JsCast;
use web_sys::HtmlAnchorElement;

use crate::yaml::{MAX_BYTES, Unreadable, decode};

pub fn list(files: Option<web_sys::FileList>) -> Vec<File> {
    files.map(|files| gloo::file::FileList::from(files).to_vec()).unwrap_or_default()
}

/// Reads bytes, since the browser's own decoding drops a byte-order mark and hides bad UTF-8.
pub async fn read(file: &File) -> Result<String, String> {
    if file.size() > MAX_BYTES as u64 {
        return Err(Unreadable::TooLarge.to_string());
    }
    let bytes = gloo::file::futures::read_as_bytes(file).await.map_err(|_| "The browser could not read it.")?;
    decode(bytes).map_err(|reason| reason.to_string())
}

pub fn download(name: &str, bytes: &[u8]) {
    // With a text type, browsers would add an ending to a name that has none.
    let url = ObjectUrl::from(Blob::new_with_options(bytes, Some("application/octet-stream")));
    let link: HtmlAnchorElement = document().create_element("a").expect("`a` is an element").unchecked_into();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    Timeout::new(60_000, move || drop(url)).forget();
}
