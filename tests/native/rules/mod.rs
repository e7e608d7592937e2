//! Every rule of every kind, with a value that breaks it and a near miss that does not.

mod five_kinds;
mod kubernetes;
mod objects;
mod references;

use std::collections::BTreeSet;

use formwork::form::Command;
use formwork::yaml::{Edit, Source};

use crate::session::Session;

/// Lines of `rule | pointer | wrong | right`, on a document that has no findings. Values are YAML,
/// and `-` removes. Rules about a change see `text` as the file that was opened.
pub struct Table {
    pub text: String,
    pub beside: &'static str,
    pub rows: &'static str,
}

fn with(table: &Table, pointer: &str, value: &str) -> Session {
    let mut session = Session::new(&table.text).beside("beside.yaml", table.beside);
    let edit = |path| match value {
        "-" => Edit::remove(&path),
        _ => Edit::set(&path, Source::new(format!("v: {value}")).document(0).unwrap().to_json()["v"].clone()),
    };
    let path = session.path(pointer);
    if value != "-" || session.workspace.file(session.id.file).unwrap().last_good(0).unwrap().get(&path).is_some() {
        session.perform(pointer, |path| Command::Apply(vec![edit(path)]));
    }
    session
}

#[test]
fn each_rule_fires_on_its_mistake_alone_and_its_fix_mends_it() {
    let (mut covered, mut faults) = (BTreeSet::new(), Vec::new());
    for table in
        [five_kinds::tables, kubernetes::tables, objects::tables, references::tables].iter().flat_map(|tables| tables())
    {
        assert_eq!(Session::new(&table.text).beside("beside.yaml", table.beside).marks(), [""; 0], "{}", table.text);
        for row in table.rows.lines().map(str::trim).filter(|row| !row.is_empty()) {
            let [rule, pointer, wrong, right] = row.split(" | ").collect::<Vec<_>>()[..] else { panic!("{row}") };
            covered.insert(rule);
            let mut session = with(&table, pointer, wrong);
            match session.findings().iter().find(|finding| finding.rule == rule) {
                Some(finding) if finding.hint.is_none() => faults.push(format!("{row}: no hint")),
                Some(finding) if finding.fix.is_some() => session.fix(finding),
                Some(_) => {}
                None => faults.push(format!("{row}: only {:?}", session.marks())),
            }
            let near_miss = with(&table, pointer, right).findings();
            faults.extend(
                near_miss
                    .iter()
                    .filter(|finding| finding.rule == rule)
                    .map(|finding| format!("{row}: still {}", finding.message)),
            );
        }
    }
    let rules = formwork::kinds::RULES.iter().flat_map(|(_, lists)| lists.iter().copied().flatten());
    faults.extend(rules.filter(|rule| !covered.contains(rule.id)).map(|rule| format!("{} has no row", rule.id)));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn no_two_rules_share_an_id() {
    let mut ids = BTreeSet::new();
    assert!(formwork::check::all_rules().iter().flat_map(|(_, rules)| rules).all(|rule| ids.insert(rule.id)));
}

#[test]
fn the_sample_objects_have_no_findings() {
    for text in objects::documents() {
        assert_eq!(Session::new(&text).marks(), [""; 0], "{text}");
    }
}
