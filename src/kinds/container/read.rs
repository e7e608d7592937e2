//! Turns the container blocks of a Terraform file, in old or new syntax, into Container documents.

use hcl_edit::Span;
use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::structure::{Block, Body, Structure};
use hcl_edit::template::Element;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::provider::key_in;
use crate::schema::{Kind, Shape, Types};
use crate::yaml::Document;

/// The parser recurses, so what is nested deeper than any real file is refused before it starts.
const MAX_NESTING: usize = 60;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Imported {
    /// A document for each container, under comments on what was left out of it.
    pub yaml: String,
    /// The line of each container's block.
    pub lines: Vec<usize>,
    pub left_out: Vec<String>,
}

pub fn is_terraform(file_name: &str) -> bool {
    file_name.to_lowercase().ends_with(".tf")
}

pub fn import_terraform(text: &str) -> Result<Imported, String> {
    let text = &text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let depths = text.bytes().scan(0_usize, |depth, byte| {
        *depth = (*depth + usize::from(b"{[(".contains(&byte))).saturating_sub(b"}])".contains(&byte).into());
        Some(*depth)
    });
    if depths.max() > Some(MAX_NESTING) {
        return Err(format!("It is nested more than {MAX_NESTING} levels deep, which is the limit for Terraform."));
    }
    let body = hcl_edit::parser::parse_body(text).map_err(|error| {
        format!("It is not valid Terraform: line {}: {}.", error.location().line(), error.message())
    })?;
    let mut reader = Reader { text, left_out: Vec::new() };
    let mut blocks = Vec::new();
    reader.find(&body, &mut blocks);
    let (schema, mut imported) =
        (Kind::Container.schema(), Imported { left_out: std::mem::take(&mut reader.left_out), ..Imported::default() });
    if blocks.is_empty() {
        return Err(["It has no container block that can be carried over.".into()]
            .into_iter()
            .chain(imported.left_out)
            .collect::<Vec<_>>()
            .join(" Left out: "));
    }
    let comments =
        |left_out: &[String]| left_out.iter().map(|item| format!("# Not carried over: {item}\n")).collect::<String>();
    imported.yaml = comments(&imported.left_out);
    for block in blocks {
        let value = reader.body("container", &block.body, &Shape::root(Some(&schema), None, &[]));
        let (line, separator) = (reader.line(block), if imported.lines.is_empty() { "" } else { "---\n" });
        imported.yaml += &format!(
            "{separator}# From the {} block at line {line}.\n{}{}",
            block.ident.as_str(),
            comments(&reader.left_out),
            Document::of(&value).text()
        );
        imported.lines.push(line);
        imported.left_out.append(&mut reader.left_out);
    }
    Ok(imported)
}

struct Reader<'a> {
    text: &'a str,
    left_out: Vec<String>,
}

impl Reader<'_> {
    fn line(&self, part: &impl Span) -> usize {
        1 + self.text[..part.span().map_or(0, |span| span.start)].matches('\n').count()
    }

    fn leave_out<T>(&mut self, part: &impl Span, name: &str, reason: &str) -> Option<T> {
        let source = self.text[part.span().unwrap_or_default()]
            .trim_start()
            .lines()
            .next()
            .unwrap_or_default()
            .trim_end_matches([' ', '{']);
        let source: String = source
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .chars()
            .filter(|mark| !mark.is_control())
            .take(100)
            .collect();
        self.left_out.push(format!("line {}, {name}{source} ({reason})", self.line(part)));
        None
    }

    fn find<'b>(&mut self, body: &'b Body, found: &mut Vec<&'b Block>) {
        let is_container = |name: &str| name == "container" || name == "init_container";
        for block in body.blocks() {
            match (block.ident.as_str(), block.labels.first().map(|label| label.as_str())) {
                // Other providers have blocks of the same name.
                ("resource" | "data", Some(kind)) if !kind.starts_with("kubernetes_") => {}
                ("dynamic", Some(name)) if is_container(name) => _ = self.leave_out::<()>(block, "", "a dynamic block"),
                (name, _) if is_container(name) => found.push(block),
                _ => self.find(&block.body, found),
            }
        }
    }

    fn body(&mut self, name: &str, body: &Body, shape: &Shape) -> Value {
        let mut map = Map::new();
        for structure in body {
            match structure {
                Structure::Attribute(attribute) => {
                    self.put(&mut map, name, attribute.key.as_str(), shape, attribute, |reader, shape| {
                        reader.expression(attribute.key.as_str(), &attribute.value, shape)
                    })
                }
                Structure::Block(block) if block.ident.as_str() == "dynamic" => {
                    _ = self.leave_out::<()>(block, "", "a dynamic block")
                }
                Structure::Block(block) => {
                    self.put(&mut map, name, block.ident.as_str(), shape, block, |reader, shape| {
                        let is_list = shape.types().is_only(Types::LIST);
                        let value = reader.body(
                            block.ident.as_str(),
                            &block.body,
                            &if is_list { shape.child(&0.into(), None, &[]) } else { shape.clone() },
                        );
                        Some(if is_list { vec![value].into() } else { value })
                    })
                }
            }
        }
        let order = shape.properties();
        let mut members: Vec<_> = map.into_iter().collect();
        members.sort_by_key(|(key, _)| order.iter().position(|known| known == key).unwrap_or(order.len()));
        members.into_iter().collect()
    }

    /// Repeated blocks add up to a list. Where Kubernetes has no list, the provider uses the first.
    fn put(
        &mut self,
        map: &mut Map<String, Value>,
        parent: &str,
        name: &str,
        shape: &Shape,
        part: &impl Span,
        read: impl FnOnce(&mut Self, &Shape) -> Option<Value>,
    ) {
        let key = if shape.invites_keys() { name.into() } else { key_in(parent, name) };
        if !shape.allows(&key) {
            self.leave_out::<()>(part, "", "no field of a container");
            return;
        }
        match (read(self, &shape.child(&key.as_str().into(), None, &[])), map.get_mut(&key)) {
            (Some(Value::Array(more)), Some(Value::Array(items))) => items.extend(more),
            (Some(_), Some(_)) => _ = self.leave_out::<()>(part, "", "only the first is used"),
            (Some(value), None) => _ = map.insert(key, value),
            (None, _) => {}
        }
    }

    fn expression(&mut self, name: &str, expression: &Expression, shape: &Shape) -> Option<Value> {
        let types = shape.types();
        let literal = |elements: &mut dyn Iterator<Item = &Element>| {
            elements.map(|element| Some(element.as_literal()?.as_str())).collect::<Option<String>>()
        };
        let text = match expression {
            Expression::Null(_) => return None,
            Expression::Parenthesis(inner) => return self.expression(name, inner.inner(), shape),
            Expression::Bool(value) => Some(value.value().to_string()),
            Expression::Number(number) => Some(number.value().to_string()),
            Expression::String(text) => Some(text.value().clone()),
            Expression::StringTemplate(template) => literal(&mut template.iter()),
            Expression::HeredocTemplate(heredoc) => literal(&mut heredoc.template.iter()),
            // Before Terraform 0.12, a single block could be written as a list of one.
            Expression::Array(items) if !types.has(Types::LIST) && items.len() == 1 => {
                return self.expression(name, items.get(0)?, shape);
            }
            Expression::Array(items) => {
                let item = shape.child(&0.into(), None, &[]);
                return Some(items.iter().filter_map(|value| self.expression(name, value, &item)).collect());
            }
            Expression::Object(_) if types.is_only(Types::LIST) => {
                return Some(vec![self.expression(name, expression, &shape.child(&0.into(), None, &[]))?].into());
            }
            Expression::Object(object) => {
                let mut map = Map::new();
                for (inner, value) in object {
                    let inner = match inner {
                        ObjectKey::Ident(ident) => Some(ident.as_str()),
                        ObjectKey::Expression(text) => {
                            text.as_str().or_else(|| self.leave_out(text, &format!("{name} = "), "an expression"))
                        }
                    };
                    if let Some(inner) = inner {
                        self.put(&mut map, name, inner, shape, value.expr(), |reader, shape| {
                            reader.expression(inner, value.expr(), shape)
                        });
                    }
                }
                return Some(map.into());
            }
            _ => None,
        };
        let text = text.or_else(|| self.leave_out(expression, &format!("{name} = "), "an expression"))?;
        // The provider has strings for ports and user IDs, and Terraform converts freely.
        let number =
            text.trim().parse::<i64>().ok().filter(|_| types.has(Types::INTEGER) && !types.has(Types::FRACTION));
        let flag = text.trim().parse::<bool>().ok().filter(|_| types.has(Types::BOOLEAN));
        Some(number.map(Value::from).or(flag.map(Value::from)).unwrap_or(text.into()))
    }
}
