//! Above the fields: the file's documents, the schema in use, and why the form may be locked.

use leptos::prelude::*;

use crate::form::title;
use crate::kinds::Role;
use crate::schema::{Flavor, Kind, Reason};
use crate::ui::app::App;
use crate::ui::definitions;
use crate::ui::problems::{badge, go_to};
use crate::ui::prose::prose;
use crate::workspace::DocumentId;
use crate::yaml::Path;

const TABS_PER_PAGE: usize = 60;

/// A syntax error or a template.
#[derive(Clone, PartialEq)]
pub struct Obstacle {
    message: String,
    offset: usize,
    line: usize,
    /// Whether there is an earlier state that parsed.
    pub has_form: bool,
}

pub fn obstacle(app: App) -> Option<Obstacle> {
    let index = app.current.get()?.index;
    app.read_file(|file| {
        let source = &file.source;
        let has_form = !file.last_good(index)?.is_empty();
        let (offset, message) = match source.template() {
            Some(offset) => (offset, "This is a template, so it can be edited only as text.".into()),
            None => {
                let error = source.document(index)?.error()?;
                let form = if has_form {
                    "The form shows the last state that parsed."
                } else {
                    "The form appears once the text parses."
                };
                (source.range_of(index).start + error.offset, format!("{} {form}", error.message))
            }
        };
        Some(Obstacle { message, offset, line: source.position(offset).line, has_form })
    })?
}

pub fn view(app: App, obstacle: Memo<Option<Obstacle>>) -> AnyView {
    let titles = Memo::new(move |_| {
        let titles =
            app.read_file(|file| (0..).map_while(|index| Some(title(file.last_good(index)?))).collect::<Vec<_>>());
        titles.unwrap_or_default()
    });
    let heading = move || {
        let (kind, name) = titles.read().get(app.current.get()?.index)?.clone();
        name.or(kind).or_else(|| app.read_file(|file| file.name.clone()))
    };
    // Of very many documents, only the current one's page and its neighbours get tabs.
    let first_tab = Memo::new(move |_| {
        app.current.get().map_or(0, |id| (id.index / TABS_PER_PAGE).saturating_sub(1) * TABS_PER_PAGE)
    });
    let tabs = move || {
        let near = titles.get().into_iter().enumerate().skip(first_tab.get()).take(3 * TABS_PER_PAGE);
        let tabs: Vec<_> = near.map(|(index, title)| tab(app, index, title)).collect();
        (tabs.len() > 1).then(|| view! { <p class="heading">{titles.read().len()} " documents"</p> <nav class="documents" aria-label="Documents">{tabs}</nav> })
    };
    let banner = move |obstacle: Obstacle| {
        let go = move |_| {
            app.current
                .get_untracked()
                .into_iter()
                .for_each(|id| go_to(app, id.index, &Path::ROOT, Some(obstacle.offset), true))
        };
        view! { <p class="banner" role="alert">{prose(&obstacle.message)} " " <button class="link" on:click=go>"Go to line " {obstacle.line}</button></p> }
    };
    view! {
        {tabs}
        <header class="form-header"><h2 tabindex="-1">{heading}</h2>{partial(app)}{schema_picker(app)}</header>
        {definitions::view(app)}
        {move || obstacle.get().map(banner)}
    }
    .into_any()
}

fn tab(app: App, index: usize, (kind, name): (Option<String>, Option<String>)) -> AnyView {
    let show = move |_| app.current.get_untracked().into_iter().for_each(|id| app.show(DocumentId { index, ..id }));
    let tally = Memo::new(move |_| {
        let findings = app.findings().unwrap_or_default();
        findings
            .iter()
            .filter(|finding| finding.document == index)
            .map(|finding| finding.severity)
            .filter(|&severity| severity != crate::finding::Severity::Note)
            .collect()
    });
    view! {
        <button aria-pressed=move || app.current.get().is_some_and(|id| id.index == index).to_string() on:click=show>
            {kind.unwrap_or_else(|| format!("Document {}", index + 1))} " " <span class="quiet">{name}</span> {move || badge(tally.get())}
        </button>
    }
    .into_any()
}

/// Says that a document is a patch or an override file, and lets the user say so.
fn partial(app: App) -> AnyView {
    // Whether it is partial, and what else than its own comment says so.
    let state = Memo::new(move |_| {
        let id = app.current.get()?;
        let (choice, role) = app.read(|workspace| workspace.choice_and_role(id));
        choice.schema.filter(|schema| schema.flavor != Flavor::Deckhand && schema.kind != Some(Kind::Deploy))?;
        Some(match role {
            Role::Whole => (false, None),
            Role::Partial(None) => (true, None),
            Role::Partial(Some(file)) => (true, Some(format!("Partial, going by {file}"))),
            Role::Override(file, _) => (true, Some(format!("Overrides {file}"))),
        })
    });
    let mark = move |is_partial: bool| {
        app.current.get_untracked().map(|id| app.change(|workspace| workspace.mark_partial(id, is_partial)))
    };
    let reason = move || state.get()?.1;
    view! {
        <label class="schema" hidden=move || state.read().is_none() title="A patch or an override file, which need not be complete. Marking one adds a comment to it.">
            <input type="checkbox" disabled=move || reason().is_some() prop:checked=move || state.get().is_some_and(|state| state.0) on:change=move |event| _ = mark(event_target_checked(&event)) />
            {move || reason().unwrap_or("Partial".into())}
        </label>
    }
    .into_any()
}

fn schema_picker(app: App) -> AnyView {
    // Each option's value and label, the value that is picked, and whether a comment has decided.
    let state = Memo::new(move |_| {
        let id = app.current.get()?;
        app.read(|workspace| {
            let choice = workspace.choice(id);
            let found = choice.schema.as_ref().map(|schema| schema.title.as_str());
            let automatic = match (&choice.reason, found) {
                (Reason::Pick, _) => "Automatic".into(),
                (Reason::Comment, Some(title)) => format!("{title} (named in a comment)"),
                (_, Some(title)) => format!("{title} (detected)"),
                (Reason::IsSchema, None) => "None: this is a schema".into(),
                (_, None) => "None".into(),
            };
            let built_in = Kind::ALL.map(|kind| (kind.id().to_owned(), kind.title().to_owned()));
            // A kind with an `apiVersion` is chosen by writing that.
            let imported = workspace.catalog().plain().iter().map(|schema| (schema.id.clone(), schema.title.clone()));
            let picked =
                choice.schema.as_ref().filter(|_| choice.reason == Reason::Pick).map(|schema| schema.id.clone());
            Some((
                [(String::new(), automatic)].into_iter().chain(built_in).chain(imported).collect::<Vec<_>>(),
                picked.unwrap_or_default(),
                choice.reason == Reason::Comment,
            ))
        })
    });
    let pick = move |event| {
        let schema = Some(event_target_value(&event)).filter(|id| !id.is_empty());
        app.current
            .get_untracked()
            .into_iter()
            .for_each(|id| app.change(|workspace| workspace.pick(id, schema.clone())));
    };
    let options = move || {
        let (options, picked, _) = state.get()?;
        let option = |(id, label): (String, String)| view! { <option prop:selected=id == picked value=id.clone()>{label}</option> };
        Some(options.into_iter().map(option).collect::<Vec<_>>())
    };
    view! {
        <label class="schema">
            "Schema" <select aria-label="Schema" disabled=move || state.read().as_ref().is_some_and(|state| state.2) on:change=pick>{options}</select>
        </label>
    }
    .into_any()
}
