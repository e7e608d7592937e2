use super::container::{PORT, port_reference};
use super::metadata::labels;
use super::{At, Judge, PORTS};
use crate::finding::rules;
use crate::formats::names;

rules! {
    SERVICE_PORT = Error("service-port", "Give a service at least one port. Of several, each needs its own name, number and node port.");
    SERVICE_TYPE = Error("service-type", "Set only the fields that the service's type takes, and all that it needs.");
    SERVICE_ADDRESS = Error("service-address", "Use addresses and ranges that other machines can reach.");
    NODE_PORT = Warning("node-port", "Use a node port from 30000 to 32767, unless the cluster has another range, and none for `ExternalName`.");
}

/// An operator fills in the ports of a partial one.
pub fn service_spec(judge: &mut Judge, spec: &At, is_partial: bool) {
    let kind = spec.get("type").text().unwrap_or("ClusterIP");
    let is_headless = spec.get("clusterIP").is("None") || spec.get("clusterIPs").item(0).is("None");
    labels(judge, &spec.get("selector"));
    if !is_headless && kind != "ExternalName" && !is_partial {
        judge.require(&SERVICE_PORT, &spec.get("ports"));
    }
    ports(judge, spec, kind);
    addresses(judge, spec, kind);

    judge.when(
        is_headless && matches!(kind, "NodePort" | "LoadBalancer"),
        &SERVICE_TYPE,
        &spec.get("clusterIP"),
        format_args!("A `{kind}` service cannot be headless."),
    );
    if kind == "ExternalName" {
        let name = spec.get("externalName");
        judge.require(&SERVICE_TYPE, &name);
        if !name.text().and_then(|name| name.strip_suffix('.')).is_some_and(names::is_subdomain) {
            judge.name(&SERVICE_TYPE, &name, &names::SUBDOMAIN);
        }
        ["clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"]
            .into_iter()
            .for_each(|key| judge.forbid(&SERVICE_TYPE, &spec.get(key), "for `ExternalName`"));
    }
    if kind != "LoadBalancer" {
        ["loadBalancerSourceRanges", "loadBalancerClass"]
            .into_iter()
            .for_each(|key| judge.forbid(&SERVICE_TYPE, &spec.get(key), "unless `type` is `LoadBalancer`"));
        let allocates = spec.get("allocateLoadBalancerNodePorts");
        judge.when(allocates.is_set(), &SERVICE_TYPE, &allocates, "This is only for `type: LoadBalancer`.");
    }
    if !matches!(kind, "LoadBalancer" | "NodePort") && (kind != "ClusterIP" || spec.get("externalIPs").is_zero()) {
        judge.forbid(
            &SERVICE_TYPE,
            &spec.get("externalTrafficPolicy"),
            "for a service that cannot be reached from outside",
        );
    }
    if kind != "LoadBalancer" || !spec.get("externalTrafficPolicy").is("Local") {
        judge.forbid(
            &SERVICE_TYPE,
            &spec.get("healthCheckNodePort"),
            "except for a `LoadBalancer` with `externalTrafficPolicy: Local`",
        );
    }
    if !spec.get("healthCheckNodePort").is_zero() {
        judge.range(&PORT, &spec.get("healthCheckNodePort"), PORTS);
    }
    for choice in spec.each("ipFamilies").chain([spec.get("ipFamilyPolicy"), spec.get("internalTrafficPolicy")]) {
        judge.filled(&SERVICE_TYPE, &choice);
    }
    judge.filled_name(&SERVICE_TYPE, &spec.get("loadBalancerClass"), &names::QUALIFIED);
    if spec.get("sessionAffinity").is("ClientIP") {
        judge.range(&SERVICE_TYPE, &spec.get("sessionAffinityConfig/clientIP/timeoutSeconds"), 1..=86_400);
    }
    judge.filled_among(
        &SERVICE_TYPE,
        &spec.get("trafficDistribution"),
        &["PreferClose", "PreferSameZone", "PreferSameNode"],
    );
    judge.unique_texts(&SERVICE_TYPE, "family", spec.each("ipFamilies"));
}

fn ports(judge: &mut Judge, spec: &At, kind: &str) {
    for port in spec.each("ports") {
        if spec.get("ports").count() > 1 {
            judge.require(&SERVICE_PORT, &port.get("name"));
        }
        judge.name(&SERVICE_PORT, &port.get("name"), &names::LABEL);
        judge.filled_name(&SERVICE_PORT, &port.get("appProtocol"), &names::QUALIFIED);
        judge.require(&PORT, &port.get("port"));
        judge.range(&PORT, &port.get("port"), PORTS);
        if !port.get("targetPort").is_zero() {
            port_reference(judge, &port.get("targetPort"));
        }
        let node_port = port.get("nodePort");
        match kind {
            _ if node_port.is_zero() => {}
            "ClusterIP" => judge.forbid(&SERVICE_TYPE, &node_port, "for a `ClusterIP` or headless service"),
            "ExternalName" => judge.add(
                NODE_PORT.on(&node_port, "An `ExternalName` service has no use for a node port.").fix_by_removing(),
            ),
            _ => judge.when(
                node_port.int().is_some_and(|number| !(30_000..=32_767).contains(&number)),
                &NODE_PORT,
                &node_port,
                "This is outside the usual range of node ports.",
            ),
        }
    }
    judge.unique_texts(&SERVICE_PORT, "port name", spec.each("ports").map(|port| port.get("name")));
    for (key, what) in [("port", "port"), ("nodePort", "node port")] {
        let numbered = spec.each("ports").filter(|port| !port.get(key).is_zero());
        judge.unique(
            &SERVICE_PORT,
            what,
            numbered.map(|port| ((port.get(key).int(), port.get("protocol").text().unwrap_or("TCP")), port.get(key))),
        );
    }
}

fn addresses(judge: &mut Judge, spec: &At, kind: &str) {
    for address in spec
        .each("clusterIPs")
        .chain([spec.get("clusterIP")])
        .filter(|address| !address.is("None") && kind != "ExternalName")
    {
        judge.name(&SERVICE_ADDRESS, &address, &names::ADDRESS);
    }
    let (first, single) = (spec.get("clusterIPs").item(0), spec.get("clusterIP"));
    judge.when(
        first.is_set() && first.text() != single.text(),
        &SERVICE_ADDRESS,
        &first,
        "The first of `clusterIPs` must equal `clusterIP`.",
    );
    judge.distinct(&SERVICE_ADDRESS, &spec.get("clusterIPs"));
    spec.each("externalIPs")
        .for_each(|address| judge.required_name(&SERVICE_ADDRESS, &address, &names::REACHABLE_ADDRESS));
    spec.each("loadBalancerSourceRanges")
        .for_each(|range| judge.required_name(&SERVICE_ADDRESS, &range, &names::RANGE));
}
