//! The site that the page came from.

use js_sys::Promise;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./glue.js")]
extern "C" {
    #[wasm_bindgen(js_name = assetUrl)]
    pub fn asset_url(name: &str) -> String;

    #[wasm_bindgen(js_name = fetchAsset)]
    fn fetch_asset(name: &str) -> Promise;

    #[wasm_bindgen(js_name = keepOffline)]
    pub fn keep_offline();

    /// Takes a function that gives each file's name and text.
    #[wasm_bindgen(js_name = rescueOnCrash)]
    pub fn rescue_on_crash(files: JsValue);
}

/// One of the site's own files.
pub async fn fetch(name: &str) -> Option<String> {
    super::settled(fetch_asset(name)).await?.as_string()
}
