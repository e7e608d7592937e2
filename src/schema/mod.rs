//! Schemas of every origin as one model, and which schema a document has.

mod builtin;
mod catalog;
mod custom;
mod fit;
mod graft;
mod import;
pub mod kubernetes;
mod resolve;
mod shape;
mod structural;
mod types;
mod unserved;

use std::sync::Arc;

use serde_json::Value;

pub use builtin::{Kind, Starter};
pub use catalog::{Catalog, Choice, Listing, Reason};
pub use import::{brings_schemas, is_schema};
pub use resolve::{Resource, Sub, subschemas_mut};
pub use shape::{Fork, Shape};
pub use types::Types;
pub use unserved::Unserved;

/// Whose reading of a schema applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavor {
    /// JSON Schema as specified.
    Plain,
    /// As Plain, for a document that layers and substitutions complete.
    Deckhand,
    /// An operator's: a null means "not set", and what has a default is not required.
    Operator,
    /// One of the API server's own kinds: as Operator, and Go cannot tell `""` from "not set".
    BuiltIn,
    /// A CRD's: nulls are pruned and defaults filled in before anything is checked.
    Custom {
        /// The server then ignores `status` on apply.
        has_status: bool,
    },
}

impl Flavor {
    pub fn is_kubernetes(self) -> bool {
        !matches!(self, Self::Plain | Self::Deckhand)
    }
}

#[derive(Debug)]
pub struct Schema {
    /// What a user picks it by: `environment`, `apps/v1/Deployment`, or the name of the file that brought it.
    pub id: String,
    pub title: String,
    pub flavor: Flavor,
    pub kind: Option<Kind>,
    pub root: Arc<Resource>,
    /// The other files that its `$ref`s may name, besides Kubernetes' definitions.
    pub library: Vec<Arc<Resource>>,
}

impl Schema {
    pub fn json(&self) -> &Value {
        &self.root.json
    }

    pub fn uses_kubernetes(&self) -> bool {
        self.flavor.is_kubernetes() && self.kind != Some(Kind::Deploy)
    }

    fn marks_secrets(&self) -> bool {
        [&self.root].into_iter().chain(&self.library).any(|file| file.marks_secrets())
    }

    /// Every file that a `$ref` may name, its own first.
    pub fn resources(&self) -> impl Iterator<Item = &Arc<Resource>> {
        let definitions = self.uses_kubernetes().then(kubernetes::definitions).flatten();
        [&self.root].into_iter().chain(&self.library).chain(definitions)
    }
}

/// `apps/v1/Deployment` or a Deckhand `schema`, if the document says what it is.
pub fn envelope(document: &crate::yaml::Document) -> Option<String> {
    match (document.str_at(&["apiVersion"]), document.str_at(&["kind"])) {
        (Some(version), Some(kind)) => Some(format!("{version}/{kind}")),
        _ => document.str_at(&["schema"]).map(Into::into),
    }
}
