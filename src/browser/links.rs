//! Share links: a draft, compressed, in the fragment of the page's address.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;

use super::settled;

/// Before and after compression. Browsers take addresses of up to about 2 MB.
const MAX_UNPACKED: usize = 4 << 20;
const MAX_LENGTH: usize = 1_000_000;
/// Names the packing: zlib, then base64url. What is inside has a version of its own.
const PREFIX: &str = "share1=";

#[wasm_bindgen(raw_module = "./glue.js")]
extern "C" {
    fn deflate(text: &str) -> Promise;

    fn inflate(bytes: &[u8], limit: usize) -> Promise;

    #[wasm_bindgen(js_name = linkTo)]
    fn link_to(fragment: &str) -> String;

    #[wasm_bindgen(js_name = takeFragment)]
    fn take_fragment() -> String;
}

pub const DAMAGED: &str = "The link is damaged, perhaps cut short, or is from a newer Formwork.";
const TOO_LARGE: &str = "A link holds at most 4 MiB of text, and is at most a million characters long.";

pub async fn pack(text: &str) -> Result<String, &'static str> {
    let bytes = settled(deflate(text)).await.ok_or("This browser cannot compress.")?;
    let link =
        link_to(&format!("{PREFIX}{}", BASE64_URL_SAFE_NO_PAD.encode(bytes.unchecked_into::<Uint8Array>().to_vec())));
    if text.len() > MAX_UNPACKED || link.len() > MAX_LENGTH { Err(TOO_LARGE) } else { Ok(link) }
}

/// The text in the page's own address, if that is a share link.
pub async fn take() -> Option<Result<String, &'static str>> {
    let fragment = Some(take_fragment()).filter(|fragment| fragment.starts_with("share"))?;
    let unpack = async {
        let packed =
            fragment.strip_prefix(PREFIX).and_then(|code| BASE64_URL_SAFE_NO_PAD.decode(code).ok()).ok_or(DAMAGED)?;
        let bytes = settled(inflate(&packed, MAX_UNPACKED)).await.ok_or(DAMAGED)?;
        String::from_utf8(bytes.dyn_into::<Uint8Array>().map_err(|_| TOO_LARGE)?.to_vec()).map_err(|_| DAMAGED)
    };
    Some(unpack.await)
}
