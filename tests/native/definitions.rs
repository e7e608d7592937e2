//! Holds each schema against the definition that it was written from, so that no field is forgotten.

use formwork::schema::{Kind, Shape};
use formwork::yaml::{Segment, Source};
use regex_lite::Regex;
use serde_json::Value;

use crate::support::{read, shared};

fn captures(pattern: &str, text: &str) -> Vec<(String, String)> {
    let group =
        |found: &regex_lite::Captures, index| found.get(index).map_or(String::new(), |group| group.as_str().into());
    let all: Vec<_> =
        Regex::new(pattern).unwrap().captures_iter(text).map(|found| (group(&found, 1), group(&found, 2))).collect();
    all
}

/// Every property and enum value of `definition` is in `shape`. Gives how many it looked at.
fn covers(shape: &Shape, definition: &Value, root: &Value, at: &str) -> usize {
    if let Some(reference) = definition["$ref"].as_str() {
        return covers(shape, root.pointer(&reference[1..]).unwrap(), root, at);
    }
    let options = definition["enum"].as_array().into_iter().flatten();
    let mut count = options.inspect(|option| assert!(shape.options().contains(option), "{at} lacks {option}")).count();
    for (key, inner) in definition["properties"].as_object().into_iter().flatten() {
        assert!(shape.declares(key), "{at} lacks {key}");
        // The operator's report is kept whole and never edited.
        if !(at.is_empty() && key == "status") {
            count += 1 + covers(&shape.child(&key.as_str().into(), None, &[]), inner, root, &format!("{at}/{key}"));
        }
    }
    for (keyword, segment) in [("items", Segment::Index(0)), ("additionalProperties", "any".into())] {
        count += definition
            .get(keyword)
            .map_or(0, |inner| covers(&shape.child(&segment, None, &[]), inner, root, &format!("{at}/*")));
    }
    count
}

fn crd_schema(file: &str, kind: &str, version: &str) -> Value {
    let source = Source::new(read(shared("corpus/crds").join(file)));
    let crd = source.documents().find(|crd| crd.str_at(&["spec", "names", "kind"]) == Some(kind)).unwrap().to_json();
    crd["spec"]["versions"].as_array().unwrap().iter().find(|served| served["name"] == version).unwrap()["schema"]["openAPIV3Schema"].clone()
}

#[test]
#[ignore = "needs ../shared"]
fn environment() {
    let schema = Kind::Environment.schema();
    let crd = crd_schema("environment-operator__environments.yaml", "Environment", "v1");
    assert!(covers(&Shape::root(Some(&schema), None, &[]), &crd, &crd, "") > 100);
    let structs = captures(r"(?s)type (\w+) struct \{(.*?)\n\}", &read(shared("kinds/environment/definition.go.txt")));
    assert_eq!(structs.len(), 20);
    for (name, body) in structs.iter().filter(|(name, _)| name != "EnvironmentList") {
        let ours = match name.as_str() {
            "Environment" => schema.json(),
            "EnvironmentSpec" => &schema.json()["properties"]["spec"],
            _ => &schema.json()["$defs"][name],
        };
        for (field, _) in captures(r#"json:"(\w+)"#, body) {
            assert!(ours["properties"].get(&field).is_some(), "{name} lacks {field}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn deploy() {
    let (schema, text) = (Kind::Deploy.schema(), read(shared("kinds/deploy/definition.ncl")));
    let (enums, records) = (captures(r"(\w+) = \[\|(.*)\|\]", &text), captures(r"(?s)(\w+) = \{(.*?)\n  \}", &text));
    assert_eq!((enums.len(), records.len()), (17, 28));
    for (name, body) in enums {
        for (value, _) in captures(r"'(\w+)", &body) {
            assert!(
                schema.json()["$defs"][&name]["enum"].as_array().unwrap().contains(&value.clone().into()),
                "{name} lacks {value}"
            );
        }
    }
    for (name, body) in records {
        let ours = if name == "K8sDeploy" { schema.json() } else { &schema.json()["$defs"][&name] };
        let fields = captures(r"(?m)^    (\w+)(.*)", &body);
        assert_eq!(ours["properties"].as_object().unwrap().len(), fields.len(), "{name}");
        for (field, contract) in fields {
            let is_required =
                ours["required"].as_array().is_some_and(|required| required.contains(&field.clone().into()));
            assert!(
                ours["properties"].get(&field).is_some() && is_required != contract.contains("optional"),
                "{name}.{field}"
            );
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn network() {
    let schema = Kind::Network.schema();
    let data = Shape::root(Some(&schema), None, &[]).child(&"data".into(), None, &[]);
    for (file, fields) in
        [("kinds/network/definition.yaml", 21), ("corpus/kinds/network/context/current-data-schema.yaml", 23)]
    {
        let definition = Source::new(read(shared(file))).document(0).unwrap().to_json()["data"].clone();
        assert_eq!(covers(&data, &definition, &definition, "/data"), fields);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn elasticsearch() {
    let schema = Kind::Elasticsearch.schema();
    let beta = serde_json::from_str(&read(shared("kinds/elasticsearch/definition.json"))).unwrap();
    for (version, definition) in [("v1beta1", beta), ("v1", crd_schema("eck__all-crds.yaml", "Elasticsearch", "v1"))] {
        let source = Source::new(format!("apiVersion: elasticsearch.k8s.elastic.co/{version}"));
        let shape = Shape::root(Some(&schema), source.document(0).unwrap().root(), &[]);
        assert!(covers(&shape, &definition, &definition, "") > 100);
        assert_eq!(shape.child(&"spec".into(), None, &[]).declares("auth"), version == "v1");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn container() {
    fn keys(shape: &Shape, found: &mut Vec<String>) {
        for key in shape.properties() {
            found.push(key.to_lowercase());
            let child = shape.child(&key.into(), None, &[]);
            keys(&child, found);
            keys(&child.child(&0.into(), None, &[]), found);
        }
    }
    let (schema, mut ours) = (Kind::Container.schema(), Vec::new());
    keys(&Shape::root(Some(&schema), None, &[]), &mut ours);
    let defined = captures(r#"(?m)^\s*"([a-z_]+)": \{"#, &read(shared("kinds/container/definition.go.txt")));
    let added_since = "env_from startup_probe grpc volume_device restart_policy termination_message_policy sub_path_expr mount_propagation optional \
                       divisor allow_privilege_escalation run_as_group seccomp_profile";
    assert!(defined.len() > 70);
    for name in defined.iter().map(|(name, _)| name.as_str()).chain(added_since.split_whitespace()) {
        let name = name.replace('_', "");
        assert!(ours.contains(&name) || ours.contains(&format!("{name}s")), "Container lacks {name}");
    }
}
