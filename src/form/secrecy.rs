//! Which values are secret: to be masked, kept out of findings and links, and stored only in the tab.

use crate::schema::Shape;
use crate::yaml::{Document, Node};

/// What stands in a text where a secret was left out. A number may follow.
pub const BLANK: &str = "FORMWORK-BLANK";

/// kubectl's annotation that repeats the whole object, secrets included.
pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

const SECRET_WORDS: &[&str] = &[
    "pass",
    "pw",
    "pwd",
    "secret",
    "credential",
    "credentials",
    "psk",
    "pat",
    "dsn",
    "authorization",
    "requirepass",
    "apikeys",
];
/// These also count at the end of a longer word, as in `PGPASSWORD`.
const SECRET_ENDINGS: &[&str] = &[
    "password",
    "passwords",
    "passwd",
    "passphrase",
    "token",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "clientsecret",
];
/// After one of these, a name says where a secret is or how it is used.
const ABOUT_SECRETS: &[&str] = &[
    "audience",
    "auth",
    "count",
    "dir",
    "enabled",
    "endpoint",
    "env",
    "expiration",
    "expiry",
    "field",
    "file",
    "format",
    "header",
    "issuer",
    "labels",
    "length",
    "lifetime",
    "method",
    "mode",
    "mount",
    "name",
    "names",
    "namespace",
    "path",
    "policy",
    "provider",
    "ref",
    "seconds",
    "selector",
    "source",
    "store",
    "suffix",
    "timeout",
    "ttl",
    "type",
    "uri",
    "url",
];
/// Before `key` or `secret`, these make it a name and no credential.
const NOT_CREDENTIALS: &[&str] = &[
    "annotation",
    "cache",
    "data",
    "existing",
    "field",
    "group",
    "hash",
    "label",
    "map",
    "merge",
    "object",
    "partition",
    "password",
    "user",
    "username",
    "primary",
    "public",
    "pull",
    "remote",
    "sort",
    "source",
    "taint",
    "target",
    "tls",
    "topology",
    "values",
];

/// `apiKey`, `API_KEY` and `api-key` all give `api` and `key`.
fn words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut was_lower = false;
    for letter in name.rsplit('/').next().unwrap_or(name).chars() {
        if !letter.is_alphabetic() || (was_lower && letter.is_uppercase()) {
            words.push(String::new());
        }
        words
            .last_mut()
            .into_iter()
            .for_each(|word| word.extend(letter.is_alphabetic().then(|| letter.to_ascii_lowercase())));
        was_lower = letter.is_lowercase();
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Every name of a secret has one of these in it.
const STEMS: [&str; 11] =
    ["pass", "pat", "pw", "psk", "secret", "credential", "authorization", "bearer", "dsn", "token", "key"];

/// For each letter, a bit for each letter that follows it at the start of a stem.
const STEM_STARTS: [u32; 32] = {
    let (mut starts, mut index) = ([0; 32], 0);
    while index < STEMS.len() {
        let stem = STEMS[index].as_bytes();
        starts[stem[0] as usize % 32] |= 1 << (stem[1] % 32);
        index += 1;
    }
    starts
};

/// Whether any name in this text could be a secret's. Far quicker than asking of each.
pub fn mentions_secret(text: &str) -> bool {
    let mut rest = text.as_bytes();
    while let [first, second, ..] = rest {
        if STEM_STARTS[*first as usize % 32] >> (second % 32) & 1 == 1 && starts_with_stem(rest) {
            return true;
        }
        rest = &rest[1..];
    }
    false
}

/// Every place at which such a name may stand, in no order. For a long text, this is quicker still.
pub fn mentions(text: &str) -> Vec<usize> {
    let lowercase = text.as_bytes().to_ascii_lowercase();
    let places = STEMS.iter().flat_map(|stem| memchr::memmem::find_iter(&lowercase, stem));
    places.filter(|&at| starts_with_stem(&text.as_bytes()[at..])).collect()
}

fn starts_with_stem(text: &[u8]) -> bool {
    STEMS.iter().map(|stem| stem.as_bytes()).any(|stem| {
        stem[0] == text[0] | 32
            && text.get(..stem.len()).is_some_and(|own| own.eq_ignore_ascii_case(stem))
            && !(stem == b"pat" && text.get(3).is_some_and(u8::is_ascii_lowercase))
    })
}

/// Whether a key or a variable is named like a password, a token or a key.
pub fn is_secret_name(name: &str) -> bool {
    if !mentions_secret(name) {
        return false;
    }
    let words = words(name);
    let is_in = |list: &[&str], word: &String| list.contains(&word.as_str());
    let is_secret =
        |word: &String| is_in(SECRET_WORDS, word) || SECRET_ENDINGS.iter().any(|ending| word.ends_with(ending));
    match &words[..] {
        [.., before, last] if (last == "key" || last == "secret") && is_in(NOT_CREDENTIALS, before) => {
            before == "tls" && last == "key"
        }
        [.., before, last] if before == "key" && last == "data" => true,
        [first, .., last] if last == "key" => first != "existing" && !words.iter().any(|word| word == "ref"),
        [.., last] => words.iter().any(is_secret) && !is_in(ABOUT_SECRETS, last),
        [] => false,
    }
}

pub fn is_marked_secret(shape: &Shape) -> bool {
    shape.is("x-secret") || shape.is("writeOnly") || shape.text("format") == Some("password")
}

/// Whether everything under this top-level key is secret.
pub fn is_secret_section(document: &Document, key: &str) -> bool {
    let is_deckhand_secret = || {
        document.str_at(&["schema"]).is_some_and(|schema| {
            schema.starts_with("deckhand/") && (schema.contains("Key/") || schema.contains("Passphrase"))
        }) && document.str_at(&["schema"]) != Some("deckhand/PublicKey/v1")
            || document.str_at(&["metadata", "storagePolicy"]) == Some("encrypted")
    };
    key == "data" && is_deckhand_secret() || document.root().is_some_and(|root| is_secret_data(root, key))
}

/// Also for a Secret inside another document, such as a `List`.
pub fn is_secret_data(map: Node, key: &str) -> bool {
    match key {
        "data" => map.get("kind").and_then(Node::as_str).is_some_and(|kind| kind.eq_ignore_ascii_case("Secret")),
        _ => key == "stringData",
    }
}

/// What a mapping stands under.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Under<'a> {
    Root,
    List,
    Key(&'a str),
}

/// Whether the value under `key` is secret by its own name or by its variable's.
pub fn is_named_secret(map: Node, above: Under, key: &str) -> bool {
    is_named_secret_beside(&|key| Some(map.get(key)?.as_str().unwrap_or_default()), above, key)
}

/// `sibling` gives the text under another key of the same mapping, if it has that key.
pub fn is_named_secret_beside<'a>(sibling: &dyn Fn(&str) -> Option<&'a str>, above: Under, key: &str) -> bool {
    match key {
        "value" => ["name", "key"].into_iter().filter_map(sibling).any(is_secret_name),
        "literals" => above == Under::Key("secretGenerator"),
        // In a selector, a toleration or a reference it is a name.
        "key" | "KEY" => {
            above != Under::List
                && !matches!(above, Under::Key(above) if above.ends_with("Ref"))
                && ["name", "operator", "value", "path", "secretName", "effect"]
                    .iter()
                    .all(|other| sibling(other).is_none())
        }
        _ => is_secret_name(key),
    }
}

/// Under a secret's name, this is where the secret is. Random text has capitals.
pub fn is_file_path(text: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"/._-".contains(&byte);
    text.starts_with('/') && text[1..].contains('/') && text.bytes().all(is_plain)
}

/// A value that only says where the secret is.
pub fn is_reference(text: &str) -> bool {
    let is_wrapped = |start: &str, end: &str| text.starts_with(start) && text.ends_with(end);
    let is_variable = |start: &str, end: &str| {
        is_wrapped(start, end)
            && text[start.len()..text.len() - 1].bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    text.starts_with("vault ")
        || is_variable("${", "}")
        || is_variable("$(", ")")
        || is_wrapped("ENC[", "]")
        || is_wrapped("{{", "}}")
}
