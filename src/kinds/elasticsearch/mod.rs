//! Elastic Cloud on Kubernetes' Elasticsearch.

mod changes;
mod cluster;
mod config;
mod node_sets;
mod picture;

pub use self::picture::picture;
use super::{At, Judge, kubernetes};
use crate::finding::Rule;
use crate::formats::names;

pub const RULES: &[&[Rule]] = &[cluster::RULES, node_sets::RULES, config::RULES, changes::RULES];

const DATA_CLAIM: &str = "elasticsearch-data";

type Version = [u64; 3];

/// Strict semantic versioning. What follows the three numbers does not matter to any rule.
fn version(root: &At) -> Option<Version> {
    let numbers = root.get("spec/version").text()?.split(['-', '+']).next()?.split('.');
    let number = |text: &str| text.parse().ok().filter(|number: &u64| number.to_string() == text);
    numbers.map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

pub fn check(judge: &mut Judge, root: &At, old: Option<&At>) {
    kubernetes::metadata(judge, &root.get("metadata"), &names::SUBDOMAIN);
    cluster::check(judge, root);
    node_sets::check(judge, root);
    if let Some(old) = old {
        changes::check(judge, root, old);
    }
}
