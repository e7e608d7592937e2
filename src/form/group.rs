//! Decides what a mapping or list shows, and in which layout.

use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use super::build::{Builder, Place};
use super::state::PAGE;
use super::{Field, Group, Inherited, Layout, RowId, labels, offers};
use crate::schema::{Flavor, Types};
use crate::yaml::{Node, Segment};

/// A list with more items opens with only its first unfolded.
const SHORT_LIST: usize = 4;
/// After so many fields, further groups start folded.
const UNFOLDED_FIELDS: usize = 300;
/// Stops a schema that requires itself.
const UNSET_LEVELS: usize = 4;
const MAX_COLUMNS: usize = 4;
const CHIP_LENGTH: usize = 28;
/// Without `x-common`, optional fields are one click away if there are only so many.
const FEW_FIELDS: usize = 8;

impl<'a> Builder<'a, '_> {
    pub(super) fn group(&mut self, place: &Place<'a>, is_list: bool, inherited: Option<&Inherited>) -> Group {
        let is_open = self.is_open(place, is_list, inherited);
        let summary = match (place.node, inherited.map(|inherited| &inherited.value).or(place.shape.get("default"))) {
            (Some(node), _) if node.is_null() => "null".into(),
            (Some(node), _) => labels::summary(node, &place.shape),
            (None, Some(Value::Array(items))) if !items.iter().any(Value::is_object) => {
                labels::display(&Value::Array(items.clone()))
            }
            (None, _) => String::new(),
        };
        let mut group =
            Group { is_list, is_open, summary, count: place.node.map_or(0, Node::count), ..Group::default() };
        for column in place.columns.iter().flatten() {
            let cell = self.child(place, RowId::Declared(column.clone()), column.as_str().into());
            group.children.push(self.field(cell, place.node));
        }
        group.cells = group.children.len();
        match (is_open, is_list) {
            (false, _) => {}
            (true, true) => self.items(place, &mut group),
            (true, false) => self.members(place, inherited, &mut group),
        }
        group
    }

    fn is_open(&mut self, place: &Place, is_list: bool, inherited: Option<&Inherited>) -> bool {
        let is_later_item =
            place.path.last().and_then(Segment::as_index).is_some_and(|index| index > 0 && place.siblings > SHORT_LIST);
        let at_first = match (&place.columns, place.node) {
            _ if place.path.is_empty() => true,
            (Some(columns), node) => node.is_some_and(|node| {
                node.members().iter().any(|member| !columns.iter().any(|column| *column == member.key))
            }),
            _ if place.shape.is("readOnly") || is_later_item || self.built > UNFOLDED_FIELDS => false,
            (_, None) if inherited.is_some_and(|inherited| is_list || !place.is_required || inherited.is_whole) => {
                false
            }
            (_, None) => place.unset_parents < UNSET_LEVELS,
            _ => true,
        };
        *self.state.at(&place.path).is_open.get_or_insert(at_first)
    }

    fn window(&self, place: &Place, count: usize) -> Range<usize> {
        let window = self.state.get(&place.path).and_then(|memory| memory.window.clone()).unwrap_or(0..PAGE);
        // A few more rows are better than a button that shows only those.
        let end = if count <= window.end + PAGE / 3 { count } else { window.end };
        window.start.min(count.saturating_sub(PAGE / 2))..end
    }

    fn items(&mut self, place: &Place<'a>, group: &mut Group) {
        group.window = self.window(place, group.count);
        let mut items: Vec<_> =
            group.window.clone().map(|index| self.child(place, RowId::Nth(index), index.into())).collect();
        let next = self.child(place, RowId::Nth(group.count), group.count.into());
        group.layout = self.layout(place, &items, &next);
        if !place.is_read_only {
            group.item_name = Some(labels::item_name(&next.shape, "item"));
            if group.window.end == group.count && (group.layout == Layout::Chips || self.state.is_shown(&next.path)) {
                items.push(next);
            }
        }
        group.children = self.laid_out(place, items, &group.layout);
    }

    fn members(&mut self, place: &Place<'a>, inherited: Option<&Inherited>, group: &mut Group) {
        let shape = &place.shape;
        let members = place.node.map(Node::members).unwrap_or_default();
        let inherited = inherited.and_then(|inherited| inherited.value.as_object());
        let renaming = self
            .state
            .renaming
            .as_ref()
            .filter(|path| path.parent() == place.path)
            .and_then(|path| path.last()?.as_key())
            .map(String::from);
        let is_column = |key: &str| place.columns.iter().flatten().any(|column| column == key);
        let is_declared = |key: &str| (shape.declares(key) || shape.requires(key)) && renaming.as_deref() != Some(key);

        let mut hidden = Vec::new();
        for key in
            self.ordered_keys(place, inherited.is_some()).into_iter().filter(|key| is_declared(key) && !is_column(key))
        {
            let is_shown = members.iter().any(|member| member.key == key)
                || shape.requires(key)
                || inherited.is_some_and(|inherited| inherited.contains_key(key))
                || self.state.is_shown(&place.path.join(key));
            if !is_shown {
                hidden.push(key);
            } else if self.built < self.limit {
                let child = self.child(place, RowId::Declared(key.into()), key.into());
                group.children.push(self.field(child, place.node));
            }
        }

        let is_inherited = |key: &str| {
            inherited.is_some_and(|inherited| inherited.contains_key(key)) && renaming.as_deref() != Some(key)
        };
        let is_own = |key: &&str| !is_declared(key) && !is_column(key);
        let inherited_keys = inherited
            .into_iter()
            .flat_map(|inherited| inherited.keys())
            .map(String::as_str)
            .filter(|key| is_own(key) && is_inherited(key));
        let mut own: Vec<_> =
            inherited_keys.map(|key| self.child(place, RowId::Inherited(key.into()), key.into())).collect();
        let keys: Vec<_> =
            members.iter().map(|member| &*member.key).filter(|key| is_own(key) && !is_inherited(key)).collect();
        group.count = keys.len();
        group.window = self.window(place, keys.len());
        own.extend(group.window.clone().map(|position| self.child(place, RowId::Nth(position), keys[position].into())));
        // Stands for any key that is not there yet.
        let next = self.child(place, RowId::Nth(keys.len()), "".into());
        if shape.invites_keys()
            && shape.properties().is_empty()
            && place.columns.is_none()
            && !next.shape.is_free_form()
        {
            group.layout = self.layout(place, &own, &next);
        }
        if !place.is_read_only {
            group.item_name = shape.invites_keys().then(|| labels::item_name(&next.shape, "key"));
            let common: Vec<_> = shape.strings("x-common").collect();
            let is_few = shape.get("x-common").is_none() && shape.properties().len() <= FEW_FIELDS;
            let suggested =
                hidden.iter().filter(|key| common.contains(key) || (is_few && offers::is_offered(shape, key)));
            group.suggested = suggested.map(|&key| key.into()).collect();
            let mut others = hidden.iter().filter(|key| !group.suggested.iter().any(|suggested| suggested == *key));
            group.has_more_fields = others.any(|key| offers::is_offered(shape, key));
            if self.state.get(&place.path).is_some_and(|memory| memory.awaits_key) && next.node.is_none() {
                // Its value waits for its key.
                own.push(Place { is_read_only: true, ..next });
            }
        }
        let own = self.laid_out(place, own, &group.layout);
        group.children.extend(own);
    }

    fn laid_out(&mut self, place: &Place<'a>, children: Vec<Place<'a>>, layout: &Layout) -> Vec<Arc<Field>> {
        let columns = if let Layout::Table(columns) = layout { Some(columns) } else { None };
        let field = |child| {
            (self.built < self.limit).then(|| self.field(Place { columns: columns.cloned(), ..child }, place.node))
        };
        children.into_iter().map_while(field).collect()
    }

    /// A schema in alphabetical order says nothing of what belongs together, and the file's order does.
    /// That is taken once, so that no row moves while it is typed in.
    fn ordered_keys(&mut self, place: &Place<'a>, inherits: bool) -> Vec<&'a str> {
        let keys = offers::declared_keys(&place.shape);
        // The few lines of an override file would be lost among a chart's defaults.
        let overrides = inherits && self.form.schema.is_some_and(|schema| schema.flavor == Flavor::Plain);
        if !place.shape.is_alphabetical() && !overrides {
            return keys;
        }
        let written = || place.node.into_iter().flat_map(Node::members).map(|member| member.key.into()).collect();
        let order = self.state.at(&place.path).order.get_or_insert_with(written);
        let first = order.iter().filter_map(|key| keys.iter().find(|known| *known == key));
        first.chain(keys.iter().filter(|key| !order.iter().any(|known| known == *key))).copied().collect()
    }

    /// The layout first chosen stays for as long as the items still fit it.
    fn layout(&mut self, place: &Place, items: &[Place], next: &Place) -> Layout {
        let nodes: Vec<_> = items.iter().filter_map(|item| item.node).collect();
        let is_flat_in = |node: &Node, columns: &[String]| {
            node.is_map() && columns.iter().all(|column| !node.get(column).is_some_and(is_tall))
        };
        let kept = self.state.get(&place.path).and_then(|memory| memory.layout.clone()).filter(|layout| match layout {
            Layout::Chips => !nodes.iter().copied().any(is_tall),
            Layout::Table(columns) => nodes.iter().all(|node| is_flat_in(node, columns)),
            _ => true,
        });
        let layout = kept.unwrap_or_else(|| first_layout(place, &nodes, next));
        self.state.at(&place.path).layout = Some(layout.clone());
        layout
    }
}

fn is_tall(node: Node) -> bool {
    node.is_collection() || node.as_str().is_some_and(|text| text.contains('\n'))
}

fn first_layout(place: &Place, nodes: &[Node], next: &Place) -> Layout {
    let shape = &next.shape;
    let is_list = next.path.last().is_some_and(|segment| segment.as_index().is_some());
    let holds_maps = if nodes.is_empty() {
        shape.likely_types().is_only(Types::MAP)
    } else {
        nodes.iter().any(|node| node.is_map())
    };
    if !holds_maps {
        let is_short = |node: &Node| !is_tall(*node) && node.text().is_some_and(|text| text.len() <= CHIP_LENGTH);
        let is_scalar = !shape.likely_types().has(Types::COLLECTION) || (shape.is_free_form() && !nodes.is_empty());
        let is_ordered = matches!(place.path.last().and_then(Segment::as_key), Some("args" | "command" | "jobs"));
        return if is_list && is_scalar && !is_ordered && nodes.iter().all(is_short) {
            Layout::Chips
        } else {
            Layout::Rows
        };
    }
    let is_used = |key: &&str| {
        shape.requires(key)
            || shape.strings("x-common").any(|common| common == *key)
            || nodes.iter().any(|node| node.get(key).is_some())
    };
    let mut columns: Vec<_> = shape.properties().into_iter().filter(is_used).collect();
    let is_scalar = |key: &&str| !shape.child(&(*key).into(), None, &[]).likely_types().has(Types::COLLECTION);
    let is_essential = |key: &&str| shape.requires(key) || shape.strings("x-common").any(|common| common == *key);
    // Where the schema names the usual keys, an item's rarer ones wait below its row.
    if shape.get("x-common").is_some() {
        columns.retain(|key| is_essential(key) || (is_scalar(key) && nodes.iter().all(|node| node.get(key).is_some())));
    }
    let is_flat = |node: &Node| node.is_map() && columns.iter().all(|column| !node.get(column).is_some_and(is_tall));
    let fits = (1..=MAX_COLUMNS).contains(&columns.len())
        && columns.iter().all(is_scalar)
        && shape.forks.is_empty()
        && nodes.iter().all(is_flat);
    if fits { Layout::Table(columns.into_iter().map(Into::into).collect()) } else { Layout::Cards }
}
