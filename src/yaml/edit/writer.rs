//! Tries ways of writing a change, from the most fitting to the plainest, until one reads right.

use super::Refusal;
use crate::yaml::{Document, Entry, Node, Splice, lines};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    /// Changes only the words that differ inside a string of several lines.
    Retouch,
    Usual,
    /// No new block scalars, which can swallow the comments and blank lines below them.
    Quoted,
    /// Nor any blank line next to the change, for an old block scalar to swallow.
    Tight,
}

/// Writes one change. Its methods give the document's whole new text, or None if they cannot.
pub struct Writer<'a> {
    pub document: &'a Document,
    /// The document's text, with a final line break even if it has none.
    pub text: &'a str,
    pub manner: Manner,
}

impl<'a> Writer<'a> {
    /// None stands for the root, which no entry holds.
    pub fn value_of(&self, holder: Option<Entry<'a>>) -> Option<Node<'a>> {
        holder.map(Entry::value).or(self.document.root())
    }

    /// Puts `text`, whose lines end in LF, in the place of `range`.
    pub fn splice(&self, range: std::ops::Range<usize>, text: &str) -> String {
        let line_break = lines::break_near(self.text, range.start);
        Splice::new(range, text.replace('\n', line_break)).apply(self.text)
    }
}

pub fn attempt(
    document: &Document,
    reads_right: impl Fn(&Document) -> bool,
    write: impl Fn(&Writer) -> Option<String>,
) -> Result<Document, Refusal> {
    let lacks_break = !document.text.is_empty() && !document.text.ends_with(['\n', '\r']);
    let final_break = if lacks_break { lines::break_near(&document.text, document.text.len()) } else { "" };
    let padded = [&document.text, final_break].concat();
    for manner in [Manner::Retouch, Manner::Usual, Manner::Quoted, Manner::Tight] {
        let Some(written) = write(&Writer { document, text: &padded, manner }) else { continue };
        // The missing break stays missing, unless readers would then differ on a new last value.
        let unpadded = lacks_break.then(|| document.reparse(lines::without_break(&written).into()));
        let same_end = |result: &Document| {
            result
                .unterminated_block()
                .is_none_or(|new| document.unterminated_block().is_some_and(|old| old.source() == new.source()))
        };
        let others = [strip_last_block(document, &written), Some(written)].into_iter().flatten();
        let mut candidates = unpadded.filter(same_end).into_iter().chain(others.map(|text| document.reparse(text)));
        if let Some(result) = candidates.find(&reads_right) {
            return Ok(result);
        }
    }
    Err(Refusal::Inexact)
}

/// To PyYAML an unterminated block scalar has no final break. Once text follows it, its header must say so.
fn strip_last_block(document: &Document, written: &str) -> Option<String> {
    let source = document.unterminated_block().filter(|_| document.depends_on_final_break())?.source();
    let stripped = format!("{}-{}", &source[..1], source[1..].trim_start_matches('+'));
    lines::without_break(written).rsplit_once(source).map(|(before, after)| [before, &stripped, after].concat())
}
