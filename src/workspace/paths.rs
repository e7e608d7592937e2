//! File names, which hold their folders where a folder was opened.

/// The folder and the file's own name.
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once(['/', '\\']).unwrap_or(("", path))
}

/// `a/web.yaml` with `-2` is `a/web-2.yaml`.
pub fn with_suffix(path: &str, suffix: &str) -> String {
    let own = split(path).1;
    let (stem, ending) = path.split_at(own.rfind('.').map_or(path.len(), |dot| path.len() - own.len() + dot));
    format!("{stem}{suffix}{ending}")
}

/// `path`, or the first of `a-2.yaml`, `a-3.yaml` and so on that is free.
pub fn free(path: &str, mut is_free: impl FnMut(&str) -> bool) -> String {
    let numbered = (2..).map(|number| with_suffix(path, &format!("-{number}")));
    [path.to_owned()].into_iter().chain(numbered).find(|path| is_free(path)).expect("there is no end to numbers")
}

/// Without `.`, and without `..` where there is a folder for it to undo.
pub fn normalised(path: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        match parts.last() {
            Some(&last) if part == ".." && last != ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts
}
