use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::{Event, HtmlElement, HtmlInputElement};

use super::app::App;
use super::{intake, new_menu};
use crate::browser::{clipboard, dom, files};
use crate::finding::counted;
use crate::workspace::File;

pub fn view(app: App) -> AnyView {
    let open = move |event: Event| {
        let input: HtmlInputElement = event_target(&event);
        intake::open(app, files::list(input.files()));
        // Otherwise choosing the same file again would be no change.
        input.set_value("");
    };
    let has_no_file = move || app.current.read().is_none();
    let cannot = move |can: fn(&File) -> bool| Memo::new(move |_| !app.read_file(can).unwrap_or(false));
    view! {
        <header class="top-bar">
            <h1 class="brand"><span>"Formwork"</span></h1>
            <button class="button menu" aria-haspopup="dialog" on:click=move |event| new_menu::open(app, &event, intake::create)>"New"</button>
            <button class="button" on:click=|_| ask_for_files()>"Open"</button>
            <input type="file" multiple hidden aria-label="Documents and schemas to open" on:change=open />
            <div class="file-actions" hidden=has_no_file>
                <button class="icon undo" aria-label="Undo" title="Undo" disabled=cannot(File::can_undo) on:click=move |_| app.undo(false)></button>
                <button class="icon redo" aria-label="Redo" title="Redo" disabled=cannot(File::can_redo) on:click=move |_| app.undo(true)></button>
                <span class="stored" class:failed=move || !app.is_stored.get() role="status">
                    {move || if app.is_stored.get() { "Draft kept in this tab" } else { "No draft kept: storage is full or denied" }}
                </span>
                <button class="button" on:click=move |_| app.read_file(|file| file.source.editor_text().to_owned()).into_iter().for_each(|text| copy(app, text))>"Copy"</button>
                <button class="button primary" on:click=move |_| download(app)>"Download"</button>
            </div>
        </header>
    }
    .into_any()
}

pub fn ask_for_files() {
    dom::find("input[type=file]").iter().for_each(HtmlElement::click);
}

pub fn download(app: App) {
    if app.read_file(|file| files::download(&file.name, file.text().as_bytes())).is_some() {
        confirm(app, "Downloaded");
    }
}

pub fn copy(app: App, text: String) {
    spawn_local(async move {
        match clipboard::copy(&text).await {
            true => confirm(app, "Copied"),
            false => app.warn("The browser did not allow copying. Select the text and copy it by hand."),
        }
    });
}

pub fn confirm(app: App, done: &str) {
    app.tell(match app.tally().errors {
        _ if !app.is_checked() => format!("{done}, before the check had finished."),
        0 => format!("{done}."),
        errors => format!("{done}, with {} left.", counted(errors, "error")),
    });
}
