//! Prints `schemas/kubernetes/definitions.json` from an API server's OpenAPI v3 documents.
//! docs/schemas.md has the commands. Only structure is taken: the server's prose is not ours.

use std::collections::BTreeMap;
use std::error::Error;

use serde_json::{Map, Value, json};

const KEPT: &[&str] = &["type", "format", "enum", "required", "x-kubernetes-list-type", "x-kubernetes-list-map-keys"];

fn main() -> Result<(), Box<dyn Error>> {
    let (mut published, mut creatable) = (Map::new(), Vec::new());
    for file in std::env::args().skip(1) {
        let document: Value = serde_json::from_slice(&std::fs::read(&file)?)?;
        let schemas =
            document["components"]["schemas"].as_object().ok_or(format!("{file} is not an OpenAPI v3 document"))?;
        published.extend(schemas.clone());
        let collections =
            document["paths"].as_object().into_iter().flatten().filter(|(path, _)| !path.contains("{name}"));
        creatable.extend(collections.filter_map(|(_, methods)| methods.get("post").cloned()));
    }
    let mut import = Import { published: &published, wanted: Vec::new() };
    let mut kinds = BTreeMap::new();
    for create in &creatable {
        let part = |key: &str| create["x-kubernetes-group-version-kind"][key].as_str().unwrap_or_default();
        let id = format!("{}/{}/{}", part("group"), part("version"), part("kind"));
        let body =
            create["requestBody"]["content"]["*/*"]["schema"]["$ref"].as_str().ok_or(format!("{id} has no body"))?;
        kinds.insert(id.trim_start_matches('/').to_owned(), json!(import.want(body)));
    }
    let mut definitions = BTreeMap::new();
    while let Some(full) = import.wanted.pop() {
        let schema = published.get(full).ok_or(format!("none of the given files defines {full}"))?;
        definitions.entry(import.name(full)).or_insert_with(|| {
            let mut definition = import.structure(schema);
            definition["x-source"] = full.into();
            definition
        });
    }
    println!("{{\"kinds\":{},\n\"$defs\":{}}}", lines(&kinds), lines(&definitions));
    Ok(())
}

/// A line for each member keeps the file small and an upgrade's diff readable.
fn lines(members: &BTreeMap<String, Value>) -> String {
    let lines: Vec<_> = members.iter().map(|(name, value)| format!("{}:{value}", json!(name))).collect();
    format!("{{\n{}\n}}", lines.join(",\n"))
}

struct Import<'a> {
    published: &'a Map<String, Value>,
    wanted: Vec<&'a str>,
}

impl<'a> Import<'a> {
    /// The type's own name. Where two share it, the one outside the core group also gets its group and version.
    fn name(&self, full: &str) -> String {
        let last = |name: &str, count: usize| {
            let parts: Vec<_> = name.split('.').collect();
            parts[parts.len().saturating_sub(count)..].join(".")
        };
        let own = last(full, 1);
        let is_shared = self.published.keys().any(|other| other != full && other.rsplit('.').next() == Some(&own));
        if is_shared && !full.contains(".core.v1.") { last(full, 3) } else { own }
    }

    fn want(&mut self, reference: &'a str) -> String {
        let full = reference.trim_start_matches("#/components/schemas/");
        self.wanted.push(full);
        self.name(full)
    }

    fn structure(&mut self, schema: &'a Value) -> Value {
        if let Some(reference) = schema["$ref"].as_str().or(schema["allOf"][0]["$ref"].as_str()) {
            return json!({ "$ref": format!("#/$defs/{}", self.want(reference)) });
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
            kept.extend(schema.get(key).map(|inner| (key.into(), self.structure(inner))));
        }
        if let Some(properties) = schema["properties"].as_object() {
            let properties = properties.iter().map(|(key, inner)| (key, self.structure(inner))).collect();
            kept.insert("properties".into(), properties);
            kept.insert("additionalProperties".into(), false.into());
        }
        kept.into()
    }
}
