//! Parses files in turns, between which the page answers and shows how far it is.

use js_sys::Date;
use leptos::prelude::*;

use super::app::App;
use crate::browser::{dom, heap};
use crate::yaml::Source;

const TURN_MS: f64 = 50.0;

pub struct Turns {
    app: App,
    label: &'static str,
    /// Of the files to parse.
    count: usize,
    since: f64,
}

impl Turns {
    pub fn new(app: App, label: &'static str, count: usize) -> Self {
        Self { app, label, count, since: Date::now() }
    }

    /// `done` files came before this one.
    pub async fn parse(&mut self, done: usize, text: String) -> Source {
        heap::reserve_for(text.len());
        let size = text.len().max(1) as f64;
        Source::read_in_turns(text, async |read| self.pause(done as f64 + read as f64 / size).await).await
    }

    async fn pause(&mut self, done: f64) {
        if Date::now() - self.since > TURN_MS {
            self.app.progress.set(Some((self.label, done, self.count)));
            dom::give_way().await;
            self.since = Date::now();
        }
    }
}

impl Drop for Turns {
    fn drop(&mut self) {
        self.app.progress.set(None);
    }
}
