//! A rule's text as tokens.

use super::value::Value;

pub enum Token<'a> {
    /// A name, a keyword or punctuation.
    Word(&'a str),
    /// Its sign decides whether it is in range.
    Int(u64),
    Literal(Value),
}

/// Looking up a name counts as one step, however long it is.
const LONGEST_NAME: usize = 1024;

const PUNCTUATION: &str = "== != <= >= && || < > + - * / % ! ? : . , ( ) [ ] { }";

/// An error completes "This is not valid CEL: …".
pub fn tokens(mut rest: &str) -> Result<Vec<Token<'_>>, String> {
    let mut tokens = Vec::new();
    loop {
        rest = rest.trim_ascii_start();
        let (token, after) = match rest.as_bytes() {
            [] => return Ok(tokens),
            [b'/', b'/', ..] => {
                rest = rest.split_once('\n').map_or("", |(_, after)| after);
                continue;
            }
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => number(rest).ok_or("a number is too large")?,
            _ => word_or_string(rest).ok_or_else(|| fault_at(rest))?,
        };
        tokens.push(token);
        rest = after;
    }
}

/// Why no token starts here.
fn fault_at(text: &str) -> String {
    let (prefix, rest) = split_while(text, |mark| mark.is_ascii_alphanumeric() || mark == '_');
    match rest.chars().next() {
        Some('"' | '\'') => {
            let is_raw = prefix.contains(['r', 'R']);
            let pairs = rest.lines().next().unwrap_or_default().split("\\\\").flat_map(|part| part.split('\\').skip(1));
            match pairs.filter(|after| !is_raw && escape(after).is_none()).find_map(|after| after.chars().next()) {
                Some(mark) => format!("`\\{mark}` is no escape. Write `\\\\{mark}`, or put `r` before the quote"),
                None => "a quote is not closed".into(),
            }
        }
        _ if !prefix.is_empty() => "a name is too long".into(),
        Some(mark @ ('=' | '&' | '|')) => format!("`{mark}` is no operator, but `{mark}{mark}` is"),
        Some('#') => "a comment starts with `//`".into(),
        Some('`') => "a key that is no plain name goes in brackets, as in `labels['a-b']`".into(),
        mark => format!("`{}` has no meaning outside quotes", mark.unwrap_or_default()),
    }
}

fn split_while(text: &str, test: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|mark| !test(mark)).unwrap_or(text.len()))
}

fn word_or_string(text: &str) -> Option<(Token<'_>, &str)> {
    let (word, rest) = split_while(text, |mark| mark.is_ascii_alphanumeric() || mark == '_');
    let prefix = word.to_ascii_lowercase();
    if rest.starts_with(['"', '\'']) && ["", "r", "b", "br"].contains(&&*prefix) {
        return string(rest, prefix.contains('r'), prefix.contains('b'));
    }
    let token = match word {
        "" => {
            let mark = PUNCTUATION.split(' ').find(|mark| text.starts_with(mark))?;
            return Some((Token::Word(mark), &text[mark.len()..]));
        }
        "true" | "false" => Token::Literal(Value::Bool(word == "true")),
        "null" => Token::Literal(Value::Null),
        _ if word.len() > LONGEST_NAME => return None,
        _ => Token::Word(word),
    };
    Some((token, rest))
}

fn number(text: &str) -> Option<(Token<'_>, &str)> {
    let (unprefixed, radix) = text.strip_prefix("0x").map_or((text, 10), |digits| (digits, 16));
    let (digits, after_digits) = split_while(unprefixed, |mark| mark.is_digit(radix));
    fn past_digits(text: &str) -> Option<&str> {
        Some(text.trim_start_matches(|mark: char| mark.is_ascii_digit())).filter(|rest| rest.len() < text.len())
    }
    let rest = after_digits.strip_prefix('.').and_then(past_digits).unwrap_or(after_digits);
    let exponent = rest.strip_prefix(['e', 'E']).map(|signed| signed.strip_prefix(['+', '-']).unwrap_or(signed));
    let rest = exponent.and_then(past_digits).unwrap_or(rest);
    if rest.len() < after_digits.len() {
        return Some((Token::Literal(Value::Double(text[..text.len() - rest.len()].parse().ok()?)), rest));
    }
    let whole = u64::from_str_radix(digits, radix).ok()?;
    Some(match rest.strip_prefix(['u', 'U']) {
        Some(rest) => (Token::Literal(Value::Uint(whole)), rest),
        None => (Token::Int(whole), rest),
    })
}

fn string(text: &str, is_raw: bool, is_bytes: bool) -> Option<(Token<'_>, &str)> {
    let (quote, mut rest) = text.split_at(if text.starts_with("'''") || text.starts_with(r#"""""#) { 3 } else { 1 });
    let mut bytes = Vec::new();
    while !rest.starts_with(quote) {
        let mut mark = rest.chars().next().filter(|mark| quote.len() == 3 || !matches!(mark, '\n' | '\r'))?;
        rest = &rest[mark.len_utf8()..];
        if mark == '\\' && !is_raw {
            (mark, rest) = escape(rest)?;
            if is_bytes {
                bytes.push(u8::try_from(mark).ok()?);
                continue;
            }
        }
        bytes.extend(mark.encode_utf8(&mut [0; 4]).as_bytes());
    }
    let value = if is_bytes { Value::Bytes(bytes.into()) } else { String::from_utf8(bytes).ok()?.into() };
    Some((Token::Literal(value), &rest[quote.len()..]))
}

fn escape(text: &str) -> Option<(char, &str)> {
    let (digits, radix) = match text.chars().next()? {
        'x' | 'X' => (1..3, 16),
        'u' => (1..5, 16),
        'U' => (1..9, 16),
        '0'..='3' => (0..3, 8),
        letter => {
            let meaning = b"\x07\x08\x0c\n\r\t\x0b\\?\"'`"["abfnrtv\\?\"'`".find(letter)?];
            return Some((meaning.into(), &text[1..]));
        }
    };
    let code = u32::from_str_radix(text.get(digits.clone())?, radix).ok()?;
    Some((char::from_u32(code)?, &text[digits.end..]))
}
