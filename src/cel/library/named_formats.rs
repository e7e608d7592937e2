//! `format.dns1123Label().validate(name)`

use super::{Library, Tools, Url, time_text};
use crate::cel::meter::{Fault, Outcome};
use crate::cel::value::Value::{self, Format, Text};
use crate::formats::names;
use crate::formats::openapi::{decode_base64, uuid_version};

pub const LIBRARY: Library = Library {
    names: "validate format.named format.dns1123Label format.dns1123Subdomain format.dns1035Label \
            format.dns1123LabelPrefix format.dns1123SubdomainPrefix format.dns1035LabelPrefix format.qualifiedName \
            format.labelValue format.uri format.uuid format.byte format.date format.datetime",
    call,
};

fn call(name: &str, arguments: &[Value], tools: &mut Tools) -> Outcome {
    let find = |wanted: &str| {
        let mut known = LIBRARY.names.split(' ').filter_map(|name| name.strip_prefix("format."));
        known.find(|known| *known == wanted && wanted != "named").map(Format)
    };
    tools.meter.spend(8)?;
    match (name, arguments) {
        ("format.named", [Text(wanted)]) => Ok(Value::optional(find(wanted))),
        ("validate", [Format(format), Text(text)]) => {
            Ok(Value::optional(complaint(format, text).map(|complaint| Value::list([complaint.into()]))))
        }
        (_, []) => name.strip_prefix("format.").and_then(find).ok_or(Fault::Mismatch),
        _ => Err(Fault::Mismatch),
    }
}

fn complaint(format: &str, text: &str) -> Option<String> {
    if let Some(whole) = format.strip_suffix("Prefix") {
        // The server puts one letter in place of a final hyphen and the byte before it.
        let stem = text.strip_suffix('-').and_then(|stem| stem.get(..stem.len().checked_sub(1)?));
        return complaint(whole, &stem.map_or(text.into(), |stem| format!("{stem}a")));
    }
    let of = |form: names::NameForm| ((form.test)(text), form.noun);
    let (is_valid, noun) = match format {
        "dns1123Label" => of(names::LABEL),
        "dns1123Subdomain" => of(names::SUBDOMAIN),
        "dns1035Label" => (of(names::SERVICE).0, "a DNS label that starts with a letter"),
        "qualifiedName" => of(names::QUALIFIED),
        "labelValue" => of(names::LABEL_VALUE),
        "uri" => (Url::is_valid(text), "a URI"),
        "uuid" => (uuid_version(text).is_some(), "a UUID"),
        "byte" => (!text.is_empty() && !text.contains(['\r', '\n']) && decode_base64(text).is_some(), "base64"),
        "date" => (time_text::date(text).is_some(), "a date"),
        _ => (time_text::timestamp(&text.to_ascii_uppercase()).is_some(), "a date and time"),
    };
    (!is_valid).then(|| format!("must be {noun}"))
}
