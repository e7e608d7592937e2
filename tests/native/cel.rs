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
const VERDICTS: &str = r##"
# Numbers
true    self.count + 1 * 2 == 5
true    -7 / 2 == -3 && -7 % 2 == -1
fails   self.count / self.zero == 0
fails   self.count % self.zero == 0
fails   self.huge + 1 > 0
fails   self.huge * 2 > 0
true    -self.huge - 1 == -9223372036854775808
fails   -(-self.huge - 1) > 0
fails   (-self.huge - 1) % -1 == 0
fails   uint(self.zero) - 1u > 0u
true    0x1F == 31 && 7u / 2u == 3u
true    self.ratio / 4.0 == 0.5
true    self.ratio / 0.0 > 1e308
true    type(self.ratio) == double && type(self.count) == int
true    self.count > 2.5 && self.ratio < 3 && 2u < self.count
true    dyn(self.ratio) == 2
false   self.count <= 2
true    .5 + 1e1 == 10.5
fails   double('NaN') < self.ratio
false   double('NaN') == double('NaN')
true    --self.count == 3 && !!true
# Logic
fails   self.unset == 'a'
true    self.unset == 'a' || true
false   self.unset == 'a' && false
fails   self.unset == 'a' || false
true    true ? true : self.unset == 'a'
fails   self.unset == 'a' ? true : true
true    false ? false : false ? false : true
true    true || false && false
true    [0, 1].exists(n, 1 / n == 1)
fails   [0, 1].all(n, 1 / n == 1)
false   [0, 2].all(n, 1 / n == 1)
fails   [0, 1].exists_one(n, 1 / n == 1)
true    true // and a comment
# Conversions
fails   int(self.name) == 0
true    int('+12') == 12 && int(-2.9) == -2 && uint('7') == 7u
fails   int(self.ratio * 1e19) > 0
fails   uint(-self.count) > 0u
fails   uint(-self.ratio / 4.0) == 0u
true    double('1e3') == 1000.0
fails   double(self.empty) == 0.0
true    bool('T') && !bool('0')
fails   bool(self.name)
true    string(self.ratio) == '2' && string(0.25) == '0.25'
true    string(1e6) == '1e+06'
true    string(123456.0) == '123456'
true    string(1e21) == '1e+21'
true    string(0.00001) == '1e-05'
true    string(true) == 'true' && string(1u) == '1'
true    string(bytes(self.word)) == self.word
fails   string(b'\xff' + self.blob) == ''
true    size(bytes(self.word)) == 7 && b'\303\266' == bytes('ö')
true    type(self.numbers) == list && type(self.labels) == map && type(null) == null_type && type(int) == type
true    type(self.at) == google.protobuf.Timestamp
true    type(self.wait) == google.protobuf.Duration
true    string(1234567.5) == '1.2345675e+06'
fails   int('0x1F' + self.empty) == 31
fails   double(' 1' + self.empty) == 1.0
fails   double('1e999' + self.empty) > 0.0
true    double('-inf') < 0.0
# Values typed by the schema
false   has(self.nothing)
fails   dyn(self.nothing) == null
false   self.?nothing.hasValue()
true    dyn(self.gaps[1]) == null
fails   self.gaps.all(n, n > 0)
true    type(self.port) == int && type(self.share) == string
true    self.port > 79 && self.share == '50%'
fails   self.share > 79
false   self.share == 50
true    self.share != 50
fails   self.port.endsWith('%')
fails   self.port.matches('8')
fails   size(self.port) > 0
false   self.share in [1, 2]
true    self.blob == b'hi'
true    self.tags == ['a', 'b']
false   ['a', 'b'] == self.tags
false   self.numbers == [1, 2, 3]
true    size(self.tags + ['a', 'c']) == 3
true    size(['a', 'c'] + self.tags) == 4
true    self.shelves[0] == self.shelves[1]
false   self.shelves[0] == self.shelves[2]
true    (self.shelves[0] + self.shelves[2]).map(s, s.id) == [1, 2, 3]
true    (self.shelves[0] + self.shelves[2])[0].size == 6
true    self.shelves[0][0] in self.shelves[1]
fails   self.shelves[0].all(s, s.size > 0)
true    self.inner.kind == 'Pod' && self.inner.apiVersion == 'v1' && self.inner.metadata.name == 'p'
false   has(self.inner.metadata.generateName)
true    self.snake_case == 1 && self.a__dash__b__dot__c__slash__d == 2 && self.two__underscores__bars == 3
true    self.__namespace__ == 4 && self.__if__ == 5
true    self.namespace == 4
true    self.labels.app == 'web' && self.labels['a.b/c'] == 'd'
true    self.labels.x__dot__y == 'z'
false   has(self.labels.a__dot__b__slash__c)
fails   self.labels['tier'] == ''
false   has(self.labels.tier) || 'tier' in self.labels
true    self.labels == {'app': 'web', 'a.b/c': 'd', 'x__dot__y': 'z'}
true    self.share.size() == 3 && int(self.port) == 80 && string(self.port) == '80'
true    type(self.share) == int ? self.share > 0 : int(self.share.replace('%', '')) <= 100
true    self.share < 100 || self.share == '50%'
true    self.port + 1 == 81
fails   isQuantity(self.port)
true    self.tags + ['c'] == ['c', 'a', 'b']
false   self.tags.filter(t, true) == ['a', 'b']
true    self.tags == ['a', 'a']
true    self.shelves[0][1] == self.shelves[1][0] && self.shelves[0][0] != self.shelves[2][0]
# Lists and maps
fails   self.numbers[3] == 0
fails   self.numbers[self.zero - 1] == 2
fails   self.numbers[dyn(1.0)] == 1
true    2 in self.numbers && !(4 in self.numbers) && size(self.labels) == 3
true    {1: 'a', 2: 'b'}[2] == 'b' && {true: 1,}[true] == 1 && [1,] == [1]
true    {'a': 1, 'a': 2}['a'] == 2
true    self.numbers.filter(n, n > 1) == [3, 2]
true    self.numbers.map(n, n > 1, n * 2) == [6, 4]
false   self.numbers.exists_one(n, n > 1)
true    self.labels.all(k, k.size() > 2) && self.labels.filter(k, k == 'app') == ['app']
true    self.none.all(n, false) && !self.none.exists(n, true)
true    self.numbers.all(n, self.tags.all(n, n.size() == 1))
true    self.numbers.all(i, n, self.numbers[i] == n)
true    self.labels.exists(k, v, k == 'app' && v == 'web')
true    self.numbers.existsOne(i, n, n > i + 1)
true    self.numbers.exists_one(i, n, n > i + 1)
true    self.numbers.transformList(i, n, i > 0, i * n) == [1, 4]
true    self.numbers.transformMap(i, n, n + 1) == {0: 4, 1: 2, 2: 3}
true    self.labels.transformMapEntry(k, v, {v: k}).web == 'app'
fails   self.labels.transformMapEntry(k, v, {'same': k}).size() == 1
false   self.numbers.isSorted()
true    [1, 1, 2].isSorted() && !self.tags.isSorted() && self.none.isSorted()
true    self.numbers.sum() == 6 && self.doubles.sum() == 3.5 && self.none.sum() == 0
true    self.noDoubles.sum() + 1.0 == 1.0
true    self.noDoubles.sum() < 1.0
fails   [self.huge, 1].sum() > 0
true    [self.wait, self.wait].sum() == duration('3h')
true    self.numbers.min() == 1 && self.tags.max() == 'b'
fails   self.none.min() == 0
true    [1, 2, 1].indexOf(1) == 0 && [1, 2, 1].lastIndexOf(1) == 2 && self.tags.indexOf('z') == -1
true    sets.contains(self.numbers, [1, 1, 3]) && sets.contains(self.none, [])
false   sets.contains(self.numbers, [4])
true    sets.equivalent(self.numbers, [1, 2, 3, 3]) && !sets.equivalent(self.numbers, [1])
true    sets.intersects(self.tags, ['c', 'a']) && !sets.intersects(self.tags, [])
invalid cel.bind(n, self.count + 1, n * n == 16)
invalid math.greatest(1, 2) == 2
true    self.none.map(n, self.wait).sum() < self.wait
true    self.doubles.max() == 2.5 && [self.day, self.at].min() == self.at
true    self.labels.transformList(k, v, v).exists(v, v == 'z')
# Optionals
true    self.?unset.orValue('x') == 'x' && self.?name.orValue('x') == 'Glazed-Pot'
fails   self.?unset.value() == ''
true    self.?unset.or(self.?name).hasValue()
true    self.?name.orValue(self.unset) != ''
true    optional.of(1).hasValue() && !optional.none().hasValue()
false   self.labels[?'tier'].hasValue() || self.numbers[?3].hasValue()
true    self.?labels.tier.orValue('x') == 'x' && self.?labels['app'].value() == 'web'
false   self.?numbers[7].hasValue()
true    has(self.?labels.app) && !has(self.?labels.tier)
true    self.?count.optMap(n, n + 1).value() == 4 && !self.?unset.optMap(s, s.size()).hasValue()
true    self.?labels.optFlatMap(l, l[?'app']).value() == 'web'
true    [?self.?unset, ?self.?name] == ['Glazed-Pot'] && {?'a': self.?unset}.size() == 0
false   optional.ofNonZeroValue(self.empty).hasValue()
true    optional.ofNonZeroValue(self.count).hasValue()
true    self.numbers.first().value() == 3 && !self.none.last().hasValue()
true    optional.unwrap([self.?unset, self.?name]).size() == 1 && [self.?unset].unwrapOpt() == []
# Text
true    size(self.word) == 5 && self.word.charAt(2) == 'ö' && self.word.charAt(5) == ''
fails   self.word.charAt(6) == ''
true    self.word.indexOf('e') == 4 && self.word.substring(2, 4) == 'öß' && self.word.substring(5) == ''
fails   self.word.substring(3, 2) == ''
fails   self.word.substring(6) == ''
true    self.word.upperAscii() == 'GRößE' && self.name.lowerAscii() == 'glazed-pot'
true    'banana'.indexOf('an', 2) == 3 && 'banana'.lastIndexOf('an', 2) == 1 && 'banana'.lastIndexOf('an') == 3
true    self.word.indexOf('') == 0 && self.word.lastIndexOf('') == 5
true    self.word.indexOf('e', 5) == -1
true    self.word.indexOf('e', 9) == -1
true    self.word.indexOf('', 9) == 9
fails   self.word.indexOf('e', -1) == 4
true    self.word.lastIndexOf('e', 5) == -1
true    self.empty.indexOf('a') == -1 && self.empty.lastIndexOf('a') == -1
true    'banana'.replace('a', 'o') == 'bonono' && 'banana'.replace('a', 'o', 1) == 'bonana' && 'ab'.replace('', '-') == '-a-b-'
true    'a,b,c'.split(',', 2) == ['a', 'b,c'] && 'a,b'.split(',', 0) == [] && 'a,b'.split(',', -1) == ['a', 'b']
true    self.empty.split(',') == [''] && 'abc'.split('') == ['a', 'b', 'c'] && 'abc'.split('', 2) == ['a', 'bc']
true    ' \t a\u00a0\n'.trim() == 'a'
true    self.tags.join() == 'ba' && self.tags.join('-') == 'b-a'
true    self.name.startsWith('Gl') && self.name.endsWith('ot') && self.name.contains('-')
false   'a' < 'B'
true    r'\n' == '\\n' && '''it's''' == "it's" && '\x41\101\u0041' == 'AAA'
true    strings.quote('a"\n') == '"a\\"\\n"'
invalid 'abc'.reverse() == 'cba'
true    '%s has %d%%'.format([self.name, self.count]) == 'Glazed-Pot has 3%'
true    '%.2f %f'.format([1.005, self.ratio]) == '1.00 2.000000'
true    '%.1f'.format([1234567.25]) == '1,234,567.2'
invalid '%f'.format([self.count]) == '3.000000'
true    '%x %X %o %b %x'.format([255, 255, 8, 5, 'hi']) == 'ff FF 10 101 6869'
true    '%s'.format([self.tags]) == '["b", "a"]'
true    '%s'.format([{'b': 1.5, 'a': 2.0}]) == '{"a":2.000000, "b":1.500000}'
true    '%s %s %s %s'.format([self.ratio, true, self.wait, null]) == '2 true 5400s null'
true    '%e'.format([1234.5]) == '1.234500×10⁰³'
true    '%.2e'.format([0.05]) == '5.000000×10⁻⁰²'
true    '%s'.format([1e6]) == '1e+06'
true    '%s'.format([self.at]) == '2024-02-29T23:30:15.25+02:00'
true    '%d'.format([1234567]) == '1234567'
# Regular expressions
true    self.name.matches('ed-P') && !self.name.matches('^ed') && matches(self.name, '(?i)^GLAZED')
false   self.word.matches(r'^\w+$')
true    self.word.matches(r'^\pL+$') && self.word.matches(r'^\p{^Greek}{5}$') && self.word.matches(r'^\p{Latin}+$')
false   '٣'.matches(r'\d') || '\u00a0'.matches(r'\s') || '\v'.matches(r'\s')
true    self.word.matches(r'gr\b') && 'ab'.matches(r'a\Bb')
true    'a.b'.matches(r'^\Qa.b\E$') && !'axb'.matches(r'\Qa.b')
true    'a{,2}'.matches('^a{,2}$') && '{x}'.matches('^{x}$') && 'a{01}'.matches('^a{01}$') && 'aa'.matches('^a{1,2}$')
true    '[&~'.matches('^[[&&~~]+$') && ']'.matches('[]]') && 'a'.matches('[^]]')
true    '-.'.matches(r'^[\w-.]+$') && ','.matches('[+--]') && '-'.matches('[a-c-e]') && !'d'.matches('[a-c-e]')
true    '<a>'.matches(r'^\<a\>$') && '/_ '.matches(r'\/\_\ ')
true    'A\n'.matches(r'\101\012') && 'A'.matches(r'\x41') && 'A'.matches(r'[\x{41}]')
true    'a1'.matches('^[[:alpha:]][[:^alpha:]]$') && 'ö'.matches(r'[^\d\s]') && 'ö'.matches(r'[\W]')
true    'ab'.matches('(?P<1>a)(?<n>b)') && 'a'.matches(r'\Aa\z')
false   'a\n'.matches('^a$')
true    'a'.matches('^*a') && 'a'.matches('(|a)') && 'a'.matches('(?:)a')
fails   self.name.matches(self.bracket)
true    self.name.find('[a-z]+') == 'lazed' && self.name.find('[0-9]') == ''
true    'a1b22'.findAll('[0-9]+') == ['1', '22'] && 'a1b22'.findAll('[0-9]', 2) == ['1', '2'] && 'a1'.findAll('1', 0) == []
true    'baac'.findAll('a*') == ['', 'aa', '']
true    'a b#'.matches('^a b#$') && 'a\nb'.matches('(?s)a.b') && 'a\nb'.matches('(?m)^b$')
true    'Ö'.matches('(?i)ö') && 'K'.matches(r'(?i)^[^\W\d]$') && 'a'.matches(r'\p{Any}')
true    'a-'.matches('^[a-]+$') && '^'.matches('[a^]') && ':'.matches('[:a]') && '\\'.matches(r'[\\]')
true    self.name.matches(r'^[\p{L}\p{N}-]{1,63}$')
# Times
true    self.at < self.day && self.day == timestamp('2024-03-01T00:00:00Z')
true    self.at == timestamp('2024-02-29T21:30:15.250Z')
true    self.day - self.at == duration('2h29m44.75s')
true    self.at + self.wait > self.at && self.wait + self.day - self.wait == self.day
true    self.age == duration('408h')
true    self.at.getHours() == 21
true    self.at.getHours('+05:30') == 3 && self.at.getMinutes('-00:30') == 0 && self.at.getHours('UTC') == 21
true    self.at.getFullYear() == 2024 && self.at.getMonth() == 1 && self.at.getDate() == 29 && self.at.getDayOfMonth() == 28
true    self.at.getDayOfWeek() == 4 && self.at.getDayOfYear() == 59 && self.at.getSeconds() == 15 && self.at.getMilliseconds() == 250
true    self.wait.getHours() == 1 && self.wait.getMinutes() == 90 && self.wait.getSeconds() == 5400
true    duration('1.5s').getMilliseconds() == 1500
true    string(self.at) == '2024-02-29T23:30:15.25+02:00'
true    string(duration('-1m0.5s')) == '-60.5s'
true    int(self.day) == 1709251200 && timestamp(0) == timestamp('1970-01-01T00:00:00Z')
true    int(self.wait) == 5400000000000
true    timestamp('1969-12-31T23:59:59Z').getDayOfYear() == 364
true    duration('0') == duration('0s') && duration('.5h') == duration('30m') && duration('1µs') == duration('1000ns')
fails   duration('1d' + self.empty) > self.wait
fails   duration('5' + self.empty) > self.wait
fails   duration('9999999h' + self.empty) > self.wait
invalid -self.wait < self.wait
fails   timestamp('2023-02-29T00:00:00Z' + self.empty) < self.at
fails   timestamp('2023-02-28' + self.empty) < self.at
fails   timestamp('2023-02-28t00:00:00z' + self.empty) < self.at
fails   timestamp('9999-12-31T23:00:00Z') + self.wait > self.at
fails   self.at - timestamp('0001-01-01T00:00:00Z') > self.wait
# Quantities
true    quantity('1Gi').isGreaterThan(quantity('1G')) && quantity('999m').isLessThan(quantity('1'))
true    quantity('1k') == quantity('1e3') && quantity('0.5').compareTo(quantity('500m')) == 0
fails   quantity(self.name).isInteger()
false   isQuantity('1K') || isQuantity('1 Gi') || isQuantity(' 1') || isQuantity('') || isQuantity('1GB') || isQuantity('1e')
true    isQuantity('+1.') && isQuantity('.5Ki') && isQuantity('1E') && isQuantity('1E-3') && isQuantity('5n')
true    isQuantity('Gi')
true    isQuantity('.')
true    isQuantity('-')
false   quantity('1000m').isInteger()
false   quantity('1.0').isInteger()
false   quantity('1.5Gi').isInteger()
true    quantity('1.5k').asInteger() == 1500 && quantity('2Gi').asInteger() == 2147483648
false   quantity('100Ti').isInteger()
true    quantity('10Ti').isInteger()
false   quantity('1Pi').isInteger()
false   quantity('10E').isInteger()
true    quantity('123456789012345677').asInteger() == 123456789012345677
fails   quantity('500m').asInteger() == 0
false   quantity('500m').add(quantity('500m')).isInteger()
true    quantity('1k').add(5).sub(quantity('2')).sub(1).asInteger() == 1002
true    quantity('250m').asApproximateFloat() == 0.25
true    sign(quantity('-1')) == -1
true    quantity('0.1n') == quantity('1n')
true    quantity('9Ei') == quantity('10Ei')
false   isQuantity('+-1') || isQuantity('1.2.3') || isQuantity('1ki')
true    isQuantity('e3')
true    quantity('1e3').isInteger() && !quantity('10e-1').isInteger()
false   quantity('1.5').sub(quantity('1.5')).isInteger()
# URLs
true    isURL('https://example.com') && isURL('/a/b') && isURL('mailto:a@example.com') && isURL('*') && isURL('http://')
false   isURL('example.com') || isURL('') || isURL('../a') || isURL('://a') || isURL('1a://b')
false   isURL('http://a b/') || isURL('http://a:x/') || isURL('http://a/%zz') || isURL('http://[::1') || isURL('http://a/\n')
true    isURL('http://a/b c') && isURL('http://a/?%zz') && isURL('http://ö.example') && isURL('http://a:/')
false   isURL('http://a#b')
false   isURL('http://%41/')
false   isURL('http://[nonsense]/')
true    isURL('http://a:1:2/')
false   isURL('http://u s@a/')
fails   url(self.name).getHost() == ''
true    url('HTTPS://u:p@Example.com:8443/a').getScheme() == 'https' && url('https://u:p@Example.com:8443/a').getHost() == 'Example.com:8443'
true    url('http://[::1]:80/').getHostname() == '::1' && url('http://[::1]:80/').getPort() == '80' && url('http://[::1]/').getPort() == ''
true    url('/a').getScheme() == '' && url('//a/b').getHost() == 'a' && url('mailto:a@b').getEscapedPath() == ''
true    url('http://a/b c/ö').getEscapedPath() == '/b%20c/%C3%B6' && url('http://a/b%2Fc#d').getEscapedPath() == '/b%2Fc'
true    url('http://a').getEscapedPath() == '' && url('http://a').getQuery() == {}
true    url('http://a/?k=1&k=2+3&e&x=%41&y;z#f').getQuery() == {'k': ['1', '2 3'], 'e': [''], 'x': ['A']}
true    url('http://a/b') == url('http://a/b') && url('http://a/b') != url('http://a/c')
true    isURL('http://[fe80::1%25eth0]:80/')
false   isURL('http://[1.2.3.4]/')
true    isURL('http://[::ffff:1.2.3.4]/')
false   isURL('http://a[b]/')
true    isURL('oci://r.example/a:1@sha256:0') && isURL('file:///a') && !isURL('git@example.com:a/b')
# Addresses
true    isIP('10.0.0.1') && isIP('::1') && isIP('2001:DB8::1') && isIP('::1.2.3.4')
false   isIP('010.0.0.1') || isIP('10.0.0') || isIP('::ffff:1.2.3.4') || isIP('::ffff:102:304') || isIP('fe80::1%eth0') || isIP('10.0.0.1/8')
fails   ip(self.name).family() == 4
true    ip('10.0.0.1').family() == 4 && ip('::').family() == 6 && ip('::').isUnspecified() && ip('127.9.0.1').isLoopback()
true    ip.isCanonical('2001:db8::1') && !ip.isCanonical('2001:DB8::1') && !ip.isCanonical('2001:db8:0:0:0:0:0:1')
fails   ip.isCanonical(self.name)
true    ip('169.254.1.1').isLinkLocalUnicast() && ip('fe80::1').isLinkLocalUnicast() && ip('224.0.0.9').isLinkLocalMulticast() && ip('ff02::1').isLinkLocalMulticast()
true    ip('10.0.0.1').isGlobalUnicast() && !ip('255.255.255.255').isGlobalUnicast() && !ip('ff00::1').isGlobalUnicast()
true    string(ip('2001:DB8:0::1')) == '2001:db8::1' && ip('::1') == ip('0::1')
true    isCIDR('10.0.0.0/8') && isCIDR('10.0.0.1/8') && isCIDR('::/0')
false   isCIDR('10.0.0.0') || isCIDR('10.0.0.0/33') || isCIDR('10.0.0.0/08') || isCIDR('10.0.0.0/+8') || isCIDR('::ffff:1.2.3.4/120')
true    cidr('10.0.0.0/8').containsIP('10.1.2.3') && !cidr('10.0.0.0/8').containsIP(ip('11.0.0.0')) && !cidr('::/0').containsIP('10.0.0.1')
fails   cidr('10.0.0.0/8').containsIP(self.name)
true    cidr('10.0.0.1/8').containsCIDR('10.1.0.0/16') && !cidr('10.0.0.0/16').containsCIDR(cidr('10.0.0.0/8'))
true    cidr('10.0.0.1/8').ip() == ip('10.0.0.1') && cidr('10.0.0.1/8').prefixLength() == 8
false   cidr('10.0.0.1/8') == cidr('10.0.0.1/8').masked()
true    string(cidr('10.0.0.1/8').masked()) == '10.0.0.0/8'
# Versions
true    isSemver('1.2.3') && isSemver('1.2.3-rc.1+build.007') && isSemver('1.0.0-a-b')
false   isSemver('v1.2.3') || isSemver('1.2') || isSemver('01.2.3') || isSemver('1.2.3-01') || isSemver('1.2.3-') || isSemver('1.2.3+')
true    isSemver('v1', true) && semver('v01.02', true) == semver('1.2.0') && semver('1.2.00-a', true) == semver('1.2.0-a')
false   isSemver('1.2-rc', true) || isSemver('', true) || isSemver(' 1.2.3', true)
fails   semver(self.name).major() == 1
true    semver('1.2.3').major() == 1 && semver('1.2.3').minor() == 2 && semver('1.2.3').patch() == 3
true    semver('1.10.0').isGreaterThan(semver('1.9.0')) && semver('1.0.0-rc.1').isLessThan(semver('1.0.0'))
true    semver('1.0.0-2').compareTo(semver('1.0.0-10')) == -1 && semver('1.0.0-a').compareTo(semver('1.0.0-9')) == 1
true    semver('1.0.0+a') == semver('1.0.0+b')
# Named formats
false   format.dns1123Label().validate('a-1').hasValue()
true    format.dns1123Label().validate(self.name).value().size() == 1
true    !format.dns1123Subdomain().validate('a.b').hasValue() && format.dns1035Label().validate('1a').hasValue()
false   format.dns1123LabelPrefix().validate('a-').hasValue() || format.dns1123SubdomainPrefix().validate('a.b-').hasValue()
true    format.dns1035LabelPrefix().validate('-').hasValue()
false   format.dns1123LabelPrefix().validate('a_-').hasValue()
false   format.qualifiedName().validate('a.b/C_d').hasValue() || format.labelValue().validate('').hasValue()
true    format.qualifiedName().validate('a/b/c').hasValue() && format.labelValue().validate('a b').hasValue()
false   format.uri().validate('https://a/b').hasValue() || !format.uri().validate('a').hasValue()
false   format.uuid().validate('123e4567-E89B-12d3-a456-426614174000').hasValue() || format.uuid().validate('123e4567e89b12d3a456426614174000').hasValue()
true    format.uuid().validate('123e4567').hasValue()
false   format.byte().validate('aGk=').hasValue() || !format.byte().validate('aGk').hasValue()
true    format.byte().validate('').hasValue()
false   format.date().validate('2024-02-29').hasValue() || !format.date().validate('2023-02-29').hasValue()
false   format.datetime().validate('2024-02-29t10:00:00z').hasValue() || !format.datetime().validate('2024-02-29T10:00:00').hasValue()
true    format.named('uuid').hasValue() && !format.named('colour').hasValue()
false   format.named('labelValue').value().validate('a').hasValue()
"##;
