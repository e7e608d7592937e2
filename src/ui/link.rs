use leptos::prelude::*;
use web_sys::MouseEvent;

/// A button with nothing but a text. Each distinct `view!` adds to the download, so most buttons are this one.
pub fn link(class: &'static str, text: String, run: impl Fn(MouseEvent) + Send + 'static) -> AnyView {
    labelled(class, text, None, Box::new(run))
}

/// `label` is what a screen reader says in place of the text.
pub fn labelled(
    class: &'static str,
    text: String,
    label: Option<String>,
    run: Box<dyn Fn(MouseEvent) + Send>,
) -> AnyView {
    view! { <button type="button" class=class aria-label=label on:click=run>{text}</button> }.into_any()
}
