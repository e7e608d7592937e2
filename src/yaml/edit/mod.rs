//! Turns an edit at a path into new text.
//!
//! Nothing is trusted: the new text is parsed and held against the value that the edit intends.
//! If it differs, a plainer way of writing is tried, and in the end the edit is refused.

mod arrange;
mod draft;
mod habits;
mod intent;
mod localise;
mod render;
mod replace;
mod verbatim;
mod writer;

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::draft::Draft;
use self::writer::{Writer, attempt};
use super::{Document, Entry, Node, Path, Segment, Unreadable};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Edit {
    /// Missing parents are made. The index after a list's last item appends.
    Set {
        path: Path,
        value: Value,
    },
    /// Sets a number in the user's own spelling, such as `0644`.
    SetNumber {
        path: Path,
        spelling: String,
    },
    /// Removing the root leaves an empty document.
    Remove {
        path: Path,
    },
    /// Drops a key that overrides a `<<` merge, so that the merged value shows again.
    Inherit {
        path: Path,
    },
    Rename {
        path: Path,
        key: String,
    },
    /// The copy follows the original. In a mapping it needs a key of its own.
    Duplicate {
        path: Path,
        key: Option<String>,
    },
    /// `to` is the item's index afterwards.
    Move {
        path: Path,
        to: usize,
    },
    /// Moves a mapping's `<<` to its top, so that the mapping's own keys win.
    MergeFirst {
        path: Path,
    },
}

impl Edit {
    pub fn set(path: &Path, value: impl Into<Value>) -> Self {
        Self::Set { path: path.clone(), value: value.into() }
    }

    pub fn remove(path: &Path) -> Self {
        Self::Remove { path: path.clone() }
    }

    pub fn rename(path: &Path, key: &str) -> Self {
        Self::Rename { path: path.clone(), key: key.into() }
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Set { path, .. }
            | Self::SetNumber { path, .. }
            | Self::Remove { path }
            | Self::Inherit { path }
            | Self::Rename { path, .. }
            | Self::Duplicate { path, .. }
            | Self::Move { path, .. }
            | Self::MergeFirst { path } => path,
        }
    }

    fn value(&self) -> Option<Draft<'_>> {
        match self {
            Self::Set { value, .. } => Some(Draft::Json(value)),
            Self::SetNumber { spelling, .. } => Some(Draft::Plain(spelling)),
            _ => None,
        }
    }
}

/// Why an edit was not made. The text is then unchanged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    Broken,
    Template,
    NoSuchPlace,
    /// The path goes on below this scalar.
    NotACollection(Path),
    KeyTaken(String),
    TooLarge,
    Inexact,
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Broken => write!(out, "The document does not parse. Mend its text first."),
            Self::Template => write!(out, "The file is a template, so it can only be edited as text."),
            Self::NoSuchPlace => write!(out, "The document has no such place."),
            Self::NotACollection(path) => write!(out, "`{path}` is a single value, with nothing inside it."),
            Self::KeyTaken(key) => write!(out, "There is already a key named `{key}` here."),
            Self::TooLarge => Unreadable::TooLarge.fmt(out),
            Self::Inexact => write!(out, "This cannot be changed without touching other values. Edit it in the text."),
        }
    }
}

/// The keys that the mapping at a path may have, in the order in which they are best written.
pub type KeyOrder<'a> = &'a dyn Fn(&[Segment]) -> Vec<String>;

/// Where a new key goes among `present`: after the nearest one that `order` puts before it, else
/// first. Keys that `order` does not know go last.
pub fn insertion_point(key: &str, present: &[impl AsRef<str>], order: &[String]) -> usize {
    let position = |key: &String| present.iter().position(|other| other.as_ref() == key);
    match order.iter().position(|known| known == key) {
        Some(rank) => order[..rank].iter().rev().find_map(position).map_or(0, |before| before + 1),
        None => present.len(),
    }
}

impl Document {
    /// A new document with this value, in block style.
    pub fn of(value: &Value) -> Self {
        let renderer = render::Renderer { habits: habits::Habits::around(&Self::default(), None), block_scalars: true };
        Self::parse(renderer.document(&Draft::Json(value)))
    }
}

pub(super) fn apply(document: &Arc<Document>, edit: &Edit, order: KeyOrder) -> Result<Arc<Document>, Refusal> {
    if document.error.is_some() {
        return Err(Refusal::Broken);
    }
    let Some(intended) = intent::of(document, edit)? else { return Ok(document.clone()) };
    let mut local = document.clone();
    while let Some(next) = localise::step(&local, edit)? {
        local = Arc::new(next);
    }
    let is_intended = |result: &Document| intended.is_read_from(result, edit.path());
    attempt(&local, is_intended, |writer| write(writer, edit, order)).map(Arc::new)
}

/// By now the edit's path leads through nothing but entries written in place.
fn write(writer: &Writer, edit: &Edit, order: KeyOrder) -> Option<String> {
    let path = edit.path();
    let mut entry: Option<Entry> = None;
    let mut depth = 0;
    while let Some(next) = path.get(depth).and_then(|segment| own_entry(writer.value_of(entry)?, segment)) {
        entry = Some(next);
        depth += 1;
    }
    if let Some(value) = edit.value() {
        let Some((segment, rest)) = path[depth..].split_first() else { return writer.replace(entry, &value) };
        let parent = writer.value_of(entry).filter(|parent| parent.is_collection());
        let Some(parent) = parent else { return writer.replace(entry, &value.under(&path[depth..])) };
        let index = match segment {
            Segment::Key(key) => place_for(parent, key, &order(&path[..depth])),
            Segment::Index(index) => *index,
        };
        return writer.insert(entry, index, segment.as_key(), value.under(rest));
    }
    match (edit, entry) {
        (Edit::Remove { .. }, None) => writer.clear(),
        (Edit::Remove { .. } | Edit::Inherit { .. }, Some(entry)) => writer.remove(entry),
        (Edit::Rename { key, .. }, Some(entry)) => writer.rename(entry, key),
        (Edit::Duplicate { key, .. }, Some(entry)) => writer.duplicate(entry, key.as_deref()),
        (Edit::Move { to, .. }, Some(entry)) => writer.shift(entry, *to),
        (Edit::MergeFirst { .. }, _) => {
            writer.shift(writer.value_of(entry)?.entries().rfind(|entry| entry.is_merge())?, 0)
        }
        _ => None,
    }
}

/// The entry for `segment` that is written in this very collection and takes effect.
fn own_entry<'a>(collection: Node<'a>, segment: &Segment) -> Option<Entry<'a>> {
    collection.child_entry(segment).filter(|entry| std::ptr::eq(entry.parent.placed, collection.placed))
}

fn place_for(map: Node, key: &str, order: &[String]) -> usize {
    let present: Vec<_> = map.entries().filter_map(Entry::name).collect();
    // Before a `<<`, Kubernetes would let the merged value win.
    let after_merges = map.entries().rfind(|entry| entry.is_merge()).map_or(0, |merge| merge.index + 1);
    // Taking the place beside a dash would change that line too.
    let keeps_first =
        map.is_block_collection() && !super::lines::begins_line(&map.document.text, map.content_span().start);
    // A line after an unterminated block scalar would change its value for some readers.
    let keeps_last = map.document.unterminated_block().is_some_and(|last| last.span().end == map.span().end);
    let place = insertion_point(key, &present, order).min(present.len() - usize::from(keeps_last));
    place.max(after_merges).max(keeps_first.into())
}
