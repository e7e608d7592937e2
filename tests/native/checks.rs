use formwork::finding::Severity;
use formwork::schema::Kind;
use serde_json::{Value, json};

use crate::session::{Session, object};

/// The one finding for `v: text` under this schema for `v`, and the value's text after its fix.
#[track_caller]
fn only(schema: Value, text: &str) -> (String, Option<String>) {
    let mut session = Session::with_schema(object(json!({ "v": schema })), &format!("v: {text}\n"));
    let [finding] = &session.findings()[..] else { panic!("{:?}", session.messages()) };
    let said = [finding.message.clone()].into_iter().chain(finding.hint.clone()).collect::<Vec<_>>().join(" ");
    (said, finding.fix.is_some().then(|| session.fix_all()["v:".len()..].trim().into()))
}

#[track_caller]
fn says(schema: Value, text: &str, message: &str, mended: Option<&str>) {
    assert_eq!(only(schema, text), (message.into(), mended.map(Into::into)));
}

#[test]
fn a_plain_scalar_of_the_wrong_type_says_how_it_is_read_and_is_quoted_as_written() {
    let text = || json!({"type": "string"});
    says(text(), "1.20", "Kubernetes reads `1.20` as the number 1.2, but it must be text.", Some("\"1.20\""));
    says(
        text(),
        "4821e07",
        "Kubernetes reads `4821e07` as the number 48210000000, but it must be text.",
        Some("\"4821e07\""),
    );
    says(text(), "NO", "Kubernetes reads `NO` as the boolean false, but it must be text.", Some("\"NO\""));
    says(text(), "y", "Kubernetes reads `y` as the boolean true, but it must be text.", Some("\"y\""));
    says(
        json!({"enum": ["On", "Off"]}),
        "Off",
        "Kubernetes reads `Off` as the boolean false, but it must be text.",
        Some("\"Off\""),
    );
}

#[test]
fn other_type_mistakes_get_a_fix_where_one_is_obvious() {
    says(json!({"type": "integer"}), "'80'", "`v` must be a whole number, not the text `80`.", Some("80"));
    says(json!({"type": "integer"}), "lots", "`v` must be a whole number, not the text `lots`.", None);
    says(json!({"type": "integer"}), "1.5", "`v` must be a whole number.", None);
    says(json!({"type": "boolean"}), "\"true\"", "`v` must be true or false, not the text `true`.", Some("true"));
    says(json!({"type": "array"}), "a", "`v` must be a list, not the text `a`.", Some("- a"));
    says(json!({"type": "string"}), "[a]", "`v` must be text, not a list.", Some("a"));
    says(
        json!({"anyOf": [{"type": "integer"}, {"type": "string"}]}),
        "{a: 1}",
        "`v` must be a whole number or text, not a mapping.",
        None,
    );
}

#[test]
fn constraints_are_told_in_plain_words() {
    says(json!({"enum": ["Free", "Paid"]}), "paid", "`v` must be `Free` or `Paid`. Did you mean `Paid`?", Some("Paid"));
    says(json!({"oneOf": [{"const": "a"}, {"const": "b"}]}), "zzz", "`v` must be `a` or `b`.", None);
    says(json!({"minimum": 1, "maximum": 9}), "0", "`v` must be from 1 to 9.", None);
    says(json!({"maxLength": 2}), "abc", "`v` must have at most 2 characters.", None);
    says(json!({"minItems": 1}), "[]", "`v` must not be empty.", None);
    says(json!({"uniqueItems": true}), "[a, b, a]", "This repeats item 1.", Some("[a, b]"));
    says(json!({"not": {"required": ["a", "b"]}}), "{a: 1, b: 2}", "`a` and `b` cannot be set together.", None);
    says(
        json!({"oneOf": [{"required": ["a"]}, {"required": ["b"]}]}),
        "{a: 1, b: 2}",
        "Set only one of `a` or `b`.",
        None,
    );
    says(json!({"anyOf": [{"required": ["a"]}, {"required": ["b"]}]}), "{}", "`v` needs `a` or `b`.", None);
}

#[test]
fn a_pattern_is_described_and_never_shown() {
    let said = |pattern: &str, text: &str| {
        only(json!({"pattern": pattern}), text).0.split_once("takes. ").unwrap().1.to_owned()
    };
    assert_eq!(
        said("^[a-z0-9]([-a-z0-9]*[a-z0-9])?$", "My"),
        "It cannot contain capital letters. A value that fits is `aaa`."
    );
    assert_eq!(said("^[0-9]+(ms|s|m)$", "5h"), "It cannot contain `h`. A value that fits is `1ms`.");
    assert_eq!(said("^v\\d+\\.\\d+$", "v1"), "A value that fits is `v1.1`.");
}

#[test]
fn a_misspelt_key_is_one_finding_with_a_rename() {
    let mut session = Session::new("name: web\nimage: i\nimagePulPolicy: Always\nports:\n  - containerport: 80\n");
    assert_eq!(session.marks(), ["unknown-field /imagePulPolicy", "unknown-field /ports/0/containerport"]);
    assert_eq!(session.messages()[0], "There is no field `imagePulPolicy` here. Did you mean `imagePullPolicy`?");
    assert_eq!(session.fix_all(), "name: web\nimage: i\nimagePullPolicy: Always\nports:\n  - containerPort: 80\n");

    let open = json!({"type": "object", "properties": {"workers": {}}});
    assert_eq!(Session::with_schema(open.clone(), "wrokers: 1\nunrelated: 2\n").marks(), ["misspelt-field /wrokers"]);
    let requiring = json!({"type": "object", "required": ["workers"], "properties": {"workers": {}}});
    let findings = Session::with_schema(requiring, "wrokers: 1\n").findings();
    assert!(matches!(&findings[..], [only] if only.severity == Severity::Error && only.fix.is_some()), "{findings:?}");
}

#[test]
fn a_bare_dash_is_flagged_on_its_own_line() {
    let session = Session::new("name: web\nimage: i\nenv:\n  - name: A\n  -\n");
    let source = &session.workspace.file(session.id.file).unwrap().source;
    let [finding] = &session.findings()[..] else { panic!() };
    assert_eq!(
        (finding.message.as_str(), source.position(finding.span.clone().unwrap().start).line),
        ("This item is empty, and must be a mapping.", 5)
    );
}

#[test]
fn null_means_unset_to_kubernetes_only() {
    assert!(Session::new("name: web\nimage: i\nresources:\ntty: null\n").marks().is_empty());
    assert_eq!(
        Session::with_schema(
            object(json!({"a": {"type": "boolean"}, "b": {"type": "boolean", "nullable": true}})),
            "a:\nb: null\n"
        )
        .marks(),
        ["type /a"]
    );
}

#[test]
fn duplicates_point_to_both_places() {
    let session = Session::new(
        "name: web\nimage: i\nargs: [a]\ntty: true\nargs: [b]\nenv:\n- {name: A}\n- {name: B}\n- {name: A}\n",
    );
    let source = &session.workspace.file(session.id.file).unwrap().source;
    let line = |span: &Option<std::ops::Range<usize>>| source.position(span.clone().unwrap().start).line;
    let places: Vec<_> =
        session.findings().iter().map(|finding| (line(&finding.span), line(&finding.related[0].span))).collect();
    assert_eq!(places, [(5, 3), (9, 7)]);
}

#[test]
fn hazards_of_each_dialect_are_reported_and_mended() {
    let anything = json!({"$schema": "https://json-schema.org/draft/2020-12/schema"});
    let mended = |text: &str| {
        let mut session = Session::with_schema(anything.clone(), text);
        (session.marks().join(", "), session.fix_all().to_owned())
    };
    assert_eq!(mended("on: 1\n"), ("retyped-key /true".into(), "\"on\": 1\n".into()));
    assert_eq!(
        mended("a: &a {k: 1}\nb:\n  k: 2\n  <<: *a\n"),
        ("merge-order /b/k".into(), "a: &a {k: 1}\nb:\n  <<: *a\n  k: 2\n".into())
    );
    assert_eq!(
        mended("a: .inf\nb: \"x\\/y\"\nc: [a?b]\n"),
        ("unreadable /a, unreadable /b, unreadable /c/0".into(), "a: \".inf\"\nb: \"x/y\"\nc: [\"a?b\"]\n".into())
    );
    assert_eq!(
        mended("schema: a/B/v1\nd: 2001-12-14\ne: =\n"),
        ("date /d, unreadable /e".into(), "schema: a/B/v1\nd: \"2001-12-14\"\ne: \"=\"\n".into())
    );
    assert_eq!(mended("schema: a/B/v1\na: &x !t 1\nb:\t&x 2\n").0, "unreadable /a, unreadable /b, unreadable /b");
    assert_eq!(mended("a: =\nd: 2001-12-14\ne: !t 1\nf: {\"g\": \"x\\\\/y\"}\n").0, "");
    assert_eq!(mended("{\"a\": \"x\\/y\"}").0, "");
}

#[test]
fn each_document_is_judged_alone() {
    let session = Session::new("one: thing\n---\na: [\n---\nsomething: else\n---\nname: web\nimage: i\ntty: 3\n");
    let found: Vec<_> =
        session.findings().iter().map(|finding| format!("{} {}", finding.document, finding.rule)).collect();
    assert_eq!(found, ["0 no-schema", "1 syntax", "2 no-schema", "3 type"]);
}

#[test]
fn a_template_gets_one_note() {
    let findings = Session::new("a: {{ .x }}\n---\nname: web\nimage: i\ntty: 3\n{{- end }}\n").findings();
    assert!(matches!(&findings[..], [only] if only.rule == "template" && only.severity == Severity::Note));
}

#[test]
fn a_schema_is_chosen_by_comment_then_envelope_then_shape_then_presence() {
    let wanting = |key: &str| {
        json!({"type": "object", "required": [key], "properties": {key: {}, format!("{key}Too"): {}}}).to_string()
    };
    let marks = |text: &str| {
        Session::new(text).beside("dir/a.json", &wanting("alpha")).beside("b.json", &wanting("beta")).marks()
    };
    assert_eq!(
        marks(&format!("# yaml-language-server: $schema=../x/a.json\n---\n{}", Kind::Elasticsearch.empty())),
        ["required /alpha"]
    );
    assert_eq!(marks(Kind::Elasticsearch.empty()), ["required /metadata", "required /spec"]);
    assert_eq!([marks("name: web\nimage: 1.20\n"), marks("other: 1\n")], [["type /image"], ["no-schema"]]);
    assert_eq!([marks("alphaToo: 1\n"), marks("betaToo: 1\n")], [["required /alpha"], ["required /beta"]]);
    assert_eq!(Session::new("name: chart\nimage: i\nreplicas: 1\ningress: {}\nservice: {}\n").marks(), ["no-schema"]);
}

#[test]
fn what_cannot_be_used_of_a_schema_does_not_stop_the_rest() {
    let schema = object(
        json!({"n": {"type": "integer"}, "far": {"$ref": "https://example.invalid/far.json"}, "near": {"$ref": "near.json#/$defs/a"}, "p": {"pattern": "("}}),
    );
    let near = json!({"$schema": "http://json-schema.org/draft-07/schema#", "$defs": {"a": {"type": "boolean"}}});
    let session =
        Session::with_schema(schema, "'n': x\nfar: {a: 1}\nnear: 1\np: a\n").beside("near.json", &near.to_string());
    assert_eq!(session.marks(), ["type /n", "unchecked /far", "type /near", "unchecked /p"]);
    assert_eq!(Session::with_schema(object(json!({"a": {"type": "strnig"}})), "a: 1\n").marks(), ["bad-schema"]);
    assert_eq!(
        Session::with_schema(object(json!({"a": {"minimum": 1, "exclusiveMinimum": true}})), "a: 1\n").marks(),
        ["range /a"]
    );
}

#[test]
fn a_comment_silences_a_rule_for_its_node_only() {
    let session = Session::new(
        "name: web\nimage: i\nx: 1 # formwork: ignore unknown-field\nz: 1\n# formwork: ignore type\nresources:\n  limits: 3\ntty: 3\n",
    );
    assert_eq!(session.marks(), ["unknown-field /z", "type /tty"]);
}

#[test]
fn findings_never_quote_a_secret() {
    let schema = object(json!({"password": {"type": "string"}, "k": {"x-secret": true, "pattern": "^[a-z]+$"}}));
    let session = Session::with_schema(schema, "password: 271828\nk: Sesame!\n");
    let said: String =
        session.findings().iter().map(|finding| format!("{} {:?}", finding.message, finding.hint)).collect();
    assert!(
        session.findings().len() == 2 && !said.contains("271828") && !said.contains("Sesame") && !said.contains('!'),
        "{said}"
    );
}

#[test]
fn the_rules_page_is_current() {
    let mut page = String::from(
        "# Rules\n\nGenerated from the source by `UPDATE=1 make test-native`. An *error* is something that the consumer refuses or is known to \
         fail on, a *warning* is probably a mistake, and a *note* is worth knowing. A comment `# formwork: ignore RULE` above or beside a key \
         silences a rule there and in all inside it; at the top of a document, in all of it.\n",
    );
    for (heading, rules) in formwork::check::all_rules() {
        page += &format!("\n## {heading}\n\n| Rule | Severity | What it asks for or says |\n| --- | --- | --- |\n");
        page.extend(
            rules.iter().map(|rule| format!("| `{}` | {} | {} |\n", rule.id, rule.severity.name(), rule.summary)),
        );
    }
    let path = crate::support::project("docs/rules.md");
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    assert!(crate::support::read(path) == page, "run `UPDATE=1 make test-native`");
}
