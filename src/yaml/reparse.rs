//! Reads a changed document by parsing only the entries around the change.
//!
//! Whole entries of a block collection mean the same alone as in their place, unless anchors or
//! directives tie them to the rest. Anything doubtful falls back to a full parse.

use std::ops::Range;

use super::tree::{Content, Placed, PlacedEntry};
use super::{Dialect, Document, Node, Splice, lines, parse};

impl Document {
    pub(super) fn reparse(&self, text: String) -> Self {
        let growth = text.len() as isize - self.text.len() as isize;
        let change = |replaced| Change { replaced, growth, old: &self.text, new: &text };
        let root = self.root().filter(|root| self.anchors.is_empty() && !self.text[..root.start].contains('%'));
        // Lines that are added after a list can also be seen as starting inside its last line.
        let mut readings = [Splice::between, Splice::earliest_between].into_iter();
        match root.and_then(|root| {
            readings.find_map(|between| change(between(&self.text, &text).range).within(root, self.text.len(), 0))
        }) {
            Some(root) => {
                let document = Self { text, root: Some(root), ..Self::default() }.with_dialect();
                let needs_all = self.depends_on_final_break() || document.depends_on_final_break();
                if needs_all { Self::parse(document.text) } else { document }
            }
            None => Self::parse(text),
        }
    }
}

struct Change<'a> {
    replaced: Range<usize>,
    growth: isize,
    old: &'a str,
    new: &'a str,
}

impl Change<'_> {
    /// The collection after the change. Its last entry's lines, and what follows them, end at `limit`.
    fn within(&self, collection: Node, limit: usize, depth: usize) -> Option<Placed> {
        let Content::Collection { is_map, is_flow: false, entries } = &collection.placed.content else { return None };
        let starts_before =
            |offset: usize| entries.partition_point(|entry| collection.start + (entry.at as usize) < offset);
        let line_of = |index: usize| match entries.get(index) {
            Some(entry) => lines::start(self.old, collection.start + entry.at as usize),
            None => limit,
        };
        // The first entry keeps its first character and the one after the last keeps its whole
        // line, so that nothing can slip into a neighbour.
        let first = starts_before(self.replaced.start).checked_sub(1)?;
        let mut after = starts_before(self.replaced.end).max(first + 1);
        while after < entries.len() && line_of(after) <= self.replaced.end {
            after += 1;
        }
        let region_end = line_of(after);
        if region_end <= self.replaced.end && region_end < self.old.len() {
            return None;
        }
        let deeper = (after == first + 1).then(|| self.within(collection.entry(first).value(), region_end, depth + 1));
        let fresh = match deeper.flatten() {
            Some(value) => vec![PlacedEntry { value, ..entries[first].clone() }],
            None => self.entries(collection, *is_map, collection.entry(first).span().start..region_end, depth)?,
        };
        // A `? key` and its `: value` could pair up anew across either edge.
        if entries[..first].last().into_iter().chain(fresh.last()).any(|entry| entry.mark.is_none()) {
            return None;
        }
        let later = entries[after..].iter().map(|entry| entry.clone().shifted(self.growth));
        let entries: std::sync::Arc<[_]> = entries[..first].iter().cloned().chain(fresh).chain(later).collect();
        let last = &entries.last()?.value;
        let len = last.at + last.len;
        Some(Placed {
            len,
            content: Content::Collection { is_map: *is_map, is_flow: false, entries },
            ..collection.placed.clone()
        })
    }

    /// Parses what stood in `region` and has changed, as entries of `collection`.
    fn entries(&self, collection: Node, is_map: bool, region: Range<usize>, depth: usize) -> Option<Vec<PlacedEntry>> {
        // Text that does not parse would otherwise be tried again at every level.
        if region.len() > self.old.len() / 2 {
            return None;
        }
        let column = lines::column(self.old, region.start);
        let text = " ".repeat(column) + &self.new[region.start..region.end.checked_add_signed(self.growth)?];
        let (root, anchors) = parse::build(&text, Dialect::Kubernetes, depth).ok()?;
        let root = root.filter(|root| anchors.is_empty() && root.lead == 0 && root.at as usize == column)?;
        match root.content {
            Content::Collection { is_map: same, is_flow: false, entries } if same == is_map => {
                let shift = (region.start - collection.start) as isize;
                Some(entries.iter().map(|entry| entry.clone().shifted(shift)).collect())
            }
            _ => None,
        }
    }
}
