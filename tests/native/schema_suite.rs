//! The public JSON Schema test suite, through the path that a user's schema takes.

use formwork::check::Checker;
use formwork::finding::Severity;
use formwork::workspace::{DocumentId, Workspace};
use formwork::yaml::Source;
use serde_json::Value;

use crate::support::{files, read, shared};

/// Each is `draft/file: group: case`, with why it differs.
const SUITE_EXCEPTIONS: &[&str] = &[];

#[test]
#[ignore = "needs ../shared"]
fn json_schema_test_suite() {
    let suite = shared("suites/json-schema-test-suite");
    let (mut count, mut wrong) = (0, Vec::new());
    for (draft, uri) in [
        ("draft4", "http://json-schema.org/draft-04/schema#"),
        ("draft7", "http://json-schema.org/draft-07/schema#"),
        ("draft2019-09", "https://json-schema.org/draft/2019-09/schema"),
        ("draft2020-12", "https://json-schema.org/draft/2020-12/schema"),
    ] {
        let name = |path: &std::path::Path| path.strip_prefix(&suite).unwrap().to_str().unwrap().to_owned();
        let required = files(suite.join("tests").join(draft), &[".json"])
            .into_iter()
            .filter(|path| !name(path).contains("optional"));
        for file in required {
            for group in serde_json::from_str::<Vec<Value>>(&read(&file)).unwrap() {
                let (mut workspace, mut checker, mut schema) =
                    (Workspace::default(), Checker::default(), group["schema"].clone());
                if schema.to_string().contains("localhost:1234") {
                    for remote in files(suite.join("remotes"), &[".json"]) {
                        workspace.open_schema(name(&remote).replace("remotes/", ""), Source::new(read(&remote)));
                    }
                }
                if let Some(keywords) = schema.as_object_mut() {
                    keywords.entry("$schema").or_insert(uri.into());
                }
                workspace.open_schema("under-test.json".into(), Source::new(schema.to_string())).unwrap();
                for case in group["tests"].as_array().unwrap() {
                    let data = workspace.open("data.json", case["data"].to_string());
                    workspace.pick(DocumentId { file: data, index: 0 }, Some("under-test.json".into()));
                    let findings = workspace.check(data, &mut checker);
                    let is_unchecked =
                        findings.iter().any(|finding| ["bad-schema", "unchecked"].contains(&&*finding.rule));
                    if is_unchecked
                        || case["valid"] == findings.iter().any(|finding| finding.severity == Severity::Error)
                    {
                        let [group, case] = [&group, case].map(|part| part["description"].as_str().unwrap());
                        wrong.push(format!("{}: {group}: {case}", name(&file).replace("tests/", "")));
                    }
                    workspace.close(data);
                    count += 1;
                }
            }
        }
    }
    println!("{count} cases");
    assert!(wrong == SUITE_EXCEPTIONS, "{}", wrong.join("\n"));
}
