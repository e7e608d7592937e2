//! What opening a file does to an open one of the same name. It never loses an edit.

use super::{FileId, Workspace};
use crate::yaml::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Taken {
    Opened,
    /// It is the original of a draft, which stays. With how many blanks it filled.
    Draft {
        filled: usize,
    },
}

impl Workspace {
    pub fn take_in(&mut self, files: Vec<(String, Source)>) -> Vec<(FileId, Taken)> {
        let (mut new, mut drafts) = (Vec::new(), Vec::new());
        for (position, (name, source)) in files.into_iter().enumerate() {
            // A file may come back alone, without the folder that it was first opened with.
            let is_same = |open: &str| open == name || super::paths::split(open).1 == name;
            let namesakes: Vec<_> = self.files.iter().filter(|file| is_same(&file.name)).map(|file| file.id).collect();
            let draft = namesakes.iter().find_map(|&id| {
                let is_its_own = namesakes.len() == 1 || self.file(id)?.name == name;
                let filled = if is_its_own { self.fill_blanks(id, &source) } else { 0 };
                let file = self.file(id)?;
                let is_original = [&file.saved, &file.source].iter().any(|known| known.text() == source.text());
                (is_its_own && (is_original || (filled > 0 && file.is_changed())))
                    .then_some((id, Taken::Draft { filled }))
            });
            if let Some(draft) = draft {
                drafts.push((position, draft));
                continue;
            }
            self.files.retain(|file| file.name != name || file.is_changed());
            new.push((name, source));
        }
        let mut all: Vec<_> = self.open_all(new).into_iter().map(|id| (id, Taken::Opened)).collect();
        drafts.into_iter().for_each(|(position, draft)| all.insert(position, draft));
        all
    }
}
