//! ConfigMaps and Secrets. No finding here quotes a value.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{At, Judge};
use crate::finding::rules;
use crate::formats::names;

rules! {
    DATA_KEY = Error("data-key", "Use each key once, and make it of letters, digits, `-`, `_` or `.`.");
    DATA_SIZE = Error("data-size", "Keep a ConfigMap or Secret within 1 MiB, and put larger files in a volume or an image.");
    SECRET_TYPE = Error("secret-type", "Give a Secret what its `type` calls for, or use `Opaque`.");
}

const MAX_BYTES: usize = 1 << 20;

pub fn config_map(judge: &mut Judge, root: &At) {
    let (plain, encoded) = (root.get("data"), root.get("binaryData"));
    entries(judge, &plain, &encoded);
    for (key, value) in encoded.members().filter(|(key, _)| plain.key(key.clone()).is_set()) {
        judge.add(DATA_KEY.on(&value, format!("`{key}` is in `data` too.")).on_key());
    }
}

pub fn secret(judge: &mut Judge, root: &At) {
    let (plain, encoded) = (root.get("stringData"), root.get("data"));
    entries(judge, &plain, &encoded);
    let kind = root.get("type");
    let has = |key: &str| [&plain, &encoded].iter().any(|map| map.node().is_some_and(|map| map.get(key).is_some()));
    let value = |key: &'static str| plain.key(key).if_set().unwrap_or_else(|| encoded.key(key));
    let mut needs = |is_met: bool, what: &str| {
        judge.when(!is_met, &SECRET_TYPE, &kind, format_args!("A Secret of this type needs {what}."));
    };
    match kind.shown().strip_prefix("kubernetes.io/").unwrap_or_default() {
        "tls" => needs(has("tls.crt") && has("tls.key"), "the keys `tls.crt` and `tls.key`"),
        "basic-auth" => needs(has("username") || has("password"), "the key `username` or `password`"),
        "ssh-auth" => needs(!value("ssh-privatekey").is_zero(), "a value for `ssh-privatekey`"),
        "service-account-token" => needs(
            !root.get("metadata/annotations").key("kubernetes.io/service-account.name").is_zero(),
            "the annotation `kubernetes.io/service-account.name`",
        ),
        format @ ("dockercfg" | "dockerconfigjson") => {
            let key = if format == "dockercfg" { ".dockercfg" } else { ".dockerconfigjson" };
            needs(has(key), &format!("the key `{key}`"));
            let at = value(key);
            let bytes = if plain.key(key).is_set() { Some(at.shown().into()) } else { decoded(&at) };
            let is_object = |bytes: Vec<u8>| serde_json::from_slice::<Option<serde_json::Map<_, _>>>(&bytes).is_ok();
            judge.when(
                has(key) && !bytes.is_none_or(is_object),
                &SECRET_TYPE,
                &at,
                format_args!("`{key}` must hold a JSON object."),
            );
        }
        _ => {}
    }
}

fn decoded(value: &At) -> Option<Vec<u8>> {
    BASE64_STANDARD.decode(value.shown().replace(['\r', '\n'], "")).ok()
}

fn entries(judge: &mut Judge, plain: &At, encoded: &At) {
    for (key, value) in plain.members().chain(encoded.members()) {
        judge.key_name(&DATA_KEY, &key, &value, &names::DATA_KEY);
    }
    let kept = encoded.members().filter(|(key, _)| !plain.key(key.clone()).is_set());
    let encoded_size: usize = kept.filter_map(|(_, value)| decoded(&value)).map(|bytes| bytes.len()).sum();
    let plain_size: usize = plain.members().map(|(_, value)| value.shown().len()).sum();
    if plain_size + encoded_size > MAX_BYTES {
        let larger = if plain_size > encoded_size { plain } else { encoded };
        judge.add(DATA_SIZE.on(larger, "The values are larger than 1 MiB together.").on_key());
    }
}
