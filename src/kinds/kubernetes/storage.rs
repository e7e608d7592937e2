//! Persistent volumes and their claims.

use super::{At, Judge, affinity, gates, metadata, source};
use crate::finding::rules;
use crate::formats::names;
use crate::formats::quantity::Quantity;

rules! {
    STORAGE = Error("storage", "Give storage a size above 0, an access mode, and names of the right form. A volume needs one source.");
    ACCESS_MODES = Error("access-modes", "Use `ReadWriteOncePod` alone.");
    RECYCLE = Warning("recycle", "Use `Retain`, or `Delete` with a provisioner.");
    STORAGE_CLASS = Error("storage-class", "Name the class's provisioner or driver, and give each topology its own key and values.");
    CSI_DRIVER = Error("csi-driver", "Use the modes and policies that a driver can have, and one token of 10 minutes or more for each audience.");
}

const VOLUME_SETTINGS: &[&str] = &[
    "accessModes",
    "capacity",
    "claimRef",
    "mountOptions",
    "nodeAffinity",
    "persistentVolumeReclaimPolicy",
    "storageClassName",
    "volumeAttributesClassName",
    "volumeMode",
];

/// An operator fills in what a partial one lacks.
pub fn claim_spec(judge: &mut Judge, spec: &At, is_partial: bool) {
    shared(judge, spec, &spec.get("resources/requests/storage"), is_partial);
    metadata::selector(judge, &spec.get("selector"));
    data_sources(judge, spec);
    gates::claim(judge, spec);
}

fn data_sources(judge: &mut Judge, spec: &At) {
    let (older, newer) = (spec.get("dataSource"), spec.get("dataSourceRef"));
    let [of_older, of_newer] =
        [&older, &newer].map(|source| ["apiGroup", "kind", "name"].map(|key| source.get(key).shown()));
    // On its own, a `dataSource` of any other kind is dropped.
    let is_kept =
        matches!(of_older, ["", "PersistentVolumeClaim", _] | ["snapshot.storage.k8s.io", "VolumeSnapshot", _]);
    for source in [&older, &newer].into_iter().filter(|source| source.is_set() && (is_kept || newer.is_set())) {
        judge.require_all(&STORAGE, source, &["name", "kind"]);
        judge.name(&STORAGE, &source.get("apiGroup"), &names::SUBDOMAIN);
        if source.get("apiGroup").is_zero() {
            judge.among(&STORAGE, &source.get("kind"), &["PersistentVolumeClaim"]);
        }
    }
    if older.is_set() && newer.is_set() && of_older != of_newer {
        judge.add(STORAGE.on(&older, "This must equal `dataSourceRef`.").related("dataSourceRef", newer.path()));
    }
}

pub fn volume_spec(judge: &mut Judge, spec: &At) {
    shared(judge, spec, &spec.get("capacity/storage"), false);
    for (_, other) in spec.get("capacity").members().filter(|(key, _)| key != "storage") {
        judge.add(STORAGE.on(&other, "A volume's only capacity is `storage`.").on_key());
    }
    let sources: Vec<_> =
        spec.members().filter(|(key, source)| source.is_set() && !VOLUME_SETTINGS.contains(&&**key)).collect();
    judge.when(sources.is_empty(), &STORAGE, spec, "The volume needs a source, such as `csi`, `nfs` or `hostPath`.");
    if let Some((key, second)) = sources.get(1) {
        judge.add(STORAGE.on(second, format!("A volume has one source, and `{key}` is a second.")).on_key());
    }
    source::source(judge, spec);
    if spec.get("csi").is_set() {
        judge.require(&STORAGE, &spec.get("csi/volumeHandle"));
        for key in
            ["controllerPublishSecretRef", "controllerExpandSecretRef", "nodePublishSecretRef", "nodeExpandSecretRef"]
        {
            if let Some(secret) = spec.get("csi").get(key).if_set() {
                judge.required_name(&STORAGE, &secret.get("name"), &names::SUBDOMAIN);
                judge.required_name(&STORAGE, &secret.get("namespace"), &names::LABEL);
            }
        }
    }
    judge.filled(&STORAGE, &spec.get("volumeAttributesClassName"));
    if !spec.get("csi").is_set() {
        judge.forbid(&STORAGE, &spec.get("volumeAttributesClassName"), "without `csi`");
    }
    if spec.get("local").is_set() || spec.get("nodeAffinity").is_set() {
        judge.require(&STORAGE, &spec.get("nodeAffinity/required"));
    }
    affinity::node_selector(judge, &spec.get("nodeAffinity/required"));
    let policy = spec.get("persistentVolumeReclaimPolicy");
    if policy.is("Recycle") {
        let is_host_root = spec
            .get("hostPath/path")
            .text()
            .is_some_and(|path| path.split('/').all(|part| matches!(part, "" | ".")) && path.starts_with('/'));
        judge.when(is_host_root, &STORAGE, &policy, "The node's root folder cannot be recycled.");
        judge.add(RECYCLE.on(&policy, "`Recycle` is deprecated.").fix_with("Retain"));
    }
}

fn shared(judge: &mut Judge, spec: &At, size: &At, is_partial: bool) {
    let modes = spec.get("accessModes");
    if !is_partial {
        judge.require(&STORAGE, &modes);
        judge.require(&STORAGE, size);
    }
    judge.when(
        size.quantity().is_some_and(|size| size <= Quantity::ZERO),
        &STORAGE,
        size,
        "The size must be more than 0.",
    );
    modes.items().chain([spec.get("volumeMode")]).for_each(|mode| judge.filled(&STORAGE, &mode));
    let is_mixed =
        modes.items().any(|mode| mode.is("ReadWriteOncePod")) && modes.items().any(|mode| !mode.is("ReadWriteOncePod"));
    judge.when(is_mixed, &ACCESS_MODES, &modes, "`ReadWriteOncePod` cannot be combined with another mode.");
    ["storageClassName", "volumeAttributesClassName"]
        .into_iter()
        .for_each(|key| judge.name(&STORAGE, &spec.get(key), &names::SUBDOMAIN));
}

pub fn class(judge: &mut Judge, root: &At) {
    judge.required_name(&STORAGE_CLASS, &root.get("provisioner"), &names::PROVISIONER);
    judge.among(&STORAGE_CLASS, &root.get("reclaimPolicy"), &["Delete", "Retain"]);
    judge.filled(&STORAGE_CLASS, &root.get("volumeBindingMode"));
    for (_, value) in root.get("parameters").members().filter(|(key, _)| key.is_empty()) {
        judge.add(STORAGE_CLASS.on(&value, "A parameter needs a name.").on_key());
    }
    for term in root.each("allowedTopologies") {
        judge.require(&STORAGE_CLASS, &term.get("matchLabelExpressions"));
        for condition in term.each("matchLabelExpressions") {
            judge.required_name(&STORAGE_CLASS, &condition.get("key"), &names::QUALIFIED);
            judge.require(&STORAGE_CLASS, &condition.get("values"));
            judge.unique(&STORAGE_CLASS, "value", condition.each("values").map(|value| (value.shown(), value)));
        }
        judge.unique_texts(
            &STORAGE_CLASS,
            "key",
            term.each("matchLabelExpressions").map(|condition| condition.get("key")),
        );
    }
    judge.distinct(&STORAGE_CLASS, &root.get("allowedTopologies"));
}

pub fn attributes_class(judge: &mut Judge, root: &At) {
    judge.required_name(&STORAGE_CLASS, &root.get("driverName"), &names::PROVISIONER);
    let parameters = root.get("parameters");
    judge.when(parameters.is_zero(), &STORAGE_CLASS, &parameters, "The class needs at least one parameter.");
}

pub fn driver(judge: &mut Judge, spec: &At) {
    gates::dropped(judge, &spec.get("nodeAllocatableUpdatePeriodSeconds"), "MutableCSINodeAllocatableCount");
    judge.filled_among(&CSI_DRIVER, &spec.get("fsGroupPolicy"), &["ReadWriteOnceWithFSType", "File", "None"]);
    spec.each("volumeLifecycleModes")
        .for_each(|mode| judge.required_among(&CSI_DRIVER, &mode, &["Persistent", "Ephemeral"]));
    for token in spec.each("tokenRequests") {
        judge.range(&CSI_DRIVER, &token.get("expirationSeconds"), 600..=1 << 32);
    }
    let audiences = spec.each("tokenRequests").map(|token| token.get("audience"));
    judge.unique(&CSI_DRIVER, "audience", audiences.map(|audience| (audience.shown(), audience)));
}
