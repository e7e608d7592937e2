//! Places in a document. Keys may hold dots and slashes, so a path is never a joined string.

use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Segment {
    Index(usize),
    Key(String),
}

impl Segment {
    pub fn as_key(&self) -> Option<&str> {
        match self {
            Self::Key(key) => Some(key),
            Self::Index(_) => None,
        }
    }

    pub fn as_index(&self) -> Option<usize> {
        match self {
            Self::Index(index) => Some(*index),
            Self::Key(_) => None,
        }
    }
}

impl From<&str> for Segment {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

impl From<usize> for Segment {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl fmt::Display for Segment {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key) => out.write_str(key),
            Self::Index(index) => index.fmt(out),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Path(Vec<Segment>);

impl Path {
    pub const ROOT: Self = Self(Vec::new());

    pub fn of_keys(keys: &[&str]) -> Self {
        keys.iter().map(|&key| key.into()).collect()
    }

    pub fn join(&self, segment: impl Into<Segment>) -> Self {
        self.iter().cloned().chain([segment.into()]).collect()
    }

    pub fn push(&mut self, segment: impl Into<Segment>) {
        self.0.push(segment.into());
    }

    pub fn pop(&mut self) {
        self.0.pop();
    }

    /// The root is its own parent.
    pub fn parent(&self) -> Self {
        self.prefix(self.len().saturating_sub(1))
    }

    pub fn prefix(&self, length: usize) -> Self {
        Self(self.0[..length].to_vec())
    }

    /// The RFC 6901 JSON Pointer.
    pub fn pointer(&self) -> String {
        let mut pointer = String::new();
        for segment in self.iter() {
            pointer.push('/');
            pointer += &segment.to_string().replace('~', "~0").replace('/', "~1");
        }
        pointer
    }

    /// The unescaped tokens of a JSON Pointer. Only a document can tell which are list indexes.
    pub(super) fn pointer_tokens(pointer: &str) -> Option<impl Iterator<Item = String>> {
        let tokens = pointer.split('/').skip(1);
        (pointer.is_empty() || pointer.starts_with('/'))
            .then(|| tokens.map(|token| token.replace("~1", "/").replace("~0", "~")))
    }
}

impl Deref for Path {
    type Target = [Segment];

    fn deref(&self) -> &[Segment] {
        &self.0
    }
}

impl std::borrow::Borrow<[Segment]> for Path {
    fn borrow(&self) -> &[Segment] {
        self
    }
}

impl FromIterator<Segment> for Path {
    fn from_iter<I: IntoIterator<Item = Segment>>(segments: I) -> Self {
        Self(segments.into_iter().collect())
    }
}

/// For people: `spec › clusters › 0`.
impl fmt::Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, segment) in self.iter().enumerate() {
            write!(out, "{}{segment}", if index == 0 { "" } else { " › " })?;
        }
        Ok(())
    }
}
