//! Admission webhooks, and the matching of requests that admission policies share with them.

use super::container::PORT;
use super::metadata::selector;
use super::{At, Judge, PORTS, expression};
use crate::cel::Gives;
use crate::finding::rules;
use crate::formats::names;

rules! {
    WEBHOOK = Error("webhook", "Give each webhook its own full name, `sideEffects`, a review version that the server knows, and up to 30 seconds.");
    WEBHOOK_CLIENT = Error("webhook-client", "Reach a webhook by a plain `https` URL, or else by a service's name, namespace and absolute path.");
    ADMISSION_MATCH = Error("admission-match", "Give each rule operations, groups, versions and resources, with no entry that a `*` already covers.");
}

pub fn configuration(judge: &mut Judge, root: &At) {
    for hook in root.each("webhooks") {
        judge.required_name(&WEBHOOK, &hook.get("name"), &names::THREE_PARTS);
        judge.required_among(&WEBHOOK, &hook.get("sideEffects"), &["None", "NoneOnDryRun"]);
        judge.range(&WEBHOOK, &hook.get("timeoutSeconds"), 1..=30);
        judge.filled(&WEBHOOK, &hook.get("failurePolicy"));
        judge.filled_among(&WEBHOOK, &hook.get("reinvocationPolicy"), &["Never", "IfNeeded"]);
        review_versions(judge, &hook.get("admissionReviewVersions"));
        client(judge, &hook.get("clientConfig"));
        matching(judge, &hook);
        conditions(judge, &hook.get("matchConditions"), false);
        hook.each("rules").for_each(|item| rule(judge, &item));
    }
    judge.unique_texts(&WEBHOOK, "name", root.each("webhooks").map(|hook| hook.get("name")));
}

pub fn review_versions(judge: &mut Judge, versions: &At) {
    let has_known = versions.items().any(|version| version.is("v1") || version.is("v1beta1"));
    judge.when(!has_known, &WEBHOOK, versions, format_args!("{} must include `v1` or `v1beta1`.", versions.name()));
    versions.items().for_each(|version| judge.required_name(&WEBHOOK, &version, &names::WORD));
    judge.distinct(&WEBHOOK, versions);
}

pub fn client(judge: &mut Judge, client: &At) {
    judge.require(&WEBHOOK_CLIENT, client);
    judge.exactly_one(&WEBHOOK_CLIENT, client, &["service", "url"]);
    if let Some(url) = client.get("url").if_set() {
        let rest = url
            .shown()
            .split_once("://")
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("https"))
            .map(|(_, rest)| rest);
        let host = rest.and_then(|rest| rest.split('/').next()).unwrap_or_default();
        judge.when(
            host.is_empty() || host.contains(' '),
            &WEBHOOK_CLIENT,
            &url,
            "The URL must start with `https://` and a host.",
        );
        let has_more = host.contains('@') || url.shown().trim_end_matches(['?', '#']).contains(['?', '#']);
        judge.when(has_more, &WEBHOOK_CLIENT, &url, "The URL cannot have a user, a query or a fragment.");
    }
    let Some(service) = client.get("service").if_set() else { return };
    judge.require_all(&WEBHOOK_CLIENT, &service, &["name", "namespace"]);
    judge.range(&PORT, &service.get("port"), PORTS);
    let at = service.get("path");
    let Some(path) = at.text().filter(|path| *path != "/") else { return };
    match path.strip_prefix('/') {
        Some(steps) => judge.when(
            !steps.strip_suffix('/').unwrap_or(steps).split('/').all(names::is_subdomain),
            &WEBHOOK_CLIENT,
            &at,
            "Each step of the path must be a lowercase DNS name.",
        ),
        None => judge.add(WEBHOOK_CLIENT.on(&at, "The path must start with `/`.").fix_with(format!("/{path}"))),
    }
}

pub fn matching(judge: &mut Judge, holder: &At) {
    judge.filled(&ADMISSION_MATCH, &holder.get("matchPolicy"));
    ["namespaceSelector", "objectSelector"].into_iter().for_each(|key| selector(judge, &holder.get(key)));
}

pub fn conditions(judge: &mut Judge, conditions: &At, has_parameters: bool) {
    judge.at_most_items(&ADMISSION_MATCH, conditions, 64);
    for condition in conditions.items() {
        judge.required_name(&ADMISSION_MATCH, &condition.get("name"), &names::QUALIFIED);
        judge.require(&ADMISSION_MATCH, &condition.get("expression"));
        expression::check(
            judge,
            &condition.get("expression"),
            &expression::of_admission(has_parameters, true),
            Gives::Bool,
        );
    }
    judge.unique_texts(&ADMISSION_MATCH, "name", conditions.items().map(|condition| condition.get("name")));
}

pub fn rule(judge: &mut Judge, rule: &At) {
    judge.require_all(&ADMISSION_MATCH, rule, &["operations", "apiGroups", "apiVersions", "resources"]);
    judge.filled_among(&ADMISSION_MATCH, &rule.get("scope"), &["Cluster", "Namespaced", "*"]);
    for list in ["operations", "apiGroups", "apiVersions"].map(|key| rule.get(key)) {
        let is_mixed = list.count() > 1 && list.items().any(|item| item.is("*"));
        judge.when(is_mixed, &ADMISSION_MATCH, &list, "`*` must stand alone.");
    }
    for item in ["operations", "apiVersions", "resources"].into_iter().flat_map(|key| rule.each(key)) {
        judge.require(&ADMISSION_MATCH, &item);
    }
    let list = rule.get("resources");
    let resources: Vec<_> = list.items().map(|item| item.shown()).collect();
    // The server compares a subresource only with earlier wildcards, and `*` only with the last plain name.
    let last_plain = resources.iter().rfind(|name| !name.contains('/'));
    let is_mixed =
        (resources.contains(&"*/*") && resources.len() > 1) || (resources.contains(&"*") && last_plain != Some(&"*"));
    let is_covered = resources.iter().enumerate().any(|(index, name)| {
        name.split_once('/').is_some_and(|(main, sub)| {
            let mut earlier = resources[..index].iter().filter_map(|other| other.split_once('/'));
            earlier.any(|other| other == (main, "*") || other == ("*", sub))
        })
    });
    judge.when(
        is_mixed || is_covered,
        &ADMISSION_MATCH,
        &list,
        "A `*` here already covers another of these resources.",
    );
}
