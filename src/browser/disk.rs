//! Files in and out.

use js_sys::futures::JsFuture;
use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{DataTransfer, FileList};

use super::{listed, settled};
use crate::yaml::{MAX_BYTES, Unreadable, decode};

#[wasm_bindgen(raw_module = "./glue.js")]
extern "C" {
    /// A file that the user chose.
    #[derive(Clone)]
    pub type Picked;

    #[wasm_bindgen(method, getter)]
    pub fn path(this: &Picked) -> String;

    #[wasm_bindgen(method, getter, js_name = canSave)]
    pub fn can_save(this: &Picked) -> bool;

    #[wasm_bindgen(method, js_name = read)]
    fn read_bytes(this: &Picked, limit: usize) -> Promise;

    #[wasm_bindgen(method, js_name = isOtherThan)]
    fn differs(this: &Picked, other: &Picked) -> Promise;

    #[wasm_bindgen(method, js_name = allowWriting)]
    fn allow_writing(this: &Picked) -> Promise;

    #[wasm_bindgen(method, js_name = write)]
    fn write_text(this: &Picked, text: &str) -> Promise;

    #[wasm_bindgen(js_name = listedFiles)]
    pub fn listed_files(files: &FileList) -> JsValue;

    #[wasm_bindgen(js_name = droppedFiles)]
    pub fn dropped_files(data: &DataTransfer) -> JsValue;

    #[wasm_bindgen(js_name = pickFiles)]
    pub fn pick_files(is_folder: bool) -> JsValue;

    pub fn download(name: &str, text: &str);

    #[wasm_bindgen(js_name = downloadZip)]
    fn zip(name: &str, paths: Vec<String>, texts: Vec<String>) -> Promise;
}

/// What one of the three functions above comes to. None if the user cancelled.
pub async fn picked(files: JsValue) -> Option<Vec<Picked>> {
    listed(settled(Promise::resolve(&files)).await?, JsCast::unchecked_into)
}

impl Picked {
    /// What is on disk now. Reading starts at once, whenever it is awaited.
    pub fn read(&self) -> impl Future<Output = Result<String, String>> + use<> {
        let reading = JsFuture::from(self.read_bytes(MAX_BYTES));
        async {
            let bytes = reading.await.map_err(|_| "The browser could not read it.")?;
            let bytes = bytes.dyn_into::<Uint8Array>().map_err(|_| Unreadable::TooLarge);
            bytes.and_then(|bytes| decode(bytes.to_vec())).map_err(|reason| reason.to_string())
        }
    }

    /// False also where the browser cannot tell.
    pub async fn is_other_than(&self, other: &Self) -> bool {
        settled(self.differs(other)).await.is_some_and(|differs| differs.is_truthy())
    }

    /// The browser may ask the user.
    pub async fn may_write(&self) -> bool {
        settled(self.allow_writing()).await.is_some_and(|is_allowed| is_allowed.is_truthy())
    }

    pub async fn write(&self, text: &str) -> bool {
        settled(self.write_text(text)).await.is_some()
    }
}

pub async fn download_zip(name: &str, paths: Vec<String>, texts: Vec<String>) -> bool {
    settled(zip(name, paths, texts)).await.is_some()
}
