//! Has the worker check one file at a time, the current one first, and replaces it when it fails.

use std::sync::Arc;

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::app::App;
use super::side::Side;
use super::{intake, pacing};
use crate::browser::worker::{Reply, Task, Worker};
use crate::check::{LIMIT_SECONDS, OutOfSteps, unfinished};
use crate::finding::{Finding, Tally};
use crate::kinds::Overview;
use crate::workspace::{Change, File, FileId, Outbox, Report};
use crate::yaml::Source;

/// Other files wait for a pause this long, so that the worker is free for the next key.
const QUIET_MS: u32 = 600;
/// Their results are shown together this often, or a large folder would be redrawn for each file.
const NEWS_MS: u32 = 250;
/// Loading the worker includes its download.
const START_SECONDS: u32 = 60;

#[derive(Clone)]
pub struct Checked {
    /// The text that the findings' spans are in.
    pub source: Arc<Source>,
    pub findings: Arc<[Finding]>,
    pub tally: Tally,
    pub overviews: Arc<[Overview]>,
    pub changes: Option<Arc<[Change]>>,
    /// Whether the changes were asked for.
    is_compared: bool,
}

#[derive(Default)]
struct Link {
    worker: Option<Worker>,
    /// Counts the workers that have failed.
    number: usize,
    is_ready: bool,
    outbox: Outbox,
    job: Option<Job>,
    deadline: Option<Timeout>,
}

enum Job {
    Check {
        file: FileId,
        revision: u64,
        source: Arc<Source>,
        wants_changes: bool,
    },
    /// Of the first file that waits.
    Import,
}

#[derive(Clone, Copy)]
struct Checking {
    app: App,
    link: StoredValue<Link, LocalStorage>,
    /// Whether nothing has changed for a while.
    is_quiet: StoredValue<bool>,
    /// Whether other files have results that the page has yet to show.
    has_news: StoredValue<bool>,
}

pub fn start(app: App) {
    let checking = Checking {
        app,
        link: StoredValue::new_local(Link::default()),
        is_quiet: StoredValue::new(true),
        has_news: StoredValue::new(false),
    };
    Effect::new(move |_| app.pacing.is_started.get().then(|| untrack(|| checking.start_worker())));
    Effect::new(move |_: Option<Timeout>| {
        _ = (app.revision(), pacing::is_first_frame(app), app.imports.track(), app.side.track());
        checking.is_quiet.set_value(false);
        untrack(|| checking.advance());
        Timeout::new(QUIET_MS, move || {
            checking.is_quiet.set_value(true);
            checking.advance();
        })
    });
}

impl Checking {
    fn start_worker(self) {
        if self.link.read_value().worker.is_some() {
            return;
        }
        // A reply may drop the very listener that brings it.
        let number = self.link.read_value().number;
        let receive = move |reply| {
            // A worker that has failed may have more to say, which must not be held against the next.
            if self.link.read_value().number == number {
                self.receive(reply);
            }
        };
        let worker = Worker::start(move |reply| spawn_local(async move { receive(reply) }));
        self.link.set_value(Link { worker, number, deadline: Some(self.deadline(START_SECONDS)), ..Link::default() });
    }

    fn deadline(self, seconds: u32) -> Timeout {
        Timeout::new(seconds * 1000, move || {
            spawn_local(async move { self.fail(&format!("it took more than {seconds} seconds, which is the limit")) })
        })
    }

    fn next_job(self) -> Option<Job> {
        if !self.app.imports.read_untracked().is_empty() {
            return Some(Job::Import);
        }
        self.app.read(|workspace| {
            let (checked, revision) = (self.app.checked.read_untracked(), workspace.revision());
            let current = self.app.current.get_untracked().and_then(|id| workspace.file(id.file));
            let compares = self.app.side.get_untracked() == Side::Changes;
            let is_due = |file: &&File, wants_changes: bool| {
                self.app.checked_at.read_untracked().get(&file.id) != Some(&revision)
                    || checked.get(&file.id).is_none_or(|done| wants_changes && !done.is_compared)
            };
            let current = current.filter(|file| is_due(file, compares));
            let is_next =
                |file: &&File| is_due(file, false) && (self.is_quiet.get_value() || !checked.contains_key(&file.id));
            let file = current.or_else(|| workspace.files().iter().find(is_next))?;
            Some(Job::Check {
                file: file.id,
                revision,
                source: file.source.clone(),
                wants_changes: compares && current.is_some(),
            })
        })
    }

    fn advance(self) {
        // With few cores, a check would take time from the form's first frame.
        let is_free = self.app.pacing.is_started.get_untracked() && !untrack(|| pacing::is_first_frame(self.app));
        let Some(job) = is_free.then(|| self.next_job()).flatten() else { return };
        self.start_worker();
        let link = &mut *self.link.write_value();
        if let Some(worker) = link.worker.as_ref().filter(|_| link.is_ready && link.job.is_none()) {
            worker.send(&match &job {
                Job::Check { file, wants_changes, .. } => {
                    let mut request = self.app.read(|workspace| link.outbox.request(workspace, *file));
                    request.wants_changes = *wants_changes;
                    Task::Check(request)
                }
                Job::Import => Task::ImportTerraform(self.app.imports.read_untracked()[0].1.clone()),
            });
            (link.job, link.deadline) = (Some(job), Some(self.deadline(LIMIT_SECONDS)));
        }
    }

    fn receive(self, reply: Reply) {
        self.link.write_value().deadline = None;
        match reply {
            Reply::Ready => self.link.write_value().is_ready = true,
            Reply::Checked(report) => self.publish(self.link.write_value().job.take(), report),
            Reply::Imported(result) => {
                self.link.write_value().job = None;
                intake::finish_import(self.app, result);
            }
            Reply::OutOfSteps => return self.fail(OutOfSteps::CAUSE),
            Reply::Crashed if self.link.read_value().is_ready => return self.fail("the checker crashed on this file"),
            Reply::Crashed => return self.fail("the checker could not be loaded"),
        }
        self.advance();
    }

    /// The file gets a finding in place of its check, and is not tried again until something changes.
    fn fail(self, cause: &str) {
        let link = std::mem::take(&mut *self.link.write_value());
        self.link.write_value().number = link.number + 1;
        match link.job.or_else(|| self.next_job()) {
            Some(Job::Import) => intake::finish_import(self.app, Err(format!("Reading it did not finish: {cause}."))),
            job => {
                let finding = unfinished(cause).hint("Editing and Download still work. The next edit tries again.");
                self.publish(job, Report { findings: vec![finding], ..Report::default() });
            }
        }
        self.advance();
    }

    fn publish(self, job: Option<Job>, Report { findings, overviews, changes }: Report) {
        let Some(Job::Check { file, revision, source, wants_changes }) = job else { return };
        let tally = findings.iter().map(|finding| finding.severity).collect();
        let (findings, overviews, changes) = (findings.into(), overviews.into(), changes.map(Into::into));
        let new = Checked { source, findings, tally, overviews, changes, is_compared: wants_changes };
        self.app.checked_at.write().insert(file, revision);
        self.app.checked.maybe_update(|checked| {
            self.app.read(|workspace| checked.retain(|&file, _| workspace.file(file).is_some()));
            let old = checked.insert(file, new.clone());
            let is_new = old.is_none_or(|old| {
                (old.findings, old.overviews, old.changes) != (new.findings, new.overviews, new.changes)
            });
            let is_on_show = self.app.file_id() == Some(file);
            if is_new && !is_on_show {
                self.show_later();
            }
            is_new && is_on_show
        });
    }

    fn show_later(self) {
        if !std::mem::replace(&mut *self.has_news.write_value(), true) {
            Timeout::new(NEWS_MS, move || {
                self.has_news.set_value(false);
                self.app.checked.notify();
            })
            .forget();
        }
    }
}
