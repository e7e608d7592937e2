//! Things that parse, but that the consumer refuses or reads otherwise than they look.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::tree::Style;
use super::{Dialect, Document, Entry, Node, Path, Scalar};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hazard {
    pub kind: HazardKind,
    pub path: Path,
    /// In the document's own text. A path alone cannot tell duplicates apart.
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HazardKind {
    DuplicateKey {
        first: Range<usize>,
    },
    /// Such as `on:`, which becomes `true`.
    RetypedKey {
        written: String,
    },
    NullKey {
        written: String,
    },
    /// A key stands before a `<<` that supplies it too, so Kubernetes takes the merged value.
    OverriddenByMerge,
    MergeOfNonMapping,
    Date,
    NotFinite,
    RefusedScalar,
    UnknownTag(String),
    RedefinedAnchor {
        first: Range<usize>,
    },
    /// `\/` inside double quotes.
    EscapedSlash,
    QuestionMarkInFlow,
    TabAfterColon,
}

impl Document {
    pub fn hazards(&self) -> Vec<Hazard> {
        let mut search = Search { document: self, is_json: self.is_json(), path: Path::ROOT, found: Vec::new() };
        if let Some(root) = self.root() {
            search.node(root, false);
        }
        if self.dialect == Dialect::Deckhand {
            let mut firsts = HashMap::new();
            for anchor in &self.anchors {
                if let Some(first) = firsts.insert(&anchor.name, anchor.token.clone()) {
                    search.path = self.path_at(anchor.token.start);
                    search.report(HazardKind::RedefinedAnchor { first }, anchor.token.clone());
                }
            }
        }
        search.found
    }

    /// Whether the document is written as JSON, which kubectl reads with a JSON parser.
    pub(super) fn is_json(&self) -> bool {
        self.root().is_some_and(|root| {
            root.is_flow() && root.source().trim_start_matches(['[', '{', ' ', '\t', '\r', '\n']).starts_with('"')
        })
    }
}

struct Search<'a> {
    document: &'a Document,
    is_json: bool,
    path: Path,
    found: Vec<Hazard>,
}

impl Search<'_> {
    fn report(&mut self, kind: HazardKind, span: Range<usize>) {
        self.found.push(Hazard { kind, path: self.path.clone(), span });
    }

    fn node(&mut self, node: Node, in_flow: bool) {
        if let Some(kind) = self.of_value(node, in_flow) {
            self.report(kind, node.content_span());
        }
        let has_duplicates = node.is_map() && node.members().len() != node.count();
        let has_merge = node.entries().any(Entry::is_merge);
        let mut firsts = HashMap::new();
        for entry in node.entries() {
            if entry.is_merge() {
                self.merge(entry);
                continue;
            }
            self.path.push(entry.segment());
            if let (Some(key), Some(name)) = (entry.key(), entry.name()) {
                let first =
                    (has_duplicates || has_merge).then(|| firsts.insert(name.clone(), key.content_span())).flatten();
                if let Some(kind) =
                    first.map(|first| HazardKind::DuplicateKey { first }).or_else(|| self.of_key(entry, key, &name))
                {
                    self.report(kind, key.content_span());
                }
            }
            self.node(entry.value(), node.is_flow());
            self.path.pop();
        }
    }

    fn of_key(&self, entry: Entry, key: Node, name: &str) -> Option<HazardKind> {
        let written = key.text()?;
        let after_colon = entry.mark().map(|mark| &self.document.text[mark..]);
        match self.document.dialect {
            _ if key.is_null() => Some(HazardKind::NullKey { written: written.into() }),
            _ if written != name => Some(HazardKind::RetypedKey { written: written.into() }),
            Dialect::Deckhand if after_colon?.trim_start_matches(' ').starts_with('\t') => {
                Some(HazardKind::TabAfterColon)
            }
            _ => None,
        }
    }

    fn of_value(&self, node: Node, in_flow: bool) -> Option<HazardKind> {
        let is_deckhand = self.document.dialect == Dialect::Deckhand;
        if let Some(tag) = node.placed.tag.as_deref().filter(|tag| is_deckhand && !tag.starts_with("!!") && *tag != "!")
        {
            return Some(HazardKind::UnknownTag(tag.into()));
        }
        match (node.style()?, node.scalar()?) {
            (_, Scalar::Date(_)) => Some(HazardKind::Date),
            (_, Scalar::NotFinite(_)) if !is_deckhand => Some(HazardKind::NotFinite),
            (_, Scalar::Refused(_)) => Some(HazardKind::RefusedScalar),
            (Style::Plain, _) if in_flow && node.source().contains('?') => Some(HazardKind::QuestionMarkInFlow),
            (Style::Double, _) if !is_deckhand && !self.is_json && node.source().contains("\\/") => {
                node.source().replace("\\\\", "").contains("\\/").then_some(HazardKind::EscapedSlash)
            }
            _ => None,
        }
    }

    fn merge(&mut self, merge: Entry) {
        let sources = merge.merged();
        if !sources.iter().all(|source| source.is_map()) {
            self.report(HazardKind::MergeOfNonMapping, merge.value().content_span());
        }
        for source in sources.iter().filter(|source| source.aliased().is_none() && source.is_map()) {
            self.node(*source, merge.parent.is_flow());
        }
        if self.document.dialect == Dialect::Deckhand || merge.index == 0 {
            return;
        }
        let supplied: HashSet<_> =
            sources.iter().flat_map(|source| source.members()).map(|member| member.key).collect();
        for entry in merge.parent.entries().take(merge.index) {
            if let Some(key) = entry.key().filter(|_| entry.name().is_some_and(|name| supplied.contains(&name))) {
                self.found.push(Hazard {
                    kind: HazardKind::OverriddenByMerge,
                    path: self.path.join(entry.segment()),
                    span: key.content_span(),
                });
            }
        }
    }
}
