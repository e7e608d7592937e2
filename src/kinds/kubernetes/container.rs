//! A container's name, image, ports, mounts and restart policy.

use super::{At, Judge, PORTS, env, probe, resources, security};
use crate::finding::rules;
use crate::formats::names;
use crate::kinds::judge::suggesting;

rules! {
    CONTAINER_NAME = Error("container-name", "Give each container of a pod a DNS label of its own for a name.");
    IMAGE = Error("image", "Name an image. A bare Pod also refuses spaces around it.");
    PORT = Error("port", "Use a port from 1 to 65535.");
    PORT_NAME = Error("port-name", "Give each port its own name of up to 15 lowercase letters, digits or hyphens, with at least one letter.");
    MOUNT = Error("mount", "Mount each path once, and keep `subPath` relative and free of `..`.");
    MOUNTED_VOLUME = Error("mounted-volume", "Mount only volumes that the pod declares.");
    RESTART = Error("restart", "Use restart policies, rules and resize policies only as the container's role allows.");
    DROPPED_RESTART = Warning("dropped-restart", "Set `restartPolicy` on the pod, unless the cluster has the feature gate `ContainerRestartRules` on.");
}

/// What a container's surroundings allow. The default is for one that stands alone.
#[derive(Default)]
pub struct Setting<'a> {
    /// An operator fills in the rest.
    pub is_partial: bool,
    pub is_init: bool,
    pub is_bare_pod: bool,
    /// The pod's spec.
    pub pod: At<'a>,
    /// None if they are not known.
    pub volumes: Option<&'a [&'a str]>,
}

pub fn container(judge: &mut Judge, container: &At, setting: &Setting) {
    judge.required_name(&CONTAINER_NAME, &container.get("name"), &names::LABEL);
    let image = container.get("image");
    if !setting.is_partial {
        judge.require(&IMAGE, &image);
    }
    if let Some(text) = image.text().filter(|text| setting.is_bare_pod && text.trim() != *text) {
        judge.add(IMAGE.on(&image, "The image has a space at its start or end.").fix_with(text.trim()));
    }
    ports(judge, container);
    mounts(judge, container, setting);
    restarts(judge, container, setting);
    env::env(judge, container);
    probe::probes_and_hooks(judge, container, setting);
    resources::resources(judge, &container.get("resources"));
    security::container(judge, container, &setting.pod);
}

fn ports(judge: &mut Judge, container: &At) {
    for port in container.each("ports") {
        judge.require(&PORT, &port.get("containerPort"));
        judge.range(&PORT, &port.get("containerPort"), PORTS);
        if !port.get("hostPort").is_zero() {
            judge.range(&PORT, &port.get("hostPort"), PORTS);
        }
        judge.name(&PORT_NAME, &port.get("name"), &names::PORT_NAME);
    }
    judge.unique_texts(&PORT_NAME, "port name", container.each("ports").map(|port| port.get("name")));
    unique_host_ports(judge, [container.clone()]);
}

pub fn unique_host_ports<'a>(judge: &mut Judge, containers: impl IntoIterator<Item = At<'a>>) {
    let ports = containers.into_iter().flat_map(|container| container.each("ports")).filter_map(|port| {
        let number = port.get("hostPort").int().filter(|&number| number != 0)?;
        Some(((port.get("protocol").text().unwrap_or("TCP"), port.get("hostIP").shown(), number), port.get("hostPort")))
    });
    judge.unique(&PORT, "host port", ports);
}

/// A number, or a name that is no number.
pub fn port_reference(judge: &mut Judge, port: &At) {
    judge.range(&PORT, port, PORTS);
    match port.text().map(|text| (text, text.parse::<i64>())) {
        Some((text, Ok(number))) => judge.add(
            PORT_NAME
                .on(port, format!("In quotes, `{text}` is read as a port's name, and a name needs a letter."))
                .fix_with(number),
        ),
        _ => judge.name(&PORT_NAME, port, &names::PORT_NAME),
    }
}

pub fn relative_path(judge: &mut Judge, rule: &crate::finding::Rule, at: &At) {
    match at.text() {
        Some(path) if path.split('/').any(|part| part == "..") => {
            judge.add(rule.on(at, format!("{} cannot contain `..`.", at.name())))
        }
        Some(path) if path.starts_with('/') => judge
            .add(rule.on(at, format!("{} must be a relative path.", at.name())).fix_with(path.trim_start_matches('/'))),
        _ => {}
    }
}

fn mounts(judge: &mut Judge, container: &At, setting: &Setting) {
    for mount in container.each("volumeMounts").chain(container.each("volumeDevices")) {
        judge.require(&MOUNT, &mount.get("name"));
        // An operator's own volumes are not in the template.
        if let Some(volumes) =
            setting.volumes.filter(|_| !(setting.is_partial && mount.get("name").shown().starts_with("elastic")))
        {
            judge.refers(&MOUNTED_VOLUME, &mount.get("name"), "volume", volumes);
        }
    }
    for mount in container.each("volumeMounts") {
        judge.require(&MOUNT, &mount.get("mountPath"));
        ["subPath", "subPathExpr"].into_iter().for_each(|key| relative_path(judge, &MOUNT, &mount.get(key)));
        if !mount.get("subPath").is_zero() {
            judge.forbid(&MOUNT, &mount.get("subPathExpr"), "beside `subPath`");
        }
        let (propagation, recursive) = (mount.get("mountPropagation"), mount.get("recursiveReadOnly"));
        let is_privileged = container.get("securityContext/privileged").is_true();
        judge.when(
            propagation.is("Bidirectional") && !is_privileged && !setting.is_partial,
            &MOUNT,
            &propagation,
            "`Bidirectional` needs a privileged container.",
        );
        judge.filled(&MOUNT, &propagation);
        judge.filled_among(&MOUNT, &recursive, &["Disabled", "IfPossible", "Enabled"]);
        if recursive.is("IfPossible") || recursive.is("Enabled") {
            let is_possible = mount.get("readOnly").is_true() && propagation.text().is_none_or(|mode| mode == "None");
            judge.when(!is_possible, &MOUNT, &recursive, "This needs `readOnly: true` and no mount propagation.");
        }
    }
    for device in container.each("volumeDevices") {
        judge.require(&MOUNT, &device.get("devicePath"));
        let volume = setting.pod.each("volumes").find(|volume| volume.get("name").is(device.get("name").shown()));
        let is_claim = volume
            .is_none_or(|volume| volume.get("persistentVolumeClaim").is_set() || volume.get("ephemeral").is_set());
        judge.when(!is_claim, &MOUNT, &device.get("name"), "Only a claim's volume can be a device.");
        let is_mounted =
            container.each("volumeMounts").any(|mount| mount.get("name").text() == device.get("name").text());
        judge.when(is_mounted, &MOUNT, &device.get("name"), "A volume cannot be both a mount and a device.");
    }
    let paths = container
        .each("volumeMounts")
        .map(|mount| mount.get("mountPath"))
        .chain(container.each("volumeDevices").map(|device| device.get("devicePath")));
    judge.unique_texts(&MOUNT, "path", paths);
}

fn restarts(judge: &mut Judge, container: &At, setting: &Setting) {
    let policy = container.get("restartPolicy");
    if setting.is_init {
        if policy.is_set() && !policy.is("Always") {
            let message = "The server drops an init container's `restartPolicy` unless it is `Always`.";
            judge.add(suggesting(DROPPED_RESTART.on(&policy, message), policy.shown(), ["Always"]));
        }
    } else if setting.pod.is_set() {
        if policy.is_set() {
            judge.add(
                DROPPED_RESTART
                    .on(&policy, "The server drops `restartPolicy` outside init containers.")
                    .fix_by_removing(),
            );
        }
    } else {
        judge.among(&RESTART, &policy, &["Always", "OnFailure", "Never"]);
    }
    for resize in container.each("resizePolicy") {
        judge.required_among(&RESTART, &resize.get("resourceName"), &["cpu", "memory"]);
        judge.required_among(&RESTART, &resize.get("restartPolicy"), &["NotRequired", "RestartContainer"]);
    }
    judge.unique_texts(&RESTART, "resource", container.each("resizePolicy").map(|resize| resize.get("resourceName")));
}
