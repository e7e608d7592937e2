//! Which comments belong to which entry. They move, copy and go with it, and the form shows them.

use std::ops::Range;

use super::tree::Style;
use super::{Document, Entry, Source, Splice, lines};

impl<'a> Entry<'a> {
    /// The entry's whole lines, with the comments directly above it at its own indentation and
    /// those below it that are indented further. `text` is the document's, perhaps with a final break.
    pub(super) fn lines(self, text: &str) -> Range<usize> {
        let above = self.lines_above(text).last().map(|line| line.start);
        let own = lines::start(text, self.span().start);
        // Comments at the very top of a document speak of the whole of it.
        let is_header =
            |start: usize| lines::previous(text, start).is_none_or(|line| lines::has_marker(text, line.start, "---"));
        above.filter(|&start| !is_header(start)).unwrap_or(own)..self.lines_end(text)
    }

    fn lines_end(self, text: &str) -> usize {
        let (column, own_end) = (self.column(), lines::next(text, self.span().end));
        let deeper =
            |line: &Range<usize>| lines::is_comment(&text[line.clone()]) && lines::indent(&text[line.clone()]) > column;
        lines::from(text, own_end).take_while(deeper).last().map_or(own_end, |line| lines::next(text, line.end))
    }

    /// From the nearest upwards.
    fn lines_above(self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let start = self.span().start;
        let floor = self.index.checked_sub(1).map_or(0, |previous| self.parent.entry(previous).lines_end(text));
        let column = self.column();
        let nearest = lines::begins_line(text, start).then(|| lines::previous(text, start - column)).flatten();
        std::iter::successors(nearest, |line| lines::previous(text, line.start)).take_while(move |line| {
            line.start >= floor
                && lines::is_comment(&text[line.clone()])
                && lines::indent(&text[line.clone()]) == column
        })
    }

    /// The comment on the line where the value starts, with the white space before it.
    pub(super) fn comment_beside(self) -> Option<&'a str> {
        let text = &self.parent.document.text;
        let value = self.value();
        let content = value.content_span();
        let after = match value.style() {
            Some(Style::Block { .. }) => {
                content.start + value.source().find([' ', '\t', '\r', '\n']).unwrap_or(content.len())
            }
            _ if value.is_block_collection() => {
                let properties = text[value.start..content.start].split(['#', '\r', '\n']).next()?.trim_end();
                if properties.is_empty() { self.mark()? } else { value.start + properties.len() }
            }
            _ => content.end,
        };
        let rest = &text[after..lines::end(text, after)];
        let rest = rest.strip_prefix(',').unwrap_or(rest);
        lines::is_comment(rest).then_some(rest)
    }

    /// The comments above and beside the entry, without their `#`.
    pub fn comment(self) -> Option<String> {
        let text = &self.parent.document.text;
        // Looking for line starts along one very long line would take time for nothing.
        let is_first_on_line = lines::begins_line(text, self.span().start);
        if self.parent.is_flow() && !is_first_on_line {
            return None;
        }
        let mut comments: Vec<_> = self.lines_above(text).map(|line| &text[line]).collect();
        comments.reverse();
        let said = comments.into_iter().chain(self.comment_beside()).map(comment_text);
        let said: Vec<_> = said.filter(|line| !line.is_empty() && !line.starts_with("yaml-language-server:")).collect();
        (!said.is_empty()).then(|| said.join("\n"))
    }
}

impl Document {
    /// The comments before the document's content, without their `#`.
    pub fn header_comments(&self) -> impl Iterator<Item = &str> {
        let end = self.root().map_or(self.text.len(), |root| root.start);
        let header = lines::from(&self.text[..end], 0).map(|line| self.text[line].trim_start_matches("---"));
        header.filter(|line| lines::is_comment(line)).map(comment_text)
    }
}

impl Source {
    /// What adds this comment right above a document's content, or removes it from its header.
    pub fn header_comment(&self, index: usize, comment: &str, is_wanted: bool) -> Option<Splice> {
        let (document, start) = (self.document(index)?, self.range_of(index).start);
        let text = document.text();
        let content = document.root().map_or(text.len(), |root| root.start);
        let found = lines::from(&text[..content], 0).find(|line| comment_text(&text[line.clone()]) == comment);
        let (range, new) = match (found, is_wanted) {
            (Some(line), false) => (line.start..lines::next(text, line.start), String::new()),
            (None, true) => {
                let at = lines::start(text, content);
                (at..at, format!("# {comment}{}", lines::break_near(text, at)))
            }
            _ => return None,
        };
        Some(Splice { range: start + range.start..start + range.end, text: new })
    }
}

fn comment_text(comment: &str) -> &str {
    comment.trim().trim_start_matches('#').trim_start()
}
