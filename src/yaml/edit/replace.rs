//! Changes one value or key in its place, keeping its anchor, its quotes and the comment beside it.

use super::habits::Habits;
use super::render::{After, Renderer, is_printable};
use super::writer::{Manner, Writer};
use super::{Draft, verbatim};
use crate::yaml::tree::Style;
use crate::yaml::{Entry, Node, Splice, lines};

impl<'a> Writer<'a> {
    pub fn renderer(&self, near: Option<Node>) -> Renderer {
        Renderer {
            habits: Habits::around(self.document, near),
            block_scalars: matches!(self.manner, Manner::Retouch | Manner::Usual),
        }
    }

    pub fn replace(&self, holder: Option<Entry<'a>>, value: &Draft) -> Option<String> {
        self.replace_anchored(
            holder,
            value,
            self.value_of(holder).and_then(Node::anchor).map(|anchor| anchor.name.as_str()),
        )
    }

    pub fn replace_anchored(&self, holder: Option<Entry<'a>>, value: &Draft, anchor: Option<&str>) -> Option<String> {
        let Some(old) = self.value_of(holder) else { return Some(self.fill(value)) };
        if self.manner == Manner::Retouch {
            return self.retouch(old, &value.opened());
        }
        let mut renderer = self.renderer(holder.map(|entry| entry.parent).or(Some(old)));
        match old.style() {
            Some(style @ (Style::Single | Style::Double | Style::Plain))
                if old.as_str().is_some_and(|text| !text.is_empty()) && !renderer.habits.is_json =>
            {
                renderer.habits.value_style = style;
            }
            Some(Style::Block { indent }) => {
                let step = (indent as usize).checked_sub(holder.map_or(0, Entry::column)).filter(|&step| step > 0);
                renderer.habits.step = step.unwrap_or(renderer.habits.step);
            }
            _ => {}
        }
        // A tag that makes a string of anything, such as `!Ref`, stays while the value is a string.
        let tag = old
            .placed
            .tag
            .as_deref()
            .filter(|tag| matches!(value.opened(), Draft::Text(_)) && old.as_str().is_some() && *tag != "!!binary");
        let keeps_properties =
            old.placed.tag.as_deref() == tag && old.anchor().map(|anchor| anchor.name.as_str()) == anchor;
        let properties = anchor.map_or(String::new(), |name| format!(" &{name}"))
            + &tag.map_or(String::new(), |_| verbatim::tag(old));

        let in_flow = holder.is_some_and(|entry| entry.parent.is_flow());
        let stays_flow = in_flow || (old.is_flow() && (old.count() > 0 || holder.is_none()));
        let is_inline = |text: &str| !text.contains('\n') && !text.trim_start().starts_with('|');
        let is_scalar = renderer.entries(value, 0).is_none();
        let column = || holder.map_or(0, Entry::column);
        let written = if stays_flow {
            format!(" {}", renderer.flow(value, in_flow, holder.and_then(|entry| self.spread(entry))))
        } else if holder.is_none() && !is_scalar {
            format!("\n{}", renderer.entries(value, 0)?)
        } else if holder.is_some_and(|entry| entry.key().is_none()) && (is_scalar || properties.is_empty()) {
            renderer.block(value, After::Dash(column()))
        } else if holder.is_some_and(|entry| entry.key().is_none()) {
            // An anchor beside the dash would go to the first key.
            let column = column() + renderer.habits.dash_width;
            format!("\n{:column$}{}", "", renderer.entries(value, column)?)
        } else {
            renderer.block(value, After::Key(column()))
        };

        let was_inline =
            !old.is_block_collection() && !matches!(old.style(), Some(Style::Block { .. } | Style::Omitted));
        if was_inline && (stays_flow || (is_scalar && is_inline(&written))) {
            return Some(match keeps_properties {
                true => self.splice(old.content_span(), written.trim_start()),
                false => self.splice(old.span(), (properties + &written).trim_start()),
            });
        }
        let Some(entry) = holder else {
            let written = properties + &written;
            let lead = if lines::begins_line(self.text, old.start) { written.trim_start() } else { &written };
            return Some(self.splice(self.text[..old.start].trim_end_matches(' ').len()..old.span().end, lead));
        };
        if in_flow {
            let colon = if entry.mark().is_none() && entry.key().is_some() { ":" } else { "" };
            return Some(
                self.splice(
                    entry.mark().unwrap_or(old.start)..old.span().end,
                    &format!("{colon}{properties}{written}"),
                ),
            );
        }
        let (head, body) = written.split_at(written.find('\n').unwrap_or(written.len()));
        let comment = entry.comment_beside().unwrap_or_default();
        let colon = if entry.mark().is_none() { format!("\n{:1$}:", "", column()) } else { String::new() };
        let range = entry.mark().unwrap_or(old.start)..lines::end(self.text, old.span().end);
        Some(self.splice(range, &format!("{colon}{properties}{head}{comment}{body}")))
    }

    /// Gives an empty document its first value, below its comments.
    fn fill(&self, value: &Draft) -> String {
        let end = lines::from(self.text, 0).find(|line| lines::has_marker(self.text, line.start, "..."));
        let at = end.map_or(self.text.len(), |line| line.start);
        self.splice(at..at, &self.renderer(None).document(value))
    }

    pub fn clear(&self) -> Option<String> {
        let root = self.document.root()?.span();
        let start =
            if lines::begins_line(self.text, root.start) { lines::start(self.text, root.start) } else { return None };
        Some(self.splice(start..lines::next(self.text, root.end), ""))
    }

    pub fn rename(&self, entry: Entry, key: &str) -> Option<String> {
        Some(self.new_key(entry, key)?.apply(self.text))
    }

    pub fn new_key(&self, entry: Entry, key: &str) -> Option<Splice> {
        let old = entry.key()?;
        let mut renderer = self.renderer(Some(entry.parent));
        renderer.habits.key_style = old.style().filter(|&style| style != Style::Omitted).unwrap_or(Style::Plain);
        Some(Splice::new(old.content_span(), renderer.key(key, entry.parent.is_flow())))
    }

    /// Changes the words that differ where they stand, so that a folded text is not folded anew.
    fn retouch(&self, old: Node, value: &Draft) -> Option<String> {
        let (Draft::Text(new), Some(style)) = (value, old.style()) else { return None };
        let (text, span) = (old.as_str()?, old.content_span());
        let change = Splice::between(text, new);
        let spans_lines = lines::end(self.text, span.start) < span.end;
        // One unquoted word might be retyped by another reader than ours.
        let stays_string = style != Style::Plain || new.contains(' ');
        if change.is_empty() || !spans_lines || !stays_string || !change.text.chars().all(is_printable) {
            return None;
        }
        let body = match style {
            Style::Block { .. } => lines::next(self.text, span.start),
            _ => span.start + usize::from(style != Style::Plain),
        };
        // Folding moves only white space, so the other characters count the same in both.
        let in_source = |offset: usize| {
            let is_space = |character: char| matches!(character, ' ' | '\t' | '\r' | '\n');
            let (before, after) = text.split_at(offset);
            let count = before.chars().filter(|&character| !is_space(character)).count();
            let mut marks = self.text[body..span.end].char_indices().filter(|&(_, character)| !is_space(character));
            let spaces = before.len() - before.trim_end_matches(is_space).len();
            let offset = if count == 0 || (spaces > 0 && after.starts_with(|next| !is_space(next))) {
                marks.nth(count)?.0
            } else {
                marks.nth(count - 1).map(|(at, character)| at + character.len_utf8() + spaces)?
            };
            Some(body + offset).filter(|&offset| offset <= span.end && self.text.is_char_boundary(offset))
        };
        let range = in_source(change.range.start)?..in_source(change.range.end)?;
        (range.start <= range.end).then(|| self.splice(range, &change.text))
    }
}
