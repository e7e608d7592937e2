//! Follows `$ref` within a schema and among the open files. Nothing is ever fetched.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::Schema;

const HOLD_ONE_OR_LIST: &[&str] = &[
    "additionalItems",
    "additionalProperties",
    "allOf",
    "anyOf",
    "contains",
    "else",
    "if",
    "items",
    "not",
    "oneOf",
    "prefixItems",
    "propertyNames",
    "then",
    "unevaluatedItems",
    "unevaluatedProperties",
];
const HOLD_NAMED: &[&str] =
    &["$defs", "definitions", "dependencies", "dependentSchemas", "patternProperties", "properties"];

/// One schema file.
#[derive(Debug)]
pub struct Resource {
    pub name: String,
    pub json: Value,
    /// A pointer for each `$id` and `#anchor` inside, found when one is first needed.
    names: OnceLock<HashMap<String, String>>,
    marks_secrets: OnceLock<bool>,
}

impl Resource {
    pub fn new(name: &str, json: Value) -> Arc<Self> {
        Arc::new(Self { name: name.into(), json, names: OnceLock::new(), marks_secrets: OnceLock::new() })
    }

    /// Most schemas mark nothing as secret, which spares a look at every field.
    pub fn marks_secrets(&self) -> bool {
        fn marks(value: &Value) -> bool {
            let is_mark = |(key, inner): (&String, &Value)| is_secret_mark(key, inner.as_str()) || marks(inner);
            value.as_object().is_some_and(|map| map.iter().any(is_mark))
                || value.as_array().is_some_and(|items| items.iter().any(marks))
        }
        *self.marks_secrets.get_or_init(|| marks(&self.json))
    }

    /// The file that a URI means. Open files have no address, so the one whose `$id` or name ends
    /// most like it is taken.
    pub fn at<'a>(uri: &str, files: impl Iterator<Item = &'a Arc<Self>>) -> Option<&'a Arc<Self>> {
        let wanted = percent_decode_str(uri).decode_utf8_lossy();
        let shared = |name: &str| parts(name).zip(parts(&wanted)).take_while(|(own, other)| own == other).count();
        let nearness = |file: &Self| {
            let by_name = shared(&file.name);
            // Of two that end alike, the one with less left over.
            let rest = std::cmp::Reverse(parts(&file.name).count() - by_name);
            (by_name.max(id_of(&file.json).map_or(0, shared)), rest)
        };
        let near = files.map(|file| (nearness(file), file)).filter(|((count, _), _)| *count > 0);
        near.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, file)| file)
    }

    fn named(&self, name: &str) -> Option<&Value> {
        let names = self.names.get_or_init(|| {
            let mut names = HashMap::new();
            collect_names(&self.json, &mut String::new(), &mut names);
            names
        });
        self.json.pointer(names.get(name)?)
    }
}

pub(super) fn is_secret_mark(keyword: &str, value: Option<&str>) -> bool {
    keyword == "x-secret" || keyword == "writeOnly" || (keyword == "format" && value == Some("password"))
}

/// The last first.
fn parts(uri: &str) -> impl Iterator<Item = &str> {
    uri.trim_end_matches('#').rsplit(['/', '\\'])
}

pub(super) fn last_part(uri: &str) -> &str {
    parts(uri).next().unwrap_or(uri)
}

fn id_of(schema: &Value) -> Option<&str> {
    schema.get("$id").or(schema.get("id"))?.as_str()
}

fn collect_names(value: &Value, pointer: &mut String, names: &mut HashMap<String, String>) {
    let anchors =
        ["$anchor", "$dynamicAnchor"].into_iter().filter_map(|key| Some(format!("#{}", value.get(key)?.as_str()?)));
    for name in anchors.chain(id_of(value).map(|id| last_part(id).to_owned())) {
        names.entry(name).or_insert_with(|| pointer.clone());
    }
    let members =
        value.as_object().into_iter().flatten().map(|(key, child)| (key.replace('~', "~0").replace('/', "~1"), child));
    let items = value.as_array().into_iter().flatten().enumerate().map(|(index, child)| (index.to_string(), child));
    for (token, child) in members.chain(items).filter(|(_, child)| child.is_object() || child.is_array()) {
        let length = pointer.len();
        pointer.extend(["/", &token]);
        collect_names(child, pointer, names);
        pointer.truncate(length);
    }
}

/// The schemas directly inside one. A property that is called `pattern` is thus never taken for the keyword.
pub fn subschemas_mut(schema: &mut Value) -> Vec<&mut Value> {
    let mut found = Vec::new();
    for (key, value) in schema.as_object_mut().into_iter().flatten() {
        match (HOLD_ONE_OR_LIST.contains(&key.as_str()), value) {
            (true, Value::Array(list)) => found.extend(list),
            (true, one) => found.push(one),
            (false, Value::Object(named)) if HOLD_NAMED.contains(&key.as_str()) => found.extend(named.values_mut()),
            _ => {}
        }
    }
    found
}

/// A schema at some place in a file.
#[derive(Clone, Copy, Debug)]
pub struct Sub<'s> {
    pub json: &'s Value,
    /// What `#` means here: the nearest schema with an `$id`, or the file's root.
    base: &'s Value,
    resource: &'s Resource,
    schema: &'s Schema,
}

impl<'s> Sub<'s> {
    pub fn root(schema: &'s Schema) -> Self {
        Self::top(schema, &schema.root)
    }

    pub fn top(schema: &'s Schema, resource: &'s Resource) -> Self {
        Self { json: &resource.json, base: &resource.json, resource, schema }
    }

    pub fn inner(self, json: &'s Value) -> Self {
        let starts_anew = json.get("$id").and_then(Value::as_str).is_some_and(|id| !id.starts_with('#'));
        Self { json, base: if starts_anew { json } else { self.base }, ..self }
    }

    pub fn file_name(self) -> &'s str {
        &self.resource.name
    }

    pub fn keyword(self, name: &str) -> Option<Self> {
        Some(self.inner(self.json.get(name)?))
    }

    pub fn list(self, name: &str) -> impl Iterator<Item = Self> + use<'s> {
        self.json.get(name).and_then(Value::as_array).into_iter().flatten().map(move |json| self.inner(json))
    }

    pub fn named(self, name: &str) -> impl Iterator<Item = (&'s str, Self)> + use<'s> {
        self.json
            .get(name)
            .and_then(Value::as_object)
            .into_iter()
            .flatten()
            .map(move |(key, json)| (key.as_str(), self.inner(json)))
    }

    pub fn strings(self, name: &str) -> impl Iterator<Item = &'s str> + use<'s> {
        self.json.get(name).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
    }

    pub fn reference(self) -> Option<&'s str> {
        self.json
            .get("$ref")
            .or_else(|| self.json.get("$dynamicRef"))
            .or_else(|| self.json.get("$recursiveRef"))?
            .as_str()
    }

    pub fn follow(self, reference: &str) -> Option<Self> {
        let (uri, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let target = if uri.is_empty() { Self { json: self.base, ..self } } else { self.file(uri)? };
        let fragment = percent_decode_str(fragment).decode_utf8_lossy();
        let json = match fragment.chars().next() {
            None | Some('/') => target.json.pointer(&fragment).or_else(|| target.resource.json.pointer(&fragment)),
            Some(_) => target.resource.named(&format!("#{fragment}")),
        };
        Some(target.inner(json?))
    }

    fn file(self, uri: &str) -> Option<Self> {
        let files = || self.schema.resources();
        let folder =
            self.resource.name.rsplit_once('/').filter(|_| !uri.contains(':')).map_or("", |(folder, _)| folder);
        if let Some(resource) = Resource::at(&format!("{folder}/{}", uri.trim_start_matches("./")), files()) {
            return Some(Self::top(self.schema, resource));
        }
        files().find_map(|resource| {
            let json = resource.named(last_part(uri))?;
            Some(Self { json, base: json, resource, ..self })
        })
    }
}
