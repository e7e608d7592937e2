//! The string formats that the API server checks. It ignores any other.

use std::net::Ipv6Addr;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

use super::time::{lenient_duration, midnight, numbers};
use super::{is_digits, names};

pub type Test = fn(&str) -> bool;

/// A time in one of Kubernetes' own fields, where Go wants capital letters.
pub const GO_TIME: &str = "go-time";

pub const FORMATS: &[(&str, Test)] = &[
    ("byte", |text| decode_base64(text).is_some()),
    ("date-time", is_date_time),
    ("datetime", is_date_time),
    (GO_TIME, |text| is_date_time(text) && !text.contains(['t', 'z'])),
    ("date", |text| midnight(text).is_some()),
    ("duration", |text| lenient_duration(text).is_some()),
    ("uri", is_request_uri),
    ("email", |text| {
        text.rsplit_once('@')
            .is_some_and(|(user, host)| !user.is_empty() && !host.is_empty() && !host.trim().contains(' '))
    }),
    ("hostname", is_hostname),
    ("ipv4", |text| text.contains('.') && (names::ADDRESS.test)(text)),
    ("ipv6", |text| text.parse::<Ipv6Addr>().is_ok()),
    ("cidr", |text| text.parse::<ipnet::IpNet>().is_ok()),
    ("mac", is_mac),
    ("uuid", |text| uuid_version(text).is_some()),
    ("uuid3", |text| uuid_version(text) == Some(b'3')),
    ("uuid4", |text| uuid_version(text) == Some(b'4')),
    ("uuid5", |text| uuid_version(text) == Some(b'5')),
    ("bsonobjectid", |text| text.len() == 24 && is_hex(text)),
    ("hexcolor", |text| {
        Some(text.trim_start_matches('#')).is_some_and(|digits| matches!(digits.len(), 3 | 6) && is_hex(digits))
    }),
];

fn is_hex(text: &str) -> bool {
    text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// Go skips line breaks, and does not mind stray bits in the last digit.
pub fn decode_base64(text: &str) -> Option<Vec<u8>> {
    let config = GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true);
    GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(text.replace(['\r', '\n'], "")).ok()
}

fn is_date_time(text: &str) -> bool {
    let Some((date, rest)) = text.split_once(['T', 't']) else { return false };
    let Some((time, zone)) = rest.find(['Z', 'z', '+', '-']).map(|start| rest.split_at(start)) else { return false };
    let (time, fraction) = time.split_once('.').unwrap_or((time, "0"));
    midnight(date).is_some()
        && numbers(time, ':', [2, 2, 2])
            .is_some_and(|[hours, minutes, seconds]| hours < 24 && minutes < 60 && seconds < 60)
        && is_digits(fraction)
        && (zone.eq_ignore_ascii_case("z") || numbers(&zone[1..], ':', [2, 2]).is_some())
}

/// An absolute path, or anything with a scheme and a sound host.
fn is_request_uri(text: &str) -> bool {
    let has_scheme = text.split_once(':').is_some_and(|(scheme, rest)| {
        let host = rest.strip_prefix("//").and_then(|rest| rest.split(['/', '?']).next()).unwrap_or_default();
        scheme.starts_with(|first: char| first.is_ascii_alphabetic())
            && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
            && !host.contains(' ')
    });
    !text.contains(|mark: char| mark.is_ascii_control()) && (has_scheme || text.starts_with('/') || text == "*")
}

fn is_hostname(text: &str) -> bool {
    let is_part = |part: &str| {
        (1..=63).contains(&part.len())
            && !part.starts_with('-')
            && part.chars().all(|mark| mark.is_alphanumeric() || "-$+<=>^`|~".contains(mark) || !mark.is_ascii())
    };
    text.len() <= 255
        && text.split('.').all(is_part)
        && text.rsplit_once('.').is_none_or(|(_, top)| top.len() > 1 && top.chars().all(char::is_alphabetic))
}

fn is_mac(text: &str) -> bool {
    [(':', 2), ('-', 2), ('.', 4)].into_iter().any(|(separator, width)| {
        let groups: Vec<_> = text.split(separator).collect();
        matches!(groups.len() * width, 12 | 16 | 40) && groups.iter().all(|group| group.len() == width && is_hex(group))
    })
}

/// Each hyphen may be left out.
pub fn uuid_version(text: &str) -> Option<u8> {
    let rest = [8, 4, 4, 4, 12].into_iter().try_fold(text, |rest, length| {
        let rest = rest.strip_prefix('-').filter(|_| length != 8).unwrap_or(rest);
        let (group, rest) = rest.split_at_checked(length)?;
        is_hex(group).then_some(rest)
    });
    text.bytes().filter(|&byte| byte != b'-').nth(12).filter(|_| rest == Some(""))
}
