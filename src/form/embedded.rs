//! Secrets inside longer texts and comments: command lines, configuration files and addresses.

use std::ops::Range;

use super::secrecy::{is_file_path, is_secret_name, mentions};

const NO_VALUES: &[&str] = &["true", "false", "null", "yes", "no", "on", "off", "vault", "bearer", "basic"];

/// The places near which a secret may stand, in order. Most of a text has none.
pub fn clues(text: &str) -> Vec<usize> {
    let mut clues = mentions(text);
    clues.extend(memchr::memchr_iter(b'@', text.as_bytes()));
    clues.sort_unstable();
    clues
}

pub fn secrets_in(text: &str) -> Vec<Range<usize>> {
    secrets_near(text, &clues(text))
}

pub fn secrets_near(text: &str, clues: &[usize]) -> Vec<Range<usize>> {
    let (mut found, mut start) = (Vec::new(), 0);
    for &clue in clues {
        let Some(skipped) = text.as_bytes().get(start..clue) else { continue };
        start += memchr::memrchr(b'\n', skipped).map_or(0, |end| end + 1);
        let mut awaited = Awaited::Nothing;
        for line in text[start..].split_inclusive('\n') {
            let spans = in_line(line, &mut awaited).into_iter().chain(in_addresses(line));
            found.extend(spans.map(|span| start + span.start..start + span.end));
            start += line.len();
            if awaited == Awaited::Nothing {
                break;
            }
        }
    }
    found.retain(|span| {
        let value = &text[span.clone()];
        !value.is_empty()
            && !is_file_path(value)
            && !["$", "ENC[", "vault ", "{{"].iter().any(|start| value.starts_with(start))
    });
    found
}

/// What the lines so far say of the next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Awaited {
    Nothing,
    /// After `name: DB_PASSWORD`.
    Value,
    /// After `password: |`, every line that starts beyond this column.
    Block(usize),
}

fn is_name(mark: char) -> bool {
    mark.is_ascii_alphanumeric() || "_-.".contains(mark)
}

fn in_line(line: &str, awaited: &mut Awaited) -> Vec<Range<usize>> {
    let content = line.len() - line.trim_start_matches([' ', '\t', '#']).len();
    let before = std::mem::replace(awaited, Awaited::Nothing);
    if matches!(before, Awaited::Block(column) if content > column) {
        *awaited = before;
        return std::iter::once(content..line.trim_end().len().max(content)).collect();
    }
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(start) = line[at..].find(is_name).map(|skipped| at + skipped) {
        at = line[start..].find(|mark| !is_name(mark)).map_or(line.len(), |length| start + length);
        let (lead, name) = (&line[..start], &line[start..at]);
        // In prose, a word before a colon or a space is no key.
        let is_key = || {
            lead.trim_end_matches([' ', '\t', '#', '-', '"', '\''])
                .chars()
                .last()
                .is_none_or(|last| "{,".contains(last))
        };
        let rest = line[at..].trim_start_matches(['"', '\'', ' ']);
        if name == "name"
            && rest.strip_prefix(':').is_some_and(|rest| is_secret_name(rest.trim().trim_matches(['"', '\''])))
        {
            *awaited = Awaited::Value;
        }
        let is_scheme = name == "Bearer" || (name == "Basic" && lead.to_lowercase().contains("authorization"));
        if !(is_scheme || is_secret_name(name) || (name == "value" && before == Awaited::Value)) {
            continue;
        }
        let value = match rest.chars().next() {
            Some('=') => &rest[1..],
            Some(':') if is_key() => &rest[1..],
            Some('>') if lead.ends_with('<') => &rest[1..],
            _ if !line[at..].starts_with(' ') => continue,
            _ if name.starts_with("--") || name == "requirepass" => {
                Some(&line[at..]).filter(|_| !rest.starts_with('-')).unwrap_or("")
            }
            // "Bearer token" is prose, and a real one is longer.
            _ if is_scheme
                && (rest.split_whitespace().next().is_some_and(|word| word.len() > 11)
                    || lead.contains("uthorization")) =>
            {
                rest
            }
            _ => continue,
        };
        if value.trim_start().starts_with(['|', '>']) {
            *awaited = Awaited::Block(start);
        }
        if let Some(span) = word(line, value) {
            at = span.end;
            found.push(span);
        }
    }
    found
}

/// The value with which `rest`, an end of the line, starts.
fn word(line: &str, rest: &str) -> Option<Range<usize>> {
    let value = rest.trim_start_matches(' ');
    let is_quoted = value.starts_with(['"', '\'']);
    let value = &value[usize::from(is_quoted)..];
    let is_end =
        |mark: char| "\n\r\\\"'`".contains(mark) || (!is_quoted && (mark.is_whitespace() || ",;&]}<".contains(mark)));
    let start = line.len() - value.len();
    let value = &value[..value.find(is_end).unwrap_or(value.len())];
    let is_syntax = !is_quoted
        && (value.starts_with(['|', '>', '{', '[', '*', '!', '#', '=', '~'])
            || NO_VALUES.contains(&&*value.to_lowercase()));
    (!is_syntax && !value.is_empty()).then_some(start..start + value.len())
}

/// `scheme://user:x@host`, and MySQL's `user:x@tcp(host)`.
fn in_addresses(line: &str) -> impl Iterator<Item = Range<usize>> {
    line.match_indices('@').filter_map(|(at, _)| {
        let lead = line[..at].trim_end_matches(|mark: char| !mark.is_whitespace() && !"/\"'".contains(mark));
        let (user, _) = line[lead.len()..at].split_once(':')?;
        (lead.ends_with("://") || line[at..].starts_with("@tcp(")).then_some(lead.len() + user.len() + 1..at)
    })
}

/// For a message that may quote a value.
pub fn masked(text: &str) -> String {
    let (mut shown, mut done) = (String::new(), 0);
    for span in secrets_in(text) {
        if span.start >= done {
            shown.extend([&text[done..span.start], "••••••••"]);
            done = span.end;
        }
    }
    shown + &text[done..]
}
