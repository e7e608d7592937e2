//! Claims for devices, and their classes.

use super::{At, Judge, expression, gates, metadata};
use crate::cel::Gives;
use crate::finding::rules;
use crate::formats::names;

rules! {
    DEVICE_REQUEST = Error("device-request", "Give each request its own name, and a device class either `exactly` or in each of `firstAvailable`.");
    DEVICE_CONFIG = Error("device-config", "Give each selector an expression, each constraint an attribute, and each configuration a driver and parameters.");
}

pub fn claim_template(judge: &mut Judge, spec: &At) {
    metadata::labels_and_annotations(judge, &spec.get("metadata"));
    claim(judge, &spec.get("spec"));
}

pub fn claim(judge: &mut Judge, spec: &At) {
    let devices = spec.get("devices");
    let mut known = Vec::new();
    named(judge, &devices.get("requests"), 32);
    for request in devices.each("requests") {
        let (name, exact, choices) =
            (request.get("name").shown(), request.get("exactly"), request.get("firstAvailable"));
        judge.when(
            exact.is_set() != choices.is_zero(),
            &DEVICE_REQUEST,
            &request,
            "A request needs either `exactly` or `firstAvailable`.",
        );
        named(judge, &choices, 8);
        choices.items().chain(exact.if_set()).for_each(|item| wanted(judge, &item));
        known.extend(
            choices.items().map(|choice| format!("{name}/{}", choice.get("name").shown())).chain([name.into()]),
        );
    }
    let known: Vec<_> = known.iter().map(String::as_str).collect();
    for item in devices.each("constraints").chain(devices.each("config")) {
        for name in item.each("requests") {
            judge.require(&DEVICE_CONFIG, &name);
            judge.refers(&DEVICE_CONFIG, &name, "request", &known);
        }
        judge.distinct(&DEVICE_CONFIG, &item.get("requests"));
    }
    for constraint in devices.each("constraints").filter(|constraint| !constraint.get("distinctAttribute").is_set()) {
        let attribute = constraint.get("matchAttribute");
        let is_valid = attribute.shown().split_once('/').is_some_and(|(domain, name)| {
            // The server lets a name with a second slash pass.
            name.contains('/')
                || (names::DRIVER.test)(domain) && (1..=32).contains(&name.len()) && (names::IDENTIFIER.test)(name)
        });
        judge.when(
            !is_valid,
            &DEVICE_CONFIG,
            &attribute,
            "`matchAttribute` must be a domain and a name, as in `example.com/numa`.",
        );
    }
    configurations(judge, &devices);
}

pub fn class(judge: &mut Judge, spec: &At) {
    gates::dropped(judge, &spec.get("extendedResourceName"), "DRAExtendedResource");
    selectors(judge, spec);
    configurations(judge, spec);
}

fn named(judge: &mut Judge, requests: &At, most: usize) {
    judge.at_most_items(&DEVICE_REQUEST, requests, most);
    requests.items().for_each(|request| judge.required_name(&DEVICE_REQUEST, &request.get("name"), &names::LABEL));
    judge.unique_texts(&DEVICE_REQUEST, "name", requests.items().map(|request| request.get("name")));
}

fn wanted(judge: &mut Judge, request: &At) {
    let (mode, count) = (request.get("allocationMode"), request.get("count"));
    judge.required_name(&DEVICE_REQUEST, &request.get("deviceClassName"), &names::SUBDOMAIN);
    judge.among(&DEVICE_REQUEST, &mode, &["ExactCount", "All"]);
    if mode.is("All") {
        judge.forbid(&DEVICE_REQUEST, &count, "with `allocationMode: All`");
    } else if !count.is_zero() {
        judge.at_least(&DEVICE_REQUEST, &count, 1);
    }
    gates::dropped(judge, &request.get("capacity"), "DRAConsumableCapacity");
    selectors(judge, request);
}

fn selectors(judge: &mut Judge, holder: &At) {
    for source in holder.each("selectors").map(|selector| selector.get("cel/expression")) {
        judge.require(&DEVICE_CONFIG, &source);
        expression::check(judge, &source, &expression::of_device(), Gives::MaybeBool);
    }
}

fn configurations(judge: &mut Judge, holder: &At) {
    for configuration in holder.each("config") {
        judge.required_name(&DEVICE_CONFIG, &configuration.get("opaque/driver"), &names::DRIVER);
        judge.require(&DEVICE_CONFIG, &configuration.get("opaque/parameters"));
    }
}
