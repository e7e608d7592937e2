//! What is said about a field: its findings, its comment, and while it is active its help.

use leptos::prelude::*;

use super::Site;
use crate::finding::Finding;
use crate::ui::app::App;
use crate::ui::problems::{fix_button, go_to};
use crate::ui::prose::prose;

/// `id` is the control's, which refers to the notes. A group's help is always on show at the root.
pub fn view(site: Site, id: Option<usize>, always_helps: bool) -> AnyView {
    let said = Memo::new(move |_| {
        let field = site.field.read();
        let findings = site.marks.read().own.get(&field.pointer).cloned().unwrap_or_default();
        let is_active = always_helps || site.is_active();
        (
            findings,
            field.help.clone().filter(|_| is_active),
            field.sharing.clone().filter(|_| is_active || field.starts_sharing),
        )
    });
    let content = move || {
        let (findings, help, sharing) = said.get();
        let line = |class: &'static str, text: String| view! { <p class=class>{prose(&text)}</p> }.into_any();
        let lines = findings
            .iter()
            .map(|found| finding(site.app, found))
            .chain(sharing.map(|text| line("sharing", text)))
            .chain(help.map(|text| line("help", text)));
        lines.collect::<Vec<_>>()
    };
    view! { <div class="notes" id=id.map(|id| format!("notes-{id}"))>{content}</div> }.into_any()
}

fn finding(app: App, finding: &Finding) -> AnyView {
    let document = finding.document;
    let related = finding.related.iter().cloned().map(|related| {
        let is_in_text = related.path == finding.path;
        let go = move |_| go_to(app, document, &related.path, related.span.as_ref().map(|span| span.start), is_in_text);
        view! { <button class="link" on:click=go>"Go to " {related.label.clone()}</button> }
    });
    view! {
        <p class=format!("finding {}", finding.severity.name())>
            {prose(&finding.message)}
            {finding.hint.as_deref().map(|hint| view! { " " <span class="quiet">{prose(hint)}</span> })}
            " " {fix_button(app, finding)} " "
            {related.collect::<Vec<_>>()}
        </p>
    }
    .into_any()
}

pub fn comment(site: Site) -> AnyView {
    (move || {
        site.get(|field| field.comment.clone())
            .map(|comment| view! { <p class="comment" title=comment.clone()>"# " {comment.clone()}</p> })
    })
    .into_any()
}
