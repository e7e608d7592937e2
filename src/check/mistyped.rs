//! A value of the wrong type: what the consumer will read, and the fix where one is obvious.

use serde_json::json;

use super::explain::Site;
use crate::finding::{Finding, rules};
use crate::form::display;
use crate::schema::Types;
use crate::yaml::{Edit, Node, Scalar};

rules! {
    TYPE = Error("type", "The value has the type that the schema wants, as the consumer reads it.");
}

pub fn explain(site: &Site, wanted: Types) -> Finding {
    let (path, name, needed) = (&site.path, site.name(), wanted.describe());
    let finding = |message: String| TYPE.at(path.clone(), message);
    let Some(node) = site.node.filter(|node| !node.is_null()) else {
        let empty = finding(format!("{name} is empty, and must be {needed}."));
        return match site.node.and_then(Node::text) {
            Some(text @ ("null" | "Null" | "NULL" | "~")) if wanted.has(Types::STRING) => {
                empty.fix("Quote it", [Edit::set(path, text)])
            }
            _ if path.is_empty()
                || path
                    .last()
                    .and_then(|last| last.as_key())
                    .is_some_and(|key| site.form.shape_at(&path.parent(), site.state).requires(key)) =>
            {
                empty
            }
            _ => empty.fix_by_removing(),
        };
    };
    let found = Types::of(node);
    if let Some(text) = node.text().filter(|_| wanted.has(Types::STRING)) {
        let reading = match (node.scalar(), display(&node.to_json())) {
            (Some(Scalar::Bool(value)), _) if site.quoted() != "this" => format!("the boolean {value}"),
            (Some(Scalar::Bool(_)), _) => "a boolean".into(),
            (_, number) if number != text && site.quoted() != "this" => format!("the number {number}"),
            _ => "a number".into(),
        };
        let reader = site.form.document.dialect().reader();
        return finding(format!("{reader} reads {} as {reading}, but it must be {needed}.", site.quoted()))
            .fix("Quote it", [Edit::set(path, text)]);
    }
    let what = if found == Types::STRING && site.quoted() != "this" {
        format!("the text {}", site.quoted())
    } else {
        found.describe()
    };
    let wrong = finding(match (found, wanted.has(Types::INTEGER)) {
        (Types::FRACTION, true) => format!("{name} must be a whole number."),
        _ => format!("{name} must be {needed}, not {what}."),
    });
    // Writing a collection anew would lose the comments inside it.
    let is_movable = !node.is_collection() || !node.source().contains('#');
    let only_item = node.items().next().filter(|item| node.count() == 1 && wanted.has(Types::of(*item)));
    let item_types = site.shape.child(&0.into(), None, &[]).likely_types();
    if let Some(edit) = unquoted(site, wanted) {
        wrong.fix("Remove the quotes", [edit])
    } else if let Some(item) = only_item.filter(|_| is_movable) {
        wrong.fix("Use its only item", [Edit::set(path, item.to_json())])
    } else if wanted.has(Types::LIST) && item_types.has(found) && is_movable && !is_foreign_map(site, node) {
        wrong.fix("Make it a list of one", [Edit::set(path, json!([node.to_json()]))])
    } else {
        wrong
    }
}

/// Whether a mapping has keys that the list's items cannot have, so that it is no item without its dash.
fn is_foreign_map(site: &Site, node: Node) -> bool {
    let item = site.shape.child(&0.into(), Some(node), &[]);
    node.members().iter().any(|member| !item.allows(&member.key))
}

/// A scalar as the value that its text would be without quotes, if that is one of `wanted`.
fn unquoted(site: &Site, wanted: Types) -> Option<Edit> {
    let text = site.node?.as_str()?.trim();
    match site.form.document.dialect().read(text) {
        Scalar::Bool(value) if wanted.has(Types::BOOLEAN) => Some(Edit::set(&site.path, value)),
        number if number.is_number() && wanted.has(Types::of_json(&number.to_json())) => {
            Some(Edit::SetNumber { path: site.path.clone(), spelling: text.into() })
        }
        _ => None,
    }
}
