//! Controls for one of several values, and for one of a schema's branches.

use leptos::prelude::*;

use super::{Site, input, row};
use crate::form::{Body, Branches, Choice, Command};

fn read<T: Default>(site: Site, read: impl FnOnce(&Choice) -> T) -> T {
    site.get(|field| if let Body::Choice(choice) = &field.body { read(choice) } else { T::default() })
}

/// None unsets the field, and leaves its row.
fn choose(site: Site, index: Option<usize>) {
    let value = untrack(|| read(site, |choice| Some(choice.options.get(index?)?.1.clone())));
    site.perform(|path| match value {
        Some(value) => Command::Set(path, value),
        None => Command::Unset(path),
    });
}

pub fn segments(site: Site, id: usize) -> AnyView {
    let segment = move |index: usize| {
        let label = move || read(site, |choice| choice.options.get(index).map(|(label, _)| label.clone()));
        let radio = view! {
            <input
                type="radio"
                value=label
                disabled=move || site.get(|field| field.is_read_only)
                prop:checked=move || read(site, |choice| choice.chosen == Some(index))
                on:change=move |_| choose(site, Some(index))
            />
        };
        let is_fallback = move || read(site, |choice| choice.chosen.is_none() && choice.fallback == Some(index));
        view! { <label class:fallback=is_fallback>{input::describe(site, id, radio)} <span>{label}</span></label> }
            .into_any()
    };
    view! {
        <div class="choice">
            <div class="segments" class:unset=move || !site.get(|field| field.is_set) role="radiogroup" id=format!("field-{id}") aria-label=move || site.get(|field| field.label.clone())>
                <For each=move || 0..read(site, |choice| choice.options.len()) key=|index| *index children=segment />
            </div>
            {row::origin(site)}
        </div>
    }
    .into_any()
}

pub fn select(site: Site, id: usize) -> AnyView {
    let options = move || {
        read(site, |choice| {
            let unset = choice.fallback.map_or("not set", |fallback| &choice.options[fallback].0);
            let listed = choice
                .options
                .iter()
                .enumerate()
                .map(|(index, (label, _))| (label.clone(), label.clone(), choice.chosen == Some(index)));
            let unset = if choice.chosen.is_some() { "(unset)" } else { unset };
            let all = [(String::new(), unset.to_owned(), choice.chosen.is_none())].into_iter().chain(listed);
            all.map(|(value, label, is_chosen)| view! { <option value=value prop:selected=is_chosen>{label}</option> })
                .collect::<Vec<_>>()
        })
    };
    let on_change = move |event: web_sys::Event| {
        choose(site, usize::try_from(event_target::<web_sys::HtmlSelectElement>(&event).selected_index() - 1).ok())
    };
    let control = view! { <select id=format!("field-{id}") disabled=move || site.get(|field| field.is_read_only) on:change=on_change>{options}</select> };
    view! { <div class="box" class:unset=move || !site.get(|field| field.is_set)>{input::describe(site, id, control)} {row::origin(site)}</div> }.into_any()
}

pub fn branches(site: Site) -> AnyView {
    let picker = move |fork: usize| {
        let options = move || {
            let Branches { labels, chosen } = site.get(|field| field.branches.get(fork).cloned())?;
            Some(
                labels
                    .into_iter()
                    .enumerate()
                    .map(|(index, label)| view! { <option prop:selected=index == chosen>{label}</option> })
                    .collect::<Vec<_>>(),
            )
        };
        let switch = move |event: web_sys::Event| {
            let branch = event_target::<web_sys::HtmlSelectElement>(&event).selected_index().max(0) as usize;
            site.perform(|path| Command::Switch { path, fork, branch });
        };
        let name = move || {
            site.get(|field| {
                format!("Variant of {}", if field.label.is_empty() { "the document" } else { &field.label })
            })
        };
        view! { <label class="branches">"Variant" <select aria-label=name disabled=move || site.get(|field| field.is_read_only) on:change=switch>{options}</select></label> }.into_any()
    };
    let count = Memo::new(move |_| site.get(|field| field.branches.len()));
    (move || (0..count.get()).map(picker).collect::<Vec<_>>()).into_any()
}
