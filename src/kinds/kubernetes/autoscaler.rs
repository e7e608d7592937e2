//! HorizontalPodAutoscalers. The fields of v1 and v2 do not clash, so one reading serves both.

use super::{At, Judge, gates};
use crate::finding::rules;
use crate::formats::names;
use crate::formats::quantity::Quantity;

rules! {
    AUTOSCALER = Error("autoscaler", "Name the workload to scale, and keep `minReplicas` from 1 up to `maxReplicas`.");
    METRIC = Error("metric", "Give each metric the one source that its `type` names, with a name and a target above 0.");
    SCALING_BEHAVIOR = Error("scaling-behavior", "Give each scaling policy a type, a value above 0 and a period of up to 30 minutes.");
}

const SOURCES: [(&str, &str); 5] = [
    ("Resource", "resource"),
    ("ContainerResource", "containerResource"),
    ("Pods", "pods"),
    ("Object", "object"),
    ("External", "external"),
];

pub fn autoscaler(judge: &mut Judge, spec: &At) {
    let (least, most) = (spec.get("minReplicas"), spec.get("maxReplicas"));
    let target = spec.get("scaleTargetRef");
    reference(judge, &target);
    let version = target.get("apiVersion");
    judge.when(
        !version.shown().contains('/')
            && !target.get("kind").is_zero()
            && !target.get("kind").is("ReplicationController"),
        &AUTOSCALER,
        &version,
        "`apiVersion` must name the workload's group, as `apps/v1` does.",
    );
    judge.require(&AUTOSCALER, &most);
    judge.at_least(&AUTOSCALER, &least, 1);
    judge.at_least(&AUTOSCALER, &most, least.int().unwrap_or(1).max(1));
    judge.at_least(&METRIC, &spec.get("targetCPUUtilizationPercentage"), 1);
    spec.each("metrics").for_each(|item| metric(judge, &item));
    for rules in [spec.get("behavior/scaleUp"), spec.get("behavior/scaleDown")] {
        gates::dropped(judge, &rules.get("tolerance"), "HPAConfigurableTolerance");
        judge.range(&SCALING_BEHAVIOR, &rules.get("stabilizationWindowSeconds"), 0..=3600);
        judge.filled_among(&SCALING_BEHAVIOR, &rules.get("selectPolicy"), &["Max", "Min", "Disabled"]);
        if rules.get("policies").is_set() {
            judge.require(&SCALING_BEHAVIOR, &rules.get("policies"));
        }
        for policy in rules.each("policies") {
            judge.required_among(&SCALING_BEHAVIOR, &policy.get("type"), &["Pods", "Percent"]);
            judge.at_least(&SCALING_BEHAVIOR, &policy.get("value"), 1);
            judge.range(&SCALING_BEHAVIOR, &policy.get("periodSeconds"), 1..=1800);
        }
    }
}

fn reference(judge: &mut Judge, reference: &At) {
    ["kind", "name"].into_iter().for_each(|key| judge.required_name(&AUTOSCALER, &reference.get(key), &names::SEGMENT));
    let version = reference.get("apiVersion");
    judge.when(version.shown().matches('/').count() > 1, &AUTOSCALER, &version, "`apiVersion` can have only one `/`.");
}

fn metric(judge: &mut Judge, metric: &At) {
    judge.required_among(&METRIC, &metric.get("type"), &SOURCES.map(|(kind, _)| kind));
    judge.at_most_one(&METRIC, metric, &SOURCES.map(|(_, key)| key));
    let Some((_, key)) = SOURCES.into_iter().find(|(kind, _)| metric.get("type").is(kind)) else { return };
    judge.require(&METRIC, &metric.get(key));
    let Some(source) = metric.get(key).if_set() else { return };
    let target = source.get("target");
    judge.required_among(&METRIC, &target.get("type"), &["Utilization", "Value", "AverageValue"]);
    judge.at_least(&METRIC, &target.get("averageUtilization"), 1);
    for amount in [target.get("value"), target.get("averageValue")] {
        let is_wrong = amount.quantity().is_some_and(|amount| amount <= Quantity::ZERO);
        judge.when(is_wrong, &METRIC, &amount, "The target must be more than 0.");
    }
    match key {
        "resource" | "containerResource" => {
            judge.require(&METRIC, &source.get("name"));
            judge.exactly_one(&METRIC, &target, &["averageUtilization", "averageValue"]);
        }
        "pods" => judge.require(&METRIC, &target.get("averageValue")),
        "external" => judge.exactly_one(&METRIC, &target, &["value", "averageValue"]),
        _ => {
            reference(judge, &source.get("describedObject"));
            if !target.get("averageValue").is_set() {
                judge.require(&METRIC, &target.get("value"));
            }
        }
    }
    if key == "containerResource" {
        judge.required_name(&METRIC, &source.get("container"), &names::LABEL);
        judge.name(&METRIC, &source.get("name"), &names::CONTAINER_RESOURCE);
    } else if key != "resource" {
        judge.required_name(&METRIC, &source.get("metric/name"), &names::SEGMENT);
    }
}
