//! The virtual network, and each cluster's share of it.

use std::collections::HashMap;

use ipnet::Ipv4Net;

use super::merge::{Merged, clusters};
use crate::finding::rules;
use crate::formats::{grouped, ipv4_cidr, size_of};
use crate::kinds::{At, Judge};
use crate::yaml::Edit;

rules! {
    VNET = Error("vnet", "Give the network a range without host bits, clear of those that AKS keeps, and subnets no smaller than /29.");
    SUBNET = Error("subnet", "Give each cluster its own `subnetNum`, from 1 to the last subnet. Subnet 0 is for load balancers.");
    SUBNET_SIZE = Warning("subnet-size", "Use larger subnets, or fewer nodes or `maxPods`.");
}

const KEPT_BY_AKS: [&str; 4] = ["169.254.0.0/16", "172.30.0.0/16", "172.31.0.0/16", "192.0.2.0/24"];
const KEPT_IN_EACH_SUBNET: u64 = 5;
const SMALLEST_SUBNET: u8 = 29;

pub struct Network {
    pub range: Ipv4Net,
    /// Of each subnet.
    pub prefix: u8,
}

impl Network {
    pub fn of(spec: &At) -> Option<Self> {
        let range = ipv4_cidr(spec.get("infra/az/vnetCIDR").text()?)?.trunc();
        let bits = u8::try_from(spec.get("infra/az/subnetNewbits").int()?).ok()?;
        Some(Self { range, prefix: range.prefix_len().checked_add(bits).filter(|&prefix| prefix <= 32)? })
    }

    pub fn count(&self) -> i64 {
        1 << (self.prefix - self.range.prefix_len())
    }

    pub fn subnet(&self, number: i64) -> Option<Ipv4Net> {
        let offset = (0..self.count()).contains(&number).then(|| (number << (32 - self.prefix)) as u32)?;
        Ipv4Net::new((u32::from(self.range.network()) + offset).into(), self.prefix).ok()
    }

    pub fn usable(&self) -> u64 {
        self.subnet(0).map_or(0, size_of).saturating_sub(KEPT_IN_EACH_SUBNET)
    }
}

/// With Azure CNI every possible pod takes an address, and an upgrade adds a node to each pool.
pub fn addresses_needed(cluster: &Merged) -> u64 {
    let of_pool = |pool: &At| {
        let number = |key: &'static str| {
            pool.get(key).int().filter(|&number| number > 0).map(|number| number.min(100_000) as u64)
        };
        (number("scale").max(number("maxScale")).unwrap_or(1) + 1) * (number("maxPods").unwrap_or(30) + 1)
    };
    cluster.pools().iter().map(|(_, pool)| of_pool(pool)).sum()
}

pub fn check(judge: &mut Judge, spec: &At) {
    vnet(judge, &spec.get("infra/az"));
    let (network, all) = (Network::of(spec), clusters(spec));
    let last = network.as_ref().map_or(i64::MAX, |network| network.count() - 1);
    let taken: Vec<_> = all.iter().filter_map(|cluster| cluster.get("infra/subnetNum").int()).collect();
    let free = (1..=last).find(|number| !taken.contains(number));
    let mut users: HashMap<i64, &Merged> = HashMap::new();
    for cluster in &all {
        let (own, written) = (cluster.own.get("infra/subnetNum"), cluster.get("infra/subnetNum"));
        let finding = match written.int() {
            None if written.is_set() => continue,
            None => SUBNET.on(&own, "Without a `subnetNum` the cluster gets subnet 0, which is reserved."),
            Some(number) if number > last => {
                SUBNET.on(&written, format!("There is no subnet {number}: the last is {last}."))
            }
            Some(number) => match users.get(&number) {
                Some(first) => SUBNET
                    .on(&own, format!("Subnet {number} is already used by cluster `{}`.", first.name()))
                    .related(first.name(), first.get("infra/subnetNum").path()),
                None => {
                    users.insert(number, cluster);
                    let (needed, usable) =
                        (addresses_needed(cluster), network.as_ref().map_or(u64::MAX, Network::usable));
                    judge.when(
                        needed > usable,
                        &SUBNET_SIZE,
                        &own,
                        format_args!(
                            "At full scale the cluster needs about {} addresses, and its subnet has {}.",
                            grouped(needed),
                            grouped(usable)
                        ),
                    );
                    continue;
                }
            },
        };
        let edit = free.map(|free| (free, Edit::set(&finding.path, free)));
        judge.add(
            edit.into_iter()
                .fold(finding, |finding, (free, edit)| finding.fix(format!("Use {free}, the first free one"), [edit])),
        );
    }
}

fn vnet(judge: &mut Judge, az: &At) {
    let (at, bits) = (az.get("vnetCIDR"), az.get("subnetNewbits"));
    let Some(range) = at.text().and_then(ipv4_cidr) else { return };
    if range != range.trunc() {
        judge.add(VNET.on(&at, format!("`{range}` has host bits set.")).fix_with(range.trunc().to_string()));
    }
    for kept in
        KEPT_BY_AKS.into_iter().filter_map(ipv4_cidr).filter(|kept| kept.contains(&range) || range.contains(kept))
    {
        judge.add(VNET.on(&at, format!("The network overlaps `{kept}`, which AKS keeps for itself.")));
    }
    let prefix = bits.int().unwrap_or(0).saturating_add(range.prefix_len().into());
    judge.when(
        prefix > SMALLEST_SUBNET.into(),
        &VNET,
        &bits,
        format_args!("This gives subnets of /{prefix}, and Azure's smallest is /29."),
    );
}
