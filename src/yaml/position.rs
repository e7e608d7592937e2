//! The one place where paths, byte offsets, lines and columns, and UTF-16 positions are converted.

use std::ops::Range;

use super::tree::Style;
use super::{Document, Entry, Path, Segment, Source, Splice, lines};

/// For people and CI: both count from 1, and a column counts characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// For the text pane, which has no byte-order mark and no CRs: both count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct EditorPosition {
    pub line: usize,
    pub utf16: usize,
}

impl Source {
    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text().as_bytes();
            let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            [self.origin()].into_iter().chain(breaks.map(|at| at + 1)).map(|start| start as u32).collect()
        })
    }

    /// The line's index, and its text up to `offset`.
    fn line_before(&self, offset: usize) -> (usize, &str) {
        let offset = offset.max(self.origin());
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start as usize <= offset) - 1;
        (line, &self.text()[starts[line] as usize..offset])
    }

    pub fn position(&self, offset: usize) -> Position {
        let (line, before) = self.line_before(offset);
        Position { line: line + 1, column: before.chars().count() + 1 }
    }

    pub fn editor_position(&self, offset: usize) -> EditorPosition {
        let (line, before) = self.line_before(offset);
        EditorPosition { line, utf16: before.encode_utf16().count() }
    }

    pub fn offset(&self, position: EditorPosition) -> usize {
        let text = self.text();
        let start = self.line_starts().get(position.line).map_or(text.len(), |&start| start as usize);
        let mut units = 0;
        let before = text[start..lines::end(text, start)].chars().take_while(|character| {
            units += character.len_utf16();
            units <= position.utf16
        });
        start + before.map(char::len_utf8).sum::<usize>()
    }

    /// The text as the pane shows it.
    pub fn editor_text(&self) -> &str {
        &self.text()[self.origin()..]
    }

    /// What typing in the pane does to the file: new lines get their neighbours' line ends.
    pub fn typed(&self, range: Range<EditorPosition>, text: &str) -> Splice {
        let range = self.offset(range.start)..self.offset(range.end);
        let line_break = lines::break_near(self.text(), range.start);
        Splice::new(range, text.replace('\n', line_break))
    }

    /// The document and the path at the caret. A caret in the indentation means the line's first key.
    pub fn place_at(&self, offset: usize) -> (usize, Path) {
        let index = self.document_at(offset);
        let document = self.document(index).expect("there is always a document");
        let text = document.text();
        let mut offset = offset.saturating_sub(self.range_of(index).start).min(text.len());
        if lines::begins_line(text, offset) {
            offset = lines::skip_trivia(text, offset);
        }
        (index, document.path_at(offset))
    }

    /// What to mark for a path: see [`Document::locate`].
    pub fn locate(&self, document: usize, path: &[Segment], on_key: bool) -> Range<usize> {
        let Some(found) = self.document(document) else { return 0..0 };
        let (start, range) = (self.range_of(document).start, found.locate(path, on_key));
        start + range.start..start + range.end
    }
}

impl Document {
    /// A one-line value itself, otherwise its key or first line. A path that does not exist gives its
    /// nearest parent's key, and an inherited value gives the place where it is written.
    fn locate(&self, path: &[Segment], on_key: bool) -> Range<usize> {
        let Some(root) = self.root() else { return 0..0 };
        let mut nearest: Option<Entry> = None;
        let found = path.iter().map_while(|segment| {
            let entry = nearest.map_or(root, Entry::value).child_entry(segment)?;
            nearest = Some(entry);
            Some(())
        });
        let is_exact = found.count() == path.len();
        let first_line = |range: Range<usize>| range.start..range.end.min(lines::end(&self.text, range.start));
        let Some(entry) = nearest else { return first_line(root.content_span()) };
        let value = entry.value();
        let is_short = !value.is_block_collection() && value.style() != Some(Style::Omitted);
        match entry.key() {
            Some(key) if on_key || !is_exact || !is_short => first_line(key.content_span()),
            None if value.style() == Some(Style::Omitted) => entry.span(),
            _ => first_line(value.content_span()),
        }
    }
}
