//! Text boxes for values and for keys. Numbers are typed as text too: the browser's number input
//! rounds large integers and hides half-typed ones.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Event, HtmlInputElement};

use super::{Frame, Row, Site, classes, notes, row};
use crate::browser::dom;
use crate::finding::Severity;
use crate::form::{Body, Command, RowId};
use crate::ui::app::Typist;
use crate::ui::prose::prose;

pub fn id(site: Site) -> String {
    format!("field-{}", site.number)
}

fn key_id(site: Site) -> String {
    format!("key-{}", site.number)
}

/// Shows the row's value and key in their boxes, except in the one that the user is typing in.
pub fn keep_in_step(site: Site) {
    Effect::new(move |_| {
        let field = &site.row.read().field;
        let value = if let Body::Input(input) = &field.body { Some((id(site), &input.text)) } else { None };
        for (id, text) in value.into_iter().chain(field.has_own_key.then(|| (key_id(site), &field.label))) {
            if site.app.typist.read_untracked().as_ref().is_some_and(|typist| typist.control == id) {
                site.app.typist.track();
            } else if let Some(control) = document().get_element_by_id(&id) {
                // A text area's `value` is reached in the same way.
                let control: HtmlInputElement = control.unchecked_into();
                (control.value() != *text).then(|| control.set_value(text));
            }
        }
    });
}

fn begin_typing(site: Site, control: String) {
    if site.app.typist.read_untracked().as_ref().is_none_or(|typist| typist.control != control) {
        site.app.typist.set(Some(Typist { control, path: site.path() }));
        site.row.notify();
    }
}

/// The attributes that every value's control has.
pub fn describe<E>(site: Site, row: &Row, control: E) -> AnyView
where
    E: IntoView + leptos::tachys::view::add_attr::AddAnyAttr,
{
    let is_described = row.said.is_active || !row.said.findings.is_empty();
    let attributes = view! {
        <{..}
            name=row.field.pointer.clone()
            aria-label=row.field.label.clone()
            aria-describedby=is_described.then(|| notes::id(site))
            aria-invalid=(row.severity() == Some(Severity::Error)).then_some("true")
            data-severity=row.severity().map(Severity::name)
        />
    };
    control.add_any_attr(attributes).into_any()
}

fn type_value(site: Site, event: &Event) {
    let (app, text) = (site.app, event_target_value(event));
    let is_chip = dom::closest(event, ".chip").is_some();
    begin_typing(site, id(site));
    // A letter in a value that is set changes nothing that must show at once.
    let is_plain = site.frame == Frame::Line && !is_chip && !text.is_empty() && site.row.read_untracked().field.is_set;
    if let Err(refusal) = app.type_in(Command::Type(site.path(), text), is_plain) {
        app.warn(refusal.to_string());
    }
}

pub fn value(site: Site, row: &Row) -> AnyView {
    let Body::Input(input) = &row.field.body else { return ().into_any() };
    let is_masked = input.is_secret && !site.is_unmasked.get();
    let (placeholder, is_read_only) = (input.placeholder.clone(), row.field.is_read_only);
    let list = (!input.suggestions.is_empty()).then(|| format!("options-{}", site.number));
    let control = if input.is_multiline {
        let rows = input.text.lines().count().clamp(2, 16) + 1;
        describe(
            site,
            row,
            view! { <textarea id=id(site) class=is_masked.then_some("masked") rows=rows placeholder=placeholder readonly=is_read_only></textarea> },
        )
    } else {
        let kind = if is_masked { "password" } else { "text" };
        describe(
            site,
            row,
            view! { <input id=id(site) type=kind list=list.clone() placeholder=placeholder readonly=is_read_only on:paste=move |event| _ = paste_lines(site, &event) /> },
        )
    };
    let mut extras = Vec::new();
    extras.extend(input.aside.clone().map(|aside| view! { <span class="origin">{aside}</span> }.into_any()));
    extras.extend(row.field.origin.as_ref().map(|_| row::origin(site, row)));
    if input.is_secret {
        let toggle = move |_| site.is_unmasked.update(|is_unmasked| *is_unmasked = !*is_unmasked);
        extras.push(view! { <button type="button" class="icon eye" aria-label="Show the secret" aria-pressed=(!is_masked).to_string() on:click=toggle></button> }.into_any());
    }
    if let Some(list) = list {
        let options: Vec<_> =
            input.suggestions.iter().map(|text| view! { <option value=text.clone()></option> }).collect();
        extras.push(view! { <datalist id=list>{options}</datalist> }.into_any());
    }
    boxed(row, control, extras, Box::new(move |event| type_value(site, &event)))
}

/// On every key, autofill reads all the controls of the same form, so each has its own, which submits to nowhere.
fn boxed(row: &Row, control: AnyView, extras: Vec<AnyView>, on_input: Box<dyn Fn(Event) + Send>) -> AnyView {
    view! {
        <form method="dialog" class=classes("box", &[("unset", !row.field.is_set)]) autocomplete="off" autocapitalize="off" on:input=on_input>
            {control}
            {extras}
        </form>
    }
    .into_any()
}

/// A one-line box would drop the line breaks of a pasted certificate or script.
fn paste_lines(site: Site, event: &ClipboardEvent) -> Option<()> {
    let pasted = event.clipboard_data()?.get_data("text/plain").ok().filter(|text| text.trim_end().contains('\n'))?;
    let control: HtmlInputElement = event_target(event);
    if !control.read_only() {
        event.prevent_default();
        let units: Vec<_> = control.value().encode_utf16().collect();
        let (start, end) = (control.selection_start().ok()?? as usize, control.selection_end().ok()?? as usize);
        let text = String::from_utf16_lossy(&units[..start])
            + &pasted.replace("\r\n", "\n")
            + &String::from_utf16_lossy(&units[end..]);
        site.perform(|path| Command::Set(path, text.into()));
    }
    Some(())
}

fn type_key(site: Site, event: &Event) -> Option<()> {
    let (app, key) = (site.app, event_target_value(event));
    begin_typing(site, key_id(site));
    let before = app.typist.read_untracked().as_ref()?.path.clone();
    let result = app.type_in(Command::TypeKey(before.clone(), key.clone()), false);
    app.active.set(Some(if result.is_ok() { before.parent().join(key.as_str()) } else { before }));
    site.refusal.set(result.err().map(|refusal| refusal.to_string()));
    Some(())
}

pub fn key(site: Site, row: &Row) -> AnyView {
    let refusal = site.refusal.get().filter(|_| row.said.is_active);
    let is_read_only = (row.field.is_read_only && row.field.is_set) || matches!(row.field.id, RowId::Inherited(_));
    let control = view! { <input id=key_id(site) aria-label="Key" placeholder="key" data-severity=refusal.is_some().then_some("error") readonly=is_read_only /> };
    view! {
        <div class="key own">
            {boxed(row, control.into_any(), Vec::new(), Box::new(move |event| _ = type_key(site, &event)))}
            {refusal.map(|refusal| view! { <p class="finding error" role="alert">{prose(&refusal)}</p> })}
        </div>
    }
    .into_any()
}
