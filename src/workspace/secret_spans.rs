//! Finds where a document's literal secrets are written.

use std::ops::Range;

use crate::form::embedded::{clues, secrets_in, secrets_near};
use crate::form::secrecy::{self, BLANK, LAST_APPLIED, Under};
use crate::schema::{Schema, Shape};
use crate::yaml::{Document, Node, Path, Segment};

pub fn blanks_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    memchr::memmem::find_iter(text.as_bytes(), BLANK).map(|start| {
        let end = start + BLANK.len();
        let digits =
            text[end..].strip_prefix('-').map_or(0, |rest| rest.bytes().take_while(u8::is_ascii_digit).count());
        start..end + digits + usize::from(digits > 0)
    })
}

/// For a text that does not parse, in which secrets cannot be told from the rest.
pub fn may_hold_secrets(text: &str) -> bool {
    secrecy::mentions_secret(text) || text.contains("stringData") || !secrets_in(text).is_empty()
}

/// Secrets and blanks, in the order of the text. `earlier` is a former state of the document, with its own.
pub fn in_document(
    document: &Document,
    schema: Option<&Schema>,
    earlier: Option<(&Document, Vec<Range<usize>>)>,
) -> Vec<Range<usize>> {
    let (old, old_spans) = earlier.unzip();
    let old_spans = old_spans.unwrap_or_default();
    if old.is_some_and(|old| std::ptr::eq(old, document)) {
        return old_spans;
    }
    let (text, mut clues) = (document.text(), clues(document.text()));
    let spans = secrets_near(text, &clues);
    // An alias, an escape or a tag can stand for any name.
    clues.extend(memchr::memchr3_iter(b'*', b'\\', b'!', text.as_bytes()));
    clues.extend(memchr::memmem::find_iter(text.as_bytes(), "stringData"));
    clues.sort_unstable();
    let mut walk = Walk { document, spans, old_spans, clues };
    if let Some(root) = document.root() {
        walk.visit(
            root,
            old.and_then(Document::root),
            Under::Root,
            &Shape::root(schema, Some(root), &[]),
            Secrecy::None,
        );
    }
    let mut spans = walk.spans;
    let applied = document.get(&Path::of_keys(&["metadata", "annotations", LAST_APPLIED]));
    spans.extend(applied.filter(|_| !spans.is_empty()).map(trimmed_span));
    spans.extend(blanks_in(document.text()));
    outermost(spans)
}

pub fn outermost(mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    spans.sort_by_key(|span| (span.start, usize::MAX - span.end));
    spans.dedup_by(|next, kept| next.start < kept.end);
    spans
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Secrecy {
    None,
    /// A mapping under a secret's name is a reference to one, or its settings.
    Scalars,
    All,
}

struct Walk<'a> {
    document: &'a Document,
    spans: Vec<Range<usize>>,
    old_spans: Vec<Range<usize>>,
    /// Where the text may name a secret, in order.
    clues: Vec<usize>,
}

impl Walk<'_> {
    /// Whether nothing in the node, or in the name above it, can make a secret of a part of it.
    fn is_plain(&self, node: Node, place: Under) -> bool {
        let Range { start, end } = node.value_span();
        ![Under::Root, Under::Key("secretGenerator")].contains(&place)
            && self.clues.get(self.clues.partition_point(|&at| at < start)).is_none_or(|&at| at >= end)
    }

    fn had_none(&self, old: Node) -> bool {
        let Range { start, end } = old.value_span();
        self.old_spans
            .get(self.old_spans.partition_point(|span| span.end <= start))
            .is_none_or(|next| next.start >= end)
    }

    /// `old` stood at the same path in the earlier state.
    fn visit(&mut self, node: Node, old: Option<Node>, place: Under, shape: &Shape, secrecy: Secrecy) {
        let secrecy = if secrecy::is_marked_secret(shape) { Secrecy::All } else { secrecy };
        if let Some(text) = node.text() {
            let is_secret = secrecy == Secrecy::All
                || (secrecy == Secrecy::Scalars && node.as_bool().is_none() && !secrecy::is_file_path(text));
            if (is_secret || text.len() > 30 && text.contains("PRIVATE KEY-----"))
                && !text.is_empty()
                && !node.is_null()
                && !secrecy::is_reference(text)
            {
                self.spans.push(trimmed_span(node));
            }
            return;
        }
        // What an alias stands for is seen at its anchor, and a few aliases can stand for a million values.
        let is_seen =
            node.alias_name().is_some() || old.is_some_and(|old| old.is_shared_with(node) && self.had_none(old));
        if secrecy == Secrecy::None && shape.is_free_form() && (is_seen || self.is_plain(node, place)) {
            return;
        }
        let inner = |segment: &dyn Fn() -> Segment, child| {
            if shape.is_free_form() { Shape::default() } else { shape.child(&segment(), Some(child), &[]) }
        };
        let mut follows_flag = false;
        for (index, item) in node.items().enumerate() {
            let flag = item.text().filter(|text| text.starts_with("--"));
            let own =
                if follows_flag && flag.is_none() && secrecy == Secrecy::None { Secrecy::Scalars } else { secrecy };
            let under = if place == Under::Key("secretGenerator") { place } else { Under::List };
            self.visit(item, old.and_then(|old| old.child(&index.into())), under, &inner(&|| index.into(), item), own);
            follows_flag = flag.is_some_and(|flag| !flag.contains(['=', ' ']) && secrecy::is_secret_name(flag));
        }
        let mut old_members = old.map(Node::members).unwrap_or_default().into_iter();
        for member in node.members() {
            let old = old_members.next().filter(|old| old.key == member.key).map(|old| old.entry.value());
            let (key, value) = (&*member.key, member.entry.value());
            let is_data = secrecy::is_secret_data(node, key)
                || (place == Under::Root && secrecy::is_secret_section(self.document, key));
            let own = match !value.is_map() && secrecy::is_named_secret(node, place, key) {
                _ if secrecy == Secrecy::All || is_data => Secrecy::All,
                true => Secrecy::Scalars,
                false => Secrecy::None,
            };
            self.visit(value, old, Under::Key(key), &inner(&|| key.into(), value), own);
        }
    }
}

/// A block scalar's last line break must stay.
fn trimmed_span(node: Node) -> Range<usize> {
    let span = node.value_span();
    span.start..span.start + node.value_source().trim_end().len()
}
