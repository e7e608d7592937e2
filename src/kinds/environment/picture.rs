//! The network's subnets, and the next times at which changes may start.

use std::collections::BTreeMap;

use super::addresses::{Network, addresses_needed};
use super::merge::{Merged, clusters};
use crate::formats::cron::{Schedule, format_minute};
use crate::formats::grouped;
use crate::kinds::overview::capped;
use crate::kinds::{At, Clock, Figure, Picture, Tile, Tone};

/// Work may start this long before a match.
const LEAD_MINUTES: i64 = 10;
const WINDOWS: usize = 3;
/// With more subnets than this, each run of free ones is one tile.
const SHOWN_APART: i64 = 8;
const WEEK: usize = 7 * 24 * 60;

pub fn pictures(root: &At, clock: Clock) -> Vec<Picture> {
    let spec = root.get("spec");
    subnets(&spec).into_iter().chain(windows(&spec.get("infra/schedule"), clock)).collect()
}

fn subnets(spec: &At) -> Option<Picture> {
    let network = Network::of(spec)?;
    let all = clusters(spec);
    let mut users: BTreeMap<i64, Vec<&Merged>> = BTreeMap::from([(0, Vec::new())]);
    for cluster in &all {
        users.entry(cluster.get("infra/subnetNum").int().unwrap_or(0).max(0)).or_default().push(cluster);
    }
    let range = |number: i64| network.subnet(number).map_or("no such subnet".into(), |subnet| subnet.to_string());
    let free = |from: i64, to: i64| -> Vec<Tile> {
        let tile = |label: String, line: String| Tile::new(label, [line]).toned(Tone::Free);
        match to - from {
            count if count > 1 && network.count() > SHOWN_APART => {
                vec![tile(format!("{from}–{}", to - 1), format!("{count} free"))]
            }
            _ => (from..to).map(|number| tile(format!("{number} · free"), range(number))).collect(),
        }
    };
    let (mut tiles, mut next) = (Vec::new(), 0);
    for (&number, users) in &users {
        tiles.extend(free(next, number.min(network.count())));
        next = number.saturating_add(1);
        let Some(last) = users.last() else {
            tiles.push(Tile::new("0 · reserved", [range(0)]).toned(Tone::Reserved));
            continue;
        };
        let (needed, usable) = (users.iter().map(|cluster| addresses_needed(cluster)).sum::<u64>(), network.usable());
        let name = if users.len() == 1 { last.name().into() } else { format!("{} clusters", users.len()) };
        let tone = match users.len() > 1 || !(1..network.count()).contains(&number) {
            true => Tone::Wrong,
            false if needed > usable => Tone::Tight,
            false => Tone::Used,
        };
        let tile = Tile::new(
            format!("{number} · {name}"),
            [range(number), format!("{} of {}", grouped(needed), grouped(usable))],
        );
        tiles.push(tile.toned(tone).filled(needed as f64, usable as f64).at(last.own.get("infra/subnetNum").path()));
    }
    tiles.extend(free(next, network.count()));
    Some(Picture {
        title: format!("VNet {}", network.range),
        detail: format!("in {} subnets of /{}, with addresses needed at full scale", network.count(), network.prefix),
        figure: Figure::Grid(capped(tiles)),
    })
}

fn windows(at: &At, clock: Clock) -> Option<Picture> {
    let schedule = Schedule::parse(at.text()?).ok()?;
    let now = clock(schedule.zone.as_deref())?;
    let mut matches = schedule.matches_from(now + 1).peekable();
    let mut tiles = Vec::new();
    while let Some(first) = matches.next().filter(|_| tiles.len() < WINDOWS) {
        let mut last = first;
        let joined =
            std::iter::from_fn(|| matches.next_if(|&next| next - last <= LEAD_MINUTES).map(|next| last = next))
                .take(WEEK)
                .count();
        if joined == WEEK || last - first >= WEEK as i64 {
            tiles.push(
                Tile::new(
                    if first - now <= LEAD_MINUTES { "Open now".into() } else { format_minute(first).0 },
                    ["for over a week".into()],
                )
                .at(at.path()),
            );
            break;
        }
        let ((day, opens), (last_day, closes)) = (format_minute(first - LEAD_MINUTES), format_minute(last));
        let closes = if last_day == day { closes } else { format!("{} {closes}", &last_day[..3]) };
        let tile = if first - LEAD_MINUTES <= now {
            Tile::new("Open now", [format!("until {closes}")])
        } else {
            Tile::new(day, [format!("{opens}–{closes}")])
        };
        tiles.push(tile.at(at.path()));
    }
    let figure = if tiles.is_empty() {
        Figure::Text("Always open, since the date never occurs.".into())
    } else {
        Figure::Grid(tiles)
    };
    Some(Picture {
        title: "Next change windows".into(),
        detail: format!(
            "{}; it starts {LEAD_MINUTES} minutes early",
            schedule.zone.as_ref().map_or("if the operator runs in UTC".into(), |zone| format!("in {zone}"))
        ),
        figure,
    })
}
