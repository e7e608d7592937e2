//! A labelled row around one control, and the parts that every kind of row shares.

use leptos::prelude::*;

use super::{Frame, Row, Site, chips, choice, classes, group, input, notes, pointer};
use crate::form::Command;
use crate::ui::link::link;
use crate::ui::popup::{self, Item};

const FITTING_LETTERS: usize = 14;

pub fn view(site: Site) -> AnyView {
    input::keep_in_step(site);
    match site.frame {
        Frame::Group => group::section(site),
        Frame::Chips => view! {
            <div class=site.attribute(class) data-pointer=site.attribute(pointer)>
                {site.part(start)}
                <div class="value">{site.part(choice::branches)} {chips::view(site)}</div>
                {site.part(end)}
            </div>
        }
        .into_any(),
        _ => site.part(|site, row| {
            view! {
                <div class=class(row) data-pointer=pointer(row)>
                    {start(site, row)}
                    <div class="value">{choice::branches(site, row)} {control(site, row)}</div>
                    {end(site, row)}
                </div>
            }
            .into_any()
        }),
    }
}

fn class(row: &Row) -> String {
    classes("row", &[("item", row.is_keyless()), ("active", row.said.is_active)])
}

fn start(site: Site, row: &Row) -> AnyView {
    let key = match row.field.has_own_key {
        true => input::key(site, row),
        false => {
            view! { <label class=classes("key", &[("unseen", row.is_keyless())]) for=input::id(site)>{label(row)}</label> }
                .into_any()
        }
    };
    [notes::comment(site, row), key].into_any()
}

fn end(site: Site, row: &Row) -> AnyView {
    [menu(site, row), notes::view(site, row)].into_any()
}

/// Of a scalar.
pub fn control(site: Site, row: &Row) -> AnyView {
    match site.frame {
        Frame::Line | Frame::Lines => input::value(site, row),
        Frame::Segments => choice::segments(site, row),
        Frame::Select => choice::select(site, row),
        Frame::Chips | Frame::Group => ().into_any(),
    }
}

pub fn label(row: &Row) -> AnyView {
    (
        breakable(&row.field.label),
        row.field.is_required.then(|| view! { <span class="required" aria-hidden="true">"*"</span> }),
    )
        .into_any()
}

/// A long key wraps before a capital, rather than just anywhere.
fn breakable(label: &str) -> AnyView {
    let is_hump =
        |&at: &usize| label.as_bytes()[at].is_ascii_uppercase() && label.as_bytes()[at - 1].is_ascii_lowercase();
    match (FITTING_LETTERS / 2..label.len().min(2 * FITTING_LETTERS))
        .find(is_hump)
        .filter(|_| label.len() > FITTING_LETTERS)
    {
        Some(at) => view! { {label[..at].to_owned()}<wbr />{label[at..].to_owned()} }.into_any(),
        None => label.to_owned().into_any(),
    }
}

pub fn menu(site: Site, Row { field, .. }: &Row) -> AnyView {
    let app = site.app;
    let open = move |event: web_sys::MouseEvent| {
        let path = site.path();
        popup::open(app, &event, None, move |_| {
            let actions = app.read_form(|form, state| form.actions(state, &path)).unwrap_or_default();
            actions
                .into_iter()
                .map(|action| Item::new(action.label, move || app.perform(action.command.clone())))
                .collect()
        });
    };
    let is_useless = field.is_read_only && !field.is_set && !field.label.is_empty();
    view! { <button class="icon more" aria-haspopup="dialog" aria-label=format!("Actions for {}", field.label) disabled=is_useless on:click=open></button> }.into_any()
}

/// Says where an unset value comes from, and offers to copy it in.
pub fn origin(site: Site, row: &Row) -> AnyView {
    let Some(origin) = &row.field.origin else { return ().into_any() };
    let copy = origin.can_override.then(|| link("link", "Override".into(), move |_| site.perform(Command::Override)));
    view! { <span class="origin">{origin.label.clone()}</span> {copy} }.into_any()
}
