//! Environment variables and where their values come from.

use super::{At, Judge};
use crate::finding::rules;
use crate::formats::names;
use crate::formats::quantity::Quantity;
use crate::kinds::judge::suggesting;

rules! {
    ENV_NAME = Error("env-name", "Name a variable with printable ASCII other than `=`.");
    ENV_SOURCE = Error("env-source", "Give a variable either a `value` or exactly one source, named in full.");
    FIELD_PATH = Error("field-path", "Take a field that the downward API offers, or one label or annotation, as in `metadata.labels['app']`.");
    RESOURCE_FIELD = Error("resource-field", "Take the `limits` or `requests` of cpu, memory, ephemeral-storage or hugepages, in a usual unit.");
}

const ENV_FIELDS: &[&str] = &[
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "spec.nodeName",
    "spec.host",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.hostIPs",
    "status.podIP",
    "status.podIPs",
];
pub const VOLUME_FIELDS: &[&str] =
    &["metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels", "metadata.annotations"];

pub fn env(judge: &mut Judge, container: &At) {
    for variable in container.each("env") {
        judge.required_name(&ENV_NAME, &variable.get("name"), &names::VARIABLE);
        let Some(source) = variable.get("valueFrom").if_set() else { continue };
        judge.exactly_one(
            &ENV_SOURCE,
            &source,
            &["secretKeyRef", "configMapKeyRef", "fieldRef", "resourceFieldRef", "fileKeyRef"],
        );
        judge.forbid(&ENV_SOURCE, &variable.get("value"), "beside `valueFrom`");
        for reference in [source.get("configMapKeyRef"), source.get("secretKeyRef")].into_iter().filter(At::is_set) {
            judge.required_name(&ENV_SOURCE, &reference.get("name"), &names::SUBDOMAIN);
            judge.required_name(&ENV_SOURCE, &reference.get("key"), &names::DATA_KEY);
        }
        field(judge, &source.get("fieldRef"), ENV_FIELDS);
        resource_field(judge, &source.get("resourceFieldRef"));
    }
    for source in container.each("envFrom") {
        judge.name(&ENV_NAME, &source.get("prefix"), &names::VARIABLE);
        judge.exactly_one(&ENV_SOURCE, &source, &["configMapRef", "secretRef"]);
        for name in [source.get("configMapRef"), source.get("secretRef")]
            .into_iter()
            .filter(At::is_set)
            .map(|reference| reference.get("name"))
        {
            judge.require(&ENV_SOURCE, &name);
            // The server checks these as prefixes of names.
            if !name
                .text()
                .and_then(|text| text.strip_suffix('-'))
                .is_some_and(|start| names::is_subdomain(&format!("{start}a")))
            {
                judge.name(&ENV_SOURCE, &name, &names::SUBDOMAIN);
            }
        }
    }
}

pub fn field(judge: &mut Judge, reference: &At, offered: &[&str]) {
    if !reference.is_set() {
        return;
    }
    let at = reference.get("fieldPath");
    judge.require(&FIELD_PATH, &at);
    judge.among(&FIELD_PATH, &reference.get("apiVersion"), &["v1"]);
    let Some(path) = at.text().filter(|path| !offered.contains(path)) else { return };
    match path.strip_suffix("']").and_then(|path| path.split_once("['")) {
        Some(("metadata.labels", key)) if names::is_qualified(key) => {}
        Some(("metadata.annotations", key)) if names::is_qualified(&key.to_lowercase()) => {}
        _ => judge.add(suggesting(
            FIELD_PATH.on(&at, format!("`{path}` is not offered here.")),
            path,
            offered.iter().copied(),
        )),
    }
}

pub fn resource_field(judge: &mut Judge, reference: &At) {
    if !reference.is_set() {
        return;
    }
    let (at, divisor) = (reference.get("resource"), reference.get("divisor"));
    judge.require(&RESOURCE_FIELD, &at);
    let Some(text) = at.text() else { return };
    let resource = text.strip_prefix("limits.").or(text.strip_prefix("requests.")).unwrap_or_default();
    if !matches!(resource, "cpu" | "memory" | "ephemeral-storage") && !resource.starts_with("hugepages-") {
        let usual = ["limits.cpu", "limits.memory", "requests.cpu", "requests.memory"];
        return judge.add(suggesting(RESOURCE_FIELD.on(&at, format!("`{text}` is not offered here.")), text, usual));
    }
    let units: &[&str] = if resource == "cpu" {
        &["0", "1m", "1"]
    } else {
        &["0", "1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"]
    };
    let is_unit = divisor.quantity().is_none_or(|given| units.iter().any(|unit| Quantity::parse(unit) == Some(given)));
    judge.when(
        !is_unit,
        &RESOURCE_FIELD,
        &divisor,
        if resource == "cpu" {
            "For cpu, `divisor` must be `1` or `1m`."
        } else {
            "`divisor` must be one whole unit, such as `1Mi`."
        },
    );
}
