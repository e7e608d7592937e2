//! The functions that the API server offers to rules, a file for each library.

mod convert;
mod lists;
mod named_formats;
mod network;
mod optionals;
mod patterns;
mod printf;
mod quantity;
mod semver;
mod strings;
mod time;
pub mod time_text;
mod url;

pub use self::convert::type_named;
pub use self::lists::sorted;
pub use self::patterns::Patterns;
pub use self::quantity::Amount;
pub use self::semver::Version;
pub use self::url::Url;
use super::meter::{Fault, Meter, Outcome, admit};
use super::value::Value;

/// Most functions allocate, which takes longer than a plain step.
const CALL_STEPS: usize = 4;

pub struct Tools<'a> {
    pub meter: Meter,
    pub patterns: &'a mut Patterns,
}

struct Library {
    /// Separated by spaces.
    names: &'static str,
    /// Gives `Mismatch` for arguments that are not its own.
    call: fn(&str, &[Value], &mut Tools) -> Outcome,
}

const ALL: &[Library] = &[
    convert::LIBRARY,
    strings::LIBRARY,
    lists::LIBRARY,
    optionals::LIBRARY,
    patterns::LIBRARY,
    printf::LIBRARY,
    time::LIBRARY,
    quantity::LIBRARY,
    url::LIBRARY,
    network::LIBRARY,
    semver::LIBRARY,
    named_formats::LIBRARY,
];

pub struct Function {
    pub name: String,
    libraries: Vec<&'static Library>,
}

impl Function {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), libraries: ALL.iter().filter(|library| library.has(name)).collect() }
    }

    pub fn is_known(&self) -> bool {
        !self.libraries.is_empty()
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        ALL.iter().flat_map(|library| library.names.split(' '))
    }

    pub fn takes_pattern(&self) -> bool {
        patterns::LIBRARY.has(&self.name)
    }

    /// Pays for one pass over each argument and result other than a collection, and over the top
    /// of a resulting list. A function that does more pays for that itself, beforehand.
    pub fn call(&self, arguments: &[Value], tools: &mut Tools) -> Outcome {
        let steps = |value: &Value| match value {
            Value::List(_) | Value::Map(_) | Value::Optional(_) => 1,
            _ => value.weight(),
        };
        tools.meter.spend(CALL_STEPS + arguments.iter().map(steps).sum::<usize>())?;
        let mut outcomes = self.libraries.iter().map(|library| (library.call)(&self.name, arguments, tools));
        let result =
            outcomes.find(|outcome| !matches!(outcome, Err(Fault::Mismatch))).unwrap_or(Err(Fault::Mismatch))?;
        tools.meter.spend(if let Value::List(list) = &result { list.items.len() } else { steps(&result) })?;
        admit(result)
    }
}

impl Library {
    fn has(&self, name: &str) -> bool {
        self.names.split(' ').any(|known| known == name)
    }
}

/// The three comparisons that quantities and versions share.
fn comparison(name: &str, order: std::cmp::Ordering) -> Outcome {
    match name {
        "isLessThan" => Ok(order.is_lt().into()),
        "isGreaterThan" => Ok(order.is_gt().into()),
        "compareTo" => Ok(Value::Int(order as i64)),
        _ => Err(Fault::Mismatch),
    }
}

fn malformed(noun: &str) -> Fault {
    Fault::Refused(format!("a value is not {noun}"))
}
