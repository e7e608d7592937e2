//! The schemas at hand, and which of them a document has.

use std::cmp::Reverse;
use std::sync::Arc;

use super::fit::Distance;
use super::{Flavor, Kind, Resource, Schema, Shape, Sub, is_schema};
use crate::yaml::Document;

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
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Choice {
    pub schema: Option<Arc<Schema>>,
    pub reason: Reason,
}

#[derive(Debug, Default)]
pub struct Catalog {
    /// With the documents that they came from, to notice changes without comparing schemas.
    origins: Vec<(String, Arc<Document>)>,
    imported: Vec<Arc<Schema>>,
    /// Files that are schemas even if they do not look it.
    declared: Vec<String>,
}

impl Catalog {
    /// Takes the schemas from these documents, each with its file's name. True if they have changed.
    pub fn update<'a>(&mut self, documents: impl Iterator<Item = (&'a str, &'a Arc<Document>)>) -> bool {
        let origins: Vec<_> = documents
            .filter(|(name, document)| is_schema(document) || self.declared.iter().any(|declared| declared == name))
            .map(|(name, document)| (name.to_owned(), document.clone()))
            .collect();
        let position = |(name, document): &(String, Arc<Document>)| {
            self.origins.iter().position(|old| old.0 == *name && Arc::ptr_eq(&old.1, document))
        };
        if origins.iter().map(position).eq((0..self.origins.len()).map(Some)) {
            return false;
        }
        let resource = |origin: &(String, Arc<Document>)| match position(origin) {
            Some(old) => self.imported[old].root.clone(),
            None => Resource::new(&origin.0, origin.1.to_json()),
        };
        let library: Vec<_> = origins.iter().map(resource).collect();
        let schema = |root: &Arc<Resource>| Schema {
            id: root.name.clone(),
            title: root.json["title"].as_str().unwrap_or(super::resolve::last_part(&root.name)).into(),
            flavor: Flavor::Plain,
            kind: None,
            root: root.clone(),
            library: library.iter().filter(|other| !Arc::ptr_eq(other, root)).cloned().collect(),
        };
        self.imported = library.iter().map(schema).map(Arc::new).collect();
        self.origins = origins;
        true
    }

    pub fn declare(&mut self, name: &str) {
        self.declared.push(name.into());
    }

    pub fn imported(&self) -> &[Arc<Schema>] {
        &self.imported
    }

    pub fn find(&self, id: &str) -> Option<Arc<Schema>> {
        let kind = Kind::ALL.into_iter().find(|kind| kind.id().eq_ignore_ascii_case(id));
        kind.map(Kind::schema).or_else(|| self.imported.iter().rfind(|schema| schema.id == id).cloned())
    }

    pub fn choose(&self, document: &Document, pick: Option<&str>) -> Choice {
        let found =
            |schema: Option<Arc<Schema>>, reason: Reason| schema.map(|schema| Choice { schema: Some(schema), reason });
        let named = document
            .header_comments()
            .find_map(|comment| comment.strip_prefix("yaml-language-server:")?.trim().strip_prefix("$schema="));
        let by_comment = named.and_then(|name| self.imported.iter().rfind(|schema| schema.root.is_at(name)).cloned());
        let unmatched = match named {
            _ if is_schema(document) => Reason::IsSchema,
            Some(name) => Reason::NotOpen(name.into()),
            None => Reason::Unknown,
        };
        found(by_comment, Reason::Comment)
            .or_else(|| found(self.find(pick?), Reason::Pick))
            .or_else(|| found(Kind::named_by(document).map(Kind::schema), Reason::Envelope))
            .or_else(|| found(Kind::shaped_like(document).map(Kind::schema), Reason::Guess))
            .or_else(|| found(self.nearest(document).filter(|_| unmatched != Reason::IsSchema), Reason::Guess))
            .unwrap_or(Choice { schema: None, reason: unmatched })
    }

    /// The plain schema that knows most of the document's keys. One that knows none is taken only
    /// if it is alone, and the document does not say that it is something else.
    fn nearest(&self, document: &Document) -> Option<Arc<Schema>> {
        let distance = |schema: &Schema| {
            let (against, known) =
                Distance::of(Sub::root(schema), &Shape::root(Some(schema), document.root(), &[]), document.root())
                    .meaning;
            (known, against)
        };
        let ((Reverse(known), _), schema) = self
            .imported
            .iter()
            .rev()
            .map(|schema| (distance(schema), schema))
            .min_by_key(|(distance, _)| *distance)?;
        let has_envelope = document.str_at(&["apiVersion"]).and(document.str_at(&["kind"])).is_some();
        let is_meant =
            known > 0 || (self.imported.len() == 1 && !(has_envelope && schema.json().get("properties").is_some()));
        is_meant.then(|| schema.clone())
    }
}
