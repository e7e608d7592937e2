//! The rows on show, each with a signal that is set only when what the row shows has changed.
//!
//! Memos would do the same, but every change would first wake every row to ask.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use leptos::prelude::*;

use crate::finding::{Finding, Severity};
use crate::form::{Body, Field, Layout};
use crate::yaml::Path;

/// A row is built anew only when this changes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Frame {
    Line,
    Lines,
    Segments,
    Select,
    Chips,
    Group,
}

impl Frame {
    pub fn of(field: &Field) -> Self {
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

/// What is said of a row, beyond its field.
#[derive(Clone, Default, PartialEq)]
pub struct Said {
    pub findings: Vec<Finding>,
    /// The gravest at or below it.
    pub inside: Option<Severity>,
    pub is_active: bool,
}

/// By the pointer of each field that anything is said of.
pub fn said<'a>(findings: impl Iterator<Item = &'a Finding>, active: Option<&Path>) -> HashMap<String, Said> {
    let mut all = HashMap::<_, Said>::new();
    for finding in findings {
        for depth in 0..=finding.path.len() {
            let inside = &mut all.entry(finding.path.prefix(depth).pointer()).or_default().inside;
            *inside = Some(inside.map_or(finding.severity, |gravest| gravest.min(finding.severity)));
        }
        // Spans shift with every key, and a row needs none.
        all.entry(finding.path.pointer()).or_default().findings.push(Finding { span: None, ..finding.clone() });
    }
    active.into_iter().for_each(|path| all.entry(path.pointer()).or_default().is_active = true);
    all
}

pub struct Row {
    /// Without its children.
    pub field: Field,
    pub said: Said,
    pub has_children: bool,
}

impl Row {
    /// A list's item, or the root.
    pub fn is_keyless(&self) -> bool {
        self.field.path.last().is_none_or(|last| last.as_index().is_some())
    }

    pub fn severity(&self) -> Option<Severity> {
        self.said.findings.iter().map(|finding| finding.severity).min()
    }
}

#[derive(Clone)]
pub struct Live {
    /// For `id` attributes, since pointers change when items move.
    pub number: usize,
    pub frame: Frame,
    pub row: ArcRwSignal<Row>,
    pub children: ArcRwSignal<Vec<Live>>,
}

impl Live {
    /// `old` itself, brought up to date, if it can show this field.
    pub fn showing(field: Arc<Field>, old: Option<&Self>) -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        let mut field = Arc::unwrap_or_clone(field);
        let frame = Frame::of(&field);
        let old = old.filter(|old| old.frame == frame);
        let inside =
            if let Body::Group(group) = &mut field.body { std::mem::take(&mut group.children) } else { Vec::new() };
        let before = old.map(|old| old.children.get_untracked()).unwrap_or_default();
        let child = |(index, field): (usize, Arc<Field>)| {
            let old =
                before.get(index).into_iter().chain(&before).find(|old| old.row.read_untracked().field.id == field.id);
            Self::showing(field, old)
        };
        let children: Vec<_> = inside.into_iter().enumerate().map(child).collect();
        let has_children = !children.is_empty();
        let Some(old) = old else {
            let row = ArcRwSignal::new(Row { field, said: Said::default(), has_children });
            return Self {
                number: NEXT.fetch_add(1, Ordering::Relaxed),
                frame,
                row,
                children: ArcRwSignal::new(children),
            };
        };
        old.row.maybe_update(|row| {
            let is_new = row.field != field || row.has_children != has_children;
            (row.field, row.has_children) = (field, has_children);
            is_new
        });
        if !before.iter().map(|child| child.number).eq(children.iter().map(|child| child.number)) {
            old.children.set(children);
        }
        old.clone()
    }

    pub fn tell(&self, all: &HashMap<String, Said>) {
        self.row.maybe_update(|row| {
            let said = all.get(&row.field.pointer).cloned().unwrap_or_default();
            std::mem::replace(&mut row.said, said) != row.said
        });
        self.children.read_untracked().iter().for_each(|child| child.tell(all));
    }
}
