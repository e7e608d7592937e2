//! What the menus list. Worked out when one opens, not for every row.

use serde_json::{Value, json};

use super::{Command, Form, FormState, Layout, labels};
use crate::schema::{Shape, Types};
use crate::yaml::{Node, Path, Segment};

/// A field that can be added.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    pub key: String,
    pub help: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Action {
    pub label: String,
    pub command: Command,
}

/// A schema may require a key that it does not describe.
pub(super) fn declared_keys<'s>(shape: &Shape<'s>) -> Vec<&'s str> {
    let mut keys = shape.properties();
    for key in shape.required() {
        if !keys.contains(&key) {
            keys.push(key);
        }
    }
    keys
}

pub(super) fn is_offered(shape: &Shape, key: &str) -> bool {
    let child = shape.child(&key.into(), None, &[]);
    !child.is("readOnly") && !child.is("deprecated")
}

impl Form<'_> {
    /// The declared fields at `path` that are not set, and whose key or help has all the query's words.
    pub fn offers(self, state: &FormState, path: &Path, query: &str) -> Vec<Offer> {
        let (shape, node) = (self.shape_at(path, state), self.document.get(path));
        let query = query.to_lowercase();
        let absent = shape
            .properties()
            .into_iter()
            .filter(|key| node.and_then(|node| node.get(key)).is_none() && is_offered(&shape, key));
        let offer = |key: &str| Offer {
            key: key.into(),
            help: labels::help(&shape.child(&key.into(), None, &[])).unwrap_or_default(),
        };
        let mut offers: Vec<_> = absent.map(offer).collect();
        offers.retain(|offer| {
            let text = format!("{} {}", offer.key, offer.help).to_lowercase();
            query.split_whitespace().all(|word| text.contains(word))
        });
        offers.sort_by_key(|offer| {
            let (key, query) = (offer.key.to_lowercase(), query.trim());
            (key != query, !key.starts_with(query), !key.contains(query))
        });
        offers
    }

    pub fn actions(self, state: &FormState, path: &Path) -> Vec<Action> {
        let (shape, node) = (self.shape_at(path, state), self.document.get(path));
        let parent = self.document.get(&path.parent());
        let mut actions = Vec::new();
        let mut offer = |label: &str, command: Command| actions.push(Action { label: label.into(), command });
        let path = || path.clone();
        let has_own_key = path()
            .last()
            .and_then(Segment::as_key)
            .is_some_and(|key| !self.shape_at(&path().parent(), state).declares(key));
        let index = path().last().and_then(Segment::as_index).filter(|_| node.is_some());
        if let Some(index) = index {
            if index > 0 {
                offer("Move up", Command::Move { path: path(), to: index - 1 });
            }
            if index + 1 < parent.map_or(0, Node::count) {
                offer("Move down", Command::Move { path: path(), to: index + 1 });
            }
        }
        if node.is_some() && (index.is_some() || has_own_key) {
            offer("Duplicate", Command::Duplicate(path()));
        }
        match state.get(&path()).and_then(|memory| memory.layout.as_ref()) {
            Some(Layout::Chips) => offer("Show as rows", Command::Lay(path(), Layout::Rows)),
            Some(Layout::Table(_)) => offer("Show as cards", Command::Lay(path(), Layout::Cards)),
            _ => {}
        }

        let (types, now) = (shape.types(), node.map_or(Types::NONE, Types::of));
        let is_listed = !shape.options().is_empty();
        let text = node.and_then(Node::text).unwrap_or_default();
        if types.has(Types::STRING)
            && !is_listed
            && !now.has(Types::COLLECTION)
            && !state.get(&path()).is_some_and(|memory| memory.is_multiline)
        {
            offer("Edit as several lines", Command::Multiline(path()));
        }
        let number = node
            .filter(|_| self.document.dialect().read(text).is_number())
            .map(|_| self.document.dialect().read(text).to_json());
        let conversions = [
            (Types::STRING, "Make it text", Some(json!(text)).filter(|_| !text.is_empty())),
            (Types::NUMBER, "Make it a number", number),
            (Types::BOOLEAN, "Make it true or false", text.parse::<bool>().ok().map(Value::from)),
        ];
        for (target, label, value) in conversions {
            if let Some(value) = value.filter(|_| types.has(target) && !now.has(target) && !is_listed) {
                offer(label, Command::Set(path(), value));
            }
        }
        let nullable = if shape.is("nullable") { Types::NULL } else { Types::NONE };
        let empties = [
            (Types::STRING, "Set to empty text"),
            (Types::MAP, "Set to an empty mapping"),
            (Types::LIST, "Set to an empty list"),
            (Types::NULL, "Set to null"),
        ];
        for (target, label) in empties {
            let is_already = now == target && text.is_empty() && node.is_some_and(|node| node.count() == 0)
                || (now, target) == (Types::NULL, Types::NULL);
            if (types | nullable).has(target) && !is_already && !is_listed {
                offer(label, Command::Set(path(), target.blank()));
            }
        }
        let overrides = path()
            .last()
            .and_then(Segment::as_key)
            .zip(parent)
            .is_some_and(|(key, parent)| super::command::overrides(parent, key));
        if overrides {
            offer("Use the merged value", Command::Inherit(path()));
        }
        if !path().is_empty() && (node.is_some() || state.is_shown(&path()) || has_own_key) {
            offer("Remove", Command::Remove(path()));
        }
        actions
    }
}
