//! Turns a schema into a validator. One bad pattern or `$ref` must not stop the rest from being checked.

use std::error::Error;
use std::sync::Arc;

use jsonschema::{Draft, PatternOptions, Retrieve, Uri, ValidationError, Validator};
use serde_json::{Value, json};

use super::{BAD_SCHEMA, explain};
use crate::finding::Finding;
use crate::form::{Form, FormState};
use crate::formats;
use crate::schema::{Flavor, Resource, Schema, Sub, subschemas_mut};
use crate::yaml::Path;

/// Stops a pattern that would backtrack for ever.
const BACKTRACK_LIMIT: usize = 200_000;

pub struct Compiled {
    validator: Result<Validator, String>,
    /// `$ref`s that lead nowhere were dropped.
    pub lacks_references: bool,
    pub dropped_patterns: Vec<String>,
}

impl Compiled {
    pub fn new(schema: &Schema) -> Self {
        let whole = Lowering { schema, is_lenient: false, dropped_patterns: Vec::new() }.compile();
        match whole.validator {
            Ok(_) => whole,
            Err(_) => Lowering { schema, is_lenient: true, dropped_patterns: Vec::new() }.compile(),
        }
    }

    pub fn validate(&self, form: Form, state: &FormState) -> Vec<Finding> {
        let validator = match &self.validator {
            Ok(validator) => validator,
            Err(reason) => {
                return vec![BAD_SCHEMA.at(Path::ROOT, format!("Not checked: the schema cannot be used. {reason}"))];
            }
        };
        let mut value = if form.document.is_empty() { json!({}) } else { form.document.to_json() };
        if form.schema.is_some_and(|schema| schema.flavor == Flavor::Kubernetes) {
            drop_nulls(&mut value);
        }
        explain::all(form, state, &validator.iter_errors(&value).collect::<Vec<_>>())
    }
}

/// To the API server, `key: null` is a key that is not set.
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

struct Lowering<'a> {
    schema: &'a Schema,
    /// Drop what the validator cannot take.
    is_lenient: bool,
    dropped_patterns: Vec<String>,
}

impl Lowering<'_> {
    fn compile(mut self) -> Compiled {
        let schema = self.schema;
        let root = self.lowered(&schema.root);
        let library =
            Library(schema.library.iter().map(|resource| (resource.clone(), self.lowered(resource))).collect());
        let mut options = jsonschema::options()
            .with_base_uri("file:///open/schema")
            .with_retriever(library)
            .with_pattern_options(PatternOptions::fancy_regex().backtrack_limit(BACKTRACK_LIMIT));
        if root.get("$schema").is_none() {
            options = options.with_draft(likely_draft(&root));
        }
        if schema.kind.is_some() {
            let fits = |limit: f64| {
                move |number: &serde_json::Number| {
                    number.as_f64().is_some_and(|number| (-limit..limit).contains(&number))
                }
            };
            options = options.should_validate_formats(true).with_number_format("int32", fits(2_f64.powi(31)));
            options =
                formats::ALL.iter().fold(options, |options, format| options.with_format(format.name, format.is_valid));
        }
        let validator = options.build(&root).map_err(|error| describe(&error));
        Compiled { validator, lacks_references: self.is_lenient, dropped_patterns: self.dropped_patterns }
    }

    fn lowered(&mut self, resource: &Resource) -> Value {
        let mut json = resource.json.clone();
        let is_known = |uri: &str| uri.contains("json-schema.org/draft");
        if let Some(keywords) = json
            .as_object_mut()
            .filter(|keywords| !keywords.get("$schema").and_then(Value::as_str).is_none_or(is_known))
        {
            // `http://json-schema.org/schema#` names no draft, and those who write it mean an old one.
            keywords.shift_remove("$schema");
        }
        self.lower(&mut json, Sub::top(self.schema, resource));
        json
    }

    fn lower(&mut self, json: &mut Value, top: Sub) {
        let Some(keywords) = json.as_object_mut() else { return };
        if keywords.get("x-kubernetes-int-or-string") == Some(&json!(true)) {
            keywords.insert("type".into(), json!(["integer", "string"]));
        }
        if keywords.get("nullable") == Some(&json!(true)) {
            if let Some(name) = keywords.get_mut("type").filter(|name| name.is_string()) {
                *name = json!([name, "null"]);
            }
            keywords
                .get_mut("enum")
                .and_then(Value::as_array_mut)
                .into_iter()
                .for_each(|options| options.push(Value::Null));
        }
        if self.is_lenient {
            if keywords.get("$ref").and_then(Value::as_str).is_some_and(|reference| top.follow(reference).is_none()) {
                keywords.shift_remove("$ref");
            }
            let is_bad = |pattern: &str| jsonschema::validator_for(&json!({ "pattern": pattern })).is_err();
            if let Some(pattern) = keywords.get("pattern").and_then(Value::as_str).filter(|pattern| is_bad(pattern)) {
                self.dropped_patterns.push(pattern.into());
                keywords.shift_remove("pattern");
            }
            if keywords
                .get("patternProperties")
                .and_then(Value::as_object)
                .is_some_and(|patterns| patterns.keys().any(|pattern| is_bad(pattern)))
            {
                keywords.retain(|keyword, _| keyword != "patternProperties" && keyword != "additionalProperties");
            }
        }
        for inner in subschemas_mut(json) {
            self.lower(inner, top);
        }
    }
}

/// For a schema that names none: the newest draft whose spelling it fits.
fn likely_draft(root: &Value) -> Draft {
    let drafts = [
        (Draft::Draft202012, jsonschema::draft202012::meta::is_valid as fn(&Value) -> bool),
        (Draft::Draft7, jsonschema::draft7::meta::is_valid),
    ];
    let uses = |test: &dyn Fn(&str, &Value) -> bool| has_keyword(root, test);
    let is_old = uses(&|key, value| match key {
        "items" => value.is_array(),
        "exclusiveMinimum" | "exclusiveMaximum" => value.is_boolean(),
        "$id" => value.as_str().is_some_and(|id| id.starts_with('#')),
        _ => false,
    });
    drafts.into_iter().find(|(_, fits)| !is_old || fits(root)).map_or(Draft::Draft4, |(draft, _)| draft)
}

fn has_keyword(value: &Value, test: &dyn Fn(&str, &Value) -> bool) -> bool {
    match value {
        Value::Object(map) => map.iter().any(|(key, inner)| test(key, inner) || has_keyword(inner, test)),
        Value::Array(items) => items.iter().any(|item| has_keyword(item, test)),
        _ => false,
    }
}

fn describe(error: &ValidationError) -> String {
    match error.instance_path().as_str() {
        "" => format!("{}.", error.masked()),
        place => format!("Its `{place}` is not valid JSON Schema."),
    }
}

/// Serves `$ref`s from the open files, and from nowhere else.
struct Library(Vec<(Arc<Resource>, Value)>);

impl Retrieve for Library {
    fn retrieve(&self, uri: &Uri<String>) -> Result<Value, Box<dyn Error + Send + Sync>> {
        let found = self.0.iter().find(|(resource, _)| resource.is_at(uri.as_str()));
        found.map(|(_, json)| json.clone()).ok_or_else(|| "no open file has that name".into())
    }
}
