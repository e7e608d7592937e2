//! The API server's own rules, written once for every place where such an object or part stands.

mod admission;
mod affinity;
mod autoscaler;
mod cluster;
mod container;
mod data;
mod definition;
mod device;
mod endpoints;
mod env;
mod expression;
mod gates;
mod ingress;
mod job;
mod metadata;
mod network_policy;
mod open;
mod pod;
mod probe;
mod quota;
mod rbac;
mod references;
mod resources;
mod security;
mod service;
mod source;
mod storage;
mod volume;
mod webhook;
mod windows;
mod workload;

pub use self::container::{Setting, container};
pub use self::gates::DROPPED_FIELD;
pub use self::metadata::{labels, metadata};
pub use self::pod::template;
pub use self::references::references;
pub use self::resources::resources;
pub use self::service::service_spec;
pub use self::storage::claim_spec;
pub use self::workload::disruption_budget;
use super::{At, Judge};
use crate::finding::Rule;
use crate::formats::names::{self, NameForm};

pub const CONTAINER_RULES: &[&[Rule]] =
    &[container::RULES, env::RULES, probe::RULES, resources::RULES, security::RULES, windows::RULES];
pub const OBJECT_RULES: &[&[Rule]] = &[
    metadata::RULES,
    pod::RULES,
    volume::RULES,
    affinity::RULES,
    workload::RULES,
    service::RULES,
    ingress::RULES,
    network_policy::RULES,
    endpoints::RULES,
    storage::RULES,
    data::RULES,
    job::RULES,
    autoscaler::RULES,
    rbac::RULES,
    webhook::RULES,
    admission::RULES,
    quota::RULES,
    cluster::RULES,
    device::RULES,
    definition::RULES,
    expression::RULES,
    gates::RULES,
    references::RULES,
];

const PORTS: std::ops::RangeInclusive<i64> = 1..=65535;

/// The kinds that stand in no namespace. The server drops one that they are given.
const CLUSTER_WIDE: &[&str] = &[
    "APIService",
    "CSIDriver",
    "CSINode",
    "CertificateSigningRequest",
    "ClusterRole",
    "ClusterRoleBinding",
    "CustomResourceDefinition",
    "DeviceClass",
    "FlowSchema",
    "IPAddress",
    "IngressClass",
    "MutatingWebhookConfiguration",
    "Namespace",
    "Node",
    "PersistentVolume",
    "PriorityClass",
    "PriorityLevelConfiguration",
    "ResourceSlice",
    "RuntimeClass",
    "ServiceCIDR",
    "StorageClass",
    "ValidatingAdmissionPolicy",
    "ValidatingAdmissionPolicyBinding",
    "ValidatingWebhookConfiguration",
    "VolumeAttachment",
    "VolumeAttributesClass",
];

/// A whole object of a built-in kind. `old` is the same object as it was.
pub fn object(judge: &mut Judge, root: &At, old: Option<&At>) {
    let (kind, spec) = (root.get("kind").text().unwrap_or_default(), root.get("spec"));
    // Lists and reviews are never stored, and so need no name.
    if kind.ends_with("List") || kind.ends_with("Review") {
        return;
    }
    metadata::built_in(judge, root, name_form(kind), !CLUSTER_WIDE.contains(&kind));
    match kind {
        "Pod" => pod::bare(judge, root),
        "PodTemplate" => template(judge, &root.get("template"), &[], false),
        "Deployment" => workload::deployment(judge, &spec),
        "StatefulSet" => workload::stateful_set(judge, &spec),
        "DaemonSet" => workload::daemon_set(judge, &spec),
        "ReplicaSet" => workload::replicated(judge, &spec, &[]),
        "ReplicationController" => workload::replication_controller(judge, &spec),
        "Job" => job::job(judge, root),
        "CronJob" => job::cron_job(judge, root),
        "PodDisruptionBudget" => disruption_budget(judge, &spec),
        "HorizontalPodAutoscaler" => autoscaler::autoscaler(judge, &spec),
        "Service" => service_spec(judge, &spec, false),
        "Ingress" => ingress::ingress(judge, root),
        "IngressClass" => ingress::class(judge, &spec),
        "NetworkPolicy" => network_policy::policy(judge, &spec),
        "Endpoints" => endpoints::endpoints(judge, root),
        "EndpointSlice" => endpoints::slice(judge, root),
        "ConfigMap" => data::config_map(judge, root),
        "Secret" => data::secret(judge, root),
        "PersistentVolumeClaim" => claim_spec(judge, &spec, false),
        "PersistentVolume" => storage::volume_spec(judge, &spec),
        "StorageClass" => storage::class(judge, root),
        "VolumeAttributesClass" => storage::attributes_class(judge, root),
        "CSIDriver" => storage::driver(judge, &spec),
        "Role" | "ClusterRole" => rbac::role(judge, root, kind == "Role"),
        "RoleBinding" | "ClusterRoleBinding" => rbac::binding(judge, root, kind == "RoleBinding"),
        "ValidatingWebhookConfiguration" | "MutatingWebhookConfiguration" => webhook::configuration(judge, root),
        "ValidatingAdmissionPolicy" => admission::policy(judge, &spec),
        "ValidatingAdmissionPolicyBinding" => admission::binding(judge, &spec),
        "ResourceQuota" => quota::quota(judge, &spec),
        "LimitRange" => quota::limit_range(judge, &spec),
        "Namespace" => cluster::namespace(judge, &spec),
        "PriorityClass" => cluster::priority_class(judge, root),
        "RuntimeClass" => cluster::runtime_class(judge, root),
        "APIService" => cluster::api_service(judge, root),
        "Lease" => cluster::lease(judge, &spec),
        "ResourceClaim" => device::claim(judge, &spec),
        "ResourceClaimTemplate" => device::claim_template(judge, &spec),
        "DeviceClass" => device::class(judge, &spec),
        "CustomResourceDefinition" => definition::definition(judge, root),
        _ => {}
    }
    if let Some(old) = old {
        workload::changes(judge, kind, root, old);
    }
}

/// What the server asks of every custom resource.
pub fn custom(judge: &mut Judge, root: &At) {
    metadata::named(judge, &root.get("metadata"));
    metadata(judge, &root.get("metadata"), &names::SUBDOMAIN);
}

fn name_form(kind: &str) -> &'static NameForm {
    match kind {
        "Namespace" | "StatefulSet" => &names::LABEL,
        "Service" => &names::SERVICE,

        "Role"
        | "ClusterRole"
        | "RoleBinding"
        | "ClusterRoleBinding"
        | "APIService"
        | "PodDisruptionBudget"
        | "CertificateSigningRequest"
        | "IPAddress"
        | "Event" => &names::SEGMENT,
        _ => &names::SUBDOMAIN,
    }
}
