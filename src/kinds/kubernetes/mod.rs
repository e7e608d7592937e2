//! The API server's own rules, written once for every place where such an object or part stands.

mod affinity;
mod container;
mod env;
mod ingress;
mod metadata;
mod pod;
mod probe;
mod references;
mod resources;
mod security;
mod service;
mod storage;
mod volume;
mod workload;

pub use self::container::{Setting, container};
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
    &[container::RULES, env::RULES, probe::RULES, resources::RULES, security::RULES];
pub const OBJECT_RULES: &[&[Rule]] = &[
    metadata::RULES,
    pod::RULES,
    volume::RULES,
    affinity::RULES,
    workload::RULES,
    service::RULES,
    ingress::RULES,
    storage::RULES,
];

const PORTS: std::ops::RangeInclusive<i64> = 1..=65535;

/// A whole object of a built-in kind. `old` is the same object as it was.
pub fn object(judge: &mut Judge, root: &At, old: Option<&At>) {
    let (kind, spec) = (root.get("kind").text().unwrap_or_default(), root.get("spec"));
    metadata(judge, &root.get("metadata"), name_form(kind));
    match kind {
        "Deployment" => workload::deployment(judge, &spec),
        "Service" => service_spec(judge, &spec, false),
        "Ingress" => ingress::ingress(judge, root),
        "PersistentVolumeClaim" => claim_spec(judge, &spec, false),
        "PersistentVolume" => storage::volume_spec(judge, &spec),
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
        "Namespace" => &names::LABEL,
        "Service" => &names::SERVICE,
        _ => &names::SUBDOMAIN,
    }
}
