//! Tokens as a tree.

use super::lex::{self, Token};
use super::library::{self, Function};
use super::syntax::{Element, Expr, Loop, LoopKind, Operator, Program, Select};
use super::typed;
use super::value::{Key, Value};

/// The server's own limit, near enough.
const LONGEST: usize = 100_000;
/// Parsing and evaluating recurse, and a worker's stack is one megabyte.
const DEEPEST: usize = 100;

/// From the loosest to the tightest.
const OPERATORS: [&[(&str, Operator)]; 3] = [
    &[
        ("==", Operator::Equal),
        ("!=", Operator::Unequal),
        ("<", Operator::Less),
        ("<=", Operator::AtMost),
        (">", Operator::Greater),
        (">=", Operator::AtLeast),
        ("in", Operator::In),
    ],
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)],
];

pub enum Unparsed {
    /// With what completes "This is not valid CEL: …", unless that is the token at which parsing stopped.
    Invalid(Option<String>),
    /// It may well be valid. This completes "The rule cannot be run here: …".
    Beyond(String),
}

type Parsed<T = Expr> = Result<T, Unparsed>;

pub fn program(source: &str) -> Parsed<Program> {
    if source.len() > LONGEST {
        return Err(Unparsed::Beyond(format!("it is longer than {LONGEST} bytes")));
    }
    let tokens = lex::tokens(source).map_err(because)?;
    let mut parser = Parser { rest: &tokens, depth: 0, is_transition: false };
    match (parser.expression(), parser.rest) {
        (Ok(root), []) => Ok(Program { root, is_transition: parser.is_transition }),
        (Ok(_) | Err(Unparsed::Invalid(None)), rest) => Err(match rest {
            [] => because("it ends too soon, as when a bracket is not closed"),
            [Token::Word(word), ..] => because(format!("`{word}` is not expected where it stands")),
            _ => because("an operator or a comma is missing before a value"),
        }),
        (Err(unparsed), _) => Err(unparsed),
    }
}

fn invalid() -> Unparsed {
    Unparsed::Invalid(None)
}

fn because(reason: impl Into<String>) -> Unparsed {
    Unparsed::Invalid(Some(reason.into()))
}

fn within_depth(depth: usize) -> Parsed<()> {
    if depth > DEEPEST { Err(Unparsed::Beyond(format!("it nests deeper than {DEEPEST} levels"))) } else { Ok(()) }
}

struct Parser<'a> {
    rest: &'a [Token<'a>],
    depth: usize,
    is_transition: bool,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, wanted: &str) -> bool {
        let is_next = matches!(self.rest, [Token::Word(word), ..] if *word == wanted);
        self.rest = &self.rest[usize::from(is_next)..];
        is_next
    }

    fn expect(&mut self, wanted: &str) -> Parsed<()> {
        self.eat(wanted).then_some(()).ok_or_else(invalid)
    }

    fn name(&mut self) -> Parsed<&'a str> {
        match self.rest {
            [Token::Word(word), rest @ ..] if word.starts_with(|mark: char| mark.is_alphabetic() || mark == '_') => {
                self.rest = rest;
                Ok(word)
            }
            _ => Err(invalid()),
        }
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Parsed) -> Parsed {
        self.depth += 1;
        within_depth(self.depth)?;
        let expr = parse(self)?;
        self.depth -= 1;
        Ok(expr)
    }

    /// A chain such as `a + b + c` grows deep without the parser recursing.
    fn link(&self, chain: Expr) -> Parsed {
        within_depth(self.depth + chain.height()).map(|()| chain)
    }

    fn expression(&mut self) -> Parsed {
        self.nested(|parser| {
            let condition = parser.logic(true)?;
            if !parser.eat("?") {
                return Ok(condition);
            }
            let then = parser.expression()?;
            parser.expect(":")?;
            Ok(Expr::Conditional(Box::new([condition, then, parser.expression()?])))
        })
    }

    fn logic(&mut self, decider: bool) -> Parsed {
        let mut operands = Vec::new();
        while operands.is_empty() || self.eat(if decider { "||" } else { "&&" }) {
            operands.push(if decider { self.logic(false) } else { self.binary(0) }?);
        }
        Ok(if operands.len() == 1 { operands.remove(0) } else { Expr::Logic { decider, operands } })
    }

    fn binary(&mut self, level: usize) -> Parsed {
        let Some(operators) = OPERATORS.get(level) else { return self.unary() };
        let mut left = self.binary(level + 1)?;
        while let Some((_, operator)) = operators.iter().find(|(mark, _)| self.eat(mark)) {
            let right = self.binary(level + 1)?;
            left = self.link(Expr::Binary(*operator, Box::new([left, right])))?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed {
        if self.eat("!") {
            return Ok(Expr::Not(self.nested(Self::unary)?.into()));
        }
        if !matches!(self.rest, [_, Token::Int(_), ..]) && self.eat("-") {
            return Ok(Expr::Negate(self.nested(Self::unary)?.into()));
        }
        let mut expr = self.primary()?;
        loop {
            let longer = if self.eat(".") {
                self.member(expr)?
            } else if self.eat("[") {
                let Element { value, is_optional } = self.element()?;
                self.expect("]")?;
                Expr::Index { target: expr.into(), index: value.into(), is_optional }
            } else {
                return Ok(expr);
            };
            expr = self.link(longer)?;
        }
    }

    fn member(&mut self, target: Expr) -> Parsed {
        let (is_optional, name) = (self.eat("?"), self.name()?);
        if is_optional || !self.eat("(") {
            let property = Key::Text(typed::unescape(name).into());
            return Ok(Expr::Select(Box::new(Select { target, name: name.into(), property, is_optional })));
        }
        let mut arguments = self.sequence(")", Self::expression)?;
        if let Expr::Variable(namespace) = &target {
            let qualified = format!("{namespace}.{name}");
            if Function::named(&qualified).is_known() {
                return call(&qualified, arguments);
            }
        }
        arguments.insert(0, target);
        call(name, arguments)
    }

    fn primary(&mut self) -> Parsed {
        let sign = if self.eat("-") { -1 } else { 1 };
        let literal = match self.rest {
            [Token::Int(size), ..] => {
                Some(Value::Int((sign * i128::from(*size)).try_into().map_err(|_| because("a number is too large"))?))
            }
            [Token::Literal(value), ..] => Some(value.clone()),
            _ => None,
        };
        if let Some(value) = literal {
            self.rest = &self.rest[1..];
            Ok(Expr::Literal(value))
        } else if self.eat("(") {
            let inner = self.expression()?;
            self.expect(")").map(|()| inner)
        } else if self.eat("[") {
            self.sequence("]", Self::element).map(Expr::List)
        } else if self.eat("{") {
            self.sequence("}", Self::entry).map(Expr::Map)
        } else {
            self.named()
        }
    }

    fn named(&mut self) -> Parsed {
        self.eat(".");
        let name = self.name()?;
        if self.eat("(") {
            return call(name, self.sequence(")", Self::expression)?);
        }
        if let ("google", [Token::Word("."), Token::Word("protobuf"), Token::Word("."), Token::Word(last), rest @ ..]) =
            (name, self.rest)
        {
            self.rest = rest;
            let named = library::type_named(&format!("google.protobuf.{last}")).filter(|_| !self.eat("{"));
            return named.map(Expr::Literal).ok_or_else(|| Unparsed::Beyond("it uses a protobuf message".into()));
        }
        self.is_transition |= name == "oldSelf";
        Ok(Expr::Variable(name.into()))
    }

    fn element(&mut self) -> Parsed<Element> {
        Ok(Element { is_optional: self.eat("?"), value: self.expression()? })
    }

    fn entry(&mut self) -> Parsed<(Expr, Element)> {
        let Element { value: key, is_optional } = self.element()?;
        self.expect(":")?;
        Ok((key, Element { value: self.expression()?, is_optional }))
    }

    fn sequence<T>(&mut self, end: &str, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        if end != ")" && self.eat(",") {
            return self.expect(end).map(|()| items);
        }
        while !self.eat(end) {
            items.push(item(self)?);
            if !self.eat(",") {
                self.expect(end)?;
                break;
            }
        }
        Ok(items)
    }
}

fn call(name: &str, mut arguments: Vec<Expr>) -> Parsed {
    if let Some((kind, variables)) = LoopKind::find(name, arguments.len().saturating_sub(1)) {
        let variables = arguments.drain(1..=variables).map(|variable| match variable {
            Expr::Variable(name) => Ok(name),
            _ => Err(because(format!("`{name}` must first name its variable, as in `{name}(item, …)`"))),
        });
        let variables = variables.collect::<Parsed<_>>()?;
        let (range, body) = (arguments.remove(0), arguments.pop().ok_or_else(invalid)?);
        return Ok(Expr::Loop(Box::new(Loop { kind, range, variables, filter: arguments.pop(), body })));
    }
    match name {
        "has" => match <[Expr; 1]>::try_from(arguments) {
            Ok([Expr::Select(select)]) => Ok(Expr::Has(select)),
            _ => Err(because("`has` takes one field, as in `has(a.b)`. For a key, write `'b' in a`")),
        },
        "or" | "orValue" => {
            let operands = arguments.try_into().map_err(|_| because(format!("`{name}` takes one argument")))?;
            Ok(Expr::Fallback { unwraps: name == "orValue", operands })
        }
        _ => Ok(Expr::Call(Function::named(name), arguments)),
    }
}
