//! The page. Components are thin: they draw what `form` and `check` give, and know no kind's rules.

mod app;
mod changes;
mod checking;
mod commands;
mod definitions;
mod dialog;
mod drafts;
mod files;
mod form;
mod intake;
mod link;
mod new_menu;
mod opening;
mod output;
mod pacing;
mod pictures;
mod popup;
mod presses;
mod problems;
mod prose;
mod rescue;
mod saving;
mod sharing;
mod shortcuts;
mod side;
mod sidebar;
mod text_pane;
mod toast;
mod top_bar;
mod turns;
mod warm_up;
mod welcome;

use leptos::prelude::*;

use self::app::{App, Pane};

pub fn start() {
    rescue::prepare();
    mount_to_body(page);
    crate::browser::site::keep_offline();
}

fn page() -> impl IntoView {
    let app = App::new();
    drafts::keep(app);
    pacing::watch(app);
    checking::start(app);
    definitions::watch(app);
    shortcuts::listen(app);
    presses::listen();
    let has_file = Memo::new(move |_| app.current.read().is_some());
    // Drafts may be about to appear.
    let is_welcome = Memo::new(move |_| !has_file.get() && app.kept.get() >= drafts::Kept::OnDevice);
    view! {
        {top_bar::view(app)}
        {move || is_welcome.get().then(|| welcome::view(app))}
        <div class="workbench" class:slow=app.pacing.is_check_slow hidden=move || !has_file.get() data-pane=move || app.pane.get().name()>
            {pane_tabs(app)}
            {sidebar::view(app)}
            {form::view(app)}
            {side::view(app)}
        </div>
        {intake::drop_target(app)}
        {popup::view(app)}
        {dialog::view(app)}
        {toast::view(app)}
        {problems::announcer(app)}
    }
}

/// Shown only on a narrow screen.
fn pane_tabs(app: App) -> AnyView {
    let tab = move |pane: Pane| {
        let errors = move || (pane == Pane::Problems).then(|| problems::badge(app.tally()));
        view! {
            <button aria-pressed=move || (app.pane.get() == pane).to_string() on:click=move |_| app.pane.set(pane)>
                {pane.name()}
                {errors}
            </button>
        }
    };
    view! { <nav class="tabs pane-tabs" aria-label="Panes">{[Pane::Files, Pane::Form, Pane::Text, Pane::Problems].map(tab)}</nav> }.into_any()
}
