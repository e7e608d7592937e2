//! Formwork edits infrastructure YAML through forms generated from schemas.
//!
//! docs/architecture.md maps the modules. Only `browser` and `ui` know the DOM, and nothing else
//! does any I/O.

pub mod cel;
pub mod check;
pub mod finding;
pub mod form;
pub mod formats;
pub mod kinds;
pub mod schema;
pub mod workspace;
pub mod yaml;

#[cfg(feature = "web")]
pub mod browser;
#[cfg(feature = "web")]
pub mod ui;
