//! One open file. Every change to its text goes through [`File::commit`].

use std::ops::Range;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::history::History;
use super::secrets::Screened;
use crate::form::{Command, Form, FormState};
use crate::kinds::{self, Context, Role};
use crate::schema::{Catalog, Choice, Schema, brings_schemas};
use crate::yaml::{Document, Path, Refusal, Source, Splice, is_same_text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FileId(pub(super) u64);

/// The catalog's generation, and each document's pick.
type Marks = (u64, Vec<Option<String>>);

pub struct File {
    pub id: FileId,
    pub name: String,
    pub source: Arc<Source>,
    /// The file as it was opened.
    pub baseline: Arc<Source>,
    /// As it was opened or last saved in place.
    pub saved: Arc<Source>,
    /// It was made, pasted or copied here, and has no original on disk.
    pub(super) is_new: bool,
    /// The last text in which every document parsed.
    pub(super) last_sound: Option<Arc<Source>>,
    /// The baseline, with what its schemas were chosen by.
    pub(super) screened: Mutex<Option<(Marks, Screened)>>,
    /// The workspace's revision when this file last changed.
    pub revision: u64,
    /// One for each of the source's documents.
    pub(super) states: Vec<DocumentState>,
    history: History,
    typing: Option<Typing>,
}

#[derive(Clone, Default)]
pub(super) struct DocumentState {
    pub pick: Option<String>,
    pub form: FormState,
    /// The form stays on this while the text does not parse.
    pub last_good: Arc<Document>,
    /// Of `last_good`. Every change asks it of every open document.
    pub brings_schemas: bool,
}

/// A run of key presses, which is one step in the history.
struct Typing {
    target: Target,
    source: Arc<Source>,
    form: FormState,
    is_recorded: bool,
}

#[derive(PartialEq, Eq)]
enum Target {
    Text,
    Value(usize, Path),
    Key(usize, Path),
}

impl File {
    pub(super) fn new(id: FileId, name: String, source: Arc<Source>, revision: u64) -> Self {
        let mut file = Self {
            id,
            name,
            baseline: source.clone(),
            saved: source.clone(),
            is_new: false,
            last_sound: None,
            screened: Mutex::default(),
            source,
            revision,
            states: Vec::new(),
            history: History::default(),
            typing: None,
        };
        file.adopt(file.source.clone());
        file
    }

    pub fn text(&self) -> &str {
        self.source.text()
    }

    pub fn is_changed(&self) -> bool {
        !is_same_text(self.text(), self.saved.text())
    }

    /// Whether closing it would lose anything.
    pub fn is_unsaved(&self) -> bool {
        self.is_new || self.is_changed()
    }

    pub(super) fn picks(&self) -> Vec<Option<String>> {
        self.states.iter().map(|state| state.pick.clone()).collect()
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    pub fn last_good(&self, index: usize) -> Option<&Arc<Document>> {
        Some(&self.states.get(index)?.last_good)
    }

    /// The same object in the file as it was opened. One with another name is another object.
    pub(super) fn baseline_of(&self, index: usize) -> Option<&Document> {
        fn identity(document: &Document) -> [Option<&str>; 4] {
            [&["kind"][..], &["metadata", "name"], &["metadata", "namespace"], &["name"]]
                .map(|keys| document.str_at(keys))
        }
        let document = self.source.document(index)?;
        let mut candidates = self.baseline.document(index).into_iter().chain(self.baseline.documents());
        candidates.find(|old| old.root().is_some() && identity(old) == identity(document)).map(|old| &**old)
    }

    pub(super) fn perform(
        &mut self,
        index: usize,
        command: Command,
        schema: Option<&Schema>,
        open: &[Arc<Document>],
        role: &Role,
    ) -> Result<Option<Path>, Refusal> {
        let target = match &command {
            Command::Type(path, _) => Some(Target::Value(index, path.clone())),
            Command::TypeKey(path, _) => Some(Target::Key(index, path.clone())),
            _ => None,
        };
        let current = self.states.get(index).ok_or(Refusal::NoSuchPlace)?;
        let last_good = current.last_good.clone();
        self.type_into(target, index);
        let (mut source, mut state) = match &self.typing {
            Some(typing) => (typing.source.clone(), typing.form.clone()),
            None => (self.source.clone(), self.states[index].form.clone()),
        };
        let document_of = |source: &Source| {
            source.document(index).filter(|document| document.error().is_none()).unwrap_or(&last_good).clone()
        };
        let document = document_of(&source);
        let knowledge = kinds::knowledge(schema, Context { role, ..Context::among(&document, open) });
        let plan = Form { document: &document, schema, knowledge: &*knowledge }.plan(&mut state, command);
        for edit in &plan.edits {
            let document = document_of(&source);
            let form = Form { document: &document, schema, knowledge: &() };
            match source.edited(index, edit, &|path| form.key_order(path, &state)) {
                Ok(edited) => source = Arc::new(edited),
                Err(refusal) => {
                    self.undo_typing(index);
                    return Err(refusal);
                }
            }
            state.follow(&document, edit);
        }
        if let Some(focus) = &plan.focus {
            state.reveal(&document_of(&source), focus);
        }
        self.states[index].form = state;
        self.commit(source);
        Ok(plan.focus)
    }

    pub(super) fn splice(&mut self, splice: &Splice, continues: bool) {
        if !continues {
            self.end_typing();
        }
        self.type_into(Some(Target::Text), 0);
        self.commit(Arc::new(self.source.spliced(splice)));
    }

    /// Goes on from other texts, to which the history does not lead.
    pub(super) fn restart(&mut self, source: Arc<Source>, baseline: Arc<Source>, saved: Arc<Source>) {
        self.end_typing();
        (self.baseline, self.saved, self.history) = (baseline, saved, History::default());
        self.screened = Mutex::default();
        self.adopt(source);
    }

    pub(super) fn undo(&mut self) -> Option<Range<usize>> {
        self.travel(History::undo)
    }

    pub(super) fn redo(&mut self) -> Option<Range<usize>> {
        self.travel(History::redo)
    }

    pub(super) fn end_typing(&mut self) {
        self.typing = None;
        self.states.iter_mut().for_each(|state| state.form.end_renaming());
    }

    /// What is typed so far is refused, so the keys before it must not stay either.
    fn undo_typing(&mut self, index: usize) {
        if let Some(typing) = &self.typing {
            self.states[index].form = typing.form.clone();
            self.commit(typing.source.clone());
        }
    }

    /// A document's schema is not chosen anew under the user's fingers.
    pub(super) fn choice(&self, index: usize, catalog: &Catalog) -> Option<Choice> {
        let state = self.states.get(index)?;
        let before_typing = self
            .typing
            .as_ref()
            .filter(|typing| typing.target != Target::Text)
            .and_then(|typing| typing.source.document(index));
        Some(catalog.choose(
            before_typing.filter(|document| document.error().is_none()).unwrap_or(&state.last_good),
            state.pick.as_deref(),
        ))
    }

    /// Goes on with the run for this target, or starts one.
    fn type_into(&mut self, target: Option<Target>, index: usize) {
        if self.typing.as_ref().map(|typing| &typing.target) != target.as_ref() {
            self.end_typing();
            self.typing = target.map(|target| Typing {
                target,
                source: self.source.clone(),
                form: self.states[index].form.clone(),
                is_recorded: false,
            });
        }
    }

    fn travel(&mut self, step: fn(&mut History, &str) -> Option<Splice>) -> Option<Range<usize>> {
        self.end_typing();
        let splice = step(&mut self.history, self.source.text())?;
        self.adopt(Arc::new(self.source.spliced(&splice)));
        Some(splice.range.start..splice.range.start + splice.text.len())
    }

    fn commit(&mut self, source: Arc<Source>) {
        match &mut self.typing {
            Some(typing) => {
                if typing.is_recorded {
                    self.history.forget_last();
                }
                typing.is_recorded = self.history.record(typing.source.text(), source.text());
            }
            None if Arc::ptr_eq(&self.source, &source) => return,
            None => _ = self.history.record(self.source.text(), source.text()),
        }
        self.adopt(source);
    }

    /// Takes a new source, and keeps each document's state with its document.
    pub(super) fn adopt(&mut self, source: Arc<Source>) {
        let (old, new) = (self.states.len(), source.documents().len());
        let is_same = |(a, b): &(&Arc<Document>, &Arc<Document>)| Arc::ptr_eq(a, b);
        let after = self.source.documents().rev().zip(source.documents().rev()).take_while(is_same).count().min(old);
        let kept = self.states.split_off(old - after);
        self.states.resize_with(new - after, DocumentState::default);
        self.states.extend(kept);
        for (state, document) in self.states.iter_mut().zip(source.documents()) {
            if document.error().is_none() && !Arc::ptr_eq(&state.last_good, document) {
                (state.last_good, state.brings_schemas) = (document.clone(), brings_schemas(document));
            }
        }
        if source.is_sound() {
            self.last_sound = Some(source.clone());
        }
        self.source = source;
    }
}
