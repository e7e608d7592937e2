//! Judges edits with a reader and a model of the operations that share no code with the product.

use formwork::yaml::{Edit, Node, Path, Refusal, Segment, Source, Splice};
use serde::Deserialize;
use serde_json::{Value, json};

/// The non-empty documents, as serde_yaml reads them.
pub fn independent(text: &str) -> Option<Vec<Value>> {
    let mut documents = Vec::new();
    // kubectl supplies a missing final line break.
    let text = text.trim_start_matches('\u{feff}').to_owned() + if text.ends_with('\n') { "" } else { "\n" };
    for document in serde_yaml::Deserializer::from_str(&text) {
        let value = serde_json::to_value(serde_yaml::Value::deserialize(document).ok()?).ok()?;
        documents.extend(Some(merged(value)).filter(|value| !value.is_null()));
    }
    Some(documents)
}

fn merged(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(merged).collect(),
        Value::Object(map) => {
            let mut map: serde_json::Map<_, _> = map.into_iter().map(|(key, value)| (key, merged(value))).collect();
            let is_merge = map.get("<<").is_some_and(|value| value.is_object() || value.is_array());
            let sources = match is_merge.then(|| map.shift_remove("<<")).flatten() {
                Some(Value::Array(sources)) => sources,
                source => source.into_iter().collect(),
            };
            for (key, value) in sources.iter().filter_map(Value::as_object).flatten() {
                map.entry(key).or_insert_with(|| value.clone());
            }
            map.into()
        }
        scalar => scalar,
    }
}

fn perform(document: &mut Value, edit: &Edit) -> Option<()> {
    let (last, parent) = edit.path().split_last()?;
    let mut container = document;
    for segment in parent {
        container = match segment {
            Segment::Key(key) => container.as_object_mut()?.entry(key).or_insert(json!({})),
            Segment::Index(index) => container.get_mut(index)?,
        };
    }
    match (container, last, edit) {
        (Value::Object(map), Segment::Key(key), Edit::Set { value, .. }) => {
            drop(map.insert(key.clone(), value.clone()))
        }
        (Value::Object(map), Segment::Key(key), Edit::Remove { .. }) => drop(map.remove(key)?),
        (Value::Object(map), Segment::Key(old), Edit::Rename { key, .. }) => {
            let value = map.remove(old)?;
            map.insert(key.clone(), value);
        }
        (Value::Object(map), Segment::Key(old), Edit::Duplicate { key, .. }) => {
            drop(map.insert(key.clone()?, map.get(old)?.clone()))
        }
        (Value::Array(items), &Segment::Index(index), Edit::Set { value, .. }) if index == items.len() => {
            items.push(value.clone())
        }
        (Value::Array(items), &Segment::Index(index), Edit::Set { value, .. }) => items[index] = value.clone(),
        (Value::Array(items), &Segment::Index(index), Edit::Remove { .. }) => drop(items.remove(index)),
        (Value::Array(items), &Segment::Index(index), Edit::Duplicate { .. }) => {
            items.insert(index, items[index].clone())
        }
        (Value::Array(items), &Segment::Index(index), Edit::Move { to, .. }) => {
            let item = items.remove(index);
            items.insert(*to, item);
        }
        _ => return None,
    }
    Some(())
}

pub fn paths(node: Node, path: &Path, found: &mut Vec<Path>) {
    let members = node.members().into_iter().map(|member| (path.join(&*member.key), member.entry.value()));
    for (path, child) in members.chain(node.items().enumerate().map(|(index, item)| (path.join(index), item))) {
        found.push(path.clone());
        paths(child, &path, found);
    }
}

/// Every operation that applies at `path`, with values from `value`.
pub fn operations(source: &Source, document: usize, path: &Path, random: &mut fastrand::Rng) -> Vec<Edit> {
    use super::generate::{scalar, text, value};
    let document = source.document(document).unwrap();
    let (node, parent) = (document.get(path).unwrap(), document.get(&path.parent()).unwrap());
    let fresh_key = |random: &mut fastrand::Rng, map: Node| {
        std::iter::repeat_with(|| text(random)).find(|key| key != "<<" && map.get(key).is_none()).unwrap()
    };
    let mut edits = vec![Edit::set(path, scalar(random)), Edit::set(path, value(random, 2)), Edit::remove(path)];
    if let Some(old) = node.as_str().filter(|old| !old.is_empty()) {
        let (before, after) = old.split_at(old.floor_char_boundary(random.usize(..old.len())));
        edits.push(Edit::set(path, format!("{before}x{after}")));
    }
    if node.is_map() {
        edits.push(Edit::set(&path.join(&*fresh_key(random, node)), value(random, 2)));
        edits.push(Edit::set(&path.join(&*fresh_key(random, node)).join("deeper"), scalar(random)));
    } else if node.is_list() {
        edits.push(Edit::set(&path.join(node.count()), value(random, 2)));
    }
    if parent.is_map() {
        edits.push(Edit::rename(path, &fresh_key(random, parent)));
        edits.push(Edit::Duplicate { path: path.clone(), key: Some(fresh_key(random, parent)) });
    } else {
        edits.push(Edit::Duplicate { path: path.clone(), key: None });
        edits.push(Edit::Move { path: path.clone(), to: random.usize(..parent.count()) });
    }
    edits
}

/// Makes the edit and panics unless it did exactly what it should. `before` is `independent(text)`.
pub fn judged(source: &Source, before: &[Value], index: usize, edit: &Edit) -> Result<Source, Refusal> {
    let edited = source.edited(index, edit, &|_| Vec::new())?;
    let (old, new) = (source.text(), edited.text());
    let splice = Splice::between(old, new);
    let show = || {
        let (from, after) =
            (old.floor_char_boundary(splice.range.start.saturating_sub(120)), |text: &str, at: usize| {
                text.floor_char_boundary(at + 120)
            });
        let (old_end, new_end) = (after(old, splice.range.end), after(new, splice.range.start + splice.text.len()));
        format!("{edit:?}\n--- before\n{}\n--- after\n{}", &old[from..old_end], &new[from..new_end])
    };
    assert_eq!(splice.inverse(old).apply(new), old, "undo: {}", show());

    let document = source.document(index).unwrap();
    let path = edit.path();
    let after = independent(new).unwrap_or_else(|| panic!("does not parse: {}", show()));
    let mut intended = before.to_vec();
    // The readers may name a key such as `on` differently, and then there is nothing to compare.
    let is_comparable = perform(&mut intended[index], edit).is_some();
    let mut along = (0..=path.len()).filter_map(|depth| document.get(&path[..depth]));
    if along.any(|node| !node.shared_with().is_empty()) {
        let own = |documents: &[Value]| documents[index].pointer(&path.pointer()).cloned();
        assert!(!matches!(edit, Edit::Set { .. }) || own(&after) == own(&intended), "wrong value: {}", show());
    } else if is_comparable {
        assert!(after == intended, "wrong value: {}", show());
    }
    let uses_anchors = ["&a", ": *", "- *", "<<:"].iter().any(|sign| document.text().contains(sign));
    if !uses_anchors && !splice.is_empty() {
        assert!(stays_inside(source, index, edit, new), "changed other lines: {}", show());
    }
    Ok(edited)
}

/// Whether all lines outside the node concerned, its comments included, are still there unchanged.
fn stays_inside(source: &Source, index: usize, edit: &Edit, new: &str) -> bool {
    let document = source.document(index).unwrap();
    let old: Vec<_> = source.editor_text().lines().collect();
    let new: Vec<_> = new.trim_start_matches('\u{feff}').lines().collect();
    let line_of = |path: &Path| source.position(source.locate(index, path, true).start).line - 1;
    let existing = (0..=edit.path().len())
        .rev()
        .map(|depth| edit.path().prefix(depth))
        .find(|path| document.get(path).is_some())
        .unwrap();
    let is_flow = |path: &Path| {
        document.get(path).is_some_and(|node| node.is_collection() && node.source().starts_with(['[', '{']))
    };
    let node = document.get(&existing).unwrap();
    let is_addition = existing != *edit.path() || matches!(edit, Edit::Duplicate { .. });
    let sets_line = matches!(edit, Edit::Set { value, .. } if !value.is_array() && !value.is_object() && !value.as_str().is_some_and(|text| text.contains('\n')));
    if !is_addition && sets_line && !node.source().contains('\n') && !node.is_collection() {
        return old.len() == new.len() && old.iter().zip(&new).filter(|(old, new)| old != new).count() == 1;
    }
    let collection = if existing == *edit.path() { existing.parent() } else { existing.clone() };
    let ends_in_block_scalar = !source.text().ends_with('\n') && source.text().contains(['|', '>']);
    let (first, mut last) = if is_addition && !is_flow(&collection) && !ends_in_block_scalar {
        let same = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
        return new.ends_with(&old[same..]);
    } else {
        // Commas, brackets and a shared dash belong to the collection.
        let is_own = !is_addition && !is_flow(&collection) && !matches!(edit, Edit::Move { .. });
        let opens_item = document.get(&collection).is_some_and(|parent| parent.count() == 1)
            || line_of(&collection) == line_of(&existing)
            || existing.ends_with(&[0.into()]) && collection.last().is_some_and(|item| item.as_index().is_some());
        let concerned =
            if is_own && !(matches!(edit, Edit::Remove { .. }) && opens_item) { &existing } else { &collection };
        let node = document.get(concerned).unwrap();
        let end = source.range_of(index).start
            + (node.source().as_ptr() as usize - document.text().as_ptr() as usize)
            + node.source().len();
        (line_of(concerned), source.position(end).line)
    };
    let is_trivia = |line: &&&str| line.trim_start_matches([' ', '-']).chars().next().is_none_or(|first| first == '#');
    let first = first - old[..first].iter().rev().take_while(is_trivia).count();
    last += old[last.min(old.len())..].iter().take_while(is_trivia).count();
    ends_in_block_scalar || (new.starts_with(&old[..first]) && new.ends_with(&old[last.min(old.len())..]))
}
