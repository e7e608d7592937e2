//! What a check says, and its fix. One type serves the form, the text pane and the command line.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::yaml::{Edit, Path};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The consumer refuses this, or is known to fail on it.
    Error,
    /// Probably a mistake.
    Warning,
    /// Worth knowing.
    Note,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

#[derive(Debug)]
pub struct Rule {
    pub id: &'static str,
    pub severity: Severity,
    /// What it asks for. docs/rules.md is made of these.
    pub summary: &'static str,
}

/// Declares a module's rules, and `RULES` as the list of them.
macro_rules! rules {
    ($($name:ident = $severity:ident($id:literal, $summary:literal);)+) => {
        $(pub const $name: $crate::finding::Rule =
            $crate::finding::Rule { id: $id, severity: $crate::finding::Severity::$severity, summary: $summary };)+
        pub const RULES: &[$crate::finding::Rule] = &[$($name),+];
    };
}
pub(crate) use rules;

/// In messages and hints, backticks mark keys and values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub rule: Cow<'static, str>,
    pub severity: Severity,
    pub document: usize,
    /// It may name something that is missing.
    pub path: Path,
    /// What is wrong.
    pub message: String,
    /// What to do.
    pub hint: Option<String>,
    pub related: Vec<Related>,
    pub fix: Option<Fix>,
    /// Whether the key is at fault, and not its value.
    pub is_on_key: bool,
    /// In the file. Rules leave it out, and the pipeline works it out from the path.
    pub span: Option<Range<usize>>,
}

/// Another place in the same document that has a part in the finding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Related {
    pub label: String,
    pub path: Path,
    pub span: Option<Range<usize>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fix {
    pub label: String,
    pub edits: Vec<Edit>,
}

impl Rule {
    pub fn at(&self, path: Path, message: impl Into<String>) -> Finding {
        Finding {
            rule: self.id.into(),
            severity: self.severity,
            document: 0,
            path,
            message: message.into(),
            hint: None,
            related: Vec::new(),
            fix: None,
            is_on_key: false,
            span: None,
        }
    }
}

impl Finding {
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub fn fix(self, label: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { fix: Some(Fix { label: label.into(), edits: edits.into_iter().collect() }), ..self }
    }

    /// A fix that sets the value at fault.
    pub fn fix_with(self, value: impl Into<serde_json::Value>) -> Self {
        let value = value.into();
        let (label, edit) = (format!("Use {}", crate::form::display(&value)), Edit::set(&self.path, value));
        self.fix(label, [edit])
    }

    pub fn fix_by_removing(self) -> Self {
        let edit = Edit::remove(&self.path);
        self.fix("Remove it", [edit])
    }

    /// Its own path, and those of what is related.
    pub fn places(&self) -> impl Iterator<Item = &Path> {
        [&self.path].into_iter().chain(self.related.iter().map(|related| &related.path))
    }

    pub fn related(mut self, label: impl Into<String>, path: Path) -> Self {
        self.related.push(Related { label: label.into(), path, span: None });
        self
    }

    pub fn on_key(self) -> Self {
        Self { is_on_key: true, ..self }
    }

    pub fn spanning(self, span: Range<usize>) -> Self {
        Self { span: Some(span), ..self }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub errors: usize,
    pub warnings: usize,
    pub notes: usize,
}

impl FromIterator<Severity> for Tally {
    fn from_iter<I: IntoIterator<Item = Severity>>(severities: I) -> Self {
        let mut tally = Self::default();
        for severity in severities {
            *match severity {
                Severity::Error => &mut tally.errors,
                Severity::Warning => &mut tally.warnings,
                Severity::Note => &mut tally.notes,
            } += 1;
        }
        tally
    }
}

/// "2 errors, 1 note"
impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = [(self.errors, "error"), (self.warnings, "warning"), (self.notes, "note")];
        let counts: Vec<_> =
            counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)).collect();
        if counts.is_empty() { out.write_str("no problems") } else { out.write_str(&counts.join(", ")) }
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "`a`, `b` or `c`"
pub fn one_of(names: impl IntoIterator<Item = impl fmt::Display>) -> String {
    let mut names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} or {last}", names.join(", ")) }
}

/// The candidate that `typed` is most likely a slip for.
pub fn did_you_mean<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |text: &str| text.to_lowercase().replace(['_', '-', ' '], "");
    let typed = plain(typed);
    let most = if typed.len() < 3 { 0 } else { (typed.len() / 4).clamp(1, 3) };
    let near = candidates
        .into_iter()
        .map(|candidate| (plain(candidate), candidate))
        .filter(|(plain, _)| plain.len().abs_diff(typed.len()) <= most);
    let distances = near.map(|(plain, candidate)| (strsim::osa_distance(&typed, &plain), candidate));
    distances
        .filter(|(distance, _)| *distance <= most)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}
