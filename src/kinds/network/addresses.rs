//! Ranges, addresses, ports and names, none of which Promenade checks.

use std::net::Ipv4Addr;

use ipnet::Ipv4Net;

use super::Supplied;
use crate::finding::rules;
use crate::formats::{ipv4_cidr, names};
use crate::kinds::{At, Judge};

rules! {
    SERVICE_IP = Error("service-ip", "Give DNS and the API each its own address inside `service_cidr`.");
    API_ADDRESS = Warning("api-address", "Use the first address of `service_cidr`, which Kubernetes always gives its own service.");
    RANGES = Error("ranges", "Give pods and services IPv4 ranges that do not overlap.");
    RANGE_FORM = Warning("range-form", "Write ranges without host bits, and give pods at least the /24 that one node takes.");
    BOOTSTRAP_PORT = Warning("bootstrap-port", "Use 6443 for the API server and 6553 for its proxy, which the generated files assume.");
    PORT_CLASH = Warning("port-clash", "Give the four ports different numbers: they are opened on the same hosts.");
    NO_ETCD = Note("no-etcd", "Add `etcd` if the site runs a Promenade from before August 2024.");
    UPSTREAM_SERVERS = Warning("upstream-servers", "List at most two upstream servers.");
    VALIDATION_NAME = Warning("validation-name", "End a service's name in the cluster's domain.");
    PROXY = Warning("proxy", "Give `proxy` only `url` and `additional_no_proxy`, with hosts, addresses and `.suffixes`.");
}

pub fn range(at: &At) -> Option<Ipv4Net> {
    ipv4_cidr(at.text()?)
}

pub fn address(at: &At) -> Option<Ipv4Addr> {
    at.text()?.parse().ok()
}

pub fn overlap(a: Ipv4Net, b: Ipv4Net) -> bool {
    a.contains(&b) || b.contains(&a)
}

/// The network's own address and its broadcast address are given to no service.
pub fn is_usable(address: Ipv4Addr, range: Ipv4Net) -> bool {
    range.contains(&address) && address != range.network() && address != range.broadcast()
}

pub fn check(judge: &mut Judge, data: &At, supplied: &Supplied) {
    ranges(judge, data);
    ports(judge, data);
    names_and_proxy(judge, data);
    let lacks_etcd = !data.get("etcd").is_set() && data.get("kubernetes").is_set() && !supplied.is_partial;
    judge.when(lacks_etcd, &NO_ETCD, &data.get("etcd"), "Older versions of Promenade fail without `etcd`.");
}

fn ranges(judge: &mut Judge, data: &At) {
    let [pods, services, api, dns] =
        ["kubernetes/pod_cidr", "kubernetes/service_cidr", "kubernetes/service_ip", "dns/service_ip"]
            .map(|keys| data.get(keys));
    for at in [&pods, &services] {
        match range(at) {
            Some(range) if range != range.trunc() => judge
                .add(RANGE_FORM.on(at, format!("`{range}` has host bits set.")).fix_with(range.trunc().to_string())),
            None => judge.when(at.is_set(), &RANGES, at, "This is not an IPv4 range."),
            _ => {}
        }
    }
    judge.when(
        range(&pods).is_some_and(|range| range.prefix_len() > 24),
        &RANGE_FORM,
        &pods,
        "This is smaller than the /24 that each node takes.",
    );
    [&api, &dns].into_iter().for_each(|at| {
        judge.when(at.is_set() && address(at).is_none(), &SERVICE_IP, at, "This is not an IPv4 address.")
    });
    if address(&dns).is_some() && address(&dns) == address(&api) {
        judge.add(SERVICE_IP.on(&dns, "This is the API's address too.").related("the API's address", api.path()));
    }
    let Some(service_range) = range(&services) else { return };
    if range(&pods).is_some_and(|pod_range| overlap(pod_range, service_range)) {
        judge.add(
            RANGES
                .on(&pods, format!("The pods' range overlaps the services' `{service_range}`."))
                .related("service_cidr", services.path()),
        );
    }
    let nth = |offset: u32| {
        Some(Ipv4Addr::from(u32::from(service_range.network()).checked_add(offset)?))
            .filter(|&address| is_usable(address, service_range))
    };
    for (at, usual) in [(&api, nth(1)), (&dns, nth(10))] {
        let finding = match address(at) {
            Some(given) if !is_usable(given, service_range) => {
                SERVICE_IP.on(at, format!("`{given}` is no usable address of the service range `{service_range}`."))
            }
            Some(given) if std::ptr::eq(at, &api) && Some(given) != usual => {
                API_ADDRESS.on(at, format!("`{given}` is not the first address of `{service_range}`."))
            }
            _ => continue,
        };
        judge.add(usual.into_iter().fold(finding.related("service_cidr", services.path()), |finding, usual| {
            finding.fix_with(usual.to_string())
        }));
    }
}

fn ports(judge: &mut Judge, data: &At) {
    let ports = ["kubernetes/apiserver_port", "kubernetes/haproxy_port", "etcd/container_port", "etcd/haproxy_port"]
        .map(|keys| data.get(keys));
    for (at, assumed) in
        ports.iter().zip([6443, 6553]).filter(|(at, assumed)| at.int().is_some_and(|port| port != *assumed))
    {
        judge
            .add(BOOTSTRAP_PORT.on(at, format!("Bootstrap uses port {assumed} whatever this says.")).fix_with(assumed));
    }
    judge.unique(&PORT_CLASH, "port", ports.into_iter().filter_map(|at| Some((at.int()?, at))));
}

fn names_and_proxy(judge: &mut Judge, data: &At) {
    if let Some(third) = data.each("dns/upstream_servers").nth(2) {
        judge.add(
            UPSTREAM_SERVERS
                .on(&third, "Hosts ask the cluster's DNS and two more servers, so they never ask this one."),
        );
    }
    for check in data.each("dns/bootstrap_validation_checks") {
        let (Some((service, rest)), Some(domain)) =
            (check.shown().split_once(".svc."), data.get("dns/cluster_domain").text())
        else {
            continue;
        };
        if rest.trim_end_matches('.') != domain.trim_end_matches('.') {
            judge.add(
                VALIDATION_NAME
                    .on(&check, format!("This name is not in `{domain}`, so bootstrap would wait for it in vain."))
                    .fix_with(format!("{service}.svc.{domain}")),
            );
        }
    }
    for (key, unread) in data.get("proxy").members().filter(|(key, _)| key != "url" && key != "additional_no_proxy") {
        judge.add(PROXY.on(&unread, format!("Promenade never reads `{key}`.")).on_key());
    }
    for entry in data.each("proxy/additional_no_proxy") {
        let Some(text) =
            entry.text().filter(|text| !names::is_host(text.trim_start_matches('.')) && !(names::ADDRESS.test)(text))
        else {
            continue;
        };
        let finding = PROXY.on(&entry, format!("Many programs ignore `{text}` in `no_proxy`."));
        judge.add(
            text.strip_prefix('*')
                .filter(|suffix| suffix.starts_with('.'))
                .into_iter()
                .fold(finding, |finding, suffix| finding.fix_with(suffix)),
        );
    }
}
