//! One test program, since each would be linked against the whole library.
//!
//! Tests marked `ignore` read the public data in `../shared`; `make test` runs them where it exists.

mod support;
mod yaml;
