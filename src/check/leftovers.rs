//! What should not be in a file in git: the server's own fields, and blanks where secrets were.

use crate::finding::{Finding, rules};
use crate::form::secrecy::{BLANK, LAST_APPLIED};
use crate::yaml::{Document, Edit, Node, Path};

rules! {
    SERVER_FIELDS = Note("server-fields", "The object has fields that the server wrote, as the output of `kubectl get` does.");
    BLANKED = Error("blank", "No secret is left out, as they are of stored drafts and of links.");
}

/// Only an object that was read from a cluster has these.
const SIGNS: &[&str] = &["uid", "resourceVersion", "managedFields"];
const OTHERS: &[&str] =
    &["creationTimestamp", "generation", "selfLink", "deletionTimestamp", "deletionGracePeriodSeconds"];
const ANNOTATIONS: &[&str] = &[LAST_APPLIED, "deployment.kubernetes.io/revision"];

pub fn server_fields(document: &Document) -> Option<Finding> {
    let root = document.root().filter(|root| root.get("apiVersion").is_some())?;
    let items = root.get("items").into_iter().flat_map(Node::items).enumerate();
    let objects = [(Path::ROOT, root)]
        .into_iter()
        .chain(items.map(|(index, item)| (Path::of_keys(&["items"]).join(index), item)));
    let mut paths = Vec::new();
    for (at, object) in objects {
        let Some(metadata) =
            object.get("metadata").filter(|metadata| SIGNS.iter().any(|key| metadata.get(key).is_some()))
        else {
            continue;
        };
        let (inside, annotations) = (at.join("metadata"), at.join("metadata").join("annotations"));
        paths.push(at.join("status"));
        paths.extend(SIGNS.iter().chain(OTHERS).map(|&key| inside.join(key)));
        match metadata
            .get("annotations")
            .is_some_and(|all| all.members().iter().all(|member| ANNOTATIONS.contains(&&*member.key)))
        {
            true => paths.push(annotations),
            false => paths.extend(ANNOTATIONS.iter().map(|&key| annotations.join(key))),
        }
    }
    let edits: Vec<_> = paths.iter().filter(|path| document.get(path).is_some()).map(Edit::remove).collect();
    let note = SERVER_FIELDS.at(Path::ROOT, "This was read from a cluster, and has fields that the server wrote.");
    (!edits.is_empty()).then(|| {
        note.hint("`status`, `managedFields`, `uid` and the like do not belong in git.").fix("Clean up", edits)
    })
}

pub fn blanks(document: &Document) -> impl Iterator<Item = Finding> {
    memchr::memmem::find_iter(document.text().as_bytes(), BLANK).map(|start| {
        let hint = match document.text()[start + BLANK.len()..].starts_with('-') {
            true => "Open the original file again to take it back, or type it in.",
            false => "Type it in again.",
        };
        BLANKED
            .at(document.path_at(start), "A secret was left out here.")
            .hint(hint)
            .spanning(start..start + BLANK.len())
    })
}
