//! The open documents, as seen from one of them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Arc, Weak};

use super::At;
use crate::kinds::Context;
use crate::yaml::Document;

#[derive(PartialEq, Eq, Hash)]
pub enum Mark {
    Name(String),
    /// A built-in one.
    Kind(String),
    PodLabel(String, String),
}

/// Each of thousands of documents asks about the others, so they are read once and not once for each.
#[derive(Default)]
struct Index {
    /// While these are held, no other document can have one of their addresses.
    documents: Vec<Weak<Document>>,
    positions: HashMap<Mark, Vec<usize>>,
}

thread_local!(static LATEST: RefCell<Index> = RefCell::default());

impl Index {
    fn new(open: &[Arc<Document>]) -> Self {
        let mut positions = HashMap::<_, Vec<_>>::new();
        for (position, document) in open.iter().enumerate() {
            let name = name(document).map(|name| Mark::Name(name.into()));
            let kind = document.str_at(&["kind"]).filter(|_| !is_custom(document)).map(|kind| Mark::Kind(kind.into()));
            let labels = pod_of(document).into_iter().flat_map(|pod| pod.get("metadata/labels").members());
            let labels = labels.map(|(key, value)| Mark::PodLabel(key.into(), value.shown().into()));
            labels.chain(name).chain(kind).for_each(|mark| positions.entry(mark).or_default().push(position));
        }
        Self { documents: open.iter().map(Arc::downgrade).collect(), positions }
    }
}

#[derive(Clone, Copy)]
pub struct Open<'a>(pub Context<'a>);

impl<'a> Open<'a> {
    pub fn all(self) -> impl Iterator<Item = &'a Document> {
        self.0.open.iter().map(|document| &**document)
    }

    /// Those that have every one of the marks, and may be in this namespace.
    pub fn with(self, marks: &[Mark]) -> Vec<&'a Document> {
        let open = self.0.open;
        LATEST.with_borrow_mut(|index| {
            if !index.documents.iter().map(Weak::as_ptr).eq(open.iter().map(Arc::as_ptr)) {
                *index = Index::new(open);
            }
            let lists: Vec<_> =
                marks.iter().map(|mark| index.positions.get(mark).map_or(&[][..], Vec::as_slice)).collect();
            let shortest = lists.iter().copied().min_by_key(|list| list.len()).unwrap_or_default();
            let common =
                shortest.iter().filter(|position| lists.iter().all(|list| list.binary_search(position).is_ok()));
            common.map(|&position| &*open[position]).filter(|document| self.may_hold(document)).collect()
        })
    }

    fn may_hold(self, document: &Document) -> bool {
        namespace(self.0.document).is_none_or(|own| namespace(document).is_none_or(|other| own == other))
    }

    /// Whether it is surely in this namespace.
    pub fn holds(self, document: &Document) -> bool {
        namespace(document) == namespace(self.0.document)
    }
}

pub fn name(document: &Document) -> Option<&str> {
    document.str_at(&["metadata", "name"])
}

fn namespace(document: &Document) -> Option<&str> {
    document.str_at(&["metadata", "namespace"]).filter(|namespace| !namespace.is_empty())
}

/// Knative, for one, has a Service of its own.
pub fn is_built_in(document: &Document, kind: &str) -> bool {
    document.str_at(&["kind"]) == Some(kind) && !is_custom(document)
}

pub fn is_custom(document: &Document) -> bool {
    document.str_at(&["apiVersion"]).is_some_and(|version| version.contains('.'))
}

/// The keys that lead to what has a pod's `metadata` and `spec`.
fn way_to_pod(document: &Document) -> Option<&'static [&'static str]> {
    Some(match document.str_at(&["kind"])? {
        "Pod" => &[],
        "CronJob" => &["spec", "jobTemplate", "spec", "template"],
        "Deployment"
        | "StatefulSet"
        | "DaemonSet"
        | "ReplicaSet"
        | "ReplicationController"
        | "Job"
        | "Rollout"
        | "DeploymentConfig" => &["spec", "template"],
        _ => return None,
    })
}

pub fn pod_of(document: &Document) -> Option<At<'_>> {
    Some(way_to_pod(document)?.iter().fold(At::root(document), |at, key| at.get(key)))
}
