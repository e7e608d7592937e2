//! CEL in admission policies, webhooks' conditions and device selectors, and what each may read.

use super::{At, Judge};
use crate::cel::{Gives, Mistake, Scope};
use crate::finding::rules;

rules! {
    EXPRESSION = Error("expression", "Write CEL that the server can compile.");
}

const REQUEST: &str = "kind resource subResource requestKind requestResource requestSubResource name namespace operation \
                       userInfo dryRun options";
const AUTHORIZER_FUNCTIONS: &str = "path group serviceAccount resource subresource namespace name fieldSelector labelSelector \
                                    check allowed reason errored error";

const ADVICE: &[(&str, &str)] = &[
    ("params", "Only a policy with a `paramKind` has parameters."),
    ("variables", "A variable can read only those above it, and a match condition none."),
    ("authorizer", "A message cannot use the authorizer."),
];

fn with_fields(name: &'static str, fields: &'static str) -> (&'static str, Option<Vec<&'static str>>) {
    (name, Some(fields.split(' ').collect()))
}

pub fn of_admission(has_parameters: bool, has_authorizer: bool) -> Scope<'static> {
    let mut variables = vec![
        ("object", None),
        ("oldObject", None),
        with_fields("request", REQUEST),
        with_fields("namespaceObject", "metadata spec status"),
    ];
    variables.extend(has_parameters.then_some(("params", None)));
    variables.extend(has_authorizer.then(|| with_fields("authorizer", "requestResource")));
    Scope { variables, functions: AUTHORIZER_FUNCTIONS, advice: ADVICE }
}

pub fn of_device() -> Scope<'static> {
    let device = with_fields("device", "driver attributes capacity");
    Scope { variables: vec![device], functions: "cel.bind", advice: &[] }
}

pub fn check(judge: &mut Judge, at: &At, scope: &Scope, gives: Gives) {
    if let Some(Err(Mistake { message, hint })) = at.text().map(|source| scope.check(source, gives)) {
        let finding = EXPRESSION.on(at, message);
        judge.add(hint.into_iter().fold(finding, |finding, hint| finding.hint(hint)));
    }
}
