//! The open files, their baselines and history, and the schemas that they bring.

mod changes;
mod draft;
mod file;
mod history;
mod intake;
mod mirror;
pub mod paths;
mod roles;
mod secret_spans;
mod secrets;

use std::ops::Range;
use std::sync::Arc;

pub use self::changes::{Change, changes};
pub use self::draft::{Draft, Storable, StoredFile};
pub use self::file::{File, FileId};
pub use self::intake::{Incoming, Taken};
pub use self::mirror::{Outbox, Report, Request};
use crate::check::{Checker, Subject};
use crate::finding::Finding;
use crate::form::{Command, Form, FormState};
use crate::kinds::{self, Clock, Context, Imported, Overview, Role};
use crate::schema::{Catalog, Choice, Kind, Reason, brings_schemas};
use crate::yaml::{Document, Path, Refusal, Source, Splice};

#[derive(Default)]
pub struct Workspace {
    files: Vec<File>,
    catalog: Catalog,
    /// Every file's documents, for rules that look across files.
    documents: Vec<Arc<Document>>,
    /// Counts every change to anything that a check depends on.
    revision: u64,
}

/// One document of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DocumentId {
    pub file: FileId,
    pub index: usize,
}

impl Workspace {
    pub fn files(&self) -> &[File] {
        &self.files
    }

    pub fn file(&self, id: FileId) -> Option<&File> {
        // Files are kept in the order of their ids.
        Some(&self.files[self.files.binary_search_by_key(&id, |file| file.id).ok()?])
    }

    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn open(&mut self, name: &str, text: String) -> FileId {
        self.open_all([(name.into(), Source::new(text))])[0]
    }

    /// Opens a text that is nowhere else, under a name that is free.
    pub fn create(&mut self, name: &str, text: String, picks: Vec<Option<String>>) -> FileId {
        let name = self.free_name(name);
        self.restore(vec![StoredFile { name, text, picks, is_new: true, ..StoredFile::default() }])[0]
    }

    pub fn open_all(&mut self, files: impl IntoIterator<Item = (String, Source)>) -> Vec<FileId> {
        let opened = files.into_iter().map(|(name, source)| self.add(name, source)).collect();
        self.refresh();
        opened
    }

    /// A `refresh` must follow.
    fn add(&mut self, name: String, source: Source) -> FileId {
        self.revision += 1;
        self.files.push(File::new(FileId(self.revision), name, Arc::new(source), self.revision));
        FileId(self.revision)
    }

    /// Opens a file that the user says is a schema, whatever it looks like. None if it cannot be one.
    pub fn open_schema(&mut self, name: String, source: Source) -> Option<FileId> {
        let root = source.document(0)?.root()?;
        let is_document = ["apiVersion", "schema"].iter().any(|key| root.get(key).is_some())
            && !source.documents().any(|document| brings_schemas(document));
        if is_document || !(root.is_map() || root.as_bool().is_some()) {
            return None;
        }
        self.catalog.declare(&name);
        self.open_all([(name, source)]).pop()
    }

    pub fn close(&mut self, id: FileId) -> Option<File> {
        let file = self.files.remove(self.files.iter().position(|file| file.id == id)?);
        self.revision += 1;
        self.refresh();
        Some(file)
    }

    pub fn close_where(&mut self, is_closed: fn(&File) -> bool) {
        self.files.retain(|file| !is_closed(file));
        self.revision += 1;
        self.refresh();
    }

    pub fn reopen(&mut self, file: File) {
        let id = file.id;
        self.files.insert(self.files.partition_point(|other| other.id < id), file);
        self.change(id, |_| ());
    }

    /// `name`, with a number before its ending if a file of that name is open.
    pub fn free_name(&self, name: &str) -> String {
        paths::free(name, |name| self.files.iter().all(|file| file.name != name))
    }

    pub fn rename(&mut self, id: FileId, name: String) {
        self.change(id, |file| file.name = name);
    }

    pub fn duplicate(&mut self, id: FileId) -> Option<FileId> {
        let StoredFile { name, text, picks, .. } = self.file(id)?.exact();
        Some(self.create(&name, text, picks))
    }

    pub fn mark_saved(&mut self, id: FileId, source: Arc<Source>) {
        self.change(id, |file| (file.saved, file.is_new) = (source, false));
    }

    /// A change to the text that is one step in the history. `splice` gets the file as it is now.
    pub fn step(&mut self, id: FileId, splice: impl FnOnce(&Source) -> Option<Splice>) {
        if let Some(splice) = self.file(id).and_then(|file| splice(&file.source)) {
            self.splice(id, &splice, false);
            self.end_typing(id);
        }
    }

    /// None gives the choice back to the document.
    pub fn pick(&mut self, id: DocumentId, schema: Option<String>) {
        self.change(id.file, |file| {
            file.states.get_mut(id.index).map(|state| (state.pick, state.form) = (schema, FormState::default()))
        });
    }

    pub fn choice(&self, id: DocumentId) -> Choice {
        let choice = self.file(id.file).and_then(|file| file.choice(id.index, &self.catalog));
        choice.unwrap_or(Choice { schema: None, reason: Reason::Unknown })
    }

    pub fn choice_and_role(&self, id: DocumentId) -> (Choice, Role) {
        let choice = self.choice(id);
        let role = |file: &File| Some(self.role_of(file, file.last_good(id.index)?, choice.schema.as_deref()));
        let role = self.file(id.file).and_then(role).unwrap_or_default();
        (choice, role)
    }

    /// Adds or removes the comment that says that a document is a patch or an override file.
    pub fn mark_partial(&mut self, id: DocumentId, is_partial: bool) {
        self.step(id.file, |source| source.header_comment(id.index, kinds::role::PARTIAL_MARK, is_partial));
    }

    /// Lends the form of a document's last state that parsed.
    pub fn with_form<T>(&mut self, id: DocumentId, read: impl FnOnce(Form, &mut FormState) -> T) -> Option<T> {
        let (Choice { schema, reason }, role) = self.choice_and_role(id);
        if reason == Reason::Pending {
            return None;
        }
        let file = self.files.iter_mut().find(|file| file.id == id.file)?;
        let state = file.states.get_mut(id.index)?;
        let context = Context { role: &role, ..Context::among(&state.last_good, &self.documents) };
        let knowledge = kinds::knowledge(schema.as_deref(), context);
        Some(read(
            Form { document: &state.last_good, schema: schema.as_deref(), knowledge: &*knowledge },
            &mut state.form,
        ))
    }

    /// The form's way in. Gives the place where the user will want to go on.
    pub fn perform(&mut self, id: DocumentId, command: Command) -> Result<Option<Path>, Refusal> {
        let (before, role) = self.choice_and_role(id);
        let file = self.files.iter_mut().find(|file| file.id == id.file).ok_or(Refusal::NoSuchPlace)?;
        let source = file.source.clone();
        let changes_branch = matches!(command, Command::Switch { .. });
        let focus = file.perform(id.index, command, before.schema.as_deref(), &self.documents, &role);
        if changes_branch || !Arc::ptr_eq(&source, &file.source) {
            self.change(id.file, |_| ());
        }
        // Emptying the field by which a document was recognised must not take its form away.
        let state = self.file(id.file).and_then(|file| file.states.get(id.index)).ok_or(Refusal::NoSuchPlace)?;
        let after = self.catalog.choose(&state.last_good, state.pick.as_deref());
        if let Some(schema) = before
            .schema
            .filter(|schema| after.schema.is_none_or(|now| now.id != schema.id) && after.reason != Reason::Envelope)
        {
            self.change(id.file, |file| {
                file.states.get_mut(id.index).map(|state| state.pick = Some(schema.id.clone()))
            });
        }
        focus
    }

    /// The text pane's way in. With `continues`, it is undone together with the change before it.
    pub fn splice(&mut self, id: FileId, splice: &Splice, continues: bool) {
        self.change(id, |file| file.splice(splice, continues));
    }

    /// What is typed next starts from the document as it is now, and is undone apart.
    pub fn end_typing(&mut self, id: FileId) {
        self.files.iter_mut().filter(|file| file.id == id).for_each(File::end_typing);
    }

    /// Gives the text that came back.
    pub fn undo(&mut self, id: FileId) -> Option<Range<usize>> {
        self.change(id, File::undo)?
    }

    pub fn redo(&mut self, id: FileId) -> Option<Range<usize>> {
        self.change(id, File::redo)?
    }

    pub fn check(&self, id: FileId, checker: &mut Checker) -> Vec<Finding> {
        let Some(file) = self.file(id) else { return Vec::new() };
        let choices: Vec<_> =
            file.states.iter().map(|state| self.catalog.choose(&state.last_good, state.pick.as_deref())).collect();
        let roles: Vec<_> = (file.states.iter().zip(&choices))
            .map(|(state, choice)| self.role_of(file, &state.last_good, choice.schema.as_deref()))
            .collect();
        let own: Vec<_> = file.source.documents().cloned().collect();
        let subjects = file.source.documents().enumerate().map(|(index, document)| Subject {
            catalog: &self.catalog,
            choice: &choices[index],
            state: &file.states[index].form,
            context: Context {
                document,
                baseline: file.baseline_of(index),
                file: &own,
                open: &self.documents,
                role: &roles[index],
            },
        });
        checker.check(&file.source, &subjects.collect::<Vec<_>>())
    }

    /// Of a document that parses.
    pub fn overview(&self, id: DocumentId, clock: Clock) -> Overview {
        let document = self
            .file(id.file)
            .and_then(|file| file.source.document(id.index))
            .filter(|document| document.error().is_none());
        let Some((document, schema)) = document.zip(self.choice(id).schema) else { return Overview::default() };
        Overview {
            pictures: kinds::pictures(&schema, Context::among(document, &self.documents), clock),
            output: kinds::output(&schema, document),
        }
    }

    /// Opens what a Terraform file came to. Its containers may lack the keys that they are recognised by.
    pub fn open_imported(&mut self, name: &str, imported: &Imported) -> FileId {
        self.create(name, imported.yaml.clone(), vec![Some(Kind::Container.id().into()); imported.lines.len()])
    }

    fn change<T>(&mut self, id: FileId, change: impl FnOnce(&mut File) -> T) -> Option<T> {
        let file = self.files.iter_mut().find(|file| file.id == id)?;
        let result = change(file);
        self.revision += 1;
        file.revision = self.revision;
        self.refresh();
        Some(result)
    }

    fn refresh(&mut self) {
        let states = || self.files.iter().flat_map(|file| file.states.iter().map(move |state| (file, state)));
        self.documents = states().map(|(_, state)| state.last_good.clone()).collect();
        let schemas = states().filter(|(file, state)| state.brings_schemas || self.catalog.is_declared(&file.name));
        let schemas: Vec<_> = schemas.map(|(file, state)| (file.name.as_str(), &state.last_good)).collect();
        self.catalog.update(schemas.into_iter());
    }
}
