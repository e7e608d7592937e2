//! Builds the field for one place; `group` builds what is inside a collection.

use std::sync::Arc;

use super::{Body, Branches, Field, Form, FormState, Inherited, Origin, RowId, labels, widget};
use crate::schema::{Shape, Types};
use crate::yaml::{Node, Path, Segment};

/// A place in the document, set or not, with what its parent knows of it.
pub(super) struct Place<'a> {
    pub id: RowId,
    pub path: Path,
    pub node: Option<Node<'a>>,
    pub shape: Shape<'a>,
    pub is_required: bool,
    pub has_own_key: bool,
    pub is_read_only: bool,
    /// How many of its parents are not set.
    pub unset_parents: usize,
    /// A parent's tie to other places, which holds for all inside it.
    pub sharing: Option<String>,
    /// The keys that come first and are always shown, if it is a table's row.
    pub columns: Option<Vec<String>>,
    /// How many items its list has, if it is one.
    pub siblings: usize,
}

pub(super) struct Builder<'a, 's> {
    pub form: Form<'a>,
    pub state: &'s mut FormState,
    /// How many fields are built so far.
    pub built: usize,
    pub limit: usize,
}

impl Form<'_> {
    pub fn build(self, state: &mut FormState) -> Arc<Field> {
        self.build_first(state, usize::MAX)
    }

    /// Leaves out whatever comes after about `limit` fields.
    pub fn build_first(self, state: &mut FormState, limit: usize) -> Arc<Field> {
        let node = self.document.root();
        let place = Place {
            id: RowId::Nth(0),
            path: Path::ROOT,
            node,
            shape: Shape::root(self.schema, node, state.branches(&[])),
            is_required: true,
            has_own_key: false,
            is_read_only: false,
            unset_parents: 0,
            sharing: None,
            columns: None,
            siblings: 0,
        };
        Builder { form: self, state, built: 0, limit }.field(place, None)
    }
}

impl<'a> Builder<'a, '_> {
    pub fn child(&self, parent: &Place<'a>, id: RowId, segment: Segment) -> Place<'a> {
        let node = parent.node.and_then(|node| node.child(&segment));
        let path = parent.path.join(segment.clone());
        Place {
            has_own_key: matches!((&id, &segment), (RowId::Nth(_) | RowId::Inherited(_), Segment::Key(_))),
            is_required: segment.as_key().is_some_and(|key| parent.shape.requires(key)),
            shape: parent.shape.child(&segment, node, self.state.branches(&path)),
            is_read_only: parent.is_read_only,
            unset_parents: parent.unset_parents + usize::from(parent.node.is_none()),
            sharing: parent.sharing.clone(),
            columns: None,
            siblings: parent.node.filter(|node| node.is_list()).map_or(0, Node::count),
            id,
            path,
            node,
        }
    }

    pub fn field(&mut self, mut place: Place<'a>, parent: Option<Node<'a>>) -> Arc<Field> {
        self.built += 1;
        let segment = place.path.last().cloned();
        let entry = parent.zip(segment.as_ref()).and_then(|(parent, segment)| parent.child_entry(segment));
        let own_sharing = sharing(&place, parent);
        let starts_sharing = own_sharing.is_some();
        place.sharing = own_sharing.or(place.sharing.take());
        let inherited = self.form.knowledge.inherited(&place.path);
        let applies = inherited.as_ref().filter(|_| place.node.is_none());
        place.is_read_only |= place.shape.is("readOnly");
        let can_override = applies.is_some_and(|inherited| inherited.is_whole) && !place.is_read_only;
        place.is_read_only |= can_override;
        if !place.shape.forks.is_empty() {
            self.state.at(&place.path).branches = place.shape.forks.iter().map(|fork| fork.chosen).collect();
        }

        let default = place.shape.get("default").filter(|_| place.node.is_none());
        let origin = applies.map(|inherited| inherited.origin.as_str()).or(default.map(|_| "default"));
        let body = self.body(&place, inherited.as_ref());
        let label = match &segment {
            Some(Segment::Key(key)) => entry.and_then(|entry| entry.key()?.text()).unwrap_or(key).into(),
            Some(Segment::Index(index)) => match place.node.and_then(labels::name_of) {
                Some(name) => name.into(),
                None => format!("{} {}", labels::item_name(&place.shape, "item"), index + 1),
            },
            None => String::new(),
        };
        let branches = place.shape.forks.iter().map(|fork| Branches {
            labels: fork.branches.iter().map(|(_, branch)| labels::branch(branch, &fork.branches)).collect(),
            chosen: fork.chosen,
        });
        Arc::new(Field {
            label,
            pointer: place.path.pointer(),
            has_own_key: place.has_own_key,
            is_required: place.is_required,
            is_set: place.node.is_some(),
            is_read_only: place.is_read_only,
            help: labels::help(&place.shape),
            comment: entry.and_then(|entry| entry.comment()),
            origin: origin.map(|label| Origin { label: label.into(), can_override }),
            branches: branches.collect(),
            body,
            sharing: place.sharing,
            starts_sharing,
            siblings: place.siblings,
            id: place.id,
            path: place.path,
        })
    }

    fn body(&mut self, place: &Place<'a>, inherited: Option<&Inherited>) -> Body {
        // What is written decides, so that a value of the wrong type is still shown whole.
        let written = place.node.filter(|node| !node.is_null()).map(Types::of);
        let fallback = inherited.map(|inherited| &inherited.value).or(place.shape.get("default"));
        let types = match written.unwrap_or_else(|| place.shape.likely_types()) {
            Types::ANY if place.path.is_empty() => Types::MAP,
            Types::ANY => fallback.filter(|value| !value.is_null()).map_or(Types::ANY, Types::of_json),
            types => types,
        };
        if types.is_only(Types::COLLECTION) && place.shape.options().is_empty() | written.is_some() {
            return Body::Group(self.group(place, !types.has(Types::MAP), inherited));
        }
        let has_lines =
            place.node.and_then(Node::as_str).is_some_and(|text| text.contains('\n')) || place.shape.is("x-multiline");
        if has_lines {
            self.state.at(&place.path).is_multiline = true;
        }
        let is_multiline = self.state.get(&place.path).is_some_and(|memory| memory.is_multiline);
        widget::body(self.form, place, fallback, is_multiline)
    }
}

fn sharing(place: &Place, parent: Option<Node>) -> Option<String> {
    let node = place.node?;
    let merged_from = || parent?.member(place.path.last()?.as_key()?)?.inherited_from;
    if let Some(source) = merged_from().or(node.alias_name().map(|_| node)) {
        let name = source.alias_name().map_or("`<<`".into(), |name| format!("`*{name}`"));
        return Some(format!("Comes from {name}. An edit here changes only this place."));
    }
    let users = node.shared_with();
    // Inside an alias, the anchors that are met belong to the original.
    if users.is_empty() || place.sharing.as_ref().is_some_and(|parent| parent.starts_with("Comes")) {
        return None;
    }
    let named: Vec<_> = users.iter().take(3).map(|path| format!("`{path}`")).collect();
    let more = if users.len() > 3 { format!(" and {} more", users.len() - 3) } else { String::new() };
    Some(format!("An edit here also changes {}{more}.", named.join(", ")))
}
