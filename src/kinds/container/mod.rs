//! A container as a block of Terraform's Kubernetes provider, both ways.

mod provider;
mod read;
mod write;

pub use self::read::{Imported, import_terraform, is_terraform};
pub use self::write::output;
