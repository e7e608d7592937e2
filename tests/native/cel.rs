//! A CRD's CEL rules.

use formwork::cel::Programs;
use formwork::finding::{Finding, Severity};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::support::{files, read, shared};

fn yaml(text: &str) -> Value {
    serde_yaml::from_str(text).unwrap()
}

/// Each finding as `severity pointer: message`.
fn said(schema: &Value, value: &str, old: Option<&str>) -> Vec<String> {
    let findings = Programs::default().check(schema, &yaml(value), old.map(yaml).as_ref());
    findings.iter().map(|it| format!("{} {}: {}", it.severity.name(), it.path.pointer(), it.message)).collect()
}

/// The findings of one rule on an object of `FIELDS`.
fn on_fields(rule: Value) -> Vec<Finding> {
    let fields: Map<_, _> = serde_yaml::from_str(FIELDS).unwrap();
    let column = |index: usize| -> Value {
        fields.iter().filter_map(|(name, field)| Some((name.clone(), field.get(index)?.clone()))).collect()
    };
    let spec = json!({"type": "object", "properties": column(0), "x-kubernetes-validations": [rule]});
    Programs::default().check(&json!({"properties": {"spec": spec}}), &json!({"spec": column(1)}), None)
}

#[track_caller]
fn only(rule: Value) -> Finding {
    let [finding] = on_fields(rule).try_into().unwrap();
    finding
}

#[test]
fn verdicts_are_the_servers() {
    let rows = VERDICTS.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '));
    let disagreements: Vec<_> = rows
        .filter_map(|(expected, rule)| {
            let finding = on_fields(json!({"rule": rule, "message": "false"})).pop();
            let verdict = match &finding {
                None => "true",
                Some(finding) if finding.severity == Severity::Note => "invalid",
                Some(finding) if finding.message == "false" => "false",
                Some(_) => "fails",
            };
            (verdict != expected).then(|| format!("{verdict}, not {expected}: {}", rule.trim()))
        })
        .collect();
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
}

/// Version 1.34 refuses these in a new CRD, so they have no place among its verdicts.
#[test]
fn the_newer_list_functions_run() {
    let rules = [
        "self.numbers.sort() == [1, 2, 3] && self.numbers.sortBy(n, -n) == [3, 2, 1]",
        "self.numbers.slice(1, 3) == [1, 2] && self.numbers.reverse() == [2, 1, 3]",
        "[[1], [2, 3]].flatten() == [1, 2, 3] && [1, 2, 1].distinct() == [1, 2] && lists.range(2) == [0, 1]",
    ];
    for rule in rules {
        assert_eq!(on_fields(json!({ "rule": rule })), []);
    }
}

#[test]
fn a_finding_is_on_the_field_that_the_rule_names_or_reads() {
    let place = |rule: Value| only(rule).path.pointer();
    assert_eq!(place(json!({"rule": "false", "fieldPath": ".labels['a.b/c']"})), "/spec/labels/a.b~1c");
    assert_eq!(place(json!({"rule": "!has(self.count) || self.count > 5"})), "/spec/count");
    assert_eq!(place(json!({"rule": "self.numbers.all(n, self.numbers.exists(m, m < n))"})), "/spec/numbers/1");
    assert_eq!(place(json!({"rule": "has(self.unset)"})), "/spec");
    let across = only(json!({"rule": "self.count < self.zero"}));
    let related: Vec<_> = across.related.iter().map(|related| related.path.pointer()).collect();
    assert_eq!((across.path.pointer(), related), ("/spec".into(), vec!["/spec/count".into(), "/spec/zero".into()]));
}

#[test]
fn a_message_is_computed_or_given_or_else_quotes_the_rule() {
    let computed = |expression: &str| only(json!({"rule": "false", "message": "no", "messageExpression": expression}));
    assert_eq!(computed("'not ' + self.name").message, "not Glazed-Pot");
    for useless in ["self.unset", "' '", r"'a\nb'", "1", "("] {
        assert_eq!(computed(useless).message, "no");
    }
    assert_eq!(only(json!({"rule": "1 >\n  2"})).message, "This breaks the CRD's rule `1 > 2`.");
    let missing = only(json!({"rule": "self.unset != ''", "message": "say something"}));
    assert_eq!(missing.message, "A rule of the CRD fails, because it reads `unset`, which is not set.");
    assert_eq!(missing.hint.as_deref(), Some("The rule says: say something"));
}

#[test]
fn no_finding_quotes_a_secret() {
    let schema = yaml(
        r#"
        properties:
          password:
            x-kubernetes-validations: [{rule: 'false', messageExpression: "'bad ' + self.upperAscii()"}]
          env:
            items:
              x-kubernetes-validations:
                - {rule: 'false', messageExpression: "self.name + '=' + self.value"}
                - {rule: "{'a': true}[self.value]"}
                - {rule: "int(self.value) > 0"}
        "#,
    );
    let said = said(&schema, "{password: sesame, env: [{name: API_TOKEN, value: sesame}]}", None);
    assert_eq!(said[..2], ["error /password: bad ••••••••", "error /env/0: API_TOKEN=••••••••"]);
    assert!(said.len() == 4 && !said.concat().contains("sesame"), "{said:?}");
}

#[test]
fn transition_rules_warn_where_the_old_value_is_known() {
    let item =
        json!({"properties": {"size": {"x-kubernetes-validations": [{"rule": "self > oldSelf", "message": "grow"}]}}});
    let keyed = json!({"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["id"], "items": item});
    let (old, new) = ("[{id: a, size: 1}, {id: b, size: 5}]", "[{id: b, size: 4}, {id: c, size: 0}, {id: a, size: 2}]");
    assert_eq!(said(&keyed, new, Some(old)), ["warning /0/size: grow"]);
    assert!(said(&keyed, new, None).is_empty());
    assert!(said(&keyed, old, Some(old)).is_empty());
    assert!(said(&json!({"items": item}), new, Some(old)).is_empty());
}

#[test]
fn a_rule_with_an_optional_old_self_is_run_for_a_create_too() {
    let rule = json!({"rule": "self >= oldSelf.orValue(1)", "optionalOldSelf": true, "message": "low"});
    let schema = json!({"x-kubernetes-validations": [rule]});
    assert_eq!(said(&schema, "0", None), ["error : low"]);
    assert_eq!(said(&schema, "2", Some("3")), ["warning : low"]);
    assert!(said(&schema, "3", Some("2")).is_empty());
}

#[test]
fn the_root_has_its_kind_and_a_name_even_if_that_is_generated() {
    let rule = json!({"rule": "self.kind == 'Kiln' && self.metadata.name.startsWith('k-')", "message": "no"});
    let schema = json!({"type": "object", "x-kubernetes-validations": [rule]});
    assert!(said(&schema, "{kind: Kiln, metadata: {generateName: k-}}", None).is_empty());
    assert_eq!(said(&schema, "{kind: Kiln, metadata: {name: east}}", None), ["error : no"]);
}

#[test]
fn a_rule_that_cannot_be_run_or_would_not_end_is_a_note() {
    let doubled = |start: &str, step: &str| format!("[{start}]{}.size() == 0", format!(".map(x, {step})").repeat(60));
    let rules = [
        ("self.count >".into(), "not valid CEL"),
        ("Pot{size: 1} == null".into(), "not valid CEL"),
        ("self.name.glaze()".into(), "function `glaze`"),
        ("has(self.nmae)".into(), "`nmae`, which the schema does not have"),
        ("self.name > 1".into(), "these types"),
        ("self.name.matches('(')".into(), "regular expression"),
        ("self.at.getHours('Europe/Oslo') > 1 || self.unset == ''".into(), "time zones"),
        ("(".repeat(9000), "deeper than 100"),
        ("!".repeat(9000), "deeper than 100"),
        (format!("1{}", " + 1".repeat(9000)), "deeper than 100"),
        (format!("self{}", ".a".repeat(9000)), "deeper than 100"),
        (format!("{}true{}", "self.numbers.all(n, ".repeat(40), ")".repeat(40)), "steps"),
        (doubled("'a'", "x + x"), "steps"),
        (doubled("[1]", "x + x"), "steps"),
        (doubled("1", "[x, x]"), "steps"),
        (doubled("1", "[[[[[[[[x]]]]]]]]"), "steps"),
        (doubled("'aa'", "x.replace('a', x)"), "steps"),
        (format!("self.name.matches(r'(?i){}')", r"[\x00-\x{10FFFF}]".repeat(999)), "steps"),
        ("lists.range(self.huge) == []".into(), "steps"),
        (r"self.name.matches(r'((\pL{99}){99}){99}')".into(), "too large"),
    ];
    for (rule, reason) in rules {
        let finding = only(json!({ "rule": rule }));
        assert!(finding.severity == Severity::Note && finding.message.contains(reason), "{finding:?}");
    }
}

#[test]
fn the_work_on_a_document_is_bounded_too() {
    let rule = json!({"rule": "lists.range(2000).all(a, lists.range(2000).all(b, true))"});
    let said = said(&json!({"items": {"x-kubernetes-validations": [rule]}}), &json!(vec![0; 99]).to_string(), None);
    assert!(said.len() == 2 && said[1].contains("Not checked from here on"), "{said:?}");
}

/// A value with everything that the schema allows, so that every rule is reached.
fn filled(schema: &Value, seed: usize) -> Value {
    let pick = |options: &Value| options.as_array().map(|options| options[seed % options.len()].clone());
    let members = schema["properties"].as_object().into_iter().flatten();
    pick(&schema["enum"]).unwrap_or_else(|| match (schema["type"].as_str(), schema["format"].as_str()) {
        (Some("object"), _) if schema["additionalProperties"].is_object() => {
            json!({"key": filled(&schema["additionalProperties"], seed)})
        }
        (Some("object"), _) => members.map(|(key, member)| (key.clone(), filled(member, seed))).collect(),
        (Some("array"), _) => json!([filled(&schema["items"], seed)]),
        (Some("string"), Some("date-time")) => json!("2024-01-01T00:00:00Z"),
        (Some("string"), _) => json!(format!("{seed}s")),
        (Some("boolean"), _) => json!(seed.is_multiple_of(2)),
        _ => json!(seed),
    })
}

#[test]
#[ignore = "reads ../shared"]
fn every_rule_of_the_corpus_runs() {
    let (mut programs, mut refusals) = (Programs::default(), 0);
    for path in files(shared("corpus/crds"), &[".yaml"]) {
        let text = read(&path);
        for crd in serde_yaml::Deserializer::from_str(&text).map(|document| Value::deserialize(document).unwrap()) {
            for version in crd["spec"]["versions"].as_array().into_iter().flatten() {
                let schema = &version["schema"]["openAPIV3Schema"];
                for seed in 0..4 {
                    for finding in programs.check(schema, &filled(schema, seed), Some(&filled(schema, seed + 1))) {
                        assert_ne!(finding.severity, Severity::Note, "{}: {finding:?}", path.display());
                        refusals += 1;
                    }
                }
            }
        }
    }
    assert!(refusals > 100, "{refusals}");
}

/// Each field's schema, and its value if it is set.
const FIELDS: &str = r##"
count: [{type: integer}, 3]
zero: [{type: integer}, 0]
huge: [{type: integer}, 9223372036854775807]
ratio: [{type: number}, 2]
name: [{type: string, maxLength: 40}, Glazed-Pot]
word: [{type: string, maxLength: 40}, größe]
empty: [{type: string, maxLength: 40}, ""]
bracket: [{type: string, maxLength: 40}, "("]
unset: [{type: string, maxLength: 40}]
nothing: [{type: string, maxLength: 40, nullable: true}, null]
port: [{x-kubernetes-int-or-string: true}, 80]
share: [{x-kubernetes-int-or-string: true}, 50%]
at: [{type: string, format: date-time}, "2024-02-29T23:30:15.25+02:00"]
day: [{type: string, format: date}, "2024-03-01"]
wait: [{type: string, format: duration}, 1h30m]
age: [{type: string, format: duration}, 2 weeks 3d]
blob: [{type: string, format: byte, maxLength: 40}, aGk=]
numbers: [{type: array, maxItems: 9, items: {type: integer}}, [3, 1, 2]]
none: [{type: array, maxItems: 9, items: {type: integer}}, []]
doubles: [{type: array, maxItems: 9, items: {type: number}}, [1, 2.5]]
noDoubles: [{type: array, maxItems: 9, items: {type: number}}, []]
gaps: [{type: array, maxItems: 9, items: {type: integer, nullable: true}}, [1, null]]
tags: [{type: array, maxItems: 9, x-kubernetes-list-type: set, items: {type: string, maxLength: 9}}, [b, a]]
labels: [{type: object, maxProperties: 9, additionalProperties: {type: string, maxLength: 9}}, {app: web, a.b/c: d, x__dot__y: z}]
shelves:
  - type: array
    maxItems: 3
    items:
      type: array
      maxItems: 3
      x-kubernetes-list-type: map
      x-kubernetes-list-map-keys: [id]
      items: {type: object, required: [id], properties: {id: {type: integer}, size: {type: integer}}}
  - [[{id: 1, size: 5}, {id: 2}], [{id: 2}, {id: 1, size: 5}], [{id: 1, size: 6}, {id: 3}]]
inner:
  - {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
  - {apiVersion: v1, kind: Pod, metadata: {name: p}}
snake_case: [{type: integer}, 1]
a-b.c/d: [{type: integer}, 2]
two__bars: [{type: integer}, 3]
namespace: [{type: integer}, 4]
if: [{type: integer}, 5]
"##;

/// What kube-apiserver 1.34.3 made of each rule on `FIELDS`. One that `fails` ends in an error, for
/// which the object is refused. For one that is `invalid`, the CRD is.
const VERDICTS: &str = include_str!("../fixtures/cel-verdicts.txt");
