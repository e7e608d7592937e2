//! The string formats that the API server checks. It ignores any other.

use std::net::Ipv6Addr;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

use super::names;

pub type Test = fn(&str) -> bool;

/// A time in one of Kubernetes' own fields, where Go wants capital letters.
pub const GO_TIME: &str = "go-time";

pub const FORMATS: &[(&str, Test)] = &[
    ("byte", is_base64),
    ("date-time", is_date_time),
    ("datetime", is_date_time),
    (GO_TIME, |text| is_date_time(text) && !text.contains(['t', 'z'])),
    ("date", is_date),
    ("duration", is_duration),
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
fn is_base64(text: &str) -> bool {
    let config = GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true);
    GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(text.replace(['\r', '\n'], "")).is_ok()
}

/// Fields of these widths between `separator`s.
fn numbers<const N: usize>(text: &str, separator: char, widths: [usize; N]) -> Option<[u32; N]> {
    let mut fields = text.split(separator);
    let numbers = widths.map(|width| {
        fields
            .next()
            .filter(|field| field.len() == width && field.bytes().all(|digit| digit.is_ascii_digit()))?
            .parse()
            .ok()
    });
    (fields.next().is_none() && numbers.iter().all(Option::is_some)).then(|| numbers.map(Option::unwrap_or_default))
}

fn is_date(text: &str) -> bool {
    numbers(text, '-', [4, 2, 2]).is_some_and(|[year, month, day]| {
        let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let days = match month {
            2 => 28 + u32::from(is_leap),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        (1..=12).contains(&month) && (1..=days).contains(&day)
    })
}

fn is_date_time(text: &str) -> bool {
    let Some((date, rest)) = text.split_once(['T', 't']) else { return false };
    let Some((time, zone)) = rest.find(['Z', 'z', '+', '-']).map(|start| rest.split_at(start)) else { return false };
    let (time, fraction) = time.split_once('.').unwrap_or((time, "0"));
    is_date(date)
        && numbers(time, ':', [2, 2, 2])
            .is_some_and(|[hours, minutes, seconds]| hours < 24 && minutes < 60 && seconds < 60)
        && !fraction.is_empty()
        && fraction.bytes().all(|digit| digit.is_ascii_digit())
        && (zone.eq_ignore_ascii_case("z") || numbers(&zone[1..], ':', [2, 2]).is_some())
}

/// Go's `1h30m`, or anything with a number and a unit in it, such as `3 days`.
fn is_duration(text: &str) -> bool {
    const UNITS: &[&str] = &["ns", "us", "µs", "ms", "s", "m", "h", "hr", "d", "w", "wk"];
    const WORDS: &[&str] = &["nano", "micro", "milli", "sec", "min", "hour", "day", "week"];
    let text = text.to_lowercase();
    let mut units = text
        .split(|mark: char| mark.is_ascii_digit())
        .skip(1)
        .filter_map(|rest| rest.trim_start_matches([' ', '.']).split(|mark: char| !mark.is_alphabetic()).next());
    text.trim_start_matches(['+', '-']) == "0"
        || units.any(|unit| UNITS.contains(&unit) || WORDS.iter().any(|word| unit.starts_with(word)))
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

fn uuid_version(text: &str) -> Option<u8> {
    let digits = text.replace('-', "");
    (digits.len() == 32 && is_hex(&digits)).then(|| digits.as_bytes()[12])
}
