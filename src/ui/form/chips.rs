//! A list of short scalars, side by side. The last chip is blank, and becomes an item when typed in.

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::{ALL, Row, Site, classes, group, input, notes, pointer, row};
use crate::browser::dom;
use crate::form::{Body, Command};
use crate::ui::link::labelled;

pub fn view(site: Site) -> AnyView {
    let class = |row: &Row| classes("chips", &[("unset", !row.field.is_set)]);
    let severity = |row: &Row| row.severity().map_or("", |severity| severity.name()).into();
    let end = |site: Site, row: &Row| {
        let is_empty = row.field.is_set && row.field.group().is_some_and(|group| group.count == 0);
        let empty = is_empty.then(|| view! { <span class="origin">"empty list"</span> }).into_any();
        [group::show_more(site, row, false), empty, row::origin(site, row)].into_any()
    };
    let chip = |chip: Site| {
        input::keep_in_step(chip);
        chip.part(item)
    };
    view! {
        <div class=site.attribute(class) data-severity=site.attribute(severity)>
            {site.part(|site, row| group::show_more(site, row, true))}
            {site.children(ALL, chip)}
            {site.part(end)}
        </div>
        {site.children(ALL, |chip| chip.part(notes::view))}
    }
    .into_any()
}

fn item(site: Site, row: &Row) -> AnyView {
    let field = &row.field;
    let length = if let Body::Input(input) = &field.body {
        input.text.chars().count().max(input.placeholder.len().min(2))
    } else {
        0
    };
    let is_set = field.is_set;
    let on_key = move |event: KeyboardEvent| {
        let is_empty = dom::closest(&event, "input").is_some() && event_target_value(&event).is_empty();
        match event.key().as_str() {
            "Enter" if dom::closest(&event, "button").is_none() => site.perform(|path| Command::AddTo(path.parent())),
            "Backspace" if is_empty && is_set => site.perform(Command::Remove),
            _ => return,
        }
        event.prevent_default();
    };
    let remove = || {
        labelled(
            "icon close",
            String::new(),
            Some(format!("Remove {}", field.label)),
            Box::new(move |_| site.perform(Command::Remove)),
        )
    };
    view! {
        <div class=classes("chip", &[("blank", !is_set)]) style=format!("--length:{length}") data-pointer=pointer(row) title=field.comment.clone() on:keydown=on_key>
            {row::control(site, row)}
            {(is_set && !field.is_read_only).then(remove)}
        </div>
    }
    .into_any()
}
