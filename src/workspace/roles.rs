//! Works out from the other open files whether a document is a patch or an override file.

use super::paths::{normalised, split};
use super::{File, Workspace};
use crate::kinds::{Role, is_marked_partial};
use crate::schema::{Flavor, Schema};
use crate::yaml::{Document, Node};

const CHART_SCHEMA: &str = "values.schema.json";

impl Workspace {
    pub(super) fn role_of(&self, file: &File, document: &Document, schema: Option<&Schema>) -> Role {
        let chart = schema.filter(|schema| schema.flavor == Flavor::Plain).map(|schema| split(&schema.root.name));
        let is_defaults = |other: &File| {
            let (folder, name) = split(&other.name);
            chart.is_some_and(|(chart, _)| folder == chart) && matches!(name, "values.yaml" | "values.yml")
        };
        let defaults = self.files.iter().find(|other| is_defaults(other));
        if let Some(defaults) = defaults.filter(|defaults| defaults.id != file.id) {
            return Role::Override(split(&defaults.name).1.into(), defaults.states[0].last_good.clone());
        }
        let lister =
            || self.files.iter().find(|other| is_kustomization(&other.name) && lists_as_patch(other, &file.name));
        match chart {
            _ if is_marked_partial(document) => Role::Partial(None),
            Some((_, CHART_SCHEMA)) if defaults.is_none() => Role::Partial(Some(CHART_SCHEMA.into())),
            Some(_) => Role::Whole,
            None => lister().map_or(Role::Whole, |lister| Role::Partial(Some(lister.name.clone()))),
        }
    }
}

fn is_kustomization(name: &str) -> bool {
    ["kustomization.yaml", "kustomization.yml", "Kustomization"].iter().any(|ending| name.ends_with(ending))
}

fn lists_as_patch(kustomization: &File, name: &str) -> bool {
    let Some(root) = kustomization.states[0].last_good.root() else { return false };
    let listed = ["patches", "patchesStrategicMerge"].into_iter().filter_map(|key| root.get(key)).flat_map(Node::items);
    let folder = split(&kustomization.name).0;
    listed.filter_map(|patch| patch.get("path").unwrap_or(patch).as_str()).any(|path| {
        // Files that were opened one by one have no folders to go by.
        let is_loose = folder.is_empty() && split(name).0.is_empty();
        if is_loose { split(path).1 == name } else { normalised(&format!("{folder}/{path}")) == normalised(name) }
    })
}
