//! Promenade's KubernetesNetwork, in its Deckhand envelope.

mod addresses;
mod layers;
mod picture;
mod supplied;

pub use self::picture::pictures;
pub use self::supplied::Supplied;

use super::{At, Context, Judge};
use crate::finding::{Finding, Rule};
use crate::yaml::{Document, Path};

pub const RULES: &[&[Rule]] = &[addresses::RULES, layers::RULES];

/// The rules read `data` as Deckhand would render it.
pub fn check(judge: &mut Judge, context: Context) {
    let supplied = Supplied::new(context);
    let mut of_data = Judge::default();
    addresses::check(&mut of_data, &At::root(&Document::of(&supplied.rendered)).get("data"), &supplied);
    for mut finding in of_data.findings {
        if let Some(supplier) = supplied.supplier(&finding.path) {
            // The value is in the other document, and so is the way to mend it.
            finding = Finding { fix: None, ..finding }
                .hint(format!("The value comes from `{}`. Change it there.", supplier.source));
        }
        judge.add(finding);
    }
    layers::check(judge, context);
}

/// Deckhand checks `data` only after layering and substitution, and never in an abstract document.
pub fn excuse(context: Context, findings: &mut Vec<Finding>) {
    let supplied = Supplied::new(context);
    let data = Path::of_keys(&["data"]);
    findings.retain(|finding| {
        let is_incomplete_on_purpose = supplied.is_partial && finding.rule == "required" && finding.path.len() > 1;
        !finding.path.starts_with(&data) || !(is_incomplete_on_purpose || supplied.replaces(&finding.path))
    });
}
