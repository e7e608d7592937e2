//! Where a volume's data comes from.

use super::container::relative_path;
use super::volume::VOLUME;
use super::{At, Judge};
use crate::formats::names;

/// The fields that each source cannot do without.
const NEEDED: &[(&str, &[&str])] = &[
    ("configMap", &["name"]),
    ("secret", &["secretName"]),
    ("persistentVolumeClaim", &["claimName"]),
    ("hostPath", &["path"]),
    ("local", &["path"]),
    ("nfs", &["server", "path"]),
    ("csi", &["driver"]),
    ("ephemeral", &["volumeClaimTemplate"]),
    ("gitRepo", &["repository"]),
    ("gcePersistentDisk", &["pdName"]),
    ("awsElasticBlockStore", &["volumeID"]),
    ("azureDisk", &["diskName", "diskURI"]),
    ("azureFile", &["secretName", "shareName"]),
    ("cephfs", &["monitors"]),
    ("cinder", &["volumeID"]),
    ("flexVolume", &["driver"]),
    ("glusterfs", &["endpoints", "path"]),
    ("iscsi", &["targetPortal", "iqn"]),
    ("photonPersistentDisk", &["pdID"]),
    ("portworxVolume", &["volumeID"]),
    ("quobyte", &["registry", "volume"]),
    ("rbd", &["monitors", "image"]),
    ("scaleIO", &["gateway", "system", "volumeName"]),
    ("storageos", &["volumeName"]),
    ("vsphereVolume", &["volumePath"]),
];

/// For a pod's volume and a PersistentVolume alike.
pub fn source(judge: &mut Judge, holder: &At) {
    for (key, source) in holder.members().filter(|(_, source)| source.is_set()) {
        let needed = NEEDED.iter().find(|(name, _)| *name == key).map_or(&[][..], |(_, needed)| needed);
        needed.iter().for_each(|field| judge.require(&VOLUME, &source.get(field)));
        let path = source.get("path");
        match &*key {
            "hostPath" | "local" => judge.when(
                path.shown().split('/').any(|part| part == ".."),
                &VOLUME,
                &path,
                "The path cannot contain `..`.",
            ),
            "nfs" => judge.when(
                path.text().is_some_and(|path| !path.starts_with('/')),
                &VOLUME,
                &path,
                "The path must be absolute.",
            ),
            "gcePersistentDisk" | "awsElasticBlockStore" => judge.range(&VOLUME, &source.get("partition"), 0..=255),
            "iscsi" => iscsi(judge, &source),
            "azureDisk" => azure_disk(judge, &source),
            "gitRepo" => relative_path(judge, &VOLUME, &source.get("directory")),
            "flocker" => either(judge, &source, ["datasetName", "datasetUUID"]),
            "fc" => {
                either(judge, &source, ["targetWWNs", "wwids"]);
                if !source.get("targetWWNs").is_zero() {
                    judge.require(&VOLUME, &source.get("lun"));
                    judge.range(&VOLUME, &source.get("lun"), 0..=255);
                }
            }
            "cinder" | "storageos" => {
                source
                    .get("secretRef")
                    .if_set()
                    .into_iter()
                    .for_each(|secret| judge.require(&VOLUME, &secret.get("name")));
                ["volumeName", "volumeNamespace"]
                    .into_iter()
                    .for_each(|key| judge.name(&VOLUME, &source.get(key), &names::LABEL));
            }
            "csi" => {
                judge.name(&VOLUME, &source.get("driver"), &names::DRIVER);
                if let Some(secret) = source.get("nodePublishSecretRef").if_set() {
                    judge.required_name(&VOLUME, &secret.get("name"), &names::SUBDOMAIN);
                }
            }
            _ => {}
        }
    }
}

fn iscsi(judge: &mut Judge, source: &At) {
    judge.range(&VOLUME, &source.get("lun"), 0..=255);
    for key in ["iqn", "initiatorName"] {
        judge.filled_name(&VOLUME, &source.get(key), &names::ISCSI);
    }
    if source.get("chapAuthDiscovery").is_true() || source.get("chapAuthSession").is_true() {
        judge.require(&VOLUME, &source.get("secretRef"));
    }
}

fn azure_disk(judge: &mut Judge, source: &At) {
    ["kind", "cachingMode"].into_iter().for_each(|key| judge.filled(&VOLUME, &source.get(key)));
    let (uri, start) =
        (source.get("diskURI"), if source.get("kind").is("Managed") { "/subscriptions/" } else { "https://" });
    judge.when(
        !uri.shown().starts_with(start),
        &VOLUME,
        &uri,
        format_args!("For this `kind`, `diskURI` must start with `{start}`."),
    );
}

fn either(judge: &mut Judge, source: &At, [first, second]: [&'static str; 2]) {
    let is_wrong = source.get(first).is_zero() == source.get(second).is_zero();
    judge.when(is_wrong, &VOLUME, source, format_args!("{} needs either `{first}` or `{second}`.", source.name()));
}
