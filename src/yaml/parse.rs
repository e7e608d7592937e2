//! Builds the tree from the parser's events. With `syntax_error`, the only user of granit-parser.
//!
//! Events carry no dashes, colons or anchor positions, so the builder keeps a cursor just past the
//! last thing it placed and finds them by skipping white space and comments.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use granit_parser::{Chomping, Event, Parser, ScalarKind, ScalarStyle, Span, StrInput, StructureStyle, Tag};

use super::tree::{Anchor, Content, Placed, PlacedEntry, Style};
use super::{Dialect, Document, Node, SyntaxError, lines};

pub const MAX_DEPTH: usize = 200;
/// How many nodes the aliases of one document may stand for.
pub const MAX_EXPANDED_NODES: usize = 1_000_000;

impl Document {
    /// Reads the text of one document. What does not parse is kept, with its error.
    pub(super) fn parse(text: String) -> Self {
        let document = Self::parse_as(text, Dialect::Kubernetes).with_dialect();
        if document.depends_on_final_break() { Self::parse_as(document.text, Dialect::Deckhand) } else { document }
    }

    fn parse_as(text: String, dialect: Dialect) -> Self {
        match build(&text, dialect, 0) {
            Ok((root, anchors)) => Self { text, root, anchors, dialect, error: None },
            Err(error) => Self { text, error: Some(error), ..Self::default() },
        }
    }

    pub(super) fn depends_on_final_break(&self) -> bool {
        self.dialect == Dialect::Deckhand && self.unterminated_block().is_some()
    }

    /// A block scalar that ends a file with no final line break. Readers differ on it: kubectl
    /// supplies the break, and PyYAML leaves it out of the value.
    pub(super) fn unterminated_block(&self) -> Option<Node<'_>> {
        let last = self.entries_at(self.text.len()).last()?.value();
        let header = last.source().split([' ', '\t', '\r', '\n']).next()?;
        let is_block = matches!(last.style()?, Style::Block { .. });
        (is_block && last.span().end == self.text.len() && !header.contains('-')).then_some(last)
    }

    /// Deckhand's documents name a `schema` where Kubernetes' name an `apiVersion`.
    pub(super) fn with_dialect(mut self) -> Self {
        let is_deckhand = self.str_at(&["apiVersion"]).is_none()
            && self.str_at(&["schema"]).is_some_and(|schema| {
                matches!(schema.split('/').collect::<Vec<_>>()[..], [_, _, version] if version.starts_with('v'))
            });
        self.dialect = if is_deckhand { Dialect::Deckhand } else { Dialect::Kubernetes };
        self
    }
}

/// `depth` is how deep in its document the text stands.
pub(super) fn build(text: &str, dialect: Dialect, depth: usize) -> Result<(Option<Placed>, Vec<Anchor>), SyntaxError> {
    if let Some(error) = SyntaxError::of_control_character(text) {
        return Err(error);
    }
    let options = granit_parser::options! {
        block_scalar_eof_without_line_feed: dialect == Dialect::Deckhand,
        emit_comments: false,
    };
    let mut builder = Builder {
        text,
        parser: Parser::new_from_str_with_options(text, options),
        cursor: 0,
        open_bracket: None,
        anchors: Vec::new(),
        finished: HashMap::new(),
        nodes: 0,
        expanded: 0,
        deepest: 0,
    };
    let mut root = None;
    loop {
        match builder.next()? {
            (Event::StreamEnd { .. }, _) => break,
            (Event::DocumentStart { explicit, .. }, span) => {
                if root.is_some() {
                    return Err(SyntaxError::new(
                        bytes(&span).start,
                        "A second document starts here, without a `---` line.",
                    ));
                }
                builder.cursor = if explicit { bytes(&span).end } else { 0 };
                let first = builder.next()?;
                root = Some(builder.node(first, depth)?);
            }
            _ => {}
        }
    }
    Ok((root.filter(|root| root.len > 0), builder.anchors))
}

fn bytes(span: &Span) -> Range<usize> {
    span.byte_range().expect("string input has byte offsets")
}

/// An anchored node that has ended, so that aliases may name it.
struct Finished {
    index: usize,
    nodes: usize,
    height: usize,
}

struct Builder<'a> {
    text: &'a str,
    parser: Parser<'a, StrInput<'a>>,
    cursor: usize,
    open_bracket: Option<usize>,
    anchors: Vec<Anchor>,
    /// By the parser's anchor id.
    finished: HashMap<usize, Finished>,
    /// These three count an alias as the nodes that it stands for.
    nodes: usize,
    expanded: usize,
    deepest: usize,
}

impl<'a> Builder<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Span), SyntaxError> {
        let event = self.parser.next_event().expect("building stops at the end of the stream");
        event.map_err(|error| SyntaxError::explain(&error, self.text, self.cursor, self.open_bracket))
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

    /// The node is placed relative to the text; its parent makes that relative to itself.
    fn node(&mut self, (event, span): (Event<'a>, Span), depth: usize) -> Result<Placed, SyntaxError> {
        let anchor_id = event.anchor_id();
        let tag = event.tag().map(tag_name);
        let (start, token) = self.properties(anchor_id.is_some(), &span);
        let (nodes_before, deepest_before) = (self.nodes, std::mem::replace(&mut self.deepest, depth));
        // Reserved now, so that anchors stay in the order of the text.
        let anchor_index = token.map(|token| {
            let node = Placed { at: 0, lead: 0, len: 0, tag: None, content: Content::Alias(0) };
            self.anchors.push(Anchor {
                name: self.text[token.start + 1..token.end].into(),
                token,
                node,
                aliases: Vec::new(),
            });
            self.anchors.len() - 1
        });
        self.nodes += 1;
        let (range, content) = match event {
            Event::Scalar { value, style, .. } => self.scalar(&value, style, &span),
            Event::Alias { anchor_id, .. } => (bytes(&span), self.alias(anchor_id, bytes(&span).start, depth)?),
            Event::MappingStart { style, .. } => self.collection(true, style, &span, start, depth + 1)?,
            Event::SequenceStart { style, .. } => self.collection(false, style, &span, start, depth + 1)?,
            _ => unreachable!("the parser gives a node wherever one is due"),
        };
        self.cursor = range.end;
        let start = start.unwrap_or(range.start);
        let node = Placed {
            at: start as u32,
            lead: (range.start - start) as u32,
            len: (range.end - start) as u32,
            tag,
            content,
        };
        if let (Some(id), Some(index)) = (anchor_id, anchor_index) {
            self.anchors[index].node = node.clone();
            self.finished
                .insert(id, Finished { index, nodes: self.nodes - nodes_before, height: self.deepest - depth });
        }
        self.deepest = self.deepest.max(deepest_before);
        Ok(node)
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
                return (self.cursor..self.cursor, Content::Scalar("".into(), Style::Omitted));
            }
            _ => (range, Style::Plain),
        };
        (range, Content::Scalar(value.into(), style))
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

    fn collection(
        &mut self,
        is_map: bool,
        style: StructureStyle,
        span: &Span,
        properties: Option<usize>,
        depth: usize,
    ) -> Result<(Range<usize>, Content), SyntaxError> {
        let start = lines::skip_trivia(self.text, self.cursor);
        if depth > MAX_DEPTH {
            return Err(SyntaxError::too_deep(start));
        }
        self.deepest = depth;
        let is_flow = style == StructureStyle::Flow;
        // `[a: 1]` holds a mapping with no braces.
        let bracketed = is_flow && !span.is_empty() && self.take(if is_map { b'{' } else { b'[' }).is_some();
        let origin = properties.unwrap_or(start) as isize;
        let outer_bracket = self.open_bracket;
        self.open_bracket = bracketed.then_some(start).or(outer_bracket);
        let mut entries = Vec::new();
        loop {
            let next = self.next()?;
            if bracketed && !entries.is_empty() {
                self.take(b',');
            }
            if matches!(next.0, Event::MappingEnd { .. } | Event::SequenceEnd { .. }) {
                break;
            }
            let at = lines::skip_trivia(self.text, self.cursor);
            let entry = if is_map { self.pair(at, next, depth)? } else { self.item(at, is_flow, next, depth)? };
            entries.push(entry.shifted(-origin));
        }
        self.open_bracket = outer_bracket;
        if bracketed {
            self.take(if is_map { b'}' } else { b']' });
        }
        Ok((start..self.cursor.max(start), Content::Collection { is_map, is_flow, entries: entries.into() }))
    }

    fn pair(&mut self, at: usize, key: (Event<'a>, Span), depth: usize) -> Result<PlacedEntry, SyntaxError> {
        let is_explicit = lines::has_marker(self.text, at, "?");
        self.cursor = at + usize::from(is_explicit);
        let key = self.node(key, depth)?;
        let target = if let Content::Alias(anchor) = key.content { &self.anchors[anchor].node } else { &key };
        if matches!(target.content, Content::Collection { .. }) {
            return Err(SyntaxError::new(at, "A key must be text, and this one is a list or a mapping.")
                .with_hint("If the brackets are part of the text, put it in quotes."));
        }
        // After `? key`, a colon may as well belong to another entry.
        let next = lines::skip_trivia(self.text, self.cursor);
        let is_own = !is_explicit
            || self.open_bracket.is_some()
            || (lines::has_marker(self.text, next, ":")
                && lines::column(self.text, next) == lines::column(self.text, at));
        let mark = is_own.then(|| self.take(b':')).flatten().map(|colon| colon as u32 + 1);
        let value = self.next()?;
        Ok(PlacedEntry { at: at as u32, mark, key: Some(key), value: self.node(value, depth)? })
    }

    fn item(
        &mut self,
        at: usize,
        is_flow: bool,
        value: (Event<'a>, Span),
        depth: usize,
    ) -> Result<PlacedEntry, SyntaxError> {
        let mark = if is_flow { None } else { self.take(b'-').map(|dash| dash as u32 + 1) };
        Ok(PlacedEntry { at: at as u32, mark, key: None, value: self.node(value, depth)? })
    }
}

/// YAML's own tags as `!!name`, whatever handle spells them.
fn tag_name(tag: &Tag) -> Arc<str> {
    match tag.suffix_in_namespace("tag:yaml.org,2002:") {
        Some(name) => format!("!!{name}").into(),
        None => format!("{}{}", tag.handle(), tag.suffix()).into(),
    }
}
