//! Lists, and lists taken as sets.

use std::cmp::Ordering;

use super::{Library, Tools};
use crate::cel::meter::{Fault, Meter, Outcome, refused};
use crate::cel::operators::{apply, compare};
use crate::cel::syntax::Operator;
use crate::cel::value::Value::{self, *};
use crate::cel::value::position;

pub const LIBRARY: Library = Library {
    names: "size isSorted sum min max indexOf lastIndexOf slice flatten distinct reverse sort first last lists.range \
            sets.contains sets.equivalent sets.intersects",
    call,
};

fn call(name: &str, arguments: &[Value], tools: &mut Tools) -> Outcome {
    let meter = &mut tools.meter;
    let (items, rest) = match (name, arguments) {
        ("size", [Map(map)]) => return Ok(map.entries.len().into()),
        ("lists.range", &[Int(end)]) => {
            meter.spend(end.max(0).try_into().unwrap_or(usize::MAX))?;
            return Ok(Value::list((0..end).map(Int)));
        }
        (_, [List(list), rest @ ..]) => (&list.items[..], rest),
        _ => return Err(Fault::Mismatch),
    };
    if ["isSorted", "min", "max", "flatten"].contains(&name) {
        meter.spend(arguments[0].weight())?;
    }
    Ok(match (name, rest) {
        ("size", []) => items.len().into(),
        ("first", []) => Value::optional(items.first().cloned()),
        ("last", []) => Value::optional(items.last().cloned()),
        ("isSorted", []) => items.is_sorted_by(|left, right| left.order(right) != Some(Ordering::Greater)).into(),
        ("sum", []) => {
            meter.spend(items.len())?;
            let Some((first, others)) = items.split_first() else { return Ok(Int(0)) };
            others.iter().try_fold(first.clone(), |sum, item| apply(Operator::Add, &sum, item, meter))?
        }
        ("min" | "max", []) => {
            let better = if name == "min" { Ordering::Less } else { Ordering::Greater };
            let best = items.iter().reduce(|best, item| if item.order(best) == Some(better) { item } else { best });
            best.ok_or_else(|| refused(format!("it takes the `{name}` of an empty list")))?.clone()
        }
        ("indexOf", [wanted]) => position(items, wanted, meter)?.map_or(Int(-1), Value::from),
        ("lastIndexOf", [wanted]) => {
            position(items.iter().rev(), wanted, meter)?.map_or(Int(-1), |back| (items.len() - 1 - back).into())
        }
        ("slice", &[Int(start), Int(end)]) => {
            let range = usize::try_from(start).ok().zip(usize::try_from(end).ok());
            let slice = range.and_then(|(start, end)| items.get(start..end));
            Value::list(slice.ok_or_else(|| refused("a slice lies outside the list"))?.to_vec())
        }
        ("flatten", []) => Value::list(flatten(items, 1)),
        ("flatten", &[Int(..0)]) => return Err(refused("it flattens to a negative depth")),
        ("flatten", &[Int(depth)]) => Value::list(flatten(items, depth)),
        ("reverse", []) => Value::list(items.iter().rev().cloned()),
        ("sort", []) => sorted(items.iter().map(|item| (item.clone(), item.clone())).collect(), meter)?,
        ("distinct", []) => {
            let mut kept = Vec::new();
            for item in items {
                if position(&kept, item, meter)?.is_none() {
                    kept.push(item.clone());
                }
            }
            Value::list(kept)
        }
        ("sets.contains", [List(other)]) => (!any(&other.items, false, items, meter)?).into(),
        ("sets.intersects", [List(other)]) => any(items, true, &other.items, meter)?.into(),
        ("sets.equivalent", [List(other)]) => {
            (!(any(&other.items, false, items, meter)? || any(items, false, &other.items, meter)?)).into()
        }
        _ => return Err(Fault::Mismatch),
    })
}

/// Whether any of `items` is, or is not, among `others`.
fn any(items: &[Value], is_among: bool, others: &[Value], meter: &mut Meter) -> Outcome<bool> {
    meter.spend(items.len())?;
    for item in items {
        if position(others, item, meter)?.is_some() == is_among {
            return Ok(true);
        }
    }
    Ok(false)
}

fn flatten(items: &[Value], depth: i64) -> Vec<Value> {
    let mut flat = Vec::new();
    for item in items {
        match item {
            List(inner) if depth > 0 => flat.extend(flatten(&inner.items, depth - 1)),
            _ => flat.push(item.clone()),
        }
    }
    flat
}

/// The second of each pair, in the order of the first.
pub fn sorted(mut pairs: Vec<(Value, Value)>, meter: &mut Meter) -> Outcome {
    // Sorting may panic unless the order is total, which takes one type and no NaN.
    for (rank, _) in &pairs {
        meter.spend_product(rank.weight(), pairs.len().ilog2() as usize + 1)?;
        compare(rank, &pairs[0].0)?;
        if std::mem::discriminant(rank) != std::mem::discriminant(&pairs[0].0) {
            return Err(Fault::Mismatch);
        }
    }
    pairs.sort_by(|(left, _), (right, _)| left.order(right).unwrap_or(Ordering::Equal));
    Ok(Value::list(pairs.into_iter().map(|(_, item)| item)))
}
