//! Schemas of every origin: built in, CRDs, DataSchemas and JSON Schemas.

use formwork::finding::Severity;
use formwork::form::complete;
use formwork::schema::{Kind, kubernetes};
use formwork::workspace::Workspace;
use formwork::yaml::Source;
use serde_json::{Value, json};

use crate::session::{Session, object};
use crate::support::{files, read, shared};

pub fn crd(spec: Value) -> String {
    let version = json!({
        "name": "v1", "served": true, "storage": true, "subresources": { "status": {} },
        "schema": { "openAPIV3Schema": object(json!({ "spec": spec, "status": object(json!({ "size": { "type": "integer" } })) })) },
    });
    let retired = json!({ "name": "v0", "served": false, "storage": false });
    json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": { "name": "ovens.bakery.example" },
        "spec": { "group": "bakery.example", "scope": "Namespaced", "names": { "kind": "Oven", "plural": "ovens" }, "versions": [retired, version] },
    })
    .to_string()
}

const OVEN: &str = "apiVersion: bakery.example/v1\nkind: Oven\nmetadata: {name: big, labels: {a: b}}\n";

fn oven(properties: Value, spec: &str) -> Vec<String> {
    Session::new(&format!("{OVEN}spec: {spec}\n")).beside("crd.json", &crd(properties)).marks()
}

#[test]
fn a_crd_is_read_as_the_server_reads_it() {
    let text = json!({ "type": "string" });
    let rows = [
        (json!({ "a": text }), "{a: x, b: y}", "unknown-field /spec/b"),
        (json!({ "a": text }), "{b: null}", "unknown-field /spec/b"),
        (json!({ "a": text }), "{a: null}", ""),
        (json!({ "a": { "type": "object" } }), "{a: {b: 1}}", "unknown-field /spec/a/b"),
        (
            json!({ "a": { "type": "object", "x-kubernetes-preserve-unknown-fields": true, "properties": { "b": object(json!({})) } } }),
            "{a: {c: 1, b: {d: 1}}}",
            "unknown-field /spec/a/b/d",
        ),
        (json!({ "a": { "type": "array", "items": text } }), "{a: [null]}", "type /spec/a/0"),
        (
            json!({ "a": { "type": "object", "required": ["b", "c"], "properties": { "b": { "type": "string", "nullable": true }, "c": text } } }),
            "{a: {b: null, c: null}}",
            "required /spec/a/c",
        ),
        (
            json!({ "a": { "type": "object", "required": ["b"], "properties": { "b": { "type": "integer", "default": 1 } } } }),
            "{a: {}}",
            "",
        ),
        (json!({ "a": { "x-kubernetes-int-or-string": true } }), "{a: 1.5}", "type /spec/a"),
        (json!({ "a": { "type": "integer", "minimum": 0, "exclusiveMinimum": true } }), "{a: 0}", "range /spec/a"),
        (json!({ "a": { "type": "string", "pattern": r"^\d+\Q.\E$" } }), "{a: '12.'}", ""),
        (json!({ "a": { "type": "string", "pattern": r"^\d+$" } }), "{a: '١٢'}", "format /spec/a"),
        (
            json!({ "a": { "type": "string", "pattern": "(?=x)" }, "b": text }),
            "{a: z, b: 1}",
            "unchecked /spec/a|type /spec/b",
        ),
        (json!({ "a": { "type": "string", "format": "date-time" } }), "{a: '2027-02-30T10:00:00Z'}", "format /spec/a"),
        (json!({ "a": { "type": "string", "format": "hostname" } }), "{a: a.b1}", "format /spec/a"),
        (json!({ "a": { "type": "string", "format": "byte" } }), "{a: ''}", "size /spec/a"),
        (json!({ "a": { "type": "string", "format": "k8s-short-name" } }), "{a: A}", ""),
        (json!({ "a": { "type": "integer", "format": "int32" } }), "{a: 3000000000}", ""),
        (json!({ "a": { "type": "string", "format": "duration" } }), "{a: 1h30m}", ""),
        (json!({ "a": { "type": "string", "format": "json-pointer" } }), "{a: unchecked}", ""),
        (
            json!({ "a": { "type": "array", "items": text, "x-kubernetes-list-type": "set" } }),
            "{a: [x, x]}",
            "duplicate-item /spec/a/1",
        ),
        (
            json!({ "a": { "type": "object", "x-kubernetes-embedded-resource": true, "x-kubernetes-preserve-unknown-fields": true } }),
            "{a: {kind: A, metadata: {nme: x}}}",
            "required /spec/a/apiVersion|unknown-field /spec/a/metadata/nme",
        ),
        (
            json!({ "a": { "type": "integer", "default": 5, "x-kubernetes-validations": [{ "rule": "self < 3" }] } }),
            "{a: x}",
            "type /spec/a",
        ),
    ];
    for (properties, spec, expected) in rows {
        assert_eq!(oven(object(properties), spec).join("|"), expected, "{spec}");
    }
    let status = |status: &str| {
        Session::new(&format!("{OVEN}status: {status}\n")).beside("crd.json", &crd(object(json!({})))).marks()
    };
    assert_eq!((status("{size: big}"), status("{sze: 1}")), (vec![], vec!["unknown-field /status/sze".into()]));
}

#[test]
fn a_crds_kinds_are_listed_and_get_metadata() {
    let mut session = Session::new(OVEN).beside("crd.json", &crd(object(json!({}))));
    let listed: Vec<_> = session.workspace.catalog().listings().into_iter().map(|listing| listing.empty).collect();
    assert_eq!(listed, ["apiVersion: bakery.example/v1\nkind: Oven\n"]);
    assert!(session.group("/metadata").suggested.contains(&"namespace".into()));
    session.type_in("/metadata/name", "Big_one");
    assert_eq!(session.marks(), ["object-name /metadata/name"]);
}

#[test]
fn a_kind_that_no_cluster_serves_says_what_was_meant() {
    let rows = [
        ("apps/v1", "Deploymnet", "unknown-kind /kind", "kind: Deployment"),
        ("v1", "configmap", "unknown-kind /kind", "kind: ConfigMap"),
        ("v1", "Deployment", "unknown-kind /apiVersion", "apiVersion: apps/v1"),
        ("app/v1", "Deployment", "unknown-kind /apiVersion", "apiVersion: apps/v1"),
        ("extensions/v1beta1", "Ingress", "removed-api /apiVersion", "apiVersion: networking.k8s.io/v1"),
        ("autoscaling/v2beta2", "HorizontalPodAutoscaler", "removed-api /apiVersion", "apiVersion: autoscaling/v2"),
        ("policy/v1beta1", "PodSecurityPolicy", "removed-api /apiVersion", ""),
        ("bakery.example/v0", "Oven", "unknown-kind /apiVersion", "apiVersion: bakery.example/v1"),
        ("bakery.example/v1", "Ovne", "unknown-kind /kind", "kind: Oven"),
        ("bakery.example/v1", "Mixer", "no-schema", ""),
        ("serving.knative.dev/v1", "Service", "no-schema", ""),
        ("networking.k8s.io/v1beta1", "ServiceCIDR", "no-schema", ""),
        ("v1", "Config", "no-schema", ""),
    ];
    for (version, kind, mark, mended) in rows {
        let mut session =
            Session::new(&format!("apiVersion: {version}\nkind: {kind}\n")).beside("crd.json", &crd(object(json!({}))));
        assert_eq!(session.marks(), [mark], "{version} {kind}");
        let finding = session.findings().remove(0);
        assert_eq!(finding.fix.is_some(), !mended.is_empty(), "{version} {kind}");
        finding.fix.iter().for_each(|_| session.fix(&finding));
        assert!(session.text().contains(mended), "{}", session.text());
    }
}

#[test]
fn a_misspelt_envelope_and_the_items_of_a_list_are_checked() {
    let namespace = "apiVersion: v1\nkind: Namespace\nmetadata: {name: a}\n";
    for (old, new) in [("apiVersion", "apiversion"), ("kind", "Kind"), ("apiVersion: v1\n", "")] {
        let mut session = Session::new(&namespace.replace(old, new));
        assert!(session.fix_all().contains("apiVersion: v1\n") && session.marks().is_empty(), "{new}");
    }
    let list =
        "apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: ConfigMap, metadata: {name: A}, data: {a: 1}}\n";
    assert_eq!(Session::new(list).marks(), ["object-name /items/0/metadata/name", "type /items/0/data/a"]);
}

#[test]
fn a_charts_schema_leaves_the_rest_of_the_repository_alone() {
    let schema =
        json!({ "type": "object", "additionalProperties": false, "properties": { "replicas": {}, "resources": {} } });
    let marks = |text: &str| Session::new(text).beside("chart/values.schema.json", &schema.to_string()).marks();
    for other in [
        "apiVersion: v2\nname: chart\n",
        "apiVersion: a.b/v1\nkind: K\nresources: []\n",
        "[{op: add}]",
        "services: {}\n",
    ] {
        assert_eq!(marks(other), ["no-schema"], "{other}");
    }
    assert_eq!(marks("replicsa: 1\n"), ["unknown-field /replicsa"]);
}

#[test]
fn every_built_in_kind_has_a_form_and_every_starter_is_valid() {
    for id in kubernetes::ids() {
        let mut session = Session::new(&formwork::schema::Listing::of_kind(id).empty);
        assert_eq!(session.labels("")[..3], ["apiVersion", "kind", "metadata"], "{id}");
        assert!(session.marks().contains(&"required /metadata".into()), "{id}: {:?}", session.marks());
    }
    assert!(kubernetes::ids().count() > 60);
    for starter in kubernetes::starters() {
        assert_eq!(Session::new(starter.text).marks(), [""; 0], "{}", starter.title);
    }
}

#[test]
fn go_cannot_tell_empty_from_unset_and_ignores_status() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a, creationTimestamp: null}\nstatus: {conditions: [{}]}\n\
        spec: {dnsPolicy: '', containers: [{name: a, image: b, resources: {limits: {cpu: 2}}, imagePulPolicy: Never}]}\n";
    let mut session = Session::new(pod);
    assert_eq!(session.marks(), ["unknown-field /spec/containers/0/imagePulPolicy"]);
    assert_eq!(session.fix_all(), pod.replace("PulP", "PullP"));
}

#[test]
fn a_data_schema_checks_data_and_respects_substitutions() {
    let schema = "schema: deckhand/DataSchema/v1\nmetadata: {schema: metadata/Control/v1, name: site/Rack/v1}\n\
        data: {$schema: 'http://json-schema.org/schema#', definitions: {count: {type: integer}}, required: [slots, row],\n  \
        properties: {slots: {$ref: '#/definitions/count'}, at: {format: ipv4}}}\n";
    let rack = "schema: site/Rack/v1\nmetadata:\n  schema: metadata/Document/v1\n  name: a\n  storagePolicy: cleartext\n  layeringDefinition: {layer: site}\n  \
        substitutions: [{src: {schema: a/B/v1, name: b, path: .}, dest: {path: .row}}]\ndata: {slots: many, at: nowhere}\n";
    assert_eq!(Session::new(rack).beside("rack-schema.yaml", schema).marks(), ["type /data/slots"]);
}

#[test]
fn references_resolve_by_the_nearest_path() {
    let session = Session::new("a: 1\nb: 1\n")
        .beside(
            "chart/s.json",
            &object(json!({ "a": { "$ref": "one/t.json" }, "b": { "$ref": "two/t.json" } })).to_string(),
        )
        .beside("chart/one/t.json", r#"{"$schema": "http://json-schema.org/draft-07/schema#", "type": "string"}"#)
        .beside("chart/two/t.json", r#"{"$schema": "http://json-schema.org/draft-07/schema#", "type": "integer"}"#);
    assert_eq!(session.marks(), ["type /a"]);
}

#[test]
fn the_text_pane_completes_keys_and_values() {
    let offered = |text: &str| {
        let text = format!("apiVersion: v1\nkind: Pod\nspec:\n{text}\n");
        let schema = Workspace::default().catalog().find("Pod");
        let (word, items) = complete(&Source::new(text.replace('|', "")), text.find('|').unwrap(), schema.as_deref());
        (text.replace('|', "")[word].to_owned(), items.into_iter().map(|item| item.text).collect::<Vec<_>>())
    };
    assert_eq!(offered("  restartPolicy: N|"), ("N".into(), vec!["Always".into(), "Never".into(), "OnFailure".into()]));
    assert_eq!(offered("  hostPID: |").1, ["true", "false"]);
    let (word, keys) = offered("  containers:\n  - name: a\n    ima|\n  hostPID: true");
    assert!(
        word == "ima"
            && keys.contains(&"image: ".into())
            && keys.contains(&"ports:".into())
            && !keys.contains(&"name: ".into())
    );
    assert!(offered("  containers:\n  - |").1.contains(&"name: ".into()));
    assert!(offered("  host|PID: true").1.contains(&"hostIPC".into()));
    assert_eq!(offered("  # a comm|").1, [""; 0]);
}

#[test]
#[ignore = "needs ../shared"]
fn an_imported_crd_for_one_of_the_five_keeps_our_hints_and_rules() {
    let crds =
        [(Kind::Environment, "environment-operator__environments.yaml"), (Kind::Elasticsearch, "eck__all-crds.yaml")];
    for (kind, file) in crds {
        let crd = read(shared("corpus/crds").join(file));
        for starter in kind.starters() {
            assert_eq!(Session::new(starter.text).beside("crd.yaml", &crd).marks(), Session::new(starter.text).marks());
        }
    }
    let crd = read(shared("corpus/crds/eck__all-crds.yaml"));
    let text =
        Kind::Elasticsearch.starters()[0].text.to_owned() + "      podTemplate: {spec: {containers: [{name: A}]}}\n";
    let mut session = Session::new(&text).beside("crd.yaml", &crd);
    assert_eq!(session.marks(), ["container-name /spec/nodeSets/0/podTemplate/spec/containers/0/name"]);
    assert_eq!(session.field("/spec/version").help, Session::new(&text).field("/spec/version").help);
    assert!(session.group("/spec/nodeSets/0/podTemplate/spec/containers/0").suggested.contains(&"env".into()));
}

#[test]
#[ignore = "needs ../shared"]
fn every_chart_accepts_its_own_values() {
    for values in files(shared("corpus/helm"), &["values.yaml"]) {
        let mut session = Session::new(&read(&values));
        let chart = values.parent().unwrap();
        for schema in files(chart, &[".json"]) {
            session = session.beside(schema.strip_prefix(chart).unwrap().to_str().unwrap(), &read(&schema));
        }
        session.workspace.rename(session.id.file, "values.yaml".into());
        assert_eq!(session.workspace.choice(session.id).schema.unwrap().id, "values.schema.json", "{values:?}");
        let grave: Vec<_> = session
            .findings()
            .into_iter()
            .filter(|finding| finding.severity == Severity::Error || finding.rule == "bad-schema")
            .collect();
        assert_eq!(grave, [], "{values:?}");
    }
}
