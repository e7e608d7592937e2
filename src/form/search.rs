//! Finds fields by name, set or not.

use std::collections::VecDeque;

use super::{Form, FormState, labels, offers, trail};
use crate::schema::{Shape, Types};
use crate::yaml::{Node, Path, Segment};

pub const MAX_HITS: usize = 60;
const MAX_WORDS: usize = u32::BITS as usize;
/// A schema can have thousands of fields, and a recursive one no end of them.
const MAX_UNSET: usize = 6000;
/// Later items have the same fields to offer as these, so they offer them only if they are named.
const OFFERING_ITEMS: usize = 5;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hit {
    pub path: Path,
    pub trail: String,
    /// The value, or the help of a field that is not set.
    pub detail: String,
}

struct Visit<'a> {
    path: Path,
    node: Option<Node<'a>>,
    /// Only where fields that are not set are offered.
    shape: Option<Shape<'a>>,
    /// A bit for each word that is in the names on the way here.
    found: u32,
}

/// Where each of the query's words may be written. An alias or an escape can stand for any.
struct Places(Vec<Vec<usize>>);

impl Places {
    fn of(words: &[String], text: &str) -> Self {
        let text = text.as_bytes().to_ascii_lowercase();
        let of_word = |word: &String| {
            // What is not ASCII may be written in another case, so any such byte will do.
            let mut places: Vec<_> = match word.is_ascii() {
                true => memchr::memmem::find_iter(&text, word).collect(),
                false => (0..text.len()).filter(|&at| !text[at].is_ascii()).collect(),
            };
            places.extend(memchr::memchr2_iter(b'*', b'\\', &text));
            places.sort_unstable();
            places
        };
        Self(words.iter().take(MAX_WORDS).map(of_word).collect())
    }

    /// Whether the words that have no bit in `found` may all be inside this node.
    fn may_complete(&self, found: u32, node: Node) -> bool {
        let span = node.value_span();
        self.0.iter().enumerate().all(|(index, places)| {
            found >> index & 1 == 1
                || places.get(places.partition_point(|&at| at < span.start)).is_some_and(|&at| at < span.end)
        })
    }
}

impl<'a> Form<'a> {
    /// Fields with one of the query's words in their own name, and the others in their parents'.
    /// Those that are set come first, and the nearest to the root.
    pub fn search(self, state: &FormState, query: &str, offers_unset: bool) -> Vec<Hit> {
        let words: Vec<_> =
            query.split([' ', '.', '/']).filter(|word| !word.is_empty()).map(str::to_lowercase).collect();
        let found_in = |name: &str| {
            let name = name.to_lowercase();
            let words = words.iter().take(MAX_WORDS).enumerate();
            words.fold(0_u32, |found, (index, word)| found | u32::from(name.contains(word)) << index)
        };
        let is_hit = |own: u32, above: u32| own != 0 && (own | above).count_ones() as usize == words.len();
        let places = Places::of(&words, self.document.text());
        let (mut set, mut unset) = (Vec::new(), Vec::new());
        let mut budget = MAX_UNSET;
        let root = Visit {
            path: Path::ROOT,
            node: self.document.root(),
            shape: offers_unset.then(|| self.shape_at(&[], state)),
            found: 0,
        };
        let mut queue = VecDeque::from([root]);
        while let Some(Visit { path, node, shape, found }) =
            queue.pop_front().filter(|_| set.len() < MAX_HITS && !words.is_empty())
        {
            let members = node.into_iter().flat_map(Node::members);
            let members = members.map(|member| (Segment::from(&*member.key), Some(member.entry.value())));
            let items = node.into_iter().flat_map(Node::items).enumerate();
            let mut children: Vec<_> = members.chain(items.map(|(index, item)| (index.into(), Some(item)))).collect();
            let shape = shape.filter(|_| budget > 0);
            if let Some(shape) = &shape {
                let absent = shape.properties().into_iter().filter(|key| node.and_then(|node| node.get(key)).is_none());
                children.extend(absent.filter(|key| offers::is_offered(shape, key)).map(|key| (key.into(), None)));
                if children.is_empty() && shape.likely_types().is_only(Types::LIST) {
                    children.push((0.into(), None));
                }
            }
            for (segment, child) in children {
                let own = found_in(segment.as_key().or_else(|| labels::name_of(child?)).unwrap_or_default());
                let offers_fields = own != 0 || segment.as_index().is_none_or(|index| index < OFFERING_ITEMS);
                budget = budget.saturating_sub(usize::from(child.is_none()));
                if is_hit(own, found) {
                    if child.is_some() { &mut set } else { &mut unset }.push(path.join(segment.clone()));
                }
                if child.is_none_or(|child| {
                    child.is_collection() && (child.alias_name().is_none() || queue.len() < MAX_UNSET)
                }) {
                    let shape = shape.as_ref().filter(|_| offers_fields).map(|shape| shape.child(&segment, child, &[]));
                    if shape.is_some() || child.is_some_and(|child| places.may_complete(own | found, child)) {
                        queue.push_back(Visit { path: path.join(segment), node: child, shape, found: own | found });
                    }
                }
            }
        }
        let is_exact =
            |path: &Path| path.last().and_then(Segment::as_key).is_some_and(|key| words.contains(&key.to_lowercase()));
        unset.sort_by_cached_key(|path| !is_exact(path));
        let mut paths: Vec<_> = set.into_iter().chain(unset).collect();
        // The very name goes first, unless it belongs to something that the document does not have.
        paths.sort_by_cached_key(|path| !(is_exact(path) && self.document.get(&path.parent()).is_some()));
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
