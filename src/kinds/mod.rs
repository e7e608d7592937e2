//! What each kind's consumer does beyond its schema: rules, effective values, pictures and outputs.

mod at;
mod container;
mod deploy;
mod elasticsearch;
mod environment;
mod judge;
mod kubernetes;
mod network;
mod overview;
pub mod role;

use std::sync::Arc;

use self::at::At;
pub use self::container::{Imported, import_terraform, is_terraform};
use self::judge::Judge;
pub use self::kubernetes::DROPPED_FIELD;
pub use self::overview::{Clock, Figure, Output, Overview, Picture, Target, Tile, Tone};
pub use self::role::{Role, is_marked_partial};
use crate::finding::{Finding, Rule};
use crate::form::Knowledge;
use crate::schema::{Flavor, Kind, Schema};
use crate::yaml::Document;

pub const RULES: &[(&str, &[&[Rule]])] = &[
    ("Environment", environment::RULES),
    ("Deploy", &[deploy::RULES]),
    ("Network", network::RULES),
    ("Elasticsearch", elasticsearch::RULES),
    ("Containers, wherever they stand", kubernetes::CONTAINER_RULES),
    ("Kubernetes objects, those that Deploy renders included", kubernetes::OBJECT_RULES),
];

/// A document with its surroundings.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub document: &'a Document,
    /// The same document in the file as it was opened.
    pub baseline: Option<&'a Document>,
    /// The documents of its file, and of all open files. It is among both.
    pub file: &'a [Arc<Document>],
    pub open: &'a [Arc<Document>],
    pub role: &'a Role,
}

impl<'a> Context<'a> {
    pub fn among(document: &'a Document, open: &'a [Arc<Document>]) -> Self {
        Self { document, baseline: None, file: &[], open, role: &Role::Whole }
    }
}

pub fn knowledge<'a>(schema: Option<&Schema>, context: Context<'a>) -> Box<dyn Knowledge + 'a> {
    match (schema.map(|schema| (schema.kind, schema.flavor)), context.role) {
        (_, Role::Override(file, defaults)) => Box::new(role::ChartDefaults(file, defaults)),
        (Some((Some(Kind::Environment), _)), _) => Box::new(environment::Defaults(context.document)),
        (Some((_, Flavor::Deckhand)), _) => Box::new(network::Supplied::new(context)),
        _ => Box::new(()),
    }
}

/// Drops the schema's findings that do not hold once other documents have had their say.
pub fn excuse(schema: &Schema, context: Context, findings: &mut Vec<Finding>) {
    if schema.flavor == Flavor::Deckhand {
        network::excuse(context, findings);
    }
}

pub fn check(schema: &Schema, context: Context) -> Vec<Finding> {
    let mut judge = Judge::default();
    let (root, old) = (At::root(context.document), context.baseline.map(At::root));
    match schema.kind {
        Some(Kind::Environment) => environment::check(&mut judge, &root, old.as_ref()),
        Some(Kind::Deploy) => deploy::check(&mut judge, &root, old.as_ref()),
        Some(Kind::Network) => network::check(&mut judge, context),
        Some(Kind::Elasticsearch) => elasticsearch::check(&mut judge, &root, old.as_ref()),
        Some(Kind::Container) => kubernetes::container(&mut judge, &root, &kubernetes::Setting::default()),
        None if schema.flavor == Flavor::BuiltIn => {
            kubernetes::object(&mut judge, &root, old.as_ref());
            kubernetes::references(&mut judge, context);
        }
        None if schema.flavor.is_kubernetes() => kubernetes::custom(&mut judge, &root),
        None => {}
    }
    judge.findings
}

pub fn pictures(schema: &Schema, context: Context, clock: Clock) -> Vec<Picture> {
    let root = At::root(context.document);
    match schema.kind {
        Some(Kind::Environment) => environment::pictures(&root, clock),
        Some(Kind::Deploy) => deploy::picture(&root).into_iter().collect(),
        Some(Kind::Network) => network::pictures(context),
        Some(Kind::Elasticsearch) => elasticsearch::picture(&root).into_iter().collect(),
        _ => Vec::new(),
    }
}

pub fn output(schema: &Schema, document: &Document) -> Option<Output> {
    match schema.kind? {
        Kind::Deploy => Some(deploy::output(&At::root(document))),
        Kind::Container => Some(container::output(&At::root(document))),
        _ => None,
    }
}
