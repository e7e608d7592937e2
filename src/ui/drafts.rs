//! Brings back the work of earlier visits, and keeps storing it.
//!
//! Each file is a row in IndexedDB, without its secrets. Where that is not the whole of it, the tab
//! keeps the exact file too. A row is written only if no other tab has written it since.

use std::collections::HashMap;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use gloo::timers::future::TimeoutFuture as Timer;
use js_sys::{Date, Math};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::app::App;
use super::sharing;
use super::turns::Turns;
use crate::browser::store::{self, Row, Write};
use crate::workspace::{Draft, File, FileId, Storable, StoredFile, Workspace};
use crate::yaml::Source;

const DELAY_MS: u32 = 600;
/// A large folder is stored in turns of this length, between which the page answers.
const TURN_MS: f64 = 25.0;
const CURRENT: &str = "current";
const FORMAT_1: &str = "draft";

/// From best to worst.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kept {
    #[default]
    Loading,
    /// Nothing is written meanwhile.
    Forgetting,
    OnDevice,
    /// The original files have those that the tab would take with it.
    SecretsInTab,
    /// A new secret, or a text in which secrets cannot be found.
    EditsInTab,
    Nowhere,
}

struct Slot {
    key: String,
    /// The row's stamp, when this tab last read or wrote it.
    seen: String,
    /// The stamp of a write that may be under way.
    writing: String,
    /// Of the file, as it is stored.
    revision: u64,
    kept: Kept,
}

impl Slot {
    fn new(key: String, seen: String, revision: u64) -> Self {
        Self { key, seen, writing: String::new(), revision, kept: Kept::OnDevice }
    }

    fn keep_in_tab(&self, file: &File) -> bool {
        store::set_tab_entry(&self.key, Some(&format!("{} {} {}", self.seen, self.writing, Draft::write(file.exact()))))
    }
}

/// Unique, and in the order of time.
fn stamp(count: usize) -> String {
    format!("{:014}-{count:06}-{}", Date::now() as u64, (Math::random() * 1e9) as u64)
}

#[derive(Default)]
struct State {
    slots: HashMap<FileId, Slot>,
    /// The catalog's, when files were last stored.
    generation: u64,
    /// The key that was last noted as on show.
    shown: String,
    is_busy: bool,
}

#[derive(Clone, Copy)]
struct Drafts {
    app: App,
    state: StoredValue<State>,
}

pub fn keep(app: App) {
    let drafts = Drafts { app, state: StoredValue::default() };
    drafts.listen();
    spawn_local(async move {
        drafts.restore(store::load().await).await;
        sharing::open_links(app);
        drafts.watch();
    });
}

/// Closes every file, here and in other tabs, and leaves nothing stored.
pub fn forget(app: App, is_first: bool) {
    app.kept.set(Kept::Forgetting);
    app.clear();
    spawn_local(async move {
        Timer::new(DELAY_MS).await;
        store::forget(is_first).await;
        app.kept.set(Kept::OnDevice);
        app.tell("Everything is forgotten on this device.");
    });
}

impl Drafts {
    async fn restore(self, rows: Option<Vec<Row>>) {
        let (app, kept) = (self.app, if rows.is_some() { Kept::OnDevice } else { Kept::Nowhere });
        let (rows, mut in_tab) = (rows.unwrap_or_default(), store::tab_entries());
        let mut take = |name: &str| in_tab.iter().position(|(key, _)| key == name).map(|found| in_tab.remove(found).1);
        let shown = take(CURRENT).or_else(store::last_shown);
        let first_format = take(FORMAT_1).and_then(|json| Draft::read(&json)).unwrap_or_default();
        // Each with its key, the stamp of its row, and whether that row is out of date.
        let mut found: Vec<_> = first_format
            .into_iter()
            .enumerate()
            .map(|(count, file)| (stamp(count), String::new(), true, file))
            .collect();
        let (mut originals, mut unreadable) = (Vec::new(), 0);
        for Row { key, stamp: stored, draft } in rows {
            let own = take(&key).and_then(|entry| read_entry(&entry));
            match (own, Draft::read(&draft).and_then(|mut files| files.pop())) {
                (Some((stamps, file)), _) if stamps.contains(&stored) => found.push((key, stored, true, file)),
                (own, Some(theirs)) => {
                    // Another tab has written the row since. What only this tab has goes on beside it.
                    if let Some((_, file)) = own {
                        originals.push((key.clone(), file.baseline.clone().unwrap_or(file.text.clone())));
                        found.extend(file.baseline.is_some().then(|| (stamp(found.len()), String::new(), true, file)));
                    }
                    found.push((key, stored, false, theirs));
                }
                (_, None) => unreadable += 1,
            }
        }
        found.extend(
            in_tab.into_iter().filter_map(|(key, entry)| Some((key, String::new(), true, read_entry(&entry)?.1))),
        );
        found.sort_by(|one, other| one.0.cmp(&other.0));
        let (slots, files): (Vec<_>, Vec<_>) =
            found.into_iter().map(|(key, seen, is_stale, file)| ((key, seen, is_stale), file)).unzip();
        let sources = parse_all(app, &files).await;
        // The user has had everything forgotten meanwhile.
        if app.kept.get_untracked() != Kept::Loading {
            return;
        }
        // Not sooner, since the page may be left while they are parsed.
        originals.iter().for_each(|(key, _)| _ = store::set_tab_entry(key, None));
        app.kept.set(kept);
        let mut current = None;
        app.change(|workspace| {
            for (id, (key, seen, is_stale)) in workspace.restore_parsed(files, sources).into_iter().zip(slots) {
                if let Some((_, original)) = originals.iter().find(|(own, _)| *own == key) {
                    workspace.fill_blanks(id, &Source::new(original));
                }
                current = current.filter(|(_, is_shown)| *is_shown).or(Some((id, shown.as_ref() == Some(&key))));
                let revision = workspace.file(id).filter(|_| !is_stale).map_or(0, |file| file.revision);
                self.state.write_value().slots.insert(id, Slot::new(key, seen, revision));
            }
            self.state.write_value().generation = workspace.catalog().generation();
        });
        current.filter(|_| app.current.read_untracked().is_none()).into_iter().for_each(|(id, _)| app.show_file(id));
        if unreadable > 0 {
            app.warn("Some drafts are from a newer Formwork or are damaged. They are left as they are.");
        }
    }

    fn watch(self) {
        let app = self.app;
        let revision = Memo::new(move |_| app.revision());
        let count = Memo::new(move |_| app.read(|workspace| workspace.files().len()));
        // Opening and closing are single steps, which a reload may follow at once.
        Effect::new(move || self.save_in(count.with(|_| 0)));
        Effect::new(move || self.save_in(revision.with(|_| DELAY_MS)));
        Effect::new(move || app.current.with(|_| self.note_shown()));
    }

    fn listen(self) {
        let app = self.app;
        store::on_other_tab(move |deleted| match deleted {
            None => forget(app, false),
            // It is still open here, so it must stay stored.
            Some(key) if app.kept.get_untracked() != Kept::Loading => {
                self.state
                    .write_value()
                    .slots
                    .values_mut()
                    .filter(|slot| slot.key == key)
                    .for_each(|slot| slot.revision = 0);
                self.save_in(DELAY_MS);
            }
            Some(_) => {}
        });
        EventListener::new(&window(), "pagehide", move |_| self.flush()).forget();
        let guard = move |event: &web_sys::Event| {
            if app.kept.get_untracked() >= Kept::EditsInTab
                && app.read(|workspace| workspace.files().iter().any(File::is_unsaved))
            {
                event.prevent_default();
            }
        };
        EventListener::new_with_options(
            &window(),
            "beforeunload",
            EventListenerOptions::enable_prevent_default(),
            guard,
        )
        .forget();
    }

    /// IndexedDB may not finish before the page is gone, and the tab's own storage does.
    fn flush(self) {
        self.app.read(|workspace| {
            let slots = &mut self.state.write_value().slots;
            for (count, file) in workspace.files().iter().enumerate() {
                let slot = slots.entry(file.id).or_insert_with(|| Slot::new(stamp(count), String::new(), 0));
                if slot.revision != file.revision {
                    slot.keep_in_tab(file);
                }
            }
        });
        self.note_shown();
    }

    /// For a reload of this tab, and for the next new one.
    fn note_shown(self) {
        let State { slots, shown, .. } = &mut *self.state.write_value();
        if let Some(slot) = self.app.file_id().and_then(|id| slots.get(&id)).filter(|slot| slot.key != *shown) {
            shown.clone_from(&slot.key);
            store::set_tab_entry(CURRENT, Some(shown));
            store::set_last_shown(shown);
        }
    }

    fn save_in(self, delay: u32) {
        if !std::mem::replace(&mut self.state.write_value().is_busy, true) {
            Timeout::new(delay, move || spawn_local(self.save())).forget();
        }
    }

    /// The rows to write in this turn, and the revision of each file among them.
    fn writes(self, workspace: &Workspace) -> (Vec<Write>, Vec<(FileId, u64)>) {
        let (State { slots, generation, .. }, start) = (&mut *self.state.write_value(), Date::now());
        // A schema that is opened later may make secrets of what is stored already.
        let has_new_schemas = std::mem::replace(generation, workspace.catalog().generation()) != *generation;
        let (mut rows, mut files) = (Vec::new(), Vec::new());
        for (_, slot) in slots.extract_if(|id, _| workspace.file(*id).is_none()) {
            store::set_tab_entry(&slot.key, None);
            rows.push((slot.seen, Row { key: slot.key, stamp: String::new(), draft: String::new() }));
        }
        for (count, file) in workspace.files().iter().enumerate() {
            let slot = slots.entry(file.id).or_insert_with(|| Slot::new(stamp(count), String::new(), 0));
            if has_new_schemas && workspace.marks_secrets(file) && workspace.catalog().marks_secrets() {
                slot.revision = 0;
            }
            if slot.revision == file.revision || Date::now() - start > TURN_MS {
                continue;
            }
            let Storable { file: screened, is_exact, is_complete } = workspace.storable(file);
            slot.kept = match is_complete {
                _ if is_exact => Kept::OnDevice,
                true => Kept::SecretsInTab,
                false => Kept::EditsInTab,
            };
            slot.writing = if screened.is_some() { stamp(count) } else { slot.seen.clone() };
            if slot.kept != Kept::OnDevice && !slot.keep_in_tab(file) && slot.kept == Kept::EditsInTab {
                slot.kept = Kept::Nowhere;
            }
            let row = |file| {
                (
                    slot.seen.clone(),
                    Row { key: slot.key.clone(), stamp: slot.writing.clone(), draft: Draft::write(file) },
                )
            };
            rows.extend(screened.map(row));
            files.push((file.id, file.revision));
        }
        (rows, files)
    }

    async fn save(self) {
        let app = self.app;
        let (rows, files) = app.read(|workspace| self.writes(workspace));
        self.note_shown();
        let is_idle = rows.is_empty() || app.kept.get_untracked() < Kept::OnDevice;
        let contested = if is_idle { Some(Vec::new()) } else { store::write(rows).await };
        self.state.write_value().is_busy = false;
        let Some(contested) = contested else {
            self.flush();
            return app.kept.set(Kept::Nowhere);
        };
        let has_more = app.read(|workspace| {
            let slots = &mut self.state.write_value().slots;
            for (count, (id, revision)) in files.iter().enumerate() {
                let Some(slot) = slots.get_mut(id) else { continue };
                let is_contested = contested.contains(&slot.key);
                if is_contested || slot.kept == Kept::OnDevice {
                    store::set_tab_entry(&slot.key, None);
                }
                (slot.seen, slot.revision) = (slot.writing.clone(), *revision);
                if is_contested {
                    *slot = Slot::new(stamp(count), String::new(), 0);
                    let name = workspace.file(*id).map_or("A file", |file| &file.name);
                    app.warn(format!(
                        "`{name}` was also changed in another tab. Both versions are kept, and a reload opens both."
                    ));
                }
            }
            if !files.is_empty() {
                store::set_tab_entry(FORMAT_1, None);
            }
            let kept = slots.values().map(|slot| slot.kept).max().unwrap_or(Kept::OnDevice);
            if (!is_idle || !files.is_empty()) && ![kept, Kept::Forgetting].contains(&app.kept.get_untracked()) {
                app.kept.set(kept);
            }
            slots.len() > workspace.files().len()
                || workspace
                    .files()
                    .iter()
                    .any(|file| slots.get(&file.id).is_none_or(|slot| slot.revision != file.revision))
        });
        if has_more {
            self.save_in(DELAY_MS / 8);
        }
    }
}

async fn parse_all(app: App, files: &[StoredFile]) -> Vec<Source> {
    let (mut turns, mut sources) = (Turns::new(app, "Restoring", files.len()), Vec::new());
    for (done, file) in files.iter().enumerate() {
        sources.push(turns.parse(done, file.text.clone()).await);
    }
    sources
}

/// The stamps that its row may have, and the file.
fn read_entry(entry: &str) -> Option<([String; 2], StoredFile)> {
    let mut parts = entry.splitn(3, ' ');
    Some(([parts.next()?.into(), parts.next()?.into()], Draft::read(parts.next()?)?.pop()?))
}
