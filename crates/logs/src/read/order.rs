//! Sorting each trace by a column of numbers or dates. Events that tie stay in their order.

use base::{FileError, Text, Warning};

use super::dates::{self, Convention, Dates, Moment};

const FORMS: &str = "write numbers, or dates as in 2026-03-29 14:05:00";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Scale {
    Number,
    /// A date with an offset from UTC.
    Instant,
    LocalDate,
    TimeOfDay,
}

impl Scale {
    fn name(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Instant => "a date with a time zone",
            Self::LocalDate => "a date with no time zone",
            Self::TimeOfDay => "a time with no date",
        }
    }
}

/// The keys of all events so far, in billionths of a unit or a second.
#[derive(Default)]
pub struct Order {
    first: Option<(usize, Scale)>,
    dates: Dates,
    keys: Vec<i128>,
    /// While the dates may be read either way, `keys` has the day first, and these are the rows that would differ.
    month_first: Vec<(u32, i128)>,
    doubt: Option<(usize, String)>,
    /// Once a date has shown it, with its line.
    convention: Option<(Convention, usize)>,
}

impl Order {
    pub fn push(&mut self, file: &Text, line: usize, text: &str) -> Result<(), FileError> {
        let (scale, key) = match number(text.trim()) {
            Some(key) => (Scale::Number, key),
            None => self.date(file, line, text.trim())?,
        };
        let (first_line, first_scale) = *self.first.get_or_insert((line, scale));
        if scale != first_scale {
            let cause = format!("{text:?} is {}, but line {first_line} has {}", scale.name(), first_scale.name());
            return Err(file.error(line, cause, "write the whole order column in one way"));
        }
        self.keys.push(key);
        Ok(())
    }

    fn date(&mut self, file: &Text, line: usize, text: &str) -> Result<(Scale, i128), FileError> {
        let known = self.convention.map(|(convention, _)| convention);
        let moment = match (self.dates.read(text), self.convention) {
            (dates::Reading::Neither, _) => {
                return Err(file.error(
                    line,
                    format!("{text:?} is neither a number nor a date that fsmith knows"),
                    FORMS,
                ));
            }
            (dates::Reading::Plain(moment), _) => moment,
            (dates::Reading::Only(own, _), Some((other, other_line))) if own != other => {
                return Err(file.error(
                    line,
                    format!("{text:?} has the {own} first, but line {other_line} has the {other} first"),
                    FORMS,
                ));
            }
            (dates::Reading::Only(own, moment), _) => {
                self.convention.get_or_insert((own, line));
                moment
            }
            (dates::Reading::Either(_, month_first), _) if known == Some(Convention::MonthFirst) => month_first,
            (dates::Reading::Either(day_first, month_first), _) => {
                if known.is_none() && day_first.nanoseconds != month_first.nanoseconds {
                    self.month_first.push((self.keys.len() as u32, month_first.nanoseconds));
                    self.doubt.get_or_insert_with(|| (line, text.to_owned()));
                }
                day_first
            }
        };
        let Moment { nanoseconds, has_date, has_zone } = moment;
        Ok((
            if !has_date {
                Scale::TimeOfDay
            } else if has_zone {
                Scale::Instant
            } else {
                Scale::LocalDate
            },
            nanoseconds,
        ))
    }

    /// Sorts each trace's `rows`, which stop at its entry of `ends`.
    pub fn sort(mut self, file: &Text, rows: &mut [u32], ends: &[u32]) -> Result<Option<Warning>, FileError> {
        let sort = |keys: &[i128], rows: &mut [u32]| {
            let starts = std::iter::once(&0).chain(ends);
            starts.zip(ends).for_each(|(&start, &end)| {
                rows[start as usize..end as usize].sort_by_key(|&row| (keys[row as usize], row))
            });
        };
        let convention = self.convention.map(|(convention, _)| convention);
        let doubt = self.doubt.filter(|_| convention.is_none());
        let day_first = doubt.as_ref().map(|_| {
            sort(&self.keys, rows);
            rows.to_vec()
        });
        if convention != Some(Convention::DayFirst) {
            self.month_first.iter().for_each(|&(row, key)| self.keys[row as usize] = key);
        }
        sort(&self.keys, rows);
        let Some((line, text)) = doubt else { return Ok(None) };
        let cause = format!(
            "the date {text:?} is ambiguous, since no date of the file shows whether the day or the month comes first"
        );
        match day_first.as_deref() == Some(rows) {
            true => Ok(Some(file.warning(line, format!("{cause}; both ways give the same order")))),
            false => Err(file.error(
                line,
                format!("{cause}, and the order depends on it"),
                "write the year first, as in 2026-03-29",
            )),
        }
    }
}

/// Exact to nine decimal places, since a time in nanoseconds has more digits than a float holds.
fn number(text: &str) -> Option<i128> {
    const UNIT: i128 = 1_000_000_000;
    let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((text, ""));
    if let Some(units) = whole.parse::<i64>().ok().filter(|_| fraction.bytes().all(|byte| byte.is_ascii_digit())) {
        let part = fraction
            .bytes()
            .chain(std::iter::repeat(b'0'))
            .take(9)
            .fold(0, |part, digit| 10 * part + i128::from(digit - b'0'));
        return Some(i128::from(units) * UNIT + if whole.starts_with('-') { -part } else { part });
    }
    text.parse::<f64>().ok().filter(|value| value.abs() < 1e28).map(|value| (value * UNIT as f64) as i128)
}
