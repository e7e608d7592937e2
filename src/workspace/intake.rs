//! What opening a file does to an open one of the same name. It never loses an edit.

use std::sync::Arc;

use super::{File, FileId, Workspace, paths};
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
}

impl Workspace {
    /// A file may come back alone, without the folder that it was first opened with.
    pub fn namesakes(&self, name: &str) -> Vec<FileId> {
        let is_same = |open: &str| open.ends_with(name) && (open == name || paths::split(open).1 == name);
        self.files.iter().filter(|file| is_same(&file.name)).map(|file| file.id).collect()
    }

    pub fn take_in(&mut self, files: Vec<Incoming>) -> Vec<Taken> {
        let (mut new, mut taken) = (Vec::new(), Vec::new());
        for Incoming { name, source, strangers } in files {
            let mut namesakes = self.namesakes(&name);
            namesakes.retain(|id| !strangers.contains(id));
            if namesakes.len() > 1 {
                namesakes.retain(|&id| self.file(id).is_some_and(|file| file.name == name));
            }
            let filled = namesakes.iter().map(|&id| self.fill_blanks(id, &source)).sum();
            let is_draft = |file: &&File| [&file.saved, &file.source].iter().any(|known| known.text() == source.text());
            let draft = namesakes.iter().filter_map(|&id| self.file(id)).find(is_draft);
            let draft =
                draft.map(|file| (file.id, file.name == name, file.is_unsaved() && file.text() == source.text()));
            match draft {
                // What was unsaved turns out to be on disk, as after a download.
                Some((id, true, true)) => self.mark_saved(id, Arc::new(source)),
                Some(_) => {}
                None => {
                    self.files.retain(|file| file.name != name || file.is_unsaved() || strangers.contains(&file.id));
                    new.push((name, source));
                }
            }
            taken.push((draft, filled));
        }
        let mut opened = self.open_all(new).into_iter();
        let taken = taken.into_iter().filter_map(|(draft, filled)| {
            let (id, is_its_place, _) = draft.or_else(|| Some((opened.next()?, true, true)))?;
            Some(Taken { id, filled, is_its_place })
        });
        taken.collect()
    }
}
