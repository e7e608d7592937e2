//! Finds a file's literal secrets, leaves them out of its text, and takes them back from the original.

use std::ops::Range;

use crate::form::embedded::secrets_in;
use crate::form::secrecy::{self, BLANK, LAST_APPLIED, Under};
use crate::schema::{Catalog, Schema, Shape, brings_schemas};
use crate::yaml::{Document, Node, Path, Segment, Source};

/// A file with what its documents' schemas are chosen by.
#[derive(Clone, Copy)]
pub struct Scan<'a> {
    pub catalog: &'a Catalog,
    pub picks: &'a [Option<String>],
}

/// A file as it was opened, taken apart.
#[derive(Default)]
pub struct Screened {
    /// With numbered blanks.
    pub text: String,
    pub secrets: Vec<String>,
    /// Those that were typed since, as far as they were seen.
    pub later: Vec<String>,
}

/// Where a secret stands, in terms that outlive changes elsewhere: its document's kind and name,
/// its path with items called by their names, and which it is of those there.
type Address = (String, usize);

impl Scan<'_> {
    /// The places of the secrets and of the blanks, in the order of the text.
    pub fn spans(self, source: &Source) -> Vec<Range<usize>> {
        let mut all = Vec::new();
        for (index, document) in source.documents().enumerate().filter(|(_, document)| !brings_schemas(document)) {
            let schema = self.catalog.marking_schema(document, self.picks.get(index).and_then(Option::as_deref));
            let start = source.range_of(index).start;
            all.extend(
                in_document(document, schema.as_deref()).into_iter().map(|span| start + span.start..start + span.end),
            );
        }
        all
    }

    /// The text with a blank for each secret. With `numbers`, one that the file was opened with gets its number there.
    pub fn blanked(self, source: &Source, known: &mut Screened, numbers: bool) -> String {
        let (text, mut spans) = (source.text(), self.spans(source));
        let found: Vec<_> = spans.iter().map(|span| &text[span.clone()]).collect();
        let vanished = known
            .secrets
            .iter()
            .chain(&known.later)
            .filter(|secret| !found.contains(&secret.as_str()) && !secret.starts_with(BLANK));
        let still_there: Vec<_> = vanished.flat_map(|secret| strays(text, secret, &known.text)).collect();
        spans.extend(still_there);
        let spans = outermost(spans);
        let typed = spans
            .iter()
            .map(|span| &text[span.clone()])
            .filter(|secret| !known.secrets.iter().any(|old| old == secret));
        known.later = typed.map(Into::into).collect();
        replaced(text, spans, |secret| match known.secrets.iter().position(|old| old == secret).filter(|_| numbers) {
            _ if secret.starts_with(BLANK) => None,
            Some(number) => Some(format!("{BLANK}-{}", number + 1)),
            None => Some(BLANK.into()),
        })
    }

    pub fn screen(self, baseline: &Source) -> Screened {
        let spans = self.spans(baseline);
        let (secrets, mut number) = (spans.iter().map(|span| baseline.text()[span.clone()].into()).collect(), 0);
        let text = replaced(baseline.text(), spans, |secret| {
            number += 1;
            (!secret.starts_with(BLANK)).then(|| format!("{BLANK}-{number}"))
        });
        Screened { text, secrets, later: Vec::new() }
    }

    /// The text with each numbered blank of `baseline` filled from the same place in `original`.
    pub fn filled(self, text: &str, baseline: &Source, original: &Source) -> String {
        let (blanks, values) = (self.addressed(baseline), self.addressed(original));
        let value = |blank: &str| {
            let (address, _) = blanks.iter().find(|(_, own)| *own == blank && blank != BLANK)?;
            values.iter().find(|(other, _)| other == address).map(|(_, value)| (*value).to_owned())
        };
        replaced(text, blanks_in(text).collect(), value)
    }

    fn addressed(self, source: &Source) -> Vec<(Address, &str)> {
        let mut found: Vec<(Address, &str)> = Vec::new();
        for span in self.spans(source) {
            let (index, path) = source.place_at(span.start);
            let Some(document) = source.document(index) else { continue };
            let place = format!(
                "{:?} {:?} {}",
                crate::form::title(document),
                document.str_at(&["metadata", "namespace"]),
                crate::form::trail(document, &path)
            );
            let nth = found.iter().filter(|((other, _), _)| *other == place).count();
            found.push(((place, nth), &source.text()[span]));
        }
        found
    }
}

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

fn replaced(text: &str, spans: Vec<Range<usize>>, mut replacement: impl FnMut(&str) -> Option<String>) -> String {
    let (mut new, mut done) = (String::with_capacity(text.len()), 0);
    for span in spans {
        if let Some(other) = replacement(&text[span.clone()]) {
            new.extend([&text[done..span.start], &other]);
            done = span.end;
        }
    }
    new + &text[done..]
}

fn in_document(document: &Document, schema: Option<&Schema>) -> Vec<Range<usize>> {
    let mut walk = Walk { document, spans: secrets_in(document.text()) };
    if let Some(root) = document.root().filter(|_| {
        schema.is_some()
            || secrecy::mentions_secret(document.text())
            || document.text().contains("stringData")
            || secrecy::is_secret_section(document, "data")
    }) {
        walk.visit(root, Under::Root, &Shape::root(schema, Some(root), &[]), Secrecy::None);
    }
    let mut spans = walk.spans;
    let applied = document.get(&Path::of_keys(&["metadata", "annotations", LAST_APPLIED]));
    spans.extend(applied.filter(|_| !spans.is_empty()).map(trimmed_span));
    spans.extend(blanks_in(document.text()));
    outermost(spans)
}

fn outermost(mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    spans.sort_by_key(|span| (span.start, usize::MAX - span.end));
    spans.dedup_by(|next, kept| next.start < kept.end);
    spans
}

/// Where a secret still stands after what made it one is gone, as when its line is commented out.
/// In a line that the file was opened with, the same word is something else.
fn strays(text: &str, secret: &str, opened: &str) -> Vec<Range<usize>> {
    let parts = secret.lines().map(|line| line.trim().trim_matches(['"', '\''])).filter(|part| part.len() > 3);
    let places =
        [secret].into_iter().filter(|whole| whole.len() > 3).chain(parts).flat_map(|part| text.match_indices(part));
    let is_stray = |span: &Range<usize>| {
        let (before, after) = (&text[..span.start], &text[span.end..]);
        let line =
            &text[before.rfind('\n').map_or(0, |end| end + 1)..span.end + after.find('\n').unwrap_or(after.len())];
        !before.ends_with(char::is_alphanumeric)
            && !after.starts_with(char::is_alphanumeric)
            && !opened.lines().any(|old| old == line.trim_end_matches('\r'))
    };
    places.map(|(start, part)| start..start + part.len()).filter(is_stray).collect()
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
}

impl Walk<'_> {
    fn visit(&mut self, node: Node, place: Under, shape: &Shape, secrecy: Secrecy) {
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
        if node.alias_name().is_some() && secrecy == Secrecy::None && shape.is_free_form() {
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
            self.visit(item, under, &inner(&|| index.into(), item), own);
            follows_flag = flag.is_some_and(|flag| !flag.contains(['=', ' ']) && secrecy::is_secret_name(flag));
        }
        for member in node.members() {
            let (key, value) = (&*member.key, member.entry.value());
            let is_data = secrecy::is_secret_data(node, key)
                || (place == Under::Root && secrecy::is_secret_section(self.document, key));
            let own = match !value.is_map() && secrecy::is_named_secret(node, place, key) {
                _ if secrecy == Secrecy::All || is_data => Secrecy::All,
                true => Secrecy::Scalars,
                false => Secrecy::None,
            };
            self.visit(value, Under::Key(key), &inner(&|| key.into(), value), own);
        }
    }
}

/// A block scalar's last line break must stay.
fn trimmed_span(node: Node) -> Range<usize> {
    let span = node.value_span();
    span.start..span.start + node.value_source().trim_end().len()
}
