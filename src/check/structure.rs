//! What a schema implies and the validator does not look at.

use std::collections::HashMap;

use serde_json::Value;

use super::compile::Compiled;
use super::explain::{DUPLICATE_ITEM, Site, UNCHECKED};
use super::keys;
use crate::finding::{Finding, Severity};
use crate::form::{Form, FormState};
use crate::schema::Shape;
use crate::yaml::{Node, Path, Segment};

pub fn check(form: Form, state: &FormState, compiled: &Compiled) -> Vec<Finding> {
    let mut walk = Walk { form, state, compiled, path: Path::ROOT, findings: Vec::new() };
    if let Some(root) = form.document.root() {
        walk.visit(root, &form.shape_at(&[], state));
    }
    walk.findings
}

struct Walk<'a> {
    form: Form<'a>,
    state: &'a FormState,
    compiled: &'a Compiled,
    path: Path,
    findings: Vec<Finding>,
}

impl Walk<'_> {
    fn visit(&mut self, node: Node, shape: &Shape) {
        if let Some(reference) = shape.unresolved.filter(|_| self.compiled.lacks_references) {
            let note = UNCHECKED
                .at(self.path.clone(), format!("Not checked: its schema is `{reference}`, which is not open."));
            self.findings.push(note.hint("Open that file too. Nothing is ever fetched.").on_key());
        }
        if self.compiled.dropped_patterns.iter().any(|dropped| shape.text("pattern") == Some(dropped)) {
            self.findings.push(
                UNCHECKED.at(
                    self.path.clone(),
                    "The form of this text is not checked: the schema's pattern cannot be read.",
                ),
            );
        }
        if shape.is_free_form() {
            return;
        }
        if node.is_list() && matches!(shape.text("x-kubernetes-list-type"), Some("map" | "set")) {
            let keys: Vec<_> = shape.strings("x-kubernetes-list-map-keys").collect();
            // The server enforces list keys for custom resources only. Its own kinds have rules where it matters.
            let severity = if shape.is_of_kubernetes() { Severity::Warning } else { Severity::Error };
            self.findings.extend(
                repeated_items(&self.path, Some(node), &keys, shape)
                    .into_iter()
                    .map(|finding| Finding { severity, ..finding }),
            );
        }
        for (index, item) in node.items().enumerate() {
            self.enter(index.into(), item, shape);
        }
        let tolerates = node.is_map() && !shape.invites_keys();
        for member in node.members() {
            if tolerates && !shape.declares(&member.key) && shape.allows(&member.key) {
                self.findings.extend(keys::tolerated(&self.path, shape, node, &member.key));
            }
            // The validator never sees a null, and the server minds its key all the same.
            if member.entry.value().is_null() && !shape.allows(&member.key) {
                self.findings.push(keys::unknown(&Site::new(self.form, self.state, self.path.clone()), &member.key));
            }
            self.enter(member.key.as_ref().into(), member.entry.value(), shape);
        }
    }

    fn enter(&mut self, segment: Segment, node: Node, parent: &Shape) {
        // Only a schema that was patched up has anything to say about a scalar.
        if node.is_collection() || self.compiled.lacks_references {
            self.path.push(segment);
            let shape = parent.child(&self.path[self.path.len() - 1], Some(node), self.state.branches(&self.path));
            self.visit(node, &shape);
            self.path.pop();
        }
    }
}

/// Items that repeat an earlier one, in these `keys` or, with none, whole.
pub fn repeated_items(path: &Path, list: Option<Node>, keys: &[&str], shape: &Shape) -> Vec<Finding> {
    let item_shape = shape.child(&0.into(), None, &[]);
    let defaults: Vec<_> = keys.iter().map(|&key| item_shape.child(&key.into(), None, &[]).get("default")).collect();
    let mut firsts = HashMap::new();
    let repeated = list.into_iter().flat_map(Node::items).enumerate().filter_map(|(index, item)| {
        let part = |(key, default): (&&str, &Option<&Value>)| item.get(key).map(Node::to_json).or(default.cloned());
        // An item that lacks its key is told so by `required`.
        let identity = if keys.is_empty() {
            item.to_json()
        } else {
            keys.iter().zip(&defaults).map(part).collect::<Option<Value>>()?
        };
        let first = *firsts.entry(identity).or_insert(index);
        let finding = match keys.iter().find(|key| item.get(key).is_some()) {
            _ if first == index => return None,
            Some(&key) => DUPLICATE_ITEM
                .at(path.join(index).join(key), format!("Item {} has the same `{}`.", first + 1, keys.join("` and `"))),
            None => DUPLICATE_ITEM.at(path.join(index), format!("This repeats item {}.", first + 1)).fix_by_removing(),
        };
        Some(finding.related(format!("item {}", first + 1), path.join(first)))
    });
    repeated.collect()
}
