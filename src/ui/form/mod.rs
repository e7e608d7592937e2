//! The middle pane.
//!
//! Each part of a row is one closure from the row's data to a static view, which Leptos patches in
//! place. A change therefore touches only the rows whose data changed, and never replaces a control.

mod chips;
mod choice;
mod focus;
mod group;
mod header;
mod input;
mod live;
mod notes;
mod row;
mod table;

use std::ops::Range;

use leptos::prelude::*;

pub use self::focus::{Landing, land};
use self::live::{Frame, Live, Row};
use super::app::App;
use super::pacing;
use crate::form::{Command, Group};
use crate::yaml::Path;

/// What a row is drawn from.
#[derive(Clone, Copy)]
struct Site {
    app: App,
    number: usize,
    frame: Frame,
    row: RwSignal<Row>,
    children: RwSignal<Vec<Live>>,
    is_unmasked: RwSignal<bool>,
    /// Why the key that was last typed is not in the file.
    refusal: RwSignal<Option<String>>,
}

impl Site {
    fn new(app: App, Live { number, frame, row, children }: Live) -> Self {
        Self {
            app,
            number,
            frame,
            row: row.into(),
            children: children.into(),
            is_unmasked: RwSignal::new(false),
            refusal: RwSignal::new(None),
        }
    }

    /// A part of the row that is drawn again whenever the row's data changes.
    fn part(self, draw: fn(Self, &Row) -> AnyView) -> AnyView {
        (move || draw(self, &self.row.read())).into_any()
    }

    /// An attribute of an element that holds other rows, and so cannot be in a part.
    fn attribute(self, value: fn(&Row) -> String) -> impl Fn() -> String + Send + Copy {
        move || value(&self.row.read())
    }

    fn group<T: Default>(self, read: impl FnOnce(&Group) -> T) -> T {
        self.row.read().field.group().map(read).unwrap_or_default()
    }

    fn path(self) -> Path {
        self.row.read_untracked().field.path.clone()
    }

    fn perform(self, command: impl FnOnce(Path) -> Command) {
        self.app.perform(command(self.path()));
    }

    /// One view for each child in `range`, kept for as long as the child is there.
    fn children(self, range: Range<usize>, view: fn(Site) -> AnyView) -> AnyView {
        let each = move || self.children.read().iter().take(range.end).skip(range.start).cloned().collect::<Vec<_>>();
        view! { <For each=each key=|child| child.number children=move |child| view(Site::new(self.app, child)) /> }
            .into_any()
    }
}

const ALL: Range<usize> = 0..usize::MAX;

/// "row active"
fn classes(base: &str, others: &[(&str, bool)]) -> String {
    others.iter().filter(|(_, applies)| *applies).fold(base.into(), |all: String, (class, _)| all + " " + class)
}

fn pointer(row: &Row) -> String {
    row.field.pointer.clone()
}

pub fn view(app: App) -> AnyView {
    let root = RwSignal::new(None::<Live>);
    let said = Memo::new(move |_| {
        let (findings, document) = (app.findings(), app.current.get().map(|id| id.index));
        let all = findings.iter().flat_map(|findings| findings.iter());
        // The header already points to a syntax error.
        live::said(
            all.filter(|finding| Some(finding.document) == document && finding.rule != "syntax"),
            app.active.read().as_ref(),
        )
    });
    Effect::new(move |shown: Option<_>| {
        let old = root.get_untracked().filter(|_| shown == Some(app.current.get()));
        let new = pacing::build_form(app).map(|field| Live::showing(field, old.as_ref()));
        new.iter().for_each(|new| new.tell(&said.read_untracked()));
        root.maybe_update(|root| {
            std::mem::replace(root, new).map(|old| old.number) != root.as_ref().map(|new| new.number)
        });
        app.current.get()
    });
    Effect::new(move |_| {
        let said = said.read();
        root.read_untracked().iter().for_each(|root| root.tell(&said));
    });
    let fields = move || {
        let site = Site::new(app, root.get()?);
        Some(untrack(|| if site.frame == Frame::Group { group::root(site) } else { row::view(site) }))
    };
    let obstacle = Memo::new(move |_| header::obstacle(app));
    let has_nothing = move || obstacle.read().as_ref().is_some_and(|obstacle| !obstacle.has_form);
    let tracker = focus::Tracker::new(app);
    view! {
        <main class="form" aria-label="Form" on:focusin=move |event| tracker.enter(&event) on:focusout=move |_| app.end_typing() on:pointerdown=move |_| tracker.press()>
            {header::view(app, obstacle)}
            <fieldset aria-label="Fields" spellcheck="false" disabled=move || obstacle.read().is_some() hidden=has_nothing>{fields}</fieldset>
        </main>
    }
    .into_any()
}
