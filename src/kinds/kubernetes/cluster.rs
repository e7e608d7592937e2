//! The small kinds by which a cluster itself is set up.

use super::container::PORT;
use super::{At, Judge, PORTS, affinity, gates, metadata, resources};
use crate::finding::rules;
use crate::formats::names;

rules! {
    PRIORITY_CLASS = Error("priority-class", "Keep a priority at one billion or less, and leave names that start with `system-` to the cluster.");
    RUNTIME_CLASS = Error("runtime-class", "Name the handler by a DNS label, and list each toleration once.");
    API_SERVICE = Error("api-service", "Name an APIService `VERSION.GROUP`, give it both priorities, and trust its service in one way only.");
    LEASE = Error("lease", "Let a lease last a second or more, and count its transitions from 0.");
}

pub fn namespace(judge: &mut Judge, spec: &At) {
    spec.each("finalizers").for_each(|name| judge.required_name(&metadata::OWNERSHIP, &name, &names::FINALIZER));
}

pub fn priority_class(judge: &mut Judge, root: &At) {
    let (name, value) = (root.get("metadata/name"), root.get("value"));
    judge.filled(&PRIORITY_CLASS, &root.get("preemptionPolicy"));
    match name.shown() {
        "system-cluster-critical" | "system-node-critical" => {}
        text if text.starts_with("system-") => {
            judge.add(PRIORITY_CLASS.on(&name, "Names that start with `system-` are reserved."))
        }
        _ => {
            judge.when(value.int() > Some(1_000_000_000), &PRIORITY_CLASS, &value, "`value` can be at most 1000000000.")
        }
    }
}

pub fn runtime_class(judge: &mut Judge, root: &At) {
    judge.required_name(&RUNTIME_CLASS, &root.get("handler"), &names::LABEL);
    resources::amounts(judge, &root.get("overhead/podFixed"));
    metadata::labels(judge, &root.get("scheduling/nodeSelector"));
    root.each("scheduling/tolerations").for_each(|item| affinity::toleration(judge, &item));
    judge.distinct(&RUNTIME_CLASS, &root.get("scheduling/tolerations"));
}

pub fn api_service(judge: &mut Judge, root: &At) {
    let (rule, name, spec) = (&API_SERVICE, root.get("metadata/name"), root.get("spec"));
    let (group, version) = (spec.get("group"), spec.get("version"));
    judge.required_name(rule, &version, &names::WORD);
    judge.name(rule, &group, &names::SUBDOMAIN);
    if !version.is("v1") {
        judge.require(rule, &group);
    }
    let expected = format!("{}.{}", version.shown(), group.shown());
    if !version.is_zero() && !name.is(&expected) {
        judge.add(rule.on(&name, format!("The name must be `{expected}`.")).fix_with(expected));
    }
    for (key, most) in [("groupPriorityMinimum", 20_000), ("versionPriority", 1000)] {
        judge.require(rule, &spec.get(key));
        judge.range(rule, &spec.get(key), 1..=most);
    }
    let (bundle, is_insecure) = (spec.get("caBundle"), spec.get("insecureSkipTLSVerify"));
    let Some(service) = spec.get("service").if_set() else {
        return [bundle, is_insecure].iter().for_each(|at| judge.forbid(rule, at, "without a `service`"));
    };
    judge.require_all(rule, &service, &["name", "namespace"]);
    judge.range(&PORT, &service.get("port"), PORTS);
    if !bundle.is_zero() {
        judge.forbid(rule, &is_insecure, "beside `caBundle`");
    }
}

pub fn lease(judge: &mut Judge, spec: &At) {
    judge.at_least(&LEASE, &spec.get("leaseDurationSeconds"), 1);
    judge.at_least(&LEASE, &spec.get("leaseTransitions"), 0);
    for key in ["strategy", "preferredHolder"] {
        gates::dropped(judge, &spec.get(key), "CoordinatedLeaderElection");
    }
}
