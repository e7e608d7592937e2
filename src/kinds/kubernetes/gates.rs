//! Fields behind the feature gates that are off by default.

use super::{At, Judge};
use crate::finding::{Finding, rules};

rules! {
    DROPPED_FIELD = Warning("dropped-field", "Turn the feature gate on in the cluster, or do without the field.");
    NEEDS_GATE = Error("needs-gate", "Do without this, or silence the rule if the cluster has the feature gate on.");
}

fn dropping(at: &At, what: &str, gate: &str) -> Finding {
    DROPPED_FIELD.on(at, format!("The server drops {what} unless the feature gate `{gate}` is on."))
}

pub fn dropped(judge: &mut Judge, at: &At, gate: &str) {
    if at.is_set() {
        judge.add(dropping(at, &at.name(), gate).on_key());
    }
}

fn refused(judge: &mut Judge, at: &At, what: &str, gate: &str) {
    judge.add(NEEDS_GATE.on(at, format!("The server refuses {what} unless the feature gate `{gate}` is on.")));
}

pub fn pod(judge: &mut Judge, pod: &At) {
    dropped(judge, &pod.get("hostnameOverride"), "HostnameOverride");
    let relabelling = pod.get("securityContext/seLinuxChangePolicy");
    if relabelling.is("MountOption") {
        refused(judge, &relabelling, "`MountOption`", "SELinuxMount");
    }
    let containers = || pod.each("containers").chain(pod.each("initContainers"));
    for volume in pod.each("volumes") {
        if volume.get("image").is_set() {
            let finding = dropping(&volume, "an `image` volume and its mounts", "ImageVolume");
            let mounts = containers().flat_map(|container| container.each("volumeMounts"));
            let own = mounts.filter(|mount| mount.get("name").is(volume.get("name").shown()));
            judge.add(own.fold(finding, |finding, mount| finding.related("a mount", mount.path())));
        }
        for source in volume.each("projected/sources") {
            dropped(judge, &source.get("clusterTrustBundle"), "ClusterTrustBundleProjection");
            dropped(judge, &source.get("podCertificate"), "PodCertificateRequest");
        }
    }
    for container in containers() {
        let lifecycle = container.get("lifecycle");
        if let Some(signal) = lifecycle.get("stopSignal").if_set() {
            let gone = if lifecycle.count() == 1 { &lifecycle } else { &signal };
            judge.add(dropping(gone, "`stopSignal`", "ContainerStopSignals").on_key());
        }
        dropped(judge, &container.get("restartPolicyRules"), "ContainerRestartRules");
        for source in container.each("env").map(|variable| variable.get("valueFrom")).filter(At::is_set) {
            match source.get("fileKeyRef") {
                // Once it is dropped, the variable has no source.
                file if file.is_set() && source.count() == 1 => refused(judge, &file, "`fileKeyRef`", "EnvFiles"),
                file => dropped(judge, &file, "EnvFiles"),
            }
        }
    }
}

pub fn claim(judge: &mut Judge, spec: &At) {
    let source = spec.get("dataSourceRef");
    if !source.get("namespace").is_zero() {
        judge.add(dropping(&source, "a source in another namespace", "CrossNamespaceVolumeDataSource").on_key());
    }
}
