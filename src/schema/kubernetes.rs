//! The API server's own kinds. The command line and the worker embed their definitions; the page
//! fetches a copy with help in it when a document first needs one.

use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};

use super::{Flavor, Resource, Schema, Starter};

pub const FILE: &str = "kubernetes/definitions.json";

struct Definitions {
    resource: Arc<Resource>,
    /// By id, such as `apps/v1/Deployment`.
    kinds: Vec<(String, OnceLock<Arc<Schema>>)>,
}

static EMBEDDED: OnceLock<&str> = OnceLock::new();
static LOADED: OnceLock<Definitions> = OnceLock::new();

/// A program that never calls this does not contain the definitions.
pub fn use_embedded() {
    EMBEDDED.get_or_init(|| include_str!("../../schemas/kubernetes/definitions.json"));
}

/// False if the text is not the definitions.
pub fn load(text: &str) -> bool {
    Definitions::read(text).map(|definitions| LOADED.set(definitions)).is_some()
}

/// Whether they have yet to be fetched.
pub fn is_pending() -> bool {
    cfg!(target_arch = "wasm32") && EMBEDDED.get().is_none() && LOADED.get().is_none()
}

fn loaded() -> Option<&'static Definitions> {
    #[cfg(not(target_arch = "wasm32"))]
    use_embedded();
    let embedded = |text: &&str| LOADED.get_or_init(|| Definitions::read(text).expect("embedded schemas are JSON"));
    LOADED.get().or_else(|| EMBEDDED.get().map(embedded))
}

impl Definitions {
    fn read(text: &str) -> Option<Self> {
        let mut json: Value = serde_json::from_str(text).ok()?;
        let kinds = json["kinds"].as_object()?.keys().map(|id| (id.clone(), OnceLock::new())).collect();
        overlay(&mut json, serde_json::from_str(include_str!("../../schemas/kubernetes/hints.json")).ok()?);
        Some(Self { resource: Resource::new(FILE, json), kinds })
    }
}

fn overlay(base: &mut Value, top: Value) {
    match (base, top) {
        (Value::Object(base), Value::Object(top)) => {
            top.into_iter().for_each(|(key, value)| overlay(base.entry(key).or_insert(Value::Null), value))
        }
        (base, top) => *base = top,
    }
}

pub(super) fn definitions() -> Option<&'static Arc<Resource>> {
    Some(&loaded()?.resource)
}

pub fn ids() -> impl Iterator<Item = &'static str> {
    loaded().into_iter().flat_map(|loaded| &loaded.kinds).map(|(id, _)| id.as_str())
}

pub(super) fn find(id: &str) -> Option<Arc<Schema>> {
    let loaded = loaded()?;
    let (_, schema) = loaded.kinds.iter().find(|(known, _)| known == id)?;
    let (version, kind) = id.rsplit_once('/')?;
    let name = loaded.resource.json["kinds"][id].as_str()?;
    let build = || {
        let mut root = json!({ "$ref": reference(name), "properties": {} });
        add_envelope(&mut root, version, kind);
        if loaded.resource.json["$defs"][name]["properties"].get("status").is_some() {
            root["properties"]["status"] = json!({ "readOnly": true, "description": STATUS_HELP });
        }
        let root = Resource::new(id, root);
        Schema { id: id.into(), title: kind.into(), flavor: Flavor::BuiltIn, kind: None, root, library: Vec::new() }
    };
    Some(schema.get_or_init(|| Arc::new(build())).clone())
}

pub(super) const STATUS_HELP: &str = "Written by the cluster. It is kept as it is, and ignored on apply.";

pub(super) fn reference(name: &str) -> String {
    format!("../{FILE}#/$defs/{name}")
}

/// What every object has, whatever its schema says. `root` must have `properties`.
pub(super) fn add_envelope(root: &mut Value, version: &str, kind: &str) {
    let properties = &mut root["properties"];
    properties["apiVersion"] =
        json!({ "type": "string", "const": version, "description": "The API's group and version." });
    properties["kind"] = json!({ "type": "string", "const": kind, "description": "What sort of object this is." });
    // A CRD may narrow the name, and nothing else in here.
    let narrowed = properties.get_mut("metadata").and_then(|metadata| metadata.get_mut("properties")).map(Value::take);
    properties["metadata"] = json!({
        "$ref": reference("ObjectMeta"),
        "description": "The name, namespace and labels of this object.",
        "properties": narrowed.unwrap_or(json!({})),
        "if": { "not": { "required": ["generateName"] } },
        "then": { "required": ["name"] },
    });
    super::structural::require(root, ["apiVersion", "kind", "metadata"]);
    root["x-order"] = json!(["apiVersion", "kind", "metadata"]);
}

/// Each is titled by its kind.
pub fn starters() -> impl Iterator<Item = Starter> {
    include_str!("../../schemas/kubernetes/starters.yaml").split("---\n").map(|text| Starter {
        title: text.lines().find_map(|line| line.strip_prefix("kind: ")).unwrap_or_default(),
        text,
    })
}
