//! Files as they are stored between visits and sent in links. Every later release must open these formats.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::secret_spans::{blanks_in, may_hold_secrets};
use super::secrets::{Scan, Screened};
use super::{File, FileId, Workspace};
use crate::form::secrecy::BLANK;
use crate::yaml::{Source, Splice, is_same_text};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
    /// It has no original on disk.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_new: bool,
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
        self.stored_as(self.text().into(), (self.text() != self.baseline.text()).then(|| self.baseline.text().into()))
    }

    fn stored_as(&self, text: String, baseline: Option<String>) -> StoredFile {
        let is_saved = baseline.is_some() && !self.is_changed();
        StoredFile { name: self.name.clone(), text, baseline, picks: self.picks(), is_saved, is_new: self.is_new }
    }

    /// How many secrets were left out of it.
    pub fn blanks(&self) -> usize {
        blanks_in(self.text()).count()
    }
}

/// What may be stored where other sites of this origin can read it.
#[derive(Debug, PartialEq, Eq)]
pub struct Storable {
    /// The last text in which secrets could be found, with those blanked. None if there never was one.
    pub file: Option<StoredFile>,
    /// Whether nothing is left out of it.
    pub is_exact: bool,
    /// Whether it and the original on disk, if there is one, together have all of the file.
    pub is_complete: bool,
}

impl Workspace {
    /// Whether a schema may make a secret of a value in this file that does not look like one.
    pub fn marks_secrets(&self, file: &File) -> bool {
        file.states.iter().any(|state| match state.last_good.is_empty() {
            // A document that has never parsed may be of any kind.
            true => self.catalog.marks_secrets(),
            false => self.catalog.marking_schema(&state.last_good, state.pick.as_deref()).is_some(),
        })
    }

    /// Whether secrets can be told from the rest of this text, or it plainly has none.
    fn can_screen(&self, file: &File, source: &Source) -> bool {
        source.is_sound() || !(may_hold_secrets(source.text()) || self.marks_secrets(file))
    }

    /// Lends what is known of the file's secrets.
    fn with_secrets<T>(&self, file: &File, read: impl FnOnce(Scan, &mut Screened) -> Option<T>) -> Option<T> {
        let picks = file.picks();
        let scan = Scan { catalog: &self.catalog, picks: &picks };
        // The baseline does not change, so it is scanned again only when what marks its secrets does.
        let marks = (self.catalog.generation(), picks.clone());
        let mut kept = file.screened.lock().ok()?;
        if kept.as_ref().is_none_or(|(known, _)| *known != marks) {
            let screened =
                if self.can_screen(file, &file.baseline) { scan.screen(&file.baseline) } else { Screened::default() };
            let earlier = kept.take().map(|(_, old)| [old.secrets, old.later].concat()).unwrap_or_default();
            *kept = Some((marks, Screened { later: earlier, ..screened }));
        }
        read(scan, &mut kept.as_mut()?.1)
    }

    pub fn storable(&self, file: &File) -> Storable {
        let stored = self.with_secrets(file, |scan, known| {
            let has_none = known.secrets.is_empty() && known.later.is_empty();
            let is_fit = |source: &&Arc<Source>| source.is_sound() || (has_none && self.can_screen(file, source));
            let source = [Some(&file.source), file.last_sound.as_ref()].into_iter().flatten().find(is_fit)?;
            let is_as_opened = is_same_text(source.text(), file.baseline.text());
            let text = if is_as_opened && known.later.is_empty() {
                known.text.clone()
            } else {
                scan.blanked(source, known, true)
            };
            let is_whole = is_same_text(&text, file.text());
            let is_exact = is_whole && is_same_text(&known.text, file.baseline.text());
            let has_typed_secret = known.later.iter().any(|secret| !secret.starts_with(BLANK));
            let is_complete = is_whole || (Arc::ptr_eq(source, &file.source) && !has_typed_secret && !file.is_new);
            let baseline = (!is_as_opened).then(|| known.text.clone());
            Some((file.stored_as(text, baseline), is_exact, is_complete))
        });
        let (stored, is_exact, is_complete) =
            stored.map_or((None, false, false), |(file, is_exact, is_complete)| (Some(file), is_exact, is_complete));
        Storable { file: stored, is_exact, is_complete: is_complete || !file.is_unsaved() }
    }

    /// What a link carries, and how many secrets it leaves out. None while they cannot be found.
    pub fn shared(&self, id: FileId) -> Option<(StoredFile, usize)> {
        let file = self.file(id).filter(|file| self.can_screen(file, &file.source))?;
        let text = self.with_secrets(file, |scan, known| Some(scan.blanked(&file.source, known, false)))?;
        let (name, left_out) = (super::paths::split(&file.name).1.into(), blanks_in(&text).count());
        Some((StoredFile { name, text, picks: file.picks(), ..StoredFile::default() }, left_out))
    }

    pub fn restore(&mut self, files: Vec<StoredFile>) -> Vec<FileId> {
        let sources = files.iter().map(|stored| Source::new(&stored.text)).collect();
        self.restore_parsed(files, sources)
    }

    /// `sources` has each file's text.
    pub fn restore_parsed(&mut self, files: Vec<StoredFile>, sources: Vec<Source>) -> Vec<FileId> {
        let first = self.files.len();
        let opened = self.open_all(files.iter().map(|stored| stored.name.clone()).zip(sources));
        for (file, stored) in self.files[first..].iter_mut().zip(files) {
            file.is_new = stored.is_new;
            if let Some(baseline) = stored.baseline {
                file.baseline = Arc::new(file.source.spliced(&Splice::between(file.text(), &baseline)));
                file.saved = if stored.is_saved { &file.source } else { &file.baseline }.clone();
            }
            file.states.iter_mut().zip(stored.picks).for_each(|(state, pick)| state.pick = pick);
        }
        opened
    }

    /// Fills a file's blanks from its original, and gives how many that was.
    pub fn fill_blanks(&mut self, id: FileId, original: &Source) -> usize {
        let Some(file) = self.file(id).filter(|file| file.baseline.text().contains(BLANK)) else {
            return 0;
        };
        let (picks, before) = (file.picks(), file.blanks());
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
