//! A schema and a document as fields and widgets, in plain data, and what the user can do to them.

mod assist;
mod build;
mod command;
pub mod embedded;
mod field;
mod group;
mod labels;
mod offers;
mod outline;
mod search;
pub mod secrecy;
mod state;
mod typing;
mod widget;

use serde_json::Value;

pub use assist::{Completion, complete};
pub use command::{Command, Plan};
pub use field::{Body, Branches, Choice, Field, Group, Input, Layout, Origin, RowId};
pub use labels::display;
pub use offers::{Action, Offer};
pub use outline::{Heading, outline, title, trail};
pub use search::{Hit, MAX_HITS};
pub use secrecy::is_secret_name;
pub use state::FormState;

use self::secrecy::Under;
use crate::schema::{Schema, Shape, Types};
use crate::yaml::{Document, Node, Path, Segment};

/// A value that applies where the document sets none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inherited {
    /// Null where only its origin is known.
    pub value: Value,
    /// "from defaults"
    pub origin: String,
    /// Setting any part of it replaces all of it.
    pub is_whole: bool,
}

/// What a kind knows beyond its schema.
pub trait Knowledge {
    fn inherited(&self, _path: &[Segment]) -> Option<Inherited> {
        None
    }

    /// A few words on what the value works out to.
    fn aside(&self, _path: &[Segment]) -> Option<String> {
        None
    }
}

impl Knowledge for () {}

#[derive(Clone, Copy)]
pub struct Form<'a> {
    pub document: &'a Document,
    pub schema: Option<&'a Schema>,
    pub knowledge: &'a dyn Knowledge,
}

impl<'a> Form<'a> {
    pub fn shape_at(self, path: &[Segment], state: &FormState) -> Shape<'a> {
        let mut node = self.document.root();
        let mut shape = Shape::root(self.schema, node, state.branches(&[]));
        for (depth, segment) in path.iter().enumerate() {
            node = node.and_then(|node: Node| node.child(segment));
            shape = shape.child(segment, node, state.branches(&path[..=depth]));
        }
        shape
    }

    /// Reads a JSON Pointer. Where nothing is set yet, the schema says what would be a list.
    pub fn path_of(self, pointer: &str, state: &FormState) -> Option<Path> {
        let mut path = Path::ROOT;
        for segment in self.document.path_of(pointer)?.iter() {
            let is_new_list = || {
                self.document.get(&path).is_none_or(Node::is_null)
                    && self.shape_at(&path, state).likely_types().has(Types::LIST)
            };
            let segment =
                if matches!(segment.as_key(), Some("0" | "-")) && is_new_list() { 0.into() } else { segment.clone() };
            path.push(segment);
        }
        Some(path)
    }

    /// Whether a value is to be masked, and kept out of findings.
    pub fn is_secret(self, path: &Path, shape: &Shape) -> bool {
        let mut segments = path.iter();
        let parents: Vec<_> =
            std::iter::successors(self.document.root(), |node| node.child(segments.next()?)).collect();
        let key_at = |depth: usize| Some((parents.get(depth).copied(), path.get(depth)?.as_key()?));
        let in_secret_data = (0..path.len())
            .filter_map(key_at)
            .any(|(map, key)| map.is_some_and(|map| secrecy::is_secret_data(map, key)))
            || key_at(0).is_some_and(|(_, key)| secrecy::is_secret_section(self.document, key));
        // An item of a list goes by the list's key.
        let by_name =
            path.iter().rposition(|segment| segment.as_key().is_some()).is_some_and(|depth| match key_at(depth) {
                Some((Some(map), key)) => {
                    let above = path[..depth]
                        .last()
                        .map_or(Under::Root, |above| above.as_key().map_or(Under::List, Under::Key));
                    secrecy::is_named_secret(map, above, key)
                }
                place => place.is_some_and(|(_, key)| is_secret_name(key)),
            });
        secrecy::is_marked_secret(shape) || in_secret_data || (by_name && shape.types().has(Types::STRING))
    }

    /// For [`crate::yaml::KeyOrder`].
    pub fn key_order(self, path: &[Segment], state: &FormState) -> Vec<String> {
        self.shape_at(path, state).properties().into_iter().map(Into::into).collect()
    }
}
