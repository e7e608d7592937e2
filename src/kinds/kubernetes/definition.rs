//! A CustomResourceDefinition's names and versions. Whether its schemas are structural is not judged.

use super::{At, Judge, webhook};
use crate::finding::rules;
use crate::formats::names;

rules! {
    CRD_NAMES = Error("crd-names", "Name a CRD `PLURAL.GROUP`, and give it a group with a dot, a scope, a kind and lowercase names.");
    CRD_VERSIONS = Error("crd-versions", "Give each version its own name and a schema, and exactly one of them `storage: true`.");
    CRD_CONVERSION = Error("crd-conversion", "Use the strategy `None`, or `Webhook` with a `webhook`.");
}

pub fn definition(judge: &mut Judge, root: &At) {
    let spec = root.get("spec");
    naming(judge, root);
    let versions = spec.get("versions");
    let stored = versions.items().filter(|version| version.get("storage").is_true()).count();
    judge.when(stored != 1, &CRD_VERSIONS, &versions, "Exactly one version must have `storage: true`.");
    judge.unique_texts(&CRD_VERSIONS, "version", versions.items().map(|version| version.get("name")));
    versions.items().for_each(|item| version(judge, &item));
    judge.forbid(
        &CRD_VERSIONS,
        &spec.get("preserveUnknownFields"),
        "here; set `x-kubernetes-preserve-unknown-fields` in the schema",
    );
    let Some(conversion) = spec.get("conversion").if_set() else { return };
    let (strategy, hook) = (conversion.get("strategy"), conversion.get("webhook"));
    judge.required_among(&CRD_CONVERSION, &strategy, &["None", "Webhook"]);
    if strategy.is("Webhook") {
        webhook::client(judge, &hook.get("clientConfig"));
        webhook::review_versions(judge, &hook.get("conversionReviewVersions"));
    } else if strategy.is("None") {
        judge.forbid(&CRD_CONVERSION, &hook, "unless `strategy` is `Webhook`");
    }
}

fn naming(judge: &mut Judge, root: &At) {
    let (rule, name, group, own) =
        (&CRD_NAMES, root.get("metadata/name"), root.get("spec/group"), root.get("spec/names"));
    judge.required_name(rule, &group, &names::SUBDOMAIN);
    judge.when(group.text().is_some_and(|text| !text.contains('.')), rule, &group, "The group needs at least one dot.");
    judge.required_among(rule, &root.get("spec/scope"), &["Namespaced", "Cluster"]);
    for word in own.each("shortNames").chain(own.each("categories")).chain([own.get("plural")]) {
        judge.required_name(rule, &word, &names::WORD);
    }
    judge.name(rule, &own.get("singular"), &names::WORD);
    let (kind, list) = (own.get("kind"), own.get("listKind"));
    judge.required_name(rule, &kind, &names::KIND);
    judge.name(rule, &list, &names::KIND);
    judge.when(!list.is_zero() && list.text() == kind.text(), rule, &list, "`listKind` must differ from `kind`.");
    if let (Some(plural), Some(group)) = (own.get("plural").text(), group.text()) {
        let expected = format!("{plural}.{group}");
        if !name.is(&expected) && names::is_subdomain(&expected) {
            judge.add(rule.on(&name, format!("The name must be `{expected}`.")).fix_with(expected));
        }
    }
    let is_protected =
        ["k8s.io", "kubernetes.io"].iter().any(|end| format!(".{}", group.shown()).ends_with(&format!(".{end}")));
    judge.when(
        is_protected && root.get("metadata/annotations").key("api-approved.kubernetes.io").is_zero(),
        rule,
        &group,
        "A group of Kubernetes' own needs the annotation `api-approved.kubernetes.io`.",
    );
}

fn version(judge: &mut Judge, version: &At) {
    let (rule, schema) = (&CRD_VERSIONS, version.get("schema/openAPIV3Schema"));
    judge.required_name(rule, &version.get("name"), &names::WORD);
    judge.require(rule, &schema);
    judge.among(rule, &schema.get("type"), &["object"]);
    if schema.is_set() && !schema.get("x-kubernetes-preserve-unknown-fields").is_true() {
        judge.require(rule, &schema.get("type"));
    }
    if !version.get("deprecated").is_true() {
        judge.absent(rule, &version.get("deprecationWarning"), "without `deprecated: true`");
    }
    let mut path = |at: At, start: &str| {
        judge.when(!at.shown().starts_with(start), rule, &at, format_args!("{} must start with `{start}`.", at.name()));
    };
    version.each("additionalPrinterColumns").for_each(|column| path(column.get("jsonPath"), "."));
    if let Some(scale) = version.get("subresources/scale").if_set() {
        path(scale.get("specReplicasPath"), ".spec.");
        path(scale.get("statusReplicasPath"), ".status.");
        let selector = scale.get("labelSelectorPath");
        if selector.text().is_some_and(|text| !text.starts_with(".spec.")) {
            path(selector, ".status.");
        }
    }
    for column in version.each("additionalPrinterColumns") {
        judge.require(rule, &column.get("name"));
        judge.among(
            rule,
            &column.get("format"),
            &["byte", "date", "date-time", "double", "float", "int32", "int64", "password"],
        );
        judge.required_among(rule, &column.get("type"), &["string", "integer", "number", "boolean", "date"]);
    }
}
