//! Line arithmetic on byte offsets. LF, CRLF and a lone CR each end a line, as they do in YAML.

use std::ops::Range;

pub fn start(text: &str, offset: usize) -> usize {
    memchr::memrchr2(b'\n', b'\r', &text.as_bytes()[..offset]).map_or(0, |at| at + 1)
}

/// Where the line's break begins.
pub fn end(text: &str, offset: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text.as_bytes()[offset..]).map_or(text.len(), |at| offset + at)
}

pub fn next(text: &str, offset: usize) -> usize {
    let end = end(text, offset);
    end + break_at(text, end).len()
}

/// The line before the one that starts at `line_start`, without its break.
pub fn previous(text: &str, line_start: usize) -> Option<Range<usize>> {
    let end = without_break(&text[..line_start]).len();
    (line_start > 0).then(|| start(text, end)..end)
}

/// Each line from `offset` on, without its break.
pub fn from(text: &str, mut offset: usize) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let line = (offset < text.len()).then(|| offset..end(text, offset))?;
        offset = next(text, line.end);
        Some(line)
    })
}

pub fn column(text: &str, offset: usize) -> usize {
    offset - start(text, offset)
}

pub fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

pub fn is_blank(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' ' | b'\t' | b'\r' | b'\n'))
}

pub fn is_comment(line: &str) -> bool {
    line.trim_start_matches([' ', '\t']).starts_with('#')
}

/// Whether only indentation precedes `offset` on its line.
pub fn begins_line(text: &str, offset: usize) -> bool {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with(['\n', '\r'])
}

pub fn without_break(text: &str) -> &str {
    let text = text.strip_suffix('\n').unwrap_or(text);
    text.strip_suffix('\r').unwrap_or(text)
}

fn break_at(text: &str, offset: usize) -> &'static str {
    match &text.as_bytes()[offset..] {
        [b'\r', b'\n', ..] => "\r\n",
        [b'\r', ..] => "\r",
        [b'\n', ..] => "\n",
        _ => "",
    }
}

/// The line break that new lines near `offset` should have.
pub fn break_near(text: &str, offset: usize) -> &'static str {
    let own = break_at(text, end(text, offset));
    match previous(text, start(text, offset)) {
        _ if !own.is_empty() => own,
        Some(line) => break_at(text, line.end),
        None => "\n",
    }
}

/// The first offset from `offset` on that is neither white space nor in a comment.
pub fn skip_trivia(text: &str, mut offset: usize) -> usize {
    loop {
        match text.as_bytes().get(offset) {
            Some(b' ' | b'\t' | b'\r' | b'\n') => offset += 1,
            Some(b'#') => offset = end(text, offset),
            _ => return offset,
        }
    }
}

/// Whether the line at `offset` starts with this document marker (`---` or `...`).
pub fn has_marker(text: &str, offset: usize, marker: &str) -> bool {
    let rest = text[offset..].strip_prefix(marker);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t', '\r', '\n']))
}
