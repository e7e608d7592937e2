//! IP addresses and ranges.

use std::net::{IpAddr, Ipv4Addr};

use ipnet::IpNet;

use super::{Library, Tools, malformed};
use crate::cel::meter::{Fault, Outcome};
use crate::cel::value::Value::{self, *};
use crate::formats;

pub const LIBRARY: Library = Library {
    names: "ip isIP ip.isCanonical family isUnspecified isLoopback isLinkLocalMulticast isLinkLocalUnicast \
            isGlobalUnicast cidr isCIDR containsIP containsCIDR masked prefixLength",
    call,
};

fn call(name: &str, arguments: &[Value], _: &mut Tools) -> Outcome {
    Ok(match (name, arguments) {
        ("ip", [Text(text)]) => Ip(address(text)?),
        ("isIP", [Text(text)]) => address(text).is_ok().into(),
        ("ip.isCanonical", [Text(text)]) => (address(text)?.to_string() == **text).into(),
        ("family", [Ip(address)]) => Int(if address.is_ipv4() { 4 } else { 6 }),
        ("isUnspecified", [Ip(address)]) => address.is_unspecified().into(),
        ("isLoopback", [Ip(address)]) => address.is_loopback().into(),
        ("isLinkLocalUnicast", [Ip(address)]) => is_link_local(address).into(),
        ("isLinkLocalMulticast", [Ip(IpAddr::V4(address))]) => (address.octets()[..3] == [224, 0, 0]).into(),
        ("isLinkLocalMulticast", [Ip(IpAddr::V6(address))]) => (address.segments()[0] & 0xff0f == 0xff02).into(),
        ("isGlobalUnicast", [Ip(address)]) => {
            let is_local = address.is_unspecified() || address.is_loopback() || is_link_local(address);
            (!(is_local || address.is_multicast() || *address == Ipv4Addr::BROADCAST)).into()
        }
        ("cidr", [Text(text)]) => Cidr(range(text)?),
        ("isCIDR", [Text(text)]) => range(text).is_ok().into(),
        ("containsIP", [Cidr(outer), Ip(inner)]) => outer.contains(inner).into(),
        ("containsIP", [Cidr(outer), Text(inner)]) => outer.contains(&address(inner)?).into(),
        ("containsCIDR", [Cidr(outer), Cidr(inner)]) => outer.contains(inner).into(),
        ("containsCIDR", [Cidr(outer), Text(inner)]) => outer.contains(&range(inner)?).into(),
        ("ip", [Cidr(range)]) => Ip(range.addr()),
        ("masked", [Cidr(range)]) => Cidr(range.trunc()),
        ("prefixLength", [Cidr(range)]) => Int(range.prefix_len().into()),
        _ => return Err(Fault::Mismatch),
    })
}

/// The server refuses IPv4 that is dressed as IPv6.
fn is_plain(address: &IpAddr) -> bool {
    address.to_canonical() == *address
}

fn address(text: &str) -> Outcome<IpAddr> {
    text.parse().ok().filter(is_plain).ok_or_else(|| malformed("an IP address"))
}

fn range(text: &str) -> Outcome<IpNet> {
    let is_padded = text.split_once("/0").is_some_and(|(_, rest)| !rest.is_empty());
    formats::cidr(text)
        .filter(|range| is_plain(&range.addr()) && !is_padded)
        .ok_or_else(|| malformed("an address range"))
}

fn is_link_local(address: &IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.is_link_local(),
        IpAddr::V6(address) => address.is_unicast_link_local(),
    }
}
