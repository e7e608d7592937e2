//! Probes and lifecycle hooks.

use super::container::{Setting, port_reference};
use super::{At, Judge, PORTS};
use crate::finding::rules;
use crate::formats::names;

rules! {
    HANDLER = Error("handler", "Give each probe and hook exactly one action, with its command or port.");
    PROBE_TIMING = Error("probe-timing", "Keep a probe's numbers at 0 or more. Only a readiness probe may need several successes.");
    INIT_PROBE = Error("init-probe", "Give an init container probes and hooks only if `restartPolicy: Always` makes it a sidecar.");
    UNDECLARED_PORT = Warning("undeclared-port", "Name a port that the container declares, or use its number.");
}

pub fn probes_and_hooks(judge: &mut Judge, container: &At, setting: &Setting) {
    let probes = ["startupProbe", "readinessProbe", "livenessProbe"].map(|key| (key, container.get(key)));
    let lifecycle = container.get("lifecycle");
    if setting.is_init && !container.get("restartPolicy").is("Always") {
        for part in probes.iter().map(|(_, probe)| probe).chain([&lifecycle]).filter(|part| part.is_set()) {
            judge.add(
                INIT_PROBE
                    .on(part, format!("An init container cannot have {}.", part.name()))
                    .on_key()
                    .fix_by_removing(),
            );
        }
    }
    for (key, probe) in probes.into_iter().filter(|(_, probe)| probe.is_set()) {
        judge.exactly_one(&HANDLER, &probe, &["httpGet", "exec", "tcpSocket", "grpc"]);
        action(judge, &probe, container, setting);
        for number in ["initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold"]
        {
            judge.at_least(&PROBE_TIMING, &probe.get(number), 0);
        }
        let (successes, grace) = (probe.get("successThreshold"), probe.get("terminationGracePeriodSeconds"));
        judge.at_least(&PROBE_TIMING, &grace, 1);
        if key == "readinessProbe" {
            judge.forbid(&PROBE_TIMING, &grace, "in a readiness probe");
        } else if successes.int().is_some_and(|count| count > 1) {
            judge.add(PROBE_TIMING.on(&successes, format!("`successThreshold` must be 1 in a `{key}`.")).fix_with(1));
        }
    }
    for hook in [lifecycle.get("postStart"), lifecycle.get("preStop")].into_iter().filter(At::is_set) {
        judge.exactly_one(&HANDLER, &hook, &["httpGet", "exec", "sleep", "tcpSocket"]);
        action(judge, &hook, container, setting);
        let grace = setting
            .pod
            .get("terminationGracePeriodSeconds")
            .int()
            .or((setting.pod.is_set() && !setting.is_partial).then_some(30));
        judge.range(&HANDLER, &hook.get("sleep/seconds"), 0..=grace.unwrap_or(i64::MAX));
    }
}

fn action(judge: &mut Judge, handler: &At, container: &At, setting: &Setting) {
    if handler.get("exec").is_set() {
        judge.require(&HANDLER, &handler.get("exec/command"));
    }
    judge.range(&super::container::PORT, &handler.get("grpc/port"), PORTS);
    for header in handler.each("httpGet/httpHeaders") {
        judge.required_name(&HANDLER, &header.get("name"), &names::HEADER);
    }
    for port in [handler.get("httpGet"), handler.get("tcpSocket")]
        .into_iter()
        .filter(At::is_set)
        .map(|action| action.get("port"))
    {
        judge.require(&HANDLER, &port);
        port_reference(judge, &port);
        if !setting.is_partial {
            let declared: Vec<_> = container.each("ports").filter_map(|port| port.get("name").text()).collect();
            judge.refers(&UNDECLARED_PORT, &port, "port named", &declared);
        }
    }
}
