//! One module for each browser API that the page uses.

pub mod clipboard;
pub mod clock;
pub mod dom;
pub mod editor;
pub mod files;
pub mod site;
pub mod storage;
pub mod worker;
