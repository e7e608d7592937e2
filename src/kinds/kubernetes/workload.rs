//! Objects that make pods, and the budget that protects them.

use super::metadata::{self, selector, unmet};
use super::{At, Judge, gates, pod, storage, volume};
use crate::finding::{Rule, rules};
use crate::formats::names;

rules! {
    WORKLOAD_SELECTOR = Error("workload-selector", "Give the selector at least one label, and the pod template every label that it selects.");
    WORKLOAD_NUMBER = Error("workload-number", "Keep counts and times at 0 or more, and the progress deadline above `minReadySeconds`.");
    STRATEGY = Error("strategy", "Give `rollingUpdate` only to that type of strategy, with whole numbers or percentages that let it advance.");
    LASTING_POD = Error("lasting-pod", "Use a Job for pods that are meant to end.");
    DISRUPTION_BUDGET = Error("disruption-budget", "Set `minAvailable` or `maxUnavailable`, as a whole number or a percentage.");
    IMMUTABLE = Warning("immutable", "If the object already exists, delete it and create it anew to change this.");
}

const STUCK: &str = "`maxUnavailable` and `maxSurge` cannot both be 0: no pod could be replaced.";

pub fn deployment(judge: &mut Judge, spec: &At) {
    replicated(judge, spec, &[]);
    judge.at_least(&WORKLOAD_NUMBER, &spec.get("revisionHistoryLimit"), 0);
    let (deadline, ready) = (spec.get("progressDeadlineSeconds"), spec.get("minReadySeconds"));
    judge.when(
        deadline.int().unwrap_or(600) <= ready.int().unwrap_or(0).max(0),
        &WORKLOAD_NUMBER,
        if deadline.is_set() { &deadline } else { &ready },
        "`progressDeadlineSeconds`, which is 600 by default, must be more than `minReadySeconds`.",
    );
    let Some(rolling) = rolling_update(judge, &spec.get("strategy"), "Recreate") else { return };
    let surge = amount(judge, &STRATEGY, &rolling.get("maxSurge"), false);
    let unavailable = amount(judge, &STRATEGY, &rolling.get("maxUnavailable"), true);
    judge.when(surge == Some(0) && unavailable == Some(0), &STRATEGY, &rolling.get("maxUnavailable"), STUCK);
}

pub fn stateful_set(judge: &mut Judge, spec: &At) {
    let claims: Vec<_> =
        spec.each("volumeClaimTemplates").filter_map(|claim| claim.get("metadata/name").text()).collect();
    replicated(judge, spec, &claims);
    // The controller sets these two itself, so the server does not look at them.
    let replaced = ["hostname", "subdomain"].map(|key| spec.get("template/spec").get(key).path());
    judge.findings.retain(|finding| !replaced.contains(&finding.path));
    for claim in spec.each("volumeClaimTemplates") {
        storage::claim_spec(judge, &claim.get("spec"), false);
        judge.required_name(&volume::VOLUME, &claim.get("metadata/name"), &names::LABEL);
    }
    judge.name(&metadata::OBJECT_NAME, &spec.get("serviceName"), &names::LABEL);
    judge.at_least(&WORKLOAD_NUMBER, &spec.get("ordinals/start"), 0);
    for key in ["whenDeleted", "whenScaled"] {
        judge.among(&STRATEGY, &spec.get("persistentVolumeClaimRetentionPolicy").get(key), &["Retain", "Delete"]);
    }
    if let Some(rolling) = rolling_update(judge, &spec.get("updateStrategy"), "OnDelete") {
        judge.at_least(&STRATEGY, &rolling.get("partition"), 0);
        gates::dropped(judge, &rolling.get("maxUnavailable"), "MaxUnavailableStatefulSet");
    }
}

pub fn daemon_set(judge: &mut Judge, spec: &At) {
    replicated(judge, spec, &[]);
    judge.at_least(&WORKLOAD_NUMBER, &spec.get("revisionHistoryLimit"), 0);
    if spec.get("updateStrategy/type").is("OnDelete") {
        return;
    }
    let rolling = spec.get("updateStrategy/rollingUpdate");
    let (surge, unavailable) = (rolling.get("maxSurge"), rolling.get("maxUnavailable"));
    let surges = amount(judge, &STRATEGY, &surge, true).unwrap_or(0) != 0;
    let stops = amount(judge, &STRATEGY, &unavailable, true).unwrap_or(1) != 0;
    judge.when(!surges && !stops, &STRATEGY, &unavailable, STUCK);
    if surges && stops {
        let message = "With a `maxSurge`, a DaemonSet's `maxUnavailable` must be 0. It is 1 by default.";
        judge.add(STRATEGY.on(&unavailable, message).fix_with(0));
    }
}

pub fn replication_controller(judge: &mut Judge, spec: &At) {
    let (wanted, labels) = (spec.get("selector"), spec.get("template/metadata/labels"));
    judge.when(
        wanted.is_zero() && labels.is_zero(),
        &WORKLOAD_SELECTOR,
        &wanted,
        "The selector needs at least one label.",
    );
    selects_own_pods(judge, metadata::lacking_label(&wanted, &labels), spec);
    lasting_pods(judge, spec, &[]);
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
    lasting_pods(judge, spec, claims);
}

fn lasting_pods<'a>(judge: &mut Judge, spec: &At<'a>, claims: &[&'a str]) {
    ["replicas", "minReadySeconds"].into_iter().for_each(|key| judge.at_least(&WORKLOAD_NUMBER, &spec.get(key), 0));
    pod::template(judge, &spec.get("template"), claims, false);
    let policy = spec.get("template/spec/restartPolicy");
    if !policy.is_zero() && !policy.is("Always") {
        judge
            .add(LASTING_POD.on(&policy, "This workload's pods must have `restartPolicy: Always`.").fix_with("Always"));
    }
    judge.forbid(&LASTING_POD, &spec.get("template/spec/activeDeadlineSeconds"), "for pods that are kept running");
}

/// The strategy's `rollingUpdate`, unless its type is the `other` one.
fn rolling_update<'a>(judge: &mut Judge, strategy: &At<'a>, other: &str) -> Option<At<'a>> {
    let rolling = strategy.get("rollingUpdate");
    if !strategy.get("type").is(other) {
        return Some(rolling);
    }
    judge.absent(&STRATEGY, &rolling, &format!("with `type: {other}`"));
    None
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
    judge.filled(&DISRUPTION_BUDGET, &spec.get("unhealthyPodEvictionPolicy"));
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
        "Job" => &["spec/completionMode", "spec/template/spec/containers"],
        "PriorityClass" => &["value"],
        "RuntimeClass" => &["handler"],
        "IngressClass" => &["spec/controller"],
        "EndpointSlice" => &["addressType"],
        _ => &[],
    };
    for key in fixed {
        judge.unchanged(&IMMUTABLE, &new.get(key), &old.get(key), &format!("is refused once the {kind} exists"));
    }
}
