//! Builds the tree from the parser's events. With `syntax_error`, the only user of granit-parser.
//!
//! Events carry no dashes, colons or anchor positions, so the builder keeps a cursor just past the
//! last thing it placed and finds them by skipping white space and comments. It keeps its own stack,
//! so that it can stop after any event.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use granit_parser::{Chomping, Event, Parser, ScalarKind, ScalarStyle, Span, StrInput, StructureStyle, Tag};

use super::tree::{Anchor, Content, Placed, PlacedEntry, Style};
use super::{Dialect, SyntaxError, lines};

pub const MAX_DEPTH: usize = 200;
/// How many nodes the aliases of one document may stand for.
pub const MAX_EXPANDED_NODES: usize = 1_000_000;

/// The root, unless the document is empty.
pub(super) type Tree = (Option<Placed>, Vec<Anchor>);

pub(super) struct Builder<'a> {
    text: &'a str,
    /// What errors are explained by.
    real_text: &'a str,
    parser: Parser<'a, StrInput<'a>>,
    pub cursor: usize,
    /// How deep in its document the text stands.
    base_depth: usize,
    /// The collections that have started and not ended, the outermost first, and all their entries so far.
    open: Vec<Collection>,
    entries: Vec<PlacedEntry>,
    root: Option<Placed>,
    open_bracket: Option<usize>,
    anchors: Vec<Anchor>,
    /// By the parser's anchor id.
    finished: HashMap<usize, Finished>,
    /// These three count an alias as the nodes that it stands for.
    nodes: usize,
    expanded: usize,
    deepest: usize,
}

/// What is known of a node before its content.
struct Head {
    /// Of its anchor or tag.
    start: Option<usize>,
    tag: Option<Arc<str>>,
    /// The parser's id for it, and its index among ours.
    anchor: Option<(usize, usize)>,
    nodes_before: usize,
    deepest_before: usize,
}

struct Collection {
    head: Head,
    start: usize,
    is_map: bool,
    is_flow: bool,
    is_bracketed: bool,
    outer_bracket: Option<usize>,
    first_entry: usize,
    /// The entry that is being read, as far as it is known.
    at: usize,
    key: Option<Placed>,
    mark: Option<usize>,
}

/// An anchored node that has ended, so that aliases may name it.
struct Finished {
    index: usize,
    nodes: usize,
    height: usize,
}

fn bytes(span: &Span) -> Range<usize> {
    span.byte_range().expect("string input has byte offsets")
}

impl<'a> Builder<'a> {
    pub fn new(text: &'a str, dialect: Dialect, base_depth: usize) -> Result<Self, SyntaxError> {
        if let Some(error) = SyntaxError::of_control_character(text) {
            return Err(error);
        }
        let options = granit_parser::options! {
            block_scalar_eof_without_line_feed: dialect == Dialect::Deckhand,
            emit_comments: false,
        };
        Ok(Self {
            text,
            real_text: text,
            parser: Parser::new_from_str_with_options(text, options),
            cursor: 0,
            base_depth,
            open: Vec::new(),
            entries: Vec::new(),
            root: None,
            open_bracket: None,
            anchors: Vec::new(),
            finished: HashMap::new(),
            nodes: 0,
            expanded: 0,
            deepest: 0,
        })
    }

    /// For a text that has parts of the real one blotted out.
    pub fn standing_for(self, real_text: &'a str) -> Self {
        Self { real_text, ..self }
    }

    /// Reads up to so many events, and gives the tree if they were the last.
    pub fn advance(&mut self, events: usize) -> Result<Option<Tree>, SyntaxError> {
        for _ in 0..events {
            let next = self.parser.next_event().expect("building stops at the end of the stream");
            let (event, span) = next
                .as_ref()
                .map_err(|error| SyntaxError::explain(error, self.real_text, self.cursor, self.open_bracket))?;
            match event {
                Event::StreamEnd { .. } => {
                    return Ok(Some((self.root.take().filter(|root| root.len > 0), std::mem::take(&mut self.anchors))));
                }
                Event::DocumentStart { .. } if self.root.is_some() => {
                    let message = "A second document starts here, without a `---` line.";
                    return Err(SyntaxError::new(bytes(span).start, message));
                }
                Event::DocumentStart { explicit, .. } => self.cursor = if *explicit { bytes(span).end } else { 0 },
                Event::Scalar { value, style, .. } => {
                    let head = self.head(event, span);
                    let (range, content) = self.scalar(value, *style, span);
                    self.place(head, range, content)?;
                }
                Event::Alias { anchor_id, .. } => {
                    let head = self.head(event, span);
                    let content = self.alias(*anchor_id, bytes(span).start, self.depth())?;
                    self.place(head, bytes(span), content)?;
                }
                Event::MappingStart { style, .. } | Event::SequenceStart { style, .. } => {
                    let head = self.head(event, span);
                    self.start_collection(head, matches!(event, Event::MappingStart { .. }), *style, span)?;
                }
                Event::MappingEnd { .. } | Event::SequenceEnd { .. } => self.end_collection()?,
                _ => {}
            }
        }
        Ok(None)
    }

    fn depth(&self) -> usize {
        self.base_depth + self.open.len()
    }

    /// Steps over this punctuation if it comes next, and says where it stands.
    fn take(&mut self, mark: u8) -> Option<usize> {
        let at = lines::skip_trivia(self.text, self.cursor);
        (self.text.as_bytes().get(at) == Some(&mark)).then(|| {
            self.cursor = at + 1;
            at
        })
    }

    /// Steps over a node's anchor and tag. Gives where the first starts, and the anchor's token.
    fn properties(&mut self, anchored: bool, span: &Span) -> (Option<usize>, Option<Range<usize>>) {
        let mut tag = span.tag_span().map(|tag| bytes(&tag));
        let (mut start, mut anchor) = (None, None);
        loop {
            let at = lines::skip_trivia(self.text, self.cursor);
            if let Some(tag) = tag.take_if(|tag| tag.start == at) {
                self.cursor = tag.end;
            } else if anchored && anchor.is_none() && self.text[at..].starts_with('&') {
                let length = self.text[at..].find([' ', '\t', '\r', '\n', ',', '[', ']', '{', '}']);
                self.cursor = length.map_or(self.text.len(), |length| at + length);
                anchor = Some(at..self.cursor);
            } else {
                return (start, anchor);
            }
            start.get_or_insert(at);
        }
    }

    fn take_comma(&mut self) {
        if self.open.last().is_some_and(|parent| parent.is_bracketed && self.entries.len() > parent.first_entry) {
            self.take(b',');
        }
    }

    /// Steps over the comma, dash or `?` with which an entry starts, if the next node starts one.
    fn start_entry(&mut self) {
        let Some(&Collection { is_map, is_flow, key: None, .. }) = self.open.last() else { return };
        self.take_comma();
        let at = lines::skip_trivia(self.text, self.cursor);
        if is_map {
            self.cursor = at + usize::from(self.is_explicit_key(at));
        }
        let dash = if is_map || is_flow { None } else { self.take(b'-') };
        if let Some(parent) = self.open.last_mut() {
            (parent.at, parent.mark) = (at, dash);
        }
    }

    fn is_explicit_key(&self, at: usize) -> bool {
        self.text.as_bytes().get(at) == Some(&b'?') && lines::has_marker(self.text, at, "?")
    }

    fn head(&mut self, event: &Event, span: &Span) -> Head {
        self.start_entry();
        let (id, tag, depth) = (event.anchor_id(), event.tag().map(tag_name), self.depth());
        let (start, token) =
            if id.is_some() || tag.is_some() { self.properties(id.is_some(), span) } else { (None, None) };
        // Reserved now, so that anchors stay in the order of the text.
        let index = token.map(|token| {
            let node = Placed { at: 0, lead: 0, len: 0, tag: None, content: Content::Alias(0) };
            let name = self.text[token.start + 1..token.end].into();
            self.anchors.push(Anchor { name, token, node, aliases: Vec::new() });
            self.anchors.len() - 1
        });
        self.nodes += 1;
        let deepest_before = std::mem::replace(&mut self.deepest, depth);
        Head { start, tag, anchor: id.zip(index), nodes_before: self.nodes - 1, deepest_before }
    }

    /// Gives a node that has ended to its parent.
    fn place(&mut self, head: Head, range: Range<usize>, content: Content) -> Result<(), SyntaxError> {
        self.cursor = range.end;
        let start = head.start.unwrap_or(range.start);
        let (lead, len) = ((range.start - start) as u32, (range.end - start) as u32);
        let mut node = Placed { at: start as u32, lead, len, tag: head.tag, content };
        if let Some((id, index)) = head.anchor {
            self.anchors[index].node = node.clone();
            let (nodes, height) = (self.nodes - head.nodes_before, self.deepest - self.depth());
            self.finished.insert(id, Finished { index, nodes, height });
        }
        self.deepest = self.deepest.max(head.deepest_before);
        let Some(parent) = self.open.last_mut() else {
            self.root = Some(node);
            return Ok(());
        };
        let (origin, at) = (parent.head.start.unwrap_or(parent.start), parent.at);
        node.at = start.wrapping_sub(origin) as u32;
        if parent.is_map && parent.key.is_none() {
            return self.place_key(at, node);
        }
        let mark = parent.mark.map(|mark| (mark + 1 - origin) as u32);
        self.entries.push(PlacedEntry { at: (at - origin) as u32, mark, key: parent.key.take(), value: node });
        Ok(())
    }

    fn place_key(&mut self, at: usize, key: Placed) -> Result<(), SyntaxError> {
        let target = if let Content::Alias(anchor) = key.content { &self.anchors[anchor].node } else { &key };
        if matches!(target.content, Content::Collection { .. }) {
            return Err(SyntaxError::new(at, "A key must be text, and this one is a list or a mapping.")
                .with_hint("If the brackets are part of the text, put it in quotes."));
        }
        // After `? key`, a colon may as well belong to another entry.
        let is_own = !self.is_explicit_key(at) || self.open_bracket.is_some() || {
            let next = lines::skip_trivia(self.text, self.cursor);
            lines::has_marker(self.text, next, ":") && lines::column(self.text, next) == lines::column(self.text, at)
        };
        let colon = if is_own { self.take(b':') } else { None };
        if let Some(parent) = self.open.last_mut() {
            (parent.key, parent.mark) = (Some(key), colon);
        }
        Ok(())
    }

    fn scalar(&self, value: &str, style: ScalarStyle, span: &Span) -> (Range<usize>, Content) {
        let range = bytes(span);
        let (range, style) = match (style.kind(), style.block_syntax()) {
            (_, Some(syntax)) => {
                let header = syntax.header_byte_range(span).expect("string input has byte offsets");
                let indent = syntax.content_indent;
                // Blank lines at the end belong to the scalar only if its header keeps them.
                let body = lines::from(self.text, lines::next(self.text, header.end))
                    .take_while(|line| line.start < range.end);
                let content = body.filter(|line| {
                    let line = &self.text[line.clone()];
                    let is_inside =
                        !value.is_empty() && lines::indent(line) >= indent as usize && line.len() > indent as usize;
                    is_inside || (syntax.chomping == Chomping::Keep && lines::is_blank(line))
                });
                (header.start..content.last().map_or(header.end, |line| line.end), Style::Block { indent })
            }
            (ScalarKind::SingleQuoted, _) => (range, Style::Single),
            (ScalarKind::DoubleQuoted, _) => (range, Style::Double),
            _ if style.is_omitted() || value.is_empty() => {
                return (self.cursor..self.cursor, Content::Scalar(None, Style::Omitted));
            }
            _ => (range, Style::Plain),
        };
        let is_as_written = style.inside_quotes(&self.text[range.clone()]) == value;
        (range, Content::Scalar((!is_as_written).then(|| value.into()), style))
    }

    fn alias(&mut self, id: usize, at: usize, depth: usize) -> Result<Content, SyntaxError> {
        let Some(anchor) = self.finished.get(&id) else {
            return Err(SyntaxError::new(at, "This alias stands inside its own anchor, so the value would never end."));
        };
        self.nodes += anchor.nodes;
        self.expanded += anchor.nodes;
        self.deepest = depth + anchor.height;
        if self.expanded > MAX_EXPANDED_NODES {
            return Err(SyntaxError::new(
                at,
                format!("The aliases expand to more than {MAX_EXPANDED_NODES} values, which is the limit."),
            ));
        }
        if self.deepest > MAX_DEPTH {
            return Err(SyntaxError::too_deep(at));
        }
        self.anchors[anchor.index].aliases.push(at);
        Ok(Content::Alias(anchor.index))
    }

    fn start_collection(
        &mut self,
        head: Head,
        is_map: bool,
        style: StructureStyle,
        span: &Span,
    ) -> Result<(), SyntaxError> {
        let start = lines::skip_trivia(self.text, self.cursor);
        self.deepest = self.depth() + 1;
        if self.deepest > MAX_DEPTH {
            return Err(SyntaxError::too_deep(start));
        }
        let is_flow = style == StructureStyle::Flow;
        // `[a: 1]` holds a mapping with no braces.
        let is_bracketed = is_flow && !span.is_empty() && self.take(if is_map { b'{' } else { b'[' }).is_some();
        let (outer_bracket, first_entry) = (self.open_bracket, self.entries.len());
        self.open_bracket = is_bracketed.then_some(start).or(outer_bracket);
        self.open.push(Collection {
            head,
            start,
            is_map,
            is_flow,
            is_bracketed,
            outer_bracket,
            first_entry,
            at: start,
            key: None,
            mark: None,
        });
        Ok(())
    }

    fn end_collection(&mut self) -> Result<(), SyntaxError> {
        self.take_comma();
        let Collection { head, start, is_map, is_flow, is_bracketed, outer_bracket, first_entry, .. } =
            self.open.pop().expect("the parser ends only what it has started");
        self.open_bracket = outer_bracket;
        if is_bracketed {
            self.take(if is_map { b'}' } else { b']' });
        }
        let entries = self.entries.split_off(first_entry).into();
        self.place(head, start..self.cursor.max(start), Content::Collection { is_map, is_flow, entries })
    }
}

/// YAML's own tags as `!!name`, whatever handle spells them.
fn tag_name(tag: &Tag) -> Arc<str> {
    match tag.suffix_in_namespace("tag:yaml.org,2002:") {
        Some(name) => format!("!!{name}").into(),
        None => format!("{}{}", tag.handle(), tag.suffix()).into(),
    }
}
