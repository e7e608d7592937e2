//! The five kinds that Formwork knows by heart, embedded from `schemas/`.

use std::sync::{Arc, OnceLock};

use super::{Flavor, Resource, Schema, kubernetes};
use crate::yaml::Document;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Environment,
    Deploy,
    Network,
    Elasticsearch,
    Container,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Starter {
    pub title: &'static str,
    pub text: &'static str,
}

struct Definition {
    id: &'static str,
    title: &'static str,
    purpose: &'static str,
    schema: &'static str,
    /// No more than says which kind a document is.
    empty: &'static str,
    starters: &'static [Starter],
}

macro_rules! definition {
    ($id:literal, $title:literal, $purpose:literal, $empty:literal, [$($file:literal: $starter:literal),+]) => {
        &Definition {
            id: $id,
            title: $title,
            purpose: $purpose,
            schema: include_str!(concat!("../../schemas/", $id, "/schema.json")),
            empty: $empty,
            starters: &[$(Starter { title: $starter, text: include_str!(concat!("../../schemas/", $id, "/", $file, ".yaml")) }),+],
        }
    };
}

impl Kind {
    pub const ALL: [Self; 5] = [Self::Environment, Self::Deploy, Self::Network, Self::Elasticsearch, Self::Container];

    fn definition(self) -> &'static Definition {
        match self {
            Self::Environment => definition!(
                "environment", "Environment", "AKS clusters that share one Azure network",
                "apiVersion: clusterops.mmlt.nl/v1\nkind: Environment\n",
                ["single-cluster": "One test cluster", "production": "Three clusters with defaults"]
            ),
            Self::Deploy => definition!(
                "deploy", "Deploy", "An app with its service, storage and ingress", "",
                ["web-app": "Web app with an Ingress", "database": "Database with storage", "istio": "API behind Istio"]
            ),
            Self::Network => definition!(
                "network", "Network", "Addresses and DNS of an Airship site",
                "schema: promenade/KubernetesNetwork/v1\nmetadata:\n  schema: metadata/Document/v1\n",
                ["site": "Plain site", "proxy": "Site behind a proxy", "substitutions": "Site with substitutions"]
            ),
            Self::Elasticsearch => definition!(
                "elasticsearch", "Elasticsearch", "A cluster run by the ECK operator",
                "apiVersion: elasticsearch.k8s.elastic.co/v1\nkind: Elasticsearch\n",
                ["single-node": "Single node", "three-nodes": "Three nodes with storage", "hot-warm": "Hot and warm tiers"]
            ),
            Self::Container => definition!(
                "container", "Container", "One container of a pod", "",
                ["web-server": "Web server with probes", "worker": "Locked-down worker"]
            ),
        }
    }

    pub fn id(self) -> &'static str {
        self.definition().id
    }

    pub fn title(self) -> &'static str {
        self.definition().title
    }

    pub fn purpose(self) -> &'static str {
        self.definition().purpose
    }

    pub fn starters(self) -> &'static [Starter] {
        self.definition().starters
    }

    pub fn empty(self) -> &'static str {
        self.definition().empty
    }

    pub fn schema(self) -> Arc<Schema> {
        static LOADED: [OnceLock<Arc<Schema>>; 5] = [const { OnceLock::new() }; 5];
        let load = || Schema {
            id: self.id().into(),
            title: self.title().into(),
            flavor: if self == Self::Network { Flavor::Deckhand } else { Flavor::Operator },
            kind: Some(self),
            root: Resource::new(
                &format!("{}/schema.json", self.id()),
                serde_json::from_str(self.definition().schema).expect("embedded schemas are JSON"),
            ),
            library: Vec::new(),
        };
        LOADED[self as usize].get_or_init(|| Arc::new(load())).clone()
    }

    /// Those that have an `apiVersion` and a `kind`.
    pub(super) const ENVELOPES: [&str; 2] =
        ["clusterops.mmlt.nl/v1/Environment", "elasticsearch.k8s.elastic.co/v1/Elasticsearch"];

    /// By the keys that name a document's kind.
    pub(super) fn named_by(document: &Document) -> Option<Self> {
        let group =
            document.str_at(&["apiVersion"]).and_then(|version| version.split_once('/')).map(|(group, _)| group);
        match (group, document.str_at(&["kind"]), document.str_at(&["schema"])) {
            (Some("clusterops.mmlt.nl"), Some("Environment"), _) => Some(Self::Environment),
            (Some("elasticsearch.k8s.elastic.co"), Some("Elasticsearch"), _) => Some(Self::Elasticsearch),
            (_, _, Some("promenade/KubernetesNetwork/v1")) => Some(Self::Network),
            _ => None,
        }
    }

    /// For the two kinds that have no envelope.
    pub(super) fn shaped_like(document: &Document) -> Option<Self> {
        let root = document.root()?;
        if root.get("sel_labels").or(root.get("name_in_files")).is_some() {
            return Some(Self::Deploy);
        }
        // `image: 1.20` is a container with a mistake.
        ["name", "image"]
            .iter()
            .try_for_each(|key| root.get(key).filter(|value| !value.is_collection() && !value.is_null()).map(|_| ()))?;
        // Until the definitions are there to ask, it may be one.
        let Some(definitions) = kubernetes::definitions() else { return Some(Self::Container) };
        let keys = &definitions.json["$defs"]["Container"]["properties"];
        let known = root.members().iter().filter(|member| keys.get(member.key.as_ref()).is_some()).count();
        (known * 2 > root.count()).then_some(Self::Container)
    }
}
