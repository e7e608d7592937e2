//! Writes the block as `terraform fmt` would leave it.

use super::provider::{contents, key_in};
use crate::form::display;
use crate::kinds::{At, Output, Target};
use crate::yaml::Path;

const NO_FIELD: &str = "The provider has no such field.";

pub fn output(container: &At) -> Output {
    let mut writer = Writer::default();
    let text = writer.block("container", container, 0).unwrap_or_default();
    let stem = container.get("name").text().unwrap_or("container").replace(['/', '\\'], "-");
    Output { target: Target::Terraform, file_name: format!("{stem}.tf"), text, unused: writer.unused }
}

#[derive(Default)]
struct Writer {
    unused: Vec<(Path, String)>,
}

impl Writer {
    fn leave_out<T>(&mut self, at: &At, reason: &str) -> Option<T> {
        self.unused.push((at.path(), reason.into()));
        None
    }

    fn block(&mut self, name: &str, at: &At, depth: usize) -> Option<String> {
        let (attributes, blocks) = contents(name);
        let known: Vec<_> =
            attributes.split_whitespace().chain(blocks.split_whitespace()).map(|field| key_in(name, field)).collect();
        let foreign: Vec<_> = at
            .members()
            .filter(|(key, value)| value.is_set() && !known.iter().any(|known| known == key))
            .map(|(_, value)| value)
            .collect();
        // Without the part that the provider lacks, these would mean something else.
        match name {
            _ if at.node().is_some_and(|node| !node.is_map()) => return self.leave_out(at, "It must be a mapping."),
            "port" if at.get("protocol").is("SCTP") => {
                return self.leave_out(at, "The provider takes only TCP and UDP ports.");
            }
            "post_start" | "pre_stop" if at.get("sleep").is_set() => {
                return self.leave_out(at, "The provider has no `sleep` hook.");
            }
            "env" if at.get("valueFrom/fileKeyRef").is_set() => {
                return self.leave_out(at, "The provider has no `fileKeyRef`.");
            }
            _ => foreign.iter().for_each(|value| _ = self.leave_out::<()>(value, NO_FIELD)),
        }
        let pairs = attributes.split_whitespace().filter_map(|field| {
            Some((field.to_owned(), self.attribute(field, &at.key(key_in(name, field)).if_set()?, depth + 1)?))
        });
        let mut parts = vec![aligned(&pairs.collect::<Vec<_>>(), depth + 1)];
        for field in blocks.split_whitespace() {
            let inner = at.key(key_in(name, field));
            let each: Vec<_> =
                if inner.node().is_some_and(|node| node.is_list()) { inner.items().collect() } else { vec![inner] };
            parts
                .extend(each.iter().filter(|item| item.is_set()).filter_map(|item| self.block(field, item, depth + 1)));
        }
        parts.retain(|part| !part.is_empty());
        let indent = "  ".repeat(depth);
        Some(if parts.is_empty() {
            format!("{indent}{name} {{}}\n")
        } else {
            format!("{indent}{name} {{\n{}{indent}}}\n", parts.join("\n"))
        })
    }

    fn attribute(&mut self, name: &str, at: &At, depth: usize) -> Option<String> {
        let node = at.node()?;
        let is_unset_to_kubernetes = at.int() == Some(0)
            && (name == "host_port"
                || name.ends_with("_threshold")
                || matches!(name, "period_seconds" | "timeout_seconds"));
        let text = |at: &At| quoted(&display(&at.to_json()));
        Some(match name {
            _ if is_unset_to_kubernetes => {
                return self.leave_out(at, "To Kubernetes 0 means not set, and the provider refuses it.");
            }
            "requests" | "limits" if node.is_map() => {
                let amounts: Vec<_> = at
                    .members()
                    .filter(|(_, amount)| amount.is_set())
                    .map(|(key, amount)| (map_key(&key), text(&amount)))
                    .collect();
                if amounts.is_empty() {
                    "{}".into()
                } else {
                    format!("{{\n{}{}}}", aligned(&amounts, depth + 1), "  ".repeat(depth))
                }
            }
            _ if node.is_map() => return self.leave_out(at, "It must not be a mapping."),
            _ if node.is_list() => {
                let items: Vec<_> =
                    at.items().map(|item| if item.is_set() { text(&item) } else { quoted("") }).collect();
                let indent = "  ".repeat(depth);
                match items.join(", ") {
                    line if line.len() <= 80 => format!("[{line}]"),
                    _ => format!(
                        "[\n{}{indent}]",
                        items.iter().map(|item| format!("{indent}  {item},\n")).collect::<String>()
                    ),
                }
            }
            _ if node.as_str().is_some() => text(at),
            _ => at.to_json().to_string(),
        })
    }
}

/// Lines up the `=` of neighbouring one-line values. A value of several lines stands apart.
fn aligned(pairs: &[(String, String)], depth: usize) -> String {
    let runs = pairs.chunk_by(|(_, a), (_, b)| !a.contains('\n') && !b.contains('\n'));
    let lines = runs.flat_map(|run| {
        let width = run.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        run.iter().map(move |(name, value)| format!("{}{name:width$} = {value}\n", "  ".repeat(depth)))
    });
    lines.collect()
}

fn map_key(key: &str) -> String {
    // `for` would start an expression.
    let is_bare =
        key.bytes().all(|byte| byte.is_ascii_lowercase()) && !matches!(key, "" | "for" | "null" | "true" | "false");
    if is_bare { key.into() } else { quoted(key) }
}

/// Text stays text: `${` and `%{` would start a template.
fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for (at, character) in text.char_indices() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\n' => quoted += "\\n",
            '\r' => quoted += "\\r",
            '\t' => quoted += "\\t",
            '$' | '%' if text[at + 1..].starts_with('{') => quoted.extend([character; 2]),
            // Before an escaped `$${`, a further `$` would make the run ambiguous.
            '$' | '%' if text[at..].trim_start_matches(character).starts_with('{') => {
                quoted += &format!("\\u{:04x}", character as u32)
            }
            _ if character.is_control() => quoted += &format!("\\u{:04x}", character as u32),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}
