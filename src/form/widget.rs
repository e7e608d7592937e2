//! Chooses the control for a scalar.

use serde_json::Value;

use super::build::Place;
use super::labels::display;
use super::secrecy::BLANK;
use super::{Body, Choice, Form, Input};
use crate::formats;
use crate::schema::Types;
use crate::yaml::{Document, Node, Scalar, Segment};

const MAX_SUGGESTIONS: usize = 200;

/// `fallback` is what applies if the value is not set.
pub(super) fn body(form: Form, place: &Place, fallback: Option<&Value>, is_multiline: bool) -> Body {
    let types = place.shape.types();
    let mut options: Vec<Value> =
        place.shape.options().into_iter().filter(|option| !option.is_null()).cloned().collect();
    // A free-form boolean stays a text box, so that typing `true` on the way to `trueish` keeps its control.
    if options.is_empty() && types.is_only(Types::BOOLEAN) {
        options = vec![true.into(), false.into()];
    }
    if options.is_empty() {
        return Body::Input(input(form, place, fallback, is_multiline));
    }
    let mut options: Vec<_> = options
        .into_iter()
        .map(|option| (if option == "" { "\"\"".into() } else { display(&option) }, option))
        .collect();
    // Items stand side by side, where several sets of segments would read as one.
    let is_item = place.path.last().is_some_and(|last| last.as_index().is_some());
    let is_segmented =
        !is_item && options.len() <= 3 && options.iter().map(|(label, _)| label.len()).sum::<usize>() <= 36;
    let position = |options: &[(String, Value)], value: &Value| options.iter().position(|(_, option)| option == value);
    let chosen = place.node.map(|node| {
        let value = node.to_json();
        position(&options, &value).unwrap_or_else(|| {
            // A value that is not allowed is still shown as it is.
            let label = if node.is_null() { "null" } else { node.source() };
            options.push((label.chars().take(60).collect(), value));
            options.len() - 1
        })
    });
    Body::Choice(Choice {
        fallback: fallback.and_then(|value| position(&options, value)),
        options,
        chosen,
        is_segmented,
    })
}

fn input(form: Form, place: &Place, fallback: Option<&Value>, is_multiline: bool) -> Input {
    let shape = &place.shape;
    let format = shape.text("format");
    let scalar = place.node.and_then(Node::scalar);
    let text = match &scalar {
        None | Some(Scalar::Null) => "",
        Some(Scalar::String(text)) => text,
        Some(_) => place.node.and_then(Node::text).unwrap_or_default(),
    };
    let is_secret = form.is_secret(&place.path, shape) && !text.starts_with("vault ");
    if text
        .strip_prefix(BLANK)
        .is_some_and(|number| number.bytes().all(|digit| digit == b'-' || digit.is_ascii_digit()))
    {
        return Input { placeholder: "secret left out".into(), is_secret: true, is_multiline, ..Input::default() };
    }
    let placeholder = match (&scalar, fallback) {
        (Some(Scalar::Null), _) => "null".into(),
        (Some(_), _) => "\"\"".into(),
        (None, Some(Value::Null)) => String::new(),
        (None, Some(value)) if is_secret && !display(value).starts_with("vault ") => "••••••••".into(),
        (None, Some(value)) => display(value),
        (None, None) => {
            format.and_then(formats::find).map_or(String::new(), |format| format!("such as {}", format.example))
        }
    };
    let reading =
        scalar.as_ref().filter(|scalar| !matches!(scalar, Scalar::Null)).map(|scalar| display(&scalar.to_json()));
    let aside = match reading {
        _ if is_secret => None,
        Some(reading) if reading != text => Some(format!("read as {reading}")),
        _ => form.knowledge.aside(&place.path).or_else(|| (formats::find(format?)?.explain)(text)),
    };
    let mut suggestions: Vec<_> = shape.examples().into_iter().map(display).collect();
    for pattern in shape.strings("x-names-from") {
        suggestions.extend(names(form.document, &place.path, pattern).into_iter().filter(|name| name != text));
    }
    let mut seen = std::collections::HashSet::new();
    suggestions.retain(|suggestion| seen.insert(suggestion.clone()));
    suggestions.truncate(MAX_SUGGESTIONS);
    Input {
        text: text.into(),
        placeholder,
        aside,
        suggestions,
        is_multiline,
        is_secret,
        is_numeric: shape.types().is_only(Types::NUMBER),
    }
}

/// The texts at a pattern such as `volumes/*/name`, counted from the nearest parent of `path` where
/// there are any, or from the root if it starts with a slash.
fn names(document: &Document, path: &[Segment], pattern: &str) -> Vec<String> {
    let deepest = if pattern.starts_with('/') { 1 } else { path.len() };
    let from = |start: Node| {
        let nodes = pattern.trim_start_matches('/').split('/').fold(vec![start], |nodes, token| match token {
            "*" => nodes.into_iter().flat_map(Node::items).take(MAX_SUGGESTIONS).collect(),
            key => nodes.into_iter().filter_map(|node| node.get(key)).collect(),
        });
        nodes.into_iter().filter_map(Node::text).map(String::from).collect::<Vec<_>>()
    };
    (0..deepest)
        .rev()
        .filter_map(|depth| document.get(&path[..depth]))
        .map(from)
        .find(|names| !names.is_empty())
        .unwrap_or_default()
}
