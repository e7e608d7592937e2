//! Node sets: their names, their masters, their pods and their claims.

use super::config::Config;
use super::{DATA_CLAIM, version};
use crate::finding::rules;
use crate::formats::names;
use crate::kinds::{At, Judge, kubernetes};

rules! {
    NAME = Error("es-name", "Keep the cluster's name to 36 characters, and to 48 together with a node set's own lowercase name and its count's digits.");
    MASTER = Error("es-master", "Give the `master` role, without `voting_only`, to a node set with a `count` above 0.");
    MASTER_COUNT = Warning("es-master-count", "Run three masters, so that one can fail.");
    CLAIM = Error("es-claim", "Name the data claim `elasticsearch-data`, or mount each claim in a container.");
    ZONES = Error("es-zones", "Give all zone-aware node sets the same `topologyKey`.");
}

pub fn check(judge: &mut Judge, root: &At) {
    let (cluster, all) = (root.get("metadata/name"), root.get("spec/nodeSets"));
    judge.when(
        cluster.shown().len() > 36,
        &NAME,
        &cluster,
        format_args!("The name has {} characters, and 36 is the most.", cluster.shown().len()),
    );
    let is_beta = root.get("apiVersion").shown().ends_with("/v1beta1");
    let (mut nodes, mut voters, mut has_master) = (0_i64, 0_i64, false);
    for set in all.items() {
        let (name, count, config) = (set.get("name"), set.get("count").int().unwrap_or(0), Config::of(&set));
        judge.name(&NAME, &name, &names::SUBDOMAIN);
        let length = cluster.shown().len() + name.shown().len() + count.to_string().len();
        judge.when(
            length > 48 && cluster.shown().len() <= 36,
            &NAME,
            &name,
            format_args!(
                "With the cluster's name, the pods' labels would be {} characters too long.",
                length.saturating_sub(48)
            ),
        );
        config.check(judge, version(root));
        // What cannot be read is given the benefit of the doubt.
        let roles = config.roles().unwrap_or(vec!["master"]);
        let is_counted =
            count > 0 || (set.get("count").is_set() && set.get("count").int().is_none_or(|count| count < 0));
        // The webhook for v1beta1 reads only the flags, and the operator then reads the roles.
        has_master |= is_counted
            && roles.contains(&"master")
            && !roles.contains(&"voting_only")
            && (!is_beta || config.roles_by_flags().contains(&"master"));
        nodes = nodes.saturating_add(count);
        voters = voters.saturating_add(if roles.contains(&"master") { count } else { 0 });
        pods_and_claims(judge, &set);
    }
    judge.unique_texts(&NAME, "node set name", all.items().map(|set| set.get("name")));
    judge.when(
        !has_master && all.count() > 0,
        &MASTER,
        &all,
        "No node can be the master, so the cluster would never form.",
    );
    judge.when(
        has_master && nodes > 1 && (1..3).contains(&voters),
        &MASTER_COUNT,
        &all,
        format_args!("With {}, losing one stops the cluster.", crate::finding::counted(voters as usize, "master")),
    );

    let mut keys =
        all.items().filter_map(|set| set.get("zoneAwareness").if_set()).map(|awareness| awareness.get("topologyKey"));
    let key_of = |at: &At| at.text().unwrap_or("topology.kubernetes.io/zone").to_owned();
    let Some(first) = keys.next() else { return };
    for other in keys.filter(|other| key_of(other) != key_of(&first)) {
        judge.add(
            ZONES
                .on(&other, format!("An earlier node set uses `{}`.", key_of(&first)))
                .related("that node set", first.path())
                .fix_with(key_of(&first)),
        );
    }
}

fn pods_and_claims(judge: &mut Judge, set: &At) {
    let claims = || set.each("volumeClaimTemplates");
    let named: Vec<_> = claims().filter_map(|claim| claim.get("metadata/name").text()).collect();
    if let Some(template) = set.get("podTemplate").if_set() {
        let volumes: Vec<_> = named.iter().copied().chain(["downward-api", "tmp-volume"]).collect();
        kubernetes::template(judge, &template, &volumes, true);
    }
    kubernetes::resources(judge, &set.get("resources"));
    let is_mounted = |name: &str| {
        set.each("podTemplate/spec/containers")
            .flat_map(|container| container.each("volumeMounts"))
            .any(|mount| mount.get("name").is(name))
    };
    for claim in claims() {
        let name = claim.get("metadata/name");
        kubernetes::claim_spec(judge, &claim.get("spec"), true);
        judge.name(&CLAIM, &name, &names::LABEL);
        if !named.contains(&DATA_CLAIM) && !is_mounted(name.shown()) {
            let finding = CLAIM.on(&name, "No container mounts this claim, and it is not the data claim.");
            judge.add(if claims().count() == 1 { finding.fix_with(DATA_CLAIM) } else { finding });
        }
    }
}
