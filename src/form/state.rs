//! What the form remembers about a document beyond its text.
//!
//! Folding and layout are decided when a place is first seen and then kept, so that nothing shifts
//! while the user types.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Layout;
use crate::yaml::{Document, Edit, Path, Segment};

/// How many items of a long collection are shown at first, and added by each "show more".
pub const PAGE: usize = 30;

#[derive(Clone, Debug, Default)]
pub(super) struct Memory {
    pub is_open: Option<bool>,
    /// Shown though not set.
    pub is_shown: bool,
    /// The form made this parent for a value, so it goes when its last value does.
    pub is_made: bool,
    pub is_multiline: bool,
    /// A row for a new key waits at the end of this mapping.
    pub awaits_key: bool,
    pub layout: Option<Layout>,
    /// A mapping's keys as they were first seen.
    pub order: Option<Vec<String>>,
    pub window: Option<Range<usize>>,
    pub branches: Vec<usize>,
    /// The branches are the user's choice, not a guess.
    pub is_picked: bool,
}

#[derive(Clone, Debug, Default)]
pub struct FormState {
    places: BTreeMap<Path, Memory>,
    /// The key being typed keeps its row, even while it spells a declared key.
    pub(super) renaming: Option<Path>,
}

impl FormState {
    pub(super) fn get(&self, path: &[Segment]) -> Option<&Memory> {
        self.places.get(path)
    }

    pub(super) fn at(&mut self, path: &Path) -> &mut Memory {
        self.places.entry(path.clone()).or_default()
    }

    pub(super) fn is_shown(&self, path: &[Segment]) -> bool {
        self.get(path).is_some_and(|memory| memory.is_shown)
    }

    pub fn branches(&self, path: &[Segment]) -> &[usize] {
        self.get(path).map_or(&[], |memory| &memory.branches)
    }

    /// The branches that the user chose, so that findings can speak of those.
    pub fn picked_branches(&self) -> Vec<(Path, Vec<usize>)> {
        self.places
            .iter()
            .filter(|(_, memory)| memory.is_picked)
            .map(|(path, memory)| (path.clone(), memory.branches.clone()))
            .collect()
    }

    pub fn pick_branches(&mut self, path: &Path, branches: Vec<usize>) {
        let memory = self.at(path);
        (memory.branches, memory.is_picked) = (branches, true);
    }

    pub fn end_renaming(&mut self) {
        self.renaming = None;
    }

    /// Unfolds and pages whatever hides `path`, and shows it even if it is not set.
    pub fn reveal(&mut self, document: &Document, path: &Path) {
        for (depth, segment) in path.iter().enumerate() {
            let parent = path.prefix(depth);
            let position = segment.as_index().or_else(|| {
                document.get(&parent)?.members().iter().position(|member| Some(&*member.key) == segment.as_key())
            });
            let columns = depth.checked_sub(1).and_then(|above| self.get(&path[..above])?.layout.as_ref());
            let is_cell = matches!(columns, Some(Layout::Table(columns)) if columns.iter().any(|column| Some(column.as_str()) == segment.as_key()));
            let memory = self.at(&parent);
            if !is_cell {
                memory.is_open = Some(true);
            }
            let window = memory.window.get_or_insert(0..PAGE);
            match position {
                Some(position) if position == window.end => window.end += PAGE,
                Some(position) if !window.contains(&position) => {
                    *window = position.saturating_sub(PAGE / 2)..position + PAGE / 2
                }
                _ => {}
            }
            if document.get(&path[..=depth]).is_none() {
                self.at(&path.prefix(depth + 1)).is_shown = true;
            }
        }
    }

    /// Keeps each memory with its place when an edit, about to be made to `document`, moves places.
    pub fn follow(&mut self, document: &Document, edit: &Edit) {
        let path = edit.path();
        let index = path.last().and_then(Segment::as_index);
        let shift = |from: usize, step: isize| {
            move |other: usize| Some(if other >= from { other.wrapping_add_signed(step) } else { other })
        };
        match (edit, index) {
            (Edit::Set { .. } | Edit::SetNumber { .. }, _) => {
                for parent in
                    (0..path.len()).map(|depth| path.prefix(depth)).filter(|parent| document.get(parent).is_none())
                {
                    self.at(&parent).is_made = true;
                }
                self.at(path).is_made = false;
            }
            (Edit::Remove { .. }, Some(index)) => {
                self.renumber(path, |other| shift(index, -1)(other).filter(|_| other != index))
            }
            (Edit::Duplicate { .. }, Some(index)) => self.renumber(path, shift(index + 1, 1)),
            (Edit::Move { to, .. }, Some(index)) => {
                self.renumber(path, |other| {
                    if other == index { Some(*to) } else { shift(index, -1)(other).and_then(shift(*to, 1)) }
                });
            }
            (Edit::Rename { key, .. }, _) => self.rekey(path, key),
            _ => {}
        }
    }

    pub(super) fn rekey(&mut self, path: &Path, key: &str) {
        self.relocate(&path.parent(), |segment| {
            Some(if Some(segment) == path.last() { key.into() } else { segment.clone() })
        });
    }

    pub(super) fn forget(&mut self, path: &Path) {
        self.places.retain(|place, _| !place.starts_with(path));
    }

    fn renumber(&mut self, item: &Path, new_index: impl Fn(usize) -> Option<usize>) {
        self.relocate(&item.parent(), |segment| new_index(segment.as_index()?).map(Segment::Index));
    }

    fn relocate(&mut self, parent: &Path, new_segment: impl Fn(&Segment) -> Option<Segment>) {
        let relocated =
            |(place, memory): (Path, Memory)| match place.strip_prefix(&parent[..]).and_then(<[_]>::split_first) {
                Some((segment, rest)) => Some((
                    parent.iter().cloned().chain([new_segment(segment)?]).chain(rest.iter().cloned()).collect(),
                    memory,
                )),
                None => Some((place, memory)),
            };
        self.places = std::mem::take(&mut self.places).into_iter().filter_map(relocated).collect();
    }
}
