use super::container::PORT;
use super::{At, Judge, PORTS};
use crate::finding::{Rule, rules};
use crate::formats::names;

rules! {
    INGRESS = Error("ingress", "Give an Ingress rules or a default backend, DNS names for hosts, and absolute paths with a `pathType`.");
    INGRESS_BACKEND = Error("ingress-backend", "Give each backend a service with one port, by name or number, or else a resource.");
    INGRESS_CLASS = Error("ingress-class", "Name the controller by a domain and a path, and its parameters by kind, name and scope.");
}

pub fn ingress(judge: &mut Judge, root: &At) {
    let spec = root.get("spec");
    judge.when(
        spec.get("rules").is_zero() && !spec.get("defaultBackend").is_set(),
        &INGRESS,
        &spec,
        "An Ingress needs `rules` or a `defaultBackend`.",
    );
    let (class, annotated) =
        (spec.get("ingressClassName"), root.get("metadata/annotations").key("kubernetes.io/ingress.class"));
    judge.filled_name(&INGRESS, &class, &names::SUBDOMAIN);
    judge.when(
        class.is_set() && annotated.is_set() && class.text() != annotated.text(),
        &INGRESS,
        &annotated,
        "This must equal `ingressClassName`.",
    );
    backend(judge, &spec.get("defaultBackend"));
    for tls in spec.each("tls") {
        tls.each("hosts").for_each(|host| judge.required_name(&INGRESS, &host, &names::WILDCARD_HOST));
        judge.name(&INGRESS, &tls.get("secretName"), &names::SUBDOMAIN);
    }
    for rule in spec.each("rules") {
        let host = rule.get("host");
        judge.when(
            host.text().is_some_and(names::ADDRESS.test),
            &INGRESS,
            &host,
            "A host must be a DNS name, not an address.",
        );
        judge.name(&INGRESS, &host, &names::WILDCARD_HOST);
        if rule.get("http").is_set() {
            judge.require(&INGRESS, &rule.get("http/paths"));
        }
        rule.each("http/paths").for_each(|item| route(judge, &item));
    }
}

fn route(judge: &mut Judge, route: &At) {
    let (at, kind) = (route.get("path"), route.get("pathType"));
    let (path, is_literal) = (at.shown(), kind.is("Exact") || kind.is("Prefix"));
    judge.require(&INGRESS, &kind);
    if !path.starts_with('/') && (is_literal || !path.is_empty()) {
        judge.add(INGRESS.on(&at, "The path must start with `/`.").fix_with(format!("/{path}")));
    }
    let is_odd = ["//", "/./", "/../", "%2f", "%2F"].iter().any(|part| path.contains(part))
        || path.ends_with("/..")
        || path.ends_with("/.");
    judge.when(is_literal && is_odd, &INGRESS, &at, "The path cannot contain `//`, `.`, `..` or an encoded slash.");
    judge.require(&INGRESS_BACKEND, &route.get("backend"));
    backend(judge, &route.get("backend"));
}

fn backend(judge: &mut Judge, backend: &At) {
    judge.exactly_one(&INGRESS_BACKEND, backend, &["service", "resource"]);
    if let Some(resource) = backend.get("resource").if_set() {
        typed_reference(judge, &INGRESS_BACKEND, &resource);
    }
    let Some(service) = backend.get("service").if_set() else { return };
    let (name, number) = (service.get("port/name"), service.get("port/number"));
    judge.required_name(&INGRESS_BACKEND, &service.get("name"), &names::SERVICE);
    judge.when(
        name.is_zero() == number.is_zero(),
        &INGRESS_BACKEND,
        &service.get("port"),
        "The port needs either a `name` or a `number`.",
    );
    judge.name(&INGRESS_BACKEND, &name, &names::PORT_NAME);
    if !number.is_zero() {
        judge.range(&PORT, &number, PORTS);
    }
}

pub fn class(judge: &mut Judge, spec: &At) {
    judge.required_name(&INGRESS_CLASS, &spec.get("controller"), &names::DOMAIN_PATH);
    let Some(parameters) = spec.get("parameters").if_set() else { return };
    typed_reference(judge, &INGRESS_CLASS, &parameters);
    judge.filled_among(&INGRESS_CLASS, &parameters.get("scope"), &["Cluster", "Namespace"]);
    if parameters.get("scope").is("Namespace") {
        judge.required_name(&INGRESS_CLASS, &parameters.get("namespace"), &names::LABEL);
    } else {
        judge.absent(&INGRESS_CLASS, &parameters.get("namespace"), "unless `scope` is `Namespace`");
    }
}

fn typed_reference(judge: &mut Judge, rule: &Rule, reference: &At) {
    judge.filled_name(rule, &reference.get("apiGroup"), &names::SUBDOMAIN);
    ["kind", "name"].into_iter().for_each(|key| judge.required_name(rule, &reference.get(key), &names::SEGMENT));
}
