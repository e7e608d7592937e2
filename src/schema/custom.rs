//! The kinds that an open CRD or Deckhand DataSchema brings. Each is read when it is first used.

use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};

use super::import::{is_crd, is_data_schema};
use super::{Flavor, Kind, Resource, Schema, graft, kubernetes, structural, subschemas_mut};
use crate::yaml::{Document, Node, Path};

#[derive(Debug)]
pub struct Custom {
    /// As [`super::envelope`] gives it.
    pub id: String,
    pub title: String,
    pub is_deckhand: bool,
    document: Arc<Document>,
    /// Where a CRD describes this version.
    version: Path,
    schema: OnceLock<Arc<Schema>>,
}

impl Custom {
    pub fn all_in(document: &Arc<Document>) -> Vec<Self> {
        let new = |id: String, title: &str, version: Path| Self {
            id,
            title: title.into(),
            is_deckhand: is_data_schema(document),
            document: document.clone(),
            version,
            schema: OnceLock::new(),
        };
        if is_data_schema(document) {
            let kind = |name: &str| new(name.into(), name.split('/').nth(1).unwrap_or(name), Path::ROOT);
            return document.str_at(&["metadata", "name"]).map(kind).into_iter().collect();
        }
        let names = document.str_at(&["spec", "group"]).zip(document.str_at(&["spec", "names", "kind"]));
        let Some((group, kind)) = names.filter(|_| is_crd(document)) else { return Vec::new() };
        let list = Path::of_keys(&["spec", "versions"]);
        let listed = document.get(&list).into_iter().flat_map(Node::items).enumerate();
        let served = listed.filter(|(_, version)| version.get("served").and_then(Node::as_bool) != Some(false));
        let mut versions: Vec<_> =
            served.filter_map(|(index, version)| Some((version.get("name")?.as_str()?, list.join(index)))).collect();
        if versions.is_empty() {
            versions.extend(document.str_at(&["spec", "version"]).map(|name| (name, list.parent())));
        }
        versions.into_iter().map(|(name, place)| new(format!("{group}/{name}/{kind}"), kind, place)).collect()
    }

    pub fn schema(&self) -> Arc<Schema> {
        self.schema.get_or_init(|| Arc::new(self.read())).clone()
    }

    fn read(&self) -> Schema {
        let (version, _) = self.id.rsplit_once('/').unwrap_or_default();
        let (mut root, flavor, envelope) = match self.is_deckhand {
            true => (self.data_schema(), Flavor::Deckhand, json!({ "schema": self.id })),
            false => {
                let (root, has_status) = self.structural(version);
                (root, Flavor::Custom { has_status }, json!({ "apiVersion": version, "kind": self.title }))
            }
        };
        let kind = Kind::named_by(&Document::of(&envelope));
        if let Some(kind) = kind {
            graft::graft(&mut root, &kind.schema(), &envelope);
        }
        let library = self.is_deckhand.then(|| Kind::Network.schema().root.clone()).into_iter().collect();
        Schema {
            id: self.id.clone(),
            title: self.title.clone(),
            flavor,
            kind,
            root: Resource::new(&self.id, root),
            library,
        }
    }

    /// `v1beta1` CRDs may say things once for all versions, and keep unknown fields unless told not to.
    fn structural(&self, version: &str) -> (Value, bool) {
        let (spec, own) = (self.document.get(&Path::of_keys(&["spec"])), self.document.get(&self.version));
        let find = |own_key: &str, shared_key: &str, inner: &str| {
            own.and_then(|own| own.get(own_key)?.get(inner)).or_else(|| spec?.get(shared_key)?.get(inner))
        };
        let is_old = self.document.str_at(&["apiVersion"]).is_some_and(|version| version.ends_with("v1beta1"));
        let prunes = !spec.and_then(|spec| spec.get("preserveUnknownFields")?.as_bool()).unwrap_or(is_old);
        let written = find("schema", "validation", "openAPIV3Schema").map(Node::to_json).unwrap_or_default();
        let mut root = structural::lower(written, version, &self.title, prunes);
        let has_status = find("subresources", "subresources", "status").is_some_and(|status| !status.is_null());
        if let Some(Value::Object(status)) = root["properties"].get_mut("status").filter(|_| has_status) {
            status.extend([("readOnly".into(), true.into()), ("description".into(), kubernetes::STATUS_HELP.into())]);
        }
        // What `kubectl scale` sets is a count, whatever the schema says.
        let replicas =
            find("subresources", "subresources", "scale").and_then(|scale| scale.get("specReplicasPath")?.as_str());
        let replicas = replicas.and_then(|path| root.pointer_mut(&path.replace('.', "/properties/")));
        if let Some(Value::Object(count)) = replicas {
            count.entry("minimum").or_insert(0.into());
            count.entry("maximum").or_insert(i32::MAX.into());
        }
        (root, has_status)
    }

    /// Deckhand reads every DataSchema as draft 4, and applies it to `data`.
    fn data_schema(&self) -> Value {
        fn move_under_data(schema: &mut Value) {
            let Some(keywords) = schema.as_object_mut() else { return };
            keywords.retain(|keyword, _| !["$schema", "$id", "id"].contains(&keyword.as_str()));
            if let Some(Value::String(reference)) = keywords.get_mut("$ref")
                && let Some(pointer) = reference.strip_prefix('#')
            {
                *reference = format!("#/properties/data{pointer}");
            }
            subschemas_mut(schema).into_iter().for_each(move_under_data);
        }
        let mut data = self.document.get(&Path::of_keys(&["data"])).map_or(json!({}), Node::to_json);
        move_under_data(&mut data);
        json!({
            "$schema": "http://json-schema.org/draft-04/schema#",
            "type": "object",
            "required": ["schema", "metadata", "data"],
            "properties": {
                "schema": { "type": "string", "enum": [self.id] },
                "metadata": { "$ref": "../network/schema.json#/$defs/Metadata" },
                "data": data,
            },
            "additionalProperties": false,
        })
    }
}
