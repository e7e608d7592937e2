//! A place in a document, set or not, that knows its path. Rules read documents through this.

use std::borrow::Cow;
use std::rc::Rc;

use crate::finding::{Finding, Rule};
use crate::formats::quantity::Quantity;
use crate::yaml::{Document, Node, Path, Scalar, Segment};

#[derive(Clone, Default)]
pub struct At<'a> {
    /// Null counts as not set, as it does to the API server.
    node: Option<Node<'a>>,
    /// A path is only put together for the few places that get a finding.
    trail: Option<Rc<Trail<'a>>>,
}

struct Trail<'a> {
    parent: Option<Rc<Trail<'a>>>,
    step: Step<'a>,
}

enum Step<'a> {
    Key(Cow<'a, str>),
    Index(usize),
}

impl<'a> At<'a> {
    pub fn root(document: &'a Document) -> Self {
        Self { node: document.root(), trail: None }
    }

    fn step(&self, step: Step<'a>, node: Option<Node<'a>>) -> Self {
        Self {
            node: node.filter(|node| !node.is_null()),
            trail: Some(Rc::new(Trail { parent: self.trail.clone(), step })),
        }
    }

    /// Follows keys of our own that are joined by slashes: `spec/template`.
    pub fn get(&self, keys: &'static str) -> Self {
        keys.split('/').fold(self.clone(), |at, key| at.key(key))
    }

    /// For a key from the document, which may hold slashes.
    pub fn key(&self, key: impl Into<Cow<'a, str>>) -> Self {
        let key = key.into();
        let node = self.node.and_then(|node| node.get(&key));
        self.step(Step::Key(key), node)
    }

    pub fn item(&self, index: usize) -> Self {
        self.step(Step::Index(index), self.node.and_then(|node| node.child(&index.into())))
    }

    pub fn items(&self) -> impl Iterator<Item = Self> + use<'a> {
        let list = self.clone();
        (0..self.node.map_or(0, |node| node.items().len())).map(move |index| list.item(index))
    }

    /// The items of the list under these keys.
    pub fn each(&self, keys: &'static str) -> impl Iterator<Item = Self> + use<'a> {
        self.get(keys).items()
    }

    pub fn members(&self) -> impl Iterator<Item = (Cow<'a, str>, Self)> + use<'a> {
        let map = self.clone();
        let members = self.node.map(Node::members).unwrap_or_default();
        members
            .into_iter()
            .map(move |member| (member.key.clone(), map.step(Step::Key(member.key), Some(member.entry.value()))))
    }

    pub fn path(&self) -> Path {
        let trails = std::iter::successors(self.trail.as_deref(), |trail| trail.parent.as_deref());
        let segments = trails.map(|trail| match &trail.step {
            Step::Key(key) => Segment::Key(key.to_string()),
            Step::Index(index) => Segment::Index(*index),
        });
        segments.collect::<Vec<_>>().into_iter().rev().collect()
    }

    /// What to call it at the start of a sentence.
    pub fn name(&self) -> String {
        match self.trail.as_deref().map(|trail| &trail.step) {
            Some(Step::Key(key)) => format!("`{key}`"),
            _ => "This item".into(),
        }
    }

    pub fn node(&self) -> Option<Node<'a>> {
        self.node
    }

    pub fn is_set(&self) -> bool {
        self.node.is_some()
    }

    pub fn if_set(self) -> Option<Self> {
        self.is_set().then_some(self)
    }

    /// Not set, or what Go cannot tell from that: `""`, 0, false or an empty collection.
    pub fn is_zero(&self) -> bool {
        self.node.is_none_or(|node| match node.scalar() {
            Some(scalar) => scalar == Scalar::Int(0) || scalar == Scalar::Bool(false) || node.as_str() == Some(""),
            None => node.count() == 0,
        })
    }

    /// A string that is not empty.
    pub fn text(&self) -> Option<&'a str> {
        self.node?.as_str().filter(|text| !text.is_empty())
    }

    /// Any scalar as it is written, for showing.
    pub fn shown(&self) -> &'a str {
        self.node.and_then(Node::text).unwrap_or_default()
    }

    pub fn is(&self, text: &str) -> bool {
        self.text() == Some(text)
    }

    pub fn int(&self) -> Option<i64> {
        self.node?.as_int()
    }

    pub fn flag(&self) -> Option<bool> {
        self.node?.as_bool()
    }

    pub fn is_true(&self) -> bool {
        self.flag() == Some(true)
    }

    pub fn quantity(&self) -> Option<Quantity> {
        Quantity::parse(&crate::form::display(&self.node?.scalar()?.to_json()))
    }

    pub fn count(&self) -> usize {
        self.node.map_or(0, Node::count)
    }

    pub fn to_json(&self) -> serde_json::Value {
        self.node.map(Node::to_json).unwrap_or_default()
    }
}

impl Rule {
    /// A kind's rule is summed up by what to do, which serves as its hint.
    pub(super) fn on(&self, at: &At, message: impl Into<String>) -> Finding {
        self.at(at.path(), message).hint(self.summary)
    }
}
