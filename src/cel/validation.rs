//! Runs the rules of one value, and words what comes of them.

use serde_json::Value as Json;

use super::eval::Evaluator;
use super::meter::{Fault, Outcome, STEPS_PER_DOCUMENT, STEPS_PER_RULE};
use super::reads::{Reads, path_of};
use super::syntax::{Expr, LoopKind, Program};
use super::value::Value;
use super::walk::masked;
use super::{FAILED, NOT_RUN, Programs, TRANSITION, typed};
use crate::finding::{Finding, Rule};
use crate::formats::grouped;
use crate::yaml::{Path, Segment};

/// The server falls back on `message` when an expression gives more.
const LONGEST_MESSAGE: usize = 5 * 1024;
const LONGEST_QUOTE: usize = 200;
const MOST_RELATED: usize = 4;
/// What a finding costs, so that their number is bounded too.
const FINDING_STEPS: usize = 500;

pub struct Place<'a> {
    pub path: &'a Path,
    pub schema: &'a Json,
    pub value: &'a Json,
    pub old: Option<&'a Json>,
    pub is_secret: bool,
}

pub struct Runner<'a> {
    pub programs: &'a mut Programs,
    /// What the document has left.
    pub steps: usize,
    pub findings: Vec<Finding>,
}

/// One rule on one value, as part of a create or of an update.
struct Trial<'a> {
    rule: &'a Json,
    program: &'a Program,
    place: &'a Place<'a>,
    is_update: bool,
}

impl Runner<'_> {
    pub fn run(&mut self, rules: &[Json], place: &Place) {
        let this = typed::value(place.schema, place.value);
        let old = place.old.map(|old| typed::value(place.schema, old));
        for rule in rules {
            if let Some(finding) = self.judge(rule, place, &this, old.as_ref()) {
                self.steps = self.steps.saturating_sub(FINDING_STEPS + source(rule).len());
                self.findings.push(finding);
            }
            if self.steps == 0 {
                let limit = grouped(STEPS_PER_DOCUMENT as u64);
                let message = format!("Not checked from here on: the CRD's rules take more than {limit} steps in all.");
                return self.findings.push(NOT_RUN.at(place.path.clone(), message));
            }
        }
    }

    fn judge(&mut self, rule: &Json, place: &Place, this: &Value, old: Option<&Value>) -> Option<Finding> {
        let program = match self.programs.compiled.get(source(rule)) {
            Ok(program) => program,
            Err(reason) => return Some(not_run(rule, place, &reason)),
        };
        // Nothing tells whether the object exists, so a rule that speaks of both cases is tried on both.
        let on_create = (!program.is_transition || rule["optionalOldSelf"] == true).then_some(None);
        let on_update = old.filter(|_| program.is_transition).map(Some);
        on_create.into_iter().chain(on_update).find_map(|old| {
            let trial = Trial { rule, program: &program, place, is_update: old.is_some() };
            let (outcome, culprit) = self.evaluate(&program, rule, this.clone(), old.cloned());
            match outcome.and_then(|verdict| verdict.as_bool()) {
                Ok(true) => None,
                // The document's own note follows.
                Err(Fault::Exhausted) if self.steps == 0 => None,
                verdict => Some(self.explain(&trial, verdict.err(), culprit)),
            }
        })
    }

    fn evaluate(
        &mut self,
        program: &Program,
        rule: &Json,
        this: Value,
        old: Option<Value>,
    ) -> (Outcome, Option<usize>) {
        let old = if rule["optionalOldSelf"] == true { Some(Value::optional(old)) } else { old };
        let variables = [("self", this)].into_iter().chain(old.map(|old| ("oldSelf", old))).collect();
        let steps = self.steps.min(STEPS_PER_RULE);
        let mut evaluator = Evaluator::new(variables, steps, &mut self.programs.patterns);
        let outcome = evaluator.eval(&program.root);
        self.steps -= steps - evaluator.tools.meter.left;
        (outcome, evaluator.culprit)
    }

    fn explain(&mut self, trial: &Trial, fault: Option<Fault>, culprit: Option<usize>) -> Finding {
        let Trial { rule, place, .. } = *trial;
        let reads = Reads::of(&trial.program.root, place.schema, place.path.is_empty());
        if let Some(name) = &reads.undeclared {
            return not_run(rule, place, &format!("it reads `{name}`, which the schema does not have"));
        }
        let reason = match fault {
            None => return self.failure(trial, &reads, culprit),
            Some(Fault::Refused(reason)) => reason,
            Some(Fault::Mismatch) if reads.is_dynamic => "a value is not of the type that it expects".into(),
            Some(Fault::Mismatch) => return not_run(rule, place, "Formwork has no such operation for these types"),
            Some(Fault::Unsupported(reason)) => return not_run(rule, place, &reason),
            Some(Fault::Exhausted) => {
                return not_run(rule, place, &format!("it takes more than {} steps", grouped(STEPS_PER_RULE as u64)));
            }
        };
        let hint = match message(rule) {
            Some(message) => format!("The rule says: {message}"),
            None => format!("The rule is {}.", quoted(rule)),
        };
        let message = format!("A rule of the CRD fails, because {reason}.");
        trial.kind().at(trial.below(&fitting(&reads, place.value)), message).hint(hint)
    }

    fn failure(&mut self, trial: &Trial, reads: &Reads, culprit: Option<usize>) -> Finding {
        let Trial { rule, place, .. } = *trial;
        let item = match &trial.program.root {
            Expr::Loop(each) if each.kind == LoopKind::All => path_of(&each.range).zip(culprit),
            _ => None,
        };
        let named = rule["fieldPath"].as_str().and_then(field_path);
        let inner = named.or(item.map(|(list, index)| list.join(index))).unwrap_or_else(|| fitting(reads, place.value));
        let message = self.computed_message(trial).or_else(|| message(rule).map(Into::into));
        let message = message.unwrap_or_else(|| format!("This breaks the CRD's rule {}.", quoted(rule)));
        let mut finding = trial.kind().at(trial.below(&inner), message);
        if trial.is_update {
            finding = finding
                .hint("The cluster refuses this change if the object exists as it was when the file was opened.");
        }
        let others = reads.paths.iter().filter(|path| !inner.starts_with(path) && is_set(place.value, path));
        others.take(MOST_RELATED).fold(finding, |finding, path| finding.related("Read by the rule", trial.below(path)))
    }

    /// Evaluated on masked values, so that no expression can bring a secret into the message.
    fn computed_message(&mut self, trial: &Trial) -> Option<String> {
        let program = self.programs.compiled.get(trial.rule["messageExpression"].as_str()?).ok()?;
        let place = trial.place;
        let shown = |value| typed::value(place.schema, &masked(value, place.is_secret));
        let (this, old) = (shown(place.value), place.old.filter(|_| trial.is_update).map(shown));
        self.steps = self.steps.saturating_sub(this.weight());
        let (Ok(Value::Text(message)), _) = self.evaluate(&program, trial.rule, this, old) else { return None };
        let message = message.trim();
        (!message.is_empty() && message.len() <= LONGEST_MESSAGE && !message.contains('\n')).then(|| message.into())
    }
}

impl Trial<'_> {
    fn kind(&self) -> &'static Rule {
        if self.is_update { &TRANSITION } else { &FAILED }
    }

    fn below(&self, inner: &Path) -> Path {
        self.place.path.iter().chain(inner.iter()).cloned().collect()
    }
}

fn source(rule: &Json) -> &str {
    rule["rule"].as_str().unwrap_or_default()
}

fn message(rule: &Json) -> Option<&str> {
    rule["message"].as_str().map(str::trim).filter(|message| !message.is_empty())
}

fn quoted(rule: &Json) -> String {
    let line = source(rule).split_whitespace().collect::<Vec<_>>().join(" ").replace('`', "'");
    match line.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("`{}…`", &line[..end]),
        None => format!("`{line}`"),
    }
}

fn not_run(rule: &Json, place: &Place, reason: &str) -> Finding {
    NOT_RUN
        .at(place.path.clone(), format!("Not checked: the CRD's rule {} cannot be run here: {reason}.", quoted(rule)))
}

fn is_set(value: &Json, path: &[Segment]) -> bool {
    path.iter().try_fold(value, |value, segment| value.get(segment.as_key()?)).is_some()
}

/// The deepest value that is set and holds all that the rule reads.
fn fitting(reads: &Reads, value: &Json) -> Path {
    let Some(first) = reads.paths.first() else { return Path::ROOT };
    let fits = |prefix: &[Segment]| reads.paths.iter().all(|path| path.starts_with(prefix)) && is_set(value, prefix);
    first.prefix((0..=first.len()).rfind(|length| fits(&first[..*length])).unwrap_or(0))
}

/// `.limits['example.com/gpu']`
fn field_path(mut rest: &str) -> Option<Path> {
    let mut path = Path::ROOT;
    while !rest.is_empty() {
        let key;
        (key, rest) = match rest.strip_prefix("['") {
            Some(quoted) => quoted.split_once("']")?,
            None => {
                rest.strip_prefix('.').map(|plain| plain.split_at(plain.find(['.', '[']).unwrap_or(plain.len())))?
            }
        };
        path.push(&*key.replace(r"\'", "'").replace(r"\\", r"\"));
    }
    (!path.is_empty()).then_some(path)
}
