use formwork::yaml::{Dialect, EditorPosition, Path, Scalar, Source, Unreadable, decode};
use serde_json::{Value, json};

fn values(text: &str) -> Value {
    Source::new(text).documents().map(|document| document.to_json()).collect()
}

#[test]
fn plain_scalars_read_as_each_consumer_reads_them() {
    use Scalar::*;
    let text = |text: &'static str| String(text.into());
    let table = [
        ("yes", Bool(true), Bool(true)),
        ("NO", Bool(false), Bool(false)),
        ("y", Bool(true), text("y")),
        ("yEs", text("yEs"), text("yEs")),
        ("0644", Int(420), Int(420)),
        ("0o644", Int(420), text("0o644")),
        ("0X1F", Int(31), text("0X1F")),
        ("089", Int(89), text("089")),
        ("-0x1F", Int(-31), Int(-31)),
        ("0b101", Int(5), Int(5)),
        ("1_000", Int(1000), Int(1000)),
        ("1_", Int(1), Int(1)),
        ("1_0.5", Float(10.5), Float(10.5)),
        ("1e3", Int(1000), text("1e3")),
        ("1.0e3", Int(1000), text("1.0e3")),
        ("1.0e+3", Int(1000), Float(1000.0)),
        (".5", Float(0.5), Float(0.5)),
        ("-.5", Float(-0.5), text("-.5")),
        ("123e456", text("123e456"), text("123e456")),
        ("1.", Int(1), Float(1.0)),
        ("12:30", text("12:30"), Int(750)),
        ("1:30.5", text("1:30.5"), Float(90.5)),
        ("80:80", text("80:80"), text("80:80")),
        ("2001-12-14", text("2001-12-14"), Date("2001-12-14")),
        ("2001-12-14T21:59:43Z", text("2001-12-14T21:59:43Z"), Date("2001-12-14T21:59:43Z")),
        ("2001-13-45", text("2001-13-45"), Refused("2001-13-45")),
        ("-.inf", NotFinite("-.inf"), NotFinite("-.inf")),
        ("-inf", text("-inf"), text("-inf")),
        ("=", text("="), Refused("=")),
        ("9223372036854775807", Int(i64::MAX), Int(i64::MAX)),
        ("10.0.0.1", text("10.0.0.1"), text("10.0.0.1")),
        ("-", text("-"), text("-")),
        (".", text("."), text(".")),
    ];
    for (plain, kubernetes, deckhand) in table {
        assert_eq!((Dialect::Kubernetes.read(plain), Dialect::Deckhand.read(plain)), (kubernetes, deckhand), "{plain}");
    }
}

#[test]
fn each_document_has_its_own_dialect() {
    let text = "v: y\n---\nschema: a/B/v1\nv: y\n";
    assert_eq!(values(text), json!([{"v": true}, {"schema": "a/B/v1", "v": "y"}]));
}

#[test]
fn keys_tags_and_merges() {
    assert_eq!(values("on: 1\n010: 2\n1.10: 3\n'off': 4"), json!([{"true": 1, "8": 2, "1.1": 3, "off": 4}]));
    assert_eq!(values("[!foo 1, !!binary aGk=, !!str 2, !!int '3']"), json!([["1", "hi", "2", 3]]));
    let anchors = "a: &a {k: 1}\nb: &b {k: 2, j: 2}\n";
    let merged = |head: &str, body: &str| values(&format!("{head}{anchors}m: {body}"))[0]["m"].clone();
    assert_eq!(merged("", "{<<: *a, k: 9}"), json!({"k": 9}));
    assert_eq!(merged("", "{k: 9, <<: *a}"), json!({"k": 1}));
    assert_eq!(merged("schema: a/B/v1\n", "{k: 9, <<: *a}"), json!({"k": 9}));
    assert_eq!(merged("", "{<<: [*a, *b]}"), json!({"k": 1, "j": 2}));
}

#[test]
fn empty_documents_are_not_counted() {
    assert_eq!(values("# head\n---\na: 1\n---\n# nothing\n---\n---\nb: 2\n...\n"), json!([{"a": 1}, {"b": 2}]));
    assert_eq!(values("# nothing\n"), json!([null]));
    assert_eq!(values("\u{feff}---\r\na: 1\r\n---\r\nb: 2"), json!([{"a": 1}, {"b": 2}]));
}

#[test]
fn syntax_errors_name_the_cause_and_the_place() {
    let table = [
        ("a:\n\tb: 1\n", "tab", 2, 1),
        ("a:\n  b: 1\n\tc: 2\n", "tab", 3, 1),
        ("a:\n  b: 1\n c: 2\n", "indentation", 3, 2),
        ("a:\n  b: 1\n   c: 2\n", "indentation", 3, 4),
        ("a:\n  - b\n c: 2\n", "indentation", 3, 2),
        ("a:\n  - b: 1\n   - c\n", "indentation", 3, 4),
        ("a: 1\nb: \"open\nc: 2\n", "quote is never closed", 2, 4),
        ("a: 'open\nb: 'closed'\n", "quote is never closed", 1, 4),
        ("m:\n  a: \"open\n  b: \"closed\"\n", "quote is never closed", 2, 6),
        ("a: 'it's'\n", "closing quote", 1, 8),
        ("q: [a, b\nw: 2\n", "`[`", 1, 4),
        ("q: {a: 1\n", "`{`", 1, 4),
        ("a: b: c\n", "colon", 1, 5),
        ("a:\u{a0}1\nb: 2\n", "no-break space", 1, 3),
        ("a: 1\nb:\u{a0}2\nc: 3\n", "no-break space", 2, 3),
        ("a: 1\nb\nc: 2\n", "colon", 2, 1),
        ("a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> main\n", "merge conflict", 2, 1),
        ("a: *gone\n", "anchor", 1, 4),
        ("a: @x\n", "`@`", 1, 4),
        ("a: \"c:\\dir\"\n", "backslash", 1, 4),
        ("a: b\u{1b}\n", "U+001B", 1, 5),
        ("a: &a [*a]\n", "own anchor", 1, 8),
        ("ok: 1\n---\n[a]: 1\n", "key must be text", 3, 1),
    ];
    let mut wrong = Vec::new();
    for (text, cause, line, column) in table {
        let source = Source::new(text);
        let last = source.documents().len() - 1;
        let error = source.document(last).unwrap().error().unwrap_or_else(|| panic!("{text:?} parses"));
        let at = source.position(source.range_of(last).start + error.offset);
        if !error.message.contains(cause) || (at.line, at.column) != (line, column) {
            wrong.push(format!("{text:?}: {at:?} {}", error.message));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn input_past_a_limit_is_refused_by_name() {
    let message = |text: String| Source::new(text).document(0).unwrap().error().map(|error| error.message.clone());
    assert_eq!(message("[".repeat(200) + &"]".repeat(200)), None);
    assert!(message("[".repeat(201) + &"]".repeat(201)).unwrap().contains("200 levels"));
    assert!(message("- ".repeat(100_000)).unwrap().contains("200 levels"));
    let laughs: String =
        (1..30).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}, *a{0}]\n", level - 1)).collect();
    assert!(message(format!("a0: &a0 x\n{laughs}")).unwrap().contains("1000000 values"));
    assert_eq!(decode(vec![b' '; (16 << 20) + 1]), Err(Unreadable::TooLarge));
    assert_eq!(decode(b"name: caf\xe9".into()), Err(Unreadable::NotUtf8));
}

#[test]
fn a_template_has_actions_outside_strings_and_comments() {
    for template in [
        "name: {{ .Values.name }}\n",
        "data:\n  {{- with .Values.x }}\n  a: b\n  {{- end }}\n",
        "{% if x %}\na: 1\n{% endif %}\n",
        "a: 1\n---\nb:\n  - {{ item }}\n",
        "image: app:{{ .tag | default \"a: b\" }}\n",
    ] {
        assert!(Source::new(template).template().is_some(), "{template}");
    }
    let strings = "a: \"{{ x }}\"\nb: pre-{{inputs.x}}\n# {{ c }}\nd: |\n  {{ range }}\ne:\n  - '{% f %}'\n";
    assert_eq!(Source::new(strings).template(), None);
    assert_eq!(Source::new(format!("{strings}broken: [\n")).template(), None);
    assert_eq!(Source::new("{\"a\":{\"b\":{}}}").template(), None);
}

#[test]
fn positions_convert_between_bytes_columns_and_utf16() {
    let source = Source::new("\u{feff}a: 1\r\n😀é: {k: v}\r\n");
    let span = source.locate(0, &Path::of_keys(&["😀é", "k"]), false);
    assert_eq!(&source.text()[span.clone()], "v");
    assert_eq!((source.position(span.start).line, source.position(span.start).column), (2, 9));
    let caret = EditorPosition { line: 1, utf16: 9 };
    assert_eq!((source.editor_position(span.start), source.offset(caret)), (caret, span.start));
    assert_eq!(source.place_at(span.start), (0, Path::of_keys(&["😀é", "k"])));
    assert_eq!(source.typed(caret..caret, "\n").text, "\r\n");
}

#[test]
fn comments_above_and_beside_belong_to_the_key() {
    let source = Source::new("a: |\n  # text\n# above\n# twice\nb: 1 # beside\n\n# loose\n\nc: # head\n  d: 1\n");
    let root = source.document(0).unwrap().root().unwrap();
    let comment = |key: &str| root.member(key).unwrap().entry.comment();
    assert_eq!(
        [comment("a"), comment("b"), comment("c")],
        [None, Some("above\ntwice\nbeside".into()), Some("head".into())]
    );
}
