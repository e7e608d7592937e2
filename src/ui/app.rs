//! What all components share, and the few ways in which they change it.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::checking::Checked;
use super::definitions::Loading;
use super::dialog::Dialog;
use super::drafts::Kept;
use super::form::{Landing, land};
use super::pacing::Pacing;
use super::popup::Popup;
use super::rescue;
use super::side::Side;
use super::toast::Toast;
use crate::browser::disk::Picked;
use crate::browser::dom;
use crate::finding::{Finding, Tally};
use crate::form::{Command, Form, FormState};
use crate::kinds::Overview;
use crate::workspace::{DocumentId, File, FileId, Workspace};
use crate::yaml::{Path, Refusal};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pane {
    Files,
    Form,
    Text,
    Problems,
}

impl Pane {
    pub fn name(self) -> &'static str {
        match self {
            Self::Files => "Files",
            Self::Form => "Form",
            Self::Text => "YAML",
            Self::Problems => "Problems",
        }
    }
}

/// Asks the text pane to put its caret at an offset.
#[derive(Clone, Copy)]
pub struct Jump {
    pub offset: usize,
    pub takes_focus: bool,
}

#[derive(Clone)]
pub struct Typist {
    /// The element's id.
    pub control: String,
    /// Of its field, before the first key.
    pub path: Path,
}

#[derive(Clone, Copy)]
pub struct App {
    workspace: StoredValue<Workspace>,
    /// Fires on every change.
    changed: Trigger,
    /// The same, but only after a pause while the user is typing plainly.
    pub settled: Trigger,
    pub current: RwSignal<Option<DocumentId>>,
    /// The field that has or last had the focus, or that the caret is on.
    pub active: RwSignal<Option<Path>>,
    /// The control that is being typed in, whose text stays as typed.
    pub typist: RwSignal<Option<Typist>>,
    pub jump: RwSignal<Option<Jump>>,
    /// It stays quiet when a check says what the one before did, as most do.
    pub checked: RwSignal<HashMap<FileId, Checked>>,
    /// The workspace's revision at each file's last check.
    pub checked_at: RwSignal<HashMap<FileId, u64>>,
    /// Terraform files that wait for the worker, each with its name.
    pub imports: RwSignal<VecDeque<(String, String)>>,
    pub definitions: RwSignal<Loading>,
    pub kept: RwSignal<Kept>,
    /// The files on disk that can be saved in place.
    pub handles: StoredValue<HashMap<FileId, Picked>, LocalStorage>,
    /// The last one closed is the last.
    pub closed: StoredValue<Vec<File>>,
    /// What is taking long, with how much of how much is done.
    pub progress: RwSignal<Option<(&'static str, f64, usize)>>,
    pub pacing: Pacing,
    pub side: RwSignal<Side>,
    pub dialog: RwSignal<Option<Dialog>>,
    pub pane: RwSignal<Pane>,
    pub popup: RwSignal<Option<Popup>>,
    pub toast: RwSignal<Option<Toast>>,
}

impl App {
    pub fn new() -> Self {
        Self {
            workspace: StoredValue::default(),
            changed: Trigger::new(),
            settled: Trigger::new(),
            current: RwSignal::default(),
            active: RwSignal::default(),
            typist: RwSignal::default(),
            jump: RwSignal::default(),
            checked: RwSignal::default(),
            checked_at: RwSignal::default(),
            imports: RwSignal::default(),
            definitions: RwSignal::default(),
            kept: RwSignal::default(),
            handles: StoredValue::new_local(HashMap::new()),
            closed: StoredValue::default(),
            progress: RwSignal::default(),
            pacing: Pacing::new(),
            side: RwSignal::default(),
            dialog: RwSignal::default(),
            pane: RwSignal::new(Pane::Form),
            popup: RwSignal::default(),
            toast: RwSignal::default(),
        }
    }

    pub fn read<T>(self, read: impl FnOnce(&Workspace) -> T) -> T {
        self.settled.track();
        read(&self.workspace.read_value())
    }

    /// For the few things that must follow every key.
    pub fn revision(self) -> u64 {
        self.changed.track();
        self.workspace.read_value().revision()
    }

    pub fn read_file<T>(self, read: impl FnOnce(&File) -> T) -> Option<T> {
        let id = self.current.get()?;
        self.read(|workspace| workspace.file(id.file).map(read))
    }

    pub fn read_form<T>(self, read: impl FnOnce(Form, &mut FormState) -> T) -> Option<T> {
        self.read_form_of(self.current.get()?, read)
    }

    pub fn read_form_of<T>(self, id: DocumentId, read: impl FnOnce(Form, &mut FormState) -> T) -> Option<T> {
        self.settled.track();
        self.workspace.write_value().with_form(id, read)
    }

    pub fn change<T>(self, change: impl FnOnce(&mut Workspace) -> T) -> T {
        let result = self.change_quietly(change);
        self.settled.notify();
        result
    }

    fn change_quietly<T>(self, change: impl FnOnce(&mut Workspace) -> T) -> T {
        let result = change(&mut self.workspace.write_value());
        rescue::remember(&self.workspace.read_value());
        self.changed.notify();
        // The document on show may be gone.
        let current = self.current.get_untracked();
        let kept = current.and_then(|id| {
            let workspace = self.workspace.read_value();
            let file = workspace.file(id.file).or(workspace.files().last())?;
            Some(DocumentId { file: file.id, index: id.index.min(file.source.documents().len() - 1) })
        });
        if kept != current {
            self.current.set(kept);
        }
        result
    }

    /// Closes every file for good.
    pub fn clear(self) {
        self.change(|workspace| workspace.close_where(|_| true));
        self.closed.write_value().clear();
        self.handles.write_value().clear();
        self.checked.write().clear();
    }

    pub fn file_id(self) -> Option<FileId> {
        Some(self.current.get_untracked()?.file)
    }

    pub fn show(self, id: DocumentId) {
        if self.current.get_untracked() != Some(id) {
            self.current.set(Some(id));
            self.active.set(None);
        }
    }

    /// Shows the file's first document that has a schema.
    pub fn show_file(self, file: FileId) {
        let workspace = self.workspace.read_value();
        let count = workspace.file(file).map_or(0, |file| file.source.documents().len());
        let known = (0..count).find(|&index| workspace.choice(DocumentId { file, index }).is_matched());
        self.show(DocumentId { file, index: known.unwrap_or(0) });
        self.pane.set(Pane::Form);
    }

    /// For a key press: a refusal is the control's to show. The rest of the page follows a plain one after a pause.
    pub fn type_in(self, command: Command, is_plain: bool) -> Result<Option<Path>, Refusal> {
        let id = self.current.get_untracked().ok_or(Refusal::NoSuchPlace)?;
        let perform = |workspace: &mut Workspace| workspace.perform(id, command);
        if is_plain { self.change_quietly(perform) } else { self.change(perform) }
    }

    pub fn perform(self, command: Command) {
        self.typist.set(None);
        let landing = match &command {
            Command::Move { path, to } if path.last().and_then(|last| last.as_index()) > Some(*to) => {
                Landing::Button(".up")
            }
            Command::Move { .. } => Landing::Button(".down"),
            Command::Switch { .. } => Landing::Button(".branches select"),
            Command::Remove(_) => Landing::Button(".more"),
            _ => Landing::Control,
        };
        match self.type_in(command, false) {
            Ok(Some(path)) => self.land(path, landing),
            Ok(None) => {}
            Err(refusal) => self.warn(refusal.to_string()),
        }
    }

    pub fn end_typing(self) {
        if let Some(id) = self.current.get_untracked().filter(|_| self.typist.read_untracked().is_some()) {
            self.typist.set(None);
            self.change(|workspace| workspace.end_typing(id.file));
        }
    }

    pub fn undo(self, forwards: bool) {
        let Some(id) = self.current.get_untracked() else { return };
        self.typist.set(None);
        if let Some(range) =
            self.change(|workspace| if forwards { workspace.redo(id.file) } else { workspace.undo(id.file) })
        {
            self.jump.set(Some(Jump { offset: range.end, takes_focus: false }));
        }
    }

    /// Unfolds the way to a place in the current document and goes there.
    pub fn reveal(self, path: Path, landing: Landing) {
        untrack(|| self.read_form(|form, state| state.reveal(form.document, &path)));
        self.settled.notify();
        if landing != Landing::InSight {
            self.pane.set(Pane::Form);
        }
        self.land(path, landing);
    }

    fn land(self, path: Path, landing: Landing) {
        self.pacing.hurry(self.current.get_untracked());
        self.active.set(Some(path.clone()));
        spawn_local(async move {
            dom::drawn().await;
            land(&path, landing);
        });
    }

    /// The current file's latest findings, which may be of older text.
    pub fn findings(self) -> Option<Arc<[Finding]>> {
        Some(self.checked.read().get(&self.current.get()?.file)?.findings.clone())
    }

    /// Whether the findings on show are those of the text on show.
    pub fn is_checked(self) -> bool {
        let revision = self.current.get().and_then(|id| self.checked_at.read().get(&id.file).copied());
        revision == Some(self.revision())
    }

    pub fn overview<T>(self, read: impl FnOnce(&Overview) -> T) -> Option<T> {
        let id = self.current.get()?;
        self.checked.read().get(&id.file)?.overviews.get(id.index).map(read)
    }

    pub fn tally(self) -> Tally {
        self.current.get().and_then(|id| Some(self.checked.read().get(&id.file)?.tally)).unwrap_or_default()
    }

    /// The paths and offsets from an older check may mean other places by now. The user is told if they must wait.
    pub fn may_act_on_check(self) -> bool {
        let is_checked = untrack(|| self.is_checked());
        if !is_checked {
            self.tell("Nothing was changed: the last edit is still being checked. Try again in a moment.");
        }
        is_checked
    }

    pub fn fix(self, finding: &Finding) {
        let (Some(id), Some(fix)) = (self.current.get_untracked(), &finding.fix) else { return };
        if self.may_act_on_check() {
            self.show(DocumentId { index: finding.document, ..id });
            self.perform(Command::Apply(fix.edits.clone()));
        }
    }

    pub fn tell(self, message: impl Into<String>) {
        self.toast.set(Some(Toast { message: message.into(), is_warning: false, undo: None }));
    }

    pub fn warn(self, message: impl Into<String>) {
        self.toast.set(Some(Toast { message: message.into(), is_warning: true, undo: None }));
    }
}
