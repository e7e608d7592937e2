//! IndexedDB and localStorage, which all tabs share, and the tab's own sessionStorage.

use js_sys::Promise;
use wasm_bindgen::prelude::*;

use super::{listed, settled};

#[wasm_bindgen(raw_module = "./glue.js")]
extern "C" {
    #[wasm_bindgen(js_name = loadRows)]
    fn load_rows() -> Promise;

    #[wasm_bindgen(js_name = writeRows)]
    fn write_rows(writes: Vec<String>) -> Promise;

    #[wasm_bindgen(js_name = onOtherTab)]
    fn listen(listener: JsValue);

    #[wasm_bindgen(js_name = tabEntries, catch)]
    fn entries() -> Result<Vec<String>, JsValue>;

    #[wasm_bindgen(js_name = setTabEntry, catch)]
    fn set_entry(name: &str, value: Option<&str>) -> Result<(), JsValue>;

    #[wasm_bindgen(js_name = lastShown, catch)]
    fn shown() -> Result<Option<String>, JsValue>;

    #[wasm_bindgen(js_name = setLastShown, catch)]
    fn set_shown(key: &str) -> Result<(), JsValue>;

    #[wasm_bindgen(js_name = forget)]
    fn forget_all(is_first: bool) -> Promise;
}

pub struct Row {
    pub key: String,
    pub stamp: String,
    /// Empty to delete the row.
    pub draft: String,
}

/// A row, after the stamp that the stored one must have.
pub type Write = (String, Row);

fn texts(list: JsValue) -> Option<Vec<String>> {
    listed(list, |text| text.as_string().unwrap_or_default())
}

/// In the order of their keys. None if storage is denied.
pub async fn load() -> Option<Vec<Row>> {
    let mut parts = texts(settled(load_rows()).await?)?.into_iter();
    Some(std::iter::from_fn(|| Some(Row { key: parts.next()?, stamp: parts.next()?, draft: parts.next()? })).collect())
}

/// Writes each row that still has the stamp given with it, and gives the keys of the others.
/// None if storage is full or denied.
pub async fn write(rows: Vec<Write>) -> Option<Vec<String>> {
    let parts = rows.into_iter().flat_map(|(seen, row)| [row.key, seen, row.stamp, row.draft]);
    texts(settled(write_rows(parts.collect())).await?)
}

/// The listener gets the key of a row that was deleted, or None when all is forgotten.
pub fn on_other_tab(listener: impl Fn(Option<String>) + 'static) {
    listen(Closure::<dyn Fn(Option<String>)>::new(listener).into_js_value());
}

pub fn tab_entries() -> Vec<(String, String)> {
    let mut parts = entries().unwrap_or_default().into_iter();
    std::iter::from_fn(|| parts.next().zip(parts.next())).collect()
}

/// False if it does not fit, or storage is denied.
pub fn set_tab_entry(name: &str, value: Option<&str>) -> bool {
    set_entry(name, value).is_ok()
}

/// The key of the row that any tab last had on show.
pub fn last_shown() -> Option<String> {
    shown().ok()?
}

pub fn set_last_shown(key: &str) {
    _ = set_shown(key);
}

/// The first tab to do so clears the device and tells the others, which clear only themselves.
pub async fn forget(is_first: bool) {
    settled(forget_all(is_first)).await;
}
