//! A parsed rule.

use std::sync::Arc;

use super::library::Function;
use super::value::{Key, Value};

pub struct Program {
    pub root: Expr,
    /// It mentions `oldSelf`.
    pub is_transition: bool,
}

pub enum Expr {
    Literal(Value),
    Variable(String),
    Select(Box<Select>),
    Has(Box<Select>),
    Index {
        target: Box<Expr>,
        index: Box<Expr>,
        is_optional: bool,
    },
    /// A receiver is the first argument.
    Call(Function, Vec<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    /// `||` is decided by `true`, and `&&` by `false`.
    Logic {
        decider: bool,
        operands: Vec<Expr>,
    },
    Conditional(Box<[Expr; 3]>),
    /// `or`, or `orValue` if it unwraps. The second is evaluated only if needed.
    Fallback {
        unwraps: bool,
        operands: Box<[Expr; 2]>,
    },
    List(Vec<Element>),
    Map(Vec<(Expr, Element)>),
    Loop(Box<Loop>),
}

pub struct Select {
    pub target: Expr,
    /// As written, which is how a map is searched.
    pub name: Arc<str>,
    /// Unescaped, which is how an object is searched.
    pub property: Key,
    pub is_optional: bool,
}

pub struct Element {
    pub value: Expr,
    pub is_optional: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// A macro that gives names to the parts of `range` while it evaluates `body`.
pub struct Loop {
    pub kind: LoopKind,
    pub range: Expr,
    pub variables: Vec<String>,
    pub filter: Option<Expr>,
    pub body: Expr,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LoopKind {
    All,
    Exists,
    ExistsOne,
    Filter,
    ToList,
    ToMap,
    ToEntries,
    SortBy,
    OptMap,
    OptFlatMap,
}

impl LoopKind {
    pub const NAMES: &str = "all exists exists_one existsOne filter map transformList transformMap transformMapEntry sortBy optMap optFlatMap";

    /// The macro of this name and count of arguments, and how many of those are variables.
    pub fn find(name: &str, arguments: usize) -> Option<(Self, usize)> {
        Some(match (name, arguments) {
            ("all", 2 | 3) => (Self::All, arguments - 1),
            ("exists", 2 | 3) => (Self::Exists, arguments - 1),
            ("exists_one" | "existsOne", 2 | 3) => (Self::ExistsOne, arguments - 1),
            ("filter", 2) => (Self::Filter, 1),
            ("map", 2 | 3) => (Self::ToList, 1),
            ("transformList", 3 | 4) => (Self::ToList, 2),
            ("transformMap", 3 | 4) => (Self::ToMap, 2),
            ("transformMapEntry", 3 | 4) => (Self::ToEntries, 2),
            ("sortBy", 2) => (Self::SortBy, 1),
            ("optMap", 2) => (Self::OptMap, 1),
            ("optFlatMap", 2) => (Self::OptFlatMap, 1),
            _ => return None,
        })
    }
}

impl Expr {
    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Literal(_) | Self::Variable(_) => Vec::new(),
            Self::Select(select) | Self::Has(select) => vec![&select.target],
            Self::Index { target, index, .. } => vec![target, index],
            Self::Call(_, operands) | Self::Logic { operands, .. } => operands.iter().collect(),
            Self::Not(operand) | Self::Negate(operand) => vec![operand],
            Self::Binary(_, operands) | Self::Fallback { operands, .. } => operands.iter().collect(),
            Self::Conditional(operands) => operands.iter().collect(),
            Self::List(elements) => elements.iter().map(|element| &element.value).collect(),
            Self::Map(entries) => entries.iter().flat_map(|(key, element)| [key, &element.value]).collect(),
            Self::Loop(each) => [&each.range].into_iter().chain(&each.filter).chain([&each.body]).collect(),
        }
    }

    pub fn unknown_function(&self) -> Option<&str> {
        match self {
            Self::Call(function, _) if !function.is_known() => Some(&function.name),
            _ => self.children().into_iter().find_map(Self::unknown_function),
        }
    }

    pub fn height(&self) -> usize {
        1 + self.children().into_iter().map(Self::height).max().unwrap_or(0)
    }
}
