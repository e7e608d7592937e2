//! Flat items as the rows of a table. An item's other fields unfold below its row.

use leptos::prelude::*;

use super::{Frame, Site, group, input, notes, row};
use crate::form::{Body, Field};

pub fn view(site: Site, columns: Vec<String>) -> AnyView {
    let has_keys = !untrack(|| site.group(|group| group.is_list));
    let headings: Vec<_> = has_keys.then(|| "name".to_owned()).into_iter().chain(columns).collect();
    // Numbers need less room than texts.
    let widths = move || {
        let first = site.group(|group| group.children.first().cloned());
        let cells = first.as_deref().and_then(Field::group).map_or(&[][..], |row| &row.children[..row.cells]);
        let widths = cells.iter().map(|cell| match &cell.body {
            Body::Input(input) if input.is_numeric => "minmax(5.5em,.5fr)",
            Body::Choice(choice) if choice.is_segmented => "max-content",
            _ => "minmax(7em,1fr)",
        });
        format!(
            "--columns:{}",
            has_keys.then_some("minmax(6em,.8fr)").into_iter().chain(widths).collect::<Vec<_>>().join(" ")
        )
    };
    view! {
        <div class="table" style=widths hidden=move || site.group(|group| group.children.is_empty())>
            <div class="table-head" aria-hidden="true">{headings.into_iter().map(|heading| view! { <span>{heading}</span> }).collect::<Vec<_>>()}</div>
            {site.children(|_, _| true, item)}
        </div>
    }
    .into_any()
}

fn item(site: Site, _: Frame) -> AnyView {
    let cells = untrack(|| site.group(|group| group.cells));
    let is_open = Memo::new(move |_| site.group(|group| group.is_open));
    let is_inherited = Memo::new(move |_| site.get(|field| field.origin.is_some()));
    let actions = move || match is_inherited.get() {
        true => row::origin(site),
        false => (group::fold(site, false), row::menu(site)).into_any(),
    };
    view! {
        <div class="table-row" data-pointer=move || site.pointer()>
            {notes::comment(site)}
            {site.children(move |index, _| index < cells, |cell, _| notes::comment(cell))}
            {site.field.read_untracked().has_own_key.then(|| input::key(site))}
            {site.children(move |index, _| index < cells, cell)}
            <div class="table-actions">{actions}</div>
            <div class="table-below">
                {notes::view(site, None, false)}
                {site.children(move |index, _| index < cells, |cell, _| notes::view(cell, None, false))}
                {move || is_open.get().then(|| group::inside(site, cells))}
            </div>
        </div>
    }
    .into_any()
}

fn cell(site: Site, frame: Frame) -> AnyView {
    let label = move || site.get(|field| field.label.clone());
    view! { <div class="cell" data-label=label data-pointer=move || site.pointer()>{row::control(site, frame, row::unique_number())}</div> }.into_any()
}
