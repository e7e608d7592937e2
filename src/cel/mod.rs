//! A CRD's `x-kubernetes-validations`, run as the API server runs them.
//!
//! The interpreter is our own because the `cel` crate counts only iterations, so that a rule can
//! still fill the memory, and has timestamps only together with the whole time zone database.

mod declared;
mod eval;
mod lex;
mod library;
mod meter;
mod operators;
mod parse;
mod reads;
mod syntax;
mod typed;
mod validation;
mod value;
mod walk;

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::Value as Json;

pub use self::declared::{Gives, Mistake, Scope};
use self::library::Patterns;
use self::parse::Unparsed;
use self::syntax::Program;
pub use self::typed::is_reserved;
use crate::finding::{Finding, rules};

rules! {
    FAILED = Error("cel", "The value passes the CRD's `x-kubernetes-validations`.");
    TRANSITION = Warning("cel-transition", "The change since the file was opened is one that the CRD's rules allow.");
    NOT_RUN = Note("cel-not-run", "A rule of the CRD cannot be run here, so only the cluster will judge it.");
}

/// Keeps rules from one check to the next. Each is compiled when a document first reaches it.
#[derive(Default)]
pub struct Programs {
    compiled: Compiled,
    patterns: Patterns,
}

impl Programs {
    /// `value` has its nulls pruned and its defaults applied, as has `old`, the object that it replaces.
    pub fn check(&mut self, schema: &Json, value: &Json, old: Option<&Json>) -> Vec<Finding> {
        walk::document(self, schema, value, old)
    }
}

#[derive(Default)]
struct Compiled(HashMap<String, Result<Arc<Program>, String>>);

impl Compiled {
    /// Editing a CRD leaves a rule behind with each key press.
    const MOST: usize = 4096;

    fn get(&mut self, source: &str) -> Result<Arc<Program>, String> {
        if let Some(known) = self.0.get(source) {
            return known.clone();
        }
        if self.0.len() >= Self::MOST {
            self.0.clear();
        }
        self.0.entry(source.into()).or_insert(runnable(source)).clone()
    }
}

/// An error completes "The rule cannot be run here: …".
fn runnable(source: &str) -> Result<Arc<Program>, String> {
    let program = parse::program(source).map_err(|unparsed| match unparsed {
        Unparsed::Invalid(_) => "it is not valid CEL".into(),
        Unparsed::Beyond(reason) => reason,
    })?;
    match program.root.unknown_function() {
        Some(name) => Err(format!("Formwork does not know the function `{name}`")),
        None => Ok(program.into()),
    }
}
