//! Types, and conversions between them.

use super::{Library, Tools, malformed, time_text};
use crate::cel::meter::{Fault, Outcome, overflow};
use crate::cel::value::Value::{self, *};

pub const LIBRARY: Library = Library { names: "dyn type bool int uint double string bytes", call };

const TYPES: &str = "bool int uint double string bytes list map null_type type optional_type \
                     google.protobuf.Duration google.protobuf.Timestamp";

pub fn type_named(name: &str) -> Option<Value> {
    TYPES.split(' ').find(|known| *known == name).map(Type)
}

fn call(name: &str, arguments: &[Value], _: &mut Tools) -> Outcome {
    let [value] = arguments else { return Err(Fault::Mismatch) };
    Ok(match (name, value) {
        ("type", _) => Type(type_of(value)),
        _ if name == "dyn" || name == type_of(value) => value.clone(),
        ("bool", Text(text)) => match &**text {
            "1" | "t" | "T" | "true" | "True" | "TRUE" => Bool(true),
            "0" | "f" | "F" | "false" | "False" | "FALSE" => Bool(false),
            _ => return Err(malformed("true or false")),
        },
        ("int", &Uint(number)) => Int(number.try_into().map_err(|_| overflow())?),
        ("int", &Double(number)) if number.abs() < 2_f64.powi(63) => Int(number as i64),
        ("uint", &Double(number)) if (0.0..2_f64.powi(64)).contains(&number) => Uint(number as u64),
        ("int" | "uint", Double(_)) => return Err(overflow()),
        ("int", Text(text)) => Int(text.parse().map_err(|_| malformed("a whole number"))?),
        ("int", &Timestamp(number, ..) | &Duration(number)) => Int(number),
        ("uint", &Int(number)) => Uint(number.try_into().map_err(|_| overflow())?),
        ("uint", Text(text)) => {
            Uint(text.parse().ok().filter(|_| !text.starts_with('+')).ok_or_else(|| malformed("a whole number"))?)
        }
        ("double", &Int(number)) => Double(number as f64),
        ("double", &Uint(number)) => Double(number as f64),
        ("double", Text(text)) => {
            let is_in_range = |number: &f64| number.is_finite() || !text.contains(|mark: char| mark.is_ascii_digit());
            Double(text.parse().ok().filter(is_in_range).ok_or_else(|| malformed("a number"))?)
        }
        ("bytes", Text(text)) => Bytes(text.as_bytes().into()),
        ("string", _) => text_of(value)?.into(),
        _ => return Err(Fault::Mismatch),
    })
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Null => "null_type",
        Bool(_) => "bool",
        Int(_) => "int",
        Uint(_) => "uint",
        Double(_) => "double",
        Text(_) => "string",
        Bytes(_) => "bytes",
        Duration(_) => "google.protobuf.Duration",
        Timestamp(..) => "google.protobuf.Timestamp",
        List(_) => "list",
        Map(_) => "map",
        Optional(_) => "optional_type",
        Type(_) => "type",
        Quantity(_) => "kubernetes.Quantity",
        Url(_) => "kubernetes.URL",
        Ip(_) => "net.IP",
        Cidr(_) => "net.CIDR",
        Semver(_) => "kubernetes.Semver",
        Format(_) => "kubernetes.NamedFormat",
    }
}

pub fn text_of(value: &Value) -> Outcome<String> {
    Ok(match value {
        Bool(truth) => truth.to_string(),
        Int(number) => number.to_string(),
        Uint(number) => number.to_string(),
        Double(number) => shortest(*number),
        Text(text) => text.to_string(),
        Bytes(bytes) => str::from_utf8(bytes).map_err(|_| malformed("UTF-8"))?.into(),
        Duration(nanos) => format!("{}s", (nanos / 1_000_000_000) as f64 + (nanos % 1_000_000_000) as f64 / 1e9),
        &Timestamp(seconds, nanos, zone) => time_text::write(seconds, nanos, zone),
        Ip(address) => address.to_string(),
        Cidr(range) => range.to_string(),
        _ => return Err(Fault::Mismatch),
    })
}

/// Go's `%g`.
fn shortest(number: f64) -> String {
    if number.is_infinite() {
        return if number > 0.0 { "+Inf" } else { "-Inf" }.into();
    }
    match split_exponent(&format!("{number:e}")) {
        Some((digits, exponent)) if !(-4..6).contains(&exponent) => format!("{digits}e{exponent:+03}"),
        _ => number.to_string(),
    }
}

pub fn split_exponent(text: &str) -> Option<(&str, i32)> {
    text.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse().ok()?)))
}
