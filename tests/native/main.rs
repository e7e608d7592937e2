//! One test program, since each would be linked against the whole library.
//!
//! Tests marked `ignore` read the public data in `../shared`; `make test` runs them where it exists.

mod cel;
mod checks;
mod cli;
mod consumers;
mod definitions;
mod drafts;
mod form;
mod kinds;
mod limits;
mod roles;
mod rules;
mod schema_suite;
mod schemas;
mod server;
mod session;
mod starters;
mod support;
mod verdicts;
mod workspace;
mod yaml;
