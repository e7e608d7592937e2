//! Where a pod may run.

use super::metadata::{condition_values, labels, requirement, selector};
use super::{At, Judge};
use crate::finding::rules;
use crate::formats::names;

rules! {
    AFFINITY = Error("affinity", "Give each pod term a `topologyKey`, each preference a weight from 1 to 100, and each node term a condition.");
    TOLERATION = Error("toleration", "Use `Exists` with no value, or `Equal` with a key. Only `NoExecute` takes `tolerationSeconds`.");
    SPREAD = Error("spread", "Give each spread constraint its own `topologyKey`, and a `maxSkew` of 1 or more.");
}

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

pub fn scheduling(judge: &mut Judge, pod: &At) {
    labels(judge, &pod.get("nodeSelector"));
    let nodes = pod.get("affinity/nodeAffinity");
    node_selector(judge, &nodes.get(REQUIRED));
    for preference in nodes.each(PREFERRED) {
        weight(judge, &preference);
        node_term(judge, &preference.get("preference"));
    }
    for pods in [pod.get("affinity/podAffinity"), pod.get("affinity/podAntiAffinity")] {
        pods.each(REQUIRED).for_each(|term| pod_term(judge, &term));
        for preference in pods.each(PREFERRED) {
            weight(judge, &preference);
            pod_term(judge, &preference.get("podAffinityTerm"));
        }
    }
    pod.each("tolerations").for_each(|item| toleration(judge, &item));
    let constraints = || pod.each("topologySpreadConstraints");
    for constraint in constraints() {
        ["maxSkew", "topologyKey", "whenUnsatisfiable"]
            .into_iter()
            .for_each(|key| judge.require(&SPREAD, &constraint.get(key)));
        ["maxSkew", "minDomains"].into_iter().for_each(|key| judge.at_least(&SPREAD, &constraint.get(key), 1));
        if constraint.get("whenUnsatisfiable").is("ScheduleAnyway") {
            judge.forbid(&SPREAD, &constraint.get("minDomains"), "with `ScheduleAnyway`");
        }
        ["nodeAffinityPolicy", "nodeTaintsPolicy"]
            .into_iter()
            .for_each(|key| judge.filled(&SPREAD, &constraint.get(key)));
        selector(judge, &constraint.get("labelSelector"));
        label_keys(judge, &constraint, "matchLabelKeys");
    }
    let identities = constraints().map(|item| {
        ((item.get("topologyKey").shown(), item.get("whenUnsatisfiable").shown()), item.get("topologyKey"))
    });
    judge.unique(&SPREAD, "topology key", identities);
}

fn weight(judge: &mut Judge, preference: &At) {
    judge.require(&AFFINITY, &preference.get("weight"));
    judge.range(&AFFINITY, &preference.get("weight"), 1..=100);
}

pub fn node_selector(judge: &mut Judge, required: &At) {
    if required.is_set() {
        judge.require(&AFFINITY, &required.get("nodeSelectorTerms"));
        for term in required.each("nodeSelectorTerms") {
            node_term(judge, &term);
            // The server does not look at the values of a mere preference.
            term.each("matchExpressions").for_each(|condition| condition_values(judge, &condition));
        }
    }
}

fn node_term(judge: &mut Judge, term: &At) {
    for condition in term.each("matchExpressions") {
        requirement(
            judge,
            &super::metadata::SELECTOR,
            &condition,
            &["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"],
        );
    }
    for condition in term.each("matchFields") {
        judge.required_among(&AFFINITY, &condition.get("key"), &["metadata.name"]);
        judge.required_among(&AFFINITY, &condition.get("operator"), &["In", "NotIn"]);
        judge.when(
            condition.get("values").count() != 1,
            &AFFINITY,
            &condition.get("values"),
            "A field condition needs exactly one value.",
        );
        condition.each("values").for_each(|name| judge.required_name(&AFFINITY, &name, &names::SUBDOMAIN));
    }
}

fn pod_term(judge: &mut Judge, term: &At) {
    let key = term.get("topologyKey");
    if key.is_zero() {
        judge.add(AFFINITY.on(&key, "`topologyKey` is required.").fix_with("kubernetes.io/hostname"));
    }
    judge.name(&AFFINITY, &key, &names::QUALIFIED);
    ["labelSelector", "namespaceSelector"].into_iter().for_each(|key| selector(judge, &term.get(key)));
    term.each("namespaces").for_each(|namespace| judge.required_name(&AFFINITY, &namespace, &names::LABEL));
    ["matchLabelKeys", "mismatchLabelKeys"].into_iter().for_each(|list| label_keys(judge, term, list));
}

fn label_keys(judge: &mut Judge, term: &At, list: &'static str) {
    let labels = term.get("labelSelector");
    if !labels.is_set() {
        judge.forbid(&AFFINITY, &term.get(list), "without a `labelSelector`");
    }
    for key in term.each(list) {
        judge.required_name(&AFFINITY, &key, &names::QUALIFIED);
        // The server adds a condition for each such key, and then refuses a key that has two.
        let uses = usize::from(labels.get("matchLabels").key(key.shown()).is_set())
            + labels.each("matchExpressions").filter(|condition| condition.get("key").is(key.shown())).count();
        judge.when(list == "matchLabelKeys" && uses > 1, &AFFINITY, &key, "This key is in `labelSelector` too.");
    }
}

pub fn toleration(judge: &mut Judge, toleration: &At) {
    let (key, value) = (toleration.get("key"), toleration.get("value"));
    judge.name(&TOLERATION, &key, &names::QUALIFIED);
    if toleration.get("operator").is("Exists") {
        judge.forbid(&TOLERATION, &value, "with `Exists`");
    } else {
        judge.name(&TOLERATION, &value, &names::LABEL_VALUE);
        judge.when(
            toleration.is_set() && key.is_zero(),
            &TOLERATION,
            &toleration.get("operator"),
            "With no `key`, `operator` must be `Exists`.",
        );
    }
    let seconds = toleration.get("tolerationSeconds");
    judge.when(
        seconds.is_set() && !toleration.get("effect").is("NoExecute"),
        &TOLERATION,
        &seconds,
        "`tolerationSeconds` needs `effect: NoExecute`.",
    );
}
