//! `'%s of %d'.format([a, b])`

use super::convert::{split_exponent, text_of};
use super::strings::quote;
use super::{Library, Tools};
use crate::cel::meter::{Fault, Outcome, refused};
use crate::cel::value::Value::{self, *};

pub const LIBRARY: Library = Library { names: "format", call };

const MOST_DIGITS: usize = 100;
/// A number can take hundreds of bytes to write.
const STEPS_PER_VALUE: usize = 64;

fn call(_: &str, arguments: &[Value], tools: &mut Tools) -> Outcome {
    let [Text(template), all @ List(list)] = arguments else { return Err(Fault::Mismatch) };
    tools.meter.spend_product(all.weight(), STEPS_PER_VALUE)?;
    let (mut out, mut rest, mut values) = (String::new(), &**template, list.items.iter());
    while let Some((before, clause)) = rest.split_once('%') {
        out += before;
        let (precision, clause) = match clause.strip_prefix('.') {
            Some(clause) => clause.split_at(clause.find(|mark: char| !mark.is_ascii_digit()).unwrap_or(0)),
            None => ("6", clause),
        };
        let precision = precision.parse().ok().filter(|digits| *digits <= MOST_DIGITS).ok_or(Fault::Mismatch)?;
        let verb = clause.chars().next().ok_or(Fault::Mismatch)?;
        rest = &clause[verb.len_utf8()..];
        if verb == '%' {
            out.push(verb);
        } else {
            out += &write(verb, precision, values.next().ok_or_else(|| refused("a format lacks an argument"))?)?;
        }
    }
    Ok((out + rest).into())
}

fn write(verb: char, precision: usize, value: &Value) -> Outcome<String> {
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    let whole = |sign: &str, size: u64| match verb {
        'd' => Ok(format!("{sign}{size}")),
        'b' => Ok(format!("{sign}{size:b}")),
        'o' => Ok(format!("{sign}{size:o}")),
        'x' => Ok(format!("{sign}{size:x}")),
        _ => Err(Fault::Mismatch),
    };
    match (verb, value) {
        ('s', Null | Type(_) | List(_) | Map(_)) => literal(value),
        ('s', _) => text_of(value),
        ('X', _) => Ok(write('x', precision, value)?.to_uppercase()),
        ('x', Text(text)) => Ok(hex(text.as_bytes())),
        ('x', Bytes(bytes)) => Ok(hex(bytes)),
        ('b', &Bool(truth)) => whole("", truth.into()),
        (_, &Int(number)) => whole(if number < 0 { "-" } else { "" }, number.unsigned_abs()),
        (_, &Uint(number)) => whole("", number),
        ('f', Double(number)) => Ok(grouped(&format!("{number:.precision$}"))),
        ('e', Double(number)) => {
            // The server typesets it, and takes no notice of the precision.
            let written = format!("{number:.6e}");
            let (digits, exponent) = split_exponent(&written).ok_or(Fault::Mismatch)?;
            let raise = |mark| "⁰¹²³⁴⁵⁶⁷⁸⁹⁻".chars().nth("0123456789-".find(mark)?);
            let exponent = format!("{}{:02}", if exponent < 0 { "-" } else { "" }, exponent.abs());
            Ok(format!("{digits}×10{}", exponent.chars().filter_map(raise).collect::<String>()))
        }
        _ => Err(Fault::Mismatch),
    }
}

/// The server writes fixed-point numbers for an American reader.
fn grouped(number: &str) -> String {
    let (start, end) = (usize::from(number.starts_with('-')), number.find('.').unwrap_or(number.len()));
    let mut out = number.to_owned();
    (start + 1..end).rev().skip(2).step_by(3).for_each(|at| out.insert(at, ','));
    out
}

/// A value inside a list or a map.
fn literal(value: &Value) -> Outcome<String> {
    Ok(match value {
        Null => "null".into(),
        Type(name) => (*name).into(),
        Double(number) => format!("{number:.6}"),
        Text(text) => quote(text),
        Bytes(_) => format!("b{}", quote(&text_of(value)?)),
        Duration(_) => format!("duration({})", quote(&text_of(value)?)),
        Timestamp(..) => format!("timestamp({})", quote(&text_of(value)?)),
        List(list) => format!("[{}]", list.items.iter().map(literal).collect::<Outcome<Vec<_>>>()?.join(", ")),
        Map(map) => {
            let entries =
                map.entries.iter().map(|(key, value)| Ok(format!("{}:{}", literal(&key.to_value())?, literal(value)?)));
            format!("{{{}}}", entries.collect::<Outcome<Vec<_>>>()?.join(", "))
        }
        _ => text_of(value)?,
    })
}
