//! What the user does in the form, and the edits that it comes to.

use serde_json::{Value, json};

use super::state::PAGE;
use super::{Form, FormState, Layout, typing};
use crate::schema::{Shape, Types};
use crate::yaml::{Edit, Node, Path, Segment};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    /// The whole text of a control so far. It is planned against the document as it was before the
    /// first key, so that what is typed in between leaves no trace.
    Type(Path, String),
    /// The same for a key. The path is the one that the row had before the first key.
    TypeKey(Path, String),
    Set(Path, Value),
    /// Removes the value and leaves its row.
    Unset(Path),
    Remove(Path),
    Inherit(Path),
    /// Copies an inherited value into the document.
    Override(Path),
    /// Shows a field that is not set. Nothing is written until it gets a value.
    Show(Path),
    AddTo(Path),
    Duplicate(Path),
    Move {
        path: Path,
        to: usize,
    },
    Switch {
        path: Path,
        fork: usize,
        branch: usize,
    },
    Fold(Path, bool),
    Lay(Path, Layout),
    Multiline(Path),
    ShowMore {
        path: Path,
        earlier: bool,
    },
    /// A fix, or the command line's `set`.
    Apply(Vec<Edit>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    pub edits: Vec<Edit>,
    /// Where the user will want to go on.
    pub focus: Option<Path>,
}

impl Plan {
    fn of(edit: Edit) -> Self {
        Self { edits: vec![edit], focus: None }
    }

    fn at(self, path: &Path) -> Self {
        Self { focus: Some(path.clone()), ..self }
    }
}

/// Whether the mapping has `key` itself, and from a merge too.
pub(super) fn overrides(map: Node, key: &str) -> bool {
    map.merges_in(key) && map.member(key).is_some_and(|member| member.inherited_from.is_none())
}

impl Form<'_> {
    pub fn plan(self, state: &mut FormState, command: Command) -> Plan {
        let nothing = Plan::default();
        match command {
            Command::Type(path, text) => self.type_value(state, &path, &text),
            Command::TypeKey(path, key) => self.type_key(state, &path, &key),
            Command::Set(path, value) => Plan::of(Edit::set(&path, value)).at(&path),
            Command::Unset(path) if path.last().is_some_and(|last| last.as_key().is_some()) => self.unset(state, &path),
            Command::Unset(path) | Command::Remove(path) => self.remove(state, &path),
            Command::Inherit(path) => Plan::of(Edit::Inherit { path: path.clone() }).at(&path),
            Command::Override(path) => {
                state.forget(&path);
                let edits = self.knowledge.inherited(&path).map(|inherited| Edit::set(&path, inherited.value));
                Plan { edits: edits.into_iter().collect(), focus: Some(path) }
            }
            Command::Show(path) => {
                state.at(&path).is_open = Some(true);
                let is_list = self.shape_at(&path, state).likely_types().is_only(Types::LIST)
                    && self.document.get(&path).is_none();
                nothing.at(&if is_list { path.join(0) } else { path })
            }
            Command::AddTo(path) => self.add_to(state, &path),
            Command::Duplicate(path) => {
                let parent = self.document.get(&path.parent());
                let copy: Segment = match path.last() {
                    Some(Segment::Index(index)) => (index + 1).into(),
                    Some(Segment::Key(key)) => {
                        let mut keys = (2..).map(|number| Segment::Key(format!("{key}{number}")));
                        keys.find(|key| parent.and_then(|parent| parent.child(key)).is_none())
                            .expect("there is no end to numbers")
                    }
                    None => return nothing,
                };
                Plan::of(Edit::Duplicate { path: path.clone(), key: copy.as_key().map(Into::into) })
                    .at(&path.parent().join(copy))
            }
            Command::Move { path, to } => Plan::of(Edit::Move { path: path.clone(), to }).at(&path.parent().join(to)),
            Command::Switch { path, fork, branch } => self.switch(state, &path, fork, branch),
            Command::Fold(path, is_open) => {
                state.at(&path).is_open = Some(is_open);
                nothing
            }
            Command::Lay(path, layout) => {
                state.forget(&path);
                let memory = state.at(&path);
                (memory.layout, memory.is_open) = (Some(layout), Some(true));
                nothing.at(&path)
            }
            Command::Multiline(path) => {
                state.at(&path).is_multiline = true;
                nothing.at(&path)
            }
            Command::ShowMore { path, earlier } => {
                let window = state.at(&path).window.get_or_insert(0..PAGE);
                *window = if earlier {
                    window.start.saturating_sub(PAGE)..window.end
                } else {
                    window.start..window.end + PAGE
                };
                nothing
            }
            Command::Apply(edits) => Plan { edits, focus: None },
        }
    }

    fn type_value(self, state: &mut FormState, path: &Path, text: &str) -> Plan {
        let (old, shape) = (self.document.get(path), self.shape_at(path, state));
        let key = path.last().and_then(Segment::as_key);
        let is_declared = key.is_some_and(|key| self.shape_at(&path.parent(), state).declares(key));
        // Emptying a declared field unsets it. An item or an own key would vanish from under the caret.
        let is_merged = key.zip(self.document.get(&path.parent())).is_some_and(|(key, parent)| parent.merges_in(key));
        if !text.is_empty() || (old.is_some() && !is_declared && !is_merged) {
            return Plan::of(typing::edit(path, text, &shape, old, self.document.dialect()));
        }
        self.unset(state, path)
    }

    fn unset(self, state: &mut FormState, path: &Path) -> Plan {
        for depth in 1..=path.len() {
            state.at(&path.prefix(depth)).is_shown |= path[depth - 1].as_key().is_some();
        }
        match self.document.get(&path.parent()).zip(path.last().and_then(Segment::as_key)) {
            _ if self.document.get(path).is_none() => Plan::default(),
            Some((parent, key)) if parent.merges_in(key) => Plan::of(Edit::Inherit { path: path.clone() }),
            _ => Plan::of(Edit::remove(&self.outermost_made(state, path))),
        }
    }

    fn type_key(self, state: &mut FormState, path: &Path, key: &str) -> Plan {
        let (parent, renamed) = (path.parent(), path.parent().join(key));
        let exists = self.document.get(path).is_some();
        let edit = match self.document.get(&renamed) {
            _ if key.is_empty() || renamed == *path => None,
            // The edit will be refused, which tells the user why.
            Some(_) if !exists => Some(Edit::Duplicate { path: renamed.clone(), key: Some(key.into()) }),
            _ if exists => Some(Edit::rename(path, key)),
            _ => {
                let types = self.shape_at(&renamed, state).likely_types();
                Some(Edit::set(
                    &renamed,
                    if types.has(Types::STRING | Types::COLLECTION) { types.blank() } else { Value::Null },
                ))
            }
        };
        state.at(&parent).awaits_key = !exists && edit.is_none();
        state.renaming = Some(if edit.is_some() { renamed } else { path.clone() });
        Plan { edits: edit.into_iter().collect(), focus: None }
    }

    fn remove(self, state: &mut FormState, path: &Path) -> Plan {
        let parent = path.parent();
        if self.document.get(path).is_none() {
            state.forget(path);
            state.at(&parent).awaits_key = false;
            return Plan::default().at(&parent);
        }
        let removed = self.outermost_made(state, path);
        // A list item's memories are shifted along when the edit is followed.
        if removed.last().is_none_or(|segment| segment.as_key().is_some()) {
            state.forget(&removed);
        }
        let left = self.document.get(&removed.parent()).map_or(0, Node::count).saturating_sub(1);
        let next = removed
            .last()
            .and_then(Segment::as_index)
            .filter(|_| left > 0)
            .map(|index| removed.parent().join(index.min(left - 1)));
        Plan::of(Edit::remove(&removed)).at(&next.unwrap_or(removed.parent()))
    }

    /// `path`, or the outermost parent that the form made and that holds nothing else.
    fn outermost_made(self, state: &FormState, path: &Path) -> Path {
        let goes_too = |depth: &usize| {
            state.get(&path[..*depth]).is_some_and(|memory| memory.is_made)
                && self.document.get(&path[..*depth]).is_some_and(|parent| parent.count() == 1)
        };
        path.prefix((0..path.len()).rev().take_while(goes_too).last().unwrap_or(path.len()))
    }

    fn add_to(self, state: &mut FormState, path: &Path) -> Plan {
        let node = self.document.get(path).filter(|node| !node.is_null());
        let count = node.map_or(0, Node::count);
        if !node.map_or_else(|| self.shape_at(path, state).likely_types().is_only(Types::LIST), Node::is_list) {
            let memory = state.at(path);
            memory.awaits_key = true;
            memory.window = Some(count.saturating_sub(PAGE)..count + PAGE);
            return Plan::default().at(&path.join(""));
        }
        let item = path.join(count);
        let types = match self.shape_at(&item, state).likely_types() {
            Types::ANY => node.and_then(|list| list.items().next_back()).map_or(Types::ANY, Types::of),
            types => types,
        };
        state.forget(&item);
        if !types.is_only(Types::COLLECTION) {
            return Plan::default().at(&item);
        }
        if !matches!(state.at(path).layout, Some(Layout::Table(_))) {
            state.at(&item).is_open = Some(true);
        }
        Plan::of(Edit::set(&item, types.blank())).at(&item)
    }

    /// Keeps what both branches share and drops the rest.
    fn switch(self, state: &mut FormState, path: &Path, fork: usize, branch: usize) -> Plan {
        let shape = self.shape_at(path, state);
        let Some((old, (_, new))) =
            shape.forks.get(fork).and_then(|fork| Some((&fork.branches[fork.chosen].1, fork.branches.get(branch)?)))
        else {
            return Plan::default();
        };
        let branches = shape.forks[..fork].iter().map(|fork| fork.chosen).chain([branch]).collect();
        state.pick_branches(path, branches);
        let node = self.document.get(path).filter(|node| !node.is_null());
        let mut edits = Vec::new();
        match node {
            Some(node) if !new.types().has(Types::of(node)) => edits.push(Edit::set(path, converted(node, new))),
            Some(node) => {
                let all_branches = &shape.forks[fork].branches;
                let is_of = |branch: &Shape, key: &str| branch.declares(key) || branch.requires(key);
                let is_foreign = |key: &str| {
                    !is_of(new, key) && (is_of(old, key) || all_branches.iter().any(|(_, other)| is_of(other, key)))
                };
                edits.extend(
                    node.members()
                        .iter()
                        .filter(|member| is_foreign(&member.key))
                        .map(|member| Edit::remove(&path.join(&*member.key))),
                );
            }
            None => {}
        }
        for key in old.properties() {
            state.forget(&path.join(key));
        }
        for key in new.properties() {
            if let [only] = new.child(&key.into(), None, &[]).options()[..]
                && (new.requires(key) || shape.requires(key) || node.and_then(|node| node.get(key)).is_some())
            {
                edits.insert(
                    usize::from(node.is_some_and(|node| !node.is_map())),
                    Edit::set(&path.join(key), only.clone()),
                );
            }
        }
        Plan { edits, focus: Some(path.clone()) }
    }
}

/// The value in another type: one thing becomes a list of one, and back.
fn converted(node: Node, to: &Shape) -> Value {
    let types = to.likely_types();
    let first = node.items().next().filter(|first| to.types().has(Types::of(*first)));
    match first {
        Some(first) => first.to_json(),
        None if types.has(Types::LIST) && to.child(&0.into(), None, &[]).types().has(Types::of(node)) => {
            json!([node.to_json()])
        }
        None => types.blank(),
    }
}
