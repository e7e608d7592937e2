//! Making share links and opening them.

use std::sync::Arc;

use gloo::events::EventListener;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::app::App;
use super::dialog::Dialog;
use super::saving;
use crate::browser::links;
use crate::finding::counted;
use crate::workspace::{Draft, paths};

pub fn share(app: App) {
    let Some((file, left_out)) = app.file_id().and_then(|id| app.read(|workspace| workspace.shared(id))) else {
        return app.warn("Secrets cannot be told from the rest of a text that does not parse, so it cannot be shared.");
    };
    spawn_local(async move {
        let (name, text) = (file.name.clone(), file.text.clone());
        let link = match links::pack(&Draft::write(file)).await {
            Ok(link) => link,
            Err(reason) => return app.warn(reason),
        };
        let secrets = if left_out == 0 {
            "No secret was found in it".into()
        } else {
            format!("It leaves out {}", counted(left_out, "secret"))
        };
        let copied = link.clone();
        app.dialog.set(Some(Dialog {
            title: format!("Share {name}"),
            message: format!(
                "Anyone with the link can read this text, which is in the link itself and on no server. {secrets}."
            ),
            preview: Some(text),
            link: Some(link),
            answers: vec![("Copy link", Arc::new(move || saving::copy(app, copied.clone())))],
        }));
    });
}

/// The one that the page was opened with, and any that is put in the address bar later.
pub fn open_links(app: App) {
    let open = move || {
        spawn_local(async move {
            let read = |json: String| Draft::read(&json).and_then(|mut files| files.pop()).ok_or(links::DAMAGED);
            match links::take().await.map(|json| json.and_then(read)) {
                Some(Ok(file)) => app.show_file(
                    app.change(|workspace| workspace.create(paths::split(&file.name).1, file.text, file.picks)),
                ),
                Some(Err(reason)) => app.warn(format!("{reason} Nothing was opened.")),
                None => {}
            }
        })
    };
    open();
    EventListener::new(&window(), "hashchange", move |_| open()).forget();
}
