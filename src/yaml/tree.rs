//! One document as a tree with spans.
//!
//! Stored offsets are relative to the parent, so an edit shares every subtree that it leaves alone.
//! [`Node`] and [`Entry`] are cursors that add the offsets up. Their smallest steps are marked for
//! inlining, since the page is optimised for size and would make a call of each.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::{Dialect, Path, Scalar, Segment, SyntaxError};

#[derive(Debug, Default)]
pub struct Document {
    pub(super) text: String,
    pub(super) root: Option<Placed>,
    pub(super) anchors: Vec<Anchor>,
    pub(super) dialect: Dialect,
    pub(super) error: Option<SyntaxError>,
}

#[derive(Debug)]
pub(super) struct Anchor {
    pub name: String,
    /// The `&name` token.
    pub token: Range<usize>,
    /// Placed relative to the document.
    pub node: Placed,
    /// Where each of its aliases starts.
    pub aliases: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Placed {
    /// From the parent's start to this node's, which is its anchor or tag if it has one.
    pub at: u32,
    /// From this node's start to its content.
    pub lead: u32,
    pub len: u32,
    pub tag: Option<Arc<str>>,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    /// With its text, unless that is what is written, as it is for most.
    Scalar(Option<Arc<str>>, Style),
    Alias(usize),
    Collection {
        is_map: bool,
        is_flow: bool,
        entries: Arc<[PlacedEntry]>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    Omitted,
    Plain,
    Single,
    Double,
    Block { indent: u32 },
}

impl Style {
    #[inline(always)]
    pub fn inside_quotes(self, written: &str) -> &str {
        let quotes = usize::from(matches!(self, Self::Single | Self::Double));
        written.get(quotes..written.len().wrapping_sub(quotes)).unwrap_or_default()
    }
}

/// Offsets count from the collection's start.
#[derive(Clone, Debug)]
pub(super) struct PlacedEntry {
    /// The dash, the `?` or the key.
    pub at: u32,
    /// Just past the dash or colon.
    pub mark: Option<u32>,
    pub key: Option<Placed>,
    pub value: Placed,
}

impl PlacedEntry {
    pub fn shifted(mut self, by: isize) -> Self {
        let offsets = [
            Some(&mut self.at),
            self.mark.as_mut(),
            self.key.as_mut().map(|key| &mut key.at),
            Some(&mut self.value.at),
        ];
        for offset in offsets.into_iter().flatten() {
            *offset = offset.wrapping_add_signed(by as i32);
        }
        self
    }
}

impl Document {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    pub fn error(&self) -> Option<&SyntaxError> {
        self.error.as_ref()
    }

    /// None if the document is empty or does not parse.
    pub fn root(&self) -> Option<Node<'_>> {
        Some(Node::new(self, self.root.as_ref()?, 0))
    }

    pub fn is_empty(&self) -> bool {
        self.root.is_none() && self.error.is_none()
    }

    pub fn get(&self, path: &[Segment]) -> Option<Node<'_>> {
        path.iter().try_fold(self.root()?, |node, segment| node.child(segment))
    }

    pub fn str_at(&self, keys: &[&str]) -> Option<&str> {
        keys.iter().try_fold(self.root()?, |node, key| node.get(key))?.as_str()
    }

    pub fn to_json(&self) -> Value {
        self.root().map_or(Value::Null, Node::to_json)
    }

    /// Reads a JSON Pointer. In a list, a token is an index and `-` is the place after the last item.
    pub fn path_of(&self, pointer: &str) -> Option<Path> {
        let mut node = self.root();
        let segments = Path::pointer_tokens(pointer)?.map(|token| {
            let segment = match node.filter(|node| node.is_list()) {
                Some(list) if token == "-" => Segment::Index(list.count()),
                Some(_) => token.parse().map_or(Segment::Key(token), Segment::Index),
                // A key is found as it is written too: `on` is read as `true`.
                None => {
                    let is_written = |entry: &Entry| entry.key().and_then(Node::text) == Some(&token);
                    let written = node
                        .filter(|map| map.get(&token).is_none())
                        .and_then(|map| map.members().into_iter().map(|member| member.entry).find(is_written));
                    written.map_or(Segment::Key(token), Entry::segment)
                }
            };
            node = node.and_then(|node| node.child(&segment));
            segment
        });
        Some(segments.collect())
    }

    /// The entries that start at or before `offset`, from the root's inwards.
    pub(super) fn entries_at(&self, offset: usize) -> Vec<Entry<'_>> {
        let mut chain = Vec::new();
        let mut node = self.root();
        while let Some(entry) = node.and_then(|node| node.entry_at(offset)) {
            chain.push(entry);
            node = Some(entry.value());
        }
        chain
    }

    /// The path of what is written at `offset`.
    pub fn path_at(&self, offset: usize) -> Path {
        let chain = self.entries_at(offset);
        chain.iter().take_while(|entry| !entry.is_merge()).map(|entry| entry.segment()).collect()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    pub(super) document: &'a Document,
    pub(super) placed: &'a Placed,
    pub(super) start: usize,
}

impl<'a> Node<'a> {
    #[inline(always)]
    pub(super) fn new(document: &'a Document, placed: &'a Placed, parent_start: usize) -> Self {
        Self { document, placed, start: parent_start + placed.at as usize }
    }

    /// Anchor and tag included.
    #[inline(always)]
    pub(super) fn span(self) -> Range<usize> {
        self.start..self.start + self.placed.len as usize
    }

    #[inline(always)]
    pub(super) fn content_span(self) -> Range<usize> {
        self.start + self.placed.lead as usize..self.span().end
    }

    /// The node as it is written, quotes included.
    pub fn source(self) -> &'a str {
        &self.document.text[self.content_span()]
    }

    /// Where its value is written in the document, which for an alias is at its anchor.
    pub fn value_span(self) -> Range<usize> {
        self.resolved().content_span()
    }

    pub fn value_source(self) -> &'a str {
        self.resolved().source()
    }

    pub(super) fn anchor(self) -> Option<&'a Anchor> {
        let properties = self.start..self.content_span().start;
        let anchors = &self.document.anchors;
        let first = anchors.partition_point(|anchor| anchor.token.start < properties.start);
        anchors.get(first).filter(|anchor| properties.contains(&anchor.token.start))
    }

    #[inline(always)]
    pub(super) fn aliased(self) -> Option<&'a Anchor> {
        match self.placed.content {
            Content::Alias(anchor) => Some(&self.document.anchors[anchor]),
            _ => None,
        }
    }

    /// The anchor's name, if this node is an alias.
    pub fn alias_name(self) -> Option<&'a str> {
        Some(&self.aliased()?.name)
    }

    /// The other places that take their value from this node.
    pub fn shared_with(self) -> Vec<Path> {
        let aliases = self.anchor().map_or(&[][..], |anchor| &anchor.aliases);
        aliases.iter().map(|&at| self.document.path_at(at)).collect()
    }

    #[inline(always)]
    pub(super) fn resolved(self) -> Self {
        self.aliased().map_or(self, |anchor| Self::new(self.document, &anchor.node, 0))
    }

    pub fn is_map(self) -> bool {
        matches!(self.resolved().placed.content, Content::Collection { is_map: true, .. })
    }

    pub fn is_list(self) -> bool {
        matches!(self.resolved().placed.content, Content::Collection { is_map: false, .. })
    }

    pub fn is_collection(self) -> bool {
        matches!(self.resolved().placed.content, Content::Collection { .. })
    }

    pub fn is_null(self) -> bool {
        self.scalar() == Some(Scalar::Null)
    }

    pub(super) fn is_flow(self) -> bool {
        matches!(self.placed.content, Content::Collection { is_flow: true, .. })
    }

    pub(super) fn is_block_collection(self) -> bool {
        matches!(self.placed.content, Content::Collection { is_flow: false, .. })
    }

    #[inline(always)]
    pub(super) fn style(self) -> Option<Style> {
        match self.placed.content {
            Content::Scalar(_, style) => Some(style),
            _ => None,
        }
    }

    /// A scalar's text before the dialect gives it a type: `0644`, not 420.
    pub fn text(self) -> Option<&'a str> {
        let node = self.resolved();
        match &node.placed.content {
            Content::Scalar(Some(text), _) => Some(text),
            Content::Scalar(None, Style::Omitted) => Some(""),
            Content::Scalar(None, style) => Some(style.inside_quotes(node.source())),
            _ => None,
        }
    }

    pub fn scalar(self) -> Option<Scalar<'a>> {
        let node = self.resolved();
        let (text, style) = (node.text()?, node.style()?);
        let read = || self.document.dialect.read(text);
        Some(match node.placed.tag.as_deref() {
            None if matches!(style, Style::Plain | Style::Omitted) => read(),
            Some("!!int" | "!!bool" | "!!null" | "!!float") => match read() {
                Scalar::String(_) => Scalar::Refused(text),
                typed => typed,
            },
            Some("!!binary") => match BASE64_STANDARD.decode(text.split_whitespace().collect::<String>()) {
                Ok(bytes) => Scalar::String(String::from_utf8_lossy(&bytes).into_owned().into()),
                Err(_) => Scalar::Refused(text),
            },
            _ => Scalar::String(Cow::Borrowed(text)),
        })
    }

    pub fn as_str(self) -> Option<&'a str> {
        match self.scalar()? {
            Scalar::String(Cow::Borrowed(text)) => Some(text),
            _ => None,
        }
    }

    pub fn as_int(self) -> Option<i64> {
        match self.scalar()? {
            Scalar::Int(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_bool(self) -> Option<bool> {
        match self.scalar()? {
            Scalar::Bool(value) => Some(value),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn placed_entries(self) -> &'a [PlacedEntry] {
        match &self.placed.content {
            Content::Collection { entries, .. } => entries,
            _ => &[],
        }
    }

    /// How many items or keys are written in a collection.
    pub fn count(self) -> usize {
        self.resolved().placed_entries().len()
    }

    /// The entries as written here: duplicates and `<<` included, and none for an alias.
    pub(super) fn entries(self) -> impl DoubleEndedIterator<Item = Entry<'a>> + ExactSizeIterator {
        (0..self.placed_entries().len()).map(move |index| self.entry(index))
    }

    #[inline(always)]
    pub(super) fn entry(self, index: usize) -> Entry<'a> {
        Entry { parent: self, index }
    }

    fn entry_at(self, offset: usize) -> Option<Entry<'a>> {
        let following = self.placed_entries().partition_point(|entry| self.start + entry.at as usize <= offset);
        Some(self.entry(following.checked_sub(1)?))
    }

    /// A list's items, and nothing for any other node.
    pub fn items(self) -> impl DoubleEndedIterator<Item = Node<'a>> + ExactSizeIterator {
        let list = self.resolved();
        (0..if list.is_list() { list.count() } else { 0 }).map(move |index| list.entry(index).value())
    }

    /// The entry that gives this collection its value at `segment`.
    pub fn child_entry(self, segment: &Segment) -> Option<Entry<'a>> {
        match segment {
            Segment::Key(key) => Some(self.member(key)?.entry),
            Segment::Index(index) => (self.is_list() && *index < self.count()).then(|| self.resolved().entry(*index)),
        }
    }

    pub fn child(self, segment: &Segment) -> Option<Node<'a>> {
        Some(self.child_entry(segment)?.value())
    }

    pub fn get(self, key: &str) -> Option<Node<'a>> {
        Some(self.member(key)?.entry.value())
    }

    pub fn to_json(self) -> Value {
        match self.scalar() {
            Some(scalar) => scalar.to_json(),
            None if self.is_list() => self.items().map(Node::to_json).collect(),
            None => self.members().into_iter().map(|member| (member.key, member.entry.value().to_json())).collect(),
        }
    }

    /// Whether both are known to be the same without looking inside.
    pub fn is_shared_with(self, other: Node<'_>) -> bool {
        self.placed.tag == other.placed.tag
            && match (&self.placed.content, &other.placed.content) {
                (Content::Scalar(_, own), Content::Scalar(_, theirs)) => own == theirs && self.text() == other.text(),
                (Content::Collection { entries: a, .. }, Content::Collection { entries: b, .. }) => {
                    !a.is_empty() && Arc::ptr_eq(a, b)
                }
                _ => false,
            }
    }
}

/// A key with its value, or a list's item.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    pub(super) parent: Node<'a>,
    pub(super) index: usize,
}

impl<'a> Entry<'a> {
    #[inline(always)]
    fn placed(self) -> &'a PlacedEntry {
        &self.parent.placed_entries()[self.index]
    }

    #[inline(always)]
    pub fn key(self) -> Option<Node<'a>> {
        Some(Node::new(self.parent.document, self.placed().key.as_ref()?, self.parent.start))
    }

    #[inline(always)]
    pub fn value(self) -> Node<'a> {
        Node::new(self.parent.document, &self.placed().value, self.parent.start)
    }

    pub(super) fn span(self) -> Range<usize> {
        self.parent.start + self.placed().at as usize..self.value().span().end
    }

    pub(super) fn mark(self) -> Option<usize> {
        Some(self.parent.start + self.placed().mark? as usize)
    }

    pub(super) fn column(self) -> usize {
        super::lines::column(&self.parent.document.text, self.span().start)
    }

    pub(super) fn segment(self) -> Segment {
        self.name().map_or(Segment::Index(self.index), |name| Segment::Key(name.into_owned()))
    }
}
