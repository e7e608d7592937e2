//! `# formwork: ignore RULE` silences a rule for the node that it stands on, and all inside it.

use crate::finding::Finding;
use crate::yaml::Document;

const MARK: &str = "formwork: ignore";

pub fn is_silenced(document: &Document, finding: &Finding) -> bool {
    if !document.text().contains(MARK) {
        return false;
    }
    let names_rule = |comment: &str| {
        let mut lists = comment.lines().filter_map(|line| Some(line.split_once(MARK)?.1));
        lists.any(|rules| rules.split([' ', ',']).any(|rule| rule == finding.rule))
    };
    let path = &finding.path;
    let mut entries = (0..path.len()).filter_map(|depth| document.get(&path[..depth])?.child_entry(&path[depth]));
    document.header_comments().any(names_rule)
        || entries.any(|entry| entry.comment().is_some_and(|comment| names_rule(&comment)))
}
