//! Objects that make pods, and the budget that protects them.

use super::metadata::{selector, unmet};
use super::{At, Judge, pod};
use crate::finding::{Rule, rules};

rules! {
    WORKLOAD_SELECTOR = Error("workload-selector", "Give the selector at least one label, and the pod template every label that it selects.");
    DISRUPTION_BUDGET = Error("disruption-budget", "Set `minAvailable` or `maxUnavailable`, as a whole number or a percentage.");
    IMMUTABLE = Warning("immutable", "If the object already exists, delete it and create it anew to change this.");
}

pub fn deployment(judge: &mut Judge, spec: &At) {
    replicated(judge, spec, &[]);
}

/// What Deployments, ReplicaSets, StatefulSets and DaemonSets share.
pub fn replicated<'a>(judge: &mut Judge, spec: &At<'a>, claims: &[&'a str]) {
    let wanted = spec.get("selector");
    judge.when(
        wanted.get("matchLabels").is_zero() && wanted.get("matchExpressions").is_zero(),
        &WORKLOAD_SELECTOR,
        &wanted,
        "The selector needs at least one label.",
    );
    selector(judge, &wanted);
    selects_own_pods(judge, unmet(&wanted, &spec.get("template/metadata/labels")), spec);
    pod::template(judge, &spec.get("template"), claims, false);
}

pub fn selects_own_pods(judge: &mut Judge, unmet: Option<At>, spec: &At) {
    if let Some(unmet) = unmet {
        let finding = WORKLOAD_SELECTOR
            .on(&unmet, "The pods' own labels do not match this, so the selector would not find them.");
        judge.add(finding.related("the pods' labels", spec.get("template/metadata/labels").path()));
    }
}

/// A whole number or a percentage, which it gives back without its unit.
pub fn amount(judge: &mut Judge, rule: &Rule, at: &At, is_at_most_all: bool) -> Option<i64> {
    judge.at_least(rule, at, 0);
    let Some(text) = at.node().and_then(|node| node.as_str()) else { return at.int() };
    let percent = text
        .strip_suffix('%')
        .filter(|digits| digits.bytes().all(|digit| digit.is_ascii_digit()))
        .and_then(|digits| digits.parse::<i64>().ok());
    match (percent, text.parse::<i64>()) {
        (None, Ok(number)) => {
            judge.add(rule.on(at, format!("In quotes, {} must be a percentage.", at.name())).fix_with(number))
        }
        (None, _) => judge.add(rule.on(at, format!("{} must be a whole number or a percentage.", at.name()))),
        (Some(percent), _) => judge.when(
            is_at_most_all && percent > 100,
            rule,
            at,
            format_args!("{} cannot be more than 100%.", at.name()),
        ),
    }
    percent
}

pub fn disruption_budget(judge: &mut Judge, spec: &At) {
    judge.at_most_one(&DISRUPTION_BUDGET, spec, &["minAvailable", "maxUnavailable"]);
    for key in ["minAvailable", "maxUnavailable"] {
        amount(judge, &DISRUPTION_BUDGET, &spec.get(key), true);
    }
    selector(judge, &spec.get("selector"));
}

pub fn changes(judge: &mut Judge, kind: &str, new: &At, old: &At) {
    let fixed: &[&str] = match kind {
        "Deployment" | "ReplicaSet" | "DaemonSet" => &["spec/selector"],
        "StatefulSet" => {
            &["spec/selector", "spec/serviceName", "spec/podManagementPolicy", "spec/volumeClaimTemplates"]
        }
        "PersistentVolumeClaim" => &["spec/accessModes", "spec/storageClassName", "spec/volumeMode"],
        "RoleBinding" | "ClusterRoleBinding" => &["roleRef"],
        "StorageClass" => &["provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"],
        "Secret" => &["type"],
        _ => &[],
    };
    for key in fixed {
        judge.unchanged(&IMMUTABLE, &new.get(key), &old.get(key), &format!("is refused once the {kind} exists"));
    }
}
