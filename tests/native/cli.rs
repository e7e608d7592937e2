use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::read;

/// A folder of files, and the command line run in it.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, bytes) in files {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, bytes).unwrap();
        }
        Self(folder)
    }

    /// The exit code, the output and the error output.
    pub fn run(&self, arguments: &[&str], input: &str) -> (i32, String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_formwork"));
        command
            .args(arguments)
            .current_dir(&self.0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8(output.stdout).unwrap(),
            String::from_utf8(output.stderr).unwrap(),
        )
    }
}

const GOOD: &[u8] = b"name: web\nimage: i\n";

#[test]
fn check_walks_folders_and_exits_by_the_verdict() {
    let folder = Folder::with(&[
        ("a/good.yaml", GOOD),
        ("a/b/bad.yml", b"name: web\nimage: i\ntty: 3\n"),
        ("a/notes.txt", b"["),
        ("a/.git/x.yaml", b"["),
    ]);
    let expected =
        "a/b/bad.yml:3:6: error: `tty` must be true or false, not a whole number. [type]\n2 files: 1 error\n";
    assert_eq!(folder.run(&["check", "a"], ""), (1, expected.into(), String::new()));
    assert_eq!(folder.run(&["check", "a/good.yaml"], "").0, 0);
    assert_eq!(folder.run(&["check", "-"], "unknown: kind\n").0, 0);
    assert_eq!(folder.run(&["check", "--kind", "container", "-"], "name: web\n").0, 1);
}

#[test]
fn check_exits_with_two_and_the_cause_when_it_cannot_run() {
    let folder = Folder::with(&[
        ("good.yaml", GOOD),
        ("latin.yaml", b"a: caf\xe9"),
        ("broken.json", b"{"),
        ("pod.yaml", b"apiVersion: v1\n"),
        ("none/x.txt", b""),
    ]);
    for (arguments, cause) in [
        (&["gone.yaml"][..], "gone.yaml"),
        (&["latin.yaml"], "not UTF-8"),
        (&["none"], "no .yaml"),
        (&["--kind", "nope", "good.yaml"], "no kind `nope`"),
        (&["--schema", "broken.json", "good.yaml"], "never closed"),
        (&["--schema", "pod.yaml", "good.yaml"], "not a CRD, a JSON Schema"),
    ] {
        let (code, output, error) = folder.run(&[&["check"], arguments].concat(), "");
        assert!(code == 2 && output.is_empty() && error.contains(cause), "{arguments:?}: {code} {error}");
    }
}

#[test]
fn json_has_the_fields_that_scripts_rely_on() {
    let folder =
        Folder::with(&[("s.json", br#"{"additionalProperties": {"additionalProperties": {"type": "integer"}}}"#)]);
    let (code, output, _) =
        folder.run(&["check", "--format", "json", "--schema", "s.json", "-"], "a: {}\n---\n---\n\"é.b/c\": {k: x}\n");
    let expected = json!([{"file": "-", "document": 1, "pointer": "/é.b~1c/k", "line": 4, "column": 14, "severity": "error", "rule": "type",
        "message": "`k` must be a whole number, not the text `x`."}]);
    assert_eq!((code, serde_json::from_str::<Value>(&output).unwrap()), (1, expected));
}

#[test]
fn a_files_text_cannot_forge_an_annotation() {
    let folder = Folder::with(&[("a,b:c.yaml", b"name: web\nimage: i\n\"50%\\n::error::x\": 1\n")]);
    let expected =
        "::error file=a%2Cb%3Ac.yaml,line=3,col=1,title=unknown-field::There is no field `50%25%0A::error::x` here.\n";
    assert_eq!(folder.run(&["check", "--format", "github", "."], "").1, expected);
    assert_eq!(folder.run(&["check", "."], "").1.lines().count(), 2);
}

#[test]
fn set_makes_the_forms_edit() {
    let text = "\u{feff}x: 1\r\n---\r\nname: web # c\r\nimage: i\r\ntty: true\r\n";
    let folder = Folder::with(&[("f.yaml", text.as_bytes())]);
    assert_eq!(folder.run(&["set", "f.yaml", "/x", "-2"], ""), (0, text.replace("x: 1", "x: -2"), String::new()));
    assert_eq!(
        folder.run(&["set", "--document", "1", "--in-place", "f.yaml", "/args/0", "\"on\""], ""),
        (0, String::new(), String::new())
    );
    assert_eq!(read(folder.0.path().join("f.yaml")), text.replace("tty", "args:\r\n  - \"on\"\r\ntty"));
}

#[test]
fn set_refuses_with_a_cause_and_leaves_the_file() {
    let folder = Folder::with(&[("f.yaml", GOOD), ("broken.yaml", b"a: 'x\n")]);
    for (arguments, cause) in [
        (&["f.yaml", "/name", "web"][..], "not JSON"),
        (&["f.yaml", "name", "1"], "not a JSON Pointer"),
        (&["f.yaml", "/name/x", "1"], "`name` is a single value"),
        (&["--document", "1", "f.yaml", "/name", "1"], "no document 1"),
        (&["broken.yaml", "/a", "1"], "broken.yaml:1: This quote is never closed"),
    ] {
        let (code, _, error) = folder.run(&[&["set", "--in-place"], arguments].concat(), "");
        assert!(code == 2 && error.contains(cause), "{arguments:?}: {code} {error}");
    }
    assert_eq!(read(folder.0.path().join("f.yaml")).as_bytes(), GOOD);
}
