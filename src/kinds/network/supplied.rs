//! What a Deckhand document gets from elsewhere: from its parent layer, then from substitutions.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::form::{Inherited, Knowledge, display};
use crate::kinds::Context;
use crate::yaml::{Document, Node, Path, Segment};

/// Sources may have sources of their own, and a circle of them must end.
pub const MAX_HOPS: usize = 8;

pub struct Substitution {
    /// From the document's root, so it starts with `data`.
    pub path: Path,
    pub source: String,
    /// None while the source document is not open.
    pub value: Option<Value>,
}

pub struct Supplied {
    pub substitutions: Vec<Substitution>,
    /// The document as Deckhand would render it, with null for what is not known.
    pub rendered: Value,
    /// It is abstract, or its parent is not open, so what it lacks may well be elsewhere.
    pub is_partial: bool,
    parent: Option<String>,
}

impl Supplied {
    pub fn new(context: Context) -> Self {
        Self::of(context.document, context.open, MAX_HOPS)
    }

    pub fn of(document: &Document, open: &[Arc<Document>], hops: usize) -> Self {
        let mut rendered = json!({ "data": document.get(&Path::of_keys(&["data"])).map_or(json!({}), Node::to_json) });
        let parent = parents(document, open).into_iter().next().filter(|_| hops > 0);
        let mut is_partial = layering(document, "parentSelector").is_some();
        if let Some(parent) = parent {
            let inherited = Self::of(parent, open, hops - 1);
            is_partial = layering(parent, "parentSelector").is_some() && inherited.parent.is_none();
            rendered = layered(inherited.rendered, &rendered, layering(document, "actions"));
        }
        let substitutions = substitutions(document, open, hops);
        for substitution in &substitutions {
            put(&mut rendered, &substitution.path, substitution.value.clone().unwrap_or_default());
        }
        let is_abstract = layering(document, "abstract").and_then(Node::as_bool) == Some(true);
        let parent =
            parent.map(|parent| layering(parent, "layer").and_then(Node::as_str).unwrap_or_default().to_owned());
        Self { substitutions, rendered, is_partial: is_partial || is_abstract, parent }
    }

    pub fn supplier(&self, path: &[Segment]) -> Option<&Substitution> {
        self.substitutions.iter().rfind(|substitution| path.starts_with(&substitution.path))
    }

    /// Whether a substitution overwrites what is written at `path`, which is then a mere placeholder.
    pub fn replaces(&self, path: &[Segment]) -> bool {
        self.supplier(path).is_some()
    }
}

impl Knowledge for Supplied {
    fn inherited(&self, path: &[Segment]) -> Option<Inherited> {
        let supplier = self
            .supplier(path)
            .or_else(|| self.substitutions.iter().find(|substitution| substitution.path.starts_with(path)));
        let origin = supplier
            .map(|supplier| format!("from {}", supplier.source))
            .or_else(|| Some(format!("from layer {}", self.parent.as_ref()?)))?;
        let value = path.iter().try_fold(&self.rendered, |value, segment| value.get(segment.as_key()?));
        let value = value.cloned().or(self.replaces(path).then_some(Value::Null)).filter(|_| !path.is_empty())?;
        Some(Inherited { value, origin, is_whole: false })
    }

    fn aside(&self, path: &[Segment]) -> Option<String> {
        let supplier = self.supplier(path)?;
        let value = supplier
            .value
            .as_ref()
            .filter(|_| supplier.path.len() == path.len())
            .map(|value| format!("{} ", display(value)));
        Some(format!("replaced by {}from {}", value.unwrap_or("a value ".into()), supplier.source))
    }
}

pub fn layering<'a>(document: &'a Document, key: &str) -> Option<Node<'a>> {
    document.get(&Path::of_keys(&["metadata", "layeringDefinition", key]))
}

/// The open LayeringPolicy's layers, the highest first.
pub fn layer_order(open: &[Arc<Document>]) -> Option<Vec<&str>> {
    let policy = open.iter().find(|document| document.str_at(&["schema"]) == Some("deckhand/LayeringPolicy/v1"))?;
    Some(policy.get(&Path::of_keys(&["data", "layerOrder"]))?.items().filter_map(Node::as_str).collect())
}

/// The open documents that the `parentSelector` matches in the nearest higher layer. One is right.
pub fn parents<'a>(document: &Document, open: &'a [Arc<Document>]) -> Vec<&'a Document> {
    let Some(selector) = layering(document, "parentSelector").map(Node::members).filter(|labels| !labels.is_empty())
    else {
        return Vec::new();
    };
    let order = layer_order(open).unwrap_or(vec!["global", "type", "site", "cicd"]);
    let rank = |document: &Document| {
        order.iter().position(|layer| layering(document, "layer").and_then(Node::as_str) == Some(layer))
    };
    let is_selected = |other: &&Document| {
        other.str_at(&["schema"]) == document.str_at(&["schema"])
            && rank(other).zip(rank(document)).is_some_and(|(theirs, ours)| theirs < ours)
            && selector
                .iter()
                .all(|label| other.str_at(&["metadata", "labels", &label.key]) == label.entry.value().as_str())
    };
    let mut selected: Vec<_> = open.iter().map(|other| &**other).filter(is_selected).collect();
    let nearest = selected.iter().map(|other| rank(other)).max().flatten();
    selected.retain(|other| rank(other) == nearest);
    selected
}

/// `.dns.servers[0]`, as a path from the document's root.
pub fn data_path(jsonpath: &str) -> Path {
    let tokens = jsonpath.trim_start_matches('$').split(['.', '[']).filter(|token| !token.is_empty()).map(|token| {
        let index = token.strip_suffix(']').and_then(|index| index.parse().ok());
        index.map_or_else(|| token.trim_matches([']', '\'', '"']).into(), Segment::Index)
    });
    ["data".into()].into_iter().chain(tokens).collect()
}

fn substitutions(document: &Document, open: &[Arc<Document>], hops: usize) -> Vec<Substitution> {
    let list = Path::of_keys(&["metadata", "substitutions"]);
    let mut found = Vec::new();
    for item in document.get(&list).into_iter().flat_map(Node::items) {
        let source = |key: &str| item.get("src")?.get(key)?.as_str();
        let value = source_of(item, open).filter(|_| hops > 0 && source("pattern").is_none()).and_then(|other| {
            let path = data_path(source("path")?);
            let is_plain = other.get(&list).is_none() && layering(other, "parentSelector").is_none();
            let value = if is_plain {
                other.get(&path)?.to_json()
            } else {
                Supplied::of(other, open, hops / 2).rendered.pointer(&path.pointer())?.clone()
            };
            // A secret's value is not for showing.
            (other.str_at(&["metadata", "storagePolicy"]) != Some("encrypted")).then_some(value)
        });
        let destinations = item
            .get("dest")
            .into_iter()
            .flat_map(|dest| if dest.is_list() { dest.items().collect() } else { vec![dest] });
        found.extend(destinations.filter_map(|dest| {
            Some(Substitution {
                path: data_path(dest.get("path")?.as_str()?),
                source: source("name").unwrap_or("a substitution").into(),
                value: value.clone().filter(|_| dest.get("pattern").is_none()),
            })
        }));
    }
    found
}

/// The open document that a substitution names.
pub fn source_of<'a>(substitution: Node, open: &'a [Arc<Document>]) -> Option<&'a Document> {
    let source = |key: &str| substitution.get("src")?.get(key)?.as_str();
    let (schema, name) = (source("schema")?, source("name")?);
    let is_named = |other: &&Arc<Document>| {
        other.str_at(&["schema"]) == Some(schema) && other.str_at(&["metadata", "name"]) == Some(name)
    };
    open.iter()
        .filter(is_named)
        .find(|other| layering(other, "abstract").and_then(Node::as_bool) != Some(true))
        .map(|other| &**other)
}

fn layered(mut parent: Value, child: &Value, actions: Option<Node>) -> Value {
    for action in actions.into_iter().flat_map(Node::items) {
        let Some(path) = action.get("path").and_then(Node::as_str).map(data_path) else { continue };
        match (
            action.get("method").and_then(Node::as_str),
            child.pointer(&path.pointer()),
            parent.pointer_mut(&path.pointer()),
        ) {
            (Some("merge"), Some(own), Some(inherited)) => merge(inherited, own),
            (Some("merge" | "replace"), Some(own), _) => put(&mut parent, &path, own.clone()),
            (Some("delete"), ..) => {
                let holder = parent.pointer_mut(&path.parent().pointer()).and_then(Value::as_object_mut);
                holder.zip(path.last().and_then(Segment::as_key)).map(|(holder, key)| holder.shift_remove(key));
            }
            _ => {}
        }
    }
    parent
}

fn merge(base: &mut Value, top: &Value) {
    match (base, top) {
        (Value::Object(base), Value::Object(top)) => {
            top.iter().for_each(|(key, value)| merge(base.entry(key).or_insert(Value::Null), value))
        }
        (base, top) => *base = top.clone(),
    }
}

/// Makes the parents that are missing, as Deckhand does.
fn put(mut place: &mut Value, path: &[Segment], value: Value) {
    for segment in path {
        match (segment, &mut *place) {
            (Segment::Key(_), Value::Object(_)) => {}
            (Segment::Key(_), other) => *other = json!({}),
            (Segment::Index(index), _) if *index > 1000 => return,
            (Segment::Index(index), Value::Array(items)) => items.resize(items.len().max(index + 1), Value::Null),
            (Segment::Index(index), other) => *other = vec![Value::Null; index + 1].into(),
        }
        place = match segment {
            Segment::Key(key) => &mut place[key],
            Segment::Index(index) => &mut place[index],
        };
    }
    *place = value;
}
