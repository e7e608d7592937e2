//! Turns a schema into a validator. One bad pattern or `$ref` must not stop the rest from being checked.

use std::error::Error;
use std::sync::Arc;

use jsonschema::{Draft, PatternOptions, PatternSyntax, Retrieve, Uri, ValidationError, Validator};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value, json};

use super::steps::{self, OutOfSteps, Step};
use super::{BAD_SCHEMA, explain, unfinished};
use crate::finding::Finding;
use crate::form::{Form, FormState};
use crate::formats::{self, go_regex, openapi};
use crate::schema::{Flavor, Kind, Resource, Schema, Sub, kubernetes, subschemas_mut};
use crate::yaml::Path;

/// Stops a pattern that would backtrack for ever.
const BACKTRACK_LIMIT: usize = 200_000;

pub struct Compiled {
    validator: Result<Validator, String>,
    /// `$ref`s that lead nowhere were dropped.
    pub lacks_references: bool,
    pub dropped_patterns: Vec<String>,
    pub has_cel: bool,
}

impl Compiled {
    pub fn new(schema: &Schema) -> Self {
        let compile = |is_lenient| {
            Lowering { schema, is_lenient, dropped_patterns: Vec::new(), has_cel: false, used: Vec::new() }.compile()
        };
        Some(compile(false)).filter(|whole| whole.validator.is_ok()).unwrap_or_else(|| compile(true))
    }

    /// `value` is the form's document as its consumer has it.
    pub fn validate(&self, form: Form, state: &FormState, value: &Value) -> Vec<Finding> {
        let validator = match &self.validator {
            Ok(validator) => validator,
            Err(reason) => {
                return vec![BAD_SCHEMA.at(Path::ROOT, format!("Not checked: the schema cannot be used. {reason}"))];
            }
        };
        match steps::bounded(form.document.text().len(), || validator.iter_errors(value).collect::<Vec<_>>()) {
            Ok(errors) => explain::all(form, state, &errors),
            Err(OutOfSteps) => vec![unfinished(OutOfSteps::CAUSE)],
        }
    }
}

struct Lowering<'a> {
    schema: &'a Schema,
    /// Drop what the validator cannot take.
    is_lenient: bool,
    dropped_patterns: Vec<String>,
    has_cel: bool,
    /// The names of definitions that were referred to.
    used: Vec<String>,
}

impl Lowering<'_> {
    fn compile(mut self) -> Compiled {
        let schema = self.schema;
        let (files, lowered): (Vec<_>, Vec<_>) =
            schema.resources().map(|file| (file.clone(), self.lowered(file))).unzip();
        let root = lowered[0].clone();
        let folders =
            schema.root.name.split(['/', '\\']).map(|part| utf8_percent_encode(part, NON_ALPHANUMERIC).to_string());
        let mut options = jsonschema::options()
            .with_base_uri(format!("file:///open/{}", folders.collect::<Vec<_>>().join("/")))
            .with_keyword(steps::KEYWORD, |_, _, _| Ok(Box::new(Step)))
            .with_retriever(Library { files, lowered });
        options = match self.has_go_patterns() {
            true => options.with_pattern_options(PatternOptions::regex().syntax(PatternSyntax::Engine)),
            false => options.with_pattern_options(PatternOptions::fancy_regex().backtrack_limit(BACKTRACK_LIMIT)),
        };
        if root.get("$schema").is_none() {
            options = options.with_draft(if schema.flavor == Flavor::Plain {
                likely_draft(&root)
            } else {
                Draft::Draft202012
            });
        }
        if schema.flavor != Flavor::Plain {
            let fits = |number: &serde_json::Number| {
                number.as_f64().is_some_and(|number| (-2_f64.powi(31)..2_f64.powi(31)).contains(&number))
            };
            options = options.should_validate_formats(true).with_number_format("int32", fits);
            let ours = formats::ALL.iter().map(|format| (format.name, format.is_valid));
            // Of two with one name, the later counts.
            let all: Vec<_> = match schema.kind {
                Some(_) => openapi::FORMATS.iter().copied().chain(ours).collect(),
                None => ours.chain(openapi::FORMATS.iter().copied()).collect(),
            };
            options = all.into_iter().fold(options, |options, (name, test)| options.with_format(name, test));
        }
        let validator = options.build(&root).map_err(|error| describe(&error));
        Compiled {
            validator,
            lacks_references: self.is_lenient,
            dropped_patterns: self.dropped_patterns,
            has_cel: self.has_cel,
        }
    }

    fn has_go_patterns(&self) -> bool {
        matches!(self.schema.flavor, Flavor::Custom { .. })
    }

    fn lowered(&mut self, resource: &Resource) -> Value {
        let top = Sub::top(self.schema, resource);
        // They come last, and only the few that this kind uses are worth compiling.
        if self.schema.uses_kubernetes() && resource.name == kubernetes::FILE {
            let mut definitions = Map::new();
            while let Some(name) = self.used.pop() {
                if let Some(mut json) =
                    resource.json["$defs"].get(&name).filter(|_| !definitions.contains_key(&name)).cloned()
                {
                    self.lower(&mut json, top);
                    definitions.insert(name, json);
                }
            }
            return json!({ "$defs": definitions });
        }
        let mut json = resource.json.clone();
        let is_known = |uri: &str| {
            uri.contains("json-schema.org/draft")
                || (!uri.contains("json-schema.org") && Resource::at(uri, self.schema.library.iter()).is_some())
        };
        if let Some(keywords) = json
            .as_object_mut()
            .filter(|keywords| !keywords.get("$schema").and_then(Value::as_str).is_none_or(is_known))
        {
            // `http://json-schema.org/schema#` names no draft, and those who write it mean an old one.
            keywords.shift_remove("$schema");
        }
        self.lower(&mut json, top);
        json
    }

    /// The API server ignores formats that it does not know, and Deckhand all.
    fn checks_format(&self, format: &str, top: Sub) -> bool {
        match self.schema.flavor {
            _ if top.file_name() == kubernetes::FILE => true,
            _ if self.schema.kind.is_some() && formats::find(format).is_some() => true,
            Flavor::Custom { .. } => openapi::FORMATS.iter().any(|(name, _)| *name == format),
            Flavor::Deckhand => self.schema.id == Kind::Network.id(),
            _ => true,
        }
    }

    fn lower(&mut self, json: &mut Value, top: Sub) {
        let Some(keywords) = json.as_object_mut() else { return };
        self.has_cel |= keywords.contains_key("x-kubernetes-validations");
        self.used.extend(
            keywords.get("$ref").and_then(|reference| Some(reference.as_str()?.rsplit_once("#/$defs/")?.1.into())),
        );
        if keywords.get("format").and_then(Value::as_str).is_some_and(|format| !self.checks_format(format, top)) {
            keywords.shift_remove("format");
        }
        if let Some(format) =
            keywords.get_mut("format").filter(|format| *format == "date-time" && top.file_name() == kubernetes::FILE)
        {
            *format = openapi::GO_TIME.into();
        }
        if !self.schema.flavor.is_kubernetes()
            && ["allOf", "anyOf", "oneOf"].iter().any(|keyword| keywords.contains_key(*keyword))
        {
            keywords.insert(steps::KEYWORD.into(), true.into());
        }
        // Most of a schema is help, which the validator would only carry around.
        if keywords.get("description").is_some_and(Value::is_string) {
            keywords.swap_remove("description");
        }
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
            let is_go = self.has_go_patterns();
            let is_bad = |pattern: &str| match is_go {
                true => regex_syntax::parse(&go_regex::translate(pattern)).is_err(),
                false => jsonschema::validator_for(&json!({ "pattern": pattern })).is_err(),
            };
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
        if let Some(Value::String(pattern)) = keywords.get_mut("pattern").filter(|_| self.has_go_patterns()) {
            *pattern = go_regex::translate(pattern);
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
struct Library {
    files: Vec<Arc<Resource>>,
    lowered: Vec<Value>,
}

impl Retrieve for Library {
    fn retrieve(&self, uri: &Uri<String>) -> Result<Value, Box<dyn Error + Send + Sync>> {
        let found = Resource::at(uri.as_str(), self.files.iter()).ok_or("no open file has that name")?;
        let position = self.files.iter().position(|file| Arc::ptr_eq(file, found));
        Ok(self.lowered[position.unwrap_or_default()].clone())
    }
}
