//! Says why a document does not parse: the likely cause, not the rule of the grammar that failed.

use std::ops::Range;

use granit_parser::{ErrorKind, ScanError};

use super::{MAX_DEPTH, lines};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// In the document's own text.
    pub offset: usize,
    pub message: String,
    pub hint: Option<&'static str>,
}

impl SyntaxError {
    pub(super) fn new(offset: usize, message: impl Into<String>) -> Self {
        Self { offset, message: message.into(), hint: None }
    }

    pub(super) fn with_hint(self, hint: &'static str) -> Self {
        Self { hint: Some(hint), ..self }
    }

    pub(super) fn too_deep(offset: usize) -> Self {
        Self::new(offset, format!("This is nested more than {MAX_DEPTH} levels deep, which is the limit."))
    }

    /// Both consumers refuse control characters anywhere, comments included.
    pub(super) fn of_control_character(text: &str) -> Option<Self> {
        if let Some(at) =
            memchr::memmem::find_iter(text.as_bytes(), "\u{feff}").find(|&at| lines::begins_line(text, at))
        {
            return Some(Self::stray_bom(at));
        }
        let suspects = text
            .bytes()
            .enumerate()
            .filter(|&(_, byte)| (byte < 0x20 && byte != b'\n') || byte == 0x7f || byte == 0xc2);
        let mut characters = suspects.filter_map(|(at, _)| Some((at, text[at..].chars().next()?)));
        let (at, found) =
            characters.find(|&(_, found)| found.is_control() && !matches!(found, '\t' | '\r' | '\u{85}'))?;
        let message = format!(
            "There is an invisible control character here (U+{:04X}), which YAML does not allow.",
            found as u32
        );
        Some(Self::new(at, message).with_hint("Delete it, or write it as an escape inside double quotes."))
    }

    /// `read_to` is the end of the last node that was read well.
    pub(super) fn explain(error: &ScanError, text: &str, read_to: usize, open_bracket: Option<usize>) -> Self {
        use ErrorKind as Kind;
        const CONFLICT: &str = "<<<<<<<";
        let at = text.floor_char_boundary(error.marker().byte_offset().unwrap_or(read_to));
        let read_to = read_to.min(at);
        if let Some(error) = Self::of_indentation_character(text, read_to, at) {
            return error;
        }
        let is_marker = |&at: &usize| lines::column(text, at) == 0 && lines::has_marker(text, at, CONFLICT);
        if let Some(marker) = memchr::memmem::find_iter(text.as_bytes(), CONFLICT).find(is_marker) {
            return Self::new(marker, "This is a merge conflict that is not resolved.")
                .with_hint("Keep one side, and delete the marker lines.");
        }
        // The parser stumbles on such a line, or on the next.
        let own = lines::start(text, at);
        let nearby = lines::previous(text, own).map_or(own, |line| line.start)..lines::end(text, at);
        let after_key = |line: Range<usize>| text[line.clone()].find(':').map(|colon| line.start + colon + 1);
        let mut gaps = lines::from(text, nearby.start).take_while(|line| line.start < nearby.end).filter_map(after_key);
        if let Some(gap) = gaps.find(|&gap| text[gap..].starts_with('\u{a0}')) {
            return Self::new(gap, "A no-break space follows this colon.").with_hint("Use an ordinary space.");
        }
        if let Some(open) = open_bracket.filter(|&open| lines::end(text, open) < at && !is_closed(&text[open..])) {
            return Self::new(open, format!("This `{}` is never closed.", &text[open..=open]));
        }
        let error_here = |message: &str| Self::new(at, message);
        let quote_hint = "If it is part of the text, put the whole value in quotes.";
        match error.kind() {
            Kind::UnclosedQuotedScalar | Kind::DocumentIndicatorInQuotedScalar | Kind::InvalidQuotedScalarIndent => {
                Self::unclosed_quote(opening_quote(text, read_to, at).unwrap_or(at))
            }
            Kind::InvalidTrailingSingleQuotedScalar | Kind::InvalidTrailingDoubleQuotedScalar => {
                match opening_quote(text, read_to, at) {
                    Some(quote) if lines::end(text, quote) < at => Self::unclosed_quote(quote),
                    _ => error_here("Text follows the closing quote.")
                        .with_hint("Inside single quotes write '' for a quote, and inside double quotes write \\\"."),
                }
            }
            Kind::UnclosedFlowCollection { open } => Self::new(at, format!("This `{open}` is never closed.")),
            Kind::MismatchedFlowCollectionEnd { open, close } => {
                Self::new(at, format!("A `{open}` is closed by a `{close}`."))
            }
            Kind::MisplacedFlowCollectionEnd => error_here("This bracket closes nothing.").with_hint(quote_hint),
            Kind::ExpectedFlowMappingSeparator
            | Kind::ExpectedFlowSequenceSeparator
            | Kind::InvalidFlowScalarIndent
            | Kind::BlockEntryInFlowCollection
            | Kind::UnexpectedEofFlowMapping
            | Kind::UnexpectedEofFlowSequence
            | Kind::UnexpectedEofImplicitFlowMapping => error_here("A comma or a closing bracket is missing here."),
            Kind::TabNotAllowed
            | Kind::TabInBlockIndentation
            | Kind::TabInIndentation
            | Kind::TabInPlainScalar
            | Kind::TabAtBlockScalarStart => Self::tab(text[at..].find('\t').map_or(at, |tab| at + tab)),
            Kind::MappingValueNotAllowed | Kind::InvalidColonPlacement
                if !text[lines::start(text, at)..at].contains(": ") =>
            {
                Self::new(
                    lines::skip_trivia(text, lines::start(text, at)),
                    "This key's indentation makes it part of the value above.",
                )
                .with_hint("Line it up with its neighbours, or add the colon that the line above lacks.")
            }
            Kind::MappingValueNotAllowed | Kind::InvalidColonPlacement => {
                error_here("A colon and a space inside a value start a new key.").with_hint(quote_hint)
            }
            Kind::SimpleKeyExpected | Kind::InvalidSimpleKey => {
                error_here("This line needs a colon and a space after its key.")
            }
            Kind::ExpectedBlockMappingKey
            | Kind::ExpectedBlockSequenceEntry
            | Kind::InvalidIndentation
            | Kind::InvalidBlockScalarIndent
            | Kind::ExpectedDocumentStart
                if lines::begins_line(text, at) || !text[lines::start(text, at)..at].contains(": ") =>
            {
                Self::new(
                    lines::skip_trivia(text, lines::start(text, at)).min(at),
                    "This line's indentation does not fit the lines above.",
                )
                .with_hint("Keys of one mapping, and dashes of one list, must start in the same column.")
            }
            Kind::ExpectedBlockMappingKey | Kind::ExpectedBlockSequenceEntry => {
                error_here("More text follows a value that has already ended.").with_hint(quote_hint)
            }
            Kind::BlockSequenceEntryNotAllowed => error_here("A list cannot start on this line.")
                .with_hint("Move the dash to a line of its own, or put the value in quotes."),
            Kind::UnknownAnchor => error_here("No anchor of this name stands above this alias.")
                .with_hint("If the `*` is part of the text, put the value in quotes."),
            Kind::MissingAnchorOrAliasName => {
                error_here("A value cannot start with `*` or `&` unless it names an anchor.").with_hint(quote_hint)
            }
            Kind::UnexpectedCharacter { character } => {
                Self::new(at, format!("A value cannot start with `{character}`.")).with_hint(quote_hint)
            }
            Kind::UnknownQuotedScalarEscape | Kind::InvalidQuotedScalarHexEscape => {
                error_here("A backslash inside double quotes starts an escape that YAML does not know.")
                    .with_hint("Double the backslash, or use single quotes.")
            }
            Kind::BomInsideDocument => Self::stray_bom(at),
            Kind::RecursionLimitExceeded => Self::too_deep(at),
            _ => Self::new(at, format!("This is not valid YAML: {}.", error.info().trim_end_matches('.'))),
        }
    }

    /// A tab or a no-break space used as indentation, on the lines that could not be read.
    fn of_indentation_character(text: &str, read_to: usize, at: usize) -> Option<Self> {
        let first = lines::start(text, at).min(lines::next(text, read_to));
        lines::from(text, first).take_while(|line| line.start <= at).find_map(|line| {
            let odd = line.start + lines::indent(&text[line.clone()]);
            let rest = &text[odd..line.end];
            match rest.chars().next()? {
                _ if lines::is_blank(rest)
                    || lines::is_comment(rest)
                    || line.end < lines::start(text, at).saturating_sub(2) =>
                {
                    None
                }
                '\t' => Some(Self::tab(odd)),
                '\u{a0}' => Some(
                    Self::new(odd, "This line is indented with no-break spaces.")
                        .with_hint("Replace them with ordinary spaces."),
                ),
                _ => None,
            }
        })
    }

    fn stray_bom(at: usize) -> Self {
        Self::new(at, "There is an invisible byte-order mark here, as joining files leaves behind.")
            .with_hint("Delete it.")
    }

    fn tab(at: usize) -> Self {
        Self::new(at, "A tab is used for indentation here.").with_hint("YAML takes only spaces.")
    }

    fn unclosed_quote(at: usize) -> Self {
        Self::new(at, "This quote is never closed.")
    }
}

/// The first quote that starts a value between the two offsets.
fn opening_quote(text: &str, from: usize, to: usize) -> Option<usize> {
    lines::from(text, from).take_while(|line| line.start <= to).find_map(|line| {
        let code = text[line.clone()].split('#').next()?;
        let mut quotes = code.match_indices(['"', '\'']).map(|(at, _)| line.start + at);
        quotes.find(|&at| at == 0 || text[..at].ends_with([' ', '\t', '\n', '\r', '[', '{', ',']))
    })
}

/// Whether the bracket that starts `text` has a partner.
fn is_closed(text: &str) -> bool {
    let mut open = 0;
    text.bytes().any(|byte| {
        open += i32::from(matches!(byte, b'[' | b'{')) - i32::from(matches!(byte, b']' | b'}'));
        open == 0
    })
}
