//! Regular expressions, in Go's syntax.

use std::collections::HashMap;

use regex::{Error, Regex, RegexBuilder};

use super::{Library, Tools, malformed, strings};
use crate::cel::meter::{Fault, Meter, Outcome};
use crate::cel::value::Value::{self, *};
use crate::formats::go_regex;

pub const LIBRARY: Library = Library { names: "matches find findAll", call };

/// The sizes in bytes that a pattern is tried at. Compiling and matching cost more with each, since
/// a short text such as `(\pL{99}){99}` can stand for a huge automaton.
const SIZES: [usize; 3] = [1 << 15, 1 << 19, 1 << 23];
const FOLD_STEPS: usize = 30_000;
const MOST_KEPT: usize = 256;

#[derive(Default)]
pub struct Patterns(HashMap<String, Outcome<(Regex, usize)>>);

impl Patterns {
    /// With the size that it fitted in.
    fn get(&mut self, pattern: &str, meter: &mut Meter) -> Outcome<&(Regex, usize)> {
        if !self.0.contains_key(pattern) {
            let compiled = compile(pattern, meter);
            meter.spend(1)?;
            if self.0.len() >= MOST_KEPT {
                self.0.clear();
            }
            self.0.insert(pattern.into(), compiled);
        }
        self.0[pattern].as_ref().map_err(Fault::clone)
    }
}

fn compile(pattern: &str, meter: &mut Meter) -> Outcome<(Regex, usize)> {
    let translated = go_regex::translate(pattern);
    // Folding the case of a class goes through its characters one by one, before any limit applies.
    let may_fold =
        pattern.split("(?").skip(1).any(|group| group.split([':', ')']).next().is_some_and(|it| it.contains('i')));
    let is_wide = !pattern.is_ascii()
        || ["[^", "[:^", r"\p", r"\P", r"\x{", r"\D", r"\S", r"\W"].iter().any(|it| pattern.contains(it));
    let folds =
        if may_fold && is_wide { ["[", r"\p", r"\P"].iter().map(|it| translated.matches(it).count()).sum() } else { 0 };
    for size in SIZES {
        meter.spend(size / 8 + pattern.len() * 64)?;
        meter.spend_product(folds, FOLD_STEPS)?;
        match RegexBuilder::new(&translated).size_limit(size).build() {
            Ok(regex) => return Ok((regex, size)),
            Err(Error::CompiledTooBig(_)) => {}
            Err(_) => return Err(malformed("a regular expression")),
        }
    }
    Err(Fault::Unsupported("its regular expression is too large".into()))
}

fn call(name: &str, arguments: &[Value], Tools { meter, patterns }: &mut Tools) -> Outcome {
    let [Text(text), Text(pattern), rest @ ..] = arguments else { return Err(Fault::Mismatch) };
    let (regex, size) = patterns.get(pattern, meter)?;
    let steps_per_byte = size / SIZES[0];
    meter.spend_product(text.len(), steps_per_byte)?;
    Ok(match (name, rest) {
        ("matches", []) => regex.is_match(text).into(),
        ("find", []) => regex.find(text).map_or("", |found| found.as_str()).into(),
        ("findAll", limit) => {
            let mut all = Vec::new();
            for found in regex.find_iter(text).take(strings::count(limit)?) {
                // Each search may run to the end of the text.
                meter.spend_product(2 + (text.len() - found.start()) / 64, steps_per_byte)?;
                all.push(found.as_str().into());
            }
            Value::list(all)
        }
        _ => return Err(Fault::Mismatch),
    })
}
