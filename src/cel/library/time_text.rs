//! CEL's timestamps from and to text.

use crate::cel::value::Value;
use crate::formats::is_digits;
use crate::formats::time::{DAY, SECOND, civil, days_from_civil, midnight, numbers};

pub fn nanos_of(seconds: i64, nanos: u32) -> i128 {
    i128::from(seconds) * i128::from(SECOND) + i128::from(nanos)
}

/// CEL knows the years 1 to 9999.
pub fn timestamp_at(nanos: i128, zone: i32) -> Option<Value> {
    let seconds = i64::try_from(nanos.div_euclid(SECOND.into())).ok()?;
    (days_from_civil(1, 1, 1) * DAY..days_from_civil(10_000, 1, 1) * DAY)
        .contains(&seconds)
        .then(|| Value::Timestamp(seconds, nanos.rem_euclid(SECOND.into()) as u32, zone))
}

pub fn date(text: &str) -> Option<Value> {
    midnight(text).map(|seconds| Value::Timestamp(seconds, 0, 0))
}

/// RFC 3339.
pub fn timestamp(text: &str) -> Option<Value> {
    let (date, time) = text.split_once('T')?;
    let (time, zone) = time.split_at(time.find(['Z', '+', '-'])?);
    let (clock, fraction) = time.split_once(['.', ',']).unwrap_or((time, "0"));
    let [hours, minutes, seconds] = numbers(clock, ':', [2, 2, 2]).or_else(|| numbers(clock, ':', [1, 2, 2]))?;
    let [zone_hours, zone_minutes] =
        if zone == "Z" { [0, 0] } else { numbers(zone.strip_prefix(['+', '-'])?, ':', [2, 2])? };
    if !is_digits(fraction) || hours > 23 || minutes > 59 || seconds > 59 || zone_hours > 24 || zone_minutes > 60 {
        return None;
    }
    let east = (zone_hours * 3600 + zone_minutes * 60) * if zone.starts_with('-') { -1 } else { 1 };
    let seconds = midnight(date)? + hours * 3600 + minutes * 60 + seconds - east;
    timestamp_at(nanos_of(seconds, format!("{fraction:0<9.9}").parse().ok()?), east as i32)
}

/// A schema's `format: date-time`.
pub fn lenient_timestamp(text: &str) -> Option<Value> {
    timestamp(text).or_else(|| timestamp(&format!("{text}Z")))
}

pub fn write(seconds: i64, nanos: u32, zone: i32) -> String {
    let local = seconds + i64::from(zone);
    let ((year, month, day), clock) = (civil(local.div_euclid(DAY)), local.rem_euclid(DAY));
    let (hours, minutes, seconds) = (clock / 3600, clock / 60 % 60, clock % 60);
    let fraction = format!(".{nanos:09}");
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    let zone = match (if zone < 0 { '-' } else { '+' }, zone.abs() / 60) {
        (_, 0) => "Z".into(),
        (sign, minutes) => format!("{sign}{:02}:{:02}", minutes / 60, minutes % 60),
    };
    format!("{year:04}-{month:02}-{day:02}T{hours:02}:{minutes:02}:{seconds:02}{fraction}{zone}")
}
