use js_sys::futures::JsFuture;
use leptos::prelude::window;

/// False if the browser does not allow it, as on a page served over plain HTTP.
pub async fn copy(text: &str) -> bool {
    let clipboard = window().navigator().clipboard();
    !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok()
}
