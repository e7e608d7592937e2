//! Five-field schedules as robfig/cron v3 reads them, which Kubernetes and environment-operator use.

const MONTHS: &[&str] = &["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const WEEKDAYS: &[&str] = &["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];
const MINUTES_A_DAY: i64 = 24 * 60;
/// The library gives up after as long.
const SEARCHED_DAYS: i64 = 5 * 366;

struct Unit {
    name: &'static str,
    low: u32,
    high: u32,
    names: &'static [&'static str],
}

const UNITS: [Unit; 5] = [
    Unit { name: "minute", low: 0, high: 59, names: &[] },
    Unit { name: "hour", low: 0, high: 23, names: &[] },
    Unit { name: "day", low: 1, high: 31, names: &[] },
    Unit { name: "month", low: 1, high: 12, names: MONTHS },
    Unit { name: "weekday", low: 0, high: 6, names: WEEKDAYS },
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    pub message: String,
    /// The whole schedule as it was surely meant.
    pub mended: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Values {
    bits: u64,
    /// A bare `*` or `?`, which decides how day and weekday combine.
    is_star: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schedule {
    fields: [Values; 5],
    pub zone: Option<String>,
}

impl Schedule {
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        let mut words: Vec<_> = text.split_whitespace().collect();
        let zone = text
            .strip_prefix("TZ=")
            .or(text.strip_prefix("CRON_TZ="))
            .map(|rest| rest.split(' ').next().unwrap_or_default().to_owned());
        let first = usize::from(zone.is_some());
        if let Some(word) = words.get(first).filter(|word| word.starts_with('@')) {
            let message = format!("`{word}` is not taken here: a schedule needs five fields.");
            return Err(Mistake { message, mended: descriptor(word).map(|fields| text.replace(word, fields)) });
        }
        if words.len() != first + 5 {
            let message = format!(
                "A schedule has five fields (minute, hour, day, month, weekday), and this has {}.",
                words.len() - first
            );
            return Err(Mistake { message, mended: None });
        }
        let mut fields = [Values::default(); 5];
        for (index, unit) in UNITS.iter().enumerate() {
            for part in words[first + index].split(',').filter(|part| !part.is_empty()) {
                let values = unit.parse(part).map_err(|Mistake { message, mended }| {
                    let field = mended.map(|mended| {
                        words[first + index]
                            .split(',')
                            .map(|other| if other == part { &mended } else { other })
                            .collect::<Vec<_>>()
                            .join(",")
                    });
                    let mended = field.map(|field| {
                        let mut words: Vec<&str> = std::mem::take(&mut words);
                        words[first + index] = &field;
                        words.join(" ")
                    });
                    Mistake { message, mended }
                })?;
                fields[index] =
                    Values { bits: fields[index].bits | values.bits, is_star: fields[index].is_star || values.is_star };
            }
        }
        Ok(Self { fields, zone })
    }

    /// The minutes, counted from 1970 on the schedule's own clock, that match from `start` on.
    pub fn matches_from(&self, start: i64) -> impl Iterator<Item = i64> {
        let [minutes, hours, days, months, weekdays] = self.fields;
        let first_day = start.div_euclid(MINUTES_A_DAY);
        let matching_days = (first_day..first_day + SEARCHED_DAYS).filter(move |&day| {
            let (month, date, weekday) = calendar(day);
            let (on_date, on_weekday) = (days.has(date), weekdays.has(weekday));
            months.has(month)
                && if days.is_star || weekdays.is_star { on_date && on_weekday } else { on_date || on_weekday }
        });
        let times = move |day: i64| {
            (0..MINUTES_A_DAY)
                .filter(move |time| hours.has(time / 60) && minutes.has(time % 60))
                .map(move |time| day * MINUTES_A_DAY + time)
        };
        matching_days.flat_map(times).filter(move |&minute| minute >= start)
    }

    /// "Mon–Thu, hours 20–23"
    pub fn describe(&self) -> String {
        let [minutes, hours, days, months, weekdays] =
            [0, 1, 2, 3, 4].map(|index| UNITS[index].describe(self.fields[index]));
        let time = match (hours, minutes) {
            (Some(hour), Some(minute)) if self.fields[0].bits.count_ones() + self.fields[1].bits.count_ones() == 2 => {
                format!("at {hour:0>2}:{minute:0>2}")
            }
            (None, None) => "at any time".into(),
            (hours, minutes) => {
                [hours.map(|hours| format!("hours {hours}")), minutes.map(|minutes| format!("minutes {minutes}"))]
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join(", ")
            }
        };
        let dates: Vec<_> = [days.map(|days| format!("day {days}")), weekdays].into_iter().flatten().collect();
        let dates = if dates.is_empty() { "daily".into() } else { dates.join(" or ") };
        format!("{dates}{} {time}", months.map_or(String::new(), |months| format!(" in {months}")))
    }
}

/// The five fields that a shorthand such as `@daily` stands for.
pub fn descriptor(word: &str) -> Option<&'static str> {
    Some(match word {
        "@yearly" | "@annually" => "0 0 1 1 *",
        "@monthly" => "0 0 1 * *",
        "@weekly" => "0 0 * * 0",
        "@daily" | "@midnight" => "0 0 * * *",
        "@hourly" => "0 * * * *",
        _ => return None,
    })
}

/// Whether Go's `time.ParseDuration` takes it, as `@every` needs.
pub fn is_duration(text: &str) -> bool {
    let text = text.strip_prefix(['+', '-']).unwrap_or(text);
    let is_numeric = |mark: char| mark.is_ascii_digit() || mark == '.';
    let mut units = text.split(is_numeric).filter(|unit| !unit.is_empty());
    let mut numbers = text.split(|mark| !is_numeric(mark)).filter(|number| !number.is_empty());
    text == "0"
        || (text.starts_with(is_numeric)
            && !text.ends_with(is_numeric)
            && numbers.all(|number| number.parse::<f64>().is_ok())
            && units.all(|unit| ["ns", "us", "µs", "μs", "ms", "s", "m", "h"].contains(&unit)))
}

impl Values {
    fn has(self, value: i64) -> bool {
        self.bits >> value & 1 == 1
    }
}

impl Unit {
    fn parse(&self, part: &str) -> Result<Values, Mistake> {
        let mistake = |message: String, mended: Option<String>| Mistake { message, mended };
        let number = |text: &str| {
            let named = self
                .names
                .iter()
                .position(|name| name.eq_ignore_ascii_case(text))
                .map(|position| position as u32 + self.low);
            named.or(text.parse().ok()).ok_or_else(|| mistake(format!("`{text}` is no {}.", self.name), None))
        };
        let (range, step) = part.split_once('/').map_or((part, None), |(range, step)| (range, Some(step)));
        let stride = step.map_or(Some(1), |step| step.parse::<usize>().ok().filter(|&step| step > 0));
        let stride =
            stride.ok_or_else(|| mistake(format!("The step in `{part}` must be a whole number above 0."), None))?;
        let is_star = matches!(range, "*" | "?");
        let (start, end) = match range.split_once('-') {
            _ if is_star => (self.low, self.high),
            Some((start, end)) => (number(start)?, number(end)?),
            None => (number(range)?, if step.is_some() { self.high } else { number(range)? }),
        };
        if start < self.low || start.max(end) > self.high {
            let is_sunday = self.name == "weekday" && end == 7 && start <= 7 && step.is_none();
            let mended = is_sunday.then(|| if start == 7 { "0".into() } else { format!("{start}-6,0") });
            return Err(mistake(
                format!("The {} `{part}` is outside {} to {}.", self.name, self.low, self.high),
                mended,
            ));
        }
        if start > end {
            let mended = step.is_none().then(|| format!("{start}-{},{}-{end}", self.high, self.low));
            return Err(mistake(
                format!("The {} range `{part}` runs backwards; a range cannot wrap around.", self.name),
                mended,
            ));
        }
        Ok(Values {
            bits: (start..=end).step_by(stride).fold(0, |bits, value| bits | 1 << value),
            is_star: is_star && stride == 1,
        })
    }

    /// None for every value.
    fn describe(&self, values: Values) -> Option<String> {
        let set: Vec<_> = (self.low..=self.high).filter(|&value| values.has(value.into())).collect();
        let name = |value: u32| {
            self.names.get((value - self.low) as usize).map_or_else(|| value.to_string(), |&name| name.into())
        };
        let runs = set.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
            [first, .., last] => format!("{}–{}", name(*first), name(*last)),
            _ => name(run[0]),
        });
        (set.len() as u32 <= self.high - self.low).then(|| runs.collect::<Vec<_>>().join(","))
    }
}

/// The month, the day of the month and the weekday of a day counted from 1970.
fn calendar(day: i64) -> (i64, i64, i64) {
    // Years are counted from March, so that a leap day comes last.
    let in_era = (day + 719_468).rem_euclid(146_097);
    let year = (in_era - in_era / 1460 + in_era / 36_524 - in_era / 146_096) / 365;
    let in_year = in_era - (365 * year + year / 4 - year / 100);
    let month = (5 * in_year + 2) / 153;
    ((month + 2) % 12 + 1, in_year - (153 * month + 2) / 5 + 1, (day + 4).rem_euclid(7))
}

/// "Mon 4 Jan" and "19:50"
pub fn format_minute(minute: i64) -> (String, String) {
    let (month, date, weekday) = calendar(minute.div_euclid(MINUTES_A_DAY));
    let time = minute.rem_euclid(MINUTES_A_DAY);
    (
        format!("{} {date} {}", WEEKDAYS[weekday as usize], MONTHS[month as usize - 1]),
        format!("{:02}:{:02}", time / 60, time % 60),
    )
}
