//! What is stored and shared, and that it holds no secret.

use formwork::form::is_secret_name;
use formwork::schema::Kind;
use formwork::workspace::{DocumentId, Draft, Incoming, StoredFile, Workspace};
use formwork::yaml::{Source, Splice};
use serde_json::json;

use crate::session::{Session, object};
use crate::support::{files, project, read, shared};

fn screened(session: &Session) -> Option<StoredFile> {
    session.workspace.storable(session.workspace.file(session.id.file).unwrap()).file
}

fn restored(file: StoredFile) -> Session {
    let mut workspace = Workspace::default();
    let file = workspace.restore(Draft::read(&Draft::write(file)).unwrap())[0];
    Session { workspace, id: DocumentId { file, index: 0 } }
}

#[test]
fn a_stored_draft_of_each_format_opens_whole() {
    let stored = |version: u8| Draft::read(&read(project(&format!("tests/fixtures/draft-{version}.json")))).unwrap();
    assert_eq!(stored(1)[0].text, "a: [\n");
    for (version, name) in [(1, "web.yaml"), (2, "apps/web.yaml")] {
        let session = restored(stored(version).pop().unwrap());
        let file = session.workspace.file(session.id.file).unwrap();
        assert!(file.name == name && file.text().starts_with("\u{feff}name: café 😀\r\n") && file.is_changed());
        assert!(file.baseline.text().starts_with("\u{feff}name: web\r\n"));
        assert_eq!(session.workspace.choice(session.id).schema.unwrap().id, "container");
        assert_eq!(Some(file.exact()), stored(version).pop());
    }
}

#[test]
fn names_of_secrets_are_told_from_names_about_them() {
    let secret = "password PGPASSWORD DB_PASS db-password-prod apiKey API_KEY AWS_SECRET_ACCESS_KEY encryptionKey tls.key clientSecret \
        GITHUB_TOKEN example.com/api-token PASSWORD2 secret SECRET_KEY_BASE";
    let other = "secretName secretKeyRef topologyKey passwordFile tokenExpirationSeconds existingSecret imagePullSecrets bypass \
        passthrough keyword monkey path publicKey TOKEN_URL existingSecretPasswordKey";
    let wrong = |names: &'static str, is_secret: bool| {
        names.split_whitespace().filter(|name| is_secret_name(name) != is_secret).collect::<Vec<_>>()
    };
    assert_eq!((wrong(secret, true), wrong(other, false)), (vec![], vec![]));
}

#[test]
fn every_way_to_write_a_secret_is_blanked_and_taken_back() {
    let texts = [
        "password: hunter2 # mine\n",
        "\u{feff}a:\r\n  token: \"hunter2\"\r\n  apiKey: 'x hunter2'\r\n",
        "privateKey: |\n  hunter2\n  hunter2\nnext: 1\n",
        "{\"password\": \"hunter2\", \"pin_token\": 99887}",
        "shared: &word hunter2\nuser: {password: *word}\n",
        "password: hunter2\npassword: hunter2b\n",
        "passwords: [hunter2, hunter2b]\n",
        "tls: {key: hunter2}\n",
        "env:\n- {name: DB_PASSWORD, value: hunter2}\n- value: hunter2b\n  name: STRIPE_KEY\n",
        "args: [--token=hunter2, -v]\nurl: postgres://app:hunter2@db/app\n",
        "# password: hunter2\nconfig: |\n  user = me\n  password = hunter2\n",
        "pem: |\n  -----BEGIN PRIVATE KEY-----\n  hunter2\n",
        "kind: Secret\nmetadata:\n  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: '{\"data\":{\"a\":\"hunter2\"}}'\ndata: {a: hunter2}\nstringData: {b: hunter2}\n",
        "kind: List\nitems:\n- {kind: Secret, data: {a: hunter2}}\n",
        "schema: deckhand/Passphrase/v1\ndata: hunter2\n",
        "a: 1\n---\nmarked: hunter2\n",
        "args: [--password, hunter2, --token, --verbose]\nrun: sh -c \"app --password hunter2\"\n",
        "curl: 'curl -H \"Authorization: Bearer hunter2\"'\nheaders: [{name: Authorization, value: Basic hunter2}]\n",
        "user: {client-key-data: hunter2}\napikeys: hunter2\ndsn2: root:hunter2@tcp(db:3306)/x\n",
        "env: []\n# - name: OLD_PASSWORD\n#   value: hunter2\n",
        "file: |\n  - name: DB_PASSWORD\n    value: hunter2\n  password: >\n    hunter2\n  <password>hunter2</password>\n  requirepass hunter2\n",
        "a: [{stringData: {b: hunter2}}]\n",
        "of: &name DB_PASSWORD\na: {env: [{name: *name, value: hunter2}]}\n",
        "a: {b: {\"p\\x61ssword\": hunter2}}\n",
        "secretGenerator:\n- name: a\n  literals: [db=hunter2]\n",
    ];
    for text in texts {
        let session = Session::with_schema(object(json!({ "marked": { "x-secret": true } })), text);
        let stored = screened(&session).unwrap();
        let link = session.workspace.shared(session.id.file).unwrap().0;
        for file in [&stored, &link] {
            assert!(
                !["hunter2", "99887"].iter().any(|secret| Draft::write(file.clone()).contains(secret)),
                "{}",
                file.text
            );
            assert!(Source::new(&file.text).is_sound(), "{}", file.text);
        }
        let mut session =
            restored(stored).beside("schema.json", &object(json!({ "marked": { "x-secret": true } })).to_string());
        assert!(session.marks().iter().any(|mark| mark.starts_with("blank")), "{text}");
        session.workspace.take_in(vec![Incoming::new("input.yaml", Source::new(text))]);
        assert_eq!(session.text(), text);
    }
}

#[test]
fn references_and_switches_are_no_secrets() {
    let text = "password: ${PASSWORD}\ntoken: vault kv token\nautomountServiceAccountToken: false\nsecret: {secretName: a}\n\
        ref: {secretKeyRef: {name: a, key: b}}\ntolerations: [{key: a}]\nhelp: \"Ask for the token: it is free\"\napiKey: \"\"\n\
        args: [--tls-key=/certs/tls.key]\ntlsKey: /etc/tls/tls.key\npasswordKey: password\nnote: Send a Bearer token\n";
    assert_eq!(screened(&Session::new(text)).unwrap().text, text);
}

#[test]
fn the_original_fills_its_own_blanks_and_keeps_the_edits() {
    let original =
        "env:\n- {name: A_TOKEN, value: one}\n- {name: B_TOKEN, value: two}\n- {name: C_TOKEN, value: three}\n";
    let mut session = Session::new(original);
    session.act("/env/1", "Move up");
    session.type_in("/env/2/value", "new");
    let mut session = restored(screened(&session).unwrap());
    assert_eq!(session.marks().iter().filter(|mark| mark.starts_with("blank /env")).count(), 3);
    assert_eq!(session.input("/env/0/value").text, "");
    // Meanwhile the original has gained a secret, and changed one.
    let newer = original.replace("env:\n", "env:\n- {name: Z_TOKEN, value: zero}\n").replace("two", "2b");
    let taken = session.workspace.take_in(vec![Incoming::new("input.yaml", Source::new(newer))]);
    assert!(taken[0].filled == 2 && taken[0].id != session.id.file, "what differs from the original opens too");
    assert_eq!(
        session.text(),
        "env:\n- {name: B_TOKEN, value: 2b}\n- {name: A_TOKEN, value: one}\n- {name: C_TOKEN, value: FORMWORK-BLANK}\n"
    );
}

#[test]
fn a_secret_stays_one_when_what_made_it_one_is_edited_away() {
    let text = "kind: Secret\nimage: hunter2\ndata:\n  a: b\n  db: \"hunter2\"\n  pem: |\n    hunter3\n    hunter4\n";
    for (old, new) in [
        ("kind: Secret", "kind: Secre"),
        ("  db:", "  # db:"),
        ("  pem: |\n    hunter3\n    h", "# pem: |\n#   hunter3\n#   h"),
        ("kind: Secret", "kind: ["),
    ] {
        let mut session = Session::new(text);
        let at = text.find(old).unwrap();
        session.workspace.splice(session.id.file, &Splice::new(at..at + old.len(), new), false);
        let stored = screened(&session).unwrap().text;
        assert!(stored.contains("image: hunter2") && stored.matches("hunter").count() == 1, "{stored}");
    }
    let mut session = Session::new("token: a\n");
    session.type_in("/token", "hunter2");
    assert!(!session.workspace.storable(session.workspace.file(session.id.file).unwrap()).is_complete);
    session.workspace.splice(session.id.file, &Splice::new(0..1, ""), false);
    assert_eq!(screened(&session).unwrap().text, "oken: FORMWORK-BLANK\n");
}

#[test]
fn what_is_blanked_after_an_edit_is_what_a_fresh_look_would_blank() {
    let item =
        |index| format!("- name: a{index}\n  data:\n    plain: v{index}\n  env:\n  - name: MODE\n    value: hunter2\n");
    let text =
        format!("kind: List\ntoken: first\nitems:\n{}---\npassword: last\n", (0..6).map(item).collect::<String>());
    let without_numbers = |session: &Session| session.workspace.shared(session.id.file).unwrap().0.text;
    for (old, new) in
        [("MODE", "DB_PASSWORD"), ("name: a5", "kind: Secret"), ("  data:", "  stringData:"), ("first", "the first")]
    {
        let mut session = Session::new(&text);
        assert_eq!(without_numbers(&session).matches("FORMWORK-BLANK").count(), 2);
        let at = text.rfind(old).unwrap();
        session.workspace.splice(session.id.file, &Splice::new(at..at + old.len(), new), false);
        let blanked = without_numbers(&session);
        assert_eq!(blanked.matches("FORMWORK-BLANK").count(), if old == "first" { 2 } else { 3 }, "{new}");
        assert_eq!(blanked, without_numbers(&Session::new(session.text())));
    }
}

#[test]
fn a_schema_that_becomes_a_document_is_searched_whole() {
    let text =
        "kind: CustomResourceDefinition\nname: a\nspec:\n  passwords: [hunter2]\n  more: [a, b, c, d, e, f, g]\n";
    let mut session = Session::new(text);
    assert_eq!(screened(&session).unwrap().text, text);
    session.workspace.splice(session.id.file, &Splice::new(6..12, ""), false);
    assert!(!session.workspace.shared(session.id.file).unwrap().0.text.contains("hunter2"));
}

#[test]
fn a_finding_quotes_no_secret_inside_a_text() {
    let messages =
        Session::new("name: a\nimage: b\nenv: [API_TOKEN=hunter2, {name: DB_PASSWORD=hunter2}]\n").messages();
    assert!(messages.len() == 2 && !messages.concat().contains("hunter2"), "{messages:?}");
}

#[test]
fn broken_text_is_stored_only_where_it_can_hold_no_secret() {
    let broken = |text: &str| {
        let mut session = Session::new(text);
        session.workspace.splice(session.id.file, &Splice::new(0..0, "a: [\n"), false);
        (screened(&session).unwrap().text, session.workspace.shared(session.id.file).is_some())
    };
    assert_eq!(broken("b: 1\n"), ("a: [\nb: 1\n".into(), true));
    assert_eq!(broken("token: x1\n"), ("token: FORMWORK-BLANK-1\n".into(), false));
    assert_eq!(screened(&Session::new("a: [\ntoken:\n  x1\n")), None);
    assert!(!broken(Kind::Environment.starters()[0].text).1);
}

#[test]
fn opening_a_file_again_never_loses_an_edit() {
    let mut session = Session::new("a: 1\n");
    let again = |session: &mut Session, text: &str| {
        session.workspace.take_in(vec![Incoming::new("input.yaml", Source::new(text))]);
        session.workspace.files().iter().map(|file| file.text().to_owned()).collect::<Vec<_>>()
    };
    session.type_in("/a", "2");
    assert_eq!(again(&mut session, "a: 1\n"), ["a: 2\n"]);
    assert_eq!(again(&mut session, "a: 3\n"), ["a: 2\n", "a: 3\n"]);
    assert_eq!(again(&mut session, "a: 4\n"), ["a: 2\n", "a: 4\n"]);
}

#[test]
fn what_has_no_original_is_unsaved_until_one_is_opened() {
    let texts = [("a: 1\n", true), ("token: hunter2\n", false), ("token: {{ .Values.token }}\n", false)];
    for (text, is_complete) in texts {
        let mut workspace = Workspace::default();
        let opened = workspace.open("disk.yaml", text.into());
        let made = [workspace.create("pasted.yaml", text.into(), Vec::new()), workspace.duplicate(opened).unwrap()];
        assert!(workspace.storable(workspace.file(opened).unwrap()).is_complete);
        for file in made.map(|id| workspace.file(id).unwrap()) {
            assert_eq!((file.is_unsaved(), workspace.storable(file).is_complete), (true, is_complete), "{text}");
            assert!(restored(file.exact()).workspace.files()[0].is_unsaved());
        }
        workspace.take_in(vec![Incoming::new("pasted.yaml", Source::new("b: 2\n"))]);
        assert!(workspace.file(made[0]).is_some_and(|file| file.is_unsaved()));
        workspace.take_in(vec![Incoming::new("pasted.yaml", Source::new(text))]);
        assert!(!workspace.file(made[0]).unwrap().is_unsaved());
    }
}

#[test]
fn a_namesake_from_elsewhere_is_never_where_a_draft_is_saved() {
    let mut workspace = Workspace::default();
    let (loose, inside) = (workspace.open("a.yaml", "a: 1\n".into()), workspace.open("prod/b.yaml", "b: 1\n".into()));
    let taken = workspace.take_in(vec![
        Incoming { strangers: vec![loose], ..Incoming::new("a.yaml", Source::new("a: 1\n")) },
        Incoming::new("b.yaml", Source::new("b: 1\n")),
    ]);
    assert!(taken[0].id != loose && taken[0].is_its_place && workspace.file(loose).is_some());
    assert!(taken[1].id == inside && !taken[1].is_its_place);
}

#[test]
fn broken_text_is_not_stored_where_any_file_of_a_schema_marks_secrets() {
    let marks = object(json!({ "pin": { "writeOnly": true } })).to_string();
    let root = json!({ "$schema": "http://json-schema.org/draft-07/schema#", "$ref": "marks.json" }).to_string();
    let header = "# yaml-language-server: $schema=root.json\n";
    let mut session =
        Session::new(&format!("{header}pin: a\n")).beside("root.json", &root).beside("marks.json", &marks);
    session.workspace.splice(session.id.file, &Splice::new(header.len() + 5..header.len() + 6, "[hunter2"), false);
    assert!(!screened(&session).unwrap().text.contains("hunter2"));
    let never_parsed = Session::new("pin: [hunter2\n").beside("root.json", &root).beside("marks.json", &marks);
    assert_eq!(screened(&never_parsed), None);
    for (format, is_stored) in [("password", false), ("date", true)] {
        let crd = format!("kind: CustomResourceDefinition\nspec: {{versions: [{{pin: {{format: {format}}}}}]}}\n");
        assert_eq!(screened(&Session::new("pin: [hunter2\n").beside("crd.yaml", &crd)).is_some(), is_stored);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_real_file_still_parses_when_blanked_and_comes_back_whole() {
    let (mut blanked, mut wrong) = (0, Vec::new());
    for path in ["manifests", "crs", "kinds", "helm"]
        .into_iter()
        .flat_map(|folder| files(shared("corpus").join(folder), &[".yaml"]))
    {
        let text = read(&path);
        let Some(stored) = screened(&Session::new(&text)).filter(|stored| stored.text != text) else { continue };
        let is_sound = Source::new(&stored.text).is_sound();
        let mut session = restored(stored);
        session.workspace.take_in(vec![Incoming::new("input.yaml", Source::new(&text))]);
        wrong.extend((!is_sound || session.text() != text).then_some(path));
        blanked += 1;
    }
    assert!(wrong.is_empty() && blanked > 10, "{wrong:?} of {blanked}");
}
