//! A value that is yet to be written, or that a document is expected to have.

use std::borrow::Cow;
use std::collections::HashMap;

use serde_json::Value;

use crate::yaml::tree::Style;
use crate::yaml::{Document, Node, Scalar, Segment};

#[derive(Clone, Debug)]
pub enum Draft<'a> {
    Json(&'a Value),
    Text(Cow<'a, str>),
    /// Written without quotes, exactly so.
    Plain(&'a str),
    /// The value of an existing node, with its aliases expanded.
    Copy(Node<'a>),
    Map(Vec<(Cow<'a, str>, Draft<'a>)>),
    List(Vec<Draft<'a>>),
    /// `<<: *name`, as a mapping's only entry.
    Merge(&'a str),
}

impl<'a> Draft<'a> {
    /// This value inside new parents.
    pub fn under(self, path: &'a [Segment]) -> Self {
        path.iter().rev().fold(self, |value, segment| match segment {
            Segment::Key(key) => Self::Map(vec![(key.into(), value)]),
            Segment::Index(_) => Self::List(vec![value]),
        })
    }

    /// The same value with its outermost level spelled out. `Json` remains only for null, booleans
    /// and numbers, and `Copy` never.
    pub fn opened(&self) -> Self {
        match self {
            Self::Json(Value::String(text)) => Self::Text(text.into()),
            Self::Json(Value::Array(items)) => Self::List(items.iter().map(Self::Json).collect()),
            Self::Json(Value::Object(map)) => {
                Self::Map(map.iter().map(|(key, value)| (key.into(), Self::Json(value))).collect())
            }
            Self::Copy(node) => match node.scalar() {
                Some(Scalar::String(text)) => Self::Text(text),
                Some(_) if node.resolved().style() == Some(Style::Omitted) => Self::Plain("null"),
                Some(_) => Self::Plain(node.text().unwrap_or_default()),
                None if node.is_list() => Self::List(node.items().map(Self::Copy).collect()),
                None => Self::Map(
                    node.members().into_iter().map(|member| (member.key, Self::Copy(member.entry.value()))).collect(),
                ),
            },
            other => other.clone(),
        }
    }

    /// Whether `document` has this value. An edit at `edited` rightly reaches the aliases of the
    /// anchors along that path, so those are let off.
    pub fn is_read_from(&self, document: &Document, edited: &[Segment]) -> bool {
        let Some(root) = document.root() else { return document.is_empty() && matches!(self, Self::Json(Value::Null)) };
        let along = (0..=edited.len())
            .filter(|_| !document.anchors.is_empty())
            .map_while(|depth| document.get(&edited[..depth]));
        let changed: Vec<_> = along.filter_map(|node| Some(node.anchor()?.token.start)).collect();
        self.is_value_of(root, &changed)
    }

    /// `changed` holds where the anchors that are let off stand.
    pub fn is_value_of(&self, node: Node, changed: &[usize]) -> bool {
        if matches!(self, Self::Copy(old) if old.is_shared_with(node)) || is_alias_of(node, changed) {
            return true;
        }
        if matches!(self, Self::Copy(old) if old.resolved().placed.tag != node.resolved().placed.tag) {
            return false;
        }
        let scalar = node.scalar();
        match self.opened() {
            Self::Text(text) => scalar == Some(Scalar::String(text)),
            Self::Plain(text) => scalar == Some(node.document.dialect.read(text)),
            Self::Json(value) => scalar.is_some_and(|scalar| match (scalar.to_json(), value) {
                (Value::Number(read), Value::Number(meant)) if read.is_f64() || meant.is_f64() => {
                    read.as_f64() == meant.as_f64()
                }
                (read, meant) => read == *meant,
            }),
            Self::List(items) => {
                node.is_list()
                    && node.count() == items.len()
                    && items.iter().zip(node.items()).all(|(item, node)| item.is_value_of(node, changed))
            }
            Self::Map(pairs) => {
                let pairs: HashMap<_, _> = pairs.into_iter().collect();
                let mut members = node.members();
                let is_complete = members.len() == pairs.len();
                let inherits_change = merges_from(node, changed);
                members.retain(|member| !inherits_change || member.inherited_from.is_none());
                node.is_map()
                    && (is_complete || inherits_change)
                    && members.iter().all(|member| {
                        pairs.get(&member.key).is_some_and(|value| value.is_value_of(member.entry.value(), changed))
                    })
            }
            Self::Copy(_) | Self::Merge(_) => false,
        }
    }
}

fn is_alias_of(node: Node, anchors: &[usize]) -> bool {
    node.aliased().is_some_and(|anchor| anchors.contains(&anchor.token.start))
}

fn merges_from(map: Node, anchors: &[usize]) -> bool {
    let mut merges = map.resolved().entries().filter(|entry| !anchors.is_empty() && entry.is_merge());
    merges.any(|merge| {
        is_alias_of(merge.value(), anchors)
            || merge.merged().into_iter().any(|source| is_alias_of(source, anchors) || merges_from(source, anchors))
    })
}
