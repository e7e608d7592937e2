//! An `apiVersion` and `kind` that no cluster serves, and what was meant.

use super::kubernetes;
use crate::finding::did_you_mean;

/// Each version with the release that removed it and its kinds. Their heirs are found by name.
const REMOVED: &[(&str, &str, &[&str])] = &[
    ("extensions/v1beta1", "1.16", &["DaemonSet", "Deployment", "NetworkPolicy", "PodSecurityPolicy", "ReplicaSet"]),
    ("extensions/v1beta1", "1.22", &["Ingress"]),
    ("apps/v1beta1", "1.16", &[]),
    ("apps/v1beta2", "1.16", &[]),
    ("batch/v2alpha1", "1.21", &[]),
    (
        "admissionregistration.k8s.io/v1beta1",
        "1.22",
        &["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"],
    ),
    ("apiextensions.k8s.io/v1beta1", "1.22", &[]),
    ("apiregistration.k8s.io/v1beta1", "1.22", &[]),
    ("authentication.k8s.io/v1beta1", "1.22", &["TokenReview"]),
    ("authorization.k8s.io/v1beta1", "1.22", &[]),
    ("certificates.k8s.io/v1beta1", "1.22", &["CertificateSigningRequest"]),
    ("coordination.k8s.io/v1beta1", "1.22", &["Lease"]),
    ("networking.k8s.io/v1beta1", "1.22", &["Ingress", "IngressClass"]),
    ("rbac.authorization.k8s.io/v1beta1", "1.22", &[]),
    ("scheduling.k8s.io/v1beta1", "1.22", &[]),
    ("storage.k8s.io/v1beta1", "1.22", &["CSIDriver", "CSINode", "StorageClass", "VolumeAttachment"]),
    ("autoscaling/v2beta1", "1.25", &[]),
    ("batch/v1beta1", "1.25", &[]),
    ("discovery.k8s.io/v1beta1", "1.25", &[]),
    ("events.k8s.io/v1beta1", "1.25", &[]),
    ("node.k8s.io/v1beta1", "1.25", &[]),
    ("policy/v1beta1", "1.25", &[]),
    ("autoscaling/v2beta2", "1.26", &[]),
    ("flowcontrol.apiserver.k8s.io/v1beta1", "1.26", &[]),
    ("storage.k8s.io/v1beta1", "1.27", &["CSIStorageCapacity"]),
    ("flowcontrol.apiserver.k8s.io/v1beta2", "1.29", &[]),
    ("flowcontrol.apiserver.k8s.io/v1beta3", "1.32", &[]),
];
/// In built-in groups, and real, though they are not objects that one creates.
const OTHER_KINDS: &[&str] = &["Config", "Eviction", "Scale", "Status", "TokenRequest", "ComponentStatus"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unserved {
    /// `apiVersion` or `kind`.
    pub key: &'static str,
    pub message: String,
    pub meant: Option<String>,
    pub is_removed: bool,
}

/// `custom` has the ids of the custom kinds at hand. None if some cluster may well serve it.
pub fn unserved<'a>(version: &str, kind: &str, custom: impl Iterator<Item = &'a str>) -> Option<Unserved> {
    let group = |version: &str| version.rsplit_once('/').map_or("", |(group, _)| group).to_owned();
    let built_in: Vec<_> = kubernetes::ids().filter_map(|id| id.rsplit_once('/')).collect();
    let custom: Vec<_> =
        custom.filter_map(|id| id.rsplit_once('/')).filter(|(other, _)| group(other) == group(version)).collect();
    let heir = built_in.iter().rfind(|(_, known)| *known == kind).map(|(version, _)| *version);
    let mistake = |key, message: String, meant: Option<&str>| {
        Some(Unserved { key, message, meant: meant.map(Into::into), is_removed: false })
    };
    let wrong_version = |meant| mistake("apiVersion", format!("`{version}` has no `{kind}`."), Some(meant));
    let wrong_kind = |meant| mistake("kind", format!("There is no kind `{kind}` in `{version}`."), meant);

    let removal = REMOVED.iter().find(|(old, _, kinds)| *old == version && (kinds.is_empty() || kinds.contains(&kind)));
    if let Some((_, release, _)) = removal {
        let message = format!("Kubernetes {release} removed `{kind}` from `{version}`.");
        return mistake("apiVersion", message, heir).map(|mistake| Unserved { is_removed: true, ..mistake });
    }
    if let Some((served, _)) = custom.iter().rfind(|(_, known)| *known == kind) {
        return wrong_version(served);
    }
    // The group may have other CRDs than the open ones, with names as near as TCPRoute and TLSRoute.
    let is_slip = |known: &&str| strsim::osa_distance(&known.to_lowercase(), &kind.to_lowercase()) <= 1;
    if let Some(meant) = custom.iter().map(|(_, known)| *known).find(is_slip) {
        return wrong_kind(Some(meant));
    }
    let is_optional =
        ["alpha", "beta"].iter().any(|stage| version.rsplit('/').next().is_some_and(|last| last.contains(stage)));
    if is_optional || kind.ends_with("List") || OTHER_KINDS.contains(&kind) {
        return None;
    }
    let in_group = || built_in.iter().filter(|(other, _)| group(other) == group(version));
    // A CRD's group has a dot in it.
    let is_theirs = in_group().next().is_some() || !group(version).contains('.');
    match heir.filter(|_| is_theirs) {
        Some(heir) => wrong_version(heir),
        None if in_group().any(|(served, _)| *served == version) => {
            let meant = did_you_mean(kind, in_group().map(|(_, known)| *known));
            // Other tools, OpenShift among them, have kinds of their own under a bare `v1`.
            wrong_kind(meant).filter(|_| meant.is_some() || version != "v1")
        }
        None => None,
    }
}
