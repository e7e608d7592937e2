//! A labelled row around one control, and the parts that every kind of row shares.

use std::sync::atomic::{AtomicUsize, Ordering};

use leptos::prelude::*;

use super::{Frame, Site, chips, choice, group, input, notes};
use crate::form::Command;
use crate::ui::popup::{self, Item};

/// For `id` attributes, since pointers change when items move.
pub fn unique_number() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

pub fn view(site: Site, frame: Frame) -> AnyView {
    if frame == Frame::Group {
        return group::section(site);
    }
    let id = unique_number();
    let is_item = site.path().last().is_none_or(|last| last.as_index().is_some());
    let key = match site.field.read_untracked().has_own_key {
        true => input::key(site),
        false => {
            view! { <label class="key" class:unseen=is_item for=format!("field-{id}")>{label(site)}</label> }.into_any()
        }
    };
    view! {
        <div class="row" class:item=is_item class:active=move || site.is_active() data-pointer=move || site.pointer()>
            {notes::comment(site)}
            {key}
            <div class="value">{choice::branches(site)} {control(site, frame, id)}</div>
            {menu(site)}
            {notes::view(site, Some(id), false)}
        </div>
    }
    .into_any()
}

pub fn control(site: Site, frame: Frame, id: usize) -> AnyView {
    match frame {
        Frame::Line | Frame::Lines => input::value(site, id, frame == Frame::Lines),
        Frame::Segments => choice::segments(site, id),
        Frame::Select => choice::select(site, id),
        Frame::Chips => chips::view(site),
        Frame::Group => group::section(site),
    }
}

pub fn label(site: Site) -> AnyView {
    view! {
        {move || site.get(|field| field.label.clone())}
        <span class="required" aria-hidden="true" hidden=move || !site.get(|field| field.is_required)>"*"</span>
    }
    .into_any()
}

pub fn menu(site: Site) -> AnyView {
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
    let is_useless = move || site.get(|field| field.is_read_only && !field.is_set && !field.label.is_empty());
    let name = move || site.get(|field| format!("Actions for {}", field.label));
    view! { <button class="icon more" aria-haspopup="dialog" aria-label=name disabled=is_useless on:click=open></button> }.into_any()
}

/// Says where an unset value comes from, and offers to copy it in.
pub fn origin(site: Site) -> AnyView {
    let origin = Memo::new(move |_| site.get(|field| field.origin.clone()));
    (move || {
        let origin = origin.get()?;
        let copy = origin.can_override.then(
            || view! { <button type="button" class="link" on:click=move |_| site.perform(Command::Override)>"Override"</button> },
        );
        Some(view! { <span class="origin">{origin.label}</span> {copy} })
    })
    .into_any()
}
