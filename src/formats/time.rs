//! Dates and durations as Go reads them, and the calendar that this takes.

use super::is_digits;

pub const SECOND: i64 = 1_000_000_000;
pub const DAY: i64 = 86_400;

/// Go's own units come first. A schema's `format: duration` also takes the others, and words that
/// start like the last of each row.
const UNITS: [(&[&str], i64); 8] = [
    (&["ns", "nano"], 1),
    (&["us", "µs", "μs", "micro"], 1_000),
    (&["ms", "milli"], 1_000_000),
    (&["s", "sec"], SECOND),
    (&["m", "min"], 60 * SECOND),
    (&["h", "hr", "hour"], 3600 * SECOND),
    (&["d", "day"], DAY * SECOND),
    (&["w", "wk", "week"], 7 * DAY * SECOND),
];
const GO_UNITS: [&str; 8] = ["ns", "us", "µs", "μs", "ms", "s", "m", "h"];

/// Since 1970. The thirteenth month is the next January.
pub fn days_from_civil(year: i64, month: i64, day: i64) -> i64 {
    // Years that start in March have their leap day last.
    let (year, month) = if month <= 2 { (year - 1, month + 9) } else { (year, month - 3) };
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (153 * month + 2) / 5 + day - 719_469
}

pub fn civil(days: i64) -> (i64, i64, i64) {
    let estimate = 1970 + (days * 400).div_euclid(146_097);
    let year = (estimate - 1..=estimate + 1).rfind(|year| days_from_civil(*year, 1, 1) <= days).unwrap_or(estimate);
    let month = (1..=12).rfind(|month| days_from_civil(year, *month, 1) <= days).unwrap_or(1);
    (year, month, days - days_from_civil(year, month, 1) + 1)
}

/// Fields of these widths between `separator`s.
pub fn numbers<const N: usize>(text: &str, separator: char, widths: [usize; N]) -> Option<[i64; N]> {
    let parts: [&str; N] = text.split(separator).collect::<Vec<_>>().try_into().ok()?;
    let fits = parts.iter().zip(widths).all(|(part, width)| is_digits(part) && part.len() == width);
    fits.then(|| parts.map(|part| part.parse().unwrap_or(0)))
}

/// Of a date, in seconds since 1970.
pub fn midnight(text: &str) -> Option<i64> {
    let [year, month, day] = numbers(text, '-', [4, 2, 2])?;
    let days = days_from_civil(year, month, day);
    (civil(days) == (year, month, day)).then_some(days * DAY)
}

fn split_where(text: &str, is_end: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(is_end).unwrap_or(text.len()))
}

/// `1h30m`, in nanoseconds.
pub fn duration(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest.is_empty() || rest == "0" {
        return (rest == "0").then_some(0);
    }
    let is_numeric = |mark: char| mark.is_ascii_digit() || mark == '.';
    let mut total = 0_i128;
    while !rest.is_empty() {
        let (number, after) = split_where(rest, |mark| !is_numeric(mark));
        let unit;
        (unit, rest) = split_where(after, is_numeric);
        let (_, size) = UNITS.iter().find(|(names, _)| names.contains(&unit) && GO_UNITS.contains(&unit))?;
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if !is_digits(&[whole, fraction].concat()) {
            return None;
        }
        let (whole, fraction): (u64, u64) =
            (format!("0{whole}").parse().ok()?, format!("{fraction:0<18.18}").parse().ok()?);
        let size = i128::from(*size);
        total = total.checked_add(i128::from(whole) * size + i128::from(fraction) * size / 10_i128.pow(18))?;
    }
    (if text.starts_with('-') { -total } else { total }).try_into().ok()
}

/// A schema's `format: duration`, which adds up whatever looks like `3 days` and skips the rest.
pub fn lenient_duration(text: &str) -> Option<i64> {
    duration(text).or_else(|| {
        let (mut total, mut rest) = (None, text);
        while let Some(start) = rest.find(|mark: char| mark.is_ascii_digit()) {
            let (number, after) = split_where(&rest[start..], |mark| !mark.is_ascii_digit());
            let unit;
            (unit, rest) = split_where(after.trim_ascii_start(), |mark| !mark.is_ascii_alphabetic() && mark != 'µ');
            let unit = unit.to_ascii_lowercase();
            let is_named = |names: &[&str]| names.contains(&&*unit) || unit.starts_with(names[names.len() - 1]);
            if let Some((_, size)) = UNITS.iter().find(|(names, _)| is_named(names)) {
                total = Some(number.parse::<i64>().ok()?.wrapping_mul(*size).wrapping_add(total.unwrap_or(0)));
            }
        }
        total
    })
}
