//! The middle pane.
//!
//! Every row is a fixed frame around small reactive parts, fed by a memo of its own field. A key
//! press therefore touches only the rows whose data changed, and never replaces a control.

mod chips;
mod choice;
mod focus;
mod group;
mod header;
mod input;
mod notes;
mod row;
mod table;

use std::collections::HashMap;
use std::sync::Arc;

use leptos::prelude::*;

pub use self::focus::{Landing, land};
use super::app::App;
use super::pacing;
use crate::finding::{Finding, Severity};
use crate::form::{Body, Command, Field, Group, Layout};
use crate::yaml::Path;

/// About as many fields as a tall window shows.
const SCREENFUL: usize = 24;

/// The current document's findings, by the pointer of their field.
#[derive(Default, PartialEq)]
struct Marks {
    own: HashMap<String, Vec<Finding>>,
    /// The gravest at or below each pointer.
    inside: HashMap<String, Severity>,
}

/// What a row is drawn from.
#[derive(Clone, Copy)]
struct Site {
    app: App,
    marks: Memo<Marks>,
    field: Memo<Arc<Field>>,
}

/// A row is built anew only when this changes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Frame {
    Line,
    Lines,
    Segments,
    Select,
    Chips,
    Group,
}

impl Frame {
    fn of(field: &Field) -> Self {
        match &field.body {
            Body::Input(input) if input.is_multiline => Self::Lines,
            Body::Input(_) => Self::Line,
            Body::Choice(choice) if choice.is_segmented => Self::Segments,
            Body::Choice(_) => Self::Select,
            Body::Group(group) if group.layout == Layout::Chips => Self::Chips,
            Body::Group(_) => Self::Group,
        }
    }
}

impl Site {
    fn get<T>(self, read: impl FnOnce(&Field) -> T) -> T {
        read(&self.field.read())
    }

    fn group<T: Default>(self, read: impl FnOnce(&Group) -> T) -> T {
        self.field.read().group().map(read).unwrap_or_default()
    }

    fn path(self) -> Path {
        self.field.read_untracked().path.clone()
    }

    fn pointer(self) -> String {
        self.get(|field| field.pointer.clone())
    }

    fn perform(self, command: impl FnOnce(Path) -> Command) {
        self.app.perform(command(self.path()));
    }

    fn severity(self) -> Option<Severity> {
        self.marks.read().own.get(&self.field.read().pointer)?.iter().map(|finding| finding.severity).min()
    }

    fn is_active(self) -> bool {
        self.app.active.read().as_ref() == Some(&self.field.read().path)
    }

    /// One view for each child that `select` lets through, kept for as long as the child is there.
    fn children(
        self,
        select: impl Fn(usize, &Field) -> bool + Send + Sync + 'static,
        view: fn(Site, Frame) -> AnyView,
    ) -> AnyView {
        self.children_dyn(Box::new(select), view)
    }

    #[expect(clippy::type_complexity, reason = "boxed so that `For` is compiled once")]
    fn children_dyn(
        self,
        select: Box<dyn Fn(usize, &Field) -> bool + Send + Sync>,
        view: fn(Site, Frame) -> AnyView,
    ) -> AnyView {
        let each = move || {
            self.group(|group| {
                group
                    .children
                    .iter()
                    .enumerate()
                    .filter(|(index, child)| select(*index, child))
                    .map(|(_, child)| child.clone())
                    .collect::<Vec<_>>()
            })
        };
        let child = move |first: Arc<Field>| {
            let frame = Frame::of(&first);
            let field = Memo::new(move |last: Option<&Arc<Field>>| {
                let now = self.group(|group| {
                    group.children.iter().find(|child| child.id == first.id && Frame::of(child) == frame).cloned()
                });
                // A row that is about to go keeps what it had.
                now.unwrap_or_else(|| last.unwrap_or(&first).clone())
            });
            view(Site { field, ..self }, frame)
        };
        view! { <For each=each key=|child| (child.id.clone(), Frame::of(child)) children=child /> }.into_any()
    }
}

pub fn view(app: App) -> AnyView {
    let root = Memo::new(move |_| {
        let limit = if pacing::is_first_frame(app) { SCREENFUL } else { usize::MAX };
        app.read_form(|form, state| form.build_first(state, limit))
    });
    let marks = Memo::new(move |_| marks(app));
    let obstacle = Memo::new(move |_| header::obstacle(app));
    let identity = Memo::new(move |_| Some((app.current.get()?, Frame::of(root.read().as_ref()?))));
    let fields = move || {
        let (_, frame) = identity.get()?;
        let first = root.get_untracked()?;
        let field = Memo::new(move |last: Option<&Arc<Field>>| {
            root.get().filter(|root| Frame::of(root) == frame).unwrap_or_else(|| last.unwrap_or(&first).clone())
        });
        let site = Site { app, marks, field };
        Some(if frame == Frame::Group { group::root(site) } else { row::view(site, frame) })
    };
    let has_nothing = move || obstacle.read().as_ref().is_some_and(|obstacle| !obstacle.has_form);
    let tracker = focus::Tracker::new(app);
    view! {
        <main class="form" aria-label="Form" on:focusin=move |event| tracker.enter(&event) on:focusout=move |_| app.end_typing() on:pointerdown=move |_| tracker.press()>
            {header::view(app, obstacle)}
            <fieldset aria-label="Fields" disabled=move || obstacle.read().is_some() hidden=has_nothing>{fields}</fieldset>
        </main>
    }
    .into_any()
}

fn marks(app: App) -> Marks {
    let mut marks = Marks::default();
    let (findings, document) = (app.findings(), app.current.get().map(|id| id.index));
    // The header already points to a syntax error.
    for finding in findings
        .iter()
        .flat_map(|findings| findings.iter())
        .filter(|finding| Some(finding.document) == document && finding.rule != "syntax")
    {
        for depth in 0..=finding.path.len() {
            let gravest = marks.inside.entry(finding.path.prefix(depth).pointer()).or_insert(finding.severity);
            *gravest = finding.severity.min(*gravest);
        }
        // Spans shift with every key, and a row needs none.
        marks.own.entry(finding.path.pointer()).or_default().push(Finding { span: None, ..finding.clone() });
    }
    marks
}
