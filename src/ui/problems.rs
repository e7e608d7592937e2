//! The list of the current file's findings, each leading to its field and its line.

use leptos::prelude::*;

use super::app::{App, Jump, Pane};
use super::form::Landing;
use super::link::link;
use super::prose::prose;
use crate::finding::{Finding, Severity, Tally};
use crate::form::trail;
use crate::workspace::DocumentId;
use crate::yaml::{Path, Source};

const PAGE: usize = 50;

pub fn mark(severity: Severity) -> AnyView {
    view! { <span class=format!("mark {}", severity.name()) role="img" aria-label=severity.name()></span> }.into_any()
}

/// The count of the gravest kind.
pub fn badge(tally: Tally) -> AnyView {
    let counts = [(Severity::Error, tally.errors), (Severity::Warning, tally.warnings), (Severity::Note, tally.notes)];
    let gravest = counts.into_iter().find(|(_, count)| *count > 0);
    gravest.map(|(severity, count)| view! { <span class=format!("badge {}", severity.name())>{mark(severity)}{count}</span> }).into_any()
}

pub fn fix_button(app: App, finding: &Finding) -> AnyView {
    let (label, finding) = (finding.fix.as_ref().map(|fix| fix.label.clone()), finding.clone());
    label.map(|label| link("link fix", label, move |_| app.fix(&finding))).into_any()
}

/// Goes to the field, and puts the text pane's caret on the same spot.
pub fn go_to(app: App, document: usize, path: &Path, offset: Option<usize>, wants_text: bool) {
    let Some(current) = app.current.get_untracked() else { return };
    app.show(DocumentId { index: document, ..current });
    let takes_focus = wants_text || path.is_empty();
    app.reveal(path.clone(), if takes_focus { Landing::InSight } else { Landing::Control });
    if takes_focus {
        app.pane.set(Pane::Text);
    }
    app.jump.set(offset.map(|offset| Jump { offset, takes_focus }));
}

/// Tells a screen reader what is wrong with the field in hand, and how the file stands.
pub fn announcer(app: App) -> AnyView {
    let message = Memo::new(move |_| {
        let (findings, document, active) = (app.findings()?, app.current.get()?.index, app.active.get());
        let own = findings.iter().find(|finding| {
            finding.document == document && (Some(&finding.path) == active.as_ref() || finding.rule == "syntax")
        });
        Some(format!(
            "{} The file has {}.",
            own.map_or(String::new(), |finding| finding.message.replace('`', "")),
            app.tally()
        ))
    });
    view! { <p class="unseen announcer" role="status">{message}</p> }.into_any()
}

#[derive(Clone, PartialEq)]
struct Row {
    finding: Finding,
    trail: String,
    line: usize,
}

pub fn view(app: App) -> AnyView {
    let shown = RwSignal::new(PAGE);
    let rows = Memo::new(move |_| {
        let checked = app.current.get().and_then(|id| app.checked.read().get(&id.file).cloned());
        let Some(checked) = checked else { return Vec::new() };
        let mut findings: Vec<_> = checked.findings.iter().collect();
        findings.sort_by_key(|finding| finding.severity);
        findings.into_iter().take(shown.get()).map(|finding| locate(&checked.source, finding)).collect()
    });
    let tally = Memo::new(move |_| app.findings().map(|_| app.tally()));
    let is_checked = Memo::new(move |_| app.is_checked());
    let has_more = move || app.findings().is_some_and(|findings| findings.len() > shown.get());
    let verdict = move || match tally.get() {
        Some(tally) if tally == Tally::default() => ("verdict valid", "None. The file is valid.".into()),
        Some(tally) if tally.errors > 0 => ("verdict error", tally.to_string()),
        Some(tally) => ("verdict", tally.to_string()),
        None => ("verdict", String::new()),
    };
    view! {
        <section class="problems" aria-label="Problems" aria-busy=move || (!is_checked.get()).to_string()>
            <h2>
                "Problems"
                <span class=move || verdict().0>{move || verdict().1}</span>
                <span class="checking">"Checking…"</span>
            </h2>
            <ul>{move || rows.get().into_iter().map(|found| row(app, found)).collect::<Vec<_>>()}</ul>
            <button class="link" hidden=move || !has_more() on:click=move |_| *shown.write() += PAGE>"Show more"</button>
        </section>
    }
    .into_any()
}

fn locate(source: &Source, finding: &Finding) -> Row {
    let trail = source.document(finding.document).map(|document| trail(document, &finding.path)).unwrap_or_default();
    Row {
        trail,
        line: source.position(finding.span.as_ref().map_or(0, |span| span.start)).line,
        finding: finding.clone(),
    }
}

fn row(app: App, Row { finding, trail, line }: Row) -> AnyView {
    let go = |wants_text: bool| {
        let (document, path, offset) =
            (finding.document, finding.path.clone(), finding.span.as_ref().map(|span| span.start));
        move |_| go_to(app, document, &path, offset, wants_text)
    };
    view! {
        <li>
            {mark(finding.severity)}
            <div>
                <button class="message" title=finding.rule.to_string() on:click=go(false)>{prose(&finding.message)}</button>
                {finding.hint.as_deref().map(|hint| view! { <p class="quiet">{prose(hint)}</p> })}
                <p class="quiet">{(!trail.is_empty()).then(|| trail + " · ")}<button class="line" on:click=go(true)>"line " {line}</button></p>
            </div>
            {fix_button(app, &finding)}
        </li>
    }
    .into_any()
}
