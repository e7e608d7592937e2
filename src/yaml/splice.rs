//! The one kind of change that a text undergoes.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

impl Splice {
    pub fn new(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }

    /// The smallest splice that turns `old` into `new`. It never cuts a character or a CRLF.
    pub fn between(old: &str, new: &str) -> Self {
        let head = common_head(old, new);
        let tail = common_tail(&old[head..], &new[head..]);
        Self::new(head..old.len() - tail, &new[head..new.len() - tail])
    }

    /// The same, but of several that are equally small the first in the text, not the last.
    pub(super) fn earliest_between(old: &str, new: &str) -> Self {
        let tail = common_tail(old, new);
        Self::between(&old[..old.len() - tail], &new[..new.len() - tail])
    }

    pub fn is_empty(&self) -> bool {
        self.range.is_empty() && self.text.is_empty()
    }

    pub fn apply(&self, text: &str) -> String {
        [&text[..self.range.start], &self.text, &text[self.range.end..]].concat()
    }

    /// The splice that undoes this one, given the text before it.
    pub fn inverse(&self, before: &str) -> Self {
        Self::new(self.range.start..self.range.start + self.text.len(), &before[self.range.clone()])
    }
}

/// As `==`, which in WebAssembly goes byte by byte.
pub fn is_same_text(a: &str, b: &str) -> bool {
    a.len() == b.len() && (std::ptr::eq(a, b) || common_prefix(a.as_bytes(), b.as_bytes()) == a.len())
}

fn can_cut(text: &str, at: usize) -> bool {
    text.is_char_boundary(at) && !(text[..at].ends_with('\r') && text[at..].starts_with('\n'))
}

fn common_head(a: &str, b: &str) -> usize {
    let most = common_prefix(a.as_bytes(), b.as_bytes());
    (0..=most).rfind(|&head| can_cut(a, head) && can_cut(b, head)).unwrap_or(0)
}

fn common_tail(a: &str, b: &str) -> usize {
    let most = common_suffix(a.as_bytes(), b.as_bytes());
    (0..=most).rfind(|&tail| can_cut(a, a.len() - tail) && can_cut(b, b.len() - tail)).unwrap_or(0)
}

// Whole words are compared first: this runs over the file on every key press.

fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let words = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
    let same = 8 * words.take_while(|(a, b)| a == b).count();
    same + a[same..].iter().zip(&b[same..]).take_while(|(a, b)| a == b).count()
}

fn common_suffix(a: &[u8], b: &[u8]) -> usize {
    let words = a.as_rchunks::<8>().1.iter().rev().zip(b.as_rchunks::<8>().1.iter().rev());
    let same = 8 * words.take_while(|(a, b)| a == b).count();
    let bytes = a[..a.len() - same].iter().rev().zip(b[..b.len() - same].iter().rev());
    same + bytes.take_while(|(a, b)| a == b).count()
}
