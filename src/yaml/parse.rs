//! One document's text to a [`Document`], at once or in turns.

use super::builder::{Builder, Tree};
use super::tree::Style;
use super::{Dialect, Document, Node, SyntaxError};

/// About a millisecond's worth.
const EVENTS_PER_TURN: usize = 2000;

impl Document {
    /// Reads the text of one document. What does not parse is kept, with its error.
    pub(super) fn parse(text: String) -> Self {
        let tree = build(&text, Dialect::Kubernetes, 0);
        Self::from_tree(text, tree, Dialect::Kubernetes).read_as_by_consumer()
    }

    /// The same, with a call of `pause` now and then, which gets how many bytes are read.
    pub(super) async fn parse_in_turns(text: &str, mut pause: impl AsyncFnMut(usize)) -> Self {
        let tree = async {
            let mut builder = Builder::new(text, Dialect::Kubernetes, 0)?;
            loop {
                match builder.advance(EVENTS_PER_TURN)? {
                    Some(tree) => return Ok(tree),
                    None => pause(builder.cursor).await,
                }
            }
        };
        Self::from_tree(text.into(), tree.await, Dialect::Kubernetes).read_as_by_consumer()
    }

    fn from_tree(text: String, tree: Result<Tree, SyntaxError>, dialect: Dialect) -> Self {
        match tree {
            Ok((root, anchors)) => Self { text, root, anchors, dialect, error: None },
            Err(error) => Self { text, error: Some(error), ..Self::default() },
        }
    }

    fn read_as_by_consumer(self) -> Self {
        let document = self.with_dialect();
        if !document.depends_on_final_break() {
            return document;
        }
        let tree = build(&document.text, Dialect::Deckhand, 0);
        Self::from_tree(document.text, tree, Dialect::Deckhand)
    }

    pub(super) fn depends_on_final_break(&self) -> bool {
        self.dialect == Dialect::Deckhand && self.unterminated_block().is_some()
    }

    /// A block scalar that ends a file with no final line break. Readers differ on it: kubectl
    /// supplies the break, and PyYAML leaves it out of the value.
    pub(super) fn unterminated_block(&self) -> Option<Node<'_>> {
        let last = self.entries_at(self.text.len()).last()?.value();
        let header = last.source().split([' ', '\t', '\r', '\n']).next()?;
        let is_block = matches!(last.style()?, Style::Block { .. });
        (is_block && last.span().end == self.text.len() && !header.contains('-')).then_some(last)
    }

    /// Deckhand's documents name a `schema` where Kubernetes' name an `apiVersion`.
    pub(super) fn with_dialect(mut self) -> Self {
        let is_deckhand = self.str_at(&["apiVersion"]).is_none()
            && self.str_at(&["schema"]).is_some_and(|schema| {
                matches!(schema.split('/').collect::<Vec<_>>()[..], [_, _, version] if version.starts_with('v'))
            });
        self.dialect = if is_deckhand { Dialect::Deckhand } else { Dialect::Kubernetes };
        self
    }
}

/// `depth` is how deep in its document the text stands.
pub(super) fn build(text: &str, dialect: Dialect, depth: usize) -> Result<Tree, SyntaxError> {
    Ok(Builder::new(text, dialect, depth)?.advance(usize::MAX)?.expect("no text has that many events"))
}
