//! What Deckhand refuses of a document's place among the open ones.

use std::sync::Arc;

use super::supplied::{MAX_HOPS, Supplied, data_path, layer_order, layering, parents, source_of};
use crate::finding::rules;
use crate::kinds::{At, Context, Judge};
use crate::yaml::{Document, Node};

rules! {
    ONE_NETWORK = Warning("one-network", "Keep one network in a site: make the others abstract, or replace them with `replacement: true`.");
    LAYER = Error("layer", "Use a layer of the LayeringPolicy, and labels that select one parent.");
    LAYER_ACTION = Error("layer-action", "Merge or replace only what this document has, and delete only what its parent has.");
    SUBSTITUTION = Warning("substitution", "Take a path that the source document has. Some of Deckhand's callers refuse the document otherwise.");
}

pub fn check(judge: &mut Judge, context: Context) {
    let Context { document, open, .. } = context;
    let (metadata, order) = (At::root(document).get("metadata"), layer_order(open));
    let definition = metadata.get("layeringDefinition");
    if let Some(order) = &order {
        judge.refers(&LAYER, &definition.get("layer"), "layer", order);
    }
    // Without a LayeringPolicy, other files may well be other sites'.
    let site = if order.is_some() { open } else { context.file };
    let is_replaced = |old: &Document| {
        site.iter().any(|new| {
            At::root(new).get("metadata/replacement").is_true()
                && parents(new, open).iter().any(|parent| std::ptr::eq(*parent, old))
        })
    };
    let counts = |other: &Document| {
        other.str_at(&["schema"]) == document.str_at(&["schema"])
            && layering(other, "abstract").and_then(Node::as_bool) != Some(true)
            && !is_replaced(other)
    };
    let networks = site.iter().map(Arc::as_ref).filter(|other| counts(other)).count();
    judge.when(
        networks > 1 && counts(document),
        &ONE_NETWORK,
        &metadata.get("name"),
        format_args!("Promenade takes exactly one network, and {networks} are open."),
    );

    let found = parents(document, open);
    judge.when(
        found.len() > 1,
        &LAYER,
        &definition.get("parentSelector"),
        format_args!("This selects {} parents in the same layer.", found.len()),
    );
    for action in definition.each("actions") {
        let (Some(path), Some(parent)) = (action.get("path").text(), found.first()) else { continue };
        let (has_it, holder) = match action.get("method").is("delete") {
            true => (
                Supplied::of(parent, open, MAX_HOPS).rendered.pointer(&data_path(path).pointer()).is_some(),
                "The parent",
            ),
            false => (document.get(&data_path(path)).is_some(), "This document"),
        };
        judge.when(!has_it, &LAYER_ACTION, &action.get("path"), format_args!("{holder} has nothing at `{path}`."));
    }
    for substitution in metadata.each("substitutions") {
        let at = substitution.get("src/path");
        let (Some(path), Some(source)) = (at.text(), substitution.node().and_then(|node| source_of(node, open))) else {
            continue;
        };
        let (source, path) = (Supplied::of(source, open, MAX_HOPS), data_path(path));
        let is_lacking =
            !source.is_partial && !source.replaces(&path) && source.rendered.pointer(&path.pointer()).is_none();
        judge.when(
            is_lacking,
            &SUBSTITUTION,
            &at,
            format_args!("`{}` has nothing at `{}`.", substitution.get("src/name").shown(), at.shown()),
        );
    }
}
