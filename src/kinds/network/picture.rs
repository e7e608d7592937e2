//! The two ranges with what they hold, and the `no_proxy` that hosts get.

use super::Supplied;
use super::addresses::{address, is_usable, overlap, range};
use crate::finding::counted;
use crate::formats::{grouped, size_of};
use crate::kinds::{At, Context, Figure, Picture, Tile, Tone};
use crate::yaml::Document;

const NODE_RANGE: u64 = 256;

pub fn pictures(context: Context) -> Vec<Picture> {
    let supplied = Supplied::new(context);
    let rendered = Document::of(&supplied.rendered);
    let data = At::root(&rendered).get("data");
    ranges(&data, &supplied).into_iter().chain(no_proxy(&data, &supplied)).collect()
}

fn ranges(data: &At, supplied: &Supplied) -> Option<Picture> {
    let [pods, services] = [data.get("kubernetes/pod_cidr"), data.get("kubernetes/service_cidr")];
    let unknown = |label: &str, at: &At| {
        Some(
            Tile::new(label, [format!("from {}", supplied.supplier(&at.path())?.source)])
                .toned(Tone::Free)
                .at(at.path()),
        )
    };
    let overlaps = range(&pods).zip(range(&services)).is_some_and(|(pods, services)| overlap(pods, services));
    let block = |label: &str, at: &At, holds: fn(u64) -> String| match range(at) {
        Some(range) => {
            let lines = [format!("{}–{}", range.network(), range.broadcast()), holds(size_of(range))];
            Some(
                Tile::new(format!("{label} {range}"), lines)
                    .toned(if overlaps { Tone::Wrong } else { Tone::Used })
                    .at(at.path()),
            )
        }
        None => unknown(label, at),
    };
    let service = |label: &str, at: At| match address(&at) {
        Some(address) => {
            let is_outside = range(&services).is_some_and(|range| !is_usable(address, range));
            Some(
                Tile::new(
                    label,
                    [address.to_string(), if is_outside { "outside the range".into() } else { String::new() }],
                )
                .toned(if is_outside { Tone::Wrong } else { Tone::Used })
                .at(at.path()),
            )
        }
        None => unknown(label, &at),
    };
    let addresses: Vec<_> =
        [service("API", data.get("kubernetes/service_ip")), service("DNS", data.get("dns/service_ip"))]
            .into_iter()
            .flatten()
            .collect();
    let service_block =
        block("Services", &services, |size| format!("room for {} services", grouped(size.saturating_sub(2))));
    let service_block = service_block.map(|tile| Tile { leads_to: (0..addresses.len()).collect(), ..tile });
    let pod_block = block("Pods", &pods, |size| {
        format!("room for {}, at a /24 each", counted((size / NODE_RANGE) as usize, "node"))
    });
    let blocks: Vec<_> = service_block.into_iter().chain(pod_block).collect();
    (!blocks.is_empty()).then(|| Picture {
        title: "Addresses".into(),
        detail: if overlaps { "the ranges overlap".into() } else { String::new() },
        figure: Figure::Flow(vec![("Ranges".into(), blocks), ("Service addresses".into(), addresses)]),
    })
}

fn no_proxy(data: &At, supplied: &Supplied) -> Option<Picture> {
    let pending = |at: &At| {
        supplied
            .supplier(&at.path())
            .filter(|supplier| supplier.value.is_none())
            .map(|supplier| format!("‹from {}›", supplier.source))
    };
    let (url, extra, domain) =
        (data.get("proxy/url"), data.get("proxy/additional_no_proxy"), data.get("dns/cluster_domain"));
    let picture = |detail: &str, text: String| {
        Some(Picture { title: "no_proxy".into(), detail: detail.into(), figure: Figure::Text(text) })
    };
    if url.is_zero() && pending(&url).is_none() {
        return picture("is empty, as there is no proxy", String::new());
    }
    let own =
        ["127.0.0.1", "localhost", "kubernetes", "kubernetes.default", "kubernetes.default.svc"].map(String::from);
    let in_domain = format!("kubernetes.default.svc.{}", pending(&domain).unwrap_or(domain.shown().into()));
    let entries = pending(&extra)
        .into_iter()
        .chain(extra.items().map(|entry| entry.shown().into()))
        .chain(own)
        .chain([in_domain]);
    picture(
        if url.is_set() { "" } else { "if the supplied proxy URL is not empty" },
        entries.collect::<Vec<_>>().join(","),
    )
}
