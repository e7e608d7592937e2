//! Text. Positions count characters, not bytes.

use super::{Library, Tools};
use crate::cel::meter::{Fault, Outcome, refused};
use crate::cel::value::Value::{self, *};

pub const LIBRARY: Library = Library {
    names: "size contains startsWith endsWith charAt indexOf lastIndexOf lowerAscii upperAscii replace split \
            substring trim join strings.quote",
    call,
};

fn call(name: &str, arguments: &[Value], tools: &mut Tools) -> Outcome {
    let (text, rest) = match (name, arguments) {
        ("size", [Bytes(bytes)]) => return Ok(bytes.len().into()),
        ("join", [list @ List(_)]) => return join(list, "", tools),
        ("join", [list @ List(_), Text(separator)]) => return join(list, separator, tools),
        (_, [Text(text), rest @ ..]) => (&**text, rest),
        _ => return Err(Fault::Mismatch),
    };
    Ok(match (name, rest) {
        ("size", []) => text.chars().count().into(),
        ("contains", [Text(part)]) => text.contains(&**part).into(),
        ("startsWith", [Text(part)]) => text.starts_with(&**part).into(),
        ("endsWith", [Text(part)]) => text.ends_with(&**part).into(),
        ("lowerAscii", []) => text.to_ascii_lowercase().into(),
        ("upperAscii", []) => text.to_ascii_uppercase().into(),
        ("trim", []) => text.trim().into(),
        ("strings.quote", []) => quote(text).into(),
        ("charAt", [Int(index)]) => text[offset(text, *index)?..].chars().take(1).collect::<String>().into(),
        ("substring", [Int(start)]) => text[offset(text, *start)?..].into(),
        ("substring", [Int(start), Int(end)]) => {
            text.get(offset(text, *start)?..offset(text, *end)?).ok_or_else(out_of_range)?.into()
        }
        ("indexOf", [Text(part)]) => position(text, text.find(&**part)),
        ("lastIndexOf", [Text(part)]) => position(text, text.rfind(&**part)),
        ("indexOf" | "lastIndexOf", [Text(part), Int(from)]) => search(text, part, *from, name == "indexOf")?,
        ("replace", [Text(old), Text(new), limit @ ..]) => {
            let limit = count(limit)?;
            tools.meter.spend_product(text.matches(&**old).take(limit).count(), 1 + new.len() / 8)?;
            text.replacen(&**old, new, limit).into()
        }
        ("split", [Text(separator), limit @ ..]) => {
            let limit = count(limit)?;
            tools.meter.spend_product(text.matches(&**separator).take(limit).count(), 2)?;
            split(text, separator, limit)
        }
        _ => return Err(Fault::Mismatch),
    })
}

fn out_of_range() -> Fault {
    refused("a position lies outside the text")
}

fn offset(text: &str, index: i64) -> Outcome<usize> {
    let mut offsets = text.char_indices().map(|(offset, _)| offset).chain([text.len()]);
    usize::try_from(index).ok().and_then(|index| offsets.nth(index)).ok_or_else(out_of_range)
}

fn position(text: &str, offset: Option<usize>) -> Value {
    offset.map_or(Int(-1), |offset| text[..offset].chars().count().into())
}

fn search(text: &str, part: &str, from: i64, is_forward: bool) -> Outcome {
    if part.is_empty() {
        return Ok(Int(from));
    }
    let Some(start) = offset(text, from).ok().filter(|start| *start < text.len()) else {
        return if from < 0 { Err(out_of_range()) } else { Ok(Int(-1)) };
    };
    let found = if is_forward {
        text[start..].find(part).map(|found| start + found)
    } else {
        text[..text.floor_char_boundary(start + part.len())].rfind(part)
    };
    Ok(position(text, found))
}

/// An optional last argument, which sets no limit if it is negative.
pub fn count(limit: &[Value]) -> Outcome<usize> {
    match limit {
        [] => Ok(usize::MAX),
        [Int(limit)] => Ok(usize::try_from(*limit).unwrap_or(usize::MAX)),
        _ => Err(Fault::Mismatch),
    }
}

fn split(text: &str, separator: &str, limit: usize) -> Value {
    if !separator.is_empty() {
        return Value::list(text.splitn(limit, separator).map(Value::from));
    }
    let pieces = text.char_indices().take(limit).enumerate();
    Value::list(
        pieces.map(|(index, (at, mark))| if index + 1 == limit { text[at..].into() } else { mark.to_string().into() }),
    )
}

fn join(list: &Value, separator: &str, tools: &mut Tools) -> Outcome {
    let List(parts) = list else { return Err(Fault::Mismatch) };
    tools.meter.spend(list.weight())?;
    tools.meter.spend_product(parts.items.len(), separator.len() / 8)?;
    let parts = parts.items.iter().map(|part| if let Text(text) = part { Ok(&**text) } else { Err(Fault::Mismatch) });
    Ok(parts.collect::<Outcome<Vec<_>>>()?.join(separator).into())
}

pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for mark in text.chars() {
        match "\x07\x08\x0c\n\r\t\x0b\\\"".find(mark) {
            Some(index) => quoted.extend(['\\', b"abfnrtv\\\""[index].into()]),
            None => quoted.push(mark),
        }
    }
    quoted + "\""
}
