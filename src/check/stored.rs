//! A document as the API server has it when it starts to validate, and what it then overlooks.

use std::collections::HashSet;

use serde_json::Value;

use super::ignore::is_silenced;
use super::{explain, keys, mistyped};
use crate::finding::{Finding, Severity};
use crate::form::{Form, FormState};
use crate::kinds::DROPPED_FIELD;
use crate::schema::{Flavor, Schema, Types};
use crate::yaml::{Document, Node, Segment};

pub fn prepare(schema: &Schema, value: &mut Value) {
    match schema.flavor {
        Flavor::Plain | Flavor::Deckhand => {}
        Flavor::Operator | Flavor::BuiltIn => drop_nulls(value),
        Flavor::Custom { .. } => complete(schema.json(), value),
    }
}

/// To Go, `key: null` is a key that is not set.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(map) => {
            map.retain(|_, member| !member.is_null());
            map.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

/// Prunes the nulls that are not `nullable`, and fills in defaults.
fn complete(schema: &Value, value: &mut Value) {
    let is_unset = |schema: &Value, value: &Value| value.is_null() && schema["nullable"] != true;
    if let Some(default) = schema.get("default").filter(|_| is_unset(schema, value)) {
        *value = default.clone();
    }
    match value {
        // Only Kubernetes' own definitions are referred to.
        _ if schema.get("$ref").is_some() => drop_nulls(value),
        Value::Object(map) => {
            for (key, property) in schema["properties"].as_object().into_iter().flatten() {
                if property.get("default").is_some() && !map.contains_key(key) {
                    map.insert(key.clone(), property["default"].clone());
                }
            }
            map.retain(|key, member| {
                let inner = schema["properties"].get(key).or(schema.get("additionalProperties"));
                let Some(inner) = inner.filter(|inner| inner.is_object()) else { return true };
                complete(inner, member);
                !is_unset(inner, member)
            });
        }
        Value::Array(items) => items.iter_mut().for_each(|item| complete(&schema["items"], item)),
        _ => {}
    }
}

/// The server never validates what it drops, though it must be able to decode it.
pub fn soften_dropped(document: &Document, findings: &mut [Finding]) {
    // Whoever silences the warning has the gate on.
    let warnings =
        findings.iter().filter(|finding| finding.rule == DROPPED_FIELD.id && !is_silenced(document, finding));
    let dropped: HashSet<_> = warnings.flat_map(Finding::places).cloned().collect();
    for finding in findings.iter_mut().filter(|finding| !is_undecodable(finding)) {
        if finding.places().any(|path| (1..=path.len()).any(|depth| dropped.contains(&path[..depth]))) {
            finding.severity = finding.severity.max(Severity::Warning);
        }
    }
}

fn is_undecodable(finding: &Finding) -> bool {
    [keys::UNKNOWN_FIELD.id, mistyped::TYPE.id, explain::FORMAT.id].contains(&&*finding.rule)
}

pub fn overlook(form: Form, state: &FormState, flavor: Flavor, findings: &mut Vec<Finding>) {
    findings.retain_mut(|finding| {
        let is = |rule: &crate::finding::Rule| finding.rule == rule.id;
        let is_in_status = finding.path.first().and_then(Segment::as_key) == Some("status");
        let node = form.document.get(&finding.path);
        match flavor {
            Flavor::Custom { has_status: true } if is_in_status => is(&keys::UNKNOWN_FIELD),
            // What cannot be decoded is refused even where it would be ignored.
            Flavor::BuiltIn if is_in_status => is_undecodable(finding),
            Flavor::BuiltIn if is(&explain::ENUM) => node.and_then(Node::as_str) != Some(""),
            // Go reads an empty item as an empty text or 0.
            Flavor::BuiltIn if is(&mistyped::TYPE) && node.is_some_and(Node::is_null) => {
                if !form.shape_at(&finding.path, state).types().has(Types::COLLECTION) {
                    finding.severity = Severity::Warning;
                }
                true
            }
            _ => true,
        }
    });
}
