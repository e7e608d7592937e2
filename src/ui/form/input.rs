//! Text boxes for values and for keys. Numbers are typed as text too: the browser's number input
//! rounds large integers and hides half-typed ones.

use leptos::html::Form;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Event, HtmlInputElement};

use super::{Site, row};
use crate::browser::dom;
use crate::finding::Severity;
use crate::form::{Body, Command, Input, RowId};
use crate::ui::prose::prose;
use crate::yaml::Path;

fn read<T: Default>(site: Site, read: impl FnOnce(&Input) -> T) -> T {
    site.get(|field| if let Body::Input(input) = &field.body { read(input) } else { T::default() })
}

/// Shows `text` in the holder's control, except while the user is typing there.
fn keep_in_step(site: Site, id: usize, holder: NodeRef<Form>, text: impl Fn() -> String + 'static) {
    let is_typist = Memo::new(move |_| site.app.typist.get() == Some(id));
    Effect::new(move |_| {
        let text = text();
        // A text area's `value` is reached in the same way.
        let control: HtmlInputElement = dom::find_in(&holder.get()?.into(), "input, textarea")?.unchecked_into();
        (!is_typist.get() && control.value() != text).then(|| control.set_value(&text))
    });
}

fn begin_typing(site: Site, id: usize) {
    if site.app.typist.get_untracked() != Some(id) {
        site.app.typist.set(Some(id));
    }
}

/// The attributes that every value's control has.
pub fn describe<E>(site: Site, id: usize, control: E) -> impl IntoView
where
    E: IntoView + leptos::tachys::view::add_attr::AddAnyAttr,
{
    control.add_any_attr(view! {
        <{..}
            name=move || site.pointer()
            aria-label=move || site.get(|field| field.label.clone())
            aria-describedby=format!("notes-{id}")
            aria-invalid=move || (site.severity() == Some(Severity::Error)).then_some("true")
            data-severity=move || site.severity().map(Severity::name)
        />
    })
}

pub fn value(site: Site, id: usize, is_multiline: bool) -> AnyView {
    let app = site.app;
    let holder = NodeRef::new();
    keep_in_step(site, id, holder, move || read(site, |input| input.text.clone()));
    let on_input = move |event: Event| {
        begin_typing(site, id);
        if let Err(refusal) = app.try_perform(Command::Type(site.path(), event_target_value(&event))) {
            app.warn(refusal.to_string());
        }
    };
    let is_unmasked = RwSignal::new(false);
    let is_secret = Memo::new(move |_| read(site, |input| input.is_secret));
    let is_masked = move || is_secret.get() && !is_unmasked.get();
    let placeholder = move || read(site, |input| input.placeholder.clone());
    let is_read_only = move || site.get(|field| field.is_read_only);
    let suggestions = Memo::new(move |_| read(site, |input| input.suggestions.clone()));
    let control = if is_multiline {
        let rows = move || read(site, |input| input.text.lines().count()).clamp(2, 16) + 1;
        describe(site, id, view! { <textarea id=format!("field-{id}") class:masked=is_masked rows=rows spellcheck="false" placeholder=placeholder readonly=is_read_only></textarea> }).into_any()
    } else {
        let line = view! {
            <input
                id=format!("field-{id}")
                type=move || if is_masked() { "password" } else { "text" }
                list=move || (!suggestions.read().is_empty()).then(|| format!("options-{id}"))
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                placeholder=placeholder
                readonly=is_read_only
                on:paste=move |event| _ = paste_lines(site, &event)
            />
        };
        describe(site, id, line).into_any()
    };
    let options = move || {
        let options: Vec<_> =
            suggestions.get().into_iter().map(|text| view! { <option value=text></option> }).collect();
        (!options.is_empty()).then(|| view! { <datalist id=format!("options-{id}")>{options}</datalist> })
    };
    let eye = move || {
        let toggle = move |_| is_unmasked.update(|is_unmasked| *is_unmasked = !*is_unmasked);
        is_secret.get().then(|| view! { <button type="button" class="icon eye" aria-label="Show the secret" aria-pressed=move || is_unmasked.get().to_string() on:click=toggle></button> })
    };
    view! {
        // On every key, autofill reads all the controls of the same form. This one submits to nowhere.
        <form method="dialog" class="box" class:unset=move || !site.get(|field| field.is_set) node_ref=holder on:input=on_input>
            {control}
            {move || read(site, |input| input.aside.clone()).map(|aside| view! { <span class="origin">{aside}</span> })}
            {row::origin(site)}
            {eye}
            {options}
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

pub fn key(site: Site) -> AnyView {
    let (app, id, holder) = (site.app, row::unique_number(), NodeRef::new());
    keep_in_step(site, id, holder, move || site.get(|field| field.label.clone()));
    let (before_typing, refusal) = (StoredValue::new(Path::ROOT), RwSignal::new(None));
    let on_input = move |event: Event| {
        if app.typist.get_untracked() != Some(id) {
            before_typing.set_value(site.path());
        }
        begin_typing(site, id);
        let result = app.try_perform(Command::TypeKey(before_typing.get_value(), event_target_value(&event)));
        refusal.set(result.err().map(|refusal| refusal.to_string()));
        app.active.set(Some(site.path()));
    };
    let refusal = Memo::new(move |_| refusal.get().filter(|_| site.is_active()));
    view! {
        <div class="key own">
            <form method="dialog" class="box" class:unset=move || !site.get(|field| field.is_set) node_ref=holder>
                <input
                    aria-label="Key"
                    placeholder="key"
                    autocomplete="off"
                    autocapitalize="off"
                    spellcheck="false"
                    data-severity=move || refusal.read().is_some().then_some("error")
                    readonly=move || site.get(|field| (field.is_read_only && field.is_set) || matches!(field.id, RowId::Inherited(_)))
                    on:input=on_input
                />
            </form>
            {move || refusal.get().map(|refusal| view! { <p class="finding error" role="alert">{prose(&refusal)}</p> })}
        </div>
    }
    .into_any()
}
