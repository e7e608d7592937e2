//! Bounds a validation. Alternatives that refer to each other can fill the memory with their errors.

use std::cell::Cell;
use std::panic::AssertUnwindSafe;

use jsonschema::{Keyword, ValidationError};
use serde_json::Value;

/// Put beside every list of branches, where it counts the visits.
pub const KEYWORD: &str = "x-formwork-step";
const STEPS: usize = 100_000;
const STEPS_PER_BYTE: usize = 50;

thread_local!(static LEFT: Cell<usize> = const { Cell::new(0) });

/// What unwinds the validator, which has no other way to be stopped.
pub struct OutOfSteps;

impl OutOfSteps {
    pub const CAUSE: &str =
        "the schema's alternatives took more than 100,000 steps and 50 for each byte, which is the limit";
}

pub struct Step;

impl<'i> Keyword<'i> for Step {
    fn validate(&self, instance: &'i Value) -> Result<(), ValidationError<'i>> {
        self.is_valid(instance);
        Ok(())
    }

    fn is_valid(&self, _: &'i Value) -> bool {
        match LEFT.get().checked_sub(1) {
            Some(left) => LEFT.set(left),
            // WebAssembly cannot unwind, so there the worker's panic hook tells the page.
            None if cfg!(target_arch = "wasm32") => std::panic::panic_any(OutOfSteps),
            None => std::panic::resume_unwind(Box::new(OutOfSteps)),
        }
        true
    }
}

/// `bytes` is the size of the document.
pub fn bounded<T>(bytes: usize, validate: impl FnOnce() -> T) -> Result<T, OutOfSteps> {
    LEFT.set(STEPS + bytes * STEPS_PER_BYTE);
    let result = std::panic::catch_unwind(AssertUnwindSafe(validate));
    result.map_err(|panic| *panic.downcast().unwrap_or_else(|other| std::panic::resume_unwind(other)))
}
