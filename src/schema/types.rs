//! Sets of JSON types.

use std::ops::{BitAnd, BitOr};

use serde_json::{Value, json};

use crate::yaml::{Node, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Types(u8);

impl Types {
    pub const NONE: Self = Self(0);
    pub const NULL: Self = Self(1);
    pub const BOOLEAN: Self = Self(2);
    pub const INTEGER: Self = Self(4);
    pub const FRACTION: Self = Self(8);
    pub const NUMBER: Self = Self(4 | 8);
    pub const STRING: Self = Self(16);
    pub const LIST: Self = Self(32);
    pub const MAP: Self = Self(64);
    pub const COLLECTION: Self = Self(32 | 64);
    pub const ANY: Self = Self(127);

    /// Of a `type` keyword's value.
    pub fn named(names: &Value) -> Self {
        match names {
            Value::Array(names) => names.iter().fold(Self::NONE, |types, name| types | Self::named(name)),
            name => match name.as_str() {
                Some("null") => Self::NULL,
                Some("boolean") => Self::BOOLEAN,
                Some("integer") => Self::INTEGER,
                Some("number") => Self::NUMBER,
                Some("string") => Self::STRING,
                Some("array") => Self::LIST,
                Some("object") => Self::MAP,
                _ => Self::ANY,
            },
        }
    }

    pub fn of_json(value: &Value) -> Self {
        match value {
            Value::Null => Self::NULL,
            Value::Bool(_) => Self::BOOLEAN,
            Value::Number(number) if number.is_f64() => Self::FRACTION,
            Value::Number(_) => Self::INTEGER,
            Value::String(_) => Self::STRING,
            Value::Array(_) => Self::LIST,
            Value::Object(_) => Self::MAP,
        }
    }

    pub fn of(node: Node) -> Self {
        match node.scalar() {
            None if node.is_list() => Self::LIST,
            None => Self::MAP,
            Some(Scalar::Null) => Self::NULL,
            Some(Scalar::Bool(_)) => Self::BOOLEAN,
            Some(Scalar::Int(_)) => Self::INTEGER,
            Some(Scalar::Float(_)) => Self::FRACTION,
            Some(_) => Self::STRING,
        }
    }

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether there is something besides null, and all of it is in `other`.
    pub fn is_only(self, other: Self) -> bool {
        self.has(other) && self.0 & !(other.0 | Self::NULL.0) == 0
    }

    /// The emptiest value that one of these types has.
    pub fn blank(self) -> Value {
        let blanks = [
            (Self::STRING, json!("")),
            (Self::MAP, json!({})),
            (Self::LIST, json!([])),
            (Self::NUMBER, json!(0)),
            (Self::BOOLEAN, json!(false)),
        ];
        blanks.into_iter().find(|(types, _)| self.has(*types)).map_or(Value::Null, |(_, blank)| blank)
    }

    /// "a whole number or text"
    pub fn describe(self) -> String {
        let number = if self.has(Self::FRACTION) { "a number" } else { "a whole number" };
        let names = [
            (Self::NUMBER, number),
            (Self::STRING, "text"),
            (Self::BOOLEAN, "true or false"),
            (Self::LIST, "a list"),
            (Self::MAP, "a mapping"),
        ];
        let names: Vec<_> = names.into_iter().filter(|(types, _)| self.has(*types)).map(|(_, name)| name).collect();
        if names.is_empty() { "null".into() } else { names.join(" or ") }
    }
}

impl BitOr for Types {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Types {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}
