//! Arithmetic, comparison and indexing.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::library::time_text::{nanos_of, timestamp_at};
use super::meter::{Fault, Meter, Outcome, admit, overflow, refused};
use super::syntax::Operator;
use super::value::Value::{self, *};
use super::value::{self, ListKind};

pub fn negate(operand: &Value) -> Outcome {
    match operand {
        Int(number) => number.checked_neg().map(Int).ok_or_else(overflow),
        Double(number) => Ok(Double(-number)),
        _ => Err(Fault::Mismatch),
    }
}

pub fn apply(operator: Operator, left: &Value, right: &Value, meter: &mut Meter) -> Outcome {
    // The sum of an empty list is a zero of whatever type the server's type checker found for it.
    let (left, right) = match (left, right) {
        (Int(0), _) => (zero_like(right).unwrap_or(left), right),
        (_, Int(0)) => (left, zero_like(left).unwrap_or(right)),
        _ => (left, right),
    };
    let wanted = match (operator, right) {
        (Operator::Equal, _) => return left.equals(right, meter).map(Bool),
        (Operator::Unequal, _) => return Ok(Bool(!left.equals(right, meter)?)),
        (Operator::In, List(list)) => return list.contains(left, meter).map(Bool),
        (Operator::In, Map(_)) => {
            return meter.spend(left.weight()).and(item(right, left)).map(|it| Bool(it.is_some()));
        }
        (Operator::In, _) => return Err(Fault::Mismatch),
        (Operator::Less, _) => Ordering::is_lt,
        (Operator::AtMost, _) => Ordering::is_le,
        (Operator::Greater, _) => Ordering::is_gt,
        (Operator::AtLeast, _) => Ordering::is_ge,
        _ => return arithmetic(operator, left, right, meter),
    };
    meter.spend(left.weight().min(right.weight()))?;
    compare(left, right).map(|order| Bool(wanted(order)))
}

fn zero_like(value: &Value) -> Option<&'static Value> {
    match value {
        Uint(_) => Some(&Uint(0)),
        Double(_) => Some(&Double(0.0)),
        Duration(_) => Some(&Duration(0)),
        _ => None,
    }
}

pub fn compare(left: &Value, right: &Value) -> Outcome<Ordering> {
    let is_nan = |value: &Value| matches!(value, Double(number) if number.is_nan());
    left.order(right)
        .ok_or_else(|| if is_nan(left) || is_nan(right) { refused("NaN has no order") } else { Fault::Mismatch })
}

fn arithmetic(operator: Operator, left: &Value, right: &Value, meter: &mut Meter) -> Outcome {
    use Operator::{Add, Divide, Multiply, Subtract};
    let exact = |left: i128, right: i128| match operator {
        Add => Ok(left + right),
        Subtract => Ok(left - right),
        Multiply => left.checked_mul(right).ok_or_else(overflow),
        _ if right == 0 => Err(refused("it divides by zero")),
        Divide => Ok(left / right),
        _ if (left, right) == (i64::MIN.into(), -1) => Err(overflow()),
        _ => Ok(left % right),
    };
    let signed = |left: i128, right: i128| i64::try_from(exact(left, right)?).map_err(|_| overflow());
    Ok(match (left, operator, right) {
        (&Int(left), _, &Int(right)) => Int(signed(left.into(), right.into())?),
        (&Uint(left), _, &Uint(right)) => Uint(exact(left.into(), right.into())?.try_into().map_err(|_| overflow())?),
        (Double(left), Add, Double(right)) => Double(left + right),
        (Double(left), Subtract, Double(right)) => Double(left - right),
        (Double(left), Multiply, Double(right)) => Double(left * right),
        (Double(left), Divide, Double(right)) => Double(left / right),
        (&Duration(left), Add | Subtract, &Duration(right)) => Duration(signed(left.into(), right.into())?),
        (&Timestamp(seconds, nanos, zone), Add | Subtract, &Duration(span))
        | (&Duration(span), Add, &Timestamp(seconds, nanos, zone)) => {
            timestamp_at(exact(nanos_of(seconds, nanos), span.into())?, zone).ok_or_else(overflow)?
        }
        (&Timestamp(left, left_nanos, _), Subtract, &Timestamp(right, right_nanos, _)) => {
            Duration(signed(nanos_of(left, left_nanos), nanos_of(right, right_nanos))?)
        }
        (_, Add, _) => {
            meter.spend(left.weight().saturating_add(right.weight()))?;
            match (left, right) {
                (Text(left), Text(right)) => [&**left, right].concat().into(),
                (Bytes(left), Bytes(right)) => Bytes([&**left, right].concat().into()),
                (List(left), List(right)) => admit(concatenate(left, right))?,
                _ => return Err(Fault::Mismatch),
            }
        }
        _ => return Err(Fault::Mismatch),
    })
}

/// Adding to a set is a union, and adding to a map list replaces the items with the same keys.
fn concatenate(left: &value::List, right: &value::List) -> Value {
    if matches!(left.kind, ListKind::Atomic) {
        return Value::list(left.items.iter().chain(&right.items).cloned());
    }
    let mut items = left.items.clone();
    let mut places: BTreeMap<_, _> = items.iter().enumerate().map(|(at, item)| (left.identity(item), at)).collect();
    for item in &right.items {
        let place = *places.entry(left.identity(item)).or_insert(items.len());
        match items.get_mut(place) {
            Some(known) => *known = item.clone(),
            None => items.push(item.clone()),
        }
    }
    Value::list_of(left.kind.clone(), items)
}

pub fn item(target: &Value, key: &Value) -> Outcome<Option<Value>> {
    let whole = match *key {
        Int(number) => Some(i128::from(number)),
        Uint(number) => Some(number.into()),
        _ => None,
    };
    let found = match (target, whole) {
        (Optional(inner), _) => return inner.as_ref().map_or(Ok(None), |inner| item(inner, key)),
        (List(list), Some(index)) => usize::try_from(index).ok().and_then(|index| list.items.get(index)),
        (Map(map), Some(number)) => {
            let keys = [number.try_into().map(value::Key::Int), number.try_into().map(value::Key::Uint)];
            keys.into_iter().flatten().find_map(|key| map.entries.get(&key))
        }
        (Map(map), None) => map.entries.get(&key.to_key()?),
        _ => return Err(Fault::Mismatch),
    };
    Ok(found.cloned())
}
