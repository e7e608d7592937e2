//! What the page draws. Only what is unfolded is here, so its size follows the screen, not the file.

use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use crate::yaml::Path;

/// A row's identity among its siblings. It outlives renaming, so a key is typed without a rebuild.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum RowId {
    Declared(String),
    /// A key of the user's own that is named where it is inherited from.
    Inherited(String),
    /// An item's index, or a position among the keys that the schema does not declare.
    Nth(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub id: RowId,
    pub path: Path,
    pub pointer: String,
    /// The real key, or an item's name.
    pub label: String,
    /// The key is the user's own, and can be edited.
    pub has_own_key: bool,
    pub is_required: bool,
    pub is_set: bool,
    pub is_read_only: bool,
    pub help: Option<String>,
    pub comment: Option<String>,
    /// How the value is tied to other places through anchors.
    pub sharing: Option<String>,
    /// The tie is its own, and not a parent's.
    pub starts_sharing: bool,
    /// How many items its list has, if it is one.
    pub siblings: usize,
    pub origin: Option<Origin>,
    pub branches: Vec<Branches>,
    pub body: Body,
}

/// Where the value of a field that is not set comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    pub label: String,
    pub can_override: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branches {
    pub labels: Vec<String>,
    pub chosen: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Body {
    Input(Input),
    Choice(Choice),
    Group(Group),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Input {
    pub text: String,
    pub placeholder: String,
    /// What the text works out to, such as a range's size.
    pub aside: Option<String>,
    pub suggestions: Vec<String>,
    pub is_multiline: bool,
    pub is_secret: bool,
    pub is_numeric: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Choice {
    pub options: Vec<(String, Value)>,
    pub chosen: Option<usize>,
    /// What applies while nothing is chosen.
    pub fallback: Option<usize>,
    /// Few and short enough to show side by side.
    pub is_segmented: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Layout {
    #[default]
    Rows,
    Cards,
    Chips,
    /// Each child's first children are these columns.
    Table(Vec<String>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Group {
    pub is_list: bool,
    pub is_open: bool,
    pub summary: String,
    pub layout: Layout,
    pub children: Vec<Arc<Field>>,
    /// How many of the children are cells, if this is a table's row.
    pub cells: usize,
    /// Which of the `count` items or own keys are among the children.
    pub window: Range<usize>,
    pub count: usize,
    /// What adding one is called, if items or own keys can be added: "port".
    pub item_name: Option<String>,
    /// Optional fields that are one click away.
    pub suggested: Vec<String>,
    pub has_more_fields: bool,
}

impl Field {
    pub fn group(&self) -> Option<&Group> {
        match &self.body {
            Body::Group(group) => Some(group),
            _ => None,
        }
    }

    /// Itself and all that are shown inside it.
    pub fn count(&self) -> usize {
        1 + self.group().map_or(0, |group| group.children.iter().map(|child| child.count()).sum())
    }

    /// The field with this pointer, if it is shown.
    pub fn find(&self, pointer: &str) -> Option<&Self> {
        if self.pointer == pointer {
            return Some(self);
        }
        self.group()?
            .children
            .iter()
            .filter(|child| pointer.starts_with(&child.pointer))
            .find_map(|child| child.find(pointer))
    }
}
