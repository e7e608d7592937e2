use leptos::prelude::*;
use web_sys::{Event, HtmlInputElement};

use super::app::App;
use super::drafts::Kept;
use super::{commands, intake, new_menu, opening, saving, sharing};
use crate::browser::disk;
use crate::workspace::File;

pub fn view(app: App) -> AnyView {
    let open = move |event: Event| {
        let input: HtmlInputElement = event_target(&event);
        input
            .files()
            .filter(|files| files.length() > 0)
            .into_iter()
            .for_each(|files| opening::open(app, disk::listed_files(&files)));
        // Otherwise choosing the same file again would be no change.
        input.set_value("");
    };
    let has_no_file = Memo::new(move |_| app.current.read().is_none());
    let cannot = move |can: fn(&File) -> bool| Memo::new(move |_| !app.read_file(can).unwrap_or(false));
    let can_save = Memo::new(move |_| saving::can_save(app));
    let kept = move || match app.kept.get() {
        Kept::Loading | Kept::Forgetting => "",
        Kept::OnDevice => "Draft kept on this device",
        Kept::SecretsInTab => "Draft kept; secrets only in this tab",
        Kept::EditsInTab => "Some work is kept only in this tab",
        Kept::Nowhere => "No draft kept: storage is full or denied",
    };
    view! {
        <header class="top-bar">
            <h1 class="brand"><span>"Formwork"</span></h1>
            <button class="button menu" aria-haspopup="dialog" on:click=move |event| new_menu::open(app, &event, intake::create)>"New"</button>
            <button class="button" on:click=move |_| intake::pick(app, false)>"Open"</button>
            <input type="file" multiple hidden aria-label="Documents and schemas to open" on:change=open />
            <div class="file-actions" hidden=has_no_file>
                <button class="icon undo" aria-label="Undo" title="Undo" disabled=cannot(File::can_undo) on:click=move |_| app.undo(false)></button>
                <button class="icon redo wide" aria-label="Redo" title="Redo" disabled=cannot(File::can_redo) on:click=move |_| app.undo(true)></button>
                <button class="button find wide" aria-haspopup="dialog" aria-keyshortcuts="Control+K Meta+K" on:click=move |_| commands::palette(app)>"Find" <kbd aria-hidden="true">"Ctrl K"</kbd></button>
                <span class="stored" class:failed=move || { app.kept.get() >= Kept::EditsInTab } role="status">{kept}</span>
                <button class="button wide" on:click=move |_| sharing::share(app)>"Share"</button>
                <button class="button wide" on:click=move |_| saving::copy_file(app)>"Copy"</button>
                <button class="button" class:primary=move || !can_save.get() on:click=move |_| saving::download(app)>"Download"</button>
                <button class="button primary" hidden=move || !can_save.get() on:click=move |_| saving::save(app)>"Save"</button>
            </div>
            <button class="icon more" aria-haspopup="dialog" aria-label="More" title="More" on:click=move |event| commands::menu(app, &event)></button>
        </header>
    }
    .into_any()
}
