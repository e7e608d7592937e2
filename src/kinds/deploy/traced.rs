//! A rendered value that knows which field of the Deploy document each part came from.

use serde_json::Value;

use crate::finding::{Finding, Related};
use crate::yaml::{Edit, Path, Segment};

#[derive(Clone, Default)]
pub struct Traced {
    pub content: Content,
    pub origin: Option<Path>,
    /// The value at `origin` is this very one, so a fix for one mends the other.
    pub is_verbatim: bool,
    /// Where its key came from, if that was a field too.
    pub key_origin: Option<Path>,
}

#[derive(Clone, Default)]
pub enum Content {
    /// Not written, though a finding that it is missing can be traced.
    #[default]
    Absent,
    Value(Value),
    Map(Vec<(String, Traced)>),
    List(Vec<Traced>),
}

/// `map!["name" => name, "kind" => "Service"]`
macro_rules! map {
    ($($key:expr => $value:expr),* $(,)?) => {
        Traced::of(Content::Map(vec![$(($key.to_string(), Traced::from($value))),*]))
    };
}
pub(super) use map;

impl From<&str> for Traced {
    fn from(text: &str) -> Self {
        Self::value(text)
    }
}

impl From<Option<Traced>> for Traced {
    fn from(traced: Option<Traced>) -> Self {
        traced.unwrap_or_default()
    }
}

impl FromIterator<Traced> for Traced {
    fn from_iter<I: IntoIterator<Item = Traced>>(items: I) -> Self {
        Self::of(Content::List(items.into_iter().filter(Self::is_written).collect()))
    }
}

impl Traced {
    pub fn of(content: Content) -> Self {
        Self { content, ..Self::default() }
    }

    pub fn value(value: impl Into<Value>) -> Self {
        Self::of(Content::Value(value.into()))
    }

    pub fn traced_to(self, origin: Path) -> Self {
        Self { origin: Some(origin), ..self }
    }

    /// The two mappings as one.
    pub fn and(mut self, more: Self) -> Self {
        if let (Content::Map(own), Content::Map(more)) = (&mut self.content, more.content) {
            own.extend(more);
        }
        self
    }

    /// A collection with nothing in it is left out.
    pub fn is_written(&self) -> bool {
        match &self.content {
            Content::Absent => false,
            Content::Value(_) => true,
            Content::Map(members) => members.iter().any(|(_, member)| member.is_written()),
            Content::List(items) => !items.is_empty(),
        }
    }

    pub fn to_json(&self) -> Value {
        match &self.content {
            Content::Absent => Value::Null,
            Content::Value(value) => value.clone(),
            Content::Map(members) => members
                .iter()
                .filter(|(_, member)| member.is_written())
                .map(|(key, member)| (key, member.to_json()))
                .collect(),
            Content::List(items) => items.iter().map(Self::to_json).collect(),
        }
    }

    /// The field behind a rendered path, and whether its value is the very one there.
    fn source(&self, path: &[Segment], on_key: bool) -> (Path, bool) {
        let child = path.split_first().and_then(|(segment, rest)| match (&self.content, segment) {
            (Content::Map(members), Segment::Key(key)) => {
                Some((&members.iter().rfind(|(other, _)| other == key)?.1, rest))
            }
            (Content::List(items), Segment::Index(index)) => Some((items.get(*index)?, rest)),
            _ => None,
        });
        let own = self.origin.clone().unwrap_or_default();
        match child.map(|(child, rest)| child.source(rest, on_key)).filter(|(path, _)| !path.is_empty()) {
            Some(found) => found,
            None if self.is_verbatim && !(on_key && path.is_empty() && self.key_origin.is_some()) => {
                (own.iter().chain(path).cloned().collect(), true)
            }
            None => (self.key_origin.clone().filter(|_| on_key).unwrap_or(own), false),
        }
    }

    /// Moves a finding about the rendered object to the document.
    pub fn trace(&self, finding: Finding) -> Finding {
        let (path, _) = self.source(&finding.path, finding.is_on_key);
        let edit = |edit: Edit| match (self.source(edit.path(), false), edit) {
            ((path, true), Edit::Set { value, .. }) => Some(Edit::Set { path, value }),
            ((path, true), Edit::Remove { .. }) => Some(Edit::Remove { path }),
            _ => None,
        };
        let fix = finding.fix.and_then(|fix| {
            Some(crate::finding::Fix { edits: fix.edits.into_iter().map(edit).collect::<Option<_>>()?, ..fix })
        });
        let related = finding
            .related
            .into_iter()
            .map(|related| Related { path: self.source(&related.path, false).0, ..related })
            .collect();
        // The message calls the field by its name in the manifest.
        let message = match finding.path.last().and_then(Segment::as_key).zip(path.last().and_then(Segment::as_key)) {
            Some((rendered, own)) if finding.message.starts_with(&format!("`{rendered}` ")) && own != "key" => {
                finding.message.replacen(rendered, own, 1)
            }
            _ => finding.message,
        };
        Finding { path, message, fix, related, is_on_key: false, ..finding }
    }
}
