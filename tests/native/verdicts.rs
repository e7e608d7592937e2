//! Objects whose fate on a real API server is recorded in `server-verdicts.txt`. `consumers` holds the record to it.

use formwork::finding::Severity;

use crate::session::Session;

/// Each verdict with its object.
pub fn recorded() -> Vec<(&'static str, String)> {
    let mut object = "";
    let lines = include_str!("../fixtures/server-verdicts.txt").lines().filter_map(|line| line.split_once(' '));
    let case = |(verdict, text): (&'static str, &'static str)| {
        if verdict == ">" {
            object = text;
        }
        (!["#", ">"].contains(&verdict)).then(|| (verdict, object.replace('$', text.trim()) + "\n"))
    };
    lines.filter_map(case).collect()
}

#[test]
fn an_error_means_refused_and_a_dropped_field_is_told() {
    let disagreement = |(expected, text): (&str, String)| {
        let findings = Session::new(&text).findings();
        let verdict = match () {
            _ if findings.iter().any(|finding| finding.severity == Severity::Error) => "refuses",
            _ if findings.iter().any(|finding| finding.rule.starts_with("dropped-")) => "drops",
            _ => "accepts",
        };
        let messages: Vec<_> = findings.iter().map(|finding| &finding.message).collect();
        (verdict != expected).then(|| format!("{expected}, not {verdict}: {messages:?} in {text}"))
    };
    assert!(recorded().len() > 80);
    assert_eq!(recorded().into_iter().filter_map(disagreement).collect::<String>(), "");
}

#[test]
fn a_wrong_expression_is_told_what_is_wrong() {
    let said = |part: &str| {
        let (_, text) = recorded().into_iter().find(|(_, text)| text.contains(part)).unwrap();
        let [finding] = Session::new(&text).findings().try_into().unwrap();
        format!("{} {}", finding.message, finding.hint.unwrap())
    };
    assert_eq!(said("startswith"), "There is no function `startswith` here. Did you mean `startsWith`?");
    assert_eq!(said("objekt"), "`objekt` is not defined here. Did you mean `object`?");
    for (part, told) in [
        (" and true", "`and` is not expected where it stands."),
        ("replicas = 1", "`=` is no operator, but `==` is."),
        ("\"(object.spec", "it ends too soon"),
        ("kind == 'a\"}", "a quote is not closed."),
        ("matches('^a", r"`\.` is no escape. Write `\\.`"),
        ("# always", "a comment starts with `//`."),
        ("orValue() ", "`orValue` takes one argument."),
        ("has(object.metadata.labels[", "write `'b' in a`"),
        ("math.abs", "no function `math.abs`"),
        ("params.most", "with a `paramKind`"),
        ("variables.c", "only those above it"),
        ("\"object.spec.hostNetwork", "add `== true`."),
    ] {
        assert!(said(part).contains(told), "{}", said(part));
    }
}

#[test]
fn with_its_warning_silenced_a_gated_field_is_checked_as_any_other() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers: [{name: a, image: a}]\n  \
               volumes: [{name: Bad, image: {}}]\n";
    let severities =
        |text: &str| Session::new(text).findings().iter().map(|finding| finding.severity).collect::<Vec<_>>();
    assert_eq!(severities(pod), [Severity::Warning; 2]);
    assert_eq!(
        severities(&pod.replace("  volumes", "  # formwork: ignore dropped-field\n  volumes")),
        [Severity::Error]
    );
}
