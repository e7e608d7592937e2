//! CEL's values, and when they are equal or in order.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::Arc;

use ipnet::IpNet;

use super::library::{Amount, Url, Version};
use super::meter::{Fault, Meter, Outcome};

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    Text(Arc<str>),
    Bytes(Arc<[u8]>),
    /// In nanoseconds.
    Duration(i64),
    /// Seconds since 1970, nanoseconds, and the seconds east of UTC that it was written with.
    Timestamp(i64, u32, i32),
    List(Arc<List>),
    Map(Arc<Map>),
    Optional(Option<Arc<Value>>),
    Type(&'static str),
    Quantity(Arc<Amount>),
    Url(Arc<Url>),
    Ip(IpAddr),
    Cidr(IpNet),
    Semver(Arc<Version>),
    Format(&'static str),
}

#[derive(Debug)]
pub struct List {
    pub items: Vec<Value>,
    pub kind: ListKind,
    bulk: Bulk,
}

/// `x-kubernetes-list-type`
#[derive(Clone, Debug)]
pub enum ListKind {
    Atomic,
    Set,
    Map(Vec<Key>),
}

#[derive(Debug)]
pub struct Map {
    pub entries: BTreeMap<Key, Value>,
    /// Its keys are a schema's properties, which rules write escaped.
    pub is_object: bool,
    bulk: Bulk,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Bool(bool),
    Int(i64),
    Uint(u64),
    Text(Arc<str>),
}

#[derive(Clone, Copy, Debug)]
pub struct Bulk {
    /// The steps that it takes to go through all of a value.
    pub weight: usize,
    pub depth: usize,
}

impl Bulk {
    fn around(parts: impl Iterator<Item = Self>) -> Self {
        parts.fold(Self { weight: 1, depth: 1 }, |all, part| Self {
            weight: all.weight.saturating_add(part.weight),
            depth: all.depth.max(part.depth + 1),
        })
    }
}

impl Value {
    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::list_of(ListKind::Atomic, items.into_iter().collect())
    }

    pub fn list_of(kind: ListKind, items: Vec<Self>) -> Self {
        let bulk = Bulk::around(items.iter().map(Self::bulk));
        Self::List(Arc::new(List { items, kind, bulk }))
    }

    pub fn map(entries: BTreeMap<Key, Self>, is_object: bool) -> Self {
        let bulk = Bulk::around(entries.iter().flat_map(|(key, value)| [key.to_value().bulk(), value.bulk()]));
        Self::Map(Arc::new(Map { entries, is_object, bulk }))
    }

    pub fn optional(inner: Option<Self>) -> Self {
        Self::Optional(inner.map(Arc::new))
    }

    pub fn bulk(&self) -> Bulk {
        let bytes = match self {
            Self::List(list) => return list.bulk,
            Self::Map(map) => return map.bulk,
            Self::Optional(inner) => return Bulk::around(inner.iter().map(|inner| inner.bulk())),
            Self::Text(text) => text.len(),
            Self::Bytes(bytes) => bytes.len(),
            Self::Url(url) => url.size(),
            Self::Semver(version) => version.size(),
            _ => 0,
        };
        Bulk { weight: 1 + bytes / 8, depth: 0 }
    }

    pub fn weight(&self) -> usize {
        self.bulk().weight
    }

    pub fn as_bool(&self) -> Outcome<bool> {
        if let Self::Bool(truth) = self { Ok(*truth) } else { Err(Fault::Mismatch) }
    }

    pub fn to_key(&self) -> Outcome<Key> {
        Ok(match self {
            Self::Bool(truth) => Key::Bool(*truth),
            Self::Int(number) => Key::Int(*number),
            Self::Uint(number) => Key::Uint(*number),
            Self::Text(text) => Key::Text(text.clone()),
            _ => return Err(Fault::Mismatch),
        })
    }

    /// Numbers of different types compare by their size.
    pub fn order(&self, other: &Self) -> Option<Ordering> {
        use Value::*;
        match (self, other) {
            (Bool(left), Bool(right)) => Some(left.cmp(right)),
            (Int(left), Int(right)) | (Duration(left), Duration(right)) => Some(left.cmp(right)),
            (Uint(left), Uint(right)) => Some(left.cmp(right)),
            (Int(left), Uint(right)) => Some(i128::from(*left).cmp(&i128::from(*right))),
            (Double(left), Double(right)) => left.partial_cmp(right),
            (Int(left), Double(right)) => (*left as f64).partial_cmp(right),
            (Uint(left), Double(right)) => (*left as f64).partial_cmp(right),
            (Uint(_) | Double(_), Int(_) | Uint(_)) => other.order(self).map(Ordering::reverse),
            (Text(left), Text(right)) => Some(left.cmp(right)),
            (Bytes(left), Bytes(right)) => Some(left.cmp(right)),
            (Timestamp(left, left_nanos, _), Timestamp(right, right_nanos, _)) => {
                Some((left, left_nanos).cmp(&(right, right_nanos)))
            }
            _ => None,
        }
    }

    /// As on the server, the list on the left decides whether order matters.
    pub fn equals(&self, other: &Self, meter: &mut Meter) -> Outcome<bool> {
        use Value::*;
        meter.spend(if matches!(self, List(_) | Map(_)) { 1 } else { self.weight().min(other.weight()) })?;
        Ok(match (self, other) {
            (List(left), List(right)) => left.items.len() == right.items.len() && left.equals(right, meter)?,
            (Map(left), Map(right)) => left.entries.len() == right.entries.len() && left.equals(right, meter)?,
            (Optional(Some(left)), Optional(Some(right))) => left.equals(right, meter)?,
            (Null, Null) | (Optional(None), Optional(None)) => true,
            (Type(left), Type(right)) | (Format(left), Format(right)) => left == right,
            (Quantity(left), Quantity(right)) => left.size == right.size,
            (Url(left), Url(right)) => left == right,
            (Ip(left), Ip(right)) => left == right,
            (Cidr(left), Cidr(right)) => left == right,
            (Semver(left), Semver(right)) => left == right,
            _ => self.order(other) == Some(Ordering::Equal),
        })
    }
}

impl List {
    pub fn contains(&self, wanted: &Value, meter: &mut Meter) -> Outcome<bool> {
        Ok(position(&self.items, wanted, meter)?.is_some())
    }

    /// What tells an item of a set or a map list from the others.
    pub fn identity(&self, item: &Value) -> Vec<Option<Key>> {
        let part = |value: &Value| value.to_key().unwrap_or_else(|_| Key::Text(format!("{value:?}").into()));
        match (&self.kind, item) {
            (ListKind::Map(keys), Value::Map(item)) => keys.iter().map(|key| item.entries.get(key).map(part)).collect(),
            _ => vec![Some(part(item))],
        }
    }

    fn equals(&self, other: &Self, meter: &mut Meter) -> Outcome<bool> {
        let mut by_identity = BTreeMap::new();
        if !matches!(self.kind, ListKind::Atomic) {
            meter.spend_product(self.bulk.weight.saturating_add(other.bulk.weight), 4)?;
            by_identity.extend(self.items.iter().map(|item| (self.identity(item), item)));
        }
        for (in_place, theirs) in self.items.iter().zip(&other.items) {
            let ours =
                if by_identity.is_empty() { Some(in_place) } else { by_identity.get(&self.identity(theirs)).copied() };
            if !ours.map_or(Ok(false), |ours| ours.equals(theirs, meter))? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

pub fn position<'a>(
    items: impl IntoIterator<Item = &'a Value>,
    wanted: &Value,
    meter: &mut Meter,
) -> Outcome<Option<usize>> {
    for (index, item) in items.into_iter().enumerate() {
        if item.equals(wanted, meter)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

impl Map {
    fn equals(&self, other: &Self, meter: &mut Meter) -> Outcome<bool> {
        for ((our_key, ours), (their_key, theirs)) in self.entries.iter().zip(&other.entries) {
            if !(our_key.to_value().equals(&their_key.to_value(), meter)? && ours.equals(theirs, meter)?) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Key {
    pub fn to_value(&self) -> Value {
        match self {
            Self::Bool(truth) => Value::Bool(*truth),
            Self::Int(number) => Value::Int(*number),
            Self::Uint(number) => Value::Uint(*number),
            Self::Text(text) => Value::Text(text.clone()),
        }
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Bool(truth)
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Int(count as i64)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}
