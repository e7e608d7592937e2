//! Untangles aliases and merges until an edit concerns only text that stands at its own path.
//!
//! Each step rewrites a little and leaves the document's value exactly as it was.

use std::ops::Range;

use super::writer::{Manner, Writer, attempt};
use super::{Draft, Edit, Refusal, own_entry, place_for};
use crate::yaml::{Document, Entry, Member, Node, Splice};

type Step = Result<Option<Document>, Refusal>;

/// The document after one more step, or None when the edit can be written.
pub fn step(document: &Document, edit: &Edit) -> Step {
    let path = edit.path();
    let mut holder: Option<Entry> = None;
    for (depth, segment) in path.iter().enumerate() {
        let Some(node) = holder.map(Entry::value).or(document.root()) else { return Ok(None) };
        if let Some(name) = node.alias_name() {
            let local = if node.is_map() { Draft::Merge(name) } else { Draft::Copy(node) };
            return rewrite(document, |writer| writer.replace(holder, &local));
        }
        if node.is_flow() && node.is_map() && !node.source().starts_with('{') {
            let braced = Splice::new(node.content_span(), format!("{{{}}}", node.source()));
            return rewrite(document, |writer| Some(braced.apply(writer.text)));
        }
        if let Some(member) = segment.as_key().and_then(|key| node.member(key)) {
            let is_last = depth + 1 == path.len();
            let takes_key = is_last && matches!(edit, Edit::Remove { .. } | Edit::Rename { .. });
            let is_inherited = member.inherited_from.is_some();
            if let Some(shadowed) =
                shadowed(node, &member).filter(|_| is_inherited || (is_last && edit.value().is_none()))
            {
                return drop_entry(document, shadowed);
            }
            if takes_key && node.merges_in(&member.key) {
                return dissolve_merge(document, holder, node);
            }
            if is_inherited && !(is_last && edit.value().is_some()) {
                return adopt(document, holder, node, &member);
            }
        }
        let Some(entry) = own_entry(node, segment) else { return Ok(None) };
        holder = Some(entry);
    }
    let Some(entry) = holder else { return Ok(None) };
    let (own, list) = (entry.span(), entry.parent);
    match edit {
        Edit::Set { .. } | Edit::SetNumber { .. } => {
            release(document, entry.value().content_span(), outside(entry.value().content_span()))
        }
        Edit::Remove { .. } | Edit::Inherit { .. } => release(document, own.clone(), outside(own)),
        // An alias must not end up above its anchor.
        Edit::Move { to, .. } if *to < entry.index => {
            release(document, list.entry(*to).span().start..own.start, |at| own.contains(&at))
        }
        Edit::Move { to, .. } => {
            release(document, own.clone(), |at| (own.end..list.entry(*to).span().end).contains(&at))
        }
        _ => Ok(None),
    }
}

fn rewrite(document: &Document, write: impl Fn(&Writer) -> Option<String>) -> Step {
    let value = Draft::Copy(document.root().ok_or(Refusal::NoSuchPlace)?);
    let is_same = |result: &Document| {
        result.text != document.text && result.root().is_some_and(|root| value.is_value_of(root, &[]))
    };
    attempt(document, is_same, write).map(Some)
}

fn outside(range: Range<usize>) -> impl Fn(usize) -> bool {
    move |at| !range.contains(&at)
}

/// An entry for the member's key that has no effect: an earlier duplicate, or one that `<<` overrides.
fn shadowed<'a>(map: Node<'a>, member: &Member) -> Option<Entry<'a>> {
    let effective = member.entry.span().start;
    map.entries().find(|entry| {
        !entry.is_merge() && entry.name().as_ref() == Some(&member.key) && entry.span().start != effective
    })
}

fn drop_entry(document: &Document, entry: Entry) -> Step {
    match release(document, entry.span(), outside(entry.span()))? {
        None => rewrite(document, |writer| writer.remove(entry)),
        released => Ok(released),
    }
}

/// Writes an inherited value into the mapping itself.
fn adopt(document: &Document, holder: Option<Entry>, map: Node, member: &Member) -> Step {
    if let Some(shadowed) = shadowed(map, member) {
        return drop_entry(document, shadowed);
    }
    let index = place_for(map, &member.key, &[]);
    rewrite(document, |writer| {
        let by_value = || writer.insert(holder, index, Some(&member.key), Draft::Copy(member.entry.value()));
        if writer.manner == Manner::Usual { writer.insert_copy(holder, index, member.entry) } else { by_value() }
    })
}

/// YAML cannot hide a merged key, so the mapping takes over all that it inherits and drops its `<<`.
fn dissolve_merge(document: &Document, holder: Option<Entry>, map: Node) -> Step {
    match map.members().iter().find(|member| member.inherited_from.is_some()) {
        Some(member) => adopt(document, holder, map, member),
        None => drop_entry(document, map.entries().find(|entry| entry.is_merge()).ok_or(Refusal::Inexact)?),
    }
}

/// Frees one alias that `depends` on an anchor within `anchors_in`, by writing the value in its
/// place. The anchor goes along when later aliases need it, so that they stay aliases.
fn release(document: &Document, anchors_in: Range<usize>, depends: impl Fn(usize) -> bool) -> Step {
    let mut anchors = document.anchors.iter().filter(|anchor| anchors_in.contains(&anchor.token.start));
    let Some((anchor, at)) =
        anchors.find_map(|anchor| Some((anchor, *anchor.aliases.iter().find(|&&at| depends(at))?)))
    else {
        return Ok(None);
    };
    let entry = *document.entries_at(at).last().ok_or(Refusal::Inexact)?;
    if entry.key().is_some_and(|key| key.start == at) {
        return rewrite(document, |writer| writer.rename(entry, &entry.name()?));
    }
    // Where the anchor itself survives, as in a move, a second one of its name would be an error.
    let is_doomed = depends(document.text.len());
    let name = (is_doomed && anchor.aliases.last() != Some(&at)).then_some(anchor.name.as_str());
    rewrite(document, |writer| writer.replace_anchored(Some(entry), &Draft::Copy(entry.value()), name))
}
