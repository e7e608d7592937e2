use formwork::check::Checker;
use formwork::workspace::{DocumentId, Outbox, Workspace, changes};
use formwork::yaml::{Refusal, Splice};

use crate::session::Session;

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
fn each_change_reverts_alone_and_all_together_give_the_original() {
    let old = "\u{feff}a: 1\r\nb: 2\r\nc: 3\r\nd: 4\r\ne: é";
    let mut text = "\u{feff}a: 0\r\nb: 2\r\nd: 4\r\nnew: 1\r\ne: é\r\n".to_owned();
    let found = changes(old, &text);
    assert_eq!(
        found.iter().map(|change| (change.line, change.removed.len(), change.added.len())).collect::<Vec<_>>(),
        [(1, 1, 1), (3, 1, 0), (4, 1, 2)]
    );
    assert_eq!(found[1].revert.apply(&text), "\u{feff}a: 0\r\nb: 2\r\nc: 3\r\nd: 4\r\nnew: 1\r\ne: é\r\n");
    while let Some(change) = changes(old, &text).pop() {
        text = change.revert.apply(&text);
    }
    assert_eq!(text, old);
}

#[test]
fn documents_are_added_and_removed_with_their_markers() {
    let after = |text: &str, splice: &dyn Fn(&formwork::yaml::Source) -> Splice| {
        splice(&formwork::yaml::Source::new(text)).apply(text)
    };
    for (text, added) in [
        ("", "b: 1\n"),
        ("# note", "# note\nb: 1\n"),
        ("a: 1", "a: 1\n---\nb: 1\n"),
        ("a: 1\r\n", "a: 1\r\n---\r\nb: 1\r\n"),
    ] {
        assert_eq!(after(text, &|source| source.appending("b: 1\n")), added);
    }
    let three = "a: 1\n---\n# b\nb: 1\n---\nc: 1\n";
    let rest = [0, 1, 2].map(|index| after(three, &|source| source.removing(index)));
    assert_eq!(rest, ["# b\nb: 1\n---\nc: 1\n", "a: 1\n---\nc: 1\n", "a: 1\n---\n# b\nb: 1\n"]);
}

#[test]
fn what_the_server_wrote_is_cleaned_up_in_one_step() {
    let clean = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n";
    let server = "  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: |\n      {}\n  creationTimestamp: \"2026-01-01T00:00:00Z\"\n  \
        managedFields:\n  - manager: kubectl\n  resourceVersion: \"7\"\n  uid: abc\n";
    let mut session = Session::new(&format!("{clean}{server}"));
    assert_eq!(session.marks(), ["server-fields"]);
    assert_eq!(session.fix_all(), clean);
    session.workspace.undo(session.id.file);
    assert!(session.text().ends_with(server));
}

#[test]
fn search_finds_fields_that_are_set_and_those_that_are_not() {
    let mut session = Session::new(
        "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - {name: web, image: a}\n  - {name: log, image: b}\n",
    );
    let mut first = |query: &str| {
        session
            .workspace
            .with_form(session.id, |form, state| Some(form.search(state, query, true).first()?.path.pointer()))
            .unwrap()
    };
    assert_eq!(first("log image").as_deref(), Some("/spec/containers/1/image"));
    assert_eq!(first("web runAsUser").as_deref(), Some("/spec/containers/0/securityContext/runAsUser"));
    assert_eq!(first("tolerations.effect").as_deref(), Some("/spec/tolerations/0/effect"));
    assert_eq!(first("nonesuch"), None);
}
