//! Leaves a file's literal secrets out of its text, and takes them back from the original.

use std::ops::Range;
use std::sync::Arc;

use super::secret_spans::{blanks_in, in_document, outermost};
use crate::form::secrecy::BLANK;
use crate::schema::{Catalog, brings_schemas};
use crate::yaml::Source;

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
    /// The text that was last searched, and what was found in it.
    pub searched: Option<Searched>,
}

type Searched = (Arc<Source>, Vec<Range<usize>>);

/// Where a secret stands, in terms that outlive changes elsewhere: its document's kind and name,
/// its path with items called by their names, and which it is of those there.
type Address = (String, usize);

impl Scan<'_> {
    /// The places of the secrets and of the blanks, in the order of the text.
    fn spans(self, source: &Source, earlier: Option<&Searched>) -> Vec<Range<usize>> {
        let mut all = Vec::new();
        for (index, document) in source.documents().enumerate().filter(|(_, document)| !brings_schemas(document)) {
            let schema = self.catalog.marking_schema(document, self.picks.get(index).and_then(Option::as_deref));
            let start = source.range_of(index).start;
            let earlier = earlier.and_then(|(source, spans)| {
                // A schema was not searched, so it says nothing of the document that it has become.
                let document = source.document(index).filter(|document| !brings_schemas(document))?;
                let range = source.range_of(index);
                let inside = &spans[spans.partition_point(|span| span.start < range.start)..];
                let inside = inside.iter().take_while(|span| span.start < range.end);
                Some((&**document, inside.map(|span| span.start - range.start..span.end - range.start).collect()))
            });
            let found = in_document(document, schema.as_deref(), earlier);
            all.extend(found.into_iter().map(|span| start + span.start..start + span.end));
        }
        all
    }

    /// The text with a blank for each secret. With `numbers`, one that the file was opened with gets its number there.
    pub fn blanked(self, source: &Arc<Source>, known: &mut Screened, numbers: bool) -> String {
        let (text, mut spans) = (source.text(), self.spans(source, known.searched.as_ref()));
        known.searched = Some((source.clone(), spans.clone()));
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

    pub fn screen(self, baseline: &Arc<Source>) -> Screened {
        let spans = self.spans(baseline, None);
        let searched = Some((baseline.clone(), spans.clone()));
        let (secrets, mut number) = (spans.iter().map(|span| baseline.text()[span.clone()].into()).collect(), 0);
        let text = replaced(baseline.text(), spans, |secret| {
            number += 1;
            (!secret.starts_with(BLANK)).then(|| format!("{BLANK}-{number}"))
        });
        Screened { text, secrets, later: Vec::new(), searched }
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
        for span in self.spans(source, None) {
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
