//! Semantic versions.

use super::{Library, Tools, comparison, malformed};
use crate::cel::meter::{Fault, Outcome};
use crate::cel::value::Value::{self, *};
use crate::formats::is_digits;

pub const LIBRARY: Library =
    Library { names: "semver isSemver major minor patch isLessThan isGreaterThan compareTo", call };

/// The fields stand in the order that ranks versions. Build metadata has no part in it.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    numbers: [u64; 3],
    is_release: bool,
    prerelease: Vec<Identifier>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Identifier {
    Number(u64),
    Word(String),
}

impl Version {
    pub fn size(&self) -> usize {
        self.prerelease.iter().map(|part| 8 + if let Identifier::Word(word) = part { word.len() } else { 0 }).sum()
    }

    fn parse(text: &str) -> Option<Self> {
        let number = |text: &str| text.parse::<u64>().ok().filter(|number| number.to_string() == text);
        let is_word = |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-');
        let identifier = |text: &str| match is_digits(text) {
            true => number(text).map(Identifier::Number),
            false => is_word(text).then(|| Identifier::Word(text.into())),
        };
        let (text, build) = text.split_once('+').unwrap_or((text, "none"));
        let (core, prerelease) = match text.split_once('-') {
            Some((core, rest)) => (core, rest.split('.').map(identifier).collect::<Option<_>>()?),
            None => (text, Vec::new()),
        };
        let numbers = core.split('.').map(number).collect::<Option<Vec<_>>>()?.try_into().ok()?;
        build.split('.').all(is_word).then_some(Self { numbers, is_release: prerelease.is_empty(), prerelease })
    }
}

/// `v1.02` is `1.2.0`.
fn normalised(text: &str) -> String {
    let unpadded = |part: &str| match part.trim_start_matches('0') {
        rest if part.len() > 1 && !rest.starts_with(|mark: char| mark.is_ascii_digit()) => format!("0{rest}"),
        rest if part.len() > 1 => rest.into(),
        _ => part.into(),
    };
    let mut parts: Vec<_> = text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(unpadded).collect();
    parts.resize(3, "0".into());
    parts.join(".")
}

fn call(name: &str, arguments: &[Value], _: &mut Tools) -> Outcome {
    let parsed = match (name, arguments) {
        (_, [Text(text)] | [Text(text), Bool(false)]) => Version::parse(text),
        (_, [Text(text), Bool(true)]) => Version::parse(&normalised(text)),
        ("major", [Semver(version)]) => return Ok(Int(version.numbers[0] as i64)),
        ("minor", [Semver(version)]) => return Ok(Int(version.numbers[1] as i64)),
        ("patch", [Semver(version)]) => return Ok(Int(version.numbers[2] as i64)),
        (_, [Semver(left), Semver(right)]) => return comparison(name, left.cmp(right)),
        _ => return Err(Fault::Mismatch),
    };
    match name {
        "isSemver" => Ok(parsed.is_some().into()),
        "semver" => Ok(Semver(parsed.ok_or_else(|| malformed("a semantic version"))?.into())),
        _ => Err(Fault::Mismatch),
    }
}
