//! The pipeline: what the text is, what the schema says in plain words, and what the kinds know.

mod compile;
mod explain;
mod ignore;
mod keys;
mod leftovers;
mod mistyped;
mod pattern;
mod steps;
mod stored;
mod structure;
mod text;
mod unmatched;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Weak};

use serde_json::{Value, json};

use self::compile::Compiled;
pub use self::steps::OutOfSteps;
use crate::cel;
use crate::finding::{Finding, Rule, Severity, rules};
use crate::form::embedded::masked;
use crate::form::{Form, FormState};
use crate::kinds::{self, Context, role};
use crate::schema::{Catalog, Choice, Flavor, Reason, Schema};
use crate::yaml::{Document, Edit, Node, Path, Source};

rules! {
    UNFINISHED = Warning("unfinished", "The check ends, and within its limits on time and steps.");
    BAD_SCHEMA = Warning("bad-schema", "The schema is one that can be used.");
}

/// For one file. Whoever runs the checker enforces it.
pub const LIMIT_SECONDS: u32 = 10;

pub fn unfinished(cause: &str) -> Finding {
    UNFINISHED.at(Path::ROOT, format!("The check against the schema and rules did not finish: {cause}."))
}

/// Every rule, by the heading under which docs/rules.md lists it.
pub fn all_rules() -> Vec<(&'static str, Vec<&'static Rule>)> {
    let of = |lists: &[&'static [Rule]]| lists.iter().copied().flatten().collect();
    let mut all = vec![
        ("YAML", of(&[text::RULES, leftovers::RULES])),
        ("Schemas", of(&[RULES, unmatched::RULES, explain::RULES, keys::RULES, mistyped::RULES, role::RULES])),
        ("CEL", of(&[cel::RULES])),
    ];
    all.extend(kinds::RULES.iter().map(|(heading, lists)| (*heading, of(lists))));
    all
}

/// One document to check.
pub struct Subject<'a> {
    pub catalog: &'a Catalog,
    pub choice: &'a Choice,
    pub state: &'a FormState,
    pub context: Context<'a>,
}

/// Keeps compiled schemas, and what they said, from one check to the next.
#[derive(Default)]
pub struct Checker {
    compiled: Vec<(Arc<Schema>, Arc<Compiled>)>,
    programs: cel::Programs,
    /// By the document's address, which its weak pointer keeps from being used again.
    known: HashMap<usize, Known>,
}

struct Known {
    document: Weak<Document>,
    schema: Weak<Schema>,
    findings: Vec<Finding>,
}

impl Checker {
    /// `subjects` has one for each of the source's documents. Findings come in the order of the text.
    pub fn check(&mut self, source: &Source, subjects: &[Subject]) -> Vec<Finding> {
        if let Some(note) = text::template(source) {
            return vec![note];
        }
        if self.known.len() > 2 * subjects.first().map_or(0, |subject| subject.context.open.len()) {
            self.known.retain(|_, known| known.document.strong_count() > 0);
        }
        let mut all = Vec::new();
        for (index, (document, subject)) in source.documents().zip(subjects).enumerate() {
            let start = source.range_of(index).start;
            let place = |span: &mut Option<_>, path: &Path, on_key: bool| {
                *span = Some(match span.take() {
                    Some(std::ops::Range { start: from, end }) => start + from..start + end,
                    None => source.locate(index, path, on_key),
                });
            };
            for mut finding in self.document(document, subject) {
                finding.document = index;
                finding.message = masked(&finding.message);
                finding.hint = finding.hint.as_deref().map(masked);
                place(&mut finding.span, &finding.path, finding.is_on_key);
                finding.related.iter_mut().for_each(|related| place(&mut related.span, &related.path, false));
                if !ignore::is_silenced(document, &finding) {
                    all.push(finding);
                }
            }
        }
        all.sort_by_key(|finding| finding.span.as_ref().map(|span| span.start));
        all
    }

    /// Spans are still in the document's own text.
    fn document(&mut self, document: &Arc<Document>, subject: &Subject) -> Vec<Finding> {
        if let Some(error) = text::syntax(document) {
            return vec![error];
        }
        let mut findings = match &subject.choice.schema {
            // A file of nothing but comments is no instance of a schema that merely stands beside it.
            _ if document.is_empty() && subject.choice.reason != Reason::Pick => Vec::new(),
            Some(schema) => self.against(schema, document, subject),
            None if role::is_encrypted(document) => Vec::new(),
            None if document.str_at(&["kind"]) == Some("List") && document.str_at(&["apiVersion"]) == Some("v1") => {
                self.items(document, subject)
            }
            None => unmatched::explain(document, &subject.choice.reason).into_iter().collect(),
        };
        role::excuse_encrypted(document, &mut findings);
        if document.str_at(&["apiVersion"]).is_some() || !subject.context.role.is_whole() {
            role::excuse_placeholders(document, &mut findings);
        }
        findings.extend(text::hazards(document).into_iter().chain(leftovers::server_fields(document)));
        // First, since what else is wrong with such a value follows from that.
        findings.splice(..0, leftovers::blanks(document));
        one_per_mistake(findings)
    }

    /// kubectl applies each item of a List as an object of its own.
    fn items(&mut self, list: &Document, subject: &Subject) -> Vec<Finding> {
        let items = Path::of_keys(&["items"]);
        let mut all = Vec::new();
        for (index, item) in list.get(&items).into_iter().flat_map(Node::items).enumerate() {
            let document = Arc::new(Document::of(&item.to_json()));
            let (choice, context) = (
                subject.catalog.choose(&document, None),
                Context { document: &document, baseline: None, ..subject.context },
            );
            let Some(schema) = &choice.schema else {
                all.extend(unmatched::explain(&document, &choice.reason).map(|finding| (index, finding)));
                continue;
            };
            let subject = Subject { choice: &choice, state: &FormState::default(), context, ..*subject };
            all.extend(self.against(schema, &document, &subject).into_iter().map(|finding| (index, finding)));
        }
        let inside = |(index, finding): (usize, Finding)| {
            let path = items.join(index).iter().chain(finding.path.iter()).cloned().collect();
            Finding { path, fix: None, related: Vec::new(), ..finding }
        };
        all.into_iter().map(inside).collect()
    }

    fn against(&mut self, schema: &Arc<Schema>, document: &Arc<Document>, subject: &Subject) -> Vec<Finding> {
        let context = subject.context;
        // What the schema says of a document then holds until one of the two changes.
        let stands_alone =
            context.role.is_whole() && schema.flavor != Flavor::Deckhand && subject.state.picked_branches().is_empty();
        let known = self.known.get(&Arc::as_ptr(document).addr());
        let mut findings =
            match known.filter(|known| stands_alone && Weak::as_ptr(&known.schema) == Arc::as_ptr(schema)) {
                Some(known) => known.findings.clone(),
                None => self.by_schema(schema, subject),
            };
        if stands_alone {
            let known = Known {
                document: Arc::downgrade(document),
                schema: Arc::downgrade(schema),
                findings: findings.clone(),
            };
            self.known.insert(Arc::as_ptr(document).addr(), known);
        }
        findings.extend(without_consequences(kinds::check(schema, context), &findings));
        if schema.flavor == Flavor::BuiltIn {
            stored::soften_dropped(context.document, &mut findings);
        }
        context.role.excuse(context.document, &mut findings);
        findings
    }

    fn by_schema(&mut self, schema: &Arc<Schema>, &Subject { state, context, .. }: &Subject) -> Vec<Finding> {
        let knowledge = kinds::knowledge(Some(schema), context);
        let form = Form { document: context.document, schema: Some(schema), knowledge: &*knowledge };
        let compiled = self.compiled(schema);
        let prepared = |document: &Document| {
            let mut value = if document.is_empty() { json!({}) } else { document.to_json() };
            context.role.complete(&mut value);
            stored::prepare(schema, &mut value);
            value
        };
        let value = prepared(context.document);
        let mut findings = compiled.validate(form, state, &value);
        findings.extend(structure::check(form, state, &compiled));
        stored::overlook(form, state, schema.flavor, &mut findings);
        keys::drop_echoes(&mut findings);
        kinds::excuse(schema, context, &mut findings);
        if compiled.has_cel && context.role.is_whole() {
            findings.extend(self.cel(schema, context, value, context.baseline.map(prepared), &findings));
        }
        findings
    }

    /// As on the server, rules run only once the value has the types and fields that they count on.
    fn cel(
        &mut self,
        schema: &Schema,
        context: Context,
        mut value: Value,
        mut old: Option<Value>,
        found: &[Finding],
    ) -> Vec<Finding> {
        let blocking =
            [mistyped::TYPE.id, keys::REQUIRED.id, keys::UNKNOWN_FIELD.id, explain::ENUM.id, explain::FORMAT.id];
        if found.iter().any(|finding| blocking.contains(&&*finding.rule)) {
            return Vec::new();
        }
        if schema.flavor == (Flavor::Custom { has_status: true }) {
            for object in [Some(&mut value), old.as_mut()].into_iter().flatten().filter_map(Value::as_object_mut) {
                object.shift_remove("status");
            }
        }
        let mut findings = self.programs.check(schema.json(), &value, old.as_ref());
        findings.retain(|finding| !finding.places().any(|path| role::has_unknown_values(context.document, path)));
        findings
    }

    fn compiled(&mut self, schema: &Arc<Schema>) -> Arc<Compiled> {
        if let Some((_, compiled)) = self.compiled.iter().find(|(known, _)| Arc::ptr_eq(known, schema)) {
            return compiled.clone();
        }
        self.compiled.retain(|(known, _)| Arc::strong_count(known) > 1);
        let compiled = Arc::new(Compiled::new(schema));
        self.compiled.push((schema.clone(), compiled.clone()));
        compiled
    }
}

/// A rule that misses a value, because it is misspelt, mistyped or absent, has nothing to add.
fn without_consequences(mut of_rules: Vec<Finding>, of_schema: &[Finding]) -> Vec<Finding> {
    let (mut unreadable, mut incomplete) = (HashSet::new(), HashSet::new());
    for finding in of_schema {
        if let Some(Edit::Rename { path, key }) = finding.fix.as_ref().and_then(|fix| fix.edits.first()) {
            unreadable.extend([path.clone(), path.parent().join(key.as_str())]);
            incomplete.insert(path.parent());
        } else if [mistyped::TYPE.id, keys::REQUIRED.id, keys::UNKNOWN_FIELD.id].contains(&&*finding.rule) {
            unreadable.insert(finding.path.clone());
        }
    }
    of_rules.retain(|finding| {
        !incomplete.contains(&finding.path)
            && !(0..=finding.path.len()).any(|depth| unreadable.contains(&finding.path[..depth]))
    });
    of_rules
}

/// A value that breaks several rules is told the first of the gravest. Places in the text that a
/// path cannot tell apart, such as duplicates, each keep theirs.
fn one_per_mistake(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_key(|finding| finding.severity);
    let mut told = HashSet::new();
    findings.retain(|finding| {
        let is_distinct = finding.path.is_empty()
            || finding.severity == Severity::Note
            || [text::DUPLICATE_KEY.id, cel::FAILED.id].contains(&&*finding.rule);
        let detail = is_distinct.then(|| (finding.message.clone(), finding.span.clone()));
        told.insert((finding.path.clone(), finding.is_on_key, detail))
    });
    findings
}
