//! Goes through a document beside its schema and its old self, to the values that have rules.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use serde_json::Value as Json;

use super::meter::STEPS_PER_DOCUMENT;
use super::validation::{Place, Runner};
use super::{Programs, typed};
use crate::finding::{Finding, Severity};
use crate::form::secrecy::{Under, is_named_secret_beside};
use crate::yaml::Path;

pub fn document(programs: &mut Programs, schema: &Json, value: &Json, old: Option<&Json>) -> Vec<Finding> {
    // A file that nobody has changed is no update.
    let (value, old) = (named(value), old.filter(|old| *old != value).map(named));
    let mut walk =
        Walk { runner: Runner { programs, steps: STEPS_PER_DOCUMENT, findings: Vec::new() }, path: Path::ROOT };
    walk.visit(schema, &value, old.as_deref(), false);
    // A rule that cannot be run on one item of a list is seldom different on the next.
    let (mut findings, mut noted) = (walk.runner.findings, HashSet::new());
    findings.retain(|finding| finding.severity != Severity::Note || noted.insert(finding.message.clone()));
    findings
}

/// The server makes a name from `generateName` before it runs any rule.
fn named(document: &Json) -> Cow<'_, Json> {
    let metadata = &document["metadata"];
    let Some(prefix) = metadata["generateName"].as_str().filter(|_| metadata["name"].is_null()) else {
        return Cow::Borrowed(document);
    };
    let mut named = document.clone();
    named["metadata"]["name"] = prefix.chars().take(58).chain("bcdfg".chars()).collect::<String>().into();
    Cow::Owned(named)
}

struct Walk<'a> {
    runner: Runner<'a>,
    path: Path,
}

impl Walk<'_> {
    fn visit(&mut self, schema: &Json, value: &Json, old: Option<&Json>, is_secret: bool) {
        if value.is_null() || !schema.is_object() || self.runner.steps == 0 {
            return;
        }
        let old = old.filter(|old| !old.is_null());
        if let Some(rules) = schema["x-kubernetes-validations"].as_array() {
            self.runner.run(rules, &Place { path: &self.path, schema, value, old, is_secret });
        }
        match value {
            Json::Object(members) => {
                for (key, member) in members {
                    let is_secret = is_secret || holds_secret(value, key);
                    self.path.push(key.as_str());
                    self.visit(typed::member(schema, key), member, old.and_then(|old| old.get(key)), is_secret);
                    self.path.pop();
                }
            }
            Json::Array(items) => {
                // Only the keys of a map list tell which old item an item is.
                let identity =
                    |item: &Json| typed::map_keys(schema).map(|key| item[key].to_string()).collect::<Vec<_>>();
                let old_items = old.and_then(Json::as_array).filter(|_| schema["x-kubernetes-list-type"] == "map");
                let old_items: HashMap<_, _> = old_items.into_iter().flatten().map(|it| (identity(it), it)).collect();
                for (index, item) in items.iter().enumerate() {
                    let old = if old_items.is_empty() { None } else { old_items.get(&identity(item)).copied() };
                    self.path.push(index);
                    self.visit(&schema["items"], item, old, is_secret);
                    self.path.pop();
                }
            }
            _ => {}
        }
    }
}

fn holds_secret(owner: &Json, key: &str) -> bool {
    is_named_secret_beside(&|key| Some(owner.get(key)?.as_str().unwrap_or_default()), Under::Root, key)
}

/// A copy that a message may quote from.
pub fn masked(value: &Json, is_secret: bool) -> Json {
    match value {
        Json::Object(members) => {
            let mask = |key: &str, member| masked(member, is_secret || holds_secret(value, key));
            members.iter().map(|(key, member)| (key.clone(), mask(key, member))).collect()
        }
        Json::Array(items) => items.iter().map(|item| masked(item, is_secret)).collect(),
        Json::String(_) | Json::Number(_) if is_secret => "••••••••".into(),
        _ => value.clone(),
    }
}
