//! Go's regular expressions, respelt for the `regex` crate.
//!
//! The two mostly agree. Go's `\d`, `\w`, `\s` and `\b` know only ASCII, though, and it takes as
//! literal much that is an operator or a mistake in Rust.

/// A pattern that Go refuses is passed on as it is, for the compiler to judge.
pub fn translate(pattern: &str) -> String {
    let mut translation = Translation { rest: pattern, out: String::with_capacity(pattern.len()) };
    translation.run();
    translation.out
}

struct Translation<'a> {
    rest: &'a str,
    out: String,
}

enum Atom {
    Literal(char),
    /// Already in Rust's syntax.
    Spelt(String),
}

impl<'a> Translation<'a> {
    fn run(&mut self) {
        while let Some(mark) = self.next() {
            match mark {
                '\\' if self.eat("Q") => {
                    let (quoted, rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
                    quoted.chars().for_each(|mark| self.push(Atom::Literal(mark)));
                    self.rest = rest;
                }
                '\\' => {
                    let atom = self.escape();
                    self.push(atom);
                }
                '[' => self.class(),
                '{' => match self.repetition() {
                    Some(counts) => self.out.extend(["{", counts]),
                    None => self.push(Atom::Literal(mark)),
                },
                '}' | ']' => self.push(Atom::Literal(mark)),
                '(' => {
                    self.skip_group_name();
                    self.out.push(mark);
                }
                _ => self.out.push(mark),
            }
        }
    }

    fn next(&mut self) -> Option<char> {
        let mark = self.rest.chars().next()?;
        self.take(mark.len_utf8());
        Some(mark)
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    fn push(&mut self, atom: Atom) {
        match atom {
            Atom::Literal(mark) => regex_syntax::escape_into(mark.encode_utf8(&mut [0; 4]), &mut self.out),
            Atom::Spelt(text) => self.out += &text,
        }
    }

    /// Go lets a name repeat or start with a digit, and no match depends on one.
    fn skip_group_name(&mut self) {
        let Some(named) = self.rest.strip_prefix("?P<").or_else(|| self.rest.strip_prefix("?<")) else { return };
        let after = named.trim_start_matches(|mark: char| mark.is_ascii_alphanumeric() || mark == '_');
        if let Some(rest) = after.strip_prefix('>').filter(|_| after.len() < named.len()) {
            self.rest = rest;
        }
    }

    /// `2}`, `2,}` or `2,5}`. Any other brace is a literal.
    fn repetition(&mut self) -> Option<&'a str> {
        let end = self.rest.find(|mark: char| !mark.is_ascii_digit() && mark != ',')?;
        let (least, most) = self.rest[..end].split_once(',').unwrap_or((&self.rest[..end], ""));
        let is_count = |text: &str| text == "0" || !(text.is_empty() || text.starts_with('0') || text.contains(','));
        (self.rest[end..].starts_with('}') && is_count(least) && (most.is_empty() || is_count(most)))
            .then(|| self.take(end + 1))
    }

    fn escape(&mut self) -> Atom {
        let Some(mark) = self.next() else { return Atom::Spelt(r"\".into()) };
        let is_octal = |mark: char| mark.is_digit(8);
        Atom::Spelt(match mark {
            'd' => "[0-9]".into(),
            'D' => "[^0-9]".into(),
            'w' => "[0-9A-Za-z_]".into(),
            'W' => "[^0-9A-Za-z_]".into(),
            's' => r"[\t\n\f\r ]".into(),
            'S' => r"[^\t\n\f\r ]".into(),
            'b' | 'B' => format!(r"(?-u:\{mark})"),
            'p' | 'P' if self.eat("{^") => format!(r"\{}{{{}", if mark == 'p' { 'P' } else { 'p' }, self.braced()),
            'p' | 'P' | 'x' if self.eat("{") => format!(r"\{mark}{{{}", self.braced()),
            'p' | 'P' | 'x' => {
                let length = if mark == 'x' { 2 } else { 1 };
                format!(r"\{mark}{}", (0..length).filter_map(|_| self.next()).collect::<String>())
            }
            // A lone digit other than zero would be a backreference.
            '0'..='7' if mark == '0' || self.rest.starts_with(is_octal) => {
                let more = self.take(self.rest.chars().take(2).take_while(|mark| is_octal(*mark)).count());
                let digits = [mark].into_iter().chain(more.chars()).filter_map(|digit| digit.to_digit(8));
                format!(r"\x{{{:x}}}", digits.fold(0, |code, digit| code * 8 + digit))
            }
            _ if mark.is_ascii() && !mark.is_ascii_alphanumeric() => return Atom::Literal(mark),
            _ => format!(r"\{mark}"),
        })
    }

    fn braced(&mut self) -> &'a str {
        self.take(self.rest.find('}').map_or(self.rest.len(), |end| end + 1))
    }

    fn class(&mut self) {
        let opening = if self.eat("^") { "[^" } else { "[" };
        self.out += opening;
        let mut is_first = true;
        while !self.rest.is_empty() {
            if !std::mem::take(&mut is_first) && self.eat("]") {
                return self.out.push(']');
            }
            if let Some(named) = self.named_class() {
                self.out += named;
                continue;
            }
            let is_set = matches!(self.rest.as_bytes(), [b'\\', letter, ..] if b"dDwWsSpP".contains(letter));
            self.member();
            if !is_set && !self.rest.starts_with("-]") && self.eat("-") {
                self.out.push('-');
                self.member();
            }
        }
    }

    /// `[:alpha:]`
    fn named_class(&mut self) -> Option<&'a str> {
        let name = self.rest.strip_prefix("[:")?;
        let rest = name.trim_start_matches(|mark: char| mark.is_ascii_lowercase() || mark == '^').strip_prefix(":]")?;
        Some(self.take(self.rest.len() - rest.len()))
    }

    fn member(&mut self) {
        let atom = match self.next() {
            Some('\\') => self.escape(),
            Some(mark) => Atom::Literal(mark),
            None => return,
        };
        self.push(atom);
    }
}
