//! A file's text with its documents. Each document is parsed alone, so a broken one harms no other.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::{Document, Edit, KeyOrder, Refusal, Splice, edit, is_same_text, lines};

pub const MAX_BYTES: usize = 16 << 20;
const BOM: char = '\u{feff}';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    TooLarge,
    NotUtf8,
}

impl fmt::Display for Unreadable {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => write!(out, "The file is larger than {} MiB, which is the limit.", MAX_BYTES >> 20),
            Self::NotUtf8 => write!(out, "The file is not UTF-8 text. Save it as UTF-8 and try again."),
        }
    }
}

pub fn decode(bytes: Vec<u8>) -> Result<String, Unreadable> {
    if bytes.len() > MAX_BYTES {
        return Err(Unreadable::TooLarge);
    }
    String::from_utf8(bytes).map_err(|_| Unreadable::NotUtf8)
}

#[derive(Clone, Debug)]
struct Part {
    start: usize,
    document: Arc<Document>,
    /// While it is broken, its last state that parsed, from which the next is read.
    last_sound: Option<Arc<Document>>,
}

#[derive(Debug)]
pub struct Source {
    text: String,
    /// Empty documents are left out, as kubectl skips them, unless there is no other.
    parts: Vec<Part>,
    template: Option<usize>,
    pub(super) line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    pub fn new(text: impl Into<String>) -> Self {
        Self::reusing(text.into(), &[])
    }

    /// For a page that must not freeze. `pause` is called now and then, with how many bytes are read.
    pub async fn read_in_turns(text: String, mut pause: impl AsyncFnMut(usize)) -> Self {
        let mut parts = Vec::new();
        for Range { start, end } in document_ranges(&text) {
            pause(start).await;
            let document = Document::parse_in_turns(&text[start..end], async |read| pause(start + read).await).await;
            parts.push(Part { start, document: Arc::new(document), last_sound: None });
        }
        Self::of_parts(text, parts)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Never none: a file without content has one empty document.
    pub fn documents(&self) -> impl DoubleEndedIterator<Item = &Arc<Document>> + ExactSizeIterator {
        self.parts.iter().map(|part| &part.document)
    }

    pub fn document(&self, index: usize) -> Option<&Arc<Document>> {
        Some(&self.parts.get(index)?.document)
    }

    /// Where a document's own text lies in the file's.
    pub fn range_of(&self, index: usize) -> Range<usize> {
        let part = &self.parts[index];
        part.start..part.start + part.document.text.len()
    }

    pub fn document_at(&self, offset: usize) -> usize {
        self.parts.partition_point(|part| part.start <= offset).saturating_sub(1)
    }

    /// Where the first template action stands, if the file is a Go or Jinja template.
    pub fn template(&self) -> Option<usize> {
        self.template
    }

    pub fn spliced(&self, splice: &Splice) -> Self {
        Self::reusing(splice.apply(&self.text), &self.parts)
    }

    /// Whether every document parses.
    pub fn is_sound(&self) -> bool {
        self.template.is_none() && self.documents().all(|document| document.error().is_none())
    }

    /// What puts a document's text after all the others.
    pub fn appending(&self, document: &str) -> Splice {
        let end = self.text.len();
        let line_break = lines::break_near(&self.text, end);
        let is_open = end > self.origin() && !self.text.ends_with(['\n', '\r']);
        let marker = if self.documents().all(|document| document.is_empty()) { "" } else { "---\n" };
        // A document without content would not count as one.
        let content = if document.is_empty() { "{}\n" } else { document };
        Splice::new(end..end, format!("{}{marker}{content}", if is_open { "\n" } else { "" }).replace('\n', line_break))
    }

    /// What removes a document, and no marker that the others need.
    pub fn removing(&self, index: usize) -> Splice {
        let mut range = self.range_of(index);
        let starts_bare = !lines::has_marker(&self.text, range.start, "---");
        if index == 0
            && starts_bare
            && lines::from(&self.text, range.end).next().is_some_and(|line| &self.text[line] == "---")
        {
            range.end = lines::next(&self.text, range.end);
        }
        Splice::new(range, "")
    }

    /// The file after an edit to one document, which is known to read as intended.
    pub fn edited(&self, index: usize, edit: &Edit, order: KeyOrder) -> Result<Self, Refusal> {
        let document = self.document(index).ok_or(Refusal::NoSuchPlace)?;
        if self.template.is_some() {
            return Err(Refusal::Template);
        }
        let edited = edit::apply(document, edit, order)?;
        let text = Splice::new(self.range_of(index), edited.text()).apply(&self.text);
        if text.len() > MAX_BYTES {
            return Err(Refusal::TooLarge);
        }
        let mut parts = self.parts.clone();
        parts[index].document = edited;
        Ok(Self::reusing(text, &parts))
    }

    /// Takes the documents that have not changed from `earlier`.
    fn reusing(text: String, earlier: &[Part]) -> Self {
        let ranges = document_ranges(&text);
        let part = |(index, range): (usize, &Range<usize>)| {
            let own = &text[range.clone()];
            let from_start = earlier.get(index);
            let from_end = (earlier.len() + index).checked_sub(ranges.len()).map(|index| &earlier[index]);
            if let Some(same) =
                from_start.into_iter().chain(from_end).find(|part| is_same_text(&part.document.text, own))
            {
                return Part { start: range.start, ..same.clone() };
            }
            let before = from_start.map(|part| part.last_sound.as_ref().unwrap_or(&part.document));
            let document = before.map_or_else(|| Document::parse(own.into()), |before| before.reparse(own.into()));
            let last_sound = before.filter(|_| document.error.is_some()).cloned();
            Part { start: range.start, document: Arc::new(document), last_sound }
        };
        let parts = ranges.iter().enumerate().map(part).collect();
        Self::of_parts(text, parts)
    }

    fn of_parts(text: String, parts: Vec<Part>) -> Self {
        let template = parts.iter().find_map(|part| Some(part.start + part.document.template_action()?));
        Self { text, parts, template, line_starts: OnceLock::new() }
    }

    /// The text starts after the byte-order mark, if there is one.
    pub(super) fn origin(&self) -> usize {
        origin(&self.text)
    }
}

fn origin(text: &str) -> usize {
    if text.starts_with(BOM) { BOM.len_utf8() } else { 0 }
}

fn document_ranges(text: &str) -> Vec<Range<usize>> {
    let mut ranges = split(text);
    let last = ranges.last().cloned();
    ranges.retain(|range| has_content(&text[range.clone()]));
    if ranges.is_empty() {
        ranges.extend(last);
    }
    ranges
}

/// Cuts at document markers. Comments and directives before a `---` stay with what follows.
fn split(text: &str) -> Vec<Range<usize>> {
    let mut start = origin(text);
    let origin = start;
    let find = |marker: &'static str| {
        memchr::memmem::find_iter(text.as_bytes(), marker).filter(move |&at| {
            (at == origin || text[..at].ends_with(['\n', '\r'])) && lines::has_marker(text, at, marker)
        })
    };
    let mut markers: Vec<_> = find("---").chain(find("...")).collect();
    markers.sort_unstable();
    let mut ranges = Vec::new();
    for at in markers {
        let is_preamble =
            |line: Range<usize>| line.start >= at || skippable(&text[line.clone()]) || text[line].starts_with('%');
        let end = match text.as_bytes()[at] {
            b'.' => lines::next(text, at),
            _ if lines::from(text, start).take_while(|line| line.start < at).all(is_preamble) => continue,
            _ => at,
        };
        ranges.push(start..end);
        start = end;
    }
    if start < text.len() || ranges.is_empty() {
        ranges.push(start..text.len());
    }
    ranges
}

fn skippable(line: &str) -> bool {
    lines::is_blank(line) || lines::is_comment(line)
}

fn has_content(document: &str) -> bool {
    lines::from(document, 0).any(|line| {
        let is_marker = ["---", "..."].iter().any(|marker| lines::has_marker(document, line.start, marker));
        !skippable(&document[line.start + if is_marker { 3 } else { 0 }..line.end])
    })
}
