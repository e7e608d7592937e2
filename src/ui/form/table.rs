//! Flat items as the rows of a table. An item's other fields unfold below its row.

use leptos::prelude::*;

use super::{ALL, Live, Row, Site, group, input, notes, pointer, row};
use crate::form::Body;

pub fn view(site: Site, columns: Vec<String>) -> AnyView {
    let (has_keys, count) = (!site.group(|group| group.is_list), columns.len());
    let headings: Vec<_> = has_keys.then(|| "name".to_owned()).into_iter().chain(columns).collect();
    // Numbers need less room than texts, and long texts more than short ones.
    let width = |cell: &Live| match &cell.row.read_untracked().field.body {
        Body::Input(input) if input.is_numeric => "minmax(4.5em,.5fr)",
        Body::Input(input) if input.text.len().max(input.placeholder.len()) > 12 => "minmax(7em,1.5fr)",
        Body::Choice(choice) if choice.is_segmented => "max-content",
        _ => "minmax(7em,1fr)",
    };
    let style = move || {
        let Some(first) = site.children.read().first().cloned() else { return "display:none".into() };
        let widths: Vec<_> = has_keys
            .then_some("minmax(6em,.8fr)")
            .into_iter()
            .chain(first.children.read().iter().take(count).map(width))
            .collect();
        format!("--columns:{}", widths.join(" "))
    };
    view! {
        <div class="table" style=style>
            <div class="table-head" aria-hidden="true">{headings.into_iter().map(|heading| view! { <span>{heading}</span> }).collect::<Vec<_>>()}</div>
            {site.children(ALL, item)}
        </div>
    }
    .into_any()
}

fn item(site: Site) -> AnyView {
    input::keep_in_step(site);
    let cells = untrack(|| site.group(|group| group.cells));
    let actions = |site: Site, row: &Row| match row.field.origin {
        Some(_) => row::origin(site, row),
        None => [group::fold(site, row, false), row::menu(site, row)].into_any(),
    };
    view! {
        <div class="table-row" data-pointer=site.attribute(pointer)>
            {site.part(notes::comment)}
            {site.children(0..cells, |cell| cell.part(notes::comment))}
            {site.part(|site, row| row.field.has_own_key.then(|| input::key(site, row)).into_any())}
            {site.children(0..cells, cell)}
            <div class="table-actions">{site.part(actions)}</div>
            <div class="table-below">
                {site.part(notes::view)}
                {site.children(0..cells, |cell| cell.part(notes::view))}
                {group::inside(site, cells)}
            </div>
        </div>
    }
    .into_any()
}

fn cell(site: Site) -> AnyView {
    input::keep_in_step(site);
    site.part(|site, row| view! { <div class="cell" data-label=row.field.label.clone() data-pointer=pointer(row)>{row::control(site, row)}</div> }.into_any())
}
