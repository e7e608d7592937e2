//! A document's values, with the types that its schema gives them.

use serde_json::Value as Json;

use super::library::time_text;
use super::value::{Key, ListKind, Value};
use crate::formats::openapi::decode_base64;
use crate::formats::time::lenient_duration;

/// Words that a rule may write as `__word__`.
const RESERVED: &str = "true false null in as break const continue else for function if import let loop package \
                        namespace return var void while";

pub fn is_reserved(word: &str) -> bool {
    RESERVED.split(' ').any(|reserved| reserved == word)
}

pub fn value(schema: &Json, json: &Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(truth) => Value::Bool(*truth),
        Json::Number(number) => {
            let double = number.as_f64().unwrap_or(f64::NAN);
            let is_whole = double.fract() == 0.0 && double.abs() < 2_f64.powi(63);
            let whole = number.as_i64().or(is_whole.then_some(double as i64));
            whole.filter(|_| schema["type"] != "number").map_or(Value::Double(double), Value::Int)
        }
        Json::String(text) => formatted(schema, text).unwrap_or_else(|| text.as_str().into()),
        Json::Array(items) => {
            let kind = match schema["x-kubernetes-list-type"].as_str() {
                Some("set") => ListKind::Set,
                Some("map") => ListKind::Map(map_keys(schema).map(|key| Key::Text(key.into())).collect()),
                _ => ListKind::Atomic,
            };
            Value::list_of(kind, items.iter().map(|item| value(&schema["items"], item)).collect())
        }
        Json::Object(members) => {
            let entries =
                members.iter().map(|(key, inner)| (Key::Text(key.as_str().into()), value(member(schema, key), inner)));
            Value::map(entries.collect(), !is_map(schema))
        }
    }
}

fn formatted(schema: &Json, text: &str) -> Option<Value> {
    match schema["format"].as_str().filter(|_| schema["type"] == "string")? {
        "byte" => decode_base64(text).map(|bytes| Value::Bytes(bytes.into())),
        "date" => time_text::date(text),
        "date-time" => time_text::lenient_timestamp(text),
        "duration" => lenient_duration(text).map(Value::Duration),
        _ => None,
    }
}

pub fn is_map(schema: &Json) -> bool {
    schema["additionalProperties"].is_object() || schema["additionalProperties"] == true
}

pub fn member<'a>(schema: &'a Json, key: &str) -> &'a Json {
    schema["properties"].get(key).unwrap_or_else(|| &schema["additionalProperties"])
}

pub fn map_keys(schema: &Json) -> impl Iterator<Item = &str> {
    schema["x-kubernetes-list-map-keys"].as_array().into_iter().flatten().filter_map(Json::as_str)
}

/// The property that a rule means by `name`.
pub fn unescape(name: &str) -> String {
    let word = name.strip_prefix("__").and_then(|name| name.strip_suffix("__"));
    if let Some(word) = word.filter(|word| is_reserved(word)) {
        return word.into();
    }
    let escapes = [("__underscores__", "__"), ("__dot__", "."), ("__dash__", "-"), ("__slash__", "/")];
    let (mut property, mut rest) = (String::new(), name);
    while let Some(start) = rest.find("__") {
        let (escape, meaning) =
            escapes.into_iter().find(|(escape, _)| rest[start..].starts_with(escape)).unwrap_or(("_", "_"));
        property.extend([&rest[..start], meaning]);
        rest = &rest[start + escape.len()..];
    }
    property + rest
}
