use formwork::yaml::Source;
use serde_json::Value;

use crate::support::{files, read, shared};

/// Cases that Formwork reads otherwise than YAML 1.2, by reason.
const EXCEPTIONS: &[(&str, &[&str])] = &[
    ("Kubernetes decodes `!!binary`", &["565N"]),
    ("Kubernetes reads the key `y` as `true`", &["C4HZ"]),
    ("Kubernetes accepts the unindented continuation of a flow or quoted value", &["9C9N", "DK95/01", "QB6E"]),
];

#[test]
#[ignore = "needs ../shared"]
fn yaml_test_suite() {
    let root = shared("suites/yaml-test-suite");
    let (mut cases, mut differing) = (0, Vec::new());
    for input in files(&root, &["in.yaml"]) {
        let folder = input.parent().unwrap();
        let source = Source::new(read(&input));
        let is_refused = source.documents().any(|document| document.error().is_some());
        let agrees = if folder.join("error").exists() {
            is_refused
        } else if folder.join("in.json").exists() {
            let json = read(folder.join("in.json"));
            let expected = serde_json::Deserializer::from_str(&json).into_iter::<Value>().map(Result::unwrap);
            let found = source.documents().map(|document| document.to_json());
            // Empty documents are skipped, as kubectl skips them.
            !is_refused && found.filter(|value| !value.is_null()).eq(expected.filter(|value| !value.is_null()))
        } else {
            // These have no JSON, since a key is null or a collection. The latter is refused by name.
            source
                .documents()
                .filter_map(|document| document.error())
                .all(|error| error.message.contains("A key must be text"))
        };
        cases += 1;
        if !agrees {
            differing.push(folder.strip_prefix(&root).unwrap().to_string_lossy().into_owned());
        }
    }
    let mut listed: Vec<_> = EXCEPTIONS.iter().flat_map(|(_, cases)| cases.iter().copied()).collect();
    listed.sort_unstable();
    assert!(cases > 300);
    assert_eq!(differing, listed);
}
