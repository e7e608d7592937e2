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
        let can_cut = |text: &str, at: usize| {
            text.is_char_boundary(at) && !(text[..at].ends_with('\r') && text[at..].starts_with('\n'))
        };
        let mut head = common_prefix(old.as_bytes(), new.as_bytes());
        while !(can_cut(old, head) && can_cut(new, head)) {
            head -= 1;
        }
        let mut tail = common_suffix(&old.as_bytes()[head..], &new.as_bytes()[head..]);
        while !(can_cut(old, old.len() - tail) && can_cut(new, new.len() - tail)) {
            tail -= 1;
        }
        Self::new(head..old.len() - tail, &new[head..new.len() - tail])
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
