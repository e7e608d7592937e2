//! How an evaluation ends without a value, and the count of work that makes sure it ends.

use super::value::Value;

/// In steps: one for each node evaluated, item visited or eight bytes handled. The server allows a
/// rule 1,000,000 and a document 10,000,000 of its own units, which leave some nodes uncounted.
pub const STEPS_PER_RULE: usize = 3_000_000;
pub const STEPS_PER_DOCUMENT: usize = 12_000_000;

/// Values are compared and dropped by recursion.
const DEEPEST_VALUE: usize = 256;

/// No text here may hold a value of the document, which could be a secret.
#[derive(Clone, Debug)]
pub enum Fault {
    /// The server fails here too, and refuses the document.
    Refused(String),
    /// No function or operator of this name takes values of these types.
    Mismatch,
    /// Only the server can tell.
    Unsupported(String),
    Exhausted,
}

pub type Outcome<T = Value> = Result<T, Fault>;

pub fn refused(reason: impl Into<String>) -> Fault {
    Fault::Refused(reason.into())
}

pub fn overflow() -> Fault {
    refused("a number is out of range")
}

impl Fault {
    pub fn size(&self) -> usize {
        if let Self::Refused(reason) | Self::Unsupported(reason) = self { reason.len() } else { 0 }
    }

    /// Of two operands' faults, the one that claims less about the server.
    pub fn or(self, other: Option<Self>) -> Self {
        match other {
            Some(other @ (Self::Unsupported(_) | Self::Exhausted)) => other,
            Some(other) if matches!(self, Self::Refused(_)) => other,
            _ => self,
        }
    }
}

pub struct Meter {
    pub left: usize,
}

impl Meter {
    pub fn spend(&mut self, steps: usize) -> Outcome<()> {
        self.left = self.left.saturating_sub(steps);
        if self.left == 0 { Err(Fault::Exhausted) } else { Ok(()) }
    }

    /// For work that pairs everything in one value with everything in another.
    pub fn spend_product(&mut self, first: usize, second: usize) -> Outcome<()> {
        self.spend(first.saturating_mul(second))
    }
}

/// Parts are shared, so a few steps could build a value that takes years to go through.
pub fn admit(value: Value) -> Outcome {
    let bulk = value.bulk();
    if bulk.depth > DEEPEST_VALUE || bulk.weight > STEPS_PER_RULE { Err(Fault::Exhausted) } else { Ok(value) }
}
