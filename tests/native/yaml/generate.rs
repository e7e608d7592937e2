//! Random values, and random ways of writing documents.

use fastrand::Rng;
use serde_json::{Value, json};

const AWKWARD: &[&str] = &[
    "",
    " ",
    "web",
    "two words",
    "on",
    "No",
    "y",
    "null",
    "~",
    "0755",
    "1e3",
    "1.20",
    "1_000",
    "12:30",
    "2001-12-14",
    "=",
    "-",
    "- a",
    "a: b",
    "a:",
    "a #b",
    "#a",
    "*a",
    "&b",
    "!tag",
    "@x",
    "`x`",
    "%x",
    "[a]",
    "{a}",
    "a, b",
    "why?",
    "it's",
    "\"q\"",
    "back\\slash",
    "---",
    "...",
    "|",
    ">",
    " lead",
    "trail ",
    "tab\there",
    "é😀",
    "\u{2028}",
    "\u{7}",
    "one\ntwo",
    "one\ntwo\n",
    "kept\n\n",
    "  indented\nnext\n",
    "\nfirst",
    "cr\r\nlf",
    "# not a comment\nx: y\n",
    "{{ .Values }}",
    "a/b.c~d",
    "http://h:80/p",
    "--flag=1",
];

pub fn text(random: &mut Rng) -> String {
    let mut pick = || AWKWARD[random.usize(..AWKWARD.len())];
    let (first, second) = (pick(), pick());
    if random.u8(..4) == 0 { format!("{first}{second}") } else { first.into() }
}

pub fn scalar(random: &mut Rng) -> Value {
    match random.u8(..10) {
        0 => Value::Null,
        1 => random.bool().into(),
        2 => [json!(0), json!(-7), json!(i64::MAX), json!(0.5), json!(1.5e300), json!(1e-7)][random.usize(..6)].clone(),
        _ => text(random).into(),
    }
}

pub fn value(random: &mut Rng, depth: u8) -> Value {
    match if depth == 0 { 0 } else { random.u8(..3) } {
        0 => scalar(random),
        1 => (0..random.u8(..3)).map(|_| value(random, depth - 1)).collect(),
        _ => (0..random.u8(..3)).map(|_| (text(random), value(random, depth - 1))).collect(),
    }
}

/// A file of one or two documents, in styles that both readers take alike.
pub fn file(random: &mut Rng) -> String {
    let mut text = String::new();
    for index in 0..random.u8(1..3) {
        text += if index > 0 || random.bool() { "---\n" } else { "" };
        let mut author = Author { uses_anchors: random.u8(..3) == 0, random, anchors: Vec::new(), names: 0 };
        let is_map = author.random.u8(..5) > 0;
        text += &author.block(0, 3, is_map);
    }
    match random.u8(..6) {
        0 => text.replace('\n', "\r\n"),
        1 => text.trim_end_matches('\n').into(),
        2 => format!("\u{feff}{text}"),
        _ => text,
    }
}

struct Author<'a> {
    random: &'a mut Rng,
    uses_anchors: bool,
    /// Each finished anchor, and whether it is on a mapping.
    anchors: Vec<(String, bool)>,
    names: usize,
}

impl Author<'_> {
    fn chance(&mut self, one_in: u8) -> bool {
        self.random.u8(..one_in) == 0
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn comment(&mut self) -> String {
        if self.chance(4) { self.name("  # note ") } else { String::new() }
    }

    fn word(&mut self) -> String {
        self.random
            .choice(["word", "two words", "'single'", "\"double\"", "12", "true", "null", "1.5", "é😀"])
            .unwrap()
            .into()
    }

    fn block(&mut self, column: usize, depth: u8, is_map: bool) -> String {
        let pad = " ".repeat(column);
        let mut text = String::new();
        if let Some((anchor, _)) =
            self.anchors.iter().rfind(|(_, on_map)| is_map && *on_map).cloned().filter(|_| self.chance(2))
        {
            text += &format!("{pad}<<: *{anchor}\n");
        }
        for index in 0..self.random.u8(1..4) {
            text += if self.chance(8) { "\n" } else { "" };
            text += &if self.chance(6) { format!("{pad}{}\n", self.name("# about ")) } else { String::new() };
            let lead = match is_map {
                true if self.chance(6) => format!("\"{}\":", self.name("k")),
                true if self.chance(3) => format!("same{index}:"),
                true => self.name("k") + ":",
                false => "-".into(),
            };
            text += &format!("{pad}{lead}{}", self.value(column, depth, is_map));
        }
        text
    }

    fn value(&mut self, column: usize, depth: u8, after_key: bool) -> String {
        if self.uses_anchors && !self.anchors.is_empty() && self.chance(4) {
            return format!(
                " *{}{}\n",
                self.anchors[self.random.usize(..self.anchors.len())].0.clone(),
                self.comment()
            );
        }
        let anchor = (self.uses_anchors && self.chance(3)).then(|| self.name("a"));
        let properties = anchor.as_ref().map_or(String::new(), |name| format!(" &{name}"));
        let inner = column + self.random.usize(2..5);
        let pad = " ".repeat(inner);
        let choice = self.random.u8(..if depth == 0 { 7 } else { 13 });
        let is_map = choice >= 10;
        let text = match choice {
            0..=2 => format!(" {}{}\n", self.word(), self.comment()),
            3 => format!("{}\n", self.comment()),
            4 => {
                let header = self.random.choice(["|", ">", "|-", ">-", "|+"]).unwrap();
                format!(" {header}{}\n{pad}first line\n{pad}# second line\n\n{pad}third\n", self.comment())
            }
            5 => format!(" {0}folded over\n{pad}two lines{0}\n", self.random.choice(["", "\"", "'"]).unwrap()),
            6 => format!(" {}{}\n", self.flow(&pad, 2), self.comment()),
            _ if !after_key && anchor.is_none() && self.chance(2) => {
                let block = self.block(inner, depth - 1, is_map);
                if block.starts_with('\n') { format!("\n{block}") } else { block[column + 1..].into() }
            }
            _ => {
                let column = if after_key && !is_map && self.chance(2) { column } else { inner };
                format!("{}\n{}", self.comment(), self.block(column, depth - 1, is_map))
            }
        };
        self.anchors.extend(anchor.map(|name| (name, is_map)));
        properties + &text
    }

    fn flow(&mut self, pad: &str, depth: u8) -> String {
        let is_map = self.chance(2);
        let (open, close) = if is_map { ("{", "}") } else { ("[", "]") };
        let entry = |author: &mut Self| {
            let key = if is_map { author.name("k") + ": " } else { String::new() };
            key + &if depth > 0 && author.chance(4) { author.flow(pad, depth - 1) } else { author.word() }
        };
        let entries: Vec<_> = (0..self.random.u8(..4)).map(|_| entry(self)).collect();
        match self.random.u8(..5) {
            0 if !entries.is_empty() => {
                let trailing = self.chance(2);
                let comma = |index: usize| if trailing || index + 1 < entries.len() { "," } else { "" };
                let lines: String = entries
                    .iter()
                    .enumerate()
                    .map(|(index, entry)| format!("{pad}  {entry}{}{}\n", comma(index), self.comment()))
                    .collect();
                format!("{open}\n{lines}{pad}{close}")
            }
            1 => format!("{open} {} {close}", entries.join(&format!(",\n{pad}"))),
            _ => format!("{open}{}{close}", entries.join(", ")),
        }
    }
}
