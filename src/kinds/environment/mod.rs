//! environment-operator's Environment.

mod addresses;
mod clusters;
mod infra;
mod merge;
mod picture;

pub use self::merge::Defaults;
pub use self::picture::pictures;
use super::{At, Judge, kubernetes};
use crate::finding::Rule;
use crate::formats::names;

pub const RULES: &[&[Rule]] = &[infra::RULES, clusters::RULES, addresses::RULES];

pub fn check(judge: &mut Judge, root: &At, old: Option<&At>) {
    kubernetes::metadata(judge, &root.get("metadata"), &names::SUBDOMAIN);
    let Some(spec) = root.get("spec").if_set() else { return };
    infra::check(judge, &spec);
    clusters::check(judge, &spec, old.map(|old| old.get("spec")));
    addresses::check(judge, &spec);
}
