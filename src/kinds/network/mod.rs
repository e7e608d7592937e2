//! Promenade's KubernetesNetwork, in its Deckhand envelope.

mod supplied;

pub use supplied::Supplied;

use super::Context;
use crate::finding::Finding;
use crate::yaml::Path;

/// Deckhand checks `data` only after layering and substitution, and never in an abstract document.
pub fn excuse(context: Context, findings: &mut Vec<Finding>) {
    let supplied = Supplied::new(context);
    let data = Path::of_keys(&["data"]);
    findings.retain(|finding| {
        let is_incomplete_on_purpose = supplied.is_partial && finding.rule == "required" && finding.path.len() > 1;
        !finding.path.starts_with(&data) || !(is_incomplete_on_purpose || supplied.replaces(&finding.path))
    });
}
