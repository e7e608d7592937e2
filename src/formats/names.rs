//! The kinds of name that Kubernetes and DNS know.

use std::net::IpAddr;

fn is_joined(text: &str, is_end: fn(u8) -> bool, joiners: &[u8]) -> bool {
    let bytes = text.as_bytes();
    bytes.first().is_some_and(|&first| is_end(first))
        && bytes.last().is_some_and(|&last| is_end(last))
        && bytes.iter().all(|byte| is_end(*byte) || joiners.contains(byte))
}

fn is_lower(byte: u8) -> bool {
    byte.is_ascii_lowercase() || byte.is_ascii_digit()
}

/// RFC 1123: up to 63 lowercase letters, digits and inner hyphens.
pub fn is_label(text: &str) -> bool {
    text.len() <= 63 && is_joined(text, is_lower, b"-")
}

/// RFC 1123 as Kubernetes reads it, which does not bound each part.
pub fn is_subdomain(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(|part| is_joined(part, is_lower, b"-"))
}

/// What resolvers take: either case, underscores and a final dot.
pub fn is_host(text: &str) -> bool {
    let is_part =
        |part: &str| part.len() <= 63 && is_joined(part, |byte| byte.is_ascii_alphanumeric() || byte == b'_', b"-");
    text.len() <= 254 && text.strip_suffix('.').unwrap_or(text).split('.').all(is_part)
}

pub fn is_url(text: &str) -> bool {
    text.split_once("://").is_some_and(|(scheme, rest)| {
        is_joined(scheme, |byte| byte.is_ascii_alphanumeric(), b"+-.")
            && !rest.is_empty()
            && !rest.starts_with('/')
            && !rest.contains(char::is_whitespace)
    })
}

pub fn is_port_name(text: &str) -> bool {
    text.len() <= 15 && is_label(text) && !text.contains("--") && text.bytes().any(|byte| byte.is_ascii_lowercase())
}

pub fn is_label_value(text: &str) -> bool {
    text.is_empty() || (text.len() <= 63 && is_joined(text, |byte| byte.is_ascii_alphanumeric(), b"-_."))
}

/// A label's or annotation's key: a name, perhaps after a domain and a slash.
pub fn is_qualified(text: &str) -> bool {
    let (prefix, name) = text.split_once('/').map_or((None, text), |(prefix, name)| (Some(prefix), name));
    prefix.is_none_or(is_subdomain) && !name.is_empty() && is_label_value(name)
}

/// A key of a ConfigMap or Secret.
pub fn is_data_key(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-._".contains(&byte);
    (1..=253).contains(&text.len()) && text.bytes().all(is_allowed) && text != "." && !text.starts_with("..")
}

/// A form of name, with what to say when a text does not have it.
pub struct NameForm {
    pub test: fn(&str) -> bool,
    /// Completes "This is not …".
    pub noun: &'static str,
    pub advice: &'static str,
}

macro_rules! forms {
    ($($name:ident = $noun:literal, $advice:literal, $test:expr;)+) => {
        $(pub const $name: NameForm = NameForm { test: $test, noun: $noun, advice: $advice };)+
    };
}

forms! {
    LABEL = "a DNS label", "Use up to 63 lowercase letters, digits and inner hyphens.", is_label;
    SUBDOMAIN = "a DNS name", "Use up to 253 lowercase letters, digits, and inner hyphens and dots.", is_subdomain;
    SERVICE = "a service's name", "Start with a letter, and use up to 63 lowercase letters, digits and inner hyphens.",
        |text| is_label(text) && text.as_bytes()[0].is_ascii_lowercase();
    WILDCARD_HOST = "a host name", "Use lowercase letters, digits, and inner hyphens and dots. It may start with `*.`.",
        |text| is_subdomain(text.strip_prefix("*.").unwrap_or(text));
    PORT_NAME = "a port's name", "Use up to 15 lowercase letters, digits and single inner hyphens, with at least one letter.", is_port_name;
    QUALIFIED = "a valid key", "Use up to 63 letters, digits and inner `-`, `_` or `.`, perhaps after a lowercase domain and `/`.", is_qualified;
    LABEL_VALUE = "a valid label value", "Use up to 63 letters, digits and inner `-`, `_` or `.`.", is_label_value;
    DATA_KEY = "a key of a ConfigMap or Secret", "Use up to 253 letters, digits, `-`, `_` or `.`.", is_data_key;
    VARIABLE = "a variable's name", "Use printable ASCII other than `=`.", |text| text.bytes().all(|byte| (b' '..=b'~').contains(&byte) && byte != b'=');
    HEADER = "an HTTP header's name", "Use letters, digits and hyphens.", |text| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    SYSCTL = "a sysctl's name", "Use lowercase words joined by dots, such as `net.core.somaxconn`.",
        |text| text.len() <= 253 && text.split(['.', '/']).all(|part| is_joined(part, is_lower, b"-_"));
    DRIVER = "a driver's name", "Use a DNS name of up to 63 characters.", |text| text.len() <= 63 && is_subdomain(&text.to_lowercase());
    SEGMENT = "a name that can stand in a URL", "Leave out `/` and `%`, and do not use `.` or `..` alone.",
        |text| !matches!(text, "." | "..") && !text.contains(['/', '%']);
    KIND = "a kind", "Start with a letter, and use up to 63 letters, digits and inner hyphens.", |text| (SERVICE.test)(&text.to_lowercase());
    WORD = "a DNS label that starts with a letter", "Use up to 63 lowercase letters, digits and inner hyphens.", SERVICE.test;
    THREE_PARTS = "a DNS name of three parts or more", "Write it like `check.example.com`.",
        |text| { let text = text.strip_suffix('.').unwrap_or(text); is_subdomain(text) && text.split('.').count() >= 3 };
    DOMAIN = "a full DNS name", "Write it like `db.example.com`.",
        |text| { let text = text.strip_suffix('.').unwrap_or(text); is_subdomain(text) && text.contains('.') && text.split('.').all(is_label) };
    DOMAIN_PATH = "a domain with a path", "Write it like `example.com/controller`.", |text| text.split_once('/').is_some_and(|(domain, path)| {
        is_subdomain(domain) && !path.is_empty() && path.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/-._~%!$&'()*+,;=:".contains(&byte))
    });
    PROVISIONER = "a provisioner's name", "Write it like `disk.example.com` or `example.com/disk`.", |text| is_qualified(&text.to_lowercase());
    FINALIZER = "a finalizer's name", "Start it with a domain of your own, as in `example.com/cleanup`.",
        |text| is_qualified(text) && (text.contains('/') || matches!(text, "kubernetes" | "orphan" | "foregroundDeletion"));
    CONTAINER_RESOURCE = "a container's resource", "Use cpu, memory, ephemeral-storage, hugepages, or a device with its vendor's domain.",
        |text| is_qualified(text) && (text.contains('/') || text.starts_with("hugepages-") || matches!(text, "cpu" | "memory" | "ephemeral-storage"));
    IDENTIFIER = "an identifier", "Use letters, digits and `_`, and do not start with a digit.",
        |text| !text.starts_with(|first: char| first.is_ascii_digit()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    ISCSI = "an iSCSI name", "Write it like `iqn.2001-04.com.example:storage`, or start with `eui.` or `naa.`.",
        |text| text.starts_with("eui") || text.starts_with("naa") || (text.starts_with("iqn.") && text.contains(':') && !text.contains(' '));
    ADDRESS = "an IP address", "Write it like 10.20.0.4.", |text| lenient_address(text).is_some();
    REACHABLE_ADDRESS = "an address that other machines can reach", "Use an IP address that is not loopback, link-local or all zeros.",
        |text| lenient_address(text).is_some_and(is_reachable);
    RANGE = "an address range", "Write it like 10.20.0.0/16.", |text| text.trim().parse::<ipnet::IpNet>().is_ok();
}

/// The API server still takes leading zeros in its older fields.
pub fn lenient_address(text: &str) -> Option<IpAddr> {
    text.parse().ok().or_else(|| Some(format!("{text}/32").parse::<ipnet::Ipv4Net>().ok()?.addr().into()))
}

fn is_reachable(address: IpAddr) -> bool {
    let is_link_local = match address {
        IpAddr::V4(address) => address.is_link_local() || address.octets()[..3] == [224, 0, 0],
        IpAddr::V6(address) => address.is_unicast_link_local() || address.segments()[0] & 0xff0f == 0xff02,
    };
    !(address.is_unspecified() || address.is_loopback() || is_link_local)
}

/// The name that was surely meant: the same without stray spaces, or in lowercase with hyphens.
pub fn mend(text: &str, form: &NameForm) -> Option<String> {
    let text = text.trim();
    let hyphenated = text.replace([' ', '_'], "-").trim_matches('-').to_owned();
    [text.into(), text.replace(' ', "-"), hyphenated.to_lowercase()]
        .into_iter()
        .find(|mended| !mended.is_empty() && (form.test)(mended))
}
