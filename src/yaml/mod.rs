//! YAML text as a tree with spans, and edits that change only their own bytes. Knows no schema.

mod builder;
mod comments;
mod dialect;
mod edit;
mod hazards;
mod lines;
mod members;
mod parse;
mod path;
mod position;
mod reparse;
mod source;
mod splice;
mod syntax_error;
mod template;
mod tree;

pub use builder::{MAX_DEPTH, MAX_EXPANDED_NODES};
pub use dialect::{Dialect, Scalar};
pub use edit::{Edit, KeyOrder, Refusal, insertion_point};
pub use hazards::{Hazard, HazardKind};
pub use members::Member;
pub use path::{Path, Segment};
pub use position::{EditorPosition, Position};
pub use source::{MAX_BYTES, Source, Unreadable, decode};
pub use splice::{Splice, is_same_text};
pub use syntax_error::SyntaxError;
pub use tree::{Document, Entry, Node};
