//! Short texts for the form: names, summaries, help.

use serde_json::Value;

use super::is_secret_name;
use crate::schema::Shape;
use crate::yaml::{Node, Segment};

const HELP_LENGTH: usize = 240;
const NAMING_KEYS: &[&[&str]] =
    &[&["name"], &["metadata", "name"], &["id"], &["key"], &["secretName"], &["port", "name"]];

/// A value as a person would type it.
pub fn display(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) if !items.is_empty() => items.iter().map(display).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

/// What an item calls itself.
pub fn name_of(item: Node<'_>) -> Option<&str> {
    let name =
        |keys: &&[&str]| keys.iter().try_fold(item, |node, key| node.get(key))?.text().filter(|name| !name.is_empty());
    NAMING_KEYS.iter().find_map(name)
}

/// The first sentences of the description.
pub fn help(shape: &Shape) -> Option<String> {
    let paragraph = shape.text("description")?.trim().split("\n\n").next()?;
    let text = paragraph.split_whitespace().collect::<Vec<_>>().join(" ");
    if text.len() <= HELP_LENGTH {
        return Some(text).filter(|text| !text.is_empty());
    }
    let start = &text[..text.floor_char_boundary(HELP_LENGTH)];
    Some(match start.rsplit_once(". ") {
        Some((sentences, _)) => format!("{sentences}."),
        None => format!("{}…", start.rsplit_once(' ').map_or(start, |(words, _)| words)),
    })
}

/// "port", for "Add port".
pub fn item_name(item: &Shape, fallback: &str) -> String {
    item.text("title").filter(|title| title.len() <= 24).unwrap_or(fallback).into()
}

pub fn branch(shape: &Shape, others: &[(usize, Shape)]) -> String {
    let constant = |key: &&str| match shape.child(&(*key).into(), None, &[]).options()[..] {
        [only] => Some(display(only)),
        _ => None,
    };
    let distinct = |key: &&str| !others.iter().all(|(_, other)| other.requires(key));
    let keys =
        || Some(shape.required().filter(distinct).collect::<Vec<_>>().join(", ")).filter(|keys| !keys.is_empty());
    let by_schema = shape.text("title").map(String::from).or_else(|| shape.properties().iter().find_map(constant));
    by_schema.or_else(|| shape.definition().map(String::from)).or_else(keys).unwrap_or_else(|| {
        match shape.properties().first() {
            _ if shape.get("not").is_some() => "none of these".into(),
            Some(key)
                if others.iter().filter(|(_, other)| other.likely_types() == shape.likely_types()).count() > 1 =>
            {
                format!("{key}, …")
            }
            _ => shape.likely_types().describe(),
        }
    })
}

/// One line on a collection, for when it is folded.
pub fn summary(node: Node, shape: &Shape) -> String {
    let templates: Vec<_> = shape.strings("x-summary").collect();
    let name = name_of(node);
    let parts: Vec<_> = match node.count() {
        0 => return node.source().chars().filter(|mark| "[]{}".contains(*mark)).collect(),
        count if node.is_list() && node.items().take(6).any(Node::is_collection) => vec![counted(count, "item(s)")],
        _ if node.is_list() => vec![joined(node)],
        _ if !templates.is_empty() => templates.iter().filter_map(|template| fill(template, node)).collect(),
        count if count > 40 => vec![counted(count, "keys")],
        _ => {
            let members = node.members();
            let others = members.iter().filter(|member| name.is_none() || member.entry.value().text() != name).take(4);
            let is_hidden = |key: &str| {
                is_secret_name(key)
                    || name.is_some_and(is_secret_name)
                    || shape.child(&key.into(), None, &[]).is("x-secret")
            };
            others
                .map(|member| {
                    match member.entry.value().text().filter(|text| text.len() <= 40 && !is_hidden(&member.key)) {
                        Some(text) => format!("{} {text}", member.key),
                        None => member.key.to_string(),
                    }
                })
                .collect()
        }
    };
    parts.join(" · ")
}

fn joined(list: Node) -> String {
    let mut texts: Vec<_> = list.items().take(6).filter_map(Node::text).collect();
    texts.extend((list.count() > 6).then_some("…"));
    texts.join(", ")
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {}", noun.replace("(s)", if count == 1 { "" } else { "s" }))
}

/// `{a/b}` gives a scalar or a count, and `{a/*}` a list's items. None if that is not set.
fn fill(template: &str, node: Node) -> Option<String> {
    let (before, rest) = template.split_once('{')?;
    let (path, after) = rest.split_once('}')?;
    let (path, lists_items) = path.strip_suffix("/*").map_or((path, false), |path| (path, true));
    let value = path
        .split('/')
        .try_fold(node, |node, token| node.child(&token.parse().map_or(token.into(), Segment::Index)))?;
    let text = match value.text() {
        Some(text) => text.into(),
        None if lists_items => joined(value),
        None => value.count().to_string(),
    };
    (!text.is_empty()).then(|| format!("{before}{text}{}", after.replace("(s)", if text == "1" { "" } else { "s" })))
}
