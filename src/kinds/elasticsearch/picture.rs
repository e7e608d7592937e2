//! Node sets by role, with their memory and storage.

use super::DATA_CLAIM;
use super::config::Config;
use crate::finding::counted;
use crate::formats::quantity::Quantity;
use crate::kinds::overview::capped;
use crate::kinds::{At, Figure, Picture, Tile, Tone};

struct NodeSet<'a> {
    at: At<'a>,
    role: String,
    count: i64,
    memory: Quantity,
    storage: Quantity,
}

pub fn picture(root: &At) -> Option<Picture> {
    let mut sets: Vec<_> = root.each("spec/nodeSets").filter(At::is_set).map(measure).collect();
    sets.sort_by_key(|set| (!set.role.contains("master") && set.role != "all roles", set.role.clone()));
    let total = |of: fn(&NodeSet) -> Quantity| sets.iter().fold(Quantity::ZERO, |sum, set| sum.plus(of(set)));
    let largest = sets.iter().map(|set| set.memory).max()?;
    let nodes = |count: i64| counted(count as usize, "node");
    let bar = |set: &NodeSet| {
        let lines = [set.role.clone(), nodes(set.count), set.memory.as_bytes(), set.storage.as_bytes()];
        let tile = Tile::new(set.at.get("name").shown(), lines)
            .filled(set.memory.as_f64(), largest.as_f64())
            .at(set.at.path());
        tile.toned(if set.count == 0 { Tone::Free } else { Tone::Used })
    };
    Some(Picture {
        title: nodes(sets.iter().map(|set| set.count).sum()),
        detail: format!(
            "with {} of memory and {} of storage",
            total(|set| set.memory).as_bytes(),
            total(|set| set.storage).as_bytes()
        ),
        figure: Figure::Bars(
            ["node set", "roles", "size", "memory", "storage"].map(String::from).into(),
            capped(sets.iter().map(bar)),
        ),
    })
}

/// With the operator's defaults of 2Gi of memory and a 1Gi data claim.
fn measure(at: At) -> NodeSet {
    let config = Config::of(&at);
    let role = match config.roles() {
        None => "set by a variable".into(),
        Some(roles) if roles.is_empty() => "coordinating".into(),
        Some(roles) if config.get("node.roles").is_none() && roles.len() == 6 => "all roles".into(),
        Some(roles) => roles.join(", "),
    };
    let main = at
        .each("podTemplate/spec/containers")
        .find(|container| container.get("name").is("elasticsearch"))
        .unwrap_or_default();
    let stated = ["resources/limits/memory", "resources/requests/memory"]
        .into_iter()
        .find_map(|keys| at.get(keys).quantity().or(main.get(keys).quantity()));
    let claims = at
        .each("volumeClaimTemplates")
        .filter_map(|claim| claim.get("spec/resources/requests/storage").quantity())
        .reduce(Quantity::plus);
    let has_own_volume = at.each("podTemplate/spec/volumes").any(|volume| volume.get("name").is(DATA_CLAIM));
    let count = at.get("count").int().unwrap_or(0).clamp(0, i32::MAX.into());
    let all =
        |each: Option<Quantity>, default: &str| each.or(Quantity::parse(default)).unwrap_or_default().times(count);
    NodeSet {
        role,
        count,
        memory: all(stated, "2Gi"),
        storage: all(claims, if has_own_volume { "0" } else { "1Gi" }),
        at,
    }
}
