use std::path::PathBuf;

use formwork::check::Checker;
use formwork::finding::Severity;
use formwork::kinds::Target;
use formwork::schema::Kind;
use formwork::workspace::DocumentId;

use crate::{Outcome, check, input};

#[derive(clap::Args)]
pub struct Arguments {
    /// `kubernetes` for a Deploy, `terraform` for a Container
    #[arg(long, value_enum)]
    to: Target,
    /// A file, or - for standard input. A .tf file gives its containers
    file: PathBuf,
}

pub fn run(Arguments { to, file }: Arguments) -> Result<Outcome, String> {
    let mut opened = input::Schemas::default().open(std::slice::from_ref(&file))?;
    let (file, kind) = (opened.files[0], if to == Target::Kubernetes { Kind::Deploy } else { Kind::Container });
    let source = opened.workspace.file(file).expect("it was just opened").source.clone();
    if to == Target::Kubernetes && opened.terraform.contains_key(&file) {
        return Ok(Outcome { output: source.text().into(), has_errors: false });
    }
    let mut texts = Vec::new();
    for (index, document) in source.documents().enumerate() {
        let id = DocumentId { file, index };
        // One that lacks the keys by which its kind is recognised is then told so.
        if opened.workspace.choice(id).schema.is_none() && document.str_at(&["name"]).is_some() {
            opened.workspace.pick(id, Some(kind.id().into()));
        }
        let Some(output) = opened.workspace.overview(id, |_| None).output.filter(|output| output.target == to) else {
            eprintln!("formwork: document {index} is no {}, and is left out", kind.title());
            continue;
        };
        output.unused.iter().for_each(|(path, reason)| {
            eprintln!("formwork: not in the output: {}: {reason}", path.pointer().escape_debug())
        });
        texts.push(output.text);
    }
    let mut errors = opened.workspace.check(file, &mut Checker::default());
    errors.retain(|finding| finding.severity == Severity::Error);
    let has_errors = !errors.is_empty();
    errors.into_iter().for_each(|finding| eprint!("{}", check::text(&check::Line::new(&opened, file, finding))));
    if texts.is_empty() {
        return Err(format!("there is no {} to render", kind.title()));
    }
    Ok(Outcome { output: texts.join(if to == Target::Kubernetes { "---\n" } else { "\n" }), has_errors })
}
