//! Files as they are stored between visits and sent in links. Every later release must open these formats.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::secrets::{Scan, Screened, blanks_in, may_hold_secrets};
use super::{File, FileId, Workspace};
use crate::yaml::Source;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredFile {
    pub name: String,
    pub text: String,
    /// The text as it was opened, if that differs.
    #[serde(default)]
    pub baseline: Option<String>,
    /// The schema picked for each document.
    #[serde(default)]
    pub picks: Vec<Option<String>>,
    /// The text is what was last saved in place.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_saved: bool,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "version")]
pub enum Draft {
    /// All of a tab's files at once, in sessionStorage.
    #[serde(rename = "1")]
    V1 { files: Vec<StoredFile>, current: usize },
    /// One file, as a record in IndexedDB or in a link.
    #[serde(rename = "2")]
    V2 { file: StoredFile },
}

impl Draft {
    pub fn read(json: &str) -> Option<Vec<StoredFile>> {
        Some(match serde_json::from_str(json).ok()? {
            Self::V1 { mut files, current } => {
                // The last is the one that is shown.
                let shown = (current < files.len()).then(|| files.remove(current));
                files.into_iter().chain(shown).collect()
            }
            Self::V2 { file } => vec![file],
        })
    }

    pub fn write(file: StoredFile) -> String {
        serde_json::to_string(&Self::V2 { file }).expect("a draft is plain data")
    }
}

impl File {
    /// Secrets and all.
    pub fn exact(&self) -> StoredFile {
        StoredFile {
            name: self.name.clone(),
            text: self.text().into(),
            baseline: (self.text() != self.baseline.text()).then(|| self.baseline.text().into()),
            picks: self.states.iter().map(|state| state.pick.clone()).collect(),
            is_saved: !self.is_changed() && self.text() != self.baseline.text(),
        }
    }

    /// How many secrets were left out of it.
    pub fn blanks(&self) -> usize {
        blanks_in(self.text()).count()
    }
}

impl Workspace {
    /// Whether secrets can be told from the rest of this text, or it plainly has none.
    fn can_screen(&self, file: &File, source: &Source) -> bool {
        let marks_secrets = |index: usize| {
            file.choice(index, &self.catalog)
                .and_then(|choice| choice.schema)
                .is_some_and(|schema| schema.root.marks_secrets())
        };
        source.is_sound() || !(may_hold_secrets(source.text()) || (0..file.states.len()).any(marks_secrets))
    }

    /// What may be stored where other sites of this origin can read it: the last text in which
    /// secrets could be found, with those blanked. None if there never was one.
    pub fn screened(&self, file: &File) -> Option<StoredFile> {
        let exact = file.exact();
        let scan = Scan { catalog: &self.catalog, picks: &exact.picks };
        let source = [Some(&file.source), file.last_sound.as_ref()]
            .into_iter()
            .flatten()
            .find(|source| self.can_screen(file, source))?;
        // The baseline does not change, so it is scanned again only when what marks its secrets does.
        let marks = (self.catalog.generation(), exact.picks.clone());
        let mut kept = file.screened.lock().ok()?;
        let screen =
            || if self.can_screen(file, &file.baseline) { scan.screen(&file.baseline) } else { Screened::default() };
        let own = kept.take().filter(|(known, _)| *known == marks).unwrap_or_else(|| (marks, screen()));
        let (_, original) = kept.insert(own);
        let (text, baseline) = match source.text() == file.baseline.text() {
            true => (original.text.clone(), None),
            false => (scan.blanked(source, &original.secrets), Some(original.text.clone())),
        };
        Some(StoredFile { text, baseline, ..exact })
    }

    /// What a link carries, and how many secrets it leaves out. None while they cannot be found.
    pub fn shared(&self, id: FileId) -> Option<(StoredFile, usize)> {
        let file = self.file(id).filter(|file| self.can_screen(file, &file.source))?;
        let exact = file.exact();
        let text = Scan { catalog: &self.catalog, picks: &exact.picks }.blanked(&file.source, &[]);
        let (name, left_out) = (super::paths::split(&file.name).1.into(), blanks_in(&text).count());
        Some((StoredFile { name, text, baseline: None, is_saved: false, ..exact }, left_out))
    }

    pub fn restore(&mut self, files: Vec<StoredFile>) -> Vec<FileId> {
        let first = self.files.len();
        let opened = self.open_all(files.iter().map(|stored| (stored.name.clone(), Source::new(&stored.text))));
        for (file, stored) in self.files[first..].iter_mut().zip(files) {
            if let Some(baseline) = stored.baseline {
                file.baseline = Arc::new(Source::new(baseline));
                file.saved = if stored.is_saved { &file.source } else { &file.baseline }.clone();
            }
            file.states.iter_mut().zip(stored.picks).for_each(|(state, pick)| state.pick = pick);
        }
        opened
    }

    /// Fills a file's blanks from its original, and gives how many that was.
    pub fn fill_blanks(&mut self, id: FileId, original: &Source) -> usize {
        let Some(file) = self.file(id).filter(|file| file.baseline.text().contains(crate::form::secrecy::BLANK)) else {
            return 0;
        };
        let (picks, before) = (file.exact().picks, file.blanks());
        let scan = Scan { catalog: &self.catalog, picks: &picks };
        let filled = |source: &Source| Arc::new(Source::new(scan.filled(source.text(), &file.baseline, original)));
        let [source, baseline, saved] = [&file.source, &file.baseline, &file.saved].map(|source| filled(source));
        let count = before - blanks_in(source.text()).count().min(before);
        if count > 0 && (source.is_sound() || !file.source.is_sound()) {
            self.change(id, |file| file.restart(source, baseline, saved));
            return count;
        }
        0
    }
}
