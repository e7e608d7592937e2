//! ResourceQuotas and LimitRanges.

use super::resources::is_device;
use super::{At, Judge};
use crate::finding::{Rule, did_you_mean, rules};
use crate::formats::names;
use crate::formats::quantity::Quantity;
use crate::yaml::Edit;

rules! {
    QUOTA = Error("quota", "Limit a standard resource, or one with a prefix such as `count/`, to an amount of 0 or more.");
    QUOTA_SCOPE = Error("quota-scope", "Use scopes that do not exclude each other, and only with resources that pods use.");
    LIMIT_RANGE = Error("limit-range", "Give each type once, with `min`, `defaultRequest`, `default` and `max` in rising order.");
}

const OF_PODS: &[&str] = &["pods", "cpu", "memory", "requests.cpu", "requests.memory", "limits.cpu", "limits.memory"];
const OF_STORAGE: &[&str] =
    &["ephemeral-storage", "requests.ephemeral-storage", "limits.ephemeral-storage", "requests.storage"];
const COUNTED: &[&str] = &[
    "pods",
    "configmaps",
    "persistentvolumeclaims",
    "replicationcontrollers",
    "resourcequotas",
    "secrets",
    "services",
    "services.loadbalancers",
    "services.nodeports",
];

pub fn quota(judge: &mut Judge, spec: &At) {
    let (hard, standard) = (spec.get("hard"), [OF_PODS, OF_STORAGE, COUNTED].concat());
    for (name, amount) in hard.members() {
        resource_name(judge, &QUOTA, &name, &amount, &standard);
        let Some(quantity) = amount.quantity() else { continue };
        judge.when(quantity < Quantity::ZERO, &QUOTA, &amount, format_args!("`{name}` cannot be negative."));
        let is_counted = COUNTED.contains(&&*name) || (is_device(&name) && !name.starts_with("requests."));
        judge.when(
            is_counted && !quantity.is_whole(),
            &QUOTA,
            &amount,
            format_args!("`{name}` must be a whole number."),
        );
    }
    let conditions = || spec.each("scopeSelector/matchExpressions");
    for scopes in [spec.each("scopes").collect::<Vec<_>>(), conditions().map(|item| item.get("scopeName")).collect()] {
        for scope in &scopes {
            judge.require(&QUOTA_SCOPE, scope);
            let opposite = scope.shown().strip_prefix("Not").filter(|other| scopes.iter().any(|scope| scope.is(other)));
            judge.when(opposite.is_some(), &QUOTA_SCOPE, scope, "This scope's opposite is listed too.");
            let allowed = match scope.shown() {
                "BestEffort" => &["pods"],
                "VolumeAttributesClass" => &["persistentvolumeclaims", "requests.storage"][..],
                _ => OF_PODS,
            };
            if let Some((name, _)) =
                hard.members().find(|(name, _)| standard.contains(&&**name) && !allowed.contains(&&**name))
            {
                judge.add(QUOTA_SCOPE.on(scope, format!("This scope does not apply to `{name}`.")));
            }
        }
    }
    for condition in conditions() {
        let (operator, values) = (condition.get("operator"), condition.get("values"));
        judge.require(&QUOTA_SCOPE, &operator);
        if !condition.get("scopeName").shown().ends_with("Class") {
            judge.among(&QUOTA_SCOPE, &operator, &["Exists"]);
        }
        match operator.shown() {
            "In" | "NotIn" => judge.require(&QUOTA_SCOPE, &values),
            _ => judge.forbid(&QUOTA_SCOPE, &values, "with this operator"),
        }
    }
}

fn resource_name(judge: &mut Judge, rule: &Rule, name: &str, amount: &At, standard: &[&str]) {
    if name.contains('/') || name.contains("hugepages-") {
        judge.key_name(rule, name, amount, &names::QUALIFIED);
    } else if !standard.contains(&name) {
        let finding = rule.on(amount, format!("There is no resource `{name}` to limit.")).on_key();
        judge.add(match did_you_mean(name, standard.iter().copied()) {
            Some(meant) => finding.fix(format!("Rename to {meant}"), [Edit::rename(&amount.path(), meant)]),
            None => finding,
        });
    }
}

pub fn limit_range(judge: &mut Judge, spec: &At) {
    const RISING: [&str; 4] = ["min", "defaultRequest", "default", "max"];
    let rule = &LIMIT_RANGE;
    judge.unique_texts(rule, "type", spec.each("limits").map(|limit| limit.get("type")));
    for limit in spec.each("limits") {
        let kind = limit.get("type");
        if kind.shown().contains('/') {
            judge.name(rule, &kind, &names::QUALIFIED);
        } else {
            judge.required_among(rule, &kind, &["Container", "Pod", "PersistentVolumeClaim"]);
        }
        let standard = match kind.shown() {
            "Container" | "Pod" => vec!["cpu", "memory", "ephemeral-storage"],
            _ => [OF_PODS, OF_STORAGE, COUNTED, &["storage"]].concat(),
        };
        if kind.is("Pod") {
            ["default", "defaultRequest"]
                .into_iter()
                .for_each(|key| judge.forbid(rule, &limit.get(key), "for `type: Pod`"));
        }
        let lacks_storage = !limit.get("min/storage").is_set() && !limit.get("max/storage").is_set();
        judge.when(
            kind.is("PersistentVolumeClaim") && lacks_storage,
            rule,
            &kind,
            "This type needs a `min` or `max` for `storage`.",
        );
        for (index, key) in RISING.into_iter().enumerate() {
            for (name, amount) in limit.get(key).members() {
                resource_name(judge, rule, &name, &amount, &standard);
                let is_less = |upper: &&&'static str| {
                    limit.get(upper).key(name.clone()).quantity().is_some_and(|upper| Some(upper) < amount.quantity())
                };
                if let Some(upper) = RISING[index + 1..].iter().find(is_less) {
                    judge.add(rule.on(&amount, format!("The `{key}` of `{name}` is more than its `{upper}`.")));
                }
            }
        }
        for (name, at) in limit.get("maxLimitRequestRatio").members() {
            resource_name(judge, rule, &name, &at, &standard);
            let Some(ratio) = at.quantity().map(Quantity::as_f64) else { continue };
            let bound = |key| limit.get(key).key(name.clone()).quantity().map(Quantity::as_f64);
            judge.when(ratio < 1.0, rule, &at, "The ratio must be 1 or more.");
            let is_beyond = bound("max").zip(bound("min")).is_some_and(|(most, least)| ratio > most / least + 1e-9);
            judge.when(is_beyond, rule, &at, "The ratio is more than `max` divided by `min`.");
        }
    }
}
