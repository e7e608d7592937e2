//! Lays a cluster over `defaults` as the operator does, which is no ordinary deep merge: a zero
//! value inherits, a list or a pool is replaced whole, and only in `x` does an empty text override.

use std::borrow::Cow;

use serde_json::Value;

use super::addresses::Network;
use crate::form::{Inherited, Knowledge, display};
use crate::kinds::At;
use crate::yaml::{Document, Node, Segment};

/// The same place in a cluster and in `defaults`.
#[derive(Clone)]
pub struct Merged<'a> {
    pub own: At<'a>,
    base: At<'a>,
}

pub fn clusters<'a>(spec: &At<'a>) -> Vec<Merged<'a>> {
    spec.each("clusters").filter(At::is_set).map(|own| Merged { own, base: spec.get("defaults") }).collect()
}

impl<'a> Merged<'a> {
    /// For what has no defaults.
    pub fn alone(own: At<'a>) -> Self {
        Self { own, base: At::default() }
    }

    pub fn inside(&self, keys: &'static str) -> Self {
        Self { own: self.own.get(keys), base: self.base.get(keys) }
    }

    /// The place where the scalar or list that applies is written. With none, the cluster's own.
    pub fn get(&self, keys: &'static str) -> At<'a> {
        let Self { own, base } = self.inside(keys);
        if own.is_zero() && !base.is_zero() { base } else { own }
    }

    /// Where to add what is missing: beside what is written, which may be in `defaults` alone.
    pub fn place_for(&self, key: &'static str) -> At<'a> {
        if self.own.is_set() || !self.base.is_set() { &self.own } else { &self.base }.get(key)
    }

    pub fn pools(&self) -> Vec<(Cow<'a, str>, At<'a>)> {
        let Self { own, base } = self.inside("infra/pools");
        base.members()
            .filter(|(name, _)| !own.key(name.clone()).is_set())
            .chain(own.members().filter(|(_, pool)| pool.is_set()))
            .collect()
    }

    /// The pool of `defaults` that the cluster's own pool of this name replaces.
    pub fn replaced_pool(&self, name: Cow<'a, str>) -> Option<At<'a>> {
        let pools = self.inside("infra/pools");
        pools.base.key(name.clone()).if_set().filter(|_| pools.own.key(name).is_set())
    }

    pub fn name(&self) -> &'a str {
        self.get("name").shown()
    }
}

pub struct Defaults<'a>(pub &'a Document);

impl Defaults<'_> {
    /// What `defaults` would give the place at `path`, and its path inside the cluster.
    fn base<'p>(&self, path: &'p [Segment]) -> Option<(Value, &'p [Segment])> {
        let [Segment::Key(spec), Segment::Key(clusters), Segment::Index(_), inside @ ..] = path else { return None };
        let is_in_own_pool = inside.len() > 3
            && inside[1].as_key() == Some("pools")
            && self.0.get(&path[..6]).is_some_and(|pool| !pool.is_null());
        if spec != "spec" || clusters != "clusters" || is_in_own_pool {
            return None;
        }
        let defaults = self.0.root()?.get("spec")?.get("defaults")?;
        let node = inside.iter().try_fold(defaults, |node, segment| node.get(segment.as_key()?))?;
        Some((node.to_json(), inside)).filter(|_| !node.is_null())
    }
}

impl Knowledge for Defaults<'_> {
    fn inherited(&self, path: &[Segment]) -> Option<Inherited> {
        let (value, inside) = self.base(path)?;
        let is_pool = inside.len() == 3 && inside[1].as_key() == Some("pools");
        Some(Inherited {
            is_whole: is_pool || (value.is_array() && inside.len() <= 3),
            value,
            origin: "from defaults".into(),
        })
    }

    fn aside(&self, path: &[Segment]) -> Option<String> {
        let node = self.0.get(path);
        let is_zero = node.is_some_and(|node| node.as_str() == Some("") || node.as_int() == Some(0))
            && path.get(path.len().wrapping_sub(2))?.as_key() != Some("x");
        if let Some((value, _)) =
            self.base(path).filter(|_| is_zero && path.last().and_then(Segment::as_key) != Some("token"))
        {
            return Some(format!("inherits {}", display(&value)));
        }
        let network = || Network::of(&At::root(self.0).get("spec"));
        match path.last()?.as_key()? {
            "subnetNum" => Some(network()?.subnet(node.and_then(Node::as_int)?)?.to_string()),
            "subnetNewbits" => network().map(|network| format!("{} subnets of /{}", network.count(), network.prefix)),
            _ => None,
        }
    }
}
