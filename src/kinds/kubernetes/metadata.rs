//! Names, labels, annotations and the selectors that match labels.

use super::{At, Judge};
use crate::finding::{Rule, rules};
use crate::formats::names::{self, NameForm};

rules! {
    OBJECT_NAME = Error("object-name", "Give objects and namespaces names of the form that their kind takes.");
    LABEL = Error("label", "Keep a label's key and value to 63 letters, digits, `-`, `_` or `.`; a key may start with a domain and `/`.");
    ANNOTATION = Error("annotation", "Give annotations keys like those of labels, and keep them under 256 KiB together.");
    OWNERSHIP = Error("ownership", "Give each owner reference and finalizer in full, and at most one controller.");
    SELECTOR = Error("selector", "Give `In` and `NotIn` values, and `Exists` and `DoesNotExist` none.");
}

const MAX_ANNOTATION_BYTES: usize = 256 << 10;

pub fn metadata(judge: &mut Judge, metadata: &At, form: &NameForm) {
    if metadata.get("name").is_set() {
        named(judge, metadata);
    }
    judge.name(&OBJECT_NAME, &metadata.get("namespace"), &names::LABEL);
    without_namespace(judge, metadata, form);
}

pub fn built_in(judge: &mut Judge, root: &At, form: &NameForm, is_namespaced: bool) {
    let own = root.get("metadata");
    // The server makes up a name for a LimitRange that has none.
    if !root.get("kind").is("LimitRange") {
        named(judge, &own);
    }
    without_namespace(judge, &own, form);
    if is_namespaced {
        judge.name(&OBJECT_NAME, &own.get("namespace"), &names::LABEL);
    }
    // The other groups take a finalizer without a domain.
    let group = root.get("apiVersion").shown().split(['.', '/']).next().unwrap_or_default();
    if ["v1", "apps", "autoscaling", "batch", "discovery", "networking", "rbac", "resource", "scheduling", "storage"]
        .contains(&group)
    {
        own.each("finalizers").for_each(|finalizer| judge.name(&OWNERSHIP, &finalizer, &names::FINALIZER));
    }
}

fn without_namespace(judge: &mut Judge, metadata: &At, form: &NameForm) {
    judge.name(&OBJECT_NAME, &metadata.get("name"), form);
    let prefix = metadata.get("generateName");
    judge.when(
        prefix.text().is_some_and(|prefix| {
            !(form.test)(&prefix.strip_suffix('-').map_or(prefix.into(), |start| format!("{start}a")))
        }),
        &OBJECT_NAME,
        &prefix,
        format_args!("This is not the start of {}.", form.noun),
    );
    labels_and_annotations(judge, metadata);
    for finalizer in metadata.each("finalizers") {
        judge.required_name(&OWNERSHIP, &finalizer, &names::QUALIFIED);
    }
    for owner in metadata.each("ownerReferences") {
        judge.require_all(&OWNERSHIP, &owner, &["apiVersion", "kind", "name", "uid"]);
        let version = owner.get("apiVersion");
        let is_wrong = version.shown().ends_with('/') || version.shown().matches('/').count() > 1;
        judge.when(
            is_wrong,
            &OWNERSHIP,
            &version,
            "`apiVersion` must be a version, perhaps after its group and a `/`.",
        );
    }
    let mut controllers = metadata.each("ownerReferences").filter(|owner| owner.get("controller").is_true());
    // The server drops an exact repeat.
    let first = controllers.next().map(|owner| owner.to_json());
    for second in controllers.filter(|owner| Some(owner.to_json()) != first) {
        judge.add(OWNERSHIP.on(&second.get("controller"), "Only one owner can be the controller."));
    }
}

pub fn named(judge: &mut Judge, metadata: &At) {
    if metadata.get("generateName").is_zero() {
        judge.require(&OBJECT_NAME, &metadata.get("name"));
    }
}

pub fn labels_and_annotations(judge: &mut Judge, metadata: &At) {
    labels(judge, &metadata.get("labels"));
    let annotations = metadata.get("annotations");
    let mut size = 0;
    for (key, value) in annotations.members() {
        size += key.len() + value.shown().len();
        if !names::is_qualified(&key.to_lowercase()) {
            judge.key_name(&ANNOTATION, &key, &value, &names::QUALIFIED);
        }
    }
    judge.when(size > MAX_ANNOTATION_BYTES, &ANNOTATION, &annotations, "The annotations are larger than 256 KiB.");
}

pub fn labels(judge: &mut Judge, labels: &At) {
    for (key, value) in labels.members() {
        judge.key_name(&LABEL, &key, &value, &names::QUALIFIED);
        judge.name(&LABEL, &value, &names::LABEL_VALUE);
    }
}

pub fn selector(judge: &mut Judge, selector: &At) {
    labels(judge, &selector.get("matchLabels"));
    for condition in selector.each("matchExpressions") {
        requirement(judge, &SELECTOR, &condition, &["In", "NotIn", "Exists", "DoesNotExist"]);
        condition_values(judge, &condition);
    }
}

/// One `key`, `operator` and `values`.
pub fn requirement(judge: &mut Judge, rule: &Rule, condition: &At, operators: &[&str]) {
    let (operator, values) = (condition.get("operator"), condition.get("values"));
    judge.required_name(&LABEL, &condition.get("key"), &names::QUALIFIED);
    judge.require(rule, &operator);
    judge.among(rule, &operator, operators);
    match operator.text() {
        Some(name @ ("In" | "NotIn")) => {
            judge.when(values.count() == 0, rule, &values, format_args!("`{name}` needs at least one value."))
        }
        Some(name @ ("Exists" | "DoesNotExist")) if values.count() > 0 => {
            let finding = rule.on(&values, format!("`{name}` takes no values."));
            judge.add(finding.fix("Empty the list", [crate::yaml::Edit::set(&values.path(), serde_json::json!([]))]));
        }
        Some(name @ ("Gt" | "Lt")) => {
            judge.when(values.count() != 1, rule, &values, format_args!("`{name}` needs exactly one value."))
        }
        _ => {}
    }
}

pub fn condition_values(judge: &mut Judge, condition: &At) {
    condition.each("values").for_each(|value| judge.name(&LABEL, &value, &names::LABEL_VALUE));
}

/// The first label or condition of the selector that these labels do not meet.
pub fn unmet<'a>(selector: &At<'a>, labels: &At<'a>) -> Option<At<'a>> {
    let wrong_label = lacking_label(&selector.get("matchLabels"), labels);
    wrong_label.or_else(|| {
        selector.each("matchExpressions").find(|condition| {
            let label = labels.key(condition.get("key").shown());
            let is_listed = label.is_set() && condition.each("values").any(|value| value.shown() == label.shown());
            match condition.get("operator").text() {
                Some("In") => !is_listed,
                Some("NotIn") => is_listed,
                Some("Exists") => !label.is_set(),
                Some("DoesNotExist") => label.is_set(),
                _ => false,
            }
        })
    })
}

/// The first of the `wanted` labels that `labels` lacks.
pub fn lacking_label<'a>(wanted: &At<'a>, labels: &At<'a>) -> Option<At<'a>> {
    let has = |key: &str, value: &At| {
        labels
            .node()
            .and_then(|labels| labels.get(key))
            .is_some_and(|label| label.is_null() && value.is_zero() || label.text() == Some(value.shown()))
    };
    wanted.members().find(|(key, value)| !has(key, value)).map(|(_, value)| value)
}
