//! Prints `schemas/kubernetes/definitions.json` from an API server's OpenAPI v3 documents.
//! docs/schemas.md has the commands. Only structure is taken: the server's prose is not ours.

use std::collections::BTreeMap;
use std::error::Error;

use serde_json::{Map, Value, json};

/// What the built-in kinds refer to. All that these refer to comes along.
const ROOTS: &[&str] =
    &["ObjectMeta", "PodTemplateSpec", "PersistentVolumeClaimSpec", "ServiceSpec", "PodDisruptionBudgetSpec"];
const KEPT: &[&str] = &["type", "format", "enum", "required", "x-kubernetes-list-type", "x-kubernetes-list-map-keys"];

fn main() -> Result<(), Box<dyn Error>> {
    let mut published = Map::new();
    for file in std::env::args().skip(1) {
        let document: Value = serde_json::from_slice(&std::fs::read(&file)?)?;
        let schemas =
            document["components"]["schemas"].as_object().ok_or(format!("{file} is not an OpenAPI v3 document"))?;
        published.extend(schemas.iter().map(|(name, schema)| (short_name(name).to_owned(), schema.clone())));
    }
    let mut wanted: Vec<_> = ROOTS.iter().map(|&name| name.to_owned()).collect();
    let mut definitions = BTreeMap::new();
    while let Some(name) = wanted.pop() {
        let schema = published.get(&name).ok_or(format!("none of the given files defines {name}"))?;
        definitions.entry(name).or_insert_with(|| structure(schema, &mut wanted));
    }
    // A line for each definition keeps the file small and an upgrade's diff readable.
    let lines: Vec<_> = definitions.iter().map(|(name, schema)| format!("{}:{schema}", json!(name))).collect();
    println!("{{\"$defs\":{{\n{}\n}}}}", lines.join(",\n"));
    Ok(())
}

fn short_name(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

fn structure(schema: &Value, wanted: &mut Vec<String>) -> Value {
    if let Some(reference) = schema["$ref"].as_str().or(schema["allOf"][0]["$ref"].as_str()) {
        wanted.push(short_name(reference).into());
        return json!({ "$ref": format!("#/$defs/{}", short_name(reference)) });
    }
    let mut kept: Map<_, _> = KEPT.iter().filter_map(|&key| Some((key.into(), schema.get(key)?.clone()))).collect();
    if let Some(branches) = schema["oneOf"].as_array() {
        kept.insert("type".into(), branches.iter().map(|branch| branch["type"].clone()).collect());
    }
    // Go's zero values are published as defaults, though they only mean "not set".
    if let Some(default) =
        schema.get("default").filter(|&default| ![json!(""), json!(0), json!({}), json!(false)].contains(default))
    {
        kept.insert("default".into(), default.clone());
    }
    for key in ["items", "additionalProperties"] {
        kept.extend(schema.get(key).map(|inner| (key.into(), structure(inner, wanted))));
    }
    if let Some(properties) = schema["properties"].as_object() {
        kept.insert(
            "properties".into(),
            properties.iter().map(|(key, inner)| (key, structure(inner, wanted))).collect(),
        );
        kept.insert("additionalProperties".into(), false.into());
    }
    kept.into()
}
