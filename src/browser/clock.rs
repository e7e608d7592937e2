//! The time in any zone, from the browser's own time zone data.

use js_sys::{Date, Function, Object, Reflect};
use wasm_bindgen::JsCast;

/// A [`crate::kinds::Clock`].
pub fn now(zone: Option<&str>) -> Option<i64> {
    let (date, options) = (Date::new_0(), Object::new());
    Reflect::set(&options, &"timeZone".into(), &zone.unwrap_or("UTC").into()).ok()?;
    // Called as a plain function, so that an unknown zone is an error and no exception. Swedish dates are ISO's.
    let format: Function = Reflect::get(&date, &"toLocaleString".into()).ok()?.unchecked_into();
    let local = format.call2(&date, &"sv".into(), &options).ok()?.as_string()?;
    Some((Date::parse(&format!("{}Z", local.replace(' ', "T"))) / 60_000.0) as i64)
}
