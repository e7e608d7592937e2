//! A small structural matcher, for choosing branches without the validator in the page.
//!
//! It knows the keywords that tell branches apart, and takes all others as met.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::HashMap;

use regex_lite::Regex;
use serde_json::Value;

use super::{Shape, Sub, Types};
use crate::yaml::Node;

/// Recursive alternatives can take exponential time, so one match looks at only so many schemas.
const BUDGET: u32 = 2000;
const MAX_DEPTH: u32 = 40;

/// Whether `node` meets the schema. What is not set counts as an empty mapping.
pub fn fits(schema: Sub, node: Option<Node>) -> bool {
    Matcher { budget: Cell::new(BUDGET) }.fits(schema, node, 0)
}

/// How well a value suits a branch; less is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Distance {
    /// Signs that another branch is meant, then signs that this one is.
    pub meaning: (usize, Reverse<usize>),
    /// Mistakes, which say little about what is meant.
    has_mistakes: bool,
}

impl Distance {
    pub fn of(branch: Sub, shape: &Shape, node: Option<Node>) -> Self {
        let set = node.filter(|node| !node.is_null());
        let wrong_type = set.is_some_and(|node| !shape.types().has(Types::of(node)));
        let (mut against, mut known) = (usize::from(wrong_type) * 1000, 0);
        for member in set.map(Node::members).unwrap_or_default() {
            if shape.declares(&member.key) || shape.requires(&member.key) {
                known += 1;
                let options = shape.child(&member.key.as_ref().into(), None, &[]).options();
                let is_other = matches!(options[..], [only] if *only != member.entry.value().to_json());
                against += usize::from(is_other) * 100;
            } else {
                against += usize::from(!shape.allows(&member.key));
            }
        }
        Self { meaning: (against, Reverse(known)), has_mistakes: !fits(branch, node) }
    }
}

/// A pattern that this small engine cannot read matches everything.
pub fn is_match(pattern: &str, text: &str) -> bool {
    thread_local!(static COMPILED: RefCell<HashMap<String, Option<Regex>>> = RefCell::default());
    COMPILED.with_borrow_mut(|compiled| {
        let regex = compiled.entry(pattern.into()).or_insert_with(|| Regex::new(pattern).ok());
        regex.as_ref().is_none_or(|regex| regex.is_match(text))
    })
}

struct Matcher {
    budget: Cell<u32>,
}

impl Matcher {
    fn fits(&self, schema: Sub, node: Option<Node>, depth: u32) -> bool {
        let Some(keywords) = schema.json.as_object().filter(|_| self.budget.get() > 0 && depth < MAX_DEPTH) else {
            return *schema.json != Value::Bool(false);
        };
        self.budget.set(self.budget.get() - 1);
        let here = |other: Sub| self.fits(other, node, depth + 1);
        let inside = |other: Sub, child: Node| self.fits(other, Some(child), depth + 1);
        let get = |key: &str| node?.get(key);
        let items = || node.into_iter().flat_map(Node::items);
        let scalar = || node.and_then(Node::scalar).map(|scalar| scalar.to_json());
        let number = |limit: &Value| scalar()?.as_f64().zip(limit.as_f64());
        let size = |limit: &Value, types: Types| {
            let node = node.filter(|&node| Types::of(node) == types)?;
            let size = node.as_str().map_or(node.count(), |text| text.chars().count());
            Some((size as u64, limit.as_u64()?))
        };
        keywords.iter().all(|(keyword, value)| match keyword.as_str() {
            "type" => Types::named(value).has(node.map_or(Types::MAP, Types::of)),
            "const" => node.is_some_and(|node| node.to_json() == *value),
            "enum" => node.zip(value.as_array()).is_some_and(|(node, options)| options.contains(&node.to_json())),
            "required" => {
                node.is_some_and(|node| !node.is_map()) || schema.strings(keyword).all(|key| get(key).is_some())
            }
            "properties" => {
                schema.named(keyword).all(|(key, property)| get(key).is_none_or(|child| inside(property, child)))
            }
            "additionalProperties" if !keywords.contains_key("patternProperties") => {
                let members = node.map(Node::members).unwrap_or_default();
                let mut extra =
                    members.iter().filter(|member| schema.json["properties"].get(member.key.as_ref()).is_none());
                extra.all(|member| inside(schema.inner(value), member.entry.value()))
            }
            "items" => items().all(|item| inside(schema.inner(value), item)),
            "contains" => !node.is_some_and(Node::is_list) || items().any(|item| inside(schema.inner(value), item)),
            "pattern" => {
                node.and_then(Node::as_str).zip(value.as_str()).is_none_or(|(text, pattern)| is_match(pattern, text))
            }
            "minimum" => number(value).is_none_or(|(number, limit)| number >= limit),
            "maximum" => number(value).is_none_or(|(number, limit)| number <= limit),
            "exclusiveMinimum" => number(value).is_none_or(|(number, limit)| number > limit),
            "exclusiveMaximum" => number(value).is_none_or(|(number, limit)| number < limit),
            "minLength" => size(value, Types::STRING).is_none_or(|(size, limit)| size >= limit),
            "maxLength" => size(value, Types::STRING).is_none_or(|(size, limit)| size <= limit),
            "minItems" => size(value, Types::LIST).is_none_or(|(size, limit)| size >= limit),
            "maxItems" => size(value, Types::LIST).is_none_or(|(size, limit)| size <= limit),
            "not" => !here(schema.inner(value)),
            "allOf" => schema.list(keyword).all(here),
            "anyOf" | "oneOf" => schema.list(keyword).any(here),
            "if" => schema.keyword(if here(schema.inner(value)) { "then" } else { "else" }).is_none_or(here),
            "$ref" => value.as_str().and_then(|reference| schema.follow(reference)).is_none_or(here),
            _ => true,
        })
    }
}
