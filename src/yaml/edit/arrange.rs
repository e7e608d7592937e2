//! Adds, removes, copies and moves a collection's entries.
//!
//! Each entry is a piece of text in a slot, with a gap between slots. An operation only says which
//! pieces go in which slot: the gaps, with their blank lines and loose comments, stay where they are.

use std::ops::Range;

use super::render::Renderer;
use super::writer::{Manner, Writer};
use super::{Draft, verbatim};
use crate::yaml::tree::Style;
use crate::yaml::{Entry, Node, Splice, lines};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    Block,
    /// In brackets, with each entry on lines of its own.
    FlowLines,
    FlowInline,
}

/// An entry's text, cut where a comma would go.
#[derive(Clone)]
struct Piece {
    head: String,
    tail: String,
}

impl<'a> Writer<'a> {
    pub fn insert(&self, holder: Option<Entry<'a>>, index: usize, key: Option<&str>, value: Draft) -> Option<String> {
        self.insert_with(self.renderer(self.value_of(holder)), holder, index, key, value)
    }

    /// Adds another mapping's entry, with its key spelled as it is there.
    pub fn insert_copy(&self, holder: Option<Entry<'a>>, index: usize, entry: Entry) -> Option<String> {
        let mut renderer = self.renderer(self.value_of(holder));
        renderer.habits.key_style = Style::Omitted;
        let key = verbatim::inline(entry.key()?.resolved())?;
        self.insert_with(renderer, holder, index, Some(&key), Draft::Copy(entry.value()))
    }

    fn insert_with(
        &self,
        renderer: Renderer,
        holder: Option<Entry<'a>>,
        index: usize,
        key: Option<&str>,
        value: Draft,
    ) -> Option<String> {
        let collection = self.value_of(holder)?;
        if collection.count() == 0 {
            let stays_flow =
                key.is_none() && !matches!(value.opened(), Draft::Map(_) | Draft::List(_)) && !renderer.habits.is_json;
            if stays_flow || collection.source().contains('#') {
                let after_bracket = collection.content_span().start + 1;
                return Some(self.splice(after_bracket..after_bracket, &renderer.flow_entry(key, &value, None)));
            }
            let filled = match key {
                Some(key) => Draft::Map(vec![(key.into(), value)]),
                None => Draft::List(vec![value]),
            };
            return self.replace(holder, &filled);
        }
        let layout = self.layout(collection);
        let neighbour = collection.entry(index.saturating_sub(1));
        let indent = self.indentation(neighbour);
        let text = match layout {
            // A new item follows its neighbour into flow style.
            Layout::Block if key.is_none() && neighbour.value().is_flow() && neighbour.value().count() > 0 => {
                format!("{indent}-{:1$}{2}", "", renderer.habits.dash_width.max(2) - 1, renderer.inline(&value, false))
            }
            Layout::Block => format!("{indent}{}", renderer.block_entry(key, &value, indent.len())),
            Layout::FlowLines => format!("{indent}{}", renderer.flow_entry(key, &value, self.spread(neighbour))),
            Layout::FlowInline => renderer.flow_entry(key, &value, None),
        };
        let line_break = lines::break_near(self.text, neighbour.span().end);
        let tail = if layout == Layout::FlowInline { "" } else { line_break };
        let new = Piece { head: text.replace('\n', line_break), tail: tail.into() };
        self.arrange(collection, neighbour.index..neighbour.index + 1, |slots| slots[0].insert(index.min(1), new))
    }

    pub fn remove(&self, entry: Entry) -> Option<String> {
        let collection = entry.parent;
        if collection.count() > 1 {
            return self.arrange(collection, entry.index..entry.index + 1, |slots| slots[0].clear());
        }
        let empty = if collection.is_map() { "{}" } else { "[]" };
        if collection.is_flow() {
            return Some(self.splice(collection.content_span(), empty));
        }
        let own_lines = entry.lines(self.text);
        let holder = self
            .document
            .entries_at(entry.span().start)
            .into_iter()
            .find(|holder| std::ptr::eq(holder.value().placed, collection.placed));
        match holder.and_then(Entry::mark).filter(|_| lines::begins_line(self.text, entry.span().start)) {
            Some(mark) => {
                let properties =
                    self.text[collection.start..entry.span().start].split(['#', '\r', '\n']).next()?.trim_end();
                let at = if properties.is_empty() { mark } else { collection.start + properties.len() };
                Some(Splice::new(at..at, format!(" {empty}")).apply(&Splice::new(own_lines, "").apply(self.text)))
            }
            None => Some(self.splice(entry.span().start..own_lines.end, &format!("{empty}\n"))),
        }
    }

    pub fn duplicate(&self, entry: Entry, key: Option<&str>) -> Option<String> {
        let mut changes = verbatim::anchor_removals(self.document, entry.span());
        changes.extend(key.and_then(|key| self.new_key(entry, key)));
        let layout = self.layout(entry.parent);
        let mut copy = self.piece(entry, layout);
        copy.head = verbatim::changed(&copy.head, self.slot(entry, layout).start, changes);
        self.arrange(entry.parent, entry.index..entry.index + 1, |slots| slots[0].push(copy))
    }

    pub fn shift(&self, entry: Entry, to: usize) -> Option<String> {
        self.arrange(entry.parent, entry.index.min(to)..entry.index.max(to) + 1, |slots| match to < entry.index {
            true => slots.rotate_right(1),
            false => slots.rotate_left(1),
        })
    }

    /// The indentation and its step, if new collections beside this entry get a line per entry.
    pub fn spread(&self, entry: Entry) -> Option<(&'a str, &'a str)> {
        let leading = |offset: usize| {
            let line = &self.text[lines::start(self.text, offset)..offset];
            &line[..line.len() - line.trim_start().len()]
        };
        if !self.document.is_json() || self.layout(entry.parent) != Layout::FlowLines {
            return None;
        }
        let indent = leading(entry.span().start);
        Some((indent, indent.strip_prefix(leading(entry.parent.start)).filter(|step| !step.is_empty())?))
    }

    fn layout(&self, collection: Node) -> Layout {
        let has_own_lines = |entry: Entry| {
            let (start, end) = (entry.span().start, entry.span().end);
            let rest = || self.text[end..lines::end(self.text, end)].trim_start();
            lines::begins_line(self.text, start) && {
                let rest = rest().strip_prefix(',').or((entry.index + 1 == collection.count()).then(rest));
                rest.is_some_and(|rest| lines::is_blank(rest) || lines::is_comment(rest))
            }
        };
        match collection.is_flow() {
            false => Layout::Block,
            true if collection.entries().all(has_own_lines) => Layout::FlowLines,
            true => Layout::FlowInline,
        }
    }

    /// What stands before the entry on its line, with any dashes made spaces.
    fn indentation(&self, entry: Entry) -> String {
        let start = entry.span().start;
        match lines::begins_line(self.text, start) {
            true => self.text[lines::start(self.text, start)..start].into(),
            false => " ".repeat(entry.column()),
        }
    }

    fn slot(&self, entry: Entry, layout: Layout) -> Range<usize> {
        if layout == Layout::FlowInline { entry.span() } else { entry.lines(self.text) }
    }

    fn piece(&self, entry: Entry, layout: Layout) -> Piece {
        let (slot, own) = (self.slot(entry, layout), entry.span());
        let before = match layout == Layout::Block && !lines::begins_line(self.text, own.start) {
            true => self.indentation(entry),
            false => self.text[slot.start..own.start].into(),
        };
        let tail = &self.text[own.end..slot.end];
        let tail = tail
            .trim_start_matches([' ', '\t'])
            .strip_prefix(',')
            .filter(|_| layout == Layout::FlowLines)
            .unwrap_or(tail);
        Piece { head: before + &self.text[own], tail: tail.into() }
    }

    /// Lets `change` fill the slots at `indexes` anew, and writes them with one neighbour each side.
    fn arrange(
        &self,
        collection: Node,
        indexes: Range<usize>,
        change: impl FnOnce(&mut [Vec<Piece>]),
    ) -> Option<String> {
        if self.manner == Manner::Retouch {
            return None;
        }
        let layout = self.layout(collection);
        let window = indexes.start.saturating_sub(1)..(indexes.end + 1).min(collection.count());
        let ranges: Vec<_> = window.clone().map(|index| self.slot(collection.entry(index), layout)).collect();
        let mut slots: Vec<_> = window.clone().map(|index| vec![self.piece(collection.entry(index), layout)]).collect();
        change(&mut slots[indexes.start - window.start..indexes.end - window.start]);
        let gaps: Vec<_> =
            ranges.windows(2).map(|pair| self.text.get(pair[0].end..pair[1].start)).collect::<Option<_>>()?;
        let mut region = ranges.first()?.start..ranges.last()?.end;
        if layout == Layout::FlowInline {
            return Some(Splice::new(region, join_inline(&slots, &gaps)).apply(self.text));
        }

        let last_in_window = collection.entry(window.end - 1).span().end;
        let ends_in_comma = self.text[last_in_window..].trim_start_matches([' ', '\t']).starts_with(',');
        let is_tight = self.manner == Manner::Tight;
        let is_spaced = collection.is_list()
            && self.manner == Manner::Usual
            && !gaps.is_empty()
            && gaps.iter().all(|gap| !gap.is_empty() && lines::is_blank(gap));
        let mut left: usize = slots.iter().map(Vec::len).sum();
        let mut text = String::new();
        for (index, slot) in slots.iter().enumerate() {
            for (position, piece) in slot.iter().enumerate() {
                left -= 1;
                let comma = if layout == Layout::FlowLines && (left > 0 || ends_in_comma) { "," } else { "" };
                text.extend([if position > 0 && is_spaced { gaps[0] } else { "" }, &piece.head, comma, &piece.tail]);
            }
            text.extend(gaps.get(index).filter(|gap| !(is_tight && lines::is_blank(gap))).copied());
        }
        if is_tight && window.end == collection.count() {
            let blank = lines::from(self.text, region.end).take_while(|line| lines::is_blank(&self.text[line.clone()]));
            region.end = blank.last().map_or(region.end, |line| lines::next(self.text, line.end));
        }

        // The first entry may share its line with the parent's dash, which stays on the first line.
        let first = collection.entry(window.start).span().start;
        if !lines::begins_line(self.text, first) {
            let lead = &self.text[region.start..first];
            text = match text.strip_prefix(&" ".repeat(lead.len())) {
                Some(rest) => [lead, rest].concat(),
                None => [lead.trim_end(), lines::break_near(self.text, first), &text].concat(),
            };
        }
        Some(Splice::new(region, text).apply(self.text))
    }
}

/// An emptied slot takes one gap, and so one comma, with it.
fn join_inline(slots: &[Vec<Piece>], gaps: &[&str]) -> String {
    let separator = gaps.iter().rev().find(|gap| !gap.contains('#')).copied().unwrap_or(", ");
    let mut text = String::new();
    for (index, slot) in slots.iter().enumerate().filter(|(_, slot)| !slot.is_empty()) {
        text += &slot.iter().map(|piece| piece.head.as_str()).collect::<Vec<_>>().join(separator);
        let is_last = slots[index + 1..].iter().all(Vec::is_empty);
        text.extend(gaps.get(index).filter(|gap| !is_last || gap.contains('#')).copied());
    }
    text
}
