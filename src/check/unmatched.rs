//! Why a document has no schema.

use crate::finding::{Finding, did_you_mean, rules};
use crate::schema::{Reason, Unserved, kubernetes};
use crate::yaml::{Document, Edit, Path};

rules! {
    NO_SCHEMA = Note("no-schema", "The document matches no schema, so only its YAML is checked.");
    UNKNOWN_KIND = Error("unknown-kind", "In a group whose kinds are known, the kind and its version exist.");
    REMOVED_API = Error("removed-api", "The `apiVersion` is not one that Kubernetes has removed.");
}

pub fn explain(document: &Document, reason: &Reason) -> Option<Finding> {
    let note = |message: &str, hint: String| Some(NO_SCHEMA.at(Path::ROOT, message).hint(hint));
    match reason {
        Reason::IsSchema => None,
        Reason::Unserved(Unserved { key, message, meant, is_removed }) => {
            let finding = if *is_removed { REMOVED_API } else { UNKNOWN_KIND }.at(Path::of_keys(&[key]), message);
            Some(match (meant, is_removed) {
                (Some(meant), true) => {
                    finding.hint(format!("Use `{meant}`. Some fields may differ there.")).fix_with(&**meant)
                }
                (Some(meant), false) => {
                    Finding { message: format!("{message} Did you mean `{meant}`?"), ..finding }.fix_with(&**meant)
                }
                (None, true) => finding.hint("No kind replaces it."),
                (None, false) => finding,
            })
        }
        Reason::NotOpen(name) => note(
            "Not checked: the schema that the comment names is not open.",
            format!("Open `{name}` beside this file. Nothing is ever fetched."),
        ),
        _ => without_envelope(document).or_else(|| {
            note(
                "Not checked: no schema matches this document.",
                "Open its CRD or JSON Schema beside it, or pick a kind.".into(),
            )
        }),
    }
}

/// An object of a built-in kind whose `apiVersion` or `kind` is misspelt or missing.
fn without_envelope(document: &Document) -> Option<Finding> {
    let root = document.root().filter(|root| root.get("metadata").is_some())?;
    let members = root.members();
    let written = |key: &str| members.iter().find(|member| did_you_mean(&member.key, [key]).is_some());
    let kind = written("kind")?.entry.value().as_str()?;
    let (version, _) =
        kubernetes::ids().filter_map(|id| id.rsplit_once('/')).filter(|(_, known)| *known == kind).last()?;
    let lacking = ["apiVersion", "kind"].into_iter().find(|key| root.get(key).is_none())?;
    Some(match written(lacking).map(|member| Path::of_keys(&[&member.key])) {
        Some(path) => UNKNOWN_KIND
            .at(path.clone(), format!("There is no field `{path}` here. Did you mean `{lacking}`?"))
            .fix(format!("Rename to {lacking}"), [Edit::rename(&path, lacking)])
            .on_key(),
        None => UNKNOWN_KIND.at(Path::of_keys(&[lacking]), "`apiVersion` is required.").fix_with(version),
    })
}
