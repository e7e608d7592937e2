use ipnet::IpNet;

use super::container::port_reference;
use super::metadata::selector;
use super::{At, Judge};
use crate::finding::rules;
use crate::formats::names;

rules! {
    POLICY_PEER = Error("policy-peer", "Give each peer selectors or else an `ipBlock`, whose exceptions lie inside its range.");
    POLICY_PORT = Error("policy-port", "Use `endPort` only after a numbered `port` that is no higher.");
}

pub fn policy(judge: &mut Judge, spec: &At) {
    selector(judge, &spec.get("podSelector"));
    judge.at_most_items(&POLICY_PEER, &spec.get("policyTypes"), 2);
    spec.each("policyTypes").for_each(|kind| judge.require(&POLICY_PEER, &kind));
    for (direction, peers) in [("ingress", "from"), ("egress", "to")] {
        for rule in spec.each(direction) {
            rule.each(peers).for_each(|item| peer(judge, &item));
            rule.each("ports").for_each(|item| port(judge, &item));
        }
    }
}

fn port(judge: &mut Judge, item: &At) {
    let (first, last) = (item.get("port"), item.get("endPort"));
    judge.filled(&POLICY_PORT, &item.get("protocol"));
    judge.filled(&POLICY_PORT, &first);
    port_reference(judge, &first);
    match first.int() {
        Some(first) => judge.range(&POLICY_PORT, &last, first.clamp(1, 65_535)..=65_535),
        None => judge.absent(&POLICY_PORT, &last, "unless `port` is a number"),
    }
}

fn peer(judge: &mut Judge, peer: &At) {
    let selectors = [peer.get("podSelector"), peer.get("namespaceSelector")];
    selectors.iter().for_each(|wanted| selector(judge, wanted));
    let Some(block) = peer.get("ipBlock").if_set() else {
        let message = "A peer needs `podSelector`, `namespaceSelector` or `ipBlock`.";
        return judge.when(!selectors.iter().any(At::is_set), &POLICY_PEER, peer, message);
    };
    selectors.iter().for_each(|wanted| judge.absent(&POLICY_PEER, wanted, "beside `ipBlock`"));
    let range = |at: &At| at.text()?.parse::<IpNet>().ok();
    let whole = block.get("cidr");
    judge.required_name(&POLICY_PEER, &whole, &names::RANGE);
    for exception in block.each("except") {
        judge.required_name(&POLICY_PEER, &exception, &names::RANGE);
        if let (Some(outer), Some(inner)) = (range(&whole), range(&exception)) {
            let is_inside = outer.contains(&inner) && inner.prefix_len() > outer.prefix_len();
            judge.when(!is_inside, &POLICY_PEER, &exception, format_args!("This is not a smaller part of `{outer}`."));
        }
    }
}
