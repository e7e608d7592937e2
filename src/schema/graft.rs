//! An imported schema for one of the five kinds supplies the structure. Our hints and limits stay.

use serde_json::Value;

use super::{Schema, Shape, structural};
use crate::yaml::{Document, Segment};

/// Added where the imported schema is silent.
const LIMITS: &[&str] = &[
    "default",
    "deprecated",
    "enum",
    "examples",
    "format",
    "maxItems",
    "maxLength",
    "maximum",
    "minItems",
    "minLength",
    "minimum",
    "pattern",
    "patternErrorMessage",
    "readOnly",
    "title",
];
const HINTS: &[&str] = &["description", "x-common", "x-multiline", "x-names-from", "x-order", "x-secret", "x-summary"];

/// `envelope` is a document of this kind and version, since our schema may branch on it.
pub fn graft(imported: &mut Value, ours: &Schema, envelope: &Value) {
    let envelope = Document::of(envelope);
    onto(imported, &Shape::root(Some(ours), envelope.root(), &[]));
    imported["$defs"] = ours.json()["$defs"].clone();
}

fn onto(imported: &mut Value, ours: &Shape) {
    let Some(keywords) = imported.as_object_mut().filter(|keywords| !keywords.contains_key("$ref")) else { return };
    let is_opaque =
        !keywords.contains_key("properties") && keywords.contains_key("x-kubernetes-preserve-unknown-fields");
    if let Some(own) = ours.written().filter(|_| is_opaque) {
        // The CRD leaves this to the operator, whose reading we know.
        return *imported = own.clone();
    }
    for (keyword, value) in LIMITS.iter().chain(HINTS).filter_map(|&keyword| Some((keyword, ours.get(keyword)?))) {
        if HINTS.contains(&keyword) || !keywords.contains_key(keyword) {
            keywords.insert(keyword.into(), value.clone());
        }
    }
    let child = |segment: Segment| ours.child(&segment, None, &[]);
    for (keyword, value) in keywords.iter_mut() {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(properties)) => {
                properties.iter_mut().for_each(|(key, inner)| onto(inner, &child(key.as_str().into())))
            }
            ("items", items) => onto(items, &child(0.into())),
            ("additionalProperties", values) => onto(values, &child("".into())),
            _ => {}
        }
    }
    let required: Vec<_> = ours.required().filter(|key| imported["properties"].get(key).is_some()).collect();
    if !required.is_empty() {
        structural::require(imported, required);
    }
}
