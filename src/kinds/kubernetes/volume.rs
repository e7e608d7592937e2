//! A pod's volumes.

use super::container::relative_path;
use super::source::source;
use super::{At, Judge, env, metadata, storage};
use crate::finding::rules;
use crate::formats::names;
use crate::formats::quantity::Quantity;

rules! {
    VOLUME = Error("volume", "Give each volume a DNS label of its own for a name, and one source with all that it needs.");
    VOLUME_FILE = Error("volume-file", "Give each file a key and a relative path, and a mode from 0 to 0777.");
}

/// A volume with the name of one of the `claims` is replaced by it, and so goes unchecked.
pub fn volumes(judge: &mut Judge, pod: &At, claims: &[&str]) {
    let volumes = || pod.each("volumes").filter(|volume| !claims.contains(&volume.get("name").shown()));
    for volume in volumes() {
        judge.required_name(&VOLUME, &volume.get("name"), &names::LABEL);
        if let Some((key, second)) = volume.members().filter(|(key, source)| key != "name" && source.is_set()).nth(1) {
            judge.add(VOLUME.on(&second, format!("A volume has one source, and `{key}` is a second.")).on_key());
        }
        source(judge, &volume);
        let limit = volume.get("emptyDir/sizeLimit");
        judge.when(
            limit.quantity() < Some(Quantity::ZERO) && limit.quantity().is_some(),
            &VOLUME,
            &limit,
            "`sizeLimit` cannot be negative.",
        );
        for source in ["configMap", "secret", "downwardAPI", "projected"].map(|key| volume.get(key)) {
            judge.range(&VOLUME_FILE, &source.get("defaultMode"), 0..=0o777);
            files(judge, &source);
        }
        projections(judge, &volume.get("projected"));
        if let Some(claim) = volume.get("ephemeral/volumeClaimTemplate").if_set() {
            metadata::labels_and_annotations(judge, &claim.get("metadata"));
            ["metadata/name", "metadata/namespace"]
                .into_iter()
                .for_each(|key| judge.forbid(&VOLUME, &claim.get(key), "in an ephemeral volume's claim"));
            storage::claim_spec(judge, &claim.get("spec"), false);
        }
    }
    judge.unique_texts(&VOLUME, "volume name", volumes().map(|volume| volume.get("name")));
}

fn files(judge: &mut Judge, source: &At) {
    let is_downward = source.name() == "`downwardAPI`";
    for file in source.each("items") {
        file_path(judge, &file.get("path"));
        judge.range(&VOLUME_FILE, &file.get("mode"), 0..=0o777);
        if !is_downward {
            judge.require(&VOLUME_FILE, &file.get("key"));
            continue;
        }
        judge.exactly_one(&VOLUME_FILE, &file, &["fieldRef", "resourceFieldRef"]);
        env::field(judge, &file.get("fieldRef"), env::VOLUME_FIELDS);
        env::resource_field(judge, &file.get("resourceFieldRef"));
        if file.get("resourceFieldRef").is_set() {
            judge.require(&VOLUME_FILE, &file.get("resourceFieldRef/containerName"));
        }
    }
}

fn file_path(judge: &mut Judge, path: &At) {
    judge.require(&VOLUME_FILE, path);
    relative_path(judge, &VOLUME_FILE, path);
    judge.when(path.shown().starts_with(".."), &VOLUME_FILE, path, "The path cannot start with `..`.");
}

fn projections(judge: &mut Judge, projected: &At) {
    let mut paths = Vec::new();
    for projection in projected.each("sources") {
        judge.at_most_one(
            &VOLUME,
            &projection,
            &["secret", "configMap", "downwardAPI", "serviceAccountToken", "clusterTrustBundle"],
        );
        for (key, source) in ["secret", "configMap", "downwardAPI"]
            .map(|key| (key, projection.get(key)))
            .into_iter()
            .filter(|(_, source)| source.is_set())
        {
            if key != "downwardAPI" {
                judge.require(&VOLUME, &source.get("name"));
            }
            files(judge, &source);
            paths.extend(source.each("items").map(|file| file.get("path")));
        }
        if let Some(token) = projection.get("serviceAccountToken").if_set() {
            file_path(judge, &token.get("path"));
            judge.range(&VOLUME, &token.get("expirationSeconds"), 600..=1 << 32);
        }
    }
    judge.unique_texts(&VOLUME_FILE, "path", paths);
}
