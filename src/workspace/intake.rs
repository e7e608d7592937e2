//! What opening a file does to an open one of the same name. It never loses an edit.

use std::sync::Arc;

use super::{File, FileId, Workspace, paths};
use crate::form::secrecy::BLANK;
use crate::yaml::Source;

/// A file from disk.
pub struct Incoming {
    pub name: String,
    pub source: Source,
    /// Those of its [`Workspace::namesakes`] that are known to be other files on disk.
    pub strangers: Vec<FileId>,
}

impl Incoming {
    pub fn new(name: &str, source: Source) -> Self {
        Self { name: name.into(), source, strangers: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Taken {
    /// The file itself, or the draft that it is the original of.
    pub id: FileId,
    /// How many blanks it filled in a draft of its name.
    pub filled: usize,
    /// Whether saving may write to it. A draft from a folder may be of another folder's file.
    pub is_its_place: bool,
    /// An open file of its name that had nothing unsaved.
    pub has_replaced: bool,
}

impl Workspace {
    pub fn namesakes(&self, name: &str) -> Vec<FileId> {
        namesakes(&self.files, name)
    }

    /// Whether only its bare name says that this is the file whose changes would be saved to it.
    pub fn is_in_doubt(&self, draft: FileId, incoming: &Incoming) -> bool {
        let Some(file) = self.file(draft).filter(|file| file.name == incoming.name && !file.name.contains('/')) else {
            return false;
        };
        file.is_changed() && (file.saved.text() == incoming.source.text() || file.saved.text().contains(BLANK))
    }

    pub fn take_in(&mut self, files: Vec<Incoming>) -> Vec<Taken> {
        // Files that come together are never each other's drafts.
        let earlier = FileId(self.revision);
        let taken = files.into_iter().map(|incoming| self.take_one(incoming, earlier)).collect();
        self.refresh();
        taken
    }

    fn take_one(&mut self, Incoming { name, source, strangers }: Incoming, earlier: FileId) -> Taken {
        let mut namesakes = namesakes(&self.files[..self.files.partition_point(|file| file.id <= earlier)], &name);
        namesakes.retain(|id| !strangers.contains(id));
        if namesakes.len() > 1 {
            namesakes.retain(|&id| self.file(id).is_some_and(|file| file.name == name));
        }
        let filled = namesakes.iter().map(|&id| self.fill_blanks(id, &source)).sum();
        let is_draft = |file: &&File| [&file.saved, &file.source].iter().any(|known| known.text() == source.text());
        if let Some(draft) = namesakes.iter().filter_map(|&id| self.file(id)).find(is_draft) {
            let (id, is_its_place) = (draft.id, draft.name == name);
            // What was unsaved may turn out to be on disk, as after a download.
            if is_its_place && draft.is_unsaved() && draft.text() == source.text() {
                self.mark_saved(id, Arc::new(source));
            }
            return Taken { id, filled, is_its_place, has_replaced: false };
        }
        let count = self.files.len();
        for id in namesakes {
            self.files.retain(|file| file.id != id || file.name != name || file.is_unsaved());
        }
        let has_replaced = self.files.len() < count;
        Taken { id: self.add(name, source), filled, is_its_place: true, has_replaced }
    }
}

/// A file may come back alone, without the folder that it was first opened with.
fn namesakes(files: &[File], name: &str) -> Vec<FileId> {
    let is_same = |open: &str| open.ends_with(name) && (open == name || paths::split(open).1 == name);
    files.iter().filter(|file| is_same(&file.name)).map(|file| file.id).collect()
}
