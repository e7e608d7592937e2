//! A document's main sections, for finding one's way.

use super::labels::name_of;
use super::{Form, FormState};
use crate::yaml::{Document, Node, Path, Segment};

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

/// In the form's order.
pub fn outline(form: Form, state: &FormState) -> Vec<Heading> {
    let sections = |path: &Path, most: usize| {
        let Some(node) = form.document.get(path) else { return Vec::new() };
        let members = node.members().into_iter().map(|member| (Segment::from(&*member.key), member.entry.value()));
        let all = members.chain(node.items().enumerate().map(|(index, item)| (index.into(), item)));
        let mut found: Vec<_> = all.filter(|(_, inner)| inner.is_collection()).take(most).collect();
        let shape = form.shape_at(path, state);
        if node.is_map() && !shape.is_alphabetical() {
            let order = shape.properties();
            found.sort_by_key(|(segment, _)| {
                order.iter().position(|key| Some(*key) == segment.as_key()).unwrap_or(order.len())
            });
        }
        found.into_iter().map(|(segment, inner)| (path.join(segment), inner)).collect()
    };
    // Nearly all of a document is inside these, so their own sections are the useful ones.
    let top = sections(&Path::ROOT, MAX_SECTIONS).into_iter().flat_map(|(path, node)| {
        let inside =
            (node.is_map() && ["/spec", "/data"].contains(&&*path.pointer())).then(|| sections(&path, MAX_SECTIONS));
        inside.filter(|inside| !inside.is_empty()).unwrap_or(vec![(path, node)])
    });
    let mut headings = Vec::new();
    for (path, node) in top {
        let inner = Some(sections(&path, MAX_INSIDE))
            .filter(|inner| node.is_map() || inner.iter().any(|(_, item)| name_of(*item).is_some()));
        headings.push(heading(path, node, false));
        headings.extend(inner.into_iter().flatten().map(|(path, inner)| heading(path, inner, true)));
    }
    headings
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
    let step = |depth: usize| match document.get(&path[..depth]).and_then(|parent| parent.child_entry(&path[depth])) {
        Some(entry) => entry
            .key()
            .and_then(Node::text)
            .map_or_else(|| heading(path.prefix(depth + 1), entry.value(), false).label, Into::into),
        None => path[depth].to_string(),
    };
    (0..path.len()).map(step).collect::<Vec<_>>().join(" › ")
}
