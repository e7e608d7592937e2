//! URLs as Go reads them, which is not as browsers do: nothing is mended or normalised.

use std::collections::BTreeMap;
use std::net::Ipv6Addr;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use super::{Library, Tools, malformed};
use crate::cel::meter::{Fault, Outcome};
use crate::cel::value::{Key, Value};

pub const LIBRARY: Library =
    Library { names: "url isURL getScheme getHost getHostname getPort getEscapedPath getQuery", call };

const ESCAPED_IN_PATH: &AsciiSet = &{
    let (mut set, mut kept) = (NON_ALPHANUMERIC.union(AsciiSet::EMPTY), b"-_.~$&+,/:;=@".as_slice());
    while let [byte, rest @ ..] = kept {
        (set, kept) = (set.remove(*byte), rest);
    }
    set
};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Url {
    scheme: String,
    user: String,
    host: String,
    path: String,
    /// What follows a scheme without a slash, as in `mailto:`.
    opaque: String,
    query: String,
    fragment: String,
}

impl Url {
    pub fn size(&self) -> usize {
        let Self { scheme, user, host, path, opaque, query, fragment } = self;
        [scheme, user, host, path, opaque, query, fragment].iter().map(|part| part.len()).sum()
    }

    /// Whether it could stand in an HTTP request: it is absolute or a path, and `#` is not special.
    pub fn is_valid(text: &str) -> bool {
        Self::read(text, true).is_some()
    }

    fn parse(text: &str) -> Option<Self> {
        let (before, fragment) = text.split_once('#').unwrap_or((text, ""));
        let url = Self::read(before, false).filter(|_| Self::is_valid(text) && has_sound_escapes(fragment))?;
        Some(Self { fragment: fragment.into(), ..url })
    }

    fn read(text: &str, is_request: bool) -> Option<Self> {
        if text.contains(|mark: char| mark.is_ascii_control()) {
            return None;
        }
        let is_scheme = |name: &str| name.starts_with(|mark: char| mark.is_ascii_alphabetic()) && only(name, "+-.");
        let (scheme, rest) = text.split_once(':').filter(|(name, _)| is_scheme(name)).unwrap_or(("", text));
        let (mut path, query) = rest.split_once('?').unwrap_or((rest, ""));
        let mut url = Self { scheme: scheme.to_ascii_lowercase(), query: query.into(), ..Self::default() };
        if !path.starts_with('/') && text != "*" {
            return (!scheme.is_empty()).then(|| Self { opaque: path.into(), ..url });
        }
        if let Some(rest) =
            path.strip_prefix("//").filter(|it| !scheme.is_empty() || !(is_request || it.starts_with('/')))
        {
            let authority;
            (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
            if !(only(user, "-._:~!$&'()*+,;=%@") && has_sound_escapes(user) && is_host(host)) {
                return None;
            }
            (url.user, url.host) = (user.into(), percent_decode_str(host).decode_utf8_lossy().into());
        }
        has_sound_escapes(path).then(|| Self { path: path.into(), ..url })
    }

    fn name_and_port(&self) -> (&str, &str) {
        let (name, port) = self.host.rsplit_once(':').filter(|(_, port)| is_port(port)).unwrap_or((&self.host, ""));
        (name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name), port)
    }

    fn escaped_path(&self) -> String {
        if only(&self.path, "-_.~$&+,/:;=@!'()*[]%") {
            return self.path.clone();
        }
        percent_encode(&percent_decode_str(&self.path).collect::<Vec<_>>(), ESCAPED_IN_PATH).to_string()
    }

    fn parameters(&self) -> Value {
        let decode = |text: &str| percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into_owned();
        let mut all = BTreeMap::<_, Vec<_>>::new();
        for pair in self.query.split('&').filter(|it| !it.is_empty() && !it.contains(';') && has_sound_escapes(it)) {
            let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
            all.entry(Key::Text(decode(key).into())).or_default().push(decode(value).into());
        }
        Value::map(all.into_iter().map(|(key, values)| (key, Value::list(values))).collect(), false)
    }
}

/// Whether it has nothing but ASCII letters, digits and `marks`.
fn only(text: &str, marks: &str) -> bool {
    text.chars().all(|mark| mark.is_ascii_alphanumeric() || marks.contains(mark))
}

fn has_sound_escapes(text: &str) -> bool {
    let is_hex = |pair: &[u8]| pair.iter().all(u8::is_ascii_hexdigit);
    text.split('%').skip(1).all(|after| after.as_bytes().get(..2).is_some_and(is_hex))
}

fn is_port(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_host(host: &str) -> bool {
    let is_well_formed = match host.rsplit_once('[').map(|(_, bracketed)| bracketed.rsplit_once(']')) {
        Some(Some((inner, after))) => {
            let address = inner.split_once("%25").map_or(inner, |(address, _zone)| address);
            address.parse::<Ipv6Addr>().is_ok() && (after.is_empty() || after.strip_prefix(':').is_some_and(is_port))
        }
        Some(None) => false,
        None => host.rsplit_once(':').is_none_or(|(_, port)| is_port(port)),
    };
    // Only `%` itself and bytes beyond ASCII may be escaped.
    let is_needed = |after: &str| after.starts_with("25") || after.starts_with(|digit| digit >= '8');
    is_well_formed
        && only(&host.replace(|mark: char| !mark.is_ascii(), ""), "-_.~!$&'()*+,;=:[]<>\"%")
        && has_sound_escapes(host)
        && host.split('%').skip(1).all(is_needed)
}

fn call(name: &str, arguments: &[Value], tools: &mut Tools) -> Outcome {
    Ok(match (name, arguments) {
        ("isURL", [Value::Text(text)]) => Url::is_valid(text).into(),
        ("url", [Value::Text(text)]) => Value::Url(Url::parse(text).ok_or_else(|| malformed("a URL"))?.into()),
        ("getScheme", [Value::Url(url)]) => url.scheme.as_str().into(),
        ("getHost", [Value::Url(url)]) => url.host.as_str().into(),
        ("getHostname", [Value::Url(url)]) => url.name_and_port().0.into(),
        ("getPort", [Value::Url(url)]) => url.name_and_port().1.into(),
        ("getEscapedPath", [Value::Url(url)]) => url.escaped_path().into(),
        ("getQuery", [Value::Url(url)]) => tools.meter.spend_product(url.query.len(), 4).map(|()| url.parameters())?,
        _ => return Err(Fault::Mismatch),
    })
}
