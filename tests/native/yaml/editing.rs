//! Input, operation, exact output.

use formwork::yaml::{Edit, Path, Refusal, Source};
use serde_json::{Value, json};

enum Do {
    Set(Value),
    Number(&'static str),
    Remove,
    Inherit,
    Rename(&'static str),
    Duplicate(Option<&'static str>),
    Move(usize),
    MergeFirst,
}
use Do::*;

fn attempt(text: &str, pointer: &str, operation: Do) -> Result<String, Refusal> {
    let source = Source::new(text);
    let path: Path = source.document(0).unwrap().path_of(pointer).unwrap();
    let edit = match operation {
        Set(value) => Edit::Set { path, value },
        Number(spelling) => Edit::SetNumber { path, spelling: spelling.into() },
        Remove => Edit::Remove { path },
        Inherit => Edit::Inherit { path },
        Rename(key) => Edit::rename(&path, key),
        Duplicate(key) => Edit::Duplicate { path, key: key.map(Into::into) },
        Move(to) => Edit::Move { path, to },
        MergeFirst => Edit::MergeFirst { path },
    };
    let order = |_: &[_]| ["first", "second", "third"].map(String::from).to_vec();
    Ok(source.edited(0, &edit, &order)?.text().into())
}

#[track_caller]
fn check(text: &str, pointer: &str, operation: Do, expected: &str) {
    assert_eq!(attempt(text, pointer, operation).as_deref(), Ok(expected));
}

#[test]
fn setting_a_scalar_keeps_all_around_it() {
    check(
        "# top\n\n# why\nn1:   2  # most\nq:\n  - a  # slow\n# end\n",
        "/n1",
        Set(json!(5)),
        "# top\n\n# why\nn1:   5  # most\nq:\n  - a  # slow\n# end\n",
    );
    check("a: 'east'\n", "/a", Set(json!("it's")), "a: 'it''s'\n");
    check("a: \"x\"\n", "/a", Set(json!("é😀")), "a: \"é😀\"\n");
    check("a: { b: 1,  c: 2 }\n", "/a/b", Set(json!("x, y")), "a: { b: \"x, y\",  c: 2 }\n");
    check("a:  # later\nb: 1\n", "/a", Set(json!(1)), "a: 1  # later\nb: 1\n");
    check("a: !Ref old\n", "/a", Set(json!("new")), "a: !Ref new\n");
    check("a: !!str 1\n", "/a", Set(json!(2)), "a: 2\n");
    check("mode: 0440\n", "/mode", Set(json!(288)), "mode: 0440\n");
    check("mode: 0440\n", "/mode", Number("0644"), "mode: 0644\n");
    check("a: 1\n", "/a", Set(json!(i64::MAX)), "a: 9223372036854775807\n");
    check("a: 1\n", "/a", Set(json!(1e-7)), "a: 1.0e-7\n");
}

#[test]
fn text_that_any_dialect_would_retype_is_quoted() {
    for text in [
        "on",
        "No",
        "y",
        "null",
        "~",
        "0755",
        "1e3",
        "1.20",
        "1_000",
        "12:30",
        "2001-12-14",
        "=",
        "<<",
        "0o7",
        "123e456",
        ".inf",
        "",
    ] {
        check("a: x\n", "/a", Set(json!(text)), &format!("a: \"{text}\"\n"));
        check("a: x\n", "/a", Rename(text), &format!("\"{text}\": x\n"));
    }
    for text in ["1.2.3", "80:80", "500m", "10.0.0.0/8", "--flag", "yEs", "a#b", "http://host:80/x"] {
        check("a: x\n", "/a", Set(json!(text)), &format!("a: {text}\n"));
    }
}

#[test]
fn text_of_several_lines_reads_back_exactly() {
    check("a: x # c\nb: 1\n", "/a", Set(json!("  cone\ttemp \n04\n")), "a: |2 # c\n    cone\ttemp \n  04\nb: 1\n");
    check(
        "a: |\n    one\n    two\nb: 1\n",
        "/a",
        Set(json!("one\nmid\ntwo\n")),
        "a: |\n    one\n    mid\n    two\nb: 1\n",
    );
    check("a: >\n  one two\n  three four\n", "/a", Set(json!("one two 3 four\n")), "a: >\n  one two\n  3 four\n");
    check("a: | # c\n  one\nb: 1\n", "/a", Set(json!(3)), "a: 3 # c\nb: 1\n");
    check("a: x\n  # deeper\n", "/a", Set(json!("one\ntwo")), "a: \"one\\ntwo\"\n  # deeper\n");
    check("a: |\n  one", "/b", Set(json!(1)), "b: 1\na: |\n  one");
    check("- |\n  one", "/-", Set(json!(1)), "- |\n  one\n- 1");
    check("schema: a/B/v1\nq:\n- |\n  one", "/q/-", Set(json!(1)), "schema: a/B/v1\nq:\n- |-\n  one\n- 1");
    check("a: 1", "/a", Set(json!("one\n")), "a: |\n  one\n");
    check("a: |\n  one\nb: 1", "/b", Remove, "a: |\n  one\n");
}

#[test]
fn new_text_copies_its_neighbours() {
    check("q:\n- a\nz: 1\n", "/q/-", Set(json!("b")), "q:\n- a\n- b\nz: 1\n");
    check("q:\n- a\nm:\n    k: 1\n", "/new", Set(json!({"x": [1]})), "q:\n- a\nm:\n    k: 1\nnew:\n    x:\n    - 1\n");
    check("q:\n  -   a: 1\n", "/q/-", Set(json!({"a": 2, "b": 3})), "q:\n  -   a: 1\n  -   a: 2\n      b: 3\n");
    check("q: ['a', 'b']\n", "/q/-", Set(json!("c")), "q: ['a', 'b', 'c']\n");
    check("a: '1'\nb: x\n", "/c", Set(json!("2")), "a: '1'\nb: x\nc: '2'\n");
    check("- a: 1\n\n- a: 2\n", "/-", Set(json!({"a": 3})), "- a: 1\n\n- a: 2\n\n- a: 3\n");
    check("- {a: 1}\n", "/-", Set(json!({"a": 2})), "- {a: 1}\n- {a: 2}\n");
    check("q: [\n  a,  # one\n  b  # two\n]\n", "/q/-", Set(json!("c")), "q: [\n  a,  # one\n  b,  # two\n  c\n]\n");
    check(
        "\u{feff}# hi\r\np:\r\n  s: 4\r\nn1: k",
        "/p/z",
        Set(json!("e")),
        "\u{feff}# hi\r\np:\r\n  s: 4\r\n  z: e\r\nn1: k",
    );
    check("a: 1\r\nb: 2", "/c", Set(json!(3)), "a: 1\r\nb: 2\r\nc: 3");
    check("a: 1\rb: 2\r", "/c", Set(json!(3)), "a: 1\rb: 2\rc: 3\r");
}

#[test]
fn json_stays_json() {
    check(
        "{\n  \"a\": 1\n}\n",
        "/b",
        Set(json!({"c": ["x"]})),
        "{\n  \"a\": 1,\n  \"b\": {\n    \"c\": [\n      \"x\"\n    ]\n  }\n}\n",
    );
    check("{\"a\": 1, \"b\": []}", "/b/-", Set(json!("one\ntwo")), "{\"a\": 1, \"b\": [\"one\\ntwo\"]}");
    check("{\n\t\"a\": 1,\n\t\"b\": 2\n}", "/b", Remove, "{\n\t\"a\": 1\n}");
    check("{\"a\": 1}", "/a", Set(json!("x")), "{\"a\": \"x\"}");
}

#[test]
fn new_keys_go_where_the_order_suggests() {
    check("first: 1\n# last\nthird: 3\n", "/second", Set(json!(2)), "first: 1\nsecond: 2\n# last\nthird: 3\n");
    check("# header\nthird: 3\n", "/first", Set(json!(1)), "# header\nfirst: 1\nthird: 3\n");
    check("- third: 3\n", "/0/first", Set(json!(1)), "- third: 3\n  first: 1\n");
    check("tags:\n  a.b/c: x\n", "/tags/a.b~0c~10", Set(json!("x")), "tags:\n  a.b/c: x\n  a.b~c/0: x\n");
}

#[test]
fn parents_appear_with_their_first_value() {
    check("", "/a/b", Set(json!(1)), "a:\n  b: 1\n");
    check("# only a comment\n", "/a", Set(json!(1)), "# only a comment\na: 1\n");
    check("---\n...\n", "/a", Set(json!(1)), "---\na: 1\n...\n");
    check("a: {} # c\n", "/a/b", Set(json!(1)), "a: # c\n  b: 1\n");
    check("a:\nz: 1\n", "/a/b", Set(json!(1)), "a:\n  b: 1\nz: 1\n");
    check("- {}\n", "/0/b", Set(json!(1)), "- b: 1\n");
    check("a: []\n", "/a/-", Set(json!(1)), "a: [1]\n");
    check("a: []\n", "/a/-", Set(json!({})), "a:\n  - {}\n");
}

#[test]
fn comments_travel_with_their_item() {
    let text = "q:\n  # one\n  - a # 1\n\n  # two\n  - b: 1\n    # more of two\n# next\nz: 1\n";
    check(text, "/q/1", Move(0), "q:\n  # two\n  - b: 1\n    # more of two\n\n  # one\n  - a # 1\n# next\nz: 1\n");
    check(text, "/q/1", Remove, "q:\n  # one\n  - a # 1\n\n# next\nz: 1\n");
    check("q:\n  # one\n  - a # 1\n", "/q/0", Duplicate(None), "q:\n  # one\n  - a # 1\n  # one\n  - a # 1\n");
    check("q: [\n  a, # 1\n  b # 2\n]\n", "/q/0", Move(1), "q: [\n  b, # 2\n  a # 1\n]\n");
    check("# header\na: 1\nb: 2\n", "/a", Remove, "# header\nb: 2\n");
}

#[test]
fn removing_leaves_the_parent_standing() {
    check("- a: 1\n  b: 2\n", "/0/a", Remove, "- b: 2\n");
    check("- a: 1\n", "/0/a", Remove, "- {}\n");
    check("m: # c\n  a: 1\nz: 1\n", "/m/a", Remove, "m: {} # c\nz: 1\n");
    check("q:\n- a\n", "/q/0", Remove, "q: []\n");
    check("q: [a, b, c]\n", "/q/1", Remove, "q: [a, c]\n");
    check("q: [a, b, c]\n", "/q/2", Remove, "q: [a, b]\n");
    check("a: 1\nb: 2\na: 3\n", "/a", Remove, "b: 2\n");
}

#[test]
fn edits_through_aliases_and_merges_stay_local() {
    let merged = "day: &d\n  size: 4\n  zone: e\nnight:\n  <<: *d\n";
    check(merged, "/night/size", Set(json!(9)), &format!("{merged}  size: 9\n"));
    check(&format!("{merged}  size: 9\n"), "/night/size", Inherit, merged);
    check(merged, "/night/size", Remove, "day: &d\n  size: 4\n  zone: e\nnight:\n  zone: e\n");
    check("a: &x\n  k: 1\nb: *x\n", "/b/k", Set(json!(2)), "a: &x\n  k: 1\nb:\n  <<: *x\n  k: 2\n");
    check("a: &x [0644]\nb: *x\n", "/b/-", Set(json!(2)), "a: &x [0644]\nb: [0644, 2]\n");
    check("a: &x {k: 1}\nb:\n  k: 2\n  <<: *x\n", "/b", MergeFirst, "a: &x {k: 1}\nb:\n  <<: *x\n  k: 2\n");
}

#[test]
fn anchors_survive_and_aliases_never_dangle() {
    check("a: &z\n  - e\nb: *z\n", "/a/-", Set(json!("n1")), "a: &z\n  - e\n  - n1\nb: *z\n");
    check("a: &z 1\nb: *z\n", "/a", Set(json!(2)), "a: &z 2\nb: *z\n");
    check("a: &z 1\nb: *z\nc: *z\n", "/a", Remove, "b: &z 1\nc: *z\n");
    check("- &z 1\n- *z\n", "/0", Duplicate(None), "- &z 1\n- 1\n- *z\n");
    check("- &z 1\n- *z\n", "/0", Move(1), "- 1\n- &z 1\n");
    check("a: &z 1\n", "/a", Duplicate(Some("b")), "a: &z 1\nb: 1\n");
}

#[test]
fn a_value_that_is_written_out_keeps_its_tags_comments_and_spellings() {
    let base = "base: &b\n  db:\n    # why\n    pw: !Ref foo # c\n    y: [1,  2]\n    port: 1\nuse:\n  <<: *b\n";
    check(
        base,
        "/use/db/port",
        Set(json!(2)),
        &format!("{base}  db:\n    # why\n    pw: !Ref foo # c\n    y: [1,  2]\n    port: 2\n"),
    );
    check("a: &x\n- !ref [s, t]\nb: *x\n", "/b/-", Set(json!(1)), "a: &x\n- !ref [s, t]\nb:\n- !ref [s, t]\n- 1\n");
    check(
        "m:\n  a: &x !set\n    # why\n    k: 1 # c\n  z: 1\nb: *x\n",
        "/m/a",
        Remove,
        "m:\n  z: 1\nb: !set\n  # why\n  k: 1 # c\n",
    );
    check("a: &x {y: 1, k: 2}\nb:\n  <<: *x\n", "/b/k", Remove, "a: &x {y: 1, k: 2}\nb:\n  y: 1\n");
    check("on:\n  push: 1\n", "/on/pull", Set(json!(2)), "on:\n  push: 1\n  pull: 2\n");
}

#[test]
fn what_cannot_be_done_is_refused() {
    assert_eq!(attempt("a: 1\nb: 2\n", "/a", Rename("b")), Err(Refusal::KeyTaken("b".into())));
    assert_eq!(attempt("a: 1\n", "/a/b", Set(json!(1))), Err(Refusal::NotACollection(Path::of_keys(&["a"]))));
    assert_eq!(attempt("a: [1]\n", "/a/5", Set(json!(1))), Err(Refusal::NoSuchPlace));
    assert_eq!(attempt("a: [1\n", "/a", Set(json!(1))), Err(Refusal::Broken));
    assert_eq!(attempt("a: {{ .x }}\n", "/a", Set(json!(1))), Err(Refusal::Template));
    assert_eq!(attempt("a: &k x\n*k : 1\n", "/a", Set(json!("z"))), Err(Refusal::Inexact));
}

#[test]
fn a_broken_document_leaves_the_others_editable() {
    check("a: 1\n---\nb: [\n", "/a", Set(json!(2)), "a: 2\n---\nb: [\n");
}
