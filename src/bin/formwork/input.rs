//! Reads files, folders and standard input into a workspace.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use formwork::kinds::{import_terraform, is_terraform};
use formwork::schema::Kind;
use formwork::workspace::{DocumentId, FileId, Workspace};
use formwork::yaml::{MAX_BYTES, Source, decode};

pub struct Opened {
    pub workspace: Workspace,
    /// Those that were asked for, without the schemas.
    pub files: Vec<FileId>,
    /// For a Terraform file, the line of each container.
    pub terraform: HashMap<FileId, Vec<usize>>,
}

#[derive(clap::Args, Default)]
pub struct Schemas {
    /// A CRD, JSON Schema or DataSchema to use besides the built-in ones; may be repeated
    #[arg(long = "schema", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Treat every document as this kind, such as container, Deployment or apps/v1/Deployment
    #[arg(long)]
    kind: Option<String>,
}

impl Schemas {
    pub fn open(&self, files: &[PathBuf]) -> Result<Opened, String> {
        let mut workspace = Workspace::default();
        for path in &self.files {
            let (name, source) = read(path)?;
            if let Some((index, error)) =
                source.documents().enumerate().find_map(|(index, document)| Some((index, document.error()?)))
            {
                return Err(format!(
                    "{name}:{}: {}",
                    source.position(source.range_of(index).start + error.offset).line,
                    error.message
                ));
            }
            if workspace.open_schema(name.clone(), source).is_none() {
                return Err(format!("{name}: this is not a CRD, a JSON Schema or a DataSchema"));
            }
        }
        let sources = read_all(files)?;
        // A patch is told from a whole object by the kustomization beside it, even if that was not asked for.
        let folders: BTreeSet<_> = files.iter().filter_map(|file| file.parent()).collect();
        let beside = folders
            .into_iter()
            .flat_map(|folder| ["kustomization.yaml", "kustomization.yml"].map(|name| folder.join(name)));
        workspace.open_all(beside.filter(|path| !files.contains(path)).filter_map(|path| read(&path).ok()));
        let (blocks, documents): (Vec<_>, Vec<_>) = sources.into_iter().partition(|(name, _)| is_terraform(name));
        let (mut opened, mut terraform) = (workspace.open_all(documents), HashMap::new());
        for (name, source) in blocks {
            let imported = import_terraform(source.text()).map_err(|reason| format!("{name}: {reason}"))?;
            imported.left_out.iter().for_each(|item| eprintln!("formwork: {name}: not carried over: {item}"));
            let file = workspace.open_imported(&name, &imported);
            opened.push(file);
            terraform.insert(file, imported.lines);
        }
        if let Some(kind) = &self.kind {
            let known = || Kind::ALL.map(Kind::id).join(", ");
            let schema = workspace
                .catalog()
                .find(kind)
                .ok_or_else(|| format!("there is no kind `{kind}`; use {}, or a Kubernetes kind", known()))?;
            let count = |file: FileId| workspace.file(file).map_or(0, |file| file.source.documents().len());
            let documents: Vec<_> =
                opened.iter().flat_map(|&file| (0..count(file)).map(move |index| DocumentId { file, index })).collect();
            documents.into_iter().for_each(|document| workspace.pick(document, Some(schema.id.clone())));
        }
        Ok(Opened { workspace, files: opened, terraform })
    }
}

/// In their order, on as many cores as there are.
fn read_all(paths: &[PathBuf]) -> Result<Vec<(String, Source)>, String> {
    let (results, next) = (paths.iter().map(|_| OnceLock::new()).collect::<Vec<_>>(), AtomicUsize::new(0));
    let work = || {
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        taken.take_while(|&index| index < paths.len()).for_each(|index| _ = results[index].set(read(&paths[index])));
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        (1..cores.min(paths.len())).for_each(|_| _ = scope.spawn(work));
        work();
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}

fn read(path: &Path) -> Result<(String, Source), String> {
    let name = path.display().to_string();
    let reader: Box<dyn Read> = if name == "-" {
        Box::new(std::io::stdin())
    } else {
        Box::new(File::open(path).map_err(|error| format!("{name}: {error}"))?)
    };
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| format!("{name}: {error}"))?;
    let text = decode(bytes).map_err(|reason| format!("{name}: {reason}"))?;
    Ok((name, Source::new(text)))
}

/// Each file as given, and the YAML and JSON files in each folder, hidden folders aside.
pub fn expand(paths: &[PathBuf]) -> Result<Vec<PathBuf>, String> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let is_hidden = |entry: &walkdir::DirEntry| {
            entry.depth() > 0 && entry.file_type().is_dir() && entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        for entry in walkdir::WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(|entry| !is_hidden(entry))
        {
            let path = entry.map_err(|error| error.to_string())?.into_path();
            if path.is_file()
                && path.extension().is_some_and(|ending| {
                    ["yaml", "yml", "json"].iter().any(|known| ending.eq_ignore_ascii_case(known))
                })
            {
                files.push(path);
            }
        }
    }
    if files.is_empty() { Err("found no .yaml, .yml or .json file".into()) } else { Ok(files) }
}
