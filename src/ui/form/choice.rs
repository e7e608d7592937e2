//! Controls for one of several values, and for one of a schema's branches.

use leptos::prelude::*;
use web_sys::{Event, HtmlSelectElement};

use super::{Row, Site, classes, input, row};
use crate::form::{Body, Branches, Command};

/// None unsets the field, and leaves its row.
fn choose(site: Site, index: Option<usize>) {
    let value = match &site.row.read_untracked().field.body {
        Body::Choice(choice) => index.and_then(|index| Some(choice.options.get(index)?.1.clone())),
        _ => None,
    };
    // If the edit is refused, the control must show again what the file has.
    site.row.notify();
    site.perform(|path| match value {
        Some(value) => Command::Set(path, value),
        None => Command::Unset(path),
    });
}

fn chosen(event: &Event) -> usize {
    event_target::<HtmlSelectElement>(event).selected_index().max(0) as usize
}

fn option(value: &str, label: &str, is_chosen: bool) -> AnyView {
    view! { <option value=value.to_owned() prop:selected=is_chosen>{label.to_owned()}</option> }.into_any()
}

pub fn segments(site: Site, row: &Row) -> AnyView {
    let Body::Choice(choice) = &row.field.body else { return ().into_any() };
    let segment = |(index, (label, _)): (usize, &(String, _))| {
        let radio = view! {
            <input type="radio" value=label.clone() disabled=row.field.is_read_only prop:checked=choice.chosen == Some(index) on:change=move |_| choose(site, Some(index)) />
        };
        let is_fallback = choice.chosen.is_none() && choice.fallback == Some(index);
        view! { <label class=is_fallback.then_some("fallback")>{input::describe(site, row, radio)} <span>{label.clone()}</span></label> }.into_any()
    };
    view! {
        <div class="choice">
            <div class=classes("segments", &[("unset", !row.field.is_set)]) role="radiogroup" id=input::id(site) aria-label=row.field.label.clone()>
                {choice.options.iter().enumerate().map(segment).collect::<Vec<_>>()}
            </div>
            {row::origin(site, row)}
        </div>
    }
    .into_any()
}

pub fn select(site: Site, row: &Row) -> AnyView {
    let Body::Choice(choice) = &row.field.body else { return ().into_any() };
    let unset = if choice.chosen.is_some() {
        "(unset)"
    } else {
        choice.fallback.map_or("not set", |fallback| &choice.options[fallback].0)
    };
    let listed =
        choice.options.iter().enumerate().map(|(index, (label, _))| option(label, label, choice.chosen == Some(index)));
    let options: Vec<_> = [option("", unset, choice.chosen.is_none())].into_iter().chain(listed).collect();
    let control = view! {
        <select id=input::id(site) disabled=row.field.is_read_only on:change=move |event| choose(site, chosen(&event).checked_sub(1))>{options}</select>
    };
    view! { <div class=classes("box", &[("unset", !row.field.is_set)])>{input::describe(site, row, control)} {row::origin(site, row)}</div> }.into_any()
}

pub fn branches(site: Site, Row { field, .. }: &Row) -> AnyView {
    let picker = |(fork, branches): (usize, &Branches)| {
        let options: Vec<_> = branches
            .labels
            .iter()
            .enumerate()
            .map(|(index, label)| option(label, label, index == branches.chosen))
            .collect();
        let switch = move |event: Event| site.perform(|path| Command::Switch { path, fork, branch: chosen(&event) });
        let name = format!("Variant of {}", if field.label.is_empty() { "the document" } else { &field.label });
        view! { <label class="branches">"Variant" <select aria-label=name disabled=field.is_read_only on:change=switch>{options}</select></label> }.into_any()
    };
    field.branches.iter().enumerate().map(picker).collect::<Vec<_>>().into_any()
}
