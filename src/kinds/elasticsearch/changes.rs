//! What the operator refuses to change in a cluster that runs as the file was opened.

use super::version;
use crate::finding::rules;
use crate::kinds::{At, Judge};

rules! {
    UPGRADE = Warning("es-upgrade", "Go only upwards, and to a new major version only from 7.17 or 8.18.");
    CLAIM_CHANGE = Warning("es-claim-change", "Only let a claim's storage grow. For anything else, rename the node set, which moves its data.");
}

pub fn check(judge: &mut Judge, new: &At, old: &At) {
    let (at, before) = (new.get("spec/version"), old.get("spec/version").shown());
    if let Some((to, from)) = version(new).zip(version(old)) {
        let may_downgrade =
            new.get("metadata/annotations").key("eck.k8s.elastic.co/disable-downgrade-validation").is("true");
        judge.when(
            to < from && !may_downgrade,
            &UPGRADE,
            &at,
            format_args!("A cluster that runs {before} cannot be downgraded."),
        );
        let bridge =
            [(8, [7, 17, 0]), (9, [8, 18, 0])].into_iter().find(|(major, bridge)| to[0] == *major && from < *bridge);
        if let Some((_, [major, minor, _])) = bridge {
            judge.add(
                UPGRADE.on(&at, format!("A cluster that runs {before} must go to {major}.{minor} or later first.")),
            );
        }
    }
    if new.get("metadata/annotations").key("elasticsearch.alpha.elastic.co/autoscaling-spec").is_set() {
        return;
    }
    let earlier: std::collections::HashMap<_, _> =
        old.each("spec/nodeSets").map(|set| (set.get("name").shown(), set)).collect();
    for set in new.each("spec/nodeSets") {
        if let Some(before) = earlier.get(set.get("name").shown()) {
            claims(judge, &set.get("volumeClaimTemplates"), &before.get("volumeClaimTemplates"));
        }
    }
}

fn claims(judge: &mut Judge, new: &At, old: &At) {
    const REFUSED: &str = "is refused once the node set exists";
    if new.node().zip(old.node()).is_some_and(|(new, old)| new.is_shared_with(old)) {
        return;
    }
    if new.count() != old.count() {
        return judge.unchanged(&CLAIM_CHANGE, new, old, REFUSED);
    }
    for (claim, before) in new.items().zip(old.items()) {
        let (size, was) = (claim.get("spec/resources/requests/storage"), before.get("spec/resources/requests/storage"));
        if size.quantity().zip(was.quantity()).is_some_and(|(size, was)| size < was) {
            judge.add(
                CLAIM_CHANGE.on(&size, format!("A claim of {} cannot shrink.", was.shown())).fix_with(was.to_json()),
            );
        }
        let keys = claim
            .get("spec")
            .members()
            .chain(before.get("spec").members())
            .map(|(key, _)| key)
            .filter(|key| key != "resources");
        keys.for_each(|key| {
            judge.unchanged(&CLAIM_CHANGE, &claim.get("spec").key(key.clone()), &before.get("spec").key(key), REFUSED)
        });
        ["metadata", "spec/resources/limits"]
            .into_iter()
            .for_each(|keys| judge.unchanged(&CLAIM_CHANGE, &claim.get(keys), &before.get(keys), REFUSED));
    }
}
