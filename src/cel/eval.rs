//! Evaluates a parsed rule.

use std::collections::BTreeMap;

use super::library::{self, Function, Patterns, Tools};
use super::meter::{Fault, Meter, Outcome, admit, refused};
use super::operators;
use super::syntax::{Element, Expr, Loop, LoopKind, Select};
use super::value::{Key, Value};

/// Both allocate, which takes longer than a plain step.
const MAP_ENTRY_STEPS: usize = 16;
const FAULT_STEPS: usize = 8;

pub struct Evaluator<'a> {
    pub tools: Tools<'a>,
    variables: Vec<(&'a str, Value)>,
    /// The item of a list that made the latest `all` false.
    pub culprit: Option<usize>,
}

impl<'a> Evaluator<'a> {
    pub fn new(variables: Vec<(&'a str, Value)>, steps: usize, patterns: &'a mut Patterns) -> Self {
        Self { tools: Tools { meter: Meter { left: steps }, patterns }, variables, culprit: None }
    }

    pub fn eval(&mut self, expr: &'a Expr) -> Outcome {
        self.tools.meter.spend(1)?;
        match expr {
            Expr::Literal(value) => Ok(value.clone()),
            Expr::Variable(name) => self.variable(name),
            Expr::Select(select) => self.select(select),
            Expr::Has(select) => Ok(field(&self.eval(&select.target)?, select)?.is_some().into()),
            Expr::Index { target, index, is_optional } => self.index(target, index, *is_optional),
            Expr::Call(function, arguments) => self.call(function, arguments),
            Expr::Not(operand) => Ok((!self.test(operand)?).into()),
            Expr::Negate(operand) => operators::negate(&self.eval(operand)?),
            Expr::Binary(operator, operands) => {
                let (left, right) = (self.eval(&operands[0])?, self.eval(&operands[1])?);
                operators::apply(*operator, &left, &right, &mut self.tools.meter)
            }
            Expr::Logic { decider, operands } => {
                let decided = self.decide(*decider, operands.iter(), Self::test)?;
                Ok((decided.is_some() == *decider).into())
            }
            Expr::Conditional(operands) => {
                let branch = if self.test(&operands[0])? { 1 } else { 2 };
                self.eval(&operands[branch])
            }
            Expr::Fallback { unwraps, operands } => match self.eval(&operands[0])? {
                Value::Optional(None) => self.eval(&operands[1]),
                Value::Optional(Some(inner)) if *unwraps => Ok(Value::clone(&inner)),
                present @ Value::Optional(_) => Ok(present),
                _ => Err(Fault::Mismatch),
            },
            Expr::List(elements) => self.list(elements),
            Expr::Map(entries) => self.map(entries),
            Expr::Loop(each) => self.each(each),
        }
    }

    pub fn test(&mut self, expr: &'a Expr) -> Outcome<bool> {
        self.eval(expr)?.as_bool()
    }

    fn variable(&self, name: &str) -> Outcome {
        let bound = self.variables.iter().rfind(|(known, _)| *known == name).map(|(_, value)| value.clone());
        bound
            .or_else(|| library::type_named(name))
            .ok_or_else(|| Fault::Unsupported(format!("`{name}` is not defined")))
    }

    fn select(&mut self, select: &'a Select) -> Outcome {
        let target = self.eval(&select.target)?;
        let found = field(&target, select)?;
        if select.is_optional || matches!(target, Value::Optional(_)) {
            return Ok(Value::optional(found));
        }
        found.ok_or_else(|| refused(format!("it reads `{}`, which is not set", super::typed::unescape(&select.name))))
    }

    fn index(&mut self, target: &'a Expr, index: &'a Expr, is_optional: bool) -> Outcome {
        let (target, key) = (self.eval(target)?, self.eval(index)?);
        self.tools.meter.spend(key.weight())?;
        let found = operators::item(&target, &key)?;
        if is_optional || matches!(target, Value::Optional(_)) {
            return Ok(Value::optional(found));
        }
        found.ok_or_else(|| match (index, target) {
            (Expr::Literal(Value::Text(key)), _) => refused(format!("it reads `{key}`, which is not set")),
            (_, Value::List(_)) => refused("it reads an item that the list does not have"),
            _ => refused("it reads a key that is not set"),
        })
    }

    fn call(&mut self, function: &Function, arguments: &'a [Expr]) -> Outcome {
        let values = arguments.iter().map(|argument| self.eval(argument)).collect::<Outcome<Vec<_>>>()?;
        match function.call(&values, &mut self.tools) {
            // The server compiles a literal pattern with the CRD, so the document is not to blame.
            Err(Fault::Refused(reason))
                if function.takes_pattern() && matches!(arguments.get(1), Some(Expr::Literal(_))) =>
            {
                Err(Fault::Unsupported(reason))
            }
            outcome => outcome,
        }
    }

    fn element(&mut self, element: &'a Element) -> Outcome<Option<Value>> {
        match self.eval(&element.value)? {
            value if !element.is_optional => Ok(Some(value)),
            Value::Optional(inner) => Ok(inner.as_deref().cloned()),
            _ => Err(Fault::Mismatch),
        }
    }

    fn list(&mut self, elements: &'a [Element]) -> Outcome {
        let items = elements.iter().filter_map(|element| self.element(element).transpose());
        admit(Value::list(items.collect::<Outcome<Vec<_>>>()?))
    }

    fn map(&mut self, entries: &'a [(Expr, Element)]) -> Outcome {
        let mut map = BTreeMap::new();
        for (key, element) in entries {
            let key = self.eval(key)?;
            self.tools.meter.spend(key.weight() + MAP_ENTRY_STEPS)?;
            map.extend(Some(key.to_key()?).zip(self.element(element)?));
        }
        admit(Value::map(map, false))
    }

    /// Finds the first operand that is `decider`. One that is makes up for faults in the others.
    fn decide<T>(
        &mut self,
        decider: bool,
        operands: impl Iterator<Item = T>,
        mut test: impl FnMut(&mut Self, T) -> Outcome<bool>,
    ) -> Outcome<Option<usize>> {
        let mut earlier = None;
        for (index, operand) in operands.enumerate() {
            match test(self, operand) {
                Ok(truth) if truth == decider => return Ok(Some(index)),
                Ok(_) => {}
                Err(Fault::Exhausted) => return Err(Fault::Exhausted),
                Err(fault) => {
                    self.tools.meter.spend(FAULT_STEPS + fault.size() / 8)?;
                    earlier = Some(fault.or(earlier));
                }
            }
        }
        earlier.map_or(Ok(None), Err)
    }

    /// Evaluates `expr` with the loop's variables bound to the last of `values`.
    fn with(&mut self, each: &'a Loop, values: &[Value], expr: &'a Expr) -> Outcome {
        let outer = self.variables.len();
        self.variables.extend(each.variables.iter().map(String::as_str).rev().zip(values.iter().rev().cloned()));
        let outcome = self.eval(expr);
        self.variables.truncate(outer);
        outcome
    }

    fn each(&mut self, each: &'a Loop) -> Outcome {
        let range = self.eval(&each.range)?;
        let pairs: Box<dyn Iterator<Item = [Value; 2]>> = match (each.kind, &range) {
            (LoopKind::OptMap | LoopKind::OptFlatMap, Value::Optional(inner)) => {
                let Some(inner) = inner else { return Ok(range) };
                let result = self.with(each, std::slice::from_ref(inner), &each.body)?;
                return admit(if each.kind == LoopKind::OptMap { Value::optional(Some(result)) } else { result });
            }
            (LoopKind::OptMap | LoopKind::OptFlatMap, _) => return Err(Fault::Mismatch),
            (_, Value::List(list)) => {
                Box::new(list.items.iter().enumerate().map(|(index, item)| [index.into(), item.clone()]))
            }
            // A lone variable is given a map's keys.
            (_, Value::Map(map)) => Box::new(map.entries.iter().map(|(key, value)| {
                [key.to_value(), if each.variables.len() == 1 { key.to_value() } else { value.clone() }]
            })),
            _ => return Err(Fault::Mismatch),
        };
        if let LoopKind::All | LoopKind::Exists = each.kind {
            let decider = each.kind == LoopKind::Exists;
            let decided = self.decide(decider, pairs, |this, pair| this.with(each, &pair, &each.body)?.as_bool())?;
            self.culprit = decided.filter(|_| matches!(range, Value::List(_)));
            return Ok((decided.is_some() == decider).into());
        }
        self.gather(each, pairs).and_then(admit)
    }

    fn gather(&mut self, each: &'a Loop, pairs: impl Iterator<Item = [Value; 2]>) -> Outcome {
        let (mut items, mut ranks, mut entries) = (Vec::new(), Vec::new(), BTreeMap::new());
        for pair in pairs {
            if !each.filter.as_ref().map_or(Ok(true), |filter| self.with(each, &pair, filter)?.as_bool())? {
                continue;
            }
            let (result, [key, item]) = (self.with(each, &pair, &each.body)?, pair);
            match (each.kind, result) {
                (LoopKind::Filter | LoopKind::ExistsOne, keep) => items.extend(keep.as_bool()?.then_some(item)),
                (LoopKind::SortBy, rank) => ranks.push((rank, item)),
                (LoopKind::ToMap, result) => self.insert(&mut entries, key.to_key()?, result)?,
                (LoopKind::ToEntries, Value::Map(map)) => {
                    for (key, value) in &map.entries {
                        self.insert(&mut entries, key.clone(), value.clone())?;
                    }
                }
                (LoopKind::ToEntries, _) => return Err(Fault::Mismatch),
                (_, result) => items.push(result),
            }
        }
        match each.kind {
            LoopKind::ExistsOne => Ok((items.len() == 1).into()),
            LoopKind::SortBy => library::sorted(ranks, &mut self.tools.meter),
            LoopKind::ToMap | LoopKind::ToEntries => Ok(Value::map(entries, false)),
            _ => Ok(Value::list(items)),
        }
    }

    fn insert(&mut self, entries: &mut BTreeMap<Key, Value>, key: Key, value: Value) -> Outcome<()> {
        self.tools.meter.spend(key.to_value().weight() + MAP_ENTRY_STEPS)?;
        entries.insert(key, value).map_or(Ok(()), |_| Err(refused("it makes the same key twice")))
    }
}

/// To an object, a property that is null is not set.
fn field(target: &Value, select: &Select) -> Outcome<Option<Value>> {
    match target {
        Value::Map(map) if map.is_object => {
            Ok(map.entries.get(&select.property).filter(|value| !matches!(value, Value::Null)).cloned())
        }
        Value::Map(map) => Ok(map.entries.get(&Key::Text(select.name.clone())).cloned()),
        Value::Optional(inner) => inner.as_ref().map_or(Ok(None), |inner| field(inner, select)),
        Value::Null => Ok(None),
        _ => Err(Fault::Mismatch),
    }
}
