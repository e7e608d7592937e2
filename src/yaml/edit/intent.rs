//! The value that a document should have after an edit, worked out with no regard to its text.

use serde_json::Value;

use super::{Draft, Edit, Refusal};
use crate::yaml::{Document, Entry, Node, Segment};

/// None if the document already is as the edit wants it.
pub fn of<'a>(document: &'a Document, edit: &'a Edit) -> Result<Option<Draft<'a>>, Refusal> {
    let path = edit.path();
    let (root, target) = (document.root(), document.get(path));
    if let Some(value) = edit.value() {
        let is_same = |node: Node| match edit {
            Edit::SetNumber { spelling, .. } => node.source() == spelling,
            // Setting a value again is how a spelling that the consumer refuses is mended.
            _ => value.is_value_of(node, &[]) && !document.hazards().iter().any(|hazard| hazard.path == *path),
        };
        let is_scalar =
            |depth: &usize| document.get(&path[..*depth]).is_some_and(|node| !node.is_collection() && !node.is_null());
        if let Some(depth) = (0..path.len()).find(is_scalar) {
            return Err(Refusal::NotACollection(path.prefix(depth)));
        }
        return if target.is_some_and(is_same) { Ok(None) } else { with(root, path, value).map(Some) };
    }
    let target = target.ok_or(Refusal::NoSuchPlace)?;
    if let Edit::MergeFirst { .. } = edit {
        let Draft::Map(mut pairs) = Draft::Copy(target).opened() else { return Err(Refusal::NoSuchPlace) };
        for (key, value) in &mut pairs {
            let own = target.entries().rfind(|entry| entry.name().as_ref() == Some(key));
            *value = own.map_or(value.clone(), |entry| Draft::Copy(entry.value()));
        }
        return with(root, path, Draft::Map(pairs)).map(Some);
    }
    let Some((last, parent_path)) = path.split_last() else {
        return matches!(edit, Edit::Remove { .. })
            .then_some(Some(Draft::Json(&Value::Null)))
            .ok_or(Refusal::NoSuchPlace);
    };
    let parent = document.get(parent_path).ok_or(Refusal::NoSuchPlace)?;
    let mut changed = Draft::Copy(parent).opened();
    match (&mut changed, last) {
        (Draft::List(items), &Segment::Index(index)) => match edit {
            Edit::Remove { .. } => drop(items.remove(index)),
            Edit::Duplicate { key: None, .. } => items.insert(index, Draft::Copy(target)),
            Edit::Move { to, .. } if *to == index => return Ok(None),
            Edit::Move { to, .. } if *to < items.len() => {
                let item = items.remove(index);
                items.insert(*to, item);
            }
            _ => return Err(Refusal::NoSuchPlace),
        },
        (Draft::Map(pairs), Segment::Key(old)) => {
            if !matches!(edit, Edit::Duplicate { .. }) {
                pairs.retain(|(key, _)| key != old);
            }
            match edit {
                Edit::Remove { .. } => {}
                Edit::Inherit { .. } => {
                    if parent.member(old).is_some_and(|member| member.inherited_from.is_some()) {
                        return Ok(None);
                    }
                    let sources =
                        parent.resolved().entries().rev().filter(|entry| entry.is_merge()).flat_map(Entry::merged);
                    let inherited = sources.filter_map(|source| source.get(old)).next().ok_or(Refusal::NoSuchPlace)?;
                    pairs.push((old.into(), Draft::Copy(inherited)));
                }
                Edit::Rename { key, .. } | Edit::Duplicate { key: Some(key), .. } => {
                    if pairs.iter().any(|(other, _)| other == key) {
                        return Err(Refusal::KeyTaken(key.clone()));
                    }
                    pairs.push((key.into(), Draft::Copy(target)));
                }
                _ => return Err(Refusal::NoSuchPlace),
            }
        }
        _ => return Err(Refusal::NoSuchPlace),
    }
    with(root, parent_path, changed).map(Some)
}

/// `node` with `value` at `path`. What is missing or null on the way becomes a parent.
fn with<'a>(node: Option<Node<'a>>, path: &'a [Segment], value: Draft<'a>) -> Result<Draft<'a>, Refusal> {
    let Some((segment, rest)) = path.split_first() else { return Ok(value) };
    let node = node.filter(|node| !node.is_null());
    let child = with(node.and_then(|node| node.child(segment)), rest, value)?;
    let mut parent = match (node, segment) {
        (Some(node), _) => Draft::Copy(node).opened(),
        (None, Segment::Key(_)) => Draft::Map(Vec::new()),
        (None, Segment::Index(_)) => Draft::List(Vec::new()),
    };
    match (&mut parent, segment) {
        (Draft::Map(pairs), Segment::Key(key)) => {
            pairs.retain(|(other, _)| other != key);
            pairs.push((key.into(), child));
        }
        (Draft::List(items), &Segment::Index(index)) if index < items.len() => items[index] = child,
        (Draft::List(items), &Segment::Index(index)) if index == items.len() => items.push(child),
        _ => return Err(Refusal::NoSuchPlace),
    }
    Ok(parent)
}
