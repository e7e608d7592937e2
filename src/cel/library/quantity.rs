//! Quantities.

use super::{Library, Tools, comparison, malformed};
use crate::cel::meter::{Fault, Outcome};
use crate::cel::value::Value::{self, Bool, Double, Int, Text};
use crate::formats::quantity::Quantity;

pub const LIBRARY: Library = Library {
    names: "quantity isQuantity isInteger asInteger asApproximateFloat sign add sub isLessThan isGreaterThan compareTo",
    call,
};

#[derive(Clone, Copy, Debug)]
pub struct Amount {
    pub size: Quantity,
    /// The server goes by spelling: `1000m` and `1.5Gi` are no integers to it, but `1.5k` is.
    is_spelt_whole: bool,
}

impl Amount {
    fn parse(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let sign = &text[..text.len() - unsigned.len()];
        // The server reads a missing number, as in `Gi`, as zero.
        let mut size =
            Quantity::parse(&format!("{sign}0{unsigned}")).filter(|_| !text.is_empty() && text.trim() == text)?;
        let (number, suffix) = unsigned.split_at(unsigned.find(char::is_alphabetic).unwrap_or(unsigned.len()));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let digits = whole.trim_start_matches('0').len().max(1) + fraction.len();
        let is_spelt_whole = match ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].iter().position(|unit| *unit == suffix) {
            Some(level) => {
                size = size.clamp(Self::whole(-i64::MAX).size, Self::whole(i64::MAX).size);
                fraction.is_empty() && digits + 3 * (level + 1) < 15
            }
            None => digits <= 18 && Quantity::parse(&format!("{}{suffix}", last_place(fraction)))?.is_whole(),
        };
        Some(Self { size, is_spelt_whole })
    }

    fn whole(number: i64) -> Self {
        Self { size: Quantity::parse(&number.to_string()).unwrap_or_default(), is_spelt_whole: true }
    }

    fn plus(self, other: Self, sign: i64) -> Value {
        let is_spelt_whole = [self, other].iter().all(|part| part.is_spelt_whole || part.size == Quantity::ZERO);
        Value::Quantity(Self { size: self.size.plus(other.size.times(sign)), is_spelt_whole }.into())
    }

    fn as_integer(self) -> Option<i64> {
        // A double is near enough that what it leaves over is exact.
        let near = self.size.as_f64() as i64;
        let rest = self.size.plus(Self::whole(near).size.times(-1));
        near.checked_add(rest.as_f64().round() as i64).filter(|_| self.is_spelt_whole)
    }
}

/// `.01` for a fraction of two digits.
fn last_place(fraction: &str) -> String {
    if fraction.is_empty() { "1".into() } else { format!(".{}1", "0".repeat(fraction.len() - 1)) }
}

fn call(name: &str, arguments: &[Value], _: &mut Tools) -> Outcome {
    let (amount, rest) = match (name, arguments) {
        ("isQuantity", [Text(text)]) => return Ok(Amount::parse(text).is_some().into()),
        ("quantity", [Text(text)]) => {
            return Ok(Value::Quantity(Amount::parse(text).ok_or_else(|| malformed("a quantity"))?.into()));
        }
        (_, [Value::Quantity(amount), rest @ ..]) => (**amount, rest),
        _ => return Err(Fault::Mismatch),
    };
    let sign = if name == "sub" { -1 } else { 1 };
    Ok(match (name, rest) {
        ("isInteger", []) => Bool(amount.as_integer().is_some()),
        ("asInteger", []) => Int(amount.as_integer().ok_or_else(|| malformed("a whole quantity"))?),
        ("asApproximateFloat", []) => Double(amount.size.as_f64()),
        ("sign", []) => Int(amount.size.cmp(&Quantity::ZERO) as i64),
        ("add" | "sub", [Value::Quantity(other)]) => amount.plus(**other, sign),
        ("add" | "sub", [Int(other)]) => amount.plus(Amount::whole(*other), sign),
        (_, [Value::Quantity(other)]) => comparison(name, amount.size.cmp(&other.size))?,
        _ => return Err(Fault::Mismatch),
    })
}
