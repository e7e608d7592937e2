//! The open files as they are stored between visits. Every later release must open this format.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{FileId, Workspace};
use crate::yaml::Source;

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "version")]
pub enum Draft {
    #[serde(rename = "1")]
    V1 { files: Vec<StoredFile>, current: usize },
}

#[derive(Debug, Serialize, Deserialize)]
pub struct StoredFile {
    name: String,
    text: String,
    /// The text as it was opened, if that differs.
    baseline: Option<String>,
    /// The schema picked for each document.
    picks: Vec<Option<String>>,
}

impl Workspace {
    pub fn draft(&self, current: Option<FileId>) -> Draft {
        let files = self.files.iter().map(|file| StoredFile {
            name: file.name.clone(),
            text: file.text().into(),
            baseline: file.is_changed().then(|| file.baseline.text().into()),
            picks: file.states.iter().map(|state| state.pick.clone()).collect(),
        });
        Draft::V1 {
            files: files.collect(),
            current: self.files.iter().position(|file| Some(file.id) == current).unwrap_or(0),
        }
    }

    /// Opens the draft's files, and gives the one that was being edited.
    pub fn restore(&mut self, Draft::V1 { files, current }: Draft) -> Option<FileId> {
        let first = self.files.len();
        let opened = self.open_all(files.iter().map(|stored| (stored.name.clone(), Source::new(&stored.text))));
        for (file, stored) in self.files[first..].iter_mut().zip(files) {
            if let Some(baseline) = stored.baseline {
                file.baseline = Arc::new(Source::new(baseline));
            }
            file.states.iter_mut().zip(stored.picks).for_each(|(state, pick)| state.pick = pick);
        }
        opened.get(current).copied()
    }
}
