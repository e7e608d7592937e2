//! Keeps CodeMirror a view of the current file's text.

use std::sync::Arc;

use leptos::html::Div;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::app::App;
use super::form::Landing;
use crate::browser::editor::{Answer, Change, Editor, EditorCommand, EditorEvent, Problem};
use crate::finding::Finding;
use crate::form::complete;
use crate::workspace::{DocumentId, FileId};
use crate::yaml::{MAX_BYTES, Source, Splice, Unreadable};

const MAX_MARKS: usize = 500;

#[derive(Clone, Copy)]
struct TextPane {
    app: App,
    editor: RwSignal<Option<Editor>, LocalStorage>,
    /// What CodeMirror holds. A change that came from there is thus never sent back.
    shown: StoredValue<Option<(FileId, Arc<Source>)>>,
    /// The findings that it has marks for.
    marked: StoredValue<Option<Arc<[Finding]>>>,
}

pub fn view(app: App) -> AnyView {
    let pane = TextPane {
        app,
        editor: RwSignal::new_local(None),
        shown: StoredValue::new(None),
        marked: StoredValue::new(None),
    };
    let holder = NodeRef::<Div>::new();
    Effect::new(move |_| {
        let holder = holder.get().filter(|_| app.pacing.is_started.get())?;
        spawn_local(async move {
            match Editor::create(&holder, move |event| pane.receive(event)).await {
                None => app.warn("The YAML pane could not be loaded. Reload the page to try again."),
                editor => pane.editor.set(editor),
            }
        });
        Some(())
    });
    Effect::new(move |_| {
        app.pacing.text.track();
        pane.editor.track();
        untrack(|| pane.show_active().and(pane.show_problems()))
    });
    Effect::new(move |_| {
        app.checked_at.track();
        // Otherwise they come with the text.
        untrack(|| pane.is_up_to_date().then(|| pane.show_problems()))
    });
    Effect::new(move |_| {
        let jump = app.jump.get()?;
        let (editor, source) = untrack(|| pane.show_text())?;
        let at = source.editor_position(source.text().floor_char_boundary(jump.offset));
        editor.send(&EditorCommand::Caret { at, focus: jump.takes_focus });
        Some(())
    });
    view! { <div node_ref=holder></div> }.into_any()
}

impl TextPane {
    fn is_up_to_date(self) -> bool {
        let shown = self.shown.read_value();
        shown
            .as_ref()
            .is_some_and(|(_, shown)| self.app.read_file(|file| Arc::ptr_eq(&file.source, shown)) == Some(true))
    }

    /// Brings CodeMirror up to date, as everything that sends it a position must do first.
    fn show_text(self) -> Option<(Editor, Arc<Source>)> {
        let editor = self.editor.get()?;
        let (id, source) = self.app.read_file(|file| (file.id, file.source.clone()))?;
        let before = self.shown.write_value().replace((id, source.clone()));
        match before.filter(|(shown, _)| *shown == id) {
            Some((_, old)) if Arc::ptr_eq(&old, &source) => {}
            Some((_, old)) => {
                let Splice { range, text } = Splice::between(old.editor_text(), source.editor_text());
                let origin = old.text().len() - old.editor_text().len();
                let range = old.editor_position(origin + range.start)..old.editor_position(origin + range.end);
                editor.send(&EditorCommand::Change(Change { range, text }));
            }
            None => {
                self.marked.set_value(None);
                editor.send(&EditorCommand::Reset { text: source.editor_text() });
            }
        }
        Some((editor, source))
    }

    /// Until a newer check arrives, CodeMirror moves the old marks along with the text.
    fn show_problems(self) -> Option<()> {
        let findings = self.app.findings().filter(|_| self.app.is_checked())?;
        let (editor, source) = self.show_text()?;
        let before = self.marked.write_value().replace(findings.clone());
        if before.is_some_and(|before| Arc::ptr_eq(&before, &findings) || before.len() + findings.len() == 0) {
            return None;
        }
        let problem = |finding: &Finding| {
            let span = finding.span.clone().unwrap_or_default();
            Problem {
                range: source.editor_position(span.start)..source.editor_position(span.end),
                severity: finding.severity,
                message: [&finding.message]
                    .into_iter()
                    .chain(&finding.hint)
                    .map(|text| text.replace('`', ""))
                    .collect::<Vec<_>>()
                    .join("\n"),
                fix: finding.fix.as_ref().map(|fix| fix.label.clone()),
            }
        };
        editor.send(&EditorCommand::Problems { problems: findings.iter().take(MAX_MARKS).map(problem).collect() });
        Some(())
    }

    fn show_active(self) -> Option<()> {
        let (editor, source) = self.show_text()?;
        let document = self.app.current.get()?.index;
        let path = self.app.active.get().or((document > 0).then(Default::default));
        editor.send(&EditorCommand::Mark {
            at: path.map(|path| source.editor_position(source.locate(document, &path, true).start)),
        });
        Some(())
    }

    fn receive(self, event: EditorEvent) -> Option<Answer> {
        let app = self.app;
        let (file, source) = self.shown.get_value()?;
        match event {
            EditorEvent::Typed { .. } if !self.is_up_to_date() => {
                // Its positions are of a text that is no longer the file's.
                self.shown.set_value(None);
                app.pacing.text.notify();
            }
            EditorEvent::Typed { changes, continues } => {
                if source.text().len() + changes.iter().map(|change| change.text.len()).sum::<usize>() > MAX_BYTES {
                    app.warn(Unreadable::TooLarge.to_string());
                    self.shown.set_value(None);
                    app.change(|_| ());
                    return None;
                }
                let typed = app.change(|workspace| {
                    for (index, change) in changes.into_iter().enumerate() {
                        workspace.splice(file, &source.typed(change.range, &change.text), continues || index > 0);
                    }
                    Some(workspace.file(file)?.source.clone())
                });
                self.shown.set_value(typed.map(|source| (file, source)));
            }
            EditorEvent::Caret { at } => {
                let (index, path) = source.place_at(source.offset(at));
                app.show(DocumentId { file, index });
                if source.document(index)?.error().is_none() && app.active.read_untracked().as_ref() != Some(&path) {
                    app.reveal(path, Landing::InSight);
                }
            }
            EditorEvent::Fix { problem } => app.fix(app.findings()?.get(problem)?),
            EditorEvent::Complete { at } => {
                let offset = source.offset(at);
                let id = DocumentId { file, index: source.document_at(offset) };
                let (word, items) =
                    complete(&source, offset, app.read(|workspace| workspace.choice(id)).schema.as_deref());
                let range = source.editor_position(word.start)..source.editor_position(word.end);
                return Some(Answer::Completions { range, items });
            }
            EditorEvent::Hover { at } => {
                let offset = source.offset(at);
                let (index, path) = source.place_at(offset);
                let key =
                    Some(source.locate(index, &path, true)).filter(|key| (key.start..=key.end).contains(&offset))?;
                let (title, text) =
                    app.read_form_of(DocumentId { file, index }, |form, state| form.explain(&path, state))??;
                let range = source.editor_position(key.start)..source.editor_position(key.end);
                return Some(Answer::Help { range, title, text: text.replace('`', "") });
            }
        }
        None
    }
}
