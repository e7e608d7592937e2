//! Formwork's verdicts against a real API server's, and its warnings across files, which no server gives.

use std::collections::HashSet;
use std::path::PathBuf;
use std::process::Command;

use formwork::yaml::Source;
use serde_json::Value;

use crate::session::Session;
use crate::support::{files, read, shared};

const FORMWORK: &str = env!("CARGO_BIN_EXE_formwork");

fn schema_options() -> impl Iterator<Item = PathBuf> {
    files(shared("corpus/crds"), &[".yaml"]).into_iter().flat_map(|crd| ["--schema".into(), crd])
}

#[test]
#[ignore = "reads ../shared"]
fn the_recorded_mistakes_get_the_servers_verdict() {
    let mut score = Command::new("python3");
    score.arg(shared("oracle/score.py")).arg("--show").args(schema_options());
    let output = score.arg(FORMWORK).arg(shared("oracle/mistakes.jsonl")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
}

#[test]
#[ignore = "reads ../shared"]
fn nothing_that_the_server_accepts_gets_an_error() {
    let verdicts = read(shared("oracle/corpus-verdicts.jsonl"));
    let verdicts = verdicts.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let accepted: HashSet<_> = verdicts
        .filter(|verdict| verdict["verdict"] == "accept")
        .map(|verdict| (verdict["file"].as_str().unwrap().to_owned(), verdict["document"].as_u64().unwrap() as usize))
        .collect();
    assert!(!accepted.is_empty());
    let paths: HashSet<_> = accepted.iter().map(|(file, _)| file).collect();
    let mut check = Command::new(FORMWORK);
    check.current_dir(shared("")).args(["check", "--format", "json"]).args(schema_options()).args(paths);
    let findings: Vec<Value> = serde_json::from_slice(&check.output().unwrap().stdout).unwrap();
    let is_false = |finding: &&Value| {
        let (file, index) = (finding["file"].as_str().unwrap(), finding["document"].as_u64().unwrap() as usize);
        let source = Source::new(read(shared(file)));
        // The verdicts do not count empty documents, and these two kinds' operators refuse more than the server.
        let position = source.documents().take(index).filter(|document| !document.is_empty()).count();
        let kind = source.document(index).unwrap().str_at(&["kind"]);
        accepted.contains(&(file.into(), position)) && !matches!(kind, Some("Elasticsearch" | "Environment"))
    };
    let errors = findings.iter().filter(|finding| finding["severity"] == "error");
    assert_eq!(errors.filter(is_false).map(Value::to_string).collect::<Vec<_>>(), [""; 0]);
}

fn object(kind: &str, metadata: &str, rest: &str) -> String {
    format!("---\napiVersion: v1\nkind: {kind}\nmetadata: {{{metadata}}}\n{rest}\n")
}

fn pod(metadata: &str, container: &str) -> String {
    object("Pod", metadata, &format!("spec: {{containers: [{{name: a, image: a, {container}}}]}}"))
}

fn marks(text: &str, beside: &str) -> Vec<String> {
    Session::new(text).beside("beside.yaml", beside).marks()
}

#[test]
fn a_key_is_missed_only_in_an_open_object_of_the_same_namespace() {
    let user =
        pod("name: a, namespace: shop", "env: [{name: A, valueFrom: {configMapKeyRef: {name: web, key: speed}}}]");
    let map = |metadata, key| object("ConfigMap", metadata, &format!("data: {{{key}: a}}"));
    let lacking = map("name: web, namespace: shop", "mode");
    assert_eq!(marks(&user, &lacking), ["missing-key /spec/containers/0/env/0/valueFrom/configMapKeyRef/key"]);
    for beside in [
        String::new(),
        map("name: web, namespace: bank", "mode"),
        map("name: web", "mode"),
        object("ConfigMap", "name: web, namespace: shop", ""),
        lacking + &map("name: web", "speed"),
    ] {
        assert_eq!(marks(&user, &beside), [""; 0], "{beside}");
    }
}

#[test]
fn an_object_is_missed_only_where_its_file_has_others_and_nothing_makes_it() {
    let (user, other) =
        (pod("name: a", "envFrom: [{configMapRef: {name: extra}}]"), object("ConfigMap", "name: web", ""));
    let whole = format!("{user}{other}");
    assert_eq!(marks(&whole, ""), ["missing-object /spec/containers/0/envFrom/0/configMapRef/name"]);
    assert_eq!(marks(&user, &other), [""; 0]);
    assert_eq!(marks(&whole, "configMapGenerator: [{name: extra}]"), [""; 0]);
    assert_eq!(marks(&whole, "apiVersion: example.com/v1\nkind: Bundle\nmetadata: {name: extra}"), [""; 0]);
}

#[test]
fn a_selector_is_doubted_only_when_its_workload_seems_to_be_open() {
    let service = |selector| {
        object("Service", "name: web", &format!("spec: {{selector: {{{selector}}}, ports: [{{port: 80}}]}}"))
    };
    let (namesake, stranger) = (pod("name: web, labels: {app: shop}", ""), pod("name: db, labels: {app: db}", ""));
    assert_eq!(marks(&service("app: web"), &namesake), ["selects-nothing /spec/selector"]);
    assert_eq!(marks(&(service("app: web") + &stranger), ""), ["selects-nothing /spec/selector"]);
    assert_eq!(marks(&service("app: web"), &stranger), [""; 0]);
    assert_eq!(marks(&service("app: web"), &pod("name: web, namespace: bank", "")), [""; 0]);
    assert_eq!(marks(&service(""), &namesake), [""; 0]);
    assert_eq!(marks(&service("statefulset.kubernetes.io/pod-name: web-0"), &namesake), [""; 0]);
}

#[test]
fn a_container_need_not_declare_the_numbers_that_it_listens_on() {
    let service =
        |ports| object("Service", "name: web", &format!("spec: {{selector: {{app: web}}, ports: [{ports}]}}"));
    let web = |container| pod("name: web, labels: {app: web}", container);
    let declaring = web("ports: [{containerPort: 8080}]");
    assert_eq!(marks(&service("{port: 80}"), &declaring), ["missing-port /spec/ports/0/port"]);
    assert_eq!(marks(&service("{port: 80}"), &web("")), [""; 0]);
    assert_eq!(marks(&service("{name: a, port: 8080}, {name: b, port: 9090}"), &declaring), [""; 0]);
    assert_eq!(marks(&service("{port: 80, targetPort: http}"), &web("")), ["missing-port /spec/ports/0/targetPort"]);
}

#[test]
fn a_finding_on_a_secret_does_not_quote_its_value() {
    let secret =
        object("Secret", "name: a", "type: kubernetes.io/dockercfg\nstringData: {.dockercfg: hunter2, a b: hunter2}");
    let findings = Session::new(&secret).findings();
    assert_eq!(findings.len(), 2);
    assert!(!format!("{findings:?}").contains("hunter2"));
}
