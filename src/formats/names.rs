//! The kinds of name that Kubernetes and DNS know.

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
