//! Values that may be absent.

use super::{Library, Tools};
use crate::cel::meter::{Fault, Outcome, refused};
use crate::cel::value::Value::{self, *};

pub const LIBRARY: Library = Library {
    names: "optional.of optional.none optional.ofNonZeroValue optional.unwrap unwrapOpt hasValue value",
    call,
};

fn call(name: &str, arguments: &[Value], tools: &mut Tools) -> Outcome {
    Ok(match (name, arguments) {
        ("optional.none", []) => Optional(None),
        ("optional.of", [value]) => Value::optional(Some(value.clone())),
        ("optional.ofNonZeroValue", [value]) => Value::optional((!is_zero(value)).then(|| value.clone())),
        ("hasValue", [Optional(inner)]) => inner.is_some().into(),
        ("value", [Optional(inner)]) => {
            inner.as_deref().ok_or_else(|| refused("it reads an optional value that is not set"))?.clone()
        }
        ("optional.unwrap" | "unwrapOpt", [List(list)]) => {
            tools.meter.spend(list.items.len())?;
            let present = list.items.iter().filter_map(|item| match item {
                Optional(inner) => inner.as_deref().cloned().map(Ok),
                _ => Some(Err(Fault::Mismatch)),
            });
            Value::list(present.collect::<Outcome<Vec<_>>>()?)
        }
        _ => return Err(Fault::Mismatch),
    })
}

fn is_zero(value: &Value) -> bool {
    match value {
        Null | Bool(false) | Int(0) | Uint(0) | Duration(0) => true,
        Double(number) => *number == 0.0,
        Text(text) => text.is_empty(),
        Bytes(bytes) => bytes.is_empty(),
        List(list) => list.items.is_empty(),
        Map(map) => map.entries.is_empty(),
        _ => false,
    }
}
