//! The Changes tab: the diff against the file as it was opened, each change with its way back.

use leptos::prelude::*;

use super::app::{App, Jump};
use crate::browser::dom;
use crate::finding::counted;
use crate::workspace::Change;

const PAGE: usize = 50;
const MAX_LINES: usize = 200;

pub fn view(app: App) -> AnyView {
    let changes = Memo::new(move |_| app.checked.read().get(&app.current.get()?.file)?.changes.clone());
    let shown = RwSignal::new(PAGE);
    let summary = move || match changes.read().as_ref().map(|changes| changes.len()) {
        None => "The changes are not worked out yet.".into(),
        Some(0) => "No changes since it was opened.".into(),
        Some(count) => format!("{} since it was opened.", counted(count, "change")),
    };
    let list = move || {
        changes.get().map(|changes| changes.iter().take(shown.get()).map(|one| change(app, one)).collect::<Vec<_>>())
    };
    let is_all_shown = move || changes.read().as_ref().is_none_or(|changes| changes.len() <= shown.get());
    view! {
        <section class="changes" aria-label="Changes" tabindex="0">
            <p class="quiet" role="status">{summary}</p>
            {list}
            <button class="link" hidden=is_all_shown on:click=move |_| *shown.write() += PAGE>"Show more"</button>
        </section>
    }
    .into_any()
}

fn change(app: App, change: &Change) -> AnyView {
    let lines = |class: &'static str, sign: &str, lines: &[String]| {
        let mut text: String = lines.iter().take(MAX_LINES).map(|line| format!("{sign} {line}\n")).collect();
        if lines.len() > MAX_LINES {
            text += &format!("{sign} … and {} more\n", lines.len() - MAX_LINES);
        }
        view! { <pre class=class hidden=lines.is_empty()>{text}</pre> }
    };
    let (splice, offset) = (change.revert.clone(), change.revert.range.start);
    let revert = move |_| {
        if let Some(file) = app.file_id().filter(|_| app.may_act_on_check()) {
            app.change(|workspace| workspace.step(file, |_| Some(splice.clone())));
            dom::focus_soon(".changes");
        }
    };
    view! {
        <div class="change">
            <header>
                <button class="link" on:click=move |_| app.jump.set(Some(Jump { offset, takes_focus: true }))>"Line " {change.line}</button>
                <button class="link" aria-label=format!("Revert the change at line {}", change.line) on:click=revert>"Revert"</button>
            </header>
            {[lines("quiet", " ", &change.above), lines("removed", "-", &change.removed), lines("added", "+", &change.added), lines("quiet", " ", &change.below)]}
        </div>
    }
    .into_any()
}
