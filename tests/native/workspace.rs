use formwork::check::Checker;
use formwork::workspace::{DocumentId, Outbox, Workspace};
use formwork::yaml::{Refusal, Splice};

use crate::session::Session;
use crate::support::{project, read};

#[test]
fn form_and_text_share_one_history() {
    let mut session = Session::new("a: 1\nb: 2\n");
    let file = session.id.file;
    session.type_in("/a", "10");
    session.workspace.splice(file, &Splice::new(10..10, "0"), false);
    session.workspace.splice(file, &Splice::new(11..11, "0"), true);
    assert_eq!(session.text(), "a: 10\nb: 200\n");
    session.workspace.undo(file);
    assert_eq!(session.text(), "a: 10\nb: 2\n");
    session.workspace.undo(file);
    assert_eq!((session.workspace.undo(file), session.text()), (None, "a: 1\nb: 2\n"));
    (0..2).for_each(|_| _ = session.workspace.redo(file));
    assert_eq!(session.text(), "a: 10\nb: 200\n");
}

#[test]
fn broken_text_keeps_the_last_good_form_and_is_never_overwritten() {
    let mut session = Session::new("q: [a, b]\nw: 2\n");
    session.workspace.splice(session.id.file, &Splice::new(8..9, ""), false);
    assert_eq!((session.input("/w").text, session.marks()), ("2".into(), vec!["syntax".into()]));
    let command = formwork::form::Command::Type(session.path("/w"), "3".into());
    assert_eq!(session.workspace.perform(session.id, command), Err(Refusal::Broken));
    assert_eq!(session.text(), "q: [a, b\nw: 2\n");
    session.workspace.undo(session.id.file);
    assert_eq!((session.marks(), session.text()), (vec!["no-schema".into()], "q: [a, b]\nw: 2\n"));
}

#[test]
fn a_pick_stays_with_its_document() {
    let mut session = Session::new("a: 1\n---\nb: 2\n");
    session.workspace.pick(DocumentId { index: 1, ..session.id }, Some("container".into()));
    session.workspace.splice(session.id.file, &Splice::new(0..0, "z: 0\n---\n"), false);
    let has_schema =
        [0, 1, 2].map(|index| session.workspace.choice(DocumentId { index, ..session.id }).schema.is_some());
    assert_eq!(has_schema, [false, false, true]);
}

#[test]
fn the_workers_copy_gives_the_same_findings() {
    let (mut outbox, mut worker, mut checker) = (Outbox::default(), Workspace::default(), Checker::default());
    let mut agrees = |session: &Session| {
        let request = serde_json::to_string(&outbox.request(&session.workspace, session.id.file)).unwrap();
        assert_eq!(
            worker.answer(serde_json::from_str(&request).unwrap(), &mut checker, |_| None).findings,
            session.findings()
        );
        session.marks()
    };
    let mut session = Session::new("\u{feff}size: 😀\r\n");
    assert_eq!(agrees(&session), ["no-schema"]);
    let schema =
        session.workspace.open("s.json", r#"{"type": "object", "properties": {"size": {"type": "integer"}}}"#.into());
    assert_eq!(agrees(&session), ["type /size"]);
    session.type_in("/size", "3");
    assert!(agrees(&session).is_empty());
    session.workspace.close(schema);
    assert_eq!(agrees(&session), ["no-schema"]);
}

#[test]
fn a_stored_draft_of_the_first_format_opens_whole() {
    let stored = read(project("tests/fixtures/draft-1.json"));
    let mut workspace = Workspace::default();
    let current = workspace.restore(serde_json::from_str(&stored).unwrap()).unwrap();
    let file = workspace.file(current).unwrap();
    assert_eq!(
        (file.name.as_str(), file.text(), file.baseline.text()),
        ("web.yaml", "\u{feff}name: café 😀\r\n", "\u{feff}name: web\r\n")
    );
    assert_eq!(workspace.choice(DocumentId { file: current, index: 0 }).schema.unwrap().id, "container");
    assert_eq!(
        serde_json::to_value(workspace.draft(Some(current))).unwrap(),
        serde_json::from_str::<serde_json::Value>(&stored).unwrap()
    );
}
