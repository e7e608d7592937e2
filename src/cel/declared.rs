//! What the server's compiler refuses in an expression that runs only later, as an admission policy's does.

use super::library::{self, Function};
use super::parse::{self, Unparsed};
use super::syntax::{Expr, LoopKind};
use super::value::Value;
use crate::finding::{did_you_mean, one_of};

/// Formwork runs these in a CRD, but Kubernetes 1.34 compiles them nowhere.
const LATER_FUNCTIONS: [&str; 6] = ["distinct", "flatten", "lists.range", "reverse", "slice", "sort"];

/// What an expression may name.
#[derive(Clone, Default)]
pub struct Scope<'a> {
    /// Each with its fields, or none if its type is dynamic.
    pub variables: Vec<(&'a str, Option<Vec<&'a str>>)>,
    /// Beyond those of a CRD's rules, separated by spaces.
    pub functions: &'a str,
    /// For a variable, why it or a field of it may be missing.
    pub advice: &'a [(&'a str, &'a str)],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gives {
    Anything,
    Bool,
    /// A dynamic value will do too.
    MaybeBool,
    Text,
    TextOrNull,
}

pub struct Mistake {
    pub message: String,
    pub hint: Option<String>,
}

type Checked = Result<(), Mistake>;

impl<'a> Scope<'a> {
    /// Finds the first mistake. Types are judged only where the text alone gives them away.
    pub fn check(&self, source: &str, gives: Gives) -> Checked {
        let root = match parse::program(source) {
            Ok(program) => program.root,
            Err(Unparsed::Invalid(reason)) => {
                let message = format!("This is not valid CEL: {}.", reason.unwrap_or_default());
                return Err(Mistake { message, hint: None });
            }
            Err(Unparsed::Beyond(_)) => return Ok(()),
        };
        self.names(&root, &mut Vec::new())?;
        self.result(&root, gives)
    }

    fn find(&self, variable: &str) -> Option<&Option<Vec<&'a str>>> {
        self.variables.iter().find(|(name, _)| *name == variable).map(|(_, fields)| fields)
    }

    fn advice(&self, variable: &str) -> Option<String> {
        self.advice.iter().find(|(name, _)| *name == variable).map(|(_, advice)| (*advice).into())
    }

    /// `bound` has the names that the macros around `expr` give.
    fn names<'e>(&self, expr: &'e Expr, bound: &mut Vec<&'e str>) -> Checked {
        let mut within = |names: &[&'e str], outer: &'e Expr, inner: &[&'e Expr]| {
            self.names(outer, bound)?;
            bound.extend(names);
            inner.iter().try_for_each(|part| self.names(part, bound))?;
            bound.truncate(bound.len() - names.len());
            Ok(())
        };
        let functions = || self.functions.split(' ');
        match expr {
            Expr::Loop(each) if each.kind == LoopKind::SortBy => return Err(too_new("sortBy")),
            Expr::Call(function, _) if LATER_FUNCTIONS.contains(&&*function.name) => {
                return Err(too_new(&function.name));
            }
            Expr::Loop(each) => {
                let names: Vec<_> = each.variables.iter().map(String::as_str).collect();
                return within(&names, &each.range, &expr.children()[1..]);
            }
            Expr::Call(function, arguments) if !function.is_known() => match (&*function.name, &arguments[..]) {
                ("bind", [Expr::Variable(cel), Expr::Variable(name), value, body])
                    if cel == "cel" && functions().any(|known| known == "cel.bind") =>
                {
                    return within(&[name], value, &[body]);
                }
                (name, _) if functions().any(|known| known == name) => {}
                (name, _) if LoopKind::NAMES.split(' ').any(|known| known == name) => {
                    let hint = Some(format!("As in `list.{name}(item, …)`."));
                    return Err(Mistake { message: format!("`{name}` has the wrong number of arguments."), hint });
                }
                (name, [Expr::Variable(library), ..])
                    if self.variable(library).is_err() && !bound.contains(&&**library) =>
                {
                    return Err(Mistake {
                        message: format!("There is no function `{library}.{name}` here."),
                        hint: None,
                    });
                }
                (name, _) => {
                    let known = Function::names().chain(LoopKind::NAMES.split(' ')).chain(["has", "orValue"]);
                    let hint = suggestion(name, known.map(|known| known as &str).chain(functions()));
                    return Err(Mistake { message: format!("There is no function `{name}` here."), hint });
                }
            },
            Expr::Variable(name) if !bound.contains(&&**name) => return self.variable(name),
            Expr::Select(select) | Expr::Has(select) => match &select.target {
                // The types `net.IP` and `net.CIDR`.
                Expr::Variable(name) if name == "net" => return Ok(()),
                Expr::Variable(name) if !bound.contains(&&**name) => self.field(name, &select.name)?,
                _ => {}
            },
            _ => {}
        }
        expr.children().into_iter().try_for_each(|child| self.names(child, bound))
    }

    fn variable(&self, name: &str) -> Checked {
        if self.find(name).is_some() || library::type_named(name).is_some() {
            return Ok(());
        }
        let known = || self.variables.iter().map(|(name, _)| *name);
        let hint = self.advice(name).or_else(|| suggestion(name, known()));
        let hint = hint.unwrap_or_else(|| format!("This expression can read {}.", one_of(known())));
        Err(Mistake { message: format!("`{name}` is not defined here."), hint: Some(hint) })
    }

    fn field(&self, variable: &str, field: &str) -> Checked {
        match self.find(variable) {
            Some(Some(fields)) if !fields.contains(&field) => Err(Mistake {
                message: format!("`{variable}.{field}` is not defined here."),
                hint: suggestion(field, fields.iter().copied()).or_else(|| self.advice(variable)),
            }),
            _ => Ok(()),
        }
    }

    fn is_dynamic(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Variable(name) => self.find(name) == Some(&None),
            Expr::Select(select) => self.is_dynamic(&select.target),
            Expr::Index { target, .. } => self.is_dynamic(target),
            Expr::Fallback { operands, .. } => self.is_dynamic(&operands[0]),
            Expr::Conditional(parts) => parts[1..].iter().any(|branch| self.is_dynamic(branch)),
            _ => false,
        }
    }

    fn result(&self, root: &Expr, gives: Gives) -> Checked {
        let wants_bool = matches!(gives, Gives::Bool | Gives::MaybeBool);
        let (noun, conversion) =
            if wants_bool { ("true or false", "add `== true`") } else { ("text", "put it in `string()`") };
        let is_dynamic = self.is_dynamic(root);
        let fits = match root {
            _ if gives == Gives::Anything => true,
            _ if is_dynamic => gives == Gives::MaybeBool,
            Expr::Literal(Value::Bool(_)) | Expr::Not(_) | Expr::Has(_) | Expr::Logic { .. } => wants_bool,
            Expr::Literal(Value::Text(_)) => !wants_bool,
            Expr::Literal(Value::Null) => gives == Gives::TextOrNull,
            Expr::Literal(_) | Expr::List(_) | Expr::Map(_) => false,
            _ => true,
        };
        let hint = is_dynamic.then(|| format!("The server does not know a field's type, so {conversion}."));
        if fits { Ok(()) } else { Err(Mistake { message: format!("The expression must give {noun}."), hint }) }
    }
}

fn too_new(function: &str) -> Mistake {
    Mistake { message: format!("Kubernetes 1.34 has no function `{function}`."), hint: None }
}

fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    did_you_mean(typed, known).map(|meant| format!("Did you mean `{meant}`?"))
}
