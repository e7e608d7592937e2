//! Copies a node as it is written, so that its tags, comments, quotes and spellings come along.

use std::ops::Range;

use crate::yaml::{Document, Node, Splice, lines};

/// What takes the anchors out of `range`. A second anchor of one name is an error to PyYAML, and
/// would capture later aliases.
pub fn anchor_removals(document: &Document, range: Range<usize>) -> Vec<Splice> {
    let text = &document.text;
    let tokens =
        document.anchors.iter().map(|anchor| anchor.token.clone()).filter(|token| range.contains(&token.start));
    let removal = |token: Range<usize>| match (text[token.end..].starts_with(' '), text[..token.start].ends_with(' ')) {
        (true, _) => Splice::new(token.start..token.end + 1, ""),
        (false, true) if !lines::begins_line(text, token.start) => Splice::new(token.start - 1..token.end, ""),
        _ => Splice::new(token, ""),
    };
    tokens.map(removal).collect()
}

/// `text` after these changes, whose ranges count from `origin`.
pub fn changed(text: &str, origin: usize, mut changes: Vec<Splice>) -> String {
    changes.sort_by_key(|change| std::cmp::Reverse(change.range.start));
    let mut text = text.to_owned();
    for change in changes {
        text.replace_range(change.range.start - origin..(change.range.end - origin).min(text.len()), &change.text);
    }
    text
}

fn without_anchors(document: &Document, range: Range<usize>) -> String {
    changed(&document.text[range.clone()], range.start, anchor_removals(document, range))
}

/// The node's tag as it is spelled, after a space, or nothing.
pub fn tag(node: Node) -> String {
    let properties = node.document.text[node.start..node.content_span().start].split_whitespace();
    properties
        .take_while(|word| !word.starts_with('#'))
        .filter(|word| word.starts_with('!'))
        .map(|tag| format!(" {tag}"))
        .collect()
}

/// None if the node takes several lines, or is written in block style.
pub fn inline(node: Node) -> Option<String> {
    let is_inline = !node.is_block_collection()
        && !node.source().is_empty()
        && !node.source().contains(['\n', '\r'])
        && !node.source().starts_with(['|', '>']);
    is_inline
        .then(|| format!("{} {}", tag(node), without_anchors(node.document, node.content_span())).trim_start().into())
}

/// A block collection's lines moved to `column`, the first not indented.
pub fn entries(node: Node, column: usize) -> Option<String> {
    let text = &node.document.text;
    let (first, last) = node.entries().next().zip(node.entries().next_back()).filter(|_| node.is_block_collection())?;
    let start = if lines::begins_line(text, first.span().start) {
        first.lines(text).start + first.column()
    } else {
        first.span().start
    };
    let source = without_anchors(node.document, start..lines::without_break(&text[..last.lines(text).end]).len());
    let moved = lines::from(&source, 0).map(|line| match &source[line.clone()] {
        own if line.start == 0 || own.is_empty() => own.into(),
        own => format!("{:column$}{}", "", &own[lines::indent(own).min(first.column())..]),
    });
    Some(moved.collect::<Vec<String>>().join("\n"))
}
