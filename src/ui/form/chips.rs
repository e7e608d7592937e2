//! A list of short scalars, side by side. The last chip is blank, and becomes an item when typed in.

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::{Frame, Site, group, notes, row};
use crate::browser::dom;
use crate::form::{Body, Command};

pub fn view(site: Site) -> AnyView {
    view! {
        <div class="chips" class:unset=move || !site.get(|field| field.is_set) data-severity=move || site.severity().map(|severity| severity.name())>
            {group::show_more(site, true)}
            {site.children(|_, _| true, chip)}
            {group::show_more(site, false)}
            <span class="origin">{move || site.get(|field| (field.is_set && field.group().is_some_and(|group| group.count == 0)).then_some("empty list"))}</span>
            {row::origin(site)}
        </div>
        {site.children(|_, _| true, |chip, _| notes::view(chip, None, false))}
    }
    .into_any()
}

fn chip(site: Site, frame: Frame) -> AnyView {
    let is_set = move || site.get(|field| field.is_set);
    let width = move || {
        site.get(|field| {
            if let Body::Input(input) = &field.body {
                format!("--length:{}", input.text.chars().count().max(input.placeholder.len().min(2)))
            } else {
                String::new()
            }
        })
    };
    let on_key = move |event: KeyboardEvent| {
        let is_empty = dom::closest(&event, "input").is_some() && event_target_value(&event).is_empty();
        match event.key().as_str() {
            "Enter" if dom::closest(&event, "button").is_none() => site.perform(|path| Command::AddTo(path.parent())),
            "Backspace" if is_empty && untrack(is_set) => site.perform(Command::Remove),
            _ => return,
        }
        event.prevent_default();
    };
    view! {
        <div class="chip" class:blank=move || !is_set() style=width data-pointer=move || site.pointer() title=move || site.get(|field| field.comment.clone()) on:keydown=on_key>
            {row::control(site, frame, row::unique_number())}
            <button
                class="icon close"
                aria-label=move || site.get(|field| format!("Remove {}", field.label))
                hidden=move || site.get(|field| !field.is_set || field.is_read_only)
                on:click=move |_| site.perform(Command::Remove)
            ></button>
        </div>
    }
    .into_any()
}
