//! What an unquoted scalar means. Neither consumer reads YAML 1.2, and they differ from each other.

use std::borrow::Cow;

use serde_json::Value;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// go-yaml v2 followed by a conversion to JSON.
    #[default]
    Kubernetes,
    /// PyYAML's safe loader, which Deckhand uses.
    Deckhand,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Scalar<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    String(Cow<'a, str>),
    /// PyYAML makes a date object of it.
    Date(&'a str),
    /// An infinity or NaN, which JSON cannot hold.
    NotFinite(&'a str),
    /// The consumer stops with an error.
    Refused(&'a str),
}

impl Scalar<'_> {
    /// What JSON has no type for is given as its text, and reported as a hazard.
    pub fn to_json(&self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Bool(value) => (*value).into(),
            Self::Int(value) => (*value).into(),
            Self::Float(value) => (*value).into(),
            Self::String(text) => text.as_ref().into(),
            Self::Date(text) | Self::NotFinite(text) | Self::Refused(text) => (*text).into(),
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Float(_))
    }
}

impl Dialect {
    pub fn reader(self) -> &'static str {
        match self {
            Self::Kubernetes => "Kubernetes",
            Self::Deckhand => "Deckhand",
        }
    }

    pub fn read(self, plain: &str) -> Scalar<'_> {
        // Most keys and values are words that are too long to be `false`.
        if plain.len() > 5 && plain.as_bytes()[0].is_ascii_alphabetic() {
            return Scalar::String(plain.into());
        }
        let kubernetes = self == Self::Kubernetes;
        let special = match plain {
            "" | "~" | "null" | "Null" | "NULL" => Some(Scalar::Null),
            "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(Scalar::Bool(true)),
            "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(Scalar::Bool(false)),
            "y" | "Y" if kubernetes => Some(Scalar::Bool(true)),
            "n" | "N" if kubernetes => Some(Scalar::Bool(false)),
            "=" | "<<" if !kubernetes => Some(Scalar::Refused(plain)),
            ".nan" | ".NaN" | ".NAN" => Some(Scalar::NotFinite(plain)),
            _ if !matches!(plain.as_bytes()[0], b'0'..=b'9' | b'+' | b'-' | b'.') => None,
            _ if matches!(unsigned(plain).1, ".inf" | ".Inf" | ".INF") => Some(Scalar::NotFinite(plain)),
            _ if kubernetes => go_number(plain),
            _ => python_number(plain).or_else(|| python_date(plain)),
        };
        special.unwrap_or(Scalar::String(plain.into()))
    }
}

/// Whether any common reader, YAML 1.2 included, would take this unquoted text for a non-string.
pub fn is_retyped(plain: &str) -> bool {
    let retypes = |dialect: Dialect| !matches!(dialect.read(plain), Scalar::String(_));
    // YAML 1.2 also takes the numbers that overflow in Go.
    retypes(Dialect::Kubernetes)
        || retypes(Dialect::Deckhand)
        || is_decimal(plain)
        || plain.strip_prefix("0x").is_some_and(|digits| all_digits(digits, 16))
        || plain.strip_prefix("0o").is_some_and(|digits| all_digits(digits, 8))
}

fn unsigned(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

fn all_digits(text: &str, radix: u32) -> bool {
    !text.is_empty() && text.chars().all(|digit| digit.is_digit(radix))
}

fn is_decimal(text: &str) -> bool {
    let text = unsigned(text).1;
    text.starts_with(|first: char| first == '.' || first.is_ascii_digit()) && text.parse::<f64>().is_ok()
}

fn integer(negative: bool, magnitude: i128) -> Scalar<'static> {
    let value = if negative { -magnitude } else { magnitude };
    i64::try_from(value).map_or(Scalar::Float(value as f64), Scalar::Int)
}

fn magnitude(digits: &str, radix: u32) -> Option<i128> {
    all_digits(digits, radix).then(|| i128::from_str_radix(digits, radix).ok())?
}

fn go_number(plain: &str) -> Option<Scalar<'static>> {
    let text = plain.replace('_', "");
    let (negative, body) = unsigned(&text);
    let (radix, digits) = match body.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &body[2..]),
        [b'0', b'o' | b'O', ..] => (8, &body[2..]),
        [b'0', b'b' | b'B', ..] => (2, &body[2..]),
        [b'0', ..] => (8, body),
        _ => (10, body),
    };
    if let Some(magnitude) = magnitude(digits, radix).filter(|&value| value <= u64::MAX.into()) {
        return Some(integer(negative, magnitude));
    }
    let float = text.parse::<f64>().ok().filter(|float| float.is_finite())?;
    // The conversion to JSON prints a whole float without its fraction.
    let whole = float.fract() == 0.0 && float.abs() < i64::MAX as f64;
    (!plain.starts_with("._")).then_some(if whole { Scalar::Int(float as i64) } else { Scalar::Float(float) })
}

fn python_number(plain: &str) -> Option<Scalar<'_>> {
    let (negative, spelled) = unsigned(plain);
    let text = spelled.replace('_', "");
    let leading_digit = spelled.starts_with(|first: char| first.is_ascii_digit());
    let Some((whole, fraction)) = text.split_once('.') else {
        let magnitude = match spelled.as_bytes() {
            [b'0', b'x', ..] => magnitude(&text[2..], 16),
            [b'0', b'b', ..] => magnitude(&text[2..], 2),
            [b'0', ..] => magnitude(&text, 8),
            _ => base_sixty(&text).filter(|_| leading_digit),
        };
        return Some(integer(negative, magnitude?));
    };
    let value = if whole.contains(':') {
        let fraction = format!("0{fraction}");
        let fraction = all_digits(&fraction, 10).then(|| format!("0.{}", &fraction[1..]).parse::<f64>())?;
        base_sixty(whole).filter(|_| leading_digit)? as f64 + fraction.ok()?
    } else {
        let signed_exponent = fraction.split_once(['e', 'E']).is_none_or(|(_, power)| power.starts_with(['+', '-']));
        let bare_fraction = matches!(plain.as_bytes(), [b'.', b'0'..=b'9', ..]);
        text.parse().ok().filter(|_| signed_exponent && (leading_digit || bare_fraction))?
    };
    Some(if value.is_finite() {
        Scalar::Float(if negative { -value } else { value })
    } else {
        Scalar::NotFinite(plain)
    })
}

/// `1:30` is 90, and `7` is 7.
fn base_sixty(text: &str) -> Option<i128> {
    let mut places = text.split(':');
    let first = magnitude(places.next()?, 10)?;
    places.try_fold(first, |total, place| {
        let place = magnitude(place, 10).filter(|&value| value < 60 && place.len() <= 2)?;
        total.checked_mul(60)?.checked_add(place)
    })
}

fn python_date(plain: &str) -> Option<Scalar<'_>> {
    let (date, time) = plain.split_once(['T', 't', ' ', '\t']).map_or((plain, None), |(date, time)| (date, Some(time)));
    let number = |text: &str, widths: std::ops::RangeInclusive<usize>| {
        magnitude(text, 10).filter(|_| widths.contains(&text.len()))
    };
    let [year, month, day] = date.split('-').collect::<Vec<_>>()[..] else { return None };
    let narrowest = if time.is_some() { 1 } else { 2 };
    let (year, month, day) = (number(year, 4..=4)?, number(month, narrowest..=2)?, number(day, narrowest..=2)?);
    if let Some(time) = time {
        let mut fields = time.trim_start().splitn(3, ':');
        number(fields.next()?, 1..=2).and(number(fields.next()?, 2..=2))?;
        let (seconds, zone) = fields.next()?.split_at_checked(2)?;
        number(seconds, 2..=2)
            .filter(|_| zone.chars().all(|mark| mark.is_ascii_digit() || ".Z+-: \t".contains(mark)))?;
    }
    let days = match month {
        2 => 28 + i128::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => 0,
    };
    Some(if (1..=days).contains(&day) { Scalar::Date(plain) } else { Scalar::Refused(plain) })
}
