//! The command line: the page's checks and edits, for CI and scripts.

mod check;
mod deadline;
mod input;
mod render;
mod set;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use clap::Parser;

/// Checks and edits infrastructure YAML, as the Formwork page does.
#[derive(Parser)]
#[command(name = "formwork", version)]
enum Command {
    /// Report what the cluster would refuse. Exits 0, 1 if there are errors, 2 if it could not run
    Check(check::Arguments),
    /// Set one value and leave every other byte as it is
    Set(set::Arguments),
    /// Print what a Deploy or a Container renders to. Exits 1 if the document has errors
    Render(render::Arguments),
}

/// What to print, and whether the input had errors.
struct Outcome {
    output: String,
    has_errors: bool,
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Check(arguments) => check::run(arguments),
        Command::Set(arguments) => set::run(arguments),
        Command::Render(arguments) => render::run(arguments),
    };
    let printed = outcome.and_then(|outcome| match std::io::stdout().write_all(outcome.output.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(format!("cannot print: {error}")),
        _ => Ok(outcome.has_errors),
    });
    match printed {
        Ok(has_errors) => u8::from(has_errors).into(),
        Err(reason) => {
            eprintln!("formwork: {reason}");
            2.into()
        }
    }
}
