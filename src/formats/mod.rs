//! The small languages inside strings, for the form's widgets and the checks alike.

pub mod cron;
pub mod go_regex;
pub mod names;
pub mod openapi;
pub mod quantity;
pub mod time;

use std::net::{IpAddr, Ipv4Addr};

use ipnet::{IpNet, Ipv4Net};

use self::quantity::Quantity;

/// A value of the `format` keyword that Formwork's own schemas use.
pub struct Format {
    pub name: &'static str,
    /// Completes "This is not …".
    pub noun: &'static str,
    pub example: &'static str,
    pub is_valid: fn(&str) -> bool,
    /// What a valid text works out to.
    pub explain: fn(&str) -> Option<String>,
}

pub const ALL: &[Format] = &[
    Format {
        name: "cidr",
        noun: "an address range",
        example: "10.20.0.0/16",
        is_valid: |text| cidr(text).is_some(),
        explain: range_size,
    },
    Format {
        name: "ipv4-cidr",
        noun: "an IPv4 range",
        example: "10.20.0.0/16",
        is_valid: |text| ipv4_cidr(text).is_some(),
        explain: range_size,
    },
    Format {
        name: "ip",
        noun: "an IP address",
        example: "10.20.0.4",
        is_valid: |text| text.parse::<IpAddr>().is_ok(),
        explain: |_| None,
    },
    Format {
        name: "ipv4",
        noun: "an IPv4 address",
        example: "10.20.0.4",
        is_valid: |text| text.parse::<Ipv4Addr>().is_ok(),
        explain: |_| None,
    },
    Format {
        name: "hostname",
        noun: "a host name",
        example: "host.example.com",
        is_valid: names::is_host,
        explain: |_| None,
    },
    Format {
        name: "url-or-empty",
        noun: "a URL",
        example: "http://proxy.example.com:3128",
        is_valid: |text| text.is_empty() || names::is_url(text),
        explain: |_| None,
    },
    Format {
        name: "quantity",
        noun: "a quantity",
        example: "500m or 2Gi",
        is_valid: |text| Quantity::parse(text).is_some(),
        explain: |text| Quantity::parse(text)?.explain(text),
    },
    // A schedule's mistakes are reported by a rule, which can name the field at fault.
    Format {
        name: "cron",
        noun: "a schedule",
        example: "* 20-23 * * MON-THU",
        is_valid: |_| true,
        explain: |text| Some(cron::Schedule::parse(text).ok()?.describe()),
    },
];

pub fn find(name: &str) -> Option<&'static Format> {
    ALL.iter().find(|format| format.name == name)
}

/// Unlike ipnet's own parser, this refuses leading zeros, as Go and Python do.
pub fn cidr(text: &str) -> Option<IpNet> {
    let (address, prefix) =
        text.split_once('/').filter(|(_, prefix)| prefix.bytes().all(|digit| digit.is_ascii_digit()))?;
    IpNet::new(address.parse().ok()?, prefix.parse().ok()?).ok()
}

pub fn ipv4_cidr(text: &str) -> Option<Ipv4Net> {
    match cidr(text)? {
        IpNet::V4(range) => Some(range),
        IpNet::V6(_) => None,
    }
}

pub fn size_of(range: Ipv4Net) -> u64 {
    1 << (32 - range.prefix_len())
}

fn range_size(text: &str) -> Option<String> {
    let size = size_of(ipv4_cidr(text)?);
    Some(if size == 1 { "1 address".into() } else { format!("{} addresses", grouped(size)) })
}

/// 65,536
pub fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
