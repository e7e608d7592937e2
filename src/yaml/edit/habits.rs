//! How the text around a place is written, so that new text looks like it.

use super::render::needs_quotes;
use crate::yaml::tree::Style;
use crate::yaml::{Document, Entry, Node, lines};

/// Bounds the search, so that an edit costs the same in a large file.
const SAMPLE: usize = 400;

#[derive(Clone, Copy)]
pub struct Habits {
    /// How much further a nested mapping is indented than its key.
    pub step: usize,
    /// How much further a list's dashes are indented than its key.
    pub list_step: usize,
    /// From a dash to its item.
    pub dash_width: usize,
    /// For strings that need quotes.
    pub quote: Style,
    /// For strings and keys that need none.
    pub value_style: Style,
    pub key_style: Style,
    pub is_json: bool,
}

impl Habits {
    /// The habits of `near`, and where it shows none those of the collections around it.
    pub fn around(document: &Document, near: Option<Node>) -> Self {
        let mut seen = Seen::default();
        let outer = near.map(|node| document.entries_at(node.start)).unwrap_or_default();
        for collection in near.into_iter().chain(outer.iter().rev().map(|entry| entry.parent)) {
            seen.budget = SAMPLE;
            seen.look_at(collection);
        }
        let is_json = document.is_json();
        let siblings = || near.into_iter().flat_map(Node::entries).take(SAMPLE);
        let chosen = |style: Style| if is_json { Style::Double } else { style };
        let step = seen.step.unwrap_or(2);
        Self {
            step,
            list_step: seen.list_step.unwrap_or(step),
            dash_width: seen.dash_width.unwrap_or(2),
            quote: chosen(seen.quote.unwrap_or(Style::Double)),
            value_style: chosen(style_by_choice(siblings().map(Entry::value))),
            key_style: chosen(style_by_choice(siblings().filter_map(Entry::key))),
            is_json,
        }
    }
}

/// The quotes that all of these strings have though they could do without, else none.
fn style_by_choice<'a>(nodes: impl Iterator<Item = Node<'a>>) -> Style {
    let free = nodes.filter(|node| node.as_str().is_some_and(|text| !needs_quotes(text, true)));
    let mut styles = free.filter_map(Node::style);
    let first = styles.next().filter(|style| matches!(style, Style::Single | Style::Double));
    first.filter(|_| styles.all(|style| style != Style::Plain)).unwrap_or(Style::Plain)
}

#[derive(Default)]
struct Seen {
    budget: usize,
    step: Option<usize>,
    list_step: Option<usize>,
    dash_width: Option<usize>,
    quote: Option<Style>,
}

impl Seen {
    fn look_at(&mut self, collection: Node) {
        let text = &collection.document.text;
        for entry in collection.entries() {
            let Some(budget) = self.budget.checked_sub(1) else { return };
            self.budget = budget;
            let value = entry.value();
            self.quote = self.quote.or(value.style().filter(|style| matches!(style, Style::Single | Style::Double)));
            if collection.is_block_collection() {
                let further = || lines::column(text, value.content_span().start).checked_sub(entry.column());
                let on_dash_line =
                    value.placed.len > 0 && value.placed.lead == 0 && !lines::begins_line(text, value.start);
                match (collection.is_map(), value.is_block_collection(), value.is_map()) {
                    (true, true, true) => self.step = self.step.or_else(further),
                    (true, true, false) => self.list_step = self.list_step.or_else(further),
                    (false, ..) if on_dash_line => self.dash_width = self.dash_width.or_else(further),
                    _ => {}
                }
            }
            self.look_at(value);
        }
    }
}
