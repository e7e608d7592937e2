//! Recognises Go and Jinja templates, which become YAML only once they are rendered.

use super::{Document, lines};

impl Document {
    /// Where `{{` or `{%` first stands outside any string or comment. In a document that parses they
    /// can only stand inside one, as they do in Argo and Prometheus files.
    pub(super) fn template_action(&self) -> Option<usize> {
        let has = |action| memchr::memmem::find(self.text.as_bytes(), action).is_some();
        let error = self.error.as_ref().filter(|_| has(b"{{") || has(b"{%"))?;
        let mut scanner = Scanner::default();
        lines::from(&self.text, 0).find_map(|line| {
            let failed_here = (line.start..=line.end).contains(&error.offset);
            Some(line.start + scanner.action_in(&self.text[line], failed_here)?)
        })
    }
}

/// Follows strings from line to line, as the parser cannot past its first error.
#[derive(Default)]
struct Scanner {
    quote: Option<u8>,
    /// Lines indented further than this are a block scalar's text.
    block_parent: Option<usize>,
}

impl Scanner {
    /// Unquoted text is a string too, except on the line that it broke.
    fn action_in(&mut self, line: &str, failed_here: bool) -> Option<usize> {
        if self.block_parent.is_some_and(|parent| lines::is_blank(line) || lines::indent(line) > parent) {
            return None;
        }
        self.block_parent = None;
        let bytes = line.as_bytes();
        let (mut at, mut in_plain, mut brackets) = (0, false, 0_usize);
        let mut parent = lines::indent(line);
        while let Some(&byte) = bytes.get(at) {
            let next = bytes.get(at + 1).copied().unwrap_or(b' ');
            match (self.quote, byte) {
                (Some(b'"'), b'\\') => at += 1,
                (Some(quote), _) => self.quote = self.quote.filter(|_| byte != quote),
                (None, b'{') if matches!(next, b'{' | b'%') && (!in_plain || failed_here) => return Some(at),
                (None, b'#') if at == 0 || bytes[at - 1].is_ascii_whitespace() => break,
                (None, b':') if next.is_ascii_whitespace() => in_plain = false,
                (None, b',') if brackets > 0 => in_plain = false,
                (None, b' ' | b'\t') => {}
                _ if in_plain => {}
                (None, b'-') if next.is_ascii_whitespace() => parent = at,
                (None, b'"' | b'\'') => self.quote = Some(byte),
                (None, b'[' | b'{') => brackets += 1,
                (None, b'|' | b'>') => self.block_parent = Some(parent),
                _ => {
                    in_plain = true;
                    if !line[..at].contains(':') {
                        parent = at;
                    }
                }
            }
            at += 1;
        }
        None
    }
}
