//! Documents that are partial on purpose, and values that are filled in later.

use std::sync::Arc;

use serde_json::Value;

use crate::finding::{Finding, Severity, rules};
use crate::form::{Inherited, Knowledge};
use crate::yaml::{Document, Node, Path, Segment};

rules! {
    SOPS = Note("sops", "The file is encrypted with SOPS, so its encrypted values are not checked.");
    PLACEHOLDER = Note("placeholder", "The value holds a Flux `${VAR}`, so it is not checked.");
}

/// The comment by which a user says that a document is a patch or an override file.
pub const PARTIAL_MARK: &str = "formwork: partial";

/// The rules that judge a value by itself, and so hold whatever it is merged into.
const SELF_CONTAINED: &[&str] = &[
    "annotation",
    "bad-schema",
    "container-name",
    "duplicate-item",
    "enum",
    "env-name",
    "field-path",
    "format",
    "key-name",
    "label",
    "millibytes",
    "misspelt-field",
    "port",
    "port-name",
    "range",
    "resource-name",
    "type",
    "unchecked",
    "unknown-field",
];

#[derive(Clone, Debug, Default)]
pub enum Role {
    #[default]
    Whole,
    /// To be merged into something that is not at hand. With the file that says so, if one does.
    Partial(Option<String>),
    /// Helm values, to be merged over the chart's defaults in this file.
    Override(String, Arc<Document>),
}

impl Role {
    pub fn is_whole(&self) -> bool {
        matches!(self, Self::Whole)
    }

    /// Turns the document's value into the one that its schema is meant for.
    pub fn complete(&self, value: &mut Value) {
        if let Self::Override(_, defaults) = self {
            let own = std::mem::replace(value, defaults.to_json());
            coalesce(value, own);
        }
    }

    /// Drops the findings that do not hold for a document in this role.
    pub fn excuse(&self, document: &Document, findings: &mut Vec<Finding>) {
        let is_written = |path: &Path| document.get(path).is_some();
        findings.retain(|finding| match self {
            Self::Whole => true,
            Self::Override(..) => {
                is_written(&finding.path) || (finding.rule == "required" && is_written(&finding.path.parent()))
            }
            Self::Partial(_) => {
                SELF_CONTAINED.contains(&&*finding.rule)
                    && document.get(&finding.path).is_some_and(|node| !node.is_null() || finding.is_on_key)
                    && !finding.path.iter().any(|segment| segment.as_key().is_some_and(is_directive))
            }
        });
    }
}

/// As Helm merges: mappings key by key, anything else whole, and a null removes a default.
fn coalesce(base: &mut Value, top: Value) {
    match (base, top) {
        (Value::Object(base), Value::Object(top)) => {
            for (key, value) in top {
                match base.get_mut(&key) {
                    Some(_) if value.is_null() => _ = base.shift_remove(&key),
                    Some(default) => coalesce(default, value),
                    None => _ = base.insert(key, value),
                }
            }
        }
        (base, top) => *base = top,
    }
}

/// A strategic merge patch's own keys.
fn is_directive(key: &str) -> bool {
    ["$patch", "$retainKeys", "$setElementOrder/", "$deleteFromPrimitiveList/"]
        .iter()
        .any(|start| key.starts_with(start))
}

pub fn is_marked_partial(document: &Document) -> bool {
    document.header_comments().any(|comment| comment == PARTIAL_MARK)
}

/// A chart's defaults, as an override file inherits them.
pub struct ChartDefaults<'a>(pub &'a str, pub &'a Document);

impl Knowledge for ChartDefaults<'_> {
    fn inherited(&self, path: &[Segment]) -> Option<Inherited> {
        // A list is replaced whole, so its items inherit nothing.
        let node = self.1.get(path).filter(|_| path.iter().all(|segment| segment.as_key().is_some()))?;
        Some(Inherited {
            value: node.to_json(),
            origin: format!("from {}", self.0),
            is_whole: node.is_list() && node.count() > 0,
        })
    }
}

pub fn is_encrypted(document: &Document) -> bool {
    document.str_at(&["sops", "mac"]).is_some()
}

/// Whether some of its values are not yet the ones that the cluster will see.
pub fn has_unknown_values(document: &Document, at: &[Segment]) -> bool {
    fn holds_placeholder(node: Node) -> bool {
        let mut inside = node.items().chain(node.members().into_iter().map(|member| member.entry.value()));
        node.as_str().is_some_and(is_placeholder) || inside.any(holds_placeholder)
    }
    is_encrypted(document) || (document.text().contains("${") && document.get(at).is_some_and(holds_placeholder))
}

/// `${NAME}`, perhaps with a default or another operator before the brace. `$${` is an escape.
fn is_placeholder(text: &str) -> bool {
    text.match_indices("${").any(|(start, _)| {
        let rest = &text[start + 2..];
        !text[..start].ends_with('$')
            && rest.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && rest.contains('}')
    })
}

pub fn excuse_encrypted(document: &Document, findings: &mut Vec<Finding>) {
    if is_encrypted(document) {
        let is_hidden = |node: Node| node.source().contains("ENC[");
        findings.retain(|finding| {
            finding.path.first().and_then(Segment::as_key) != Some("sops")
                && (finding.is_on_key || !document.get(&finding.path).is_some_and(is_hidden))
        });
        let note =
            SOPS.at(Path::of_keys(&["sops"]), "This file is encrypted with SOPS, and any edit here can break its MAC.");
        findings.push(note.hint("Use `sops edit` to change it. Encrypted values are not checked.").on_key());
    }
}

/// What is wrong only because of a placeholder becomes a note.
pub fn excuse_placeholders(document: &Document, findings: &mut [Finding]) {
    for finding in findings.iter_mut().filter(|finding| finding.severity != Severity::Note) {
        let text = match finding.is_on_key && finding.rule != "duplicate-key" {
            true => finding.path.last().and_then(Segment::as_key),
            false => document.get(&finding.path).and_then(Node::as_str).filter(|_| !finding.is_on_key),
        };
        if text.is_some_and(is_placeholder) {
            let note = PLACEHOLDER.at(finding.path.clone(), "Not checked: Flux fills in this placeholder.");
            *finding = Finding { is_on_key: finding.is_on_key, ..note.hint("Applied as it is, it would be refused.") };
        }
    }
}
