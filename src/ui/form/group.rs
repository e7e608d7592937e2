//! Mappings and lists, as sections and cards.

use leptos::prelude::*;

use super::{Site, choice, input, notes, row, table};
use crate::finding::Severity;
use crate::form::{Command, Layout};
use crate::ui::popup::{self, Item};
use crate::ui::problems::mark;

pub fn root(site: Site) -> AnyView {
    view! { <div class="root" data-pointer="">{notes::view(site, None, true)} {inside(site, 0)}</div> }.into_any()
}

pub fn section(site: Site) -> AnyView {
    let is_open = Memo::new(move |_| site.group(|group| group.is_open));
    let has_own_key = site.field.read_untracked().has_own_key;
    let is_item = site.path().last().is_some_and(|last| last.as_index().is_some());
    let summary = move || {
        site.group(|group| (!group.is_open || is_item || group.children.is_empty()).then(|| group.summary.clone()))
    };
    let hidden_problem = move || {
        let inside = (!is_open.get()).then(|| site.marks.read().inside.get(&site.pointer()).copied())?;
        inside.filter(|&severity| severity != Severity::Note).map(mark)
    };
    view! {
        <section class="group" class:card=is_item class:open=is_open class:active=move || site.is_active() class:unset=move || !site.get(|field| field.is_set) data-pointer=move || site.pointer()>
            <header>
                {fold(site, !has_own_key)}
                {has_own_key.then(|| input::key(site))}
                <span class="summary" on:click=move |_| toggle(site)>{summary}</span>
                {row::origin(site)}
                {hidden_problem}
                {is_item.then(|| [mover(site, -1), mover(site, 1)])}
                {row::menu(site)}
            </header>
            {notes::comment(site)}
            {notes::view(site, None, false)}
            {move || is_open.get().then(|| inside(site, 0))}
        </section>
    }
    .into_any()
}

fn toggle(site: Site) {
    site.perform(|path| Command::Fold(path, !untrack(|| site.group(|group| group.is_open))));
}

pub fn fold(site: Site, has_label: bool) -> AnyView {
    view! {
        <button
            class="fold"
            aria-expanded=move || site.group(|group| group.is_open).to_string()
            aria-label=move || (!has_label).then(|| site.get(|field| format!("Fields of {}", field.label)))
            on:click=move |_| toggle(site)
        >
            {has_label.then(|| row::label(site))}
        </button>
    }
    .into_any()
}

fn mover(site: Site, step: isize) -> AnyView {
    let target = move || {
        site.get(|field| {
            field
                .path
                .last()?
                .as_index()?
                .checked_add_signed(step)
                .filter(|&to| to < field.siblings && field.is_set && !field.is_read_only)
        })
    };
    let (class, name) = if step < 0 { ("icon up", "Move up") } else { ("icon down", "Move down") };
    let go = move |_| untrack(target).into_iter().for_each(|to| site.perform(|path| Command::Move { path, to }));
    view! { <button class=class aria-label=name title=name disabled=move || target().is_none() on:click=go></button> }
        .into_any()
}

/// All but the first `cells` children, which a table's row shows itself.
pub fn inside(site: Site, cells: usize) -> AnyView {
    let columns = Memo::new(move |_| {
        site.group(|group| if let Layout::Table(columns) = &group.layout { Some(columns.clone()) } else { None })
    });
    let children = move || match columns.get() {
        Some(columns) => table::view(site, columns),
        None => site.children(move |index, _| index >= cells, row::view),
    };
    view! { <div class="inside">{choice::branches(site)} {show_more(site, true)} {children} {show_more(site, false)} {footer(site)}</div> }.into_any()
}

pub fn show_more(site: Site, earlier: bool) -> AnyView {
    let hidden = Memo::new(move |_| {
        site.group(|group| if earlier { group.window.start } else { group.count.saturating_sub(group.window.end) })
    });
    let button = move || {
        let label = move || format!("Show {} ({} hidden)", if earlier { "earlier" } else { "more" }, hidden.get());
        view! { <button class="link show-more" on:click=move |_| site.perform(|path| Command::ShowMore { path, earlier })>{label}</button> }
    };
    let has_hidden = Memo::new(move |_| hidden.get() > 0);
    (move || has_hidden.get().then(button)).into_any()
}

fn footer(site: Site) -> AnyView {
    let offers = Memo::new(move |_| {
        site.group(|group| (group.suggested.clone(), group.item_name.clone(), group.has_more_fields))
    });
    let suggestion = move |key: String| {
        let (label, name) = (key.clone(), format!("Add {key}"));
        view! { <button class="link add" aria-label=name on:click=move |_| site.perform(|path| Command::Show(path.join(key.as_str())))>{label}</button> }
    };
    let buttons = move || {
        let (suggested, item_name, has_more_fields) = offers.get();
        view! {
            {suggested.into_iter().map(suggestion).collect::<Vec<_>>()}
            {item_name.map(|name| view! { <button class="link add" on:click=move |_| site.perform(Command::AddTo)>"Add " {name}</button> })}
            {has_more_fields.then(|| view! { <button class="link add" aria-haspopup="dialog" on:click=move |event| add_field(site, &event)>"Add field…"</button> })}
        }
    };
    view! { <div class="footer">{buttons}</div> }.into_any()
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
