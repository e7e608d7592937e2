//! What each kind's consumer does beyond its schema.

mod network;

use std::sync::Arc;

use crate::finding::{Finding, Rule};
use crate::form::Knowledge;
use crate::schema::{Kind, Schema};
use crate::yaml::Document;

pub const RULES: &[(&str, &[&[Rule]])] = &[];

/// A document with its surroundings.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub document: &'a Document,
    /// The same document in the file as it was opened.
    pub baseline: Option<&'a Document>,
    /// Every open document, this one included.
    pub open: &'a [Arc<Document>],
}

pub fn knowledge<'a>(schema: Option<&Schema>, context: Context<'a>) -> Box<dyn Knowledge + 'a> {
    match schema.and_then(|schema| schema.kind) {
        Some(Kind::Network) => Box::new(network::Supplied::new(context)),
        _ => Box::new(()),
    }
}

/// Drops the schema's findings that do not hold for a document in this role.
pub fn excuse(schema: &Schema, context: Context, findings: &mut Vec<Finding>) {
    if schema.kind == Some(Kind::Network) {
        network::excuse(context, findings);
    }
}

pub fn check(_schema: &Schema, _context: Context) -> Vec<Finding> {
    Vec::new()
}
