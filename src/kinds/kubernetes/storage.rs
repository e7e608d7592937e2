//! Persistent volumes and their claims.

use super::{At, Judge, affinity, metadata, volume};
use crate::finding::rules;
use crate::formats::names;
use crate::formats::quantity::Quantity;

rules! {
    STORAGE = Error("storage", "Give storage a size above 0, an access mode, and names of the right form. A volume needs one source.");
    ACCESS_MODES = Error("access-modes", "Use `ReadWriteOncePod` alone.");
    RECYCLE = Warning("recycle", "Use `Retain`, or `Delete` with a provisioner.");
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
    for source in [spec.get("dataSource"), spec.get("dataSourceRef")].into_iter().filter(At::is_set) {
        ["name", "kind"].into_iter().for_each(|key| judge.require(&STORAGE, &source.get(key)));
        judge.name(&STORAGE, &source.get("apiGroup"), &names::SUBDOMAIN);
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
    volume::source(judge, spec);
    if spec.get("csi").is_set() {
        judge.require(&STORAGE, &spec.get("csi/volumeHandle"));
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
    let is_mixed =
        modes.items().any(|mode| mode.is("ReadWriteOncePod")) && modes.items().any(|mode| !mode.is("ReadWriteOncePod"));
    judge.when(is_mixed, &ACCESS_MODES, &modes, "`ReadWriteOncePod` cannot be combined with another mode.");
    ["storageClassName", "volumeAttributesClassName"]
        .into_iter()
        .for_each(|key| judge.name(&STORAGE, &spec.get(key), &names::SUBDOMAIN));
}
