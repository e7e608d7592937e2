//! A CRD's structural schema as JSON Schema that means what the API server makes of it.

use serde_json::{Map, Value, json};

use super::{kubernetes, subschemas_mut};

/// With `prunes` off, as in old CRDs, no field is unknown.
pub fn lower(mut root: Value, version: &str, kind: &str, prunes: bool) -> Value {
    if !root.is_object() {
        root = json!({ "x-kubernetes-preserve-unknown-fields": true });
    }
    respell(&mut root);
    if !root["properties"].is_object() {
        root["properties"] = json!({});
    }
    root["type"] = "object".into();
    if prunes {
        close(&mut root, false);
    }
    kubernetes::add_envelope(&mut root, version, kind);
    root
}

pub fn require<'a>(schema: &mut Value, keys: impl IntoIterator<Item = &'a str>) {
    let mut required = schema["required"].as_array().cloned().unwrap_or_default();
    for key in keys {
        if !required.iter().any(|known| known == key) {
            required.push(key.into());
        }
    }
    schema["required"] = required.into();
}

/// OpenAPI 3.0 marks a bound as exclusive with a flag beside it.
fn respell(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    for (flag, bound) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
        if keywords.shift_remove(flag) == Some(json!(true))
            && let Some(limit) = keywords.shift_remove(bound)
        {
            keywords.insert(flag.into(), limit);
        }
    }
    // Unlike a Secret's, a custom resource's base64 cannot be empty.
    if keywords.get("format").is_some_and(|format| format == "byte") {
        keywords.entry("minLength").or_insert(1.into());
    }
    // The server refuses a CRD with these, and here they could only lead astray.
    keywords.retain(|keyword, value| !keyword.starts_with('$') && !value.is_null());
    subschemas_mut(schema).into_iter().for_each(respell);
}

/// Unknown fields are refused wherever they are not preserved. Branches only narrow, and close nothing.
fn close(schema: &mut Value, is_preserved: bool) {
    let Some(keywords) = schema.as_object_mut() else { return };
    let is = |keyword: &str| keywords.get(keyword) == Some(&json!(true));
    let (preserves, is_resource) =
        (is_preserved || is("x-kubernetes-preserve-unknown-fields"), is("x-kubernetes-embedded-resource"));
    let is_map = keywords.get("type").is_some_and(|name| name == "object") || keywords.contains_key("properties");
    for (keyword, value) in keywords.iter_mut() {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(properties)) => properties.values_mut().for_each(|inner| close(inner, false)),
            ("items", items) => close(items, preserves),
            ("additionalProperties", values) => close(values, false),
            _ => {}
        }
    }
    if is_map && !preserves {
        keywords.entry("additionalProperties").or_insert(false.into());
    }
    if is_resource && let Value::Object(properties) = keywords.entry("properties").or_insert(Map::new().into()) {
        for (key, pattern, advice) in [
            ("apiVersion", "^[^/]*/?[^/]*$", "Write it like `apps/v1`."),
            (
                "kind",
                "^[A-Za-z]([-A-Za-z0-9]{0,61}[A-Za-z0-9])?$",
                "Use up to 63 letters and digits, like `ConfigMap`.",
            ),
        ] {
            if let Value::Object(property) = properties.entry(key).or_insert(json!({ "type": "string" })) {
                for (keyword, value) in
                    [("minLength", json!(1)), ("pattern", json!(pattern)), ("patternErrorMessage", json!(advice))]
                {
                    property.entry(keyword).or_insert(value);
                }
            }
        }
        properties.insert("metadata".into(), json!({ "$ref": kubernetes::reference("ObjectMeta") }));
        require(schema, ["apiVersion", "kind"]);
    }
}
