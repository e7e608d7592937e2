//! Schemas of every origin as one model, and which schema a document has.

mod builtin;
mod catalog;
mod fit;
mod import;
mod resolve;
mod shape;
mod types;

use std::sync::Arc;

use serde_json::Value;

pub use builtin::{Kind, Starter};
pub use catalog::{Catalog, Choice, Reason};
pub use import::is_schema;
pub use resolve::{Resource, Sub, subschemas_mut};
pub use shape::{Fork, Shape};
pub use types::Types;

/// Whose reading of a schema applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavor {
    /// JSON Schema as specified.
    Plain,
    /// A null means "not set", and defaults are filled in before anything is required.
    Kubernetes,
}

#[derive(Debug)]
pub struct Schema {
    /// What a user picks it by: a built-in kind's name, or the name of the file that brought it.
    pub id: String,
    pub title: String,
    pub flavor: Flavor,
    pub kind: Option<Kind>,
    pub root: Arc<Resource>,
    /// The other files that its `$ref`s may name.
    pub library: Vec<Arc<Resource>>,
}

impl Schema {
    pub fn json(&self) -> &Value {
        &self.root.json
    }
}
