//! A mapping as its consumer sees it: keys as strings, `<<` merged in, the last duplicate winning.

use std::borrow::Cow;
use std::collections::HashMap;

use super::tree::Style;
use super::{Dialect, Entry, Node, Scalar};

#[derive(Clone, Debug)]
pub struct Member<'a> {
    pub key: Cow<'a, str>,
    /// Where the value is written, which is in another mapping if it is inherited.
    pub entry: Entry<'a>,
    /// The value after `<<` through which it arrives.
    pub inherited_from: Option<Node<'a>>,
}

impl<'a> Entry<'a> {
    /// The key as the consumer reads it: `on:` is `true`. None in a list.
    pub fn name(self) -> Option<Cow<'a, str>> {
        let key = self.key()?;
        Some(match key.scalar()? {
            Scalar::String(text) => text,
            Scalar::Bool(value) => value.to_string().into(),
            Scalar::Int(value) => value.to_string().into(),
            Scalar::Float(value) => (value as f32).to_string().into(),
            _ => key.text()?.into(),
        })
    }

    pub(super) fn is_merge(self) -> bool {
        self.key().is_some_and(|key| key.text() == Some("<<") && key.style() == Some(Style::Plain))
    }

    /// The mappings that a `<<` entry brings in, the strongest first.
    pub(super) fn merged(self) -> Vec<Node<'a>> {
        let value = self.value();
        if value.is_list() { value.items().collect() } else { vec![value] }
    }
}

impl<'a> Node<'a> {
    /// A mapping's members in the order of their first appearance, and nothing for any other node.
    pub fn members(self) -> Vec<Member<'a>> {
        let mut members =
            Members { list: Vec::with_capacity(if self.is_map() { self.count() } else { 0 }), positions: None };
        let own_key_wins = self.document.dialect == Dialect::Deckhand;
        for entry in self.resolved().entries() {
            if !entry.is_merge() {
                let Some(key) = entry.name() else { break };
                members.put(Member { key, entry, inherited_from: None }, |_| true);
                continue;
            }
            let mut merged = Members::default();
            for source in entry.merged() {
                for member in source.members() {
                    merged.put(Member { inherited_from: Some(source), ..member }, |_| false);
                }
            }
            for member in merged.list {
                members.put(member, |earlier| !own_key_wins || earlier.inherited_from.is_some());
            }
        }
        members.list
    }

    pub fn member(self, key: &str) -> Option<Member<'a>> {
        // Only these can be spelled in another way, as `true` is by `on`.
        let has_spellings = matches!(key, "true" | "false" | "inf") || !key.starts_with(char::is_alphabetic);
        for entry in self.resolved().entries().rev() {
            let written = entry.key()?;
            let is_other = |text: &str| text != key && text != "<<";
            if !has_spellings && written.resolved().placed.tag.is_none() && written.text().is_some_and(is_other) {
                continue;
            }
            if entry.is_merge() {
                return self.members().into_iter().find(|member| member.key == key);
            }
            let name = entry.name()?;
            if name == key {
                return Some(Member { key: name, entry, inherited_from: None });
            }
        }
        None
    }

    /// Whether a `<<` in this mapping brings in `key`, overridden or not.
    pub fn merges_in(self, key: &str) -> bool {
        let merges = self.resolved().entries().filter(|entry| entry.is_merge());
        merges.flat_map(Entry::merged).any(|source| source.member(key).is_some())
    }
}

#[derive(Default)]
struct Members<'a> {
    list: Vec<Member<'a>>,
    /// Filled only past `FEW` members, below which searching the list is quicker.
    positions: Option<HashMap<Cow<'a, str>, usize>>,
}

impl<'a> Members<'a> {
    const FEW: usize = 24;

    fn put(&mut self, member: Member<'a>, replaces: impl Fn(&Member) -> bool) {
        let among_first = self.list.iter().take(Self::FEW).position(|earlier| earlier.key == member.key);
        match among_first.or_else(|| self.positions.as_ref()?.get(&member.key).copied()) {
            Some(position) if replaces(&self.list[position]) => self.list[position] = member,
            Some(_) => {}
            None => {
                if self.list.len() >= Self::FEW {
                    self.positions.get_or_insert_default().insert(member.key.clone(), self.list.len());
                }
                self.list.push(member);
            }
        }
    }
}
