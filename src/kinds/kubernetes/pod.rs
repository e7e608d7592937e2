//! What concerns a pod as a whole.

use super::container::{CONTAINER_NAME, PORT, Setting, container, unique_host_ports};
use super::{At, Judge, affinity, gates, metadata, resources, security, volume, windows};
use crate::finding::rules;
use crate::formats::names;

rules! {
    POD = Error("pod", "Give a pod at least one container, names of the right form, and host settings that agree.");
    POD_ANNOTATION = Error("pod-annotation", "Give a deletion cost as a whole number, and a container's profile as `runtime/default`, `unconfined` or `localhost/NAME`.");
    POD_DNS = Error("pod-dns", "Give at most 3 name servers by address, at least one for `dnsPolicy: None`, and host names in DNS form.");
}

/// `claims` are volumes that its owner adds. An operator completes a partial one.
pub fn template<'a>(judge: &mut Judge, template: &At<'a>, claims: &[&'a str], is_partial: bool) {
    metadata::labels_and_annotations(judge, &template.get("metadata"));
    if !is_partial {
        annotations(judge, template);
    }
    judge.forbid(&POD, &template.get("spec/ephemeralContainers"), "in a template");
    spec(judge, &template.get("spec"), claims, is_partial, false);
}

pub fn bare(judge: &mut Judge, root: &At) {
    judge.forbid(&POD, &root.get("spec/ephemeralContainers"), "when a pod is created");
    if !root.get("spec/schedulingGates").is_zero() {
        judge.forbid(&POD, &root.get("spec/nodeName"), "while the pod has `schedulingGates`");
    }
    annotations(judge, root);
    spec(judge, &root.get("spec"), &[], false, true);
}

/// Those that the server itself reads.
fn annotations(judge: &mut Judge, pod: &At) {
    let containers = || pod.each("spec/containers").chain(pod.each("spec/initContainers"));
    for (key, value) in pod.get("metadata/annotations").members() {
        let text = value.shown();
        let is_profile = matches!(text, "runtime/default" | "unconfined") || text.starts_with("localhost/");
        let is_valid = if let Some(name) = key.strip_prefix("container.apparmor.security.beta.kubernetes.io/") {
            if !containers().any(|container| container.get("name").is(name)) {
                judge.add(POD_ANNOTATION.on(&value, format!("There is no container `{name}`.")).on_key());
            }
            is_profile || text.is_empty()
        } else if key == "seccomp.security.alpha.kubernetes.io/pod"
            || key.starts_with("container.seccomp.security.alpha.kubernetes.io/")
        {
            is_profile || text == "docker/default"
        } else if key == "controller.kubernetes.io/pod-deletion-cost" {
            text.parse::<i32>().is_ok() && (text == "0" || !text.starts_with(['+', '0']))
        } else {
            true
        };
        judge.when(!is_valid, &POD_ANNOTATION, &value, "This is no value for this annotation.");
        if let Some(field) = profile_field(pod, &key).filter(|field| is_valid && !is_same_profile(text, field)) {
            let finding = POD_ANNOTATION.on(&value, format!("This names another profile than {} does.", field.name()));
            let hint = "Make the two agree, or remove the annotation.";
            judge.add(finding.hint(hint).related("the field", field.path()).fix_by_removing());
        }
    }
}

/// The field that has taken the place of this annotation, if it is set.
fn profile_field<'a>(pod: &At<'a>, annotation: &str) -> Option<At<'a>> {
    let of_container = |name: &str, field| {
        let mut containers = pod.each("spec/containers").chain(pod.each("spec/initContainers"));
        containers.find(|container| container.get("name").is(name))?.get(field).if_set()
    };
    match annotation.split_once('/')? {
        ("seccomp.security.alpha.kubernetes.io", "pod") => pod.get("spec/securityContext/seccompProfile").if_set(),
        ("container.seccomp.security.alpha.kubernetes.io", name) => {
            of_container(name, "securityContext/seccompProfile")
        }
        ("container.apparmor.security.beta.kubernetes.io", name) => {
            // In a bare Pod, the server first copies the annotation to the container.
            let inherited =
                pod.get("spec/securityContext/appArmorProfile").if_set().filter(|_| !pod.get("kind").is("Pod"));
            of_container(name, "securityContext/appArmorProfile").or(inherited)
        }
        _ => None,
    }
}

fn is_same_profile(annotation: &str, field: &At) -> bool {
    match field.get("type").shown() {
        "Unconfined" => annotation == "unconfined",
        "RuntimeDefault" => ["runtime/default", "docker/default"].contains(&annotation),
        "Localhost" => annotation.strip_prefix("localhost/") == Some(field.get("localhostProfile").shown()),
        _ => true,
    }
}

fn spec<'a>(judge: &mut Judge, pod: &At<'a>, claims: &[&'a str], is_partial: bool, is_bare_pod: bool) {
    if !is_partial {
        judge.require(&POD, &pod.get("containers"));
    }
    let volumes: Vec<_> =
        pod.each("volumes").filter_map(|volume| volume.get("name").text()).chain(claims.iter().copied()).collect();
    // First, since what else is wrong with such a field matters less.
    gates::pod(judge, pod);
    volume::volumes(judge, pod, claims);
    for (key, is_init) in [("initContainers", true), ("containers", false)] {
        let setting = Setting { is_partial, is_init, is_bare_pod, pod: pod.clone(), volumes: Some(&volumes) };
        pod.each(key).for_each(|item| container(judge, &item, &setting));
    }
    let all = || pod.each("containers").chain(pod.each("initContainers"));
    judge.unique_texts(&CONTAINER_NAME, "container name", all().map(|container| container.get("name")));
    unique_host_ports(judge, pod.each("containers"));

    for key in ["serviceAccountName", "nodeName", "priorityClassName", "runtimeClassName"] {
        judge.name(&POD, &pod.get(key), &names::SUBDOMAIN);
    }
    if pod.get("serviceAccountName").is_zero() {
        judge.name(&POD, &pod.get("serviceAccount"), &names::SUBDOMAIN);
    }
    judge.range(&POD, &pod.get("activeDeadlineSeconds"), 1..=i32::MAX.into());
    ["runtimeClassName", "preemptionPolicy"].into_iter().for_each(|key| judge.filled(&POD, &pod.get(key)));
    if pod.get("os").is_set() {
        judge.required_among(&POD, &pod.get("os/name"), &["linux", "windows"]);
    }
    judge.distinct(&POD, &pod.get("schedulingGates"));
    for gate in pod
        .each("readinessGates")
        .map(|gate| gate.get("conditionType"))
        .chain(pod.each("schedulingGates").map(|gate| gate.get("name")))
    {
        judge.required_name(&POD, &gate, &names::QUALIFIED);
    }
    for claim in pod.each("resourceClaims") {
        judge.required_name(&POD, &claim.get("name"), &names::LABEL);
        let sources = ["resourceClaimName", "resourceClaimTemplateName"];
        judge.exactly_one(&POD, &claim, &sources);
        sources.into_iter().for_each(|key| judge.filled_name(&POD, &claim.get(key), &names::SUBDOMAIN));
    }
    judge.unique_texts(&POD, "claim name", pod.each("resourceClaims").map(|claim| claim.get("name")));
    let resource_claims: Vec<_> = pod.each("resourceClaims").filter_map(|claim| claim.get("name").text()).collect();
    for claims in all().map(|container| container.get("resources/claims")) {
        judge.distinct(&POD, &claims);
        for claim in claims.items() {
            judge.require(&POD, &claim.get("name"));
            judge.refers(&POD, &claim.get("name"), "resource claim", &resource_claims);
            judge.name(&POD, &claim.get("request"), &names::LABEL);
        }
    }
    resources::of_pod(judge, pod);
    if !is_partial {
        windows::pod(judge, pod);
    }
    hosts(judge, pod);
    dns(judge, pod);
    security::pod(judge, &pod.get("securityContext"));
    affinity::scheduling(judge, pod);
}

fn hosts(judge: &mut Judge, pod: &At) {
    if pod.get("hostNetwork").is_true() {
        for port in pod.each("containers").flat_map(|container| container.each("ports")) {
            let host = port.get("hostPort");
            judge.when(
                !host.is_zero() && host.int() != port.get("containerPort").int(),
                &PORT,
                &host,
                "With `hostNetwork`, `hostPort` must equal `containerPort`.",
            );
        }
    }
    for name in pod.each("securityContext/sysctls").map(|sysctl| sysctl.get("name")) {
        let is_hosts =
            pod.get("hostNetwork").is_true() && ["net.", "net/"].iter().any(|start| name.shown().starts_with(start));
        judge.when(is_hosts, &POD, &name, "With `hostNetwork`, a pod cannot set the network's sysctls.");
    }
    if pod.get("hostUsers").flag() == Some(false) {
        for container in pod.each("containers").chain(pod.each("initContainers")) {
            judge.forbid(&POD, &container.get("volumeDevices"), "with `hostUsers: false`");
        }
        ["hostNetwork", "hostPID", "hostIPC"]
            .into_iter()
            .for_each(|key| judge.forbid(&POD, &pod.get(key), "with `hostUsers: false`"));
    }
    if pod.get("hostPID").is_true() {
        judge.forbid(&POD, &pod.get("shareProcessNamespace"), "with `hostPID`");
    }
}

fn dns(judge: &mut Judge, pod: &At) {
    ["hostname", "subdomain"].into_iter().for_each(|key| judge.name(&POD_DNS, &pod.get(key), &names::LABEL));
    let servers = pod.get("dnsConfig/nameservers");
    if pod.get("dnsPolicy").is("None") {
        judge.require(&POD_DNS, &servers);
    }
    judge.when(servers.count() > 3, &POD_DNS, &servers, "A pod takes at most 3 name servers.");
    servers.items().for_each(|server| judge.required_name(&POD_DNS, &server, &names::ADDRESS));
    for search in pod.each("dnsConfig/searches") {
        let is_valid = search.text().is_some_and(|text| {
            text == "." || names::is_subdomain(&text.strip_suffix('.').unwrap_or(text).replace('_', "a"))
        });
        judge.when(!is_valid, &POD_DNS, &search, "This is not a search domain.");
    }
    pod.each("dnsConfig/options").for_each(|option| judge.require(&POD_DNS, &option.get("name")));
    for alias in pod.each("hostAliases") {
        judge.required_name(&POD_DNS, &alias.get("ip"), &names::ADDRESS);
        alias.each("hostnames").for_each(|name| judge.required_name(&POD_DNS, &name, &names::SUBDOMAIN));
    }
}
