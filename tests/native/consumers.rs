//! Hands what Formwork renders to the programs that will get it.

use std::collections::BTreeSet;
use std::process::Command;

use fastrand::Rng;
use formwork::finding::Severity;
use formwork::schema::{Kind, Shape, Types};
use formwork::yaml::{Document, Segment, Source};
use serde_json::{Value, json};

use crate::kinds::overview;
use crate::session::Session;
use crate::support::{files, read, setting, shared};

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{command:?}\n{text}\n{}", String::from_utf8_lossy(&output.stderr));
    text
}

const TEXTS: &[&str] = &[
    "",
    "a",
    "web",
    "data",
    "http",
    "shop",
    "app",
    "login",
    "Web",
    "a_b",
    "a.b",
    "a b",
    " a",
    "-a",
    "a-",
    "1",
    "80",
    "on",
    "/",
    "/a",
    "../a",
    "..a",
    "a/b",
    "*",
    "*.a.org",
    "a.org.",
    "10.0.0.1",
    "0.0.0.0",
    "::1",
    "0",
    "1Gi",
    "2m",
    "-1",
    "é",
    "a=b",
    "a\nb",
    "a23456789012345678901234567890123456789012345678901234567890123",
    "a234567890123456789012345678901234567890123456789012345678901234",
];

/// Changes one place, chosen by walking the schema and the value together.
fn mutate(value: &mut Value, shape: &Shape, random: &mut Rng) {
    let fresh = |shape: &Shape, random: &mut Rng| match shape.likely_types() {
        _ if !shape.options().is_empty() => random.choice(shape.options()).unwrap().clone(),
        Types::BOOLEAN => random.bool().into(),
        Types::INTEGER => random.choice([0, 1, 80, 443, 8080, 9090, 30_080, 30_081, 65_535]).unwrap().into(),
        Types::STRING => (*random.choice(TEXTS).unwrap()).into(),
        types => types.blank(),
    };
    match value {
        Value::Object(map) => {
            let key = random.choice(shape.properties()).unwrap();
            let inner = shape.child(&key.into(), None, &[]);
            match map.get_mut(key) {
                Some(_) if random.u8(..6) == 0 => drop(map.shift_remove(key)),
                Some(member) => mutate(member, &inner, random),
                None => drop(map.insert(key.into(), fresh(&inner, random))),
            }
        }
        Value::Array(items) => {
            let (index, inner) = (random.usize(..items.len().max(1)), shape.child(&0.into(), None, &[]));
            match random.u8(..8) {
                _ if items.is_empty() => items.push(fresh(&inner, random)),
                0 => drop(items.remove(index)),
                1 | 2 => {
                    items.push(items[index].clone());
                    mutate(items.last_mut().unwrap(), &inner, random);
                }
                _ => mutate(&mut items[index], &inner, random),
            }
        }
        scalar => *scalar = fresh(shape, random),
    }
}

/// The paths of keys, without list indexes, that a value has or a schema allows.
fn fields(shape: &Shape, value: Option<&Value>, at: &str, found: &mut BTreeSet<String>) {
    for key in shape.properties().into_iter().filter(|key| value.is_none_or(|value| value.get(key).is_some())) {
        found.insert(format!("{at}/{key}"));
        let (inner, at) = (shape.child(&key.into(), None, &[]), format!("{at}/{key}"));
        match value.map(|value| &value[key]) {
            Some(Value::Array(items)) => items
                .iter()
                .for_each(|item| fields(&inner.child(&Segment::Index(0), None, &[]), Some(item), &at, found)),
            member => [inner.child(&Segment::Index(0), None, &[]), inner]
                .iter()
                .for_each(|shape| fields(shape, member, &at, found)),
        }
    }
}

#[test]
#[ignore = "needs ../shared and kube-apiserver"]
fn the_api_server_accepts_whatever_is_rendered_without_errors() {
    let schema = Kind::Deploy.schema();
    let shape = Shape::root(Some(&schema), None, &[]);
    let session = |value: &Value| {
        let mut session = Session::new(Document::of(value).text());
        session.workspace.pick(session.id, Some("deploy".into()));
        session
    };
    let parse = |text: &str| Source::new(text).document(0).unwrap().to_json();
    let mut documents: Vec<_> = Kind::Deploy.starters().iter().map(|starter| parse(starter.text)).collect();
    let mut random = Rng::with_seed(setting("SEED", 1));
    for _ in 0..200 {
        let mut value = parse(include_str!("../fixtures/deploy-with-every-field.yaml"));
        for _ in 0..60 {
            let mut changed = value.clone();
            // Most fields are in `spec`.
            match random.bool() {
                true => mutate(&mut changed["spec"], &shape.child(&"spec".into(), None, &[]), &mut random),
                false => mutate(&mut changed, &shape, &mut random),
            }
            if session(&changed).findings().iter().all(|finding| finding.severity != Severity::Error) {
                value = changed;
            }
        }
        documents.push(value);
    }
    let (mut used, mut all) = (BTreeSet::new(), BTreeSet::new());
    documents[3..].iter().for_each(|value| fields(&shape, Some(value), "", &mut used));
    fields(&shape, None, "", &mut all);
    assert!(all.len() > 120);
    assert_eq!(all.difference(&used).collect::<Vec<_>>(), [""; 0]);

    let folder = tempfile::tempdir().unwrap();
    let rendered: Vec<_> = documents.iter().map(|value| overview(&session(value)).output.unwrap().text).collect();
    std::fs::write(folder.path().join("all.yaml"), rendered.join("---\n")).unwrap();
    let crds = shared("corpus/crds/istio__crd-all.gen.yaml");
    let verdicts = run(Command::new("python3")
        .arg(shared("oracle/cluster.py"))
        .arg("--crd")
        .arg(crds)
        .arg(folder.path().join("all.yaml")));
    let refused: BTreeSet<_> = verdicts
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
        .filter(|found| found["verdict"] != "accept")
        .map(|found| found["message"].to_string())
        .collect();
    println!("{} objects from {} documents", verdicts.lines().count(), documents.len());
    assert!(verdicts.lines().count() > 1000 && refused.is_empty(), "{refused:#?}");
}

#[test]
#[ignore = "needs ../shared and kube-apiserver"]
fn the_recorded_verdicts_are_the_api_servers() {
    let (expected, texts): (Vec<_>, Vec<_>) = crate::verdicts::recorded().into_iter().unzip();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, texts.join("---\n")).unwrap();
    let answers = run(Command::new("python3").arg(shared("oracle/cluster.py")).arg(file.path()));
    assert_eq!(answers.lines().count(), texts.len());
    let disagreements = answers.lines().zip(expected).zip(texts).filter_map(|((answer, expected), text)| {
        let verdict = if expected == "refuses" { "reject" } else { "accept" };
        (serde_json::from_str::<Value>(answer).unwrap()["verdict"] != verdict).then(|| format!("{answer} for {text}"))
    });
    assert_eq!(disagreements.collect::<String>(), "");
}

fn containers(value: &Value, found: &mut Vec<Value>) {
    for (key, inner) in value.as_object().into_iter().flatten() {
        match inner.as_array().filter(|_| key == "containers" || key == "initContainers") {
            Some(items) => found.extend(items.iter().filter(|item| item["name"].is_string()).cloned()),
            None => containers(inner, found),
        }
    }
    value.as_array().into_iter().flatten().for_each(|item| containers(item, found));
}

#[test]
#[ignore = "needs ../shared and OpenTofu"]
fn the_provider_accepts_the_block_of_every_real_container() {
    let mut found = vec![
        json!({"name": "a", "image": "$${a} %{b} \"c\"", "args": vec!["a long list of arguments"; 5], "workingDir": "/", "resources": {"limits": {}, "requests": {"for": 1, "é/ü": 2}}}),
    ];
    for file in files(shared("corpus"), &[".yaml", ".yml", ".tf"]) {
        let text = if file.extension().unwrap() == "tf" {
            formwork::kinds::import_terraform(&read(&file)).unwrap().yaml
        } else {
            read(&file)
        };
        for value in Source::new(text).documents().map(|document| document.to_json()) {
            containers(
                &if file.extension().unwrap() == "tf" { json!({ "containers": [value] }) } else { value },
                &mut found,
            );
        }
    }
    let mut module = "terraform {\n  required_providers {\n    kubernetes = {\n      source = \"registry.terraform.io/hashicorp/kubernetes\"\n    }\n  }\n}\n".to_owned();
    for (index, container) in found.iter().enumerate() {
        let mut session = Session::new(Document::of(container).text());
        session.workspace.pick(session.id, Some("container".into()));
        let block: String = overview(&session)
            .output
            .unwrap()
            .text
            .lines()
            .map(|line| format!("        {line}").trim_end().to_owned() + "\n")
            .collect();
        module += &format!(
            "\nresource \"kubernetes_deployment_v1\" \"c{index}\" {{\n  metadata {{\n    name = \"a\"\n  }}\n  spec {{\n    template {{\n      metadata {{}}\n      spec {{\n{block}      }}\n    }}\n  }}\n}}\n"
        );
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("main.tf"), module).unwrap();
    let plugins = format!("-plugin-dir={}/plugins", std::env::var("FORMWORK_CLUSTER").unwrap());
    for arguments in [["init", &plugins], ["validate", "-no-color"]]
        .iter()
        .map(|arguments| &arguments[..])
        .chain([&["fmt", "-check", "-diff"][..]])
    {
        run(Command::new("tofu").args(arguments).current_dir(&folder));
    }
    println!("{} containers", found.len());
    assert!(found.len() > 80);
}
