//! A document's main sections, for finding one's way.

use super::labels::name_of;
use crate::yaml::{Document, Node, Path};

const MAX_SECTIONS: usize = 60;
const MAX_INSIDE: usize = 30;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Heading {
    pub path: Path,
    pub label: String,
    pub is_inner: bool,
    /// For a list.
    pub count: Option<usize>,
}

pub fn outline(document: &Document) -> Vec<Heading> {
    let mut headings = Vec::new();
    let top = document.root().map(|root| sections(root, &Path::ROOT, MAX_SECTIONS)).unwrap_or_default();
    // Nearly all of a document is inside these, so their own sections are the useful ones.
    let top = top.into_iter().flat_map(|(path, node)| {
        let inside = Some(sections(node, &path, MAX_SECTIONS))
            .filter(|inside| node.is_map() && !inside.is_empty() && ["/spec", "/data"].contains(&&*path.pointer()));
        inside.unwrap_or(vec![(path, node)])
    });
    for (path, node) in top {
        let inner = sections(node, &path, MAX_INSIDE);
        headings.push(heading(path, node, false));
        headings.extend(inner.into_iter().filter_map(|(path, inner)| {
            (node.is_map() || name_of(inner).is_some()).then(|| heading(path, inner, true))
        }));
    }
    headings
}

fn sections<'a>(node: Node<'a>, path: &Path, most: usize) -> Vec<(Path, Node<'a>)> {
    let members = node
        .members()
        .into_iter()
        .filter(|member| member.entry.value().is_collection())
        .map(|member| (path.join(&*member.key), member.entry.value()));
    let items =
        node.items().enumerate().filter(|(_, item)| item.is_collection()).map(|(index, item)| (path.join(index), item));
    members.chain(items).take(most).collect()
}

fn heading(path: Path, node: Node, is_inner: bool) -> Heading {
    let label = path.last().map_or(String::new(), |segment| match segment.as_index() {
        Some(index) => name_of(node).map_or_else(|| format!("item {}", index + 1), Into::into),
        None => segment.to_string(),
    });
    Heading { path, label, is_inner, count: node.is_list().then(|| node.count()) }
}

/// A document's kind and name, as far as it states them.
pub fn title(document: &Document) -> (Option<String>, Option<String>) {
    let kind = document.str_at(&["kind"]).or_else(|| document.str_at(&["schema"])?.split('/').nth(1));
    (kind.map(Into::into), document.root().and_then(name_of).map(Into::into))
}

/// A path with its items called by their names: `spec › clusters › shop`.
pub fn trail(document: &Document, path: &Path) -> String {
    let step = |depth: usize| match document.get(&path[..=depth]) {
        Some(node) => heading(path.prefix(depth + 1), node, false).label,
        None => path[depth].to_string(),
    };
    (0..path.len()).map(step).collect::<Vec<_>>().join(" › ")
}
