//! Kubernetes quantities, exact to the billionth, as the API server keeps them.

const NANO: i128 = 1_000_000_000;
const BINARY: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Quantity {
    nanos: i128,
}

impl Quantity {
    pub const ZERO: Self = Self { nanos: 0 };

    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (number, suffix) = unsigned
            .split_at(unsigned.find(|mark: char| !mark.is_ascii_digit() && mark != '.').unwrap_or(unsigned.len()));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if fraction.contains('.') || whole.len() + fraction.len() == 0 {
            return None;
        }
        let (binary, power) = match BINARY.iter().position(|unit| *unit == suffix) {
            Some(position) => (1_i128 << (10 * (position + 1)), 0),
            None => match ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"].iter().position(|unit| *unit == suffix) {
                Some(position) => (1, 3 * position as i64 - 9),
                None => (1, suffix.strip_prefix(['e', 'E'])?.parse::<i32>().ok()?.into()),
            },
        };
        let fraction = &fraction[..fraction.len().min(18)];
        let digits = whole
            .bytes()
            .chain(fraction.bytes())
            .fold(0_i128, |sum, digit| sum.saturating_mul(10).saturating_add((digit - b'0').into()));
        let (scaled, power) = (digits.saturating_mul(binary), power + 9 - fraction.len() as i64);
        let factor = 10_i128.saturating_pow(power.unsigned_abs().min(40) as u32);
        let nanos =
            if power >= 0 { scaled.saturating_mul(factor) } else { scaled / factor + i128::from(scaled % factor > 0) };
        Some(Self { nanos: if text.starts_with('-') { -nanos } else { nanos } })
    }

    pub fn is_whole(self) -> bool {
        self.nanos % NANO == 0
    }

    pub fn as_f64(self) -> f64 {
        self.nanos as f64 / NANO as f64
    }

    pub fn times(self, count: i64) -> Self {
        Self { nanos: self.nanos.saturating_mul(count.into()) }
    }

    pub fn plus(self, other: Self) -> Self {
        Self { nanos: self.nanos.saturating_add(other.nanos) }
    }

    /// "1.5 GiB"
    pub fn as_bytes(self) -> String {
        let level = (1..=BINARY.len()).rfind(|level| self.as_f64() >= 1024_f64.powi(*level as i32)).unwrap_or(0);
        let amount = (self.as_f64() / 1024_f64.powi(level as i32) * 100.0).round() / 100.0;
        format!("{amount} {}B", level.checked_sub(1).map_or("", |unit| BINARY[unit]))
    }

    /// Spells out what is easily misread: `500m`, `1G` or `2048Mi`.
    pub(super) fn explain(self, text: &str) -> Option<String> {
        match text.chars().last()? {
            'm' => Some(format!("= {}", self.as_f64())),
            'k' | 'M' | 'G' | 'T' | 'P' | 'i' => Some(self.as_bytes())
                .filter(|bytes| bytes.replace([' ', 'B'], "") != text)
                .map(|bytes| format!("= {bytes}")),
            _ => None,
        }
    }
}

/// A quantity's usual misspellings put right: `2 GiB`, `512mi`, `1GB`.
pub fn mend(text: &str) -> String {
    let text = text.replace(' ', "");
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.trim_end_matches(['B', 'b']).to_uppercase().replace('I', "i");
    format!("{number}{}", if unit == "K" { "k" } else { &unit })
}
