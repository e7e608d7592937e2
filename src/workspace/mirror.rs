//! Keeps the checking worker's copy of the workspace in step, sending only what has changed.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Change, DocumentId, File, FileId, Workspace, changes};
use crate::check::Checker;
use crate::finding::Finding;
use crate::form::FormState;
use crate::kinds::{Clock, Overview};
use crate::yaml::{Path, Source, Splice};

#[derive(Serialize, Deserialize)]
pub struct Request {
    closed: Vec<FileId>,
    updates: Vec<Update>,
    pub file: FileId,
    /// They are worked out only while someone looks at them.
    pub wants_changes: bool,
}

#[derive(Serialize, Deserialize)]
struct Update {
    id: FileId,
    name: String,
    /// From the empty text, for a file that the worker does not have yet.
    text: Splice,
    /// From the new text, if the worker's baseline is not the right one.
    baseline: Option<Splice>,
    documents: Vec<Choices>,
}

#[derive(Serialize, Deserialize)]
struct Choices {
    pick: Option<String>,
    branches: Vec<(Path, Vec<usize>)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub findings: Vec<Finding>,
    /// One for each document.
    pub overviews: Vec<Overview>,
    pub changes: Option<Vec<Change>>,
}

/// What the worker has been sent. A new worker needs a new outbox.
#[derive(Default)]
pub struct Outbox {
    sent: HashMap<FileId, Sent>,
}

struct Sent {
    revision: u64,
    source: Arc<Source>,
    baseline: Arc<Source>,
}

impl Outbox {
    pub fn request(&mut self, workspace: &Workspace, file: FileId) -> Request {
        let closed = self.sent.extract_if(|id, _| workspace.file(*id).is_none()).map(|(id, _)| id).collect();
        let updates = workspace.files.iter().filter_map(|file| self.update(file)).collect();
        Request { closed, updates, file, wants_changes: false }
    }

    fn update(&mut self, file: &File) -> Option<Update> {
        if self.sent.get(&file.id).is_some_and(|sent| sent.revision == file.revision) {
            return None;
        }
        let old = self.sent.insert(
            file.id,
            Sent { revision: file.revision, source: file.source.clone(), baseline: file.baseline.clone() },
        );
        let has_baseline = old.as_ref().is_some_and(|old| Arc::ptr_eq(&old.baseline, &file.baseline));
        Some(Update {
            id: file.id,
            name: file.name.clone(),
            text: Splice::between(old.as_ref().map_or("", |old| old.source.text()), file.text()),
            baseline: (!has_baseline).then(|| Splice::between(file.text(), file.baseline.text())),
            documents: file
                .states
                .iter()
                .map(|state| Choices { pick: state.pick.clone(), branches: state.form.picked_branches() })
                .collect(),
        })
    }
}

impl Workspace {
    /// The worker's side.
    pub fn answer(&mut self, request: Request, checker: &mut Checker, clock: Clock) -> Report {
        let is_same = request.closed.is_empty() && request.updates.is_empty();
        self.files.retain(|file| !request.closed.contains(&file.id));
        for update in request.updates {
            let position = self.files.partition_point(|file| file.id < update.id);
            match self.files.get_mut(position).filter(|file| file.id == update.id) {
                Some(file) => file.adopt(Arc::new(file.source.spliced(&update.text))),
                None => self
                    .files
                    .insert(position, File::new(update.id, String::new(), Arc::new(Source::new(update.text.text)), 0)),
            }
            let file = &mut self.files[position];
            file.name = update.name;
            if let Some(splice) = update.baseline {
                file.baseline = Arc::new(file.source.spliced(&splice));
            }
            for (state, choices) in file.states.iter_mut().zip(update.documents) {
                (state.pick, state.form) = (choices.pick, FormState::default());
                choices.branches.into_iter().for_each(|(path, branches)| state.form.pick_branches(&path, branches));
            }
        }
        if !is_same {
            self.refresh();
        }
        let documents = 0..self.file(request.file).map_or(0, |file| file.states.len());
        let overviews = documents.map(|index| self.overview(DocumentId { file: request.file, index }, clock)).collect();
        let file = self.file(request.file).filter(|_| request.wants_changes);
        let changes = file.map(|file| changes(file.baseline.text(), file.text()));
        Report { findings: self.check(request.file, checker), overviews, changes }
    }
}
