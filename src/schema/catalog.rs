//! The schemas at hand, and which of them a document has.

use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use serde_json::json;

use super::custom::Custom;
use super::fit::Distance;
use super::import::is_data_schema;
use super::resolve::is_secret_mark;
use super::unserved::{Unserved, unserved};
use super::{Flavor, Kind, Resource, Schema, Shape, Sub, brings_schemas, envelope, is_schema, kubernetes};
use crate::finding::did_you_mean;
use crate::yaml::{Document, Member, Node};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// A `# yaml-language-server: $schema=` comment.
    Comment,
    Pick,
    Envelope,
    /// Its keys look like the kind's, or a plain schema is open and nothing else matches.
    Guess,
    /// The document is itself a schema.
    IsSchema,
    /// A comment names a schema that is not open.
    NotOpen(String),
    Unserved(Unserved),
    /// It needs Kubernetes' definitions, which the page has yet to fetch.
    Pending,
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Choice {
    pub schema: Option<Arc<Schema>>,
    pub reason: Reason,
}

impl Choice {
    pub fn is_matched(&self) -> bool {
        self.schema.is_some() || self.reason == Reason::Pending
    }
}

/// A schema that the open files bring, for menus.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    pub id: String,
    pub title: String,
    /// A document that says no more than what it is.
    pub empty: String,
}

impl Listing {
    /// Of an id such as `apps/v1/Deployment`.
    pub fn of_kind(id: &str) -> Self {
        let (version, kind) = id.rsplit_once('/').unwrap_or_default();
        let empty = Document::of(&json!({ "apiVersion": version, "kind": kind })).text().into();
        Self { id: id.into(), title: format!("{kind} ({version})"), empty }
    }
}

/// A document that brings schemas, which are kept for as long as it is unchanged.
#[derive(Debug)]
struct Origin {
    file: String,
    document: Arc<Document>,
    plain: Option<Arc<Resource>>,
    kinds: Vec<Custom>,
    /// Of its kinds, found without making a schema of each.
    marks_secrets: OnceLock<bool>,
}

#[derive(Debug, Default)]
pub struct Catalog {
    origins: Vec<Origin>,
    plain: Vec<Arc<Schema>>,
    /// Files that are schemas even if they do not look it.
    declared: Vec<String>,
    generation: u64,
}

impl Catalog {
    /// Takes the schemas from the documents that bring any or are declared to, each with its file's name.
    pub fn update<'a>(&mut self, documents: impl Iterator<Item = (&'a str, &'a Arc<Document>)>) {
        let mut before = std::mem::take(&mut self.origins);
        let count = before.len();
        for (file, document) in documents {
            let kept = before.iter().position(|old| Arc::ptr_eq(&old.document, document) && old.file == file);
            self.origins.push(kept.map(|position| before.remove(position)).unwrap_or_else(|| {
                let plain = is_schema(document) || (!brings_schemas(document) && envelope(document).is_none());
                let plain = plain.then(|| Resource::new(file, document.to_json()));
                Origin {
                    file: file.into(),
                    document: document.clone(),
                    plain,
                    kinds: Custom::all_in(document),
                    marks_secrets: OnceLock::new(),
                }
            }));
        }
        self.generation += u64::from(!before.is_empty() || self.origins.len() != count);
        let library: Vec<_> = self.origins.iter().filter_map(|origin| origin.plain.as_ref()).collect();
        if library.iter().map(|root| Arc::as_ptr(root)).eq(self.plain.iter().map(|schema| Arc::as_ptr(&schema.root))) {
            return;
        }
        let schema = |root: &&Arc<Resource>| Schema {
            id: root.name.clone(),
            title: root.json["title"].as_str().unwrap_or(super::resolve::last_part(&root.name)).into(),
            flavor: Flavor::Plain,
            kind: None,
            root: Arc::clone(root),
            library: library.iter().copied().filter(|other| !Arc::ptr_eq(other, root)).cloned().collect(),
        };
        self.plain = library.iter().map(schema).map(Arc::new).collect();
    }

    /// Changes whenever the schemas do.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn declare(&mut self, name: &str) {
        self.declared.push(name.into());
    }

    pub fn is_declared(&self, name: &str) -> bool {
        self.declared.iter().any(|declared| declared == name)
    }

    /// Whether any open schema does.
    pub fn marks_secrets(&self) -> bool {
        self.origins.iter().any(|origin| match &origin.plain {
            Some(resource) => resource.marks_secrets(),
            None => *origin.marks_secrets.get_or_init(|| origin.document.root().is_some_and(has_secret_mark)),
        })
    }

    /// The document's schema, if that marks secrets. Kubernetes' definitions mark none, and are not waited for.
    pub fn marking_schema(&self, document: &Document, pick: Option<&str>) -> Option<Arc<Schema>> {
        self.choose_among_loaded(document, pick).schema.filter(|schema| schema.marks_secrets())
    }

    fn custom(&self) -> impl DoubleEndedIterator<Item = &Custom> {
        self.origins.iter().flat_map(|origin| &origin.kinds)
    }

    /// Those that no document names by its content.
    pub fn plain(&self) -> &[Arc<Schema>] {
        &self.plain
    }

    pub fn listings(&self) -> Vec<Listing> {
        let plain = self.plain.iter().map(|schema| Listing {
            id: schema.id.clone(),
            title: schema.title.clone(),
            empty: String::new(),
        });
        let custom = self.custom().map(|kind| match kind.is_deckhand {
            true => {
                let envelope = json!({ "schema": kind.id, "metadata": { "schema": "metadata/Document/v1" } });
                Listing { id: kind.id.clone(), title: kind.id.clone(), empty: Document::of(&envelope).text().into() }
            }
            false => Listing::of_kind(&kind.id),
        });
        plain.chain(custom).collect()
    }

    /// By its id, or by a kind's name alone.
    pub fn find(&self, id: &str) -> Option<Arc<Schema>> {
        let is_named = |other: &&str| other.rsplit('/').next().is_some_and(|kind| kind.eq_ignore_ascii_case(id));
        (Kind::ALL.into_iter().find(|kind| kind.id().eq_ignore_ascii_case(id)).map(Kind::schema))
            .or_else(|| self.plain.iter().rfind(|schema| schema.id == id).cloned())
            .or_else(|| self.served(id))
            .or_else(|| {
                self.served(
                    self.custom()
                        .map(|kind| &*kind.id)
                        .rfind(is_named)
                        .or(kubernetes::ids().filter(is_named).last())?,
                )
            })
    }

    fn served(&self, id: &str) -> Option<Arc<Schema>> {
        self.custom().rfind(|kind| kind.id == id).map(Custom::schema).or_else(|| kubernetes::find(id))
    }

    pub fn choose(&self, document: &Document, pick: Option<&str>) -> Choice {
        let choice = self.choose_among_loaded(document, pick);
        let needs_kubernetes = || match &choice.schema {
            Some(schema) if schema.uses_kubernetes() || choice.reason != Reason::Guess => schema.uses_kubernetes(),
            _ => has_api_version(document),
        };
        if kubernetes::is_pending() && needs_kubernetes() {
            Choice { schema: None, reason: Reason::Pending }
        } else {
            choice
        }
    }

    /// What is at hand now, without waiting for Kubernetes' definitions.
    fn choose_among_loaded(&self, document: &Document, pick: Option<&str>) -> Choice {
        let found =
            |schema: Option<Arc<Schema>>, reason: Reason| schema.map(|schema| Choice { schema: Some(schema), reason });
        let named = document
            .header_comments()
            .find_map(|comment| comment.strip_prefix("yaml-language-server:")?.trim().strip_prefix("$schema="));
        let by_comment = named.and_then(|name| {
            let root = Resource::at(name, self.plain.iter().rev().map(|schema| &schema.root))?;
            self.plain.iter().find(|schema| Arc::ptr_eq(&schema.root, root)).cloned()
        });
        let unmatched = || {
            let custom = self.custom().map(|kind| &*kind.id).chain(Kind::ENVELOPES);
            let names = document.str_at(&["apiVersion"]).zip(document.str_at(&["kind"]));
            match (names.and_then(|(version, kind)| unserved(version, kind, custom)), named) {
                _ if is_schema(document) || is_data_schema(document) => Reason::IsSchema,
                (Some(mistake), _) => Reason::Unserved(mistake),
                (_, Some(name)) => Reason::NotOpen(name.into()),
                _ => Reason::Unknown,
            }
        };
        found(by_comment, Reason::Comment)
            .or_else(|| found(self.find(pick?), Reason::Pick))
            .or_else(|| found(self.served(&envelope(document)?), Reason::Envelope))
            .or_else(|| found(Kind::named_by(document).map(Kind::schema), Reason::Envelope))
            .or_else(|| found(Kind::shaped_like(document).map(Kind::schema), Reason::Guess))
            .or_else(|| found(self.nearest(document).filter(|_| !brings_schemas(document)), Reason::Guess))
            .unwrap_or_else(|| Choice { schema: None, reason: unmatched() })
    }

    /// The plain schema that knows most of the document's keys. One that knows none is taken only if it is alone.
    fn nearest(&self, document: &Document) -> Option<Arc<Schema>> {
        let distance = |schema: &Schema| {
            let shape = Shape::root(Some(schema), document.root(), &[]);
            let (against, known) = Distance::of(Sub::root(schema), &shape, document.root()).meaning;
            (!self.is_for_others(schema, &shape, document)).then_some((known, against))
        };
        let candidates = self.plain.iter().rev().filter_map(|schema| Some((distance(schema)?, schema)));
        let ((Reverse(known), _), schema) = candidates.min_by_key(|(distance, _)| *distance)?;
        (known > 0 || self.plain.len() == 1).then(|| schema.clone())
    }

    /// Whether the document says that it is something else. A chart's schema comes with a whole
    /// repository, so the document must also look like its values.
    fn is_for_others(&self, schema: &Schema, shape: &Shape, document: &Document) -> bool {
        let keys = shape.properties();
        let takes_objects = keys.is_empty() || shape.declares("apiVersion") || shape.declares("kind");
        if !schema.id.ends_with("values.schema.json") || self.is_declared(&schema.id) {
            return has_api_version(document) && !takes_objects;
        }
        let Some(root) = document.root() else { return false };
        let is_foreign = |key: &str| !shape.allows(key) && did_you_mean(key, keys.iter().copied()).is_none();
        let foreign = root.members().iter().filter(|member| is_foreign(&member.key)).count();
        !root.is_map()
            || foreign * 2 > root.count()
            || (root.get("apiVersion").is_some() && !shape.declares("apiVersion"))
    }
}

fn has_secret_mark(node: Node) -> bool {
    let is_mark = |Member { key, entry, .. }: &Member| {
        is_secret_mark(key, entry.value().text()) || has_secret_mark(entry.value())
    };
    node.items().any(has_secret_mark) || node.members().iter().any(is_mark)
}

fn has_api_version(document: &Document) -> bool {
    document.str_at(&["apiVersion"]).and(document.str_at(&["kind"])).is_some()
}
