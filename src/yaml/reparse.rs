//! Reads a changed document by parsing only the entries around the change.
//!
//! Whole entries of a block collection mean the same alone as in their place, unless anchors or
//! directives tie them to the rest. Anything doubtful falls back to a full parse.

use std::cell::Cell;
use std::ops::Range;

use super::builder::Builder;
use super::tree::{Content, Placed, PlacedEntry};
use super::{Dialect, Document, Node, Splice, SyntaxError, lines, parse};

/// Once some entries have not parsed, their parents are tried only up to this size.
const RETRIED_BYTES: usize = 64 << 10;

impl Document {
    pub(super) fn reparse(&self, text: String) -> Self {
        let Some(root) = self.root().filter(|root| self.anchors.is_empty() && !self.text[..root.start].contains('%'))
        else {
            return Self::parse(text);
        };
        let (growth, has_failed) = (text.len() as isize - self.text.len() as isize, &Cell::new(false));
        let within = |Splice { range, .. }| {
            Change { replaced: range, growth, old: &self.text, new: &text, has_failed }.within(root, self.text.len(), 0)
        };
        let latest = Splice::between(&self.text, &text);
        let changed_at = latest.range.start;
        // Lines that are added after a list can also be seen as starting inside its last line.
        let Some(root) = within(latest).or_else(|| within(Splice::earliest_between(&self.text, &text))) else {
            return match self.error_in(&text, changed_at) {
                Some(error) => Self { text, error: Some(error), ..Self::default() },
                None => Self::parse(text),
            };
        };
        let document = Self { text, root: Some(root), ..Self::default() }.with_dialect();
        let needs_all = self.depends_on_final_break() || document.depends_on_final_break();
        if needs_all { Self::parse(document.text) } else { document }
    }

    /// A text is broken for most of the time that a key is being typed. Its error is found
    /// with the entries well before the change turned into comments, which keeps all offsets.
    fn error_in(&self, text: &str, changed_at: usize) -> Option<SyntaxError> {
        let (mut outline, mut skipped) = (String::with_capacity(text.len()), 0);
        for entry in self.entries_at(changed_at.checked_sub(1)?) {
            let line_of = |index| lines::start(&self.text, entry.parent.entry(index).span().start);
            if entry.parent.is_block_collection() && entry.index > 2 && entry.parent.entry(0).mark().is_some() {
                let (from, to) = (line_of(1), line_of(entry.index - 1));
                outline.extend([&text[outline.len()..from], &"#".repeat(to - from - 1), "\n"]);
                skipped += to - from;
            }
        }
        outline.push_str(Some(&text[outline.len()..]).filter(|_| skipped > text.len() / 4)?);
        Builder::new(&outline, Dialect::Kubernetes, 0)
            .and_then(|builder| builder.standing_for(text).advance(usize::MAX))
            .err()
    }
}

struct Change<'a> {
    replaced: Range<usize>,
    growth: isize,
    old: &'a str,
    new: &'a str,
    /// Whether some of the entries around it did not parse.
    has_failed: &'a Cell<bool>,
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
        if region.len() > self.old.len() / 2 || (self.has_failed.get() && region.len() > RETRIED_BYTES) {
            return None;
        }
        let column = lines::column(self.old, region.start);
        let text = " ".repeat(column) + &self.new[region.start..region.end.checked_add_signed(self.growth)?];
        let (root, anchors) =
            parse::build(&text, Dialect::Kubernetes, depth).inspect_err(|_| self.has_failed.set(true)).ok()?;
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
