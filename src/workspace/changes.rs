//! What has changed in a file since it was opened, line by line.

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::yaml::Splice;

const CONTEXT_LINES: usize = 2;

/// A run of changed lines. Each is without its line break.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    /// In the text as it is now, from 1.
    pub line: usize,
    pub above: Vec<String>,
    pub removed: Vec<String>,
    pub added: Vec<String>,
    pub below: Vec<String>,
    pub revert: Splice,
}

pub fn changes(old: &str, new: &str) -> Vec<Change> {
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let shown = |lines: &[&str]| lines.iter().map(|line| line.trim_end_matches(['\r', '\n']).into()).collect();
    let operations = capture_diff_slices(Algorithm::Myers, &old, &new);
    let unchanged = |index: Option<usize>| match index.and_then(|index| operations.get(index)) {
        Some(DiffOp::Equal { len, .. }) => CONTEXT_LINES.min(*len),
        _ => 0,
    };
    let (mut found, mut offset, mut line) = (Vec::new(), 0, 0);
    for (index, operation) in operations.iter().enumerate() {
        let (removed, added) = (&old[operation.old_range()], &new[line..line + operation.new_range().len()]);
        let length: usize = added.iter().map(|line| line.len()).sum();
        if !matches!(operation, DiffOp::Equal { .. }) {
            let end = line + added.len();
            found.push(Change {
                line: line + 1,
                above: shown(&new[line - unchanged(index.checked_sub(1))..line]),
                removed: shown(removed),
                added: shown(added),
                below: shown(&new[end..end + unchanged(Some(index + 1))]),
                revert: Splice::new(offset..offset + length, removed.concat()),
            });
        }
        (offset, line) = (offset + length, line + added.len());
    }
    found
}
