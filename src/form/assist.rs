//! Completion and help for the text pane, from the same shapes as the form.

use std::ops::Range;

use serde::Serialize;
use serde_json::json;

use super::{Form, FormState, display, labels};
use crate::schema::{Schema, Types};
use crate::yaml::{Document, Node, Path, Segment, Source, Splice};

/// Stands in for the word being typed, so that the parser says where the caret is.
const PROBE: &str = "formworkprobe";

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Completion {
    pub label: String,
    /// What replaces the word.
    pub text: String,
    pub detail: String,
    pub help: String,
}

/// The word at `offset`, and the keys or values that may stand there.
pub fn complete(source: &Source, offset: usize, schema: Option<&Schema>) -> (Range<usize>, Vec<Completion>) {
    let text = source.text();
    let is_outside = |mark: char| !(mark.is_alphanumeric() || "-_./$".contains(mark));
    let start = text[..offset].trim_end_matches(|mark| !is_outside(mark)).len();
    let word = start..text[offset..].find(is_outside).map_or(text.len(), |length| offset + length);
    let has_colon = text[word.end..].starts_with(':');
    // A probe where it cannot stand would break the text, which is slow to find out.
    let lead = text[..word.start].trim_end_matches([' ', '\t', '"', '\'']);
    let starts_line = lead.is_empty() || lead.ends_with(['\n', '\r', '\u{feff}']);
    let may_be_key = starts_line || lead.ends_with(['-', '{', ',']);
    let may_be_value = !has_colon && (!starts_line || lead.trim_end().ends_with([':', '[', ',']));
    let probed = |is_possible: bool, ending: &str| {
        is_possible.then_some(())?;
        let source = source.spliced(&Splice { range: word.clone(), text: format!("{PROBE}{ending}") });
        let (index, path) = source.place_at(word.start + 1);
        Some((source.document(index).filter(|document| document.error().is_none())?.clone(), path))
    };
    let state = FormState::default();
    let mut found = Vec::new();
    if let Some((document, path)) =
        probed(may_be_value, "").filter(|(document, path)| document.get(path).and_then(Node::text) == Some(PROBE))
    {
        found.extend(values(Form { document: &document, schema, knowledge: &() }, &path, &state));
    }
    let is_probe = |path: &Path| path.last().and_then(Segment::as_key) == Some(PROBE);
    if let Some((document, path)) =
        probed(may_be_key, if has_colon { "" } else { ": " }).filter(|(_, path)| is_probe(path))
    {
        let form = Form { document: &document, schema, knowledge: &() };
        let shape = form.shape_at(&path.parent(), &state);
        found.extend(form.offers(&state, &path.parent(), "").into_iter().map(|offer| {
            let types = shape.child(&offer.key.as_str().into(), None, &[]).likely_types();
            let ending = match types.is_only(Types::COLLECTION) {
                _ if has_colon => "",
                true => ":",
                false => ": ",
            };
            let detail = if shape.requires(&offer.key) { "required".into() } else { describe(types) };
            Completion {
                text: spelling(&offer.key.as_str().into()) + ending,
                label: offer.key,
                detail,
                help: offer.help,
            }
        }));
    }
    (word, found)
}

fn values(form: Form, path: &Path, state: &FormState) -> Vec<Completion> {
    let shape = form.shape_at(path, state);
    let flags = [json!(true), json!(false)];
    let options = match shape.options() {
        options if !options.is_empty() => options,
        _ if shape.types().is_only(Types::BOOLEAN) => flags.iter().collect(),
        _ => shape.examples(),
    };
    let scalars = options
        .into_iter()
        .filter(|option| !option.is_array() && !option.is_object() && !display(option).contains('\n'));
    let completion = |option| Completion {
        label: display(option),
        text: spelling(option),
        detail: if shape.get("default") == Some(option) { "default".into() } else { String::new() },
        help: String::new(),
    };
    scalars.map(completion).collect()
}

/// Quoted where YAML would read it as something else.
fn spelling(value: &serde_json::Value) -> String {
    Document::of(value).text().trim_end().into()
}

fn describe(types: Types) -> String {
    if types == Types::ANY { String::new() } else { types.describe() }
}

impl Form<'_> {
    /// What the schema says of a place: its type and default, and then its help.
    pub fn explain(self, path: &Path, state: &FormState) -> Option<(String, String)> {
        let shape = Some(self.shape_at(path, state)).filter(|shape| !shape.is_free_form())?;
        let options: Vec<_> = shape.options().into_iter().map(display).collect();
        let values =
            if (1..=8).contains(&options.len()) { options.join(" | ") } else { describe(shape.likely_types()) };
        let default =
            shape.get("default").map_or(String::new(), |default| format!(", by default {}", display(default)));
        Some((format!("{}: {values}{default}", path.last()?), labels::help(&shape).unwrap_or_default()))
    }
}
