//! The site that the page came from.

use js_sys::futures::JsFuture;
use leptos::prelude::window;
use wasm_bindgen::JsCast;
use web_sys::Response;

/// One of the site's own files.
pub async fn fetch(name: &'static str) -> Option<String> {
    let response: Response = JsFuture::from(window().fetch_with_str(name)).await.ok()?.unchecked_into();
    JsFuture::from(response.ok().then(|| response.text())?.ok()?).await.ok()?.as_string()
}

/// All of an owner's GitHub Pages sites share one origin, so whatever is stored is named by this.
pub fn scope() -> String {
    let path = window().location().pathname().unwrap_or_default();
    format!("formwork:{}", path.trim_end_matches("index.html"))
}
