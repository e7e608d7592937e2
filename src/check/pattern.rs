//! Says what a regular expression wants without showing it.

use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind, Look};

use crate::form::display;
use crate::schema::Shape;

/// `text` is the value that failed, if it may be spoken of.
pub fn advice(pattern: &str, text: Option<&str>, shape: &Shape) -> Option<String> {
    if let Some(message) = shape.text("patternErrorMessage") {
        return Some(message.into());
    }
    let hir = ParserBuilder::new().build().parse(pattern).ok();
    let stray = hir.as_ref().zip(text).and_then(|(hir, text)| stray_character(hir, text)).map(|stray| match stray {
        ' ' => "It cannot contain spaces.".into(),
        'A'..='Z' if hir.as_ref().is_some_and(|hir| !('A'..='Z').any(|capital| can_hold(hir, capital))) => {
            "It cannot contain capital letters.".into()
        }
        _ => format!("It cannot contain `{}`.", stray.escape_debug()),
    });
    let given = shape.examples().first().copied().or(shape.get("default")).map(display);
    let example =
        given.or_else(|| Some(example(hir.as_ref()?, true))).filter(|example| (1..=60).contains(&example.len()));
    let sentences: Vec<_> =
        stray.into_iter().chain(example.map(|example| format!("A value that fits is `{example}`."))).collect();
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// A character that no match can hold. Only a pattern tied to both ends rules any out.
fn stray_character(hir: &Hir, text: &str) -> Option<char> {
    let properties = hir.properties();
    let is_anchored =
        properties.look_set_prefix().contains(Look::Start) && properties.look_set_suffix().contains(Look::End);
    text.chars().find(|&character| is_anchored && !can_hold(hir, character))
}

fn can_hold(hir: &Hir, character: char) -> bool {
    match hir.kind() {
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).contains(character),
        HirKind::Class(Class::Unicode(class)) => {
            class.iter().any(|range| (range.start()..=range.end()).contains(&character))
        }
        HirKind::Class(Class::Bytes(_)) => true,
        other => other.subs().iter().any(|inner| can_hold(inner, character)),
    }
}

/// A short match. With `is_telling`, it avoids the empty and trivial ones.
fn example(hir: &Hir, is_telling: bool) -> String {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => String::new(),
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).into(),
        HirKind::Class(_) => ['a', '1', 'A']
            .into_iter()
            .chain('!'..='~')
            .find(|&character| can_hold(hir, character))
            .into_iter()
            .collect(),
        HirKind::Capture(capture) => example(&capture.sub, is_telling),
        HirKind::Repetition(repetition) => example(&repetition.sub, is_telling)
            .repeat(repetition.min.clamp(is_telling.into(), 64) as usize)
            .chars()
            .take(64)
            .collect(),
        HirKind::Alternation(branches) => {
            let examples = branches.iter().map(|branch| example(branch, is_telling));
            examples
                .reduce(
                    |first, next| if is_telling && first.len() < 2 && next.len() > first.len() { next } else { first },
                )
                .unwrap_or_default()
        }
        HirKind::Concat(parts) => {
            let mut examples: Vec<_> = parts.iter().map(|part| example(part, false)).collect();
            if is_telling && examples.concat().len() < 2 {
                let mut telling = parts.iter().map(|part| example(part, true)).enumerate();
                if let Some((index, text)) = telling.find(|(index, text)| text.len() > examples[*index].len()) {
                    examples[index] = text;
                }
            }
            examples.concat()
        }
    }
}
