//! What opening a file does to an open one of the same name. It never loses an edit.

use super::{File, FileId, Workspace};
use crate::yaml::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Taken {
    /// The file itself, or the draft that it is the original of.
    pub id: FileId,
    /// How many blanks it filled in a draft of its name.
    pub filled: usize,
}

impl Workspace {
    pub fn take_in(&mut self, files: Vec<(String, Source)>) -> Vec<Taken> {
        let (mut new, mut taken) = (Vec::new(), Vec::new());
        for (name, source) in files {
            // A file may come back alone, without the folder that it was first opened with.
            let is_same = |open: &str| open.ends_with(&name) && (open == name || super::paths::split(open).1 == name);
            let namesakes: Vec<_> = self.files.iter().filter(|file| is_same(&file.name)).map(|file| file.id).collect();
            let (mut draft, mut filled) = (None, 0);
            for &id in &namesakes {
                if namesakes.len() == 1 || self.file(id).is_some_and(|file| file.name == name) {
                    filled += self.fill_blanks(id, &source);
                    let is_original =
                        |file: &&File| [&file.saved, &file.source].iter().any(|known| known.text() == source.text());
                    draft = draft.or(self.file(id).filter(is_original).map(|file| file.id));
                }
            }
            taken.push((draft, filled));
            if draft.is_none() {
                self.files.retain(|file| file.name != name || file.is_changed());
                new.push((name, source));
            }
        }
        let mut opened = self.open_all(new).into_iter();
        taken
            .into_iter()
            .filter_map(|(draft, filled)| Some(Taken { id: draft.or_else(|| opened.next())?, filled }))
            .collect()
    }
}
