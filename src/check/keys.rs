//! Keys that are missing, unknown or badly named.

use std::collections::HashSet;

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind;

use super::explain::Site;
use super::pattern;
use crate::finding::{Finding, did_you_mean, one_of, rules};
use crate::form::display;
use crate::schema::{Flavor, Shape};
use crate::yaml::{Edit, Node, Path};

rules! {
    REQUIRED = Error("required", "Each field that the schema requires is set.");
    UNKNOWN_FIELD = Error("unknown-field", "Each key is one that the schema allows.");
    MISSPELT_FIELD = Warning("misspelt-field", "A key that the schema merely tolerates is no slip for one that it declares.");
    KEY_NAME = Error("key-name", "A key of the user's own has the form that the schema asks for.");
}

pub fn missing(site: &Site, key: &str) -> Option<Finding> {
    let shape = site.shape.child(&key.into(), None, &[]);
    let path = site.path.join(key);
    let has_default = site.form.schema?.flavor.is_kubernetes() && shape.get("default").is_some();
    let is_empty = site.form.document.get(&path).is_some();
    // In an override file, a null takes the default away.
    let is_removed = is_empty && site.form.schema?.flavor == Flavor::Plain;
    if has_default || (site.form.knowledge.inherited(&path).is_some() && !is_removed) {
        return None;
    }
    let finding =
        REQUIRED.at(path, format!("`{key}` is {}.", if is_empty { "required, and has no value" } else { "required" }));
    Some(match (&shape.options()[..], shape.get("default")) {
        (&[only], _) | (_, Some(only)) => finding.fix_with(only.clone()),
        (options @ [_, _, ..], _) if options.len() <= 6 => {
            finding.hint(format!("Choose {}.", one_of(options.iter().map(|option| display(option)))))
        }
        _ => finding,
    })
}

pub fn unknown(site: &Site, key: &str) -> Finding {
    let path = site.path.join(key);
    let written = site.node.and_then(|map| map.member(key)?.entry.key()?.text()).unwrap_or(key);
    if written != key && site.shape.allows(written) {
        let message = format!("{} reads the key `{written}` as `{key}`.", site.form.document.dialect().reader());
        return UNKNOWN_FIELD.at(path.clone(), message).fix("Quote it", [Edit::rename(&path, written)]).on_key();
    }
    let finding = UNKNOWN_FIELD.at(path.clone(), format!("There is no field `{key}` here.")).on_key();
    if let Some(meant) = meant(&site.shape, site.node, key) {
        return suggest(finding, meant);
    }
    // A line indented one level too far or too little.
    let parent = site.form.shape_at(&site.path.parent(), site.state);
    let below =
        site.shape.properties().into_iter().find(|child| site.shape.child(&(*child).into(), None, &[]).declares(key));
    match below {
        _ if !site.path.is_empty() && parent.declares(key) => {
            finding.hint("It is a field one level further out. Check its indentation.")
        }
        Some(child) => finding.hint(format!("It is a field of `{child}`. Check its indentation.")),
        None => finding.fix_by_removing(),
    }
}

/// For a key that the schema neither declares nor forbids.
pub fn tolerated(path: &Path, shape: &Shape, map: Node, key: &str) -> Option<Finding> {
    // `port2` beside a declared `port` is more likely meant than mistyped.
    let meant =
        meant(shape, Some(map), key).filter(|_| key.len() > 3 && !key.ends_with(|last: char| last.is_ascii_digit()))?;
    Some(suggest(MISSPELT_FIELD.at(path.join(key), format!("The schema does not know `{key}`.")).on_key(), meant))
}

fn meant<'s>(shape: &Shape<'s>, map: Option<Node>, key: &str) -> Option<&'s str> {
    did_you_mean(key, shape.properties().into_iter().filter(|known| map.and_then(|map| map.get(known)).is_none()))
}

fn suggest(finding: Finding, meant: &str) -> Finding {
    let edit = Edit::rename(&finding.path, meant);
    Finding { message: format!("{} Did you mean `{meant}`?", finding.message), ..finding }
        .fix(format!("Rename to {meant}"), [edit])
}

pub fn badly_named(site: &Site, error: &ValidationError) -> Finding {
    let key = error.instance().as_str().unwrap_or_default();
    let hint = match error.kind() {
        ValidationErrorKind::Pattern { pattern } => pattern::advice(pattern, Some(key), &Shape::default()),
        ValidationErrorKind::MaxLength { limit } => Some(format!("Use at most {limit} characters.")),
        ValidationErrorKind::Enum { options } => {
            Some(format!("Use {}.", one_of(options.as_array().into_iter().flatten().map(display))))
        }
        _ => None,
    };
    Finding { hint, ..KEY_NAME.at(site.path.join(key), format!("`{key}` is not allowed as a key here.")).on_key() }
}

/// A misspelt key may also be a missing one. That is one mistake, and as grave as the lack.
pub fn drop_echoes(findings: &mut Vec<Finding>) {
    let mut lacking: HashSet<_> =
        findings.iter().filter(|finding| finding.rule == REQUIRED.id).map(|finding| finding.path.clone()).collect();
    for finding in findings.iter_mut() {
        if let Some(Edit::Rename { path, key }) = finding.fix.as_ref().and_then(|fix| fix.edits.first())
            && lacking.remove(&path.parent().join(key.as_str()))
        {
            finding.severity = REQUIRED.severity;
        }
    }
    findings.retain(|finding| finding.rule != REQUIRED.id || lacking.contains(&finding.path));
}
