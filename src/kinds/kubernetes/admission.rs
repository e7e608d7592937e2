//! ValidatingAdmissionPolicies and their bindings.

use super::webhook::{self, ADMISSION_MATCH};
use super::{At, Judge, expression, metadata};
use crate::cel::{Gives, is_reserved};
use crate::finding::rules;
use crate::formats::names;

rules! {
    ADMISSION_POLICY = Error("admission-policy", "Give a policy resources to match, and validations or audit annotations, each with its expression.");
    POLICY_BINDING = Error("policy-binding", "Name the policy and its actions, and give parameters a name or a selector and a `parameterNotFoundAction`.");
}

pub fn policy(judge: &mut Judge, spec: &At) {
    let rule = &ADMISSION_POLICY;
    judge.filled(rule, &spec.get("failurePolicy"));
    judge.require(rule, &spec.get("matchConstraints/resourceRules"));
    resources(judge, &spec.get("matchConstraints"));
    webhook::conditions(judge, &spec.get("matchConditions"), spec.get("paramKind").is_set());
    expressions(judge, spec);
    if let Some(kind) = spec.get("paramKind").if_set() {
        judge.required_name(rule, &kind.get("kind"), &names::KIND);
        let at = kind.get("apiVersion");
        let (group, version) = at.shown().split_once('/').unwrap_or(("", at.shown()));
        let is_valid = (group.is_empty() || names::is_subdomain(group)) && (names::WORD.test)(version);
        judge.when(
            !is_valid,
            rule,
            &at,
            "`apiVersion` must be a version, perhaps after its group, as in `example.com/v1`.",
        );
    }
    let is_idle = spec.get("validations").is_zero() && spec.get("auditAnnotations").is_zero();
    judge.when(is_idle, rule, &spec.get("validations"), "A policy needs `validations` or `auditAnnotations`.");
    for validation in spec.each("validations") {
        judge.require(rule, &validation.get("expression"));
        judge.filled_among(rule, &validation.get("reason"), &["Forbidden", "Invalid", "RequestEntityTooLarge"]);
        let message = validation.get("message");
        let is_wrong = message.text().map(str::trim).is_some_and(|text| text.is_empty() || text.contains('\n'));
        judge.when(is_wrong, rule, &message, "`message` must be one line of text.");
    }
    for variable in spec.each("variables") {
        let name = variable.get("name");
        judge.required_name(rule, &name, &names::IDENTIFIER);
        judge.when(is_reserved(name.shown()), rule, &name, "CEL keeps this word for itself.");
        judge.require(rule, &variable.get("expression"));
    }
    for annotation in spec.each("auditAnnotations") {
        judge.required_name(rule, &annotation.get("key"), &names::LABEL_VALUE);
        judge.require(rule, &annotation.get("valueExpression"));
    }
    judge.unique_texts(rule, "key", spec.each("auditAnnotations").map(|annotation| annotation.get("key")));
}

fn expressions(judge: &mut Judge, spec: &At) {
    let names: Vec<_> = spec.each("variables").map(|variable| variable.get("name").shown()).collect();
    let scope = |known: usize, has_authorizer: bool| {
        let mut scope = expression::of_admission(spec.get("paramKind").is_set(), has_authorizer);
        scope.variables.push(("variables", Some(names[..known].to_vec())));
        scope
    };
    // A variable can read only those above it.
    for (index, variable) in spec.each("variables").enumerate() {
        expression::check(judge, &variable.get("expression"), &scope(index, true), Gives::Anything);
    }
    let (whole, of_messages) = (scope(names.len(), true), scope(names.len(), false));
    for validation in spec.each("validations") {
        expression::check(judge, &validation.get("expression"), &whole, Gives::Bool);
        expression::check(judge, &validation.get("messageExpression"), &of_messages, Gives::Text);
    }
    for annotation in spec.each("auditAnnotations") {
        expression::check(judge, &annotation.get("valueExpression"), &whole, Gives::TextOrNull);
    }
}

pub fn binding(judge: &mut Judge, spec: &At) {
    let (rule, actions) = (&POLICY_BINDING, spec.get("validationActions"));
    judge.required_name(rule, &spec.get("policyName"), &names::SUBDOMAIN);
    judge.require(rule, &actions);
    actions.items().for_each(|action| judge.require(rule, &action));
    judge.distinct(rule, &actions);
    let has = |name| actions.items().any(|action| action.is(name));
    judge.when(has("Deny") && has("Warn"), rule, &actions, "`Deny` and `Warn` cannot be combined.");
    resources(judge, &spec.get("matchResources"));
    let Some(parameters) = spec.get("paramRef").if_set() else { return };
    let (name, selector) = (parameters.get("name"), parameters.get("selector"));
    judge.when(
        name.is_zero() != selector.is_set(),
        rule,
        &parameters,
        "`paramRef` needs either a `name` or a `selector`.",
    );
    judge.name(rule, &name, &names::SEGMENT);
    metadata::selector(judge, &selector);
    judge.required_among(rule, &parameters.get("parameterNotFoundAction"), &["Allow", "Deny"]);
}

fn resources(judge: &mut Judge, resources: &At) {
    webhook::matching(judge, resources);
    for rule in resources.each("resourceRules").chain(resources.each("excludeResourceRules")) {
        webhook::rule(judge, &rule);
        rule.each("resourceNames").for_each(|name| judge.name(&ADMISSION_MATCH, &name, &names::SEGMENT));
        judge.distinct(&ADMISSION_MATCH, &rule.get("resourceNames"));
    }
}
