//! Findings about the YAML itself, whatever its schema.

use crate::finding::{Finding, Related, rules};
use crate::yaml::{Document, Edit, Hazard, HazardKind, Path, Source};

rules! {
    SYNTAX = Error("syntax", "The document parses, and is within the limits on nesting and aliases.");
    TEMPLATE = Note("template", "The file is a Go or Jinja template, so it is neither checked nor shown as a form.");
    DUPLICATE_KEY = Error("duplicate-key", "No key stands twice in one mapping.");
    RETYPED_KEY = Warning("retyped-key", "A key is read as it is written: `on` becomes `true`, and `010` becomes `8`.");
    MERGE_ORDER = Warning("merge-order", "No key stands above a `<<` that would override it in Kubernetes.");
    DATE = Warning("date", "Deckhand does not turn an unquoted value into a date.");
    UNREADABLE = Error("unreadable", "The consumer's YAML reader takes this spelling.");
}

pub fn template(source: &Source) -> Option<Finding> {
    let at = source.template()?;
    let syntax = if source.text()[at..].starts_with("{%") { "Jinja" } else { "Go or Jinja" };
    let note =
        TEMPLATE.at(Path::ROOT, format!("This is a {syntax} template, so it is not checked.")).spanning(at..at + 2);
    Some(Finding { document: source.document_at(at), ..note.hint("Edit it as text, or open what it renders to.") })
}

pub fn syntax(document: &Document) -> Option<Finding> {
    let error = document.error()?;
    let width = document.text()[error.offset..]
        .chars()
        .next()
        .filter(|next| !matches!(next, '\r' | '\n'))
        .map_or(0, char::len_utf8);
    let finding = SYNTAX.at(Path::ROOT, &error.message).spanning(error.offset..error.offset + width);
    Some(Finding { hint: error.hint.map(Into::into), ..finding })
}

pub fn hazards(document: &Document) -> Vec<Finding> {
    document.hazards().into_iter().map(|hazard| explain(document, hazard)).collect()
}

fn explain(document: &Document, Hazard { kind, path, span }: Hazard) -> Finding {
    let reader = document.dialect().reader();
    let key = path.last().map(ToString::to_string).unwrap_or_default();
    let (at, written) = (path.clone(), &document.text()[span.clone()]);
    let first = |span| vec![Related { label: "the first".into(), path: path.clone(), span: Some(span) }];
    let respell = |finding: Finding, label: &str| match document.get(&path).and_then(|node| node.text()) {
        Some(text) => finding.fix(label, [Edit::set(&path, text)]),
        None => finding,
    };
    let finding = match kind {
        HazardKind::DuplicateKey { first: span } => Finding {
            related: first(span),
            ..DUPLICATE_KEY
                .at(
                    at,
                    format!(
                        "`{written}` {}is set twice, and only the last one counts.",
                        if written.contains(&key) { String::new() } else { format!("is read as `{key}`, which ") }
                    ),
                )
                .hint("Delete or rename one of them in the text.")
                .on_key()
        },
        HazardKind::RetypedKey { written } => RETYPED_KEY
            .at(at, format!("{reader} reads the key `{written}` as `{key}`."))
            .fix("Quote it", [Edit::rename(&path, &written)])
            .on_key(),
        HazardKind::NullKey { .. } => {
            UNREADABLE.at(at, "This key is read as null, and a key must be text.").hint("Put it in quotes.").on_key()
        }
        HazardKind::OverriddenByMerge => MERGE_ORDER
            .at(
                at,
                format!("`{key}` stands above `<<`, so Kubernetes and Helm take the merged value instead of this one."),
            )
            .fix("Move << to the top", [Edit::MergeFirst { path: path.parent() }])
            .on_key(),
        HazardKind::MergeOfNonMapping => UNREADABLE.at(at, "`<<` takes a mapping, or a list of mappings.").on_key(),
        HazardKind::Date => respell(DATE.at(at, "Deckhand reads this as a date, not as text."), "Quote it"),
        HazardKind::NotFinite => {
            respell(UNREADABLE.at(at, "Kubernetes reads this as infinity or NaN, which it cannot store."), "Quote it")
        }
        HazardKind::RefusedScalar => respell(
            UNREADABLE.at(at, format!("{reader} cannot read this value as it is written.")),
            "Make it quoted text",
        ),
        HazardKind::UnknownTag(tag) => {
            UNREADABLE.at(at, format!("Deckhand does not know the tag `{tag}`.")).hint("Delete the tag.")
        }
        HazardKind::RedefinedAnchor { first: span } => Finding {
            related: first(span),
            ..UNREADABLE.at(at, "Deckhand refuses a second anchor of the same name.").hint("Rename one of them.")
        },
        HazardKind::EscapedSlash => {
            respell(UNREADABLE.at(at, "Kubernetes does not know the escape `\\/`."), "Write a plain slash")
        }
        HazardKind::QuestionMarkInFlow => {
            respell(UNREADABLE.at(at, format!("{reader} refuses an unquoted `?` inside brackets.")), "Quote it")
        }
        HazardKind::TabAfterColon => {
            UNREADABLE.at(at, "Deckhand refuses a tab after the colon.").hint("Use a space.").on_key()
        }
    };
    finding.spanning(span)
}
