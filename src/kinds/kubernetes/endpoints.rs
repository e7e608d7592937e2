//! Endpoints and EndpointSlices.

use super::container::PORT;
use super::{At, Judge, PORTS};
use crate::finding::rules;
use crate::formats::names;

rules! {
    ENDPOINT = Error("endpoint", "Give each endpoint an address of the right type that other machines can reach, and names in DNS form.");
    ENDPOINT_PORT = Error("endpoint-port", "Give each of several ports a DNS label of its own for a name.");
}

pub fn endpoints(judge: &mut Judge, root: &At) {
    for subset in root.each("subsets") {
        let addresses = || subset.each("addresses").chain(subset.each("notReadyAddresses"));
        judge.when(addresses().count() == 0, &ENDPOINT, &subset, "A subset needs `addresses` or `notReadyAddresses`.");
        for address in addresses() {
            judge.required_name(&ENDPOINT, &address.get("ip"), &names::REACHABLE_ADDRESS);
            judge.name(&ENDPOINT, &address.get("hostname"), &names::LABEL);
            judge.filled_name(&ENDPOINT, &address.get("nodeName"), &names::SUBDOMAIN);
        }
        for port in subset.each("ports") {
            if subset.get("ports").count() > 1 {
                judge.require(&ENDPOINT_PORT, &port.get("name"));
            }
            port_names(judge, &port);
            judge.range(&PORT, &port.get("port"), PORTS);
        }
    }
}

pub fn slice(judge: &mut Judge, root: &At) {
    let family = root.get("addressType");
    judge.require(&ENDPOINT, &family);
    judge.at_most_items(&ENDPOINT, &root.get("endpoints"), 1000);
    for endpoint in root.each("endpoints") {
        judge.require(&ENDPOINT, &endpoint.get("addresses"));
        judge.at_most_items(&ENDPOINT, &endpoint.get("addresses"), 100);
        for address in endpoint.each("addresses") {
            judge.required_name(
                &ENDPOINT,
                &address,
                if family.is("FQDN") { &names::DOMAIN } else { &names::REACHABLE_ADDRESS },
            );
            let is_other = names::lenient_address(address.shown())
                .is_some_and(|ip| family.is(if ip.to_canonical().is_ipv4() { "IPv6" } else { "IPv4" }));
            judge.when(is_other, &ENDPOINT, &address, format_args!("This is not an {} address.", family.shown()));
        }
        judge.filled_name(&ENDPOINT, &endpoint.get("hostname"), &names::LABEL);
        judge.filled_name(&ENDPOINT, &endpoint.get("nodeName"), &names::SUBDOMAIN);
        endpoint.each("hints/forZones").for_each(|zone| judge.name(&ENDPOINT, &zone.get("name"), &names::LABEL_VALUE));
        endpoint
            .each("hints/forNodes")
            .for_each(|node| judge.required_name(&ENDPOINT, &node.get("name"), &names::SUBDOMAIN));
        ["hints/forZones", "hints/forNodes"].into_iter().for_each(|key| judge.distinct(&ENDPOINT, &endpoint.get(key)));
    }
    for port in root.each("ports") {
        port_names(judge, &port);
        judge.filled(&ENDPOINT_PORT, &port.get("protocol"));
    }
    judge.unique(
        &ENDPOINT_PORT,
        "port name",
        root.each("ports").map(|port| (port.get("name").shown(), port.get("name"))),
    );
}

fn port_names(judge: &mut Judge, port: &At) {
    judge.name(&ENDPOINT_PORT, &port.get("name"), &names::LABEL);
    judge.filled_name(&ENDPOINT_PORT, &port.get("appProtocol"), &names::QUALIFIED);
}
