//! Spells a new value. All line breaks here are LF.

use serde_json::Value;

use super::habits::Habits;
use super::{Draft, verbatim};
use crate::yaml::Node;
use crate::yaml::dialect::{Dialect, is_retyped};
use crate::yaml::tree::Style;

/// What a value follows in block style, with that thing's column.
#[derive(Clone, Copy)]
pub enum After {
    Key(usize),
    Dash(usize),
}

#[derive(Clone, Copy)]
pub struct Renderer {
    pub habits: Habits,
    pub block_scalars: bool,
}

impl Renderer {
    /// The node to copy as it is written, unless the plainest writing is wanted.
    fn original<'a>(&self, value: &Draft<'a>) -> Option<Node<'a>> {
        if let (Draft::Copy(node), true) = (value, self.block_scalars) { Some(node.resolved()) } else { None }
    }

    pub fn document(&self, value: &Draft) -> String {
        self.entries(value, 0).unwrap_or_else(|| self.inline(value, false)) + "\n"
    }

    /// A whole entry, from its key or dash on. Lines after the first are indented.
    pub fn block_entry(&self, key: Option<&str>, value: &Draft, column: usize) -> String {
        match key {
            Some(key) => format!("{}:{}", self.key(key, false), self.block(value, After::Key(column))),
            None => format!("-{}", self.block(value, After::Dash(column))),
        }
    }

    /// All that follows a colon or dash, starting with a space or a line break.
    pub fn block(&self, value: &Draft, after: After) -> String {
        let (habits, opened) = (&self.habits, value.opened());
        let (column, gap) = match after {
            After::Key(column) => (column, 1),
            After::Dash(column) => (column, habits.dash_width.max(2) - 1),
        };
        let nested = match (after, &opened) {
            (After::Dash(_), _) => column + 1 + gap,
            (_, Draft::List(_)) => column + habits.list_step,
            _ => column + habits.step,
        };
        let tag = if let Draft::Copy(node) = value { verbatim::tag(node.resolved()) } else { String::new() };
        match (self.entries(value, nested), after, &opened) {
            (Some(entries), After::Dash(_), _) if tag.is_empty() => format!("{:gap$}{entries}", ""),
            (Some(entries), ..) => format!("{tag}\n{:nested$}{entries}", ""),
            (None, _, Draft::Text(text)) if self.block_scalars && fits_block(text) => {
                format!("{tag}{:gap$}{}", "", literal(text, column, nested))
            }
            (None, ..) => format!("{:gap$}{}", "", self.inline(value, false)),
        }
    }

    /// A collection's entries in block style, the first not indented. None if it has none.
    pub fn entries(&self, value: &Draft, column: usize) -> Option<String> {
        match self.original(value) {
            Some(node) if node.is_block_collection() => return verbatim::entries(node, column),
            Some(node) if verbatim::inline(node).is_some() => return None,
            _ => {}
        }
        let entries: Vec<_> = match value.opened() {
            Draft::Map(pairs) => pairs.iter().map(|(key, value)| self.block_entry(Some(key), value, column)).collect(),
            Draft::List(items) => items.iter().map(|item| self.block_entry(None, item, column)).collect(),
            Draft::Merge(name) => vec![format!("<<: *{name}")],
            _ => Vec::new(),
        };
        (!entries.is_empty()).then(|| entries.join(&format!("\n{:column$}", "")))
    }

    /// The value on one line.
    pub fn inline(&self, value: &Draft, in_flow: bool) -> String {
        self.flow(value, in_flow, None)
    }

    /// With `spread` (the line's indentation, and one step of it) each entry gets a line of its own.
    pub fn flow(&self, value: &Draft, in_flow: bool, spread: Option<(&str, &str)>) -> String {
        if let Some(text) = self.original(value).and_then(verbatim::inline) {
            return text;
        }
        let inner = spread.map(|(indent, step)| (format!("{indent}{step}"), step));
        let inner = inner.as_ref().map(|(indent, step)| (indent.as_str(), *step));
        let bracket = |open: char, entries: Vec<String>, close: char| match spread.zip(inner) {
            Some(((outer, _), (inner, _))) if !entries.is_empty() => {
                format!("{open}\n{inner}{}\n{outer}{close}", entries.join(&format!(",\n{inner}")))
            }
            _ => format!("{open}{}{close}", entries.join(", ")),
        };
        match value.opened() {
            Draft::Map(pairs) => {
                bracket('{', pairs.iter().map(|(key, value)| self.flow_entry(Some(key), value, inner)).collect(), '}')
            }
            Draft::List(items) => {
                bracket('[', items.iter().map(|item| self.flow_entry(None, item, inner)).collect(), ']')
            }
            Draft::Merge(name) => format!("{{<<: *{name}}}"),
            Draft::Text(text) => self.string(&text, self.habits.value_style, in_flow),
            Draft::Plain(text) if self.habits.is_json => {
                self.flow(&Draft::Json(&Dialect::Kubernetes.read(text).to_json()), in_flow, None)
            }
            Draft::Plain(text) => text.into(),
            Draft::Json(Value::Number(number)) if number.is_f64() => float(&number.to_string()),
            Draft::Json(value) => value.to_string(),
            Draft::Copy(_) => unreachable!("an opened draft is no copy"),
        }
    }

    pub fn flow_entry(&self, key: Option<&str>, value: &Draft, spread: Option<(&str, &str)>) -> String {
        key.map_or(String::new(), |key| self.key(key, true) + ": ") + &self.flow(value, true, spread)
    }

    pub fn key(&self, key: &str, in_flow: bool) -> String {
        self.string(key, self.habits.key_style, in_flow)
    }

    fn string(&self, text: &str, preferred: Style, in_flow: bool) -> String {
        let style = match preferred {
            Style::Omitted => return text.into(),
            Style::Single | Style::Double => preferred,
            _ if needs_quotes(text, in_flow) => self.habits.quote,
            _ => return text.into(),
        };
        if style == Style::Single && text.chars().all(is_printable) {
            return format!("'{}'", text.replace('\'', "''"));
        }
        // These escapes are JSON's too.
        let mut quoted = String::from('"');
        for character in text.chars() {
            match character {
                '"' | '\\' => quoted.extend(['\\', character]),
                '\n' => quoted += "\\n",
                '\r' => quoted += "\\r",
                '\t' => quoted += "\\t",
                _ if is_printable(character) => quoted.push(character),
                _ => quoted += &format!("\\u{:04x}", character as u32),
            }
        }
        quoted + "\""
    }
}

/// YAML 1.1 readers take U+2028 and U+2029 for line breaks.
pub fn is_printable(character: char) -> bool {
    !character.is_control() && !matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

pub fn needs_quotes(text: &str, in_flow: bool) -> bool {
    let starts_badly = match text.as_bytes() {
        [] | [b'-'] | [b'-', b' ', ..] | [b'.', b'.', b'.', ..] | [b'-', b'-', b'-', ..] => true,
        [first, ..] => b" !\"#%&'*,:>?@[]`{|}".contains(first),
    };
    starts_badly
        || text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #")
        || !text.chars().all(is_printable)
        || (in_flow && (text.contains([',', '[', ']', '{', '}', '?']) || text.ends_with('-')))
        || is_retyped(text)
}

fn fits_block(text: &str) -> bool {
    text.contains('\n')
        && !text.trim().is_empty()
        && text.chars().all(|character| is_printable(character) || matches!(character, '\n' | '\t'))
}

fn literal(text: &str, parent_column: usize, column: usize) -> String {
    // Leading white space would be taken for indentation, unless the header gives that.
    let states_indent = text.starts_with([' ', '\t', '\n']);
    let column = if states_indent { column.min(parent_column + 9) } else { column };
    let mut block = if states_indent { format!("|{}", column - parent_column) } else { "|".into() };
    let body = text.strip_suffix('\n');
    block += body.map_or("-", |body| if body.ends_with('\n') { "+" } else { "" });
    for line in body.unwrap_or(text).split('\n') {
        let indent = if line.is_empty() { 0 } else { column };
        block += &format!("\n{:indent$}{line}", "");
    }
    block
}

/// PyYAML reads a float only with a dot and a signed exponent.
fn float(json: &str) -> String {
    let Some((mantissa, exponent)) = json.split_once('e') else { return json.into() };
    let dot = if mantissa.contains('.') { "" } else { ".0" };
    let sign = if exponent.starts_with(['-', '+']) { "" } else { "+" };
    format!("{mantissa}{dot}e{sign}{exponent}")
}
