use formwork::form::{Body, Command, Layout};
use formwork::schema::Kind;
use serde_json::{Value, json};

use crate::session::{Session, object};

fn tls() -> Value {
    let issuer = json!({"type": "object", "required": ["name"], "properties": {"name": {"type": "string"}}});
    object(json!({
        "site": {"type": "string"},
        "tls": {"type": "object", "required": ["issuer"], "properties": {"issuer": issuer}},
        "hosts": {"type": "array", "items": {"type": "string"}},
    }))
}

fn variant(title: &str, own: &str, own_type: &str) -> Value {
    json!({"title": title, "type": "object", "required": [own], "additionalProperties": false,
        "properties": {"days": {"type": "integer"}, own: {"type": own_type}}})
}

#[test]
fn it_shows_what_is_set_and_required_and_offers_the_rest() {
    let mut session = Session::new("name: web\nimage: web:1\ntty: true\nextra: {deep: [1]}\n");
    assert_eq!(session.labels(""), ["name", "image", "tty", "extra"]);
    assert_eq!(session.input("/extra/deep/0").text, "1");
    let root = session.group("");
    assert!(root.suggested.contains(&"ports".into()) && root.has_more_fields);
    let offers = session
        .workspace
        .with_form(session.id, |form, state| form.offers(state, &Default::default(), "probe"))
        .unwrap();
    assert_eq!(
        offers.iter().map(|offer| &offer.key).collect::<Vec<_>>(),
        ["startupProbe", "readinessProbe", "livenessProbe"]
    );
}

#[test]
fn looking_writes_nothing_and_defaults_are_placeholders() {
    let mut schema = tls();
    schema["properties"]["workers"] = json!({"type": "integer", "default": 3});
    let mut session = Session::with_schema(schema, "site: east\n");
    for pointer in ["/tls", "/hosts", "/workers"] {
        session.perform(pointer, Command::Show);
    }
    assert!(!session.field("/tls/issuer/name").is_set && !session.field("/hosts/0").is_set);
    assert_eq!(
        (session.input("/workers").placeholder, session.field("/workers").origin.unwrap().label),
        ("3".into(), "default".into())
    );
    assert_eq!((session.text(), session.marks().len()), ("site: east\n", 0));
}

#[test]
fn parents_that_the_form_made_go_with_their_last_value() {
    let mut session = Session::with_schema(tls(), "site: east\n");
    session.type_in("/tls/issuer/name", "local");
    assert_eq!(session.text(), "site: east\ntls:\n  issuer:\n    name: local\n");
    session.type_in("/tls/issuer/name", "");
    assert_eq!(session.text(), "site: east\n");
    assert!(!session.field("/tls/issuer/name").is_set, "the row stays under the caret");
    session.type_in("/hosts/0", "a");
    session.act("/hosts/0", "Remove");
    assert_eq!(session.text(), "site: east\n");
}

#[test]
fn empties_that_the_user_wrote_stay_and_can_be_made() {
    let mut session = Session::with_schema(tls(), "tls:\n  issuer:\n    name: x\n");
    session.type_in("/tls/issuer/name", "");
    assert_eq!(session.text(), "tls:\n  issuer: {}\n");
    let mut session = Session::new("title: door\nselector: {}\nrules:\n  - {}\n");
    session.type_in("/title", "gate");
    session.perform("/rules", Command::AddTo);
    assert_eq!(session.text(), "title: gate\nselector: {}\nrules:\n  - {}\n  - {}\n");
}

#[test]
fn unset_false_zero_and_empty_are_all_reachable_and_distinct() {
    let schema = object(
        json!({"site": {}, "vent": {"type": "boolean", "default": true}, "suffix": {"type": "string", "default": "-a"}, "spares": {"type": "integer"}}),
    );
    let mut session = Session::with_schema(schema, "site: east\n");
    session.perform("/vent", |path| Command::Set(path, json!(false)));
    session.act("/suffix", "Set to empty text");
    session.type_in("/spares", "0");
    assert_eq!(session.text(), "site: east\nvent: false\nsuffix: \"\"\nspares: 0\n");
    assert_eq!(session.input("/suffix").placeholder, "\"\"");
    session.perform("/vent", Command::Unset);
    assert!(
        matches!(session.field("/vent").body, Body::Choice(choice) if choice.chosen.is_none() && choice.fallback == Some(0))
    );
    session.act("/suffix", "Remove");
    session.type_in("/spares", "");
    assert_eq!(session.text(), "site: east\n");
}

#[test]
fn retyping_a_value_is_a_one_line_change_and_one_undo() {
    let before = "# why\nsite: east # here\nhosts: [a]\n";
    let mut session = Session::with_schema(tls(), before);
    session.type_in("/site", "1.20-north");
    assert_eq!(session.text(), "# why\nsite: 1.20-north # here\nhosts: [a]\n");
    session.workspace.undo(session.id.file);
    assert_eq!(session.text(), before);
}

#[test]
fn typed_text_gets_the_type_that_the_schema_wants() {
    let written = |schema: Value, old: &str, typed: &str| {
        let mut session = Session::with_schema(object(json!({"v": schema})), &format!("v: {old}\n"));
        session.type_in("/v", typed);
        session.text()["v: ".len()..].trim_end().to_owned()
    };
    let port = json!({"x-kubernetes-int-or-string": true, "anyOf": [{"type": "integer"}, {"type": "string"}]});
    assert_eq!(
        ["8080", "web", "25%", "1.5"].map(|typed| written(port.clone(), "80", typed)),
        ["8080", "web", "25%", "\"1.5\""]
    );
    let integer = json!({"type": "integer"});
    assert_eq!(
        ["9007199254740993", "0644", "-", "x"].map(|typed| written(integer.clone(), "1", typed)),
        ["9007199254740993", "0644", "\"-\"", "x"]
    );
    assert_eq!(written(json!({"type": "string"}), "a", "on"), "\"on\"");
    assert_eq!(
        [("a", "12"), ("1", "12"), ("1.5", "1.50"), ("true", "false"), ("1", "one")].map(|(old, typed)| written(
            json!({}),
            old,
            typed
        )),
        ["\"12\"", "12", "1.50", "false", "one"]
    );
}

#[test]
fn a_key_keeps_its_row_while_it_is_typed() {
    let mut session = Session::new("name: web\nimage: i\nargs: []\nimag: 1\nzz: 2\n");
    let (path, row) = (session.path("/imag"), session.field("/imag").id);
    let mut type_key = |key: &str| {
        (session.workspace.perform(session.id, Command::TypeKey(path.clone(), key.into())).is_ok(), session.root())
    };
    assert!(!type_key("image").0, "it equals a sibling for a moment");
    assert_eq!(type_key("tty").1.find("/tty").unwrap().id, row, "it spells a declared key for a moment");
    assert_eq!(type_key("a.b~c/0").1.find("/a.b~0c~10").unwrap().id, row);
    assert_eq!(session.text(), "name: web\nimage: i\nargs: []\na.b~c/0: 1\nzz: 2\n");
}

#[test]
fn a_new_key_appears_once_it_has_a_name() {
    let mut session =
        Session::with_schema(object(json!({"tags": {"additionalProperties": {"type": "string"}}})), "tags:\n  a: b\n");
    session.perform("/tags", Command::AddTo);
    let row = session.field("/tags/").id;
    for key in ["o", "on"] {
        session.perform("/tags/", |path| Command::TypeKey(path, key.into()));
    }
    assert_eq!((session.field("/tags/on").id, session.labels("/tags").len()), (row, 2));
    session.type_in("/tags/on", "x");
    assert_eq!(session.text(), "tags:\n  a: b\n  \"on\": x\n");
}

#[test]
fn switching_a_branch_keeps_shared_keys_and_is_one_step() {
    let schema =
        object(json!({"store": {"oneOf": [variant("Disk", "path", "string"), variant("Bucket", "bucket", "string")]}}));
    let before = "store:\n  days: 14  # audit\n  path: /var\n";
    let mut session = Session::with_schema(schema, before);
    assert_eq!(session.field("/store").branches[0].labels, ["Disk", "Bucket"]);
    session.perform("/store", |path| Command::Switch { path, fork: 0, branch: 1 });
    assert_eq!(session.labels("/store"), ["days", "bucket"]);
    session.type_in("/store/bucket", "b");
    assert_eq!(session.text(), "store:\n  days: 14  # audit\n  bucket: b\n");
    (0..2).for_each(|_| _ = session.workspace.undo(session.id.file));
    assert_eq!((session.field("/store").branches[0].chosen, session.text()), (0, before));
}

#[test]
fn a_chosen_branch_stays_and_findings_speak_of_it() {
    let schema =
        object(json!({"rule": {"oneOf": [variant("Exact", "equals", "string"), variant("Range", "upTo", "integer")]}}));
    let mut session = Session::with_schema(schema, "rule: {}\n");
    assert_eq!(session.messages(), ["`rule` needs `equals` or `upTo`."]);
    session.perform("/rule", |path| Command::Switch { path, fork: 0, branch: 1 });
    session.type_in("/rule/days", "5");
    assert_eq!((session.field("/rule").branches[0].chosen, session.marks()), (1, vec!["required /rule/upTo".into()]));
}

#[test]
fn switching_sets_the_discriminator_or_converts_the_value() {
    let tagged =
        |tag: &str| json!({"required": ["type"], "properties": {"type": {"const": tag}, tag: {"type": "string"}}});
    let either = json!({"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}]});
    let mut session = Session::with_schema(
        object(json!({"a": {"oneOf": [tagged("git"), tagged("oci")]}, "b": either})),
        "a:\n  type: git\n  git: x\nb: one\n",
    );
    session.perform("/a", |path| Command::Switch { path, fork: 0, branch: 1 });
    session.perform("/b", |path| Command::Switch { path, fork: 0, branch: 1 });
    assert_eq!(session.text(), "a:\n  type: oci\nb:\n  - one\n");
}

#[test]
fn all_of_and_conditions_add_their_fields() {
    let schema = json!({"type": "object", "allOf": [object(json!({"mode": {"enum": ["tls", "plain"]}})), {"required": ["mode"]}],
        "if": {"required": ["mode"], "properties": {"mode": {"const": "tls"}}},
        "then": {"required": ["cert"], "properties": {"cert": {"type": "string"}}}});
    let mut session = Session::with_schema(schema, "mode: plain\n");
    assert_eq!(session.labels(""), ["mode"]);
    session.perform("/mode", |path| Command::Set(path, json!("tls")));
    assert_eq!(
        (session.labels(""), session.marks()),
        (vec!["mode".into(), "cert".into()], vec!["required /cert".into()])
    );
}

#[test]
fn a_recursive_schema_grows_one_level_at_a_time() {
    let route = object(json!({"name": {"type": "string"}, "next": {"$ref": "#/definitions/route"}}));
    let mut session = Session::with_schema(
        json!({"$ref": "#/definitions/route", "definitions": {"route": route}}),
        "name: a\nnext:\n  name: b\n",
    );
    assert_eq!(session.labels("/next"), ["name"]);
    session.type_in("/next/next/name", "c");
    assert_eq!(session.text(), "name: a\nnext:\n  name: b\n  next:\n    name: c\n");
    let endless = json!({"type": "object", "required": ["me"], "properties": {"me": {"$ref": "#"}}, "allOf": [{"$ref": "#"}], "oneOf": [{"$ref": "#"}, {"$ref": "#"}]});
    assert!(!Session::with_schema(endless, "{}").group("/me/me/me/me/me").is_open);
}

#[test]
fn lists_get_the_layout_that_fits_their_items() {
    let mut session = Session::new(Kind::Environment.starters()[1].text);
    assert_eq!(session.group("/spec/clusters").layout, Layout::Cards);
    assert_eq!(session.group("/spec/clusters/2").summary, "subnet 3 · 1.32.7 · 1 pool");
    assert_eq!(
        session.group("/spec/defaults/infra/pools").layout,
        Layout::Table(["vmSize", "scale", "maxScale", "mode"].map(String::from).into())
    );
    assert_eq!(session.group("/spec/infra/az/dns").layout, Layout::Chips);
    assert_eq!(session.input("/spec/infra/az/vnetCIDR").aside.as_deref(), Some("65,536 addresses"));
    assert_eq!(
        session.input("/spec/defaults/infra/az/logAnalyticsWorkspace/subscriptionName").suggestions,
        ["platform-prod"]
    );
}

#[test]
fn a_long_list_opens_its_first_item_and_folds_follow_a_move() {
    let items: String = (0..500).map(|index| format!("- name: n{index}\n  more: {{a: 1}}\n")).collect();
    let mut session = Session::new(&items);
    let open = |session: &mut Session| {
        session
            .group("")
            .children
            .iter()
            .filter(|item| item.group().unwrap().is_open)
            .map(|item| item.label.clone())
            .collect::<Vec<_>>()
    };
    assert_eq!((open(&mut session), session.labels("").len()), (vec!["n0".into()], 30));
    session.act("/0", "Move down");
    assert_eq!(
        (open(&mut session), &session.labels("")[..2]),
        (vec!["n0".into()], &["n1".to_owned(), "n0".into()][..])
    );
    let last = session.path("/499/more/a");
    session.workspace.with_form(session.id, |form, state| state.reveal(form.document, &last));
    assert!(session.field("/499/more/a").is_set && session.labels("").len() < 40);
}

#[test]
fn status_is_kept_but_not_offered() {
    let mut session = Session::new(&format!("{}status:\n  steps: {{}}\n", Kind::Environment.empty()));
    assert!(session.field("/status").is_read_only && !session.group("/status").is_open);
    let mut session = Session::new(Kind::Environment.empty());
    assert!(session.group("").suggested.is_empty() && !session.group("").has_more_fields);
}

#[test]
fn secrets_are_masked_and_references_are_not() {
    let mut session = Session::new(Kind::Environment.starters()[0].text);
    assert!(!session.input("/spec/infra/source/token").is_secret);
    session.type_in("/spec/infra/source/token", "hunter2");
    assert!(session.input("/spec/infra/source/token").is_secret);
}

#[test]
fn anchors_and_comments_are_explained() {
    let mut session = Session::new("# sized for nights\nday: &d\n  size: 4 # at most 8\nnight:\n  <<: *d\n");
    assert_eq!(session.field("/day/size").sharing.unwrap(), "An edit here also changes `night`.");
    assert_eq!(session.field("/night/size").sharing.unwrap(), "Comes from `*d`. An edit here changes only this place.");
    assert_eq!(session.field("/day/size").comment.unwrap(), "at most 8");
    assert_eq!(session.field("/day").comment.unwrap(), "sized for nights");
    let before = session.text().to_owned();
    session.type_in("/night/size", "9");
    assert_eq!(session.text(), format!("{before}  size: 9\n"));
    session.act("/night/size", "Use the merged value");
    assert_eq!(session.text(), before);
}

#[test]
fn a_document_keeps_its_form_while_the_field_that_identifies_it_is_empty() {
    let mut session = Session::new("name: web\nimage: i\n");
    session.type_in("/image", "");
    assert_eq!(session.marks(), ["required /image"]);
}

#[test]
fn a_key_that_is_taken_leaves_the_old_one() {
    let mut session = Session::new("app: 1\nweb: 2\n");
    let path = session.path("/web");
    let accepted = ["a", "ap", "app"]
        .map(|key| session.workspace.perform(session.id, Command::TypeKey(path.clone(), key.into())).is_ok());
    assert_eq!((accepted, session.text()), ([true, true, false], "app: 1\nweb: 2\n"));
}

#[test]
fn a_kind_is_not_recognised_under_the_users_fingers() {
    let mut session = Session::new("name: web\nimage:\n");
    let row = session.field("/image").id;
    session.perform("/image", |path| Command::Type(path, "r".into()));
    assert_eq!(session.field("/image").id, row);
    session.workspace.end_typing(session.id.file);
    assert!(session.field("/image").is_required);
}

#[test]
fn search_finds_what_is_set_however_far_down_and_however_it_is_written() {
    let items: String = (0..40).map(|index| format!("- name: pool-{index}\n  disk: {{Size: {index}}}\n")).collect();
    let last = "- name: shared\n  disk: *big\n- name: escaped\n  disk: {\"\\x53ize\": 1}\n- name: other\n  disk: {GRÖSSE: 1}\n";
    let mut session = Session::new(&format!("big: &big {{Size: 99}}\npools:\n{items}{last}"));
    for (query, pointer) in [
        ("POOL-37 size", "/pools/37/disk/Size"),
        ("shared size", "/pools/40/disk/Size"),
        ("escaped size", "/pools/41/disk/Size"),
        ("grösse", "/pools/42/disk/GRÖSSE"),
    ] {
        let hits = session.workspace.with_form(session.id, |form, state| form.search(state, query, true)).unwrap();
        assert_eq!(hits.iter().map(|hit| hit.path.pointer()).collect::<Vec<_>>(), [pointer]);
    }
}

#[test]
fn search_offers_a_named_items_unset_fields_and_puts_what_exists_first() {
    let containers: String =
        (0..30).map(|index| format!("  - {{name: app{index}x, image: a, ports: [{{containerPort: 1}}]}}\n")).collect();
    let mut session = Session::new(&format!("apiVersion: v1\nkind: Pod\nspec:\n  containers:\n{containers}"));
    for (query, pointer) in
        [("app20x pullpolicy", "/spec/containers/20/imagePullPolicy"), ("port", "/spec/containers/0/ports")]
    {
        let hits = session.workspace.with_form(session.id, |form, state| form.search(state, query, true)).unwrap();
        assert_eq!(hits[0].path.pointer(), pointer);
    }
}
