//! Requests and limits.

use super::{At, Judge};
use crate::finding::{did_you_mean, rules};
use crate::formats::names;
use crate::formats::quantity::Quantity;
use crate::yaml::Edit;

rules! {
    RESOURCE_NAME = Error("resource-name", "Ask for cpu, memory, ephemeral-storage, hugepages, or a device with its vendor's domain.");
    RESOURCE_AMOUNT = Error("resource-amount", "Keep a request from 0 up to its limit. Devices come whole, with a limit equal to the request.");
    MILLIBYTES = Warning("millibytes", "Write memory in `Mi` or `Gi`: `m` means thousandths of a byte.");
}

const STANDARD: [&str; 3] = ["cpu", "memory", "ephemeral-storage"];

/// One list of requests or limits.
pub fn amounts(judge: &mut Judge, list: &At) {
    for (name, amount) in list.members() {
        if name.contains('/') {
            judge.key_name(&RESOURCE_NAME, &name, &amount, &names::QUALIFIED);
        } else if !STANDARD.contains(&&*name) && !name.starts_with("hugepages-") {
            let finding = RESOURCE_NAME.on(&amount, format!("A container has no resource `{name}`.")).on_key();
            judge.add(match did_you_mean(&name, STANDARD).filter(|meant| !list.key(*meant).is_set()) {
                Some(meant) => finding.fix(format!("Rename to {meant}"), [Edit::rename(&amount.path(), meant)]),
                None => finding,
            });
        }
        let Some(quantity) = amount.quantity() else { continue };
        judge.when(quantity < Quantity::ZERO, &RESOURCE_AMOUNT, &amount, format_args!("`{name}` cannot be negative."));
        judge.when(
            is_device(&name) && !quantity.is_whole(),
            &RESOURCE_AMOUNT,
            &amount,
            format_args!("`{name}` must be a whole number."),
        );
        if let Some(number) = amount
            .text()
            .and_then(|text| text.strip_suffix('m'))
            .filter(|_| name == "memory" && quantity.as_f64() < 1e6)
        {
            judge.add(
                MILLIBYTES
                    .on(&amount, format!("`{number}m` is {} bytes.", quantity.as_f64()))
                    .fix_with(format!("{number}Mi")),
            );
        }
    }
}

pub fn resources(judge: &mut Judge, resources: &At) {
    let (requests, limits) = (resources.get("requests"), resources.get("limits"));
    [&requests, &limits].into_iter().for_each(|list| amounts(judge, list));
    for (name, request) in requests.members() {
        let limit = limits.key(name.clone());
        let is_exclusive = is_device(&name) || name.starts_with("hugepages-");
        let message = match (request.quantity(), limit.quantity()) {
            (Some(_), None) if is_exclusive && !limit.is_set() => {
                format!("`{name}` needs a limit equal to its request.")
            }
            (Some(asked), Some(most)) if is_exclusive && asked != most => {
                format!("The request for `{name}` must equal its limit of {}.", limit.shown())
            }
            (Some(asked), Some(most)) if asked > most => {
                format!("The request for `{name}` is more than its limit of {}.", limit.shown())
            }
            _ => continue,
        };
        judge.add(RESOURCE_AMOUNT.on(&request, message).related("the limit", limit.path()));
    }
    let asks_for = |test: fn(&str) -> bool| requests.members().chain(limits.members()).any(|(name, _)| test(&name));
    let is_only_pages =
        asks_for(|name| name.starts_with("hugepages-")) && !asks_for(|name| name == "cpu" || name == "memory");
    judge.when(is_only_pages, &RESOURCE_AMOUNT, resources, "Huge pages need cpu or memory beside them.");
}

pub fn is_device(name: &str) -> bool {
    name.contains('/') && !name.contains("kubernetes.io/")
}

/// What a pod asks for as a whole, which must leave room for its containers.
pub fn of_pod(judge: &mut Judge, pod: &At) {
    amounts(judge, &pod.get("overhead"));
    let Some(whole) = pod.get("resources").if_set() else { return };
    resources(judge, &whole);
    for name in ["cpu", "memory"] {
        let of_containers = |list| pod.each("containers").map(move |container| container.get(list).get(name));
        let (request, limit) = (whole.get("requests").get(name), whole.get("limits").get(name));
        let sum =
            of_containers("resources/requests").filter_map(|at| at.quantity()).fold(Quantity::ZERO, Quantity::plus);
        let is_short = request.quantity().is_some_and(|request| request < sum);
        judge.when(is_short, &RESOURCE_AMOUNT, &request, "The containers together request more than this.");
        for own in of_containers("resources/limits")
            .filter(|own| limit.quantity().is_some() && own.quantity() > limit.quantity())
        {
            let finding = RESOURCE_AMOUNT.on(&own, format!("This is more than the pod's limit of {}.", limit.shown()));
            judge.add(finding.related("the pod's limit", limit.path()));
        }
    }
}
