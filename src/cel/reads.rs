//! What a rule reads, going by the schema. It stands in for the server's type checker where that
//! decides whether a failure is the document's fault, and where to show it.

use serde_json::Value as Json;

use super::syntax::{Expr, LoopKind};
use super::typed;
use crate::yaml::Path;

#[derive(Default)]
pub struct Reads {
    /// Below `self`, each as far as its keys are written out.
    pub paths: Vec<Path>,
    /// A field that the schema does not have, for which the server refuses the CRD itself.
    pub undeclared: Option<String>,
    /// Some value's type depends on the document.
    pub is_dynamic: bool,
}

type Scope<'a> = Vec<(&'a str, &'a Json)>;

impl Reads {
    pub fn of(rule: &Expr, schema: &Json, is_root: bool) -> Self {
        let mut reads = Self::default();
        reads.gather_paths(rule);
        reads.paths.sort();
        reads.paths.dedup();
        reads.schema_of(rule, &mut vec![("self", schema), ("oldSelf", schema)], is_root.then_some(schema));
        reads
    }

    fn gather_paths(&mut self, expr: &Expr) {
        match path_of(expr) {
            Some(path) => self.paths.push(path),
            None => expr.children().into_iter().for_each(|child| self.gather_paths(child)),
        }
    }

    /// Null where it is not known.
    fn schema_of<'a>(&mut self, expr: &'a Expr, scope: &mut Scope<'a>, root: Option<&Json>) -> &'a Json {
        let schema = match expr {
            Expr::Variable(name) => scope.iter().rfind(|(known, _)| known == name).map_or(&Json::Null, |(_, it)| it),
            Expr::Select(select) | Expr::Has(select) => {
                let (owner, name) = (self.schema_of(&select.target, scope, root), typed::unescape(&select.name));
                let is_resource = root.is_some_and(|root| std::ptr::eq(root, owner))
                    || owner["x-kubernetes-embedded-resource"] == true;
                let is_implied = is_resource && ["apiVersion", "kind", "metadata"].contains(&&*name);
                let schema = if is_implied { &Json::Null } else { typed::member(owner, &name) };
                if owner["type"] == "object" && !(is_implied || schema.is_object() || typed::is_map(owner)) {
                    self.undeclared.get_or_insert(name);
                }
                schema
            }
            Expr::Index { target, index, .. } => {
                self.schema_of(index, scope, root);
                part(self.schema_of(target, scope, root))
            }
            Expr::Loop(each) => {
                let (range, outer) = (self.schema_of(&each.range, scope, root), scope.len());
                let last = match each.kind {
                    LoopKind::OptMap | LoopKind::OptFlatMap => range,
                    _ if each.variables.len() == 1 => &range["items"],
                    _ => part(range),
                };
                scope.extend(each.variables.iter().map(String::as_str).rev().zip([last, &Json::Null]));
                for inner in each.filter.iter().chain([&each.body]) {
                    self.schema_of(inner, scope, root);
                }
                scope.truncate(outer);
                if each.kind == LoopKind::Filter && range["type"] == "array" { range } else { &Json::Null }
            }
            _ => {
                self.is_dynamic |= matches!(expr, Expr::Call(function, _) if function.name == "dyn");
                for child in expr.children() {
                    self.schema_of(child, scope, root);
                }
                &Json::Null
            }
        };
        let is_dynamic = |schema: &Json| schema["x-kubernetes-int-or-string"] == true || schema["nullable"] == true;
        self.is_dynamic |= is_dynamic(schema) || is_dynamic(part(schema));
        schema
    }
}

fn part(schema: &Json) -> &Json {
    schema.get("items").unwrap_or(&schema["additionalProperties"])
}

/// `self.a.b` as a path below `self`.
pub fn path_of(expr: &Expr) -> Option<Path> {
    match expr {
        Expr::Variable(name) if name == "self" => Some(Path::ROOT),
        Expr::Select(select) | Expr::Has(select) => {
            Some(path_of(&select.target)?.join(&*typed::unescape(&select.name)))
        }
        _ => None,
    }
}
