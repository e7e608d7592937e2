use std::collections::BTreeSet;
use std::path::PathBuf;

use formwork::check::Checker;
use formwork::finding::{Finding, Related, Severity, Tally, counted};
use formwork::workspace::{File, FileId};
use formwork::yaml::Position;
use serde_json::json;

use crate::deadline::Deadline;
use crate::{Outcome, input};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    schemas: input::Schemas,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Files, folders, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// Annotations for GitHub Actions
    Github,
}

pub struct Line<'a> {
    file: &'a File,
    at: Position,
    finding: Finding,
}

impl<'a> Line<'a> {
    pub fn new(opened: &'a input::Opened, id: FileId, mut finding: Finding) -> Self {
        let file = opened.workspace.file(id).expect("findings are of open files");
        // The text that was checked is not the Terraform file's, so only its block can be pointed at.
        let block = opened.terraform.get(&id).map(|lines| Position { line: lines[finding.document], column: 1 });
        finding.related.retain(|_| block.is_none());
        Self {
            file,
            at: block.unwrap_or_else(|| file.source.position(finding.span.as_ref().map_or(0, |span| span.start))),
            finding,
        }
    }
}

pub fn run(arguments: Arguments) -> Result<Outcome, String> {
    let opened = arguments.schemas.open(&input::expand(&arguments.paths)?)?;
    let mut checker = Checker::default();
    let (mut lines, deadline) = (Vec::new(), Deadline::new());
    for &file in &opened.files {
        deadline.start(opened.workspace.file(file).map_or("", |file| &file.name));
        lines.extend(
            opened.workspace.check(file, &mut checker).into_iter().map(|finding| Line::new(&opened, file, finding)),
        );
    }
    drop(deadline);
    let tally: Tally = lines.iter().map(|line| line.finding.severity).collect();
    let output = match arguments.format {
        Format::Text => {
            lines.iter().map(text).chain([format!("{}: {tally}\n", counted(opened.files.len(), "file"))]).collect()
        }
        Format::Json => format!("{:#}\n", lines.iter().map(object).collect::<serde_json::Value>()),
        Format::Github => lines.iter().map(annotation).collect(),
    };
    // The program is about to end, and freeing every tree would only take time.
    std::mem::forget((checker, opened));
    Ok(Outcome { output, has_errors: tally.errors > 0 })
}

/// The message, with the lines of the other places that it speaks of.
fn message(Line { file, finding, .. }: &Line) -> String {
    let line = |related: &Related| Some(file.source.position(related.span.as_ref()?.start).line);
    let lines: BTreeSet<_> = finding.related.iter().filter_map(line).collect();
    match lines.iter().map(ToString::to_string).collect::<Vec<_>>().as_slice() {
        [] => finding.message.clone(),
        [line] => format!("{} (See line {line}.)", finding.message),
        lines => format!("{} (See lines {}.)", finding.message, lines.join(", ")),
    }
}

pub fn text(line: &Line) -> String {
    // A key's or a file name's control characters must not steer the terminal or start a line.
    let shown = |text: &str| {
        text.chars()
            .map(|mark| if mark.is_control() { mark.escape_debug().to_string() } else { mark.into() })
            .collect::<String>()
    };
    let Line { file, at, finding } = line;
    let hint = finding.hint.as_ref().map_or(String::new(), |hint| format!("    hint: {}\n", shown(hint)));
    format!(
        "{}:{}:{}: {}: {} [{}]\n{hint}",
        shown(&file.name),
        at.line,
        at.column,
        finding.severity.name(),
        shown(&message(line)),
        finding.rule
    )
}

fn object(line: &Line) -> serde_json::Value {
    let Line { file, at, finding } = line;
    json!({
        "file": file.name, "document": finding.document, "pointer": finding.path.pointer(), "line": at.line, "column": at.column,
        "severity": finding.severity, "rule": finding.rule, "message": message(line),
    })
}

fn annotation(line: &Line) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let Line { file, at, finding } = line;
    let level = if finding.severity == Severity::Note { "notice" } else { finding.severity.name() };
    let name = data(file.name.trim_start_matches("./")).replace(':', "%3A").replace(',', "%2C");
    let text = [message(line)].into_iter().chain(finding.hint.clone()).collect::<Vec<_>>().join("\n");
    format!("::{level} file={name},line={},col={},title={}::{}\n", at.line, at.column, finding.rule, data(&text))
}
