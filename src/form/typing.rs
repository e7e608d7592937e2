//! Gives typed text its type.

use crate::schema::{Shape, Types};
use crate::yaml::{Dialect, Edit, Node, Path, Scalar};

/// `old` is the value before the typing began. Text that is no value of the right type is written
/// as text, so that it is kept and gets a finding.
pub fn edit(path: &Path, text: &str, shape: &Shape, old: Option<Node>, dialect: Dialect) -> Edit {
    let stated = shape.types();
    // With no schema to say otherwise, text stays text.
    let is_text = old.and_then(Node::as_str).is_some_and(|old| !old.is_empty());
    let types = if stated == Types::ANY && is_text { Types::STRING } else { stated };
    let read = dialect.read(text);
    let is_wanted = match read {
        Scalar::Int(_) => types.has(Types::NUMBER),
        Scalar::Float(_) => types.has(Types::FRACTION) || (types.has(Types::INTEGER) && !types.has(Types::STRING)),
        Scalar::Bool(_) => types.has(Types::BOOLEAN),
        _ => false,
    };
    // Where text would do too, `1.20` and `007` are kept as they are by being text.
    let was_number = old.and_then(Node::scalar).is_some_and(|old| old.is_number()) && stated == Types::ANY;
    let is_certain = !types.has(Types::STRING) || was_number || super::display(&read.to_json()) == text;
    match read {
        Scalar::Bool(value) if is_wanted && value.to_string() == text => Edit::set(path, value),
        Scalar::Int(_) | Scalar::Float(_) if is_wanted && is_certain => {
            Edit::SetNumber { path: path.clone(), spelling: text.into() }
        }
        // A text area gives back LF for every line end.
        _ if old.and_then(Node::as_str).is_some_and(|old| old.contains("\r\n")) => {
            Edit::set(path, text.replace('\n', "\r\n"))
        }
        _ => Edit::set(path, text),
    }
}
