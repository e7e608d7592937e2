//! Has the worker check one file at a time, the current one first, and replaces it when it fails.

use std::sync::Arc;

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::app::App;
use super::intake;
use crate::browser::worker::{Reply, Task, Worker};
use crate::check::UNFINISHED;
use crate::finding::Finding;
use crate::kinds::Overview;
use crate::workspace::{FileId, Outbox, Report};
use crate::yaml::{Path, Source};

const CHECK_SECONDS: u32 = 10;
/// Loading the worker includes its download.
const START_SECONDS: u32 = 60;

#[derive(Clone)]
pub struct Checked {
    /// Of the workspace.
    pub revision: u64,
    /// The text that the findings' spans are in.
    pub source: Arc<Source>,
    pub findings: Arc<[Finding]>,
    pub overviews: Arc<[Overview]>,
}

#[derive(Default)]
struct Link {
    worker: Option<Worker>,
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
    },
    /// Of the first file that waits.
    Import,
}

#[derive(Clone, Copy)]
struct Checking {
    app: App,
    link: StoredValue<Link, LocalStorage>,
}

pub fn start(app: App) {
    let checking = Checking { app, link: StoredValue::new_local(Link::default()) };
    checking.start_worker();
    Effect::new(move || {
        app.read(|_| (app.current.track(), app.imports.track()));
        untrack(|| checking.advance());
    });
}

impl Checking {
    fn start_worker(self) {
        // A reply may drop the very listener that brings it.
        let worker = Worker::start(move |reply| spawn_local(async move { self.receive(reply) }));
        self.link.set_value(Link { worker, deadline: Some(self.deadline(START_SECONDS)), ..Link::default() });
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
            let file = current
                .into_iter()
                .chain(workspace.files())
                .find(|file| checked.get(&file.id).is_none_or(|done| done.revision != revision))?;
            Some(Job::Check { file: file.id, revision, source: file.source.clone() })
        })
    }

    fn advance(self) {
        let Some(job) = self.next_job() else { return };
        if self.link.read_value().worker.is_none() {
            self.start_worker();
        }
        let link = &mut *self.link.write_value();
        if let Some(worker) = link.worker.as_ref().filter(|_| link.is_ready && link.job.is_none()) {
            worker.send(&match &job {
                Job::Check { file, .. } => {
                    Task::Check(self.app.read(|workspace| link.outbox.request(workspace, *file)))
                }
                Job::Import => Task::ImportTerraform(self.app.imports.read_untracked()[0].1.clone()),
            });
            (link.job, link.deadline) = (Some(job), Some(self.deadline(CHECK_SECONDS)));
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
            Reply::Crashed if self.link.read_value().is_ready => return self.fail("the checker crashed on this file"),
            Reply::Crashed => return self.fail("the checker could not be loaded"),
        }
        self.advance();
    }

    /// The file gets a finding in place of its check, and is not tried again until something changes.
    fn fail(self, cause: &str) {
        let link = std::mem::take(&mut *self.link.write_value());
        match link.job.or_else(|| self.next_job()) {
            Some(Job::Import) => intake::finish_import(self.app, Err(format!("Reading it did not finish: {cause}."))),
            job => {
                let finding = UNFINISHED
                    .at(Path::ROOT, format!("The check against the schema and rules did not finish: {cause}."));
                let finding = finding.hint("Editing and Download still work. The next edit tries again.");
                self.publish(job, Report { findings: vec![finding], overviews: Vec::new() });
            }
        }
        self.advance();
    }

    fn publish(self, job: Option<Job>, Report { findings, overviews }: Report) {
        let Some(Job::Check { file, revision, source }) = job else { return };
        let mut checked = self.app.checked.write();
        self.app.read(|workspace| checked.retain(|&file, _| workspace.file(file).is_some()));
        checked.insert(file, Checked { revision, source, findings: findings.into(), overviews: overviews.into() });
    }
}
