//! Keeps the draft in sessionStorage, which a reload keeps and other tabs cannot see.

use leptos::prelude::window;

use crate::workspace::Draft;

fn storage() -> Option<web_sys::Storage> {
    window().session_storage().ok()?
}

/// All of an owner's GitHub Pages sites share one origin, so the key names this site's folder.
fn key() -> String {
    let path = window().location().pathname().unwrap_or_default();
    format!("formwork:{}:draft", path.trim_end_matches("index.html"))
}

pub fn load() -> Option<Draft> {
    serde_json::from_str(&storage()?.get_item(&key()).ok()??).ok()
}

/// False if storage is full or denied. An older draft is then dropped, lest it pass for the latest.
pub fn save(draft: &Draft) -> bool {
    let Some(storage) = storage() else { return false };
    let saved = storage.set_item(&key(), &serde_json::to_string(draft).expect("a draft is plain data"));
    saved.inspect_err(|_| _ = storage.remove_item(&key())).is_ok()
}
