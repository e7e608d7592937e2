//! Collects findings, and has the checks that many rules are made of.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::hash::Hash;
use std::ops::RangeInclusive;

use super::At;
use crate::finding::{Finding, Rule, did_you_mean, one_of};
use crate::formats::names::{self, NameForm};
use crate::yaml::Edit;

#[derive(Default)]
pub struct Judge {
    pub findings: Vec<Finding>,
}

impl Judge {
    pub fn add(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    pub fn when(&mut self, is_wrong: bool, rule: &Rule, at: &At, message: impl Display) {
        if is_wrong {
            self.add(rule.on(at, message.to_string()));
        }
    }

    /// An empty text or list is as good as none.
    pub fn require(&mut self, rule: &Rule, at: &At) {
        if at.node().is_none_or(|node| node.as_str() == Some("") || (node.is_list() && node.count() == 0)) {
            let fault = if at.is_set() { "cannot be empty" } else { "is required" };
            self.add(rule.on(at, format!("{} {fault}.", at.name())));
        }
    }

    /// `reason` completes "`key` is not allowed …".
    pub fn forbid(&mut self, rule: &Rule, at: &At, reason: &str) {
        if !at.is_zero() {
            self.add(rule.on(at, format!("{} is not allowed {reason}.", at.name())).fix_by_removing());
        }
    }

    /// As `forbid`, for a field in which the server tells 0 or `{}` from nothing.
    pub fn absent(&mut self, rule: &Rule, at: &At, reason: &str) {
        if at.is_set() {
            self.add(rule.on(at, format!("{} is not allowed {reason}.", at.name())).fix_by_removing());
        }
    }

    pub fn require_all(&mut self, rule: &Rule, at: &At, keys: &[&'static str]) {
        keys.iter().for_each(|key| self.require(rule, &at.get(key)));
    }

    /// For a field that may be left out, but is checked as soon as it is there.
    pub fn filled(&mut self, rule: &Rule, at: &At) {
        if at.node().is_some_and(|node| node.as_str() == Some("")) {
            self.add(rule.on(at, format!("{} cannot be empty.", at.name())).fix_by_removing());
        }
    }

    pub fn filled_name(&mut self, rule: &Rule, at: &At, form: &NameForm) {
        self.filled(rule, at);
        self.name(rule, at, form);
    }

    pub fn filled_among(&mut self, rule: &Rule, at: &At, options: &[&str]) {
        self.filled(rule, at);
        self.among(rule, at, options);
    }

    pub fn required_among(&mut self, rule: &Rule, at: &At, options: &[&str]) {
        self.require(rule, at);
        self.among(rule, at, options);
    }

    pub fn at_most_items(&mut self, rule: &Rule, list: &At, most: usize) {
        self.when(list.count() > most, rule, list, format_args!("{} takes at most {most} items.", list.name()));
    }

    /// Only if it is set and not empty.
    pub fn name(&mut self, rule: &Rule, at: &At, form: &NameForm) {
        if let Some(text) = at.text().filter(|text| !(form.test)(text)) {
            let finding = rule.on(at, format!("`{text}` is not {}.", form.noun)).hint(form.advice);
            self.add(match names::mend(text, form) {
                Some(mended) => finding.fix_with(mended),
                None => finding,
            });
        }
    }

    pub fn required_name(&mut self, rule: &Rule, at: &At, form: &NameForm) {
        self.require(rule, at);
        self.name(rule, at, form);
    }

    pub fn key_name(&mut self, rule: &Rule, key: &str, at: &At, form: &NameForm) {
        if !(form.test)(key) {
            self.add(rule.on(at, format!("`{key}` is not {}.", form.noun)).hint(form.advice).on_key());
        }
    }

    pub fn range(&mut self, rule: &Rule, at: &At, range: RangeInclusive<i64>) {
        if at.int().is_some_and(|number| !range.contains(&number)) {
            self.add(rule.on(
                at,
                match range.into_inner() {
                    (low, i64::MAX) => format!("{} must be {low} or more.", at.name()),
                    (low, high) => format!("{} must be from {low} to {high}.", at.name()),
                },
            ));
        }
    }

    pub fn at_least(&mut self, rule: &Rule, at: &At, least: i64) {
        self.range(rule, at, least..=i64::MAX);
    }

    /// Only if it is set and not empty.
    pub fn among(&mut self, rule: &Rule, at: &At, options: &[&str]) {
        if let Some(text) = at.text().filter(|text| !options.contains(text)) {
            self.add(suggesting(
                rule.on(at, format!("{} must be {}.", at.name(), one_of(options))),
                text,
                options.iter().copied(),
            ));
        }
    }

    /// Reports each place whose value an earlier one has. `what` completes "… is already used".
    pub fn unique<'a, K: Hash + Eq>(&mut self, rule: &Rule, what: &str, places: impl IntoIterator<Item = (K, At<'a>)>) {
        let mut firsts: HashMap<K, At> = HashMap::new();
        for (key, at) in places {
            match firsts.get(&key) {
                Some(first) => self.add(
                    rule.on(&at, format!("The {what} `{}` is already used.", at.shown()))
                        .related("the first", first.path()),
                ),
                None => _ = firsts.insert(key, at),
            }
        }
    }

    pub fn unique_texts<'a>(&mut self, rule: &Rule, what: &str, places: impl IntoIterator<Item = At<'a>>) {
        self.unique(rule, what, places.into_iter().filter_map(|at| Some((at.text()?, at))));
    }

    /// Reports each item that is the same as an earlier one.
    pub fn distinct(&mut self, rule: &Rule, list: &At) {
        let mut seen = HashSet::new();
        for item in list.items().filter(|item| !seen.insert(item.to_json().to_string())) {
            self.add(rule.on(&item, format!("{} already has this item.", list.name())).fix_by_removing());
        }
    }

    pub fn at_most_one(&mut self, rule: &Rule, at: &At, keys: &[&'static str]) {
        let set: Vec<_> = keys.iter().filter(|key| at.get(key).is_set()).collect();
        if let [_, .., last] = set[..] {
            self.add(rule.on(&at.get(last), format!("Set only one of {}.", one_of(set))).on_key());
        }
    }

    pub fn exactly_one(&mut self, rule: &Rule, at: &At, keys: &[&'static str]) {
        self.at_most_one(rule, at, keys);
        if at.is_set() && !keys.iter().any(|key| at.get(key).is_set()) {
            self.add(rule.on(at, format!("{} needs {}.", at.name(), one_of(keys))));
        }
    }

    /// `at` must be one of the `known` names. `what` completes "There is no …".
    pub fn refers(&mut self, rule: &Rule, at: &At, what: &str, known: &[&str]) {
        if let Some(name) = at.text().filter(|name| !known.contains(name)) {
            self.add(suggesting(rule.on(at, format!("There is no {what} `{name}`.")), name, known.iter().copied()));
        }
    }

    /// Warns of a change since the file was opened, and offers the old value back.
    pub fn unchanged(&mut self, rule: &Rule, new: &At, old: &At, consequence: &str) {
        if new.to_json() != old.to_json() && !(new.is_zero() && old.is_zero()) {
            let back = if old.is_set() { Edit::set(&new.path(), old.to_json()) } else { Edit::remove(&new.path()) };
            self.add(rule.on(new, format!("Changing {} {consequence}.", new.name())).fix("Change it back", [back]));
        }
    }
}

pub fn suggesting<'a>(finding: Finding, typed: &str, options: impl IntoIterator<Item = &'a str>) -> Finding {
    match did_you_mean(typed, options) {
        Some(meant) => finding.hint(format!("Did you mean `{meant}`?")).fix_with(meant),
        None => finding,
    }
}
