//! All that a schema says about one place in a document.
//!
//! A shape is worked out only when its place is reached, so neither a recursive schema nor a huge
//! one costs more than the document does.

use serde_json::Value;

use super::fit::{Distance, fits, is_match};
use super::{Schema, Sub, Types};
use crate::yaml::{Node, Segment};

/// Bounds the work for schemas whose alternatives refer to each other.
const BUDGET: Budget = Budget { parts: 200, branches: 600 };
const LEADING_KEYS: &[&str] = &["apiVersion", "kind", "metadata", "name"];

#[derive(Clone, Copy)]
struct Budget {
    parts: usize,
    /// Shared by all the lists within lists, which would otherwise multiply.
    branches: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Shape<'s> {
    /// The schemas that all apply here, the most specific first. None at all means free-form.
    parts: Vec<Sub<'s>>,
    /// Alternatives among scalars, which share one control.
    unions: Vec<Vec<Shape<'s>>>,
    pub forks: Vec<Fork<'s>>,
    /// A `$ref` that leads to no open file.
    pub unresolved: Option<&'s str>,
}

/// A `oneOf` or `anyOf` that the user chooses from. The chosen branch is among the shape's parts.
#[derive(Clone, Debug)]
pub struct Fork<'s> {
    /// Each with its index in the schema, where branches for null alone are counted too.
    pub branches: Vec<(usize, Shape<'s>)>,
    /// Into `branches`.
    pub chosen: usize,
    /// Whether the value suits no other branch as well.
    pub is_clear: bool,
}

impl<'s> Shape<'s> {
    /// `kept` names a branch for each fork, which stays unless the value plainly means another.
    pub fn root(schema: Option<&'s Schema>, node: Option<Node>, kept: &[usize]) -> Self {
        Self::of(schema.map(Sub::root), node, kept)
    }

    pub fn child(&self, segment: &Segment, node: Option<Node>, kept: &[usize]) -> Self {
        let mut found = Vec::new();
        for part in &self.parts {
            match segment {
                Segment::Key(key) => {
                    let before = found.len();
                    found.extend(part.json["properties"].get(key).map(|json| part.inner(json)));
                    found.extend(
                        part.named("patternProperties")
                            .filter(|(pattern, _)| is_match(pattern, key))
                            .map(|(_, schema)| schema),
                    );
                    if found.len() == before {
                        found.extend(part.keyword("additionalProperties"));
                    }
                }
                Segment::Index(index) => {
                    let placed = part.list("prefixItems").chain(part.list("items")).nth(*index);
                    let rest = || {
                        part.keyword("items").filter(|items| !items.json.is_array()).or(part.keyword("additionalItems"))
                    };
                    found.extend(placed.or_else(rest));
                }
            }
        }
        Self::of(found, node, kept)
    }

    fn of(schemas: impl IntoIterator<Item = Sub<'s>>, node: Option<Node>, kept: &[usize]) -> Self {
        let mut shape = Self::default();
        let mut budget = BUDGET;
        for schema in schemas {
            shape.add(schema, node, kept, &mut budget);
        }
        shape
    }

    fn add(&mut self, schema: Sub<'s>, node: Option<Node>, kept: &[usize], budget: &mut Budget) {
        if budget.parts == 0
            || !schema.json.is_object()
            || self.parts.iter().any(|part| std::ptr::eq(part.json, schema.json))
        {
            return;
        }
        budget.parts -= 1;
        self.parts.push(schema);
        let mut also = Vec::new();
        let mut alternatives = Vec::new();
        // One pass over the keywords, as most schemas have none of these.
        for (keyword, value) in schema.json.as_object().into_iter().flatten() {
            match keyword.as_str() {
                "$ref" | "$dynamicRef" | "$recursiveRef" => {
                    match value.as_str().and_then(|reference| schema.follow(reference)) {
                        Some(target) => also.push(target),
                        None => self.unresolved = value.as_str(),
                    }
                }
                "allOf" => also.extend(schema.list(keyword)),
                "if" => also.extend(schema.keyword(if fits(schema.inner(value), node) { "then" } else { "else" })),
                "dependentSchemas" | "dependencies" => {
                    also.extend(
                        schema
                            .named(keyword)
                            .filter(|(key, _)| node.and_then(|node| node.get(key)).is_some())
                            .map(|(_, then)| then),
                    );
                }
                "oneOf" | "anyOf" => alternatives.push(keyword),
                _ => {}
            }
        }
        for other in also {
            self.add(other, node, kept, budget);
        }
        for keyword in alternatives {
            self.add_alternatives(schema, keyword, node, kept, budget);
        }
    }

    fn add_alternatives(
        &mut self,
        schema: Sub<'s>,
        keyword: &str,
        node: Option<Node>,
        kept: &[usize],
        budget: &mut Budget,
    ) {
        let subs: Vec<_> = schema.list(keyword).collect();
        let Some(left) = budget.branches.checked_sub(subs.len()) else { return };
        budget.branches = left;
        let mut alone = |branch: &Sub<'s>| {
            let mut shape = Self::default();
            // Each branch gets a share, so that a long list of small ones is read whole.
            let mut share = Budget { parts: budget.parts / 4, ..*budget };
            shape.add(*branch, node, &[], &mut share);
            budget.branches = share.branches;
            shape
        };
        let branches: Vec<_> =
            subs.iter().map(&mut alone).enumerate().filter(|(_, shape)| shape.types() != Types::NULL).collect();
        let own_types = self.types();
        let is_scalar = |shape: &Self| {
            !(shape.types() & own_types).has(Types::COLLECTION)
                || (shape.types() == Types::ANY && shape.has_only_scalar_rules())
        };
        if branches.len() > 1 && branches.iter().all(|(_, shape)| is_scalar(shape)) {
            self.unions.push(branches.into_iter().map(|(_, shape)| shape).collect());
            return;
        }
        // "At least one of these keys" is no choice: the user may set several.
        if keyword == "anyOf"
            && branches.len() > 1
            && branches.iter().all(|(_, shape)| shape.types() == Types::ANY && shape.properties().is_empty())
        {
            return;
        }
        let distances: Vec<_> = branches.iter().map(|(index, shape)| Distance::of(subs[*index], shape, node)).collect();
        let Some(best) = (0..branches.len()).min_by_key(|&branch| distances[branch]) else { return };
        let is_as_good =
            |branch: &usize| distances.get(*branch).is_some_and(|distance| distance.meaning == distances[best].meaning);
        let chosen = kept.get(self.forks.len()).copied().filter(is_as_good).unwrap_or(best);
        let branch = subs[branches[chosen].0];
        if branches.len() > 1 {
            let is_clear = (0..branches.len()).filter(is_as_good).count() == 1;
            self.forks.push(Fork { branches, chosen, is_clear });
        }
        self.add(branch, node, kept, budget);
    }

    fn has_only_scalar_rules(&self) -> bool {
        ["pattern", "format", "minimum", "maximum", "minLength", "maxLength"]
            .iter()
            .any(|keyword| self.get(keyword).is_some())
    }

    pub fn is_free_form(&self) -> bool {
        self.parts.is_empty()
    }

    /// Whether it is defined by Kubernetes itself.
    pub fn is_of_kubernetes(&self) -> bool {
        self.parts.iter().any(|part| part.file_name().starts_with("kubernetes/"))
    }

    /// The most specific schema, as it stands in its file.
    pub(super) fn written(&self) -> Option<&'s Value> {
        Some(self.parts.first()?.json)
    }

    pub fn get(&self, keyword: &str) -> Option<&'s Value> {
        self.parts.iter().find_map(|part| part.json.get(keyword))
    }

    pub fn text(&self, keyword: &str) -> Option<&'s str> {
        self.get(keyword)?.as_str()
    }

    pub fn is(&self, keyword: &str) -> bool {
        self.get(keyword) == Some(&Value::Bool(true))
    }

    pub fn strings(&self, keyword: &'static str) -> impl Iterator<Item = &'s str> {
        self.parts.iter().flat_map(move |part| part.strings(keyword))
    }

    /// The name under which the schema is defined, if it is reached by `$ref`.
    pub fn definition(&self) -> Option<&'s str> {
        self.parts.iter().find_map(|part| part.reference())?.rsplit(['/', '#']).next().filter(|name| !name.is_empty())
    }

    pub fn types(&self) -> Types {
        let stated = self.parts.iter().map(|part| match part.json.get("type") {
            _ if part.json.get("x-kubernetes-int-or-string") == Some(&Value::Bool(true)) => {
                Types::INTEGER | Types::STRING
            }
            Some(names) => Types::named(names),
            None => own_options(part.json).map_or(Types::ANY, |options| {
                options.iter().fold(Types::NONE, |types, option| types | Types::of_json(option))
            }),
        });
        let united =
            self.unions.iter().map(|union| union.iter().fold(Types::NONE, |types, shape| types | shape.types()));
        stated.chain(united).fold(Types::ANY, |all, types| all & types)
    }

    /// The type to offer where nothing is set yet. Many schemas give `properties` and no `type`.
    pub fn likely_types(&self) -> Types {
        let types = self.types();
        match types {
            _ if types.has(Types::MAP)
                && ["properties", "patternProperties", "additionalProperties"]
                    .iter()
                    .any(|key| self.get(key).is_some()) =>
            {
                Types::MAP
            }
            _ if types.has(Types::LIST) && self.get("items").is_some() => Types::LIST,
            _ => types,
        }
    }

    /// The only values allowed, or none if they are not listed.
    pub fn options(&self) -> Vec<&'s Value> {
        let own = self.parts.iter().filter_map(|part| Some(own_options(part.json)?.iter().collect::<Vec<_>>()));
        let united = self.unions.iter().filter_map(|union| {
            let options: Vec<_> = union.iter().map(Self::options).collect();
            options.iter().all(|options| !options.is_empty()).then(|| options.concat())
        });
        own.chain(united)
            .reduce(|all, more| all.into_iter().filter(|option| more.contains(option)).collect())
            .unwrap_or_default()
    }

    /// Values worth suggesting where others are allowed too.
    pub fn examples(&self) -> Vec<&'s Value> {
        let own = self.get("examples").and_then(Value::as_array).into_iter().flatten();
        own.chain(self.unions.iter().flatten().flat_map(Self::options)).collect()
    }

    /// The declared keys, in the order in which they are best shown and written.
    pub fn properties(&self) -> Vec<&'s str> {
        let mut keys = Vec::new();
        // A part that only narrows a key must not move it ahead of its definition's order.
        let mut parts: Vec<_> = self.parts.iter().filter_map(|part| part.json.get("properties")?.as_object()).collect();
        parts.sort_by_key(|properties| std::cmp::Reverse(properties.len()));
        for properties in parts {
            let earlier = keys.len();
            for key in properties.keys() {
                if !keys[..earlier].contains(&key.as_str()) {
                    keys.push(key.as_str());
                }
            }
        }
        let order: Vec<_> = self.strings("x-order").collect();
        // Generators list keys alphabetically, which buries those that say what a thing is.
        let order = if order.is_empty() && keys.is_sorted() { LEADING_KEYS } else { &order };
        keys.sort_by_key(|key| order.iter().position(|other| other == key).unwrap_or(order.len()));
        keys
    }

    /// Whether its keys are listed as a generator lists them, in no order of meaning.
    pub fn is_alphabetical(&self) -> bool {
        let all = self.parts.iter().filter_map(|part| part.json.get("properties")?.as_object());
        self.get("x-order").is_none()
            && all.max_by_key(|properties| properties.len()).is_some_and(|most| most.keys().is_sorted())
    }

    pub fn declares(&self, key: &str) -> bool {
        self.parts.iter().any(|part| part.json["properties"].get(key).is_some())
    }

    pub fn required(&self) -> impl Iterator<Item = &'s str> {
        self.strings("required")
    }

    pub fn requires(&self, key: &str) -> bool {
        self.required().any(|required| required == key)
    }

    fn is_closed(&self) -> bool {
        self.parts.iter().any(|part| {
            ["additionalProperties", "unevaluatedProperties"]
                .iter()
                .any(|key| part.json.get(key) == Some(&Value::Bool(false)))
        })
    }

    pub fn allows(&self, key: &str) -> bool {
        let by_pattern = || {
            self.parts
                .iter()
                .flat_map(|part| part.named("patternProperties"))
                .any(|(pattern, _)| is_match(pattern, key))
        };
        self.declares(key) || !self.is_closed() || by_pattern()
    }

    /// Whether keys of the user's own choosing are meant, as in labels, and not merely tolerated.
    pub fn invites_keys(&self) -> bool {
        self.get("patternProperties").is_some()
            || (!self.is_closed()
                && (self.get("additionalProperties").is_some()
                    || self.get("properties").is_none()
                    || self.is("x-kubernetes-preserve-unknown-fields")))
    }
}

fn own_options(schema: &Value) -> Option<&[Value]> {
    schema.get("const").map(std::slice::from_ref).or_else(|| Some(schema.get("enum")?.as_array()?.as_slice()))
}
