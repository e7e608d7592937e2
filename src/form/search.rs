//! Finds fields by name, set or not.

use std::collections::VecDeque;

use super::{Form, FormState, labels, offers, trail};
use crate::schema::{Shape, Types};
use crate::yaml::{Node, Path, Segment};

const MAX_HITS: usize = 60;
/// A schema can have thousands of fields, and a recursive one no end of them.
const MAX_UNSET: usize = 6000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hit {
    pub path: Path,
    pub trail: String,
    /// The value, or the help of a field that is not set.
    pub detail: String,
}

impl<'a> Form<'a> {
    /// Fields with one of the query's words in their own name, and the others in their parents'.
    /// Those that are set come first, and the nearest to the root.
    pub fn search(self, state: &FormState, query: &str) -> Vec<Hit> {
        let words: Vec<_> =
            query.split([' ', '.', '/']).filter(|word| !word.is_empty()).map(str::to_lowercase).collect();
        let found_in = |name: &str| {
            let name = name.to_lowercase();
            words
                .iter()
                .take(32)
                .enumerate()
                .fold(0_u32, |found, (index, word)| found | u32::from(name.contains(word)) << index)
        };
        let is_hit = |own: u32, above: u32| own != 0 && (own | above).count_ones() as usize == words.len();
        let (mut set, mut unset) = (Vec::new(), Vec::new());
        let mut budget = MAX_UNSET;
        let mut queue: VecDeque<(Path, Option<Node>, Shape, u32)> =
            [(Path::ROOT, self.document.root(), self.shape_at(&[], state), 0)].into();
        while let Some((path, node, shape, above)) =
            queue.pop_front().filter(|_| set.len() < MAX_HITS && !words.is_empty())
        {
            let members = node
                .into_iter()
                .flat_map(Node::members)
                .map(|member| (Segment::from(&*member.key), Some(member.entry.value())));
            let items =
                node.into_iter().flat_map(Node::items).enumerate().map(|(index, item)| (index.into(), Some(item)));
            let mut children: Vec<_> = members.chain(items).collect();
            // Later items have the same fields to offer as the first ones.
            if budget > 0 && path.iter().all(|segment| segment.as_index().is_none_or(|index| index < 5)) {
                let absent = shape.properties().into_iter().filter(|key| node.and_then(|node| node.get(key)).is_none());
                children.extend(absent.filter(|key| offers::is_offered(&shape, key)).map(|key| (key.into(), None)));
                if children.is_empty() && shape.likely_types().is_only(Types::LIST) {
                    children.push((0.into(), None));
                }
            }
            for (segment, child) in children {
                let own = found_in(segment.as_key().or_else(|| labels::name_of(child?)).unwrap_or_default());
                budget = budget.saturating_sub(usize::from(child.is_none()));
                if is_hit(own, above) {
                    if child.is_some() { &mut set } else { &mut unset }.push(path.join(segment.clone()));
                }
                if child.is_none_or(|child| {
                    child.is_collection() && (child.alias_name().is_none() || queue.len() < MAX_UNSET)
                }) {
                    let inner = shape.child(&segment, child, &[]);
                    queue.push_back((path.join(segment), child, inner, own | above));
                }
            }
        }
        let mut paths: Vec<_> = set.into_iter().chain(unset).collect();
        paths.sort_by_key(|path| {
            path.last().and_then(Segment::as_key).is_none_or(|key| !words.contains(&key.to_lowercase()))
        });
        paths.into_iter().take(MAX_HITS).map(|path| self.hit(path, state)).collect()
    }

    fn hit(self, path: Path, state: &FormState) -> Hit {
        let shape = self.shape_at(&path, state);
        let detail = match self.document.get(&path) {
            Some(_) if self.is_secret(&path, &shape) => String::new(),
            Some(node) => node.text().unwrap_or_default().chars().take(80).filter(|&mark| mark != '`').collect(),
            None => {
                format!("Not set. {}", labels::help(&shape).unwrap_or_default().split(". ").next().unwrap_or_default())
            }
        };
        Hit { trail: trail(self.document, &path), path, detail }
    }
}
