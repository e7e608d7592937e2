//! Timestamps and durations.

use super::time_text::{self, nanos_of, timestamp_at};
use super::{Library, Tools, malformed};
use crate::cel::meter::{Fault, Outcome, overflow};
use crate::cel::value::Value::{self, *};
use crate::formats::time::{DAY, SECOND, civil, days_from_civil, duration};

pub const LIBRARY: Library = Library {
    names: "timestamp duration getFullYear getMonth getDate getDayOfMonth getDayOfWeek getDayOfYear getHours \
            getMinutes getSeconds getMilliseconds",
    call,
};

fn call(name: &str, arguments: &[Value], _: &mut Tools) -> Outcome {
    match (name, arguments) {
        ("timestamp", [same @ Timestamp(..)]) | ("duration", [same @ Duration(_)]) => Ok(same.clone()),
        ("timestamp", [Text(text)]) => time_text::timestamp(text).ok_or_else(|| malformed("a timestamp")),
        ("timestamp", &[Int(seconds)]) => timestamp_at(nanos_of(seconds, 0), 0).ok_or_else(overflow),
        ("duration", [Text(text)]) => duration(text).map(Duration).ok_or_else(|| malformed("a duration")),
        ("getHours", [Duration(nanos)]) => Ok(Int(nanos / (3600 * SECOND))),
        ("getMinutes", [Duration(nanos)]) => Ok(Int(nanos / (60 * SECOND))),
        ("getSeconds", [Duration(nanos)]) => Ok(Int(nanos / SECOND)),
        ("getMilliseconds", [Duration(nanos)]) => Ok(Int(nanos / 1_000_000)),
        (_, &[Timestamp(seconds, nanos, _)]) => part(name, seconds, nanos),
        (_, [Timestamp(seconds, nanos, _), Text(zone)]) => part(name, seconds + offset(zone)?, *nanos),
        _ => Err(Fault::Mismatch),
    }
}

fn offset(zone: &str) -> Outcome<i64> {
    match zone.split_once(':') {
        Some((hours, minutes)) => {
            let number = |text: &str| text.parse::<i32>().map(i64::from).map_err(|_| malformed("a time zone"));
            Ok(number(hours)? * 3600 + number(minutes)? * if zone.starts_with('-') { -60 } else { 60 })
        }
        None if ["", "UTC", "GMT", "Etc/UTC"].contains(&zone) => Ok(0),
        None => Err(Fault::Unsupported("Formwork has no table of named time zones".into())),
    }
}

fn part(name: &str, seconds: i64, nanos: u32) -> Outcome {
    let (days, clock) = (seconds.div_euclid(DAY), seconds.rem_euclid(DAY));
    let (year, month, day) = civil(days);
    Ok(Int(match name {
        "getFullYear" => year,
        "getMonth" => month - 1,
        "getDate" => day,
        "getDayOfMonth" => day - 1,
        // 1970 began on a Thursday.
        "getDayOfWeek" => (days + 4).rem_euclid(7),
        "getDayOfYear" => days - days_from_civil(year, 1, 1),
        "getHours" => clock / 3600,
        "getMinutes" => clock / 60 % 60,
        "getSeconds" => clock % 60,
        "getMilliseconds" => (nanos / 1_000_000).into(),
        _ => return Err(Fault::Mismatch),
    }))
}
