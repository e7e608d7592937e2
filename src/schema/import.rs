//! Tells a schema from a document among the files that the user opens.

use crate::yaml::Document;

pub fn brings_schemas(document: &Document) -> bool {
    is_crd(document) || is_data_schema(document) || is_schema(document)
}

pub(super) fn is_crd(document: &Document) -> bool {
    document.str_at(&["kind"]) == Some("CustomResourceDefinition")
}

pub(super) fn is_data_schema(document: &Document) -> bool {
    document.str_at(&["schema"]) == Some("deckhand/DataSchema/v1")
}

/// A plain JSON Schema.
pub fn is_schema(document: &Document) -> bool {
    let Some(root) = document.root() else { return false };
    if let Some(dialect) = document.str_at(&["$schema"]) {
        return dialect.contains("json-schema.org");
    }
    let is_map = |key: &str| root.get(key).is_some_and(|value| value.is_map());
    let has_branches = ["allOf", "anyOf", "oneOf"].iter().any(|key| root.get(key).is_some_and(|value| value.is_list()));
    let describes_keys = root.get("properties").is_some_and(|properties| {
        properties.is_map()
            && properties
                .members()
                .iter()
                .all(|member| member.entry.value().is_map() || member.entry.value().as_bool().is_some())
    });
    let has_definitions = is_map("$defs") || is_map("definitions");
    let only_keywords =
        || root.members().iter().all(|member| member.key.starts_with('$') || KEYWORDS.contains(&member.key.as_ref()));
    match document.str_at(&["type"]) {
        Some("object") => describes_keys || has_branches || has_definitions || only_keywords(),
        Some("array") => is_map("items"),
        _ => (describes_keys || has_branches || has_definitions || root.get("$ref").is_some()) && only_keywords(),
    }
}

const KEYWORDS: &[&str] = &[
    "additionalProperties",
    "allOf",
    "anyOf",
    "definitions",
    "dependencies",
    "dependentRequired",
    "description",
    "else",
    "id",
    "if",
    "oneOf",
    "patternProperties",
    "properties",
    "propertyNames",
    "required",
    "then",
    "title",
    "type",
    "unevaluatedProperties",
];
