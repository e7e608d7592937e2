//! What is past a limit is refused by the limit's name, on the command line and within a memory cap.

use std::process::Command;

use serde_json::{Map, Value, json};

/// The exit code and all that it printed.
fn check(schema: Value, text: &str) -> (Option<i32>, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("s.json"), schema.to_string()).unwrap();
    std::fs::write(folder.path().join("a.yaml"), text).unwrap();
    // macOS does not let the cap be set.
    let script = "ulimit -v 1000000 2>/dev/null; exec \"$0\" check --schema s.json a.yaml 2>&1";
    let output =
        Command::new("sh").args(["-c", script, env!("CARGO_BIN_EXE_formwork")]).current_dir(&folder).output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn input_past_a_limit_names_it() {
    let bomb: String =
        (1..12).map(|level| format!("a{level}: &a{level} [{}]\n", format!("*a{}, ", level - 1).repeat(10))).collect();
    for (text, code, limit) in [
        ("#".repeat((16 << 20) + 1), 2, "16 MiB"),
        ("[".repeat(100_000), 1, "200 levels"),
        (format!("a0: &a0 1\n{bomb}"), 1, "1000000 values"),
    ] {
        let (exit, said) = check(json!({}), &text);
        assert!(exit == Some(code) && said.contains(limit), "{limit}: {said}");
    }
}

#[test]
fn a_runaway_schema_ends_with_a_finding() {
    let to = |name: &str| json!({ "$ref": format!("#/$defs/{name}") });
    let doubling: Map<_, _> = (0..20)
        .map(|level| (format!("d{level}"), json!({ "anyOf": vec![to(&format!("d{}", level + 1)); 2] })))
        .chain([("d20".into(), json!(false))])
        .collect();
    let nested = json!({ "l": { "anyOf": vec![json!({ "type": "array", "items": to("l") }); 2] } });
    for (schema, text, expected) in [
        (json!({ "$ref": "#/$defs/d0", "$defs": doubling }), "a: 1".into(), "100,000 steps"),
        (
            json!({ "$ref": "#/$defs/l", "$defs": nested }),
            format!("{}1{}", "[".repeat(20), "]".repeat(20)),
            "100,000 steps",
        ),
        (
            json!({ "properties": { "a": { "pattern": "^(a+)+\\1$" } } }),
            format!("a: {}b", "a".repeat(60)),
            "takes too long",
        ),
        (json!({ "$ref": "#", "required": ["b"] }), "a: 1".into(), "`b` is required"),
    ] {
        let (exit, said) = check(schema, &text);
        assert!(matches!(exit, Some(0 | 1)) && said.contains(expected), "{expected}: {said}");
    }
}
