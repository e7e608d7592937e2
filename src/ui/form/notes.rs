//! What is said about a field: its findings, its comment, and while it is active its help.

use leptos::prelude::*;

use super::{Row, Site};
use crate::finding::Finding;
use crate::ui::app::App;
use crate::ui::link::link;
use crate::ui::problems::{fix_button, go_to};
use crate::ui::prose::prose;

/// The root's help is always on show.
pub fn view(site: Site, Row { field, said, .. }: &Row) -> AnyView {
    let is_active = said.is_active || field.path.is_empty();
    let line = |class: &'static str, text: &String| view! { <p class=class>{prose(text)}</p> }.into_any();
    let lines: Vec<_> = (said.findings.iter().map(|found| finding(site.app, found)))
        .chain(field.sharing.iter().filter(|_| is_active || field.starts_sharing).map(|text| line("sharing", text)))
        .chain(field.help.iter().filter(|_| is_active).map(|text| line("help", text)))
        .collect();
    if lines.is_empty() { ().into_any() } else { view! { <div class="notes" id=id(site)>{lines}</div> }.into_any() }
}

pub fn id(site: Site) -> String {
    format!("notes-{}", site.number)
}

fn finding(app: App, finding: &Finding) -> AnyView {
    let document = finding.document;
    let related = finding.related.iter().cloned().map(|related| {
        let (is_in_text, label) = (related.path == finding.path, format!("Go to {}", related.label));
        link("link", label, move |_| {
            go_to(app, document, &related.path, related.span.as_ref().map(|span| span.start), is_in_text)
        })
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

pub fn comment(_: Site, row: &Row) -> AnyView {
    let Some(comment) = &row.field.comment else { return ().into_any() };
    view! { <p class="comment" title=comment.clone()>{format!("# {comment}")}</p> }.into_any()
}
