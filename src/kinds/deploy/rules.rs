//! What the rendered objects cannot show: broken references, Istio's own checks, and clashes.

use super::exposure::{container_ports, offered, target};
use super::render::{Renderer, command};
use crate::finding::{one_of, rules};
use crate::formats::names;
use crate::kinds::{At, Judge};
use crate::yaml::Edit;

rules! {
    REPEATED_KEY = Error("deploy-repeated-key", "Give each key once in a list of labels.");
    REPEATED_VARIABLE = Warning("deploy-repeated-variable", "Set each variable once: the last value wins.");
    COMMAND = Error("deploy-command", "Close each quote in `cmd`.");
    REFERENCE = Error("deploy-reference", "Name only ports, services and mounted paths that this document has.");
    SERVICE_SELECTOR = Warning("deploy-selector", "Select labels that the pods have, unless the service is meant for other pods.");
    CLAIM = Error("deploy-claim", "Give `manual` storage a `hostPath`, and make the volume and its claim a file system.");
    ABBREVIATION = Warning("deploy-abbreviation", "Make `abbrev_mode` agree with `modes`, which is what is rendered.");
    GATEWAY = Error("deploy-gateway", "Give each server a port number, hosts and a name of its own, and HTTPS a mode with its certificate.");
    TLS_MODE = Warning("deploy-tls-mode", "Use `SIMPLE` unless clients are to show certificates.");
    ROUTE = Error("deploy-route", "Give routes hosts and a destination, and a `tls` route server names among those hosts.");
    OTHER_GATEWAY = Warning("deploy-other-gateway", "Use this document's `name`, unless that gateway exists elsewhere.");
    LEGACY_PROXY = Warning("deploy-legacy-proxy", "Use `service_mesh` or `ingress_controller`.");
}

const ABBREVIATIONS: [(&str, &str); 4] =
    [("ReadWriteOnce", "RWO"), ("ReadOnlyMany", "ROX"), ("ReadWriteMany", "RWX"), ("ReadWriteOncePod", "RWOP")];

pub fn check(judge: &mut Judge, root: &At) {
    for list in ["labels", "sel_labels", "tpl_labels", "spec/nodeSelector", "service/selector"] {
        judge.unique_texts(&REPEATED_KEY, "key", root.each(list).map(|pair| pair.get("key")));
    }
    for container in root.each("spec/containers") {
        judge.unique_texts(&REPEATED_VARIABLE, "variable", container.each("env").map(|pair| pair.get("key")));
        judge.when(
            container.get("cmd").text().is_some_and(|text| command(text).is_none()),
            &COMMAND,
            &container.get("cmd"),
            "A quote is never closed.",
        );
    }
    let mounted: Vec<_> = root
        .each("spec/containers")
        .flat_map(|container| container.each("volumeMounts"))
        .filter_map(|mount| mount.get("mountPath").text())
        .collect();
    for path in root.each("backups").map(|backup| backup.get("mount_path")) {
        if !mounted.iter().any(|mount| std::path::Path::new(path.shown()).starts_with(mount)) {
            judge.refers(&REFERENCE, &path, "mount at", &mounted);
        }
    }
    root.each("spec/volumes")
        .filter(|volume| volume.get("typ").is("volumeClaim"))
        .for_each(|volume| claim(judge, &volume.get("persistentVolumeClaim")));
    service(judge, root);
    gateway(judge, root);
    routes(judge, root);

    let legacy = root.get("prxy");
    if let Some(name) = legacy.text() {
        let key = if matches!(name, "istio" | "linkerd") { "service_mesh" } else { "ingress_controller" };
        let finding = LEGACY_PROXY.on(&legacy, format!("`prxy` is the older form of `{key}`."));
        judge.add(if root.get(key).is_set() {
            finding.fix_by_removing()
        } else {
            finding.fix(format!("Rename to {key}"), [Edit::rename(&legacy.path(), key)])
        });
    }
}

fn claim(judge: &mut Judge, claim: &At) {
    let path = claim.get("hostPath");
    judge.when(
        claim.get("storageClassName").is("manual") && !path.is_set(),
        &CLAIM,
        &path,
        "`manual` storage needs a `hostPath`.",
    );
    for mode in [claim.get("pvcMode"), claim.get("pvMode")].into_iter().filter(|mode| mode.is("Block")) {
        judge.add(
            CLAIM
                .on(&mode, "A raw block device cannot be mounted, and mounts are all that a Deploy has.")
                .fix_with("Filesystem"),
        );
    }
    let short = claim.get("abbrev_mode");
    let expected: Vec<_> = ABBREVIATIONS
        .iter()
        .filter(|(mode, _)| claim.each("modes").any(|given| given.is(mode)))
        .map(|(_, short)| *short)
        .collect();
    let given: Vec<_> = short.items().chain([short.clone()]).filter_map(|mode| mode.text()).collect();
    if !expected.is_empty() && given.iter().any(|mode| !expected.contains(mode)) {
        judge.add(ABBREVIATION.on(&short, "This differs from `modes`.").fix_with(expected));
    }
}

fn service(judge: &mut Judge, root: &At) {
    let service = root.get("service");
    if let Some(class) = Renderer::new(root).ingress_class() {
        judge.when(
            service.get("ports").is_zero(),
            &REFERENCE,
            &class,
            "An Ingress needs a `service` with a port to send traffic to.",
        );
    }
    let has_label = |wanted: &At| {
        root.each("tpl_labels")
            .any(|label| ["key", "value"].iter().all(|key| label.get(key).shown() == wanted.get(key).shown()))
    };
    if let Some(foreign) = service.each("selector").find(|wanted| !has_label(wanted)) {
        return judge
            .add(SERVICE_SELECTOR.on(&foreign.get("value"), "The pods of this document do not have this label."));
    }
    // Containers need not declare their ports, but where they do, those are the ones.
    let declared: Vec<_> = container_ports(root).filter_map(|port| port.get("container").int()).collect();
    for port in service.each("ports").filter(|_| !service.get("typ").is("ExternalName")) {
        let at = target(root, &port);
        match at.int() {
            None if !at.is_set() => judge.add(REFERENCE.on(
                &at,
                format!("This port has no number, and no container has a port named `{}`.", port.get("name").shown()),
            )),
            Some(number) if !declared.is_empty() && !declared.contains(&number) => {
                let finding = REFERENCE
                    .on(&at, format!("No container has port {number}."))
                    .hint(format!("Set `target` to {}.", one_of(&declared)));
                judge.add(if let [only] = declared[..] {
                    finding.fix(format!("Send it to {only}"), [Edit::set(&port.get("target").path(), only)])
                } else {
                    finding
                });
            }
            _ => {}
        }
    }
}

fn host(judge: &mut Judge, rule: &crate::finding::Rule, at: &At) {
    // A gateway's host may start with the namespace that may use it.
    let name = at.shown().rsplit('/').next().unwrap_or_default();
    judge.when(
        at.is_set() && name != "*" && !names::is_host(name.strip_prefix("*.").unwrap_or(name)),
        rule,
        at,
        format_args!("`{}` is not a host name.", at.shown()),
    );
}

fn gateway(judge: &mut Judge, root: &At) {
    for server in root.each("prxyGatewayServers") {
        ["port/number", "hosts"].into_iter().for_each(|keys| judge.require(&GATEWAY, &server.get(keys)));
        server.each("hosts").for_each(|at| host(judge, &GATEWAY, &at));
        let (mode, protocol) = (server.get("tls/mode"), server.get("port/proto"));
        match mode.text().filter(|mode| *mode != "empty") {
            None => judge.when(protocol.is("HTTPS"), &GATEWAY, &mode, "An HTTPS server needs a TLS mode."),
            Some(_) if !protocol.is("HTTPS") => judge.when(
                protocol.is_set(),
                &GATEWAY,
                &mode,
                format_args!("A TLS mode needs an HTTPS server, and this one speaks {}.", protocol.shown()),
            ),
            Some("PASSTHROUGH") => {}
            Some(name) => {
                judge.require(&GATEWAY, &server.get("tls/credentialName"));
                judge.when(
                    name == "MULTI",
                    &TLS_MODE,
                    &mode,
                    "Istio has no mode `MULTI`, so this is rendered as `MUTUAL`.",
                );
            }
        }
    }
    judge.unique_texts(&GATEWAY, "port name", root.each("prxyGatewayServers").map(|server| server.get("port/name")));
}

fn routes(judge: &mut Judge, root: &At) {
    let Some(routes) = root.get("prxyVirtualService").if_set() else { return };
    ["hosts", "matches"].into_iter().for_each(|key| judge.require(&ROUTE, &routes.get(key)));
    routes.each("hosts").for_each(|at| host(judge, &ROUTE, &at));
    let (name, listening) = (
        root.get("name").shown(),
        root.each("prxyGatewayServers").filter_map(|server| server.get("port/number").int()).collect::<Vec<_>>(),
    );
    let is_own = |gateway: &At| {
        !root.get("prxyGatewayServers").is_zero()
            && (gateway.is(name) || gateway.is(&format!("{}/{name}", root.get("namespace").shown())))
    };
    for other in routes.each("gateways").filter(|gateway| !is_own(gateway) && !gateway.is("mesh")) {
        let finding = OTHER_GATEWAY.on(&other, format!("This document makes no gateway `{}`.", other.shown()));
        judge.add(if listening.is_empty() { finding } else { finding.fix_with(name) });
    }
    let uses_only_own = !routes.get("gateways").is_zero() && routes.each("gateways").all(|gateway| is_own(&gateway));
    let offered_ports: Vec<_> = root.each("service/ports").filter_map(|port| offered(root, &port).int()).collect();
    for item in routes.each("matches") {
        judge.require(&ROUTE, &item.get("route_destination"));
        for port in item.each("location").map(|location| location.get("port")).filter(|_| uses_only_own) {
            judge.when(
                port.int().is_some_and(|number| !listening.contains(&number)),
                &REFERENCE,
                &port,
                format_args!("The gateway has no server on port {}.", port.shown()),
            );
        }
        for destination in item.each("route_destination") {
            let port = destination.get("port_number");
            judge.required_name(&ROUTE, &destination.get("host"), &names::WILDCARD_HOST);
            if is_own_service(root, &destination.get("host"))
                && port.int().is_some_and(|number| !offered_ports.contains(&number))
            {
                let finding = REFERENCE.on(&port, format!("The service has no port {}.", port.shown()));
                judge.add(if let [only] = offered_ports[..] { finding.fix_with(only) } else { finding });
            }
        }
        if item.get("typ").is("tls") {
            judge.require(&ROUTE, &item.get("location"));
            item.each("location")
                .for_each(|location| server_names(judge, &location.get("sniHost"), &routes.get("hosts")));
        }
    }
}

pub fn is_own_service(root: &At, host: &At) -> bool {
    let full = format!("{}.{}.svc.cluster.local.", root.get("service/name").shown(), root.get("namespace").shown());
    root.get("service").is_set() && full.starts_with(&format!("{}.", host.shown()))
}

fn server_names(judge: &mut Judge, names: &At, hosts: &At) {
    judge.require(&ROUTE, names);
    for name in names.items() {
        let covers = |host: At| {
            host.shown().strip_prefix('*').map_or(host.shown() == name.shown(), |suffix| name.shown().ends_with(suffix))
        };
        judge.when(
            !hosts.items().any(covers),
            &ROUTE,
            &name,
            format_args!("`{}` is not among the routes' `hosts`.", name.shown()),
        );
    }
}
