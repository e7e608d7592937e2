//! One module for each browser API that the page uses. Most lead to the TypeScript of the same name in `web/`.

pub mod clipboard;
pub mod clock;
pub mod disk;
pub mod dom;
pub mod editor;
pub mod heap;
pub mod links;
pub mod site;
pub mod store;
pub mod worker;

use js_sys::Promise;
use js_sys::futures::JsFuture;
use wasm_bindgen::JsValue;

/// None if the promise is rejected.
async fn settled(promise: Promise) -> Option<JsValue> {
    JsFuture::from(promise).await.ok()
}

/// A list of texts, or of anything else that TypeScript made. None for `undefined`.
fn listed<T>(list: JsValue, item: impl Fn(JsValue) -> T) -> Option<Vec<T>> {
    (!list.is_undefined()).then(|| js_sys::Array::from(&list).iter().map(item).collect())
}
