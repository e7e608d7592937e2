//! Mappings and lists, as sections and cards.

use leptos::prelude::*;

use super::{Row, Site, choice, classes, input, notes, pointer, row, table};
use crate::finding::Severity;
use crate::form::{Command, Layout};
use crate::ui::link::{labelled, link};
use crate::ui::popup::{self, Item};
use crate::ui::problems::mark;

pub fn root(site: Site) -> AnyView {
    view! { <div class="root" data-pointer="">{site.part(notes::view)} {inside(site, 0)}</div> }.into_any()
}

fn is_open(row: &Row) -> bool {
    row.field.group().is_some_and(|group| group.is_open)
}

pub fn section(site: Site) -> AnyView {
    let class = |row: &Row| {
        classes("group", &[("card", row.is_keyless()), ("open", is_open(row)), ("unset", !row.field.is_set)])
    };
    view! { <section class=site.attribute(class) data-pointer=site.attribute(pointer)>{site.part(header)} {inside(site, 0)}</section> }.into_any()
}

fn header(site: Site, row: &Row) -> AnyView {
    let field = &row.field;
    let summary = field
        .group()
        .filter(|_| !is_open(row) || row.is_keyless() || !row.has_children)
        .map(|group| group.summary.clone());
    let hidden_problem = row.said.inside.filter(|&severity| severity != Severity::Note && !is_open(row));
    view! {
        <header>
            {fold(site, row, !field.has_own_key)}
            {field.has_own_key.then(|| input::key(site, row))}
            <span class="summary" on:click=move |_| toggle(site)>{summary}</span>
            {row::origin(site, row)}
            {hidden_problem.map(mark)}
            {row.is_keyless().then(|| [mover(site, row, -1), mover(site, row, 1)].into_any())}
            {row::menu(site, row)}
        </header>
        {notes::comment(site, row)}
        {notes::view(site, row)}
    }
    .into_any()
}

fn toggle(site: Site) {
    let is_open = is_open(&site.row.read_untracked());
    site.perform(|path| Command::Fold(path, !is_open));
}

pub fn fold(site: Site, row: &Row, has_label: bool) -> AnyView {
    view! {
        <button class="fold" aria-expanded=is_open(row).to_string() aria-label=(!has_label).then(|| format!("Fields of {}", row.field.label)) on:click=move |_| toggle(site)>
            {has_label.then(|| row::label(row))}
        </button>
    }
    .into_any()
}

fn mover(site: Site, Row { field, .. }: &Row, step: isize) -> AnyView {
    let target = field.path.last().and_then(|last| last.as_index()?.checked_add_signed(step));
    let target = target.filter(|&to| to < field.siblings && field.is_set && !field.is_read_only);
    let (class, name) = if step < 0 { ("icon up", "Move up") } else { ("icon down", "Move down") };
    let go = move |_| target.into_iter().for_each(|to| site.perform(|path| Command::Move { path, to }));
    view! { <button class=class aria-label=name title=name disabled=target.is_none() on:click=go></button> }.into_any()
}

/// While it is unfolded: all but the first `cells` children, which a table's row shows itself.
pub fn inside(site: Site, cells: usize) -> AnyView {
    // None while it is folded, and no columns unless it is a table.
    let columns = Memo::new(move |_| {
        site.group(|group| {
            group.is_open.then(|| if let Layout::Table(columns) = &group.layout { columns.clone() } else { Vec::new() })
        })
    });
    (move || {
        let columns = columns.get()?;
        let children = untrack(|| {
            if columns.is_empty() { site.children(cells..usize::MAX, row::view) } else { table::view(site, columns) }
        });
        let start = |site, row: &Row| [choice::branches(site, row), show_more(site, row, true)].into_any();
        Some(view! { <div class="inside">{site.part(start)} {children} {site.part(footer)}</div> }.into_any())
    })
    .into_any()
}

pub fn show_more(site: Site, row: &Row, earlier: bool) -> AnyView {
    let hidden = row
        .field
        .group()
        .map_or(0, |group| if earlier { group.window.start } else { group.count.saturating_sub(group.window.end) });
    if hidden == 0 {
        return ().into_any();
    }
    let label = format!("Show {} ({hidden} hidden)", if earlier { "earlier" } else { "more" });
    link("link show-more", label, move |_| site.perform(|path| Command::ShowMore { path, earlier }))
}

fn footer(site: Site, row: &Row) -> AnyView {
    let Some(group) = row.field.group() else { return ().into_any() };
    let suggestion = |key: &String| {
        let field = row.field.path.join(key.as_str());
        labelled(
            "link add",
            key.clone(),
            Some(format!("Add {key}")),
            Box::new(move |_| site.app.perform(Command::Show(field.clone()))),
        )
    };
    let mut buttons: Vec<_> = group.suggested.iter().map(suggestion).collect();
    buttons.extend(
        group
            .item_name
            .as_ref()
            .map(|name| link("link add", format!("Add {name}"), move |_| site.perform(Command::AddTo))),
    );
    buttons.extend(
        group.has_more_fields.then(|| link("link add", "Add field…".into(), move |event| add_field(site, &event))),
    );
    view! { {show_more(site, row, false)} <div class="footer">{buttons}</div> }.into_any()
}

fn add_field(site: Site, event: &web_sys::Event) {
    let (app, path) = (site.app, site.path());
    popup::open(app, event, Some("Search fields"), move |query| {
        let offers = app.read_form(|form, state| form.offers(state, &path, query)).unwrap_or_default();
        let item = |offer: crate::form::Offer| {
            let field = path.join(offer.key.as_str());
            Item { detail: offer.help, ..Item::new(offer.key, move || app.perform(Command::Show(field.clone()))) }
        };
        offers.into_iter().map(item).collect()
    });
}
