use std::io::Write;
use std::path::{Path, PathBuf};

use formwork::form::Command;
use formwork::workspace::DocumentId;
use formwork::yaml::Edit;

use crate::{Outcome, input};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    schemas: input::Schemas,
    /// Which document of the file, counting from 0 and skipping empty ones
    #[arg(long, value_name = "N", default_value = "0")]
    document: usize,
    /// Write the file instead of printing it
    #[arg(long)]
    in_place: bool,
    /// A file, or - for standard input
    file: PathBuf,
    /// A JSON Pointer such as /spec/replicas; /- appends to a list
    pointer: String,
    /// The new value as JSON, so text needs its quotes: '"web"'
    #[arg(allow_hyphen_values = true)]
    json: String,
}

pub fn run(arguments: Arguments) -> Result<Outcome, String> {
    let Arguments { file, pointer, json, document: index, .. } = &arguments;
    let name = file.display();
    let value: serde_json::Value = serde_json::from_str(json)
        .map_err(|error| format!("the value is not JSON ({error}); text needs quotes, as in '\"web\"'"))?;
    if arguments.in_place && file.as_os_str() == "-" {
        return Err("--in-place needs a file, not standard input".into());
    }
    let input::Opened { mut workspace, files, terraform } = arguments.schemas.open(std::slice::from_ref(file))?;
    if !terraform.is_empty() {
        return Err(format!("{name}: only YAML and JSON can be edited"));
    }
    let id = DocumentId { file: files[0], index: *index };
    let source = workspace.file(id.file).expect("it was just opened").source.clone();
    let count = source.documents().len();
    let document = source
        .document(*index)
        .ok_or(format!("{name}: there is no document {index}; the file has {count}, counted from 0"))?;
    if let Some(error) = document.error().filter(|_| source.template().is_none()) {
        return Err(format!(
            "{name}:{}: {}",
            source.position(source.range_of(*index).start + error.offset).line,
            error.message
        ));
    }
    let path = workspace.with_form(id, |form, state| form.path_of(pointer, state)).flatten();
    let path = path.ok_or(format!("`{pointer}` is not a JSON Pointer; write it like /spec/replicas"))?;
    let is_number = value.is_number() && document.dialect().read(json.trim()).is_number();
    let edit = if is_number { Edit::SetNumber { path, spelling: json.trim().into() } } else { Edit::set(&path, value) };
    workspace
        .perform(id, Command::Apply(vec![edit]))
        .map_err(|refusal| format!("{name}: cannot set {pointer}: {refusal}"))?;
    let text = workspace.file(id.file).expect("it is still open").text();
    if arguments.in_place {
        replace(file, text).map_err(|error| format!("{name}: {error}"))?;
    }
    Ok(Outcome { output: if arguments.in_place { String::new() } else { text.into() }, has_errors: false })
}

/// Writes beside the file and then renames, so that a full disk cannot leave half a file.
fn replace(file: &Path, text: &str) -> std::io::Result<()> {
    let file = file.canonicalize()?;
    let mut new = tempfile::NamedTempFile::new_in(file.parent().expect("a file's full path has a folder"))?;
    new.as_file().set_permissions(file.metadata()?.permissions())?;
    new.write_all(text.as_bytes())?;
    new.persist(file)?;
    Ok(())
}
