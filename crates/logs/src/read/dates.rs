//! Dates and times as logs write them.

use std::fmt::{self, Display};

use jiff::civil::{Date, Time};
use jiff::fmt::strtime;
use jiff::fmt::temporal::{Pieces, PiecesOffset};
use jiff::tz::Offset;

const PLAIN_DATES: [&str; 13] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%d.%m.%y",
    "%d.%m.%Y",
    "%d/%b/%Y",
    "%d-%b-%y",
    "%d-%b-%Y",
    "%d %b %Y",
    "%b %d, %Y",
    "%a, %d %b %Y",
    "%b %d",
    "",
];
/// Each has the day first, and a twin with the month first.
const DOUBTFUL_DATES: [&str; 3] = ["%d/%m/%y", "%d/%m/%Y", "%d-%m-%Y"];
const TIMES: [&str; 7] = ["%H:%M:%S%.f", "%H:%M:%S,%f", "%H:%M", "%I:%M:%S%.f %p", "%I:%M %p", "%H.%M.%S", "%H.%M"];
const ZONES: [&str; 7] = ["", " %z", " %:z", "%z", "%:z", " UTC", " GMT"];
/// For syslog's dates, which have none. It has a 29th of February.
const ANY_YEAR: i16 = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    DayFirst,
    MonthFirst,
}

impl Display for Convention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::DayFirst { "day" } else { "month" })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    pub nanoseconds: i128,
    pub has_date: bool,
    pub has_zone: bool,
}

/// What a text can mean.
pub enum Reading {
    Neither,
    Plain(Moment),
    Only(Convention, Moment),
    /// With the day first, and with the month first.
    Either(Moment, Moment),
}

/// The forms that are known, the one that last served first.
#[derive(Default)]
pub struct Dates {
    forms: Vec<(String, Option<String>)>,
}

impl Dates {
    pub fn read(&mut self, text: &str) -> Reading {
        if let Some(moment) = iso(text) {
            return Reading::Plain(moment);
        }
        if self.forms.is_empty() {
            self.forms = forms();
        }
        let found = self.forms.iter().enumerate().find_map(|(at, (form, twin))| {
            let reading = match (parse(form, text), twin.as_ref().map(|twin| parse(twin, text))) {
                (None, None | Some(None)) => return None,
                (Some(moment), None) => Reading::Plain(moment),
                (Some(moment), Some(None)) => Reading::Only(Convention::DayFirst, moment),
                (None, Some(Some(moment))) => Reading::Only(Convention::MonthFirst, moment),
                (Some(day_first), Some(Some(month_first))) => Reading::Either(day_first, month_first),
            };
            Some((at, reading))
        });
        let Some((at, reading)) = found else { return Reading::Neither };
        self.forms[..=at].rotate_right(1);
        reading
    }
}

fn forms() -> Vec<(String, Option<String>)> {
    let times = TIMES.iter().flat_map(|time| ZONES.iter().map(move |zone| [*time, zone].concat()));
    let with_times = |date: &'static str| {
        let gaps: &[&str] = if date.is_empty() { &[""] } else { &[" ", ":", ", "] };
        let timed = times.clone().flat_map(move |time| gaps.iter().map(move |gap| [date, gap, &time].concat()));
        timed.chain((!date.is_empty()).then(|| date.to_owned()))
    };
    let doubtful = DOUBTFUL_DATES.into_iter().flat_map(with_times).map(|form| {
        let twin = format!("%m{}%d{}", &form[2..3], &form[5..]);
        (form, Some(twin))
    });
    doubtful.chain(PLAIN_DATES.into_iter().flat_map(with_times).map(|form| (form, None))).collect()
}

fn iso(text: &str) -> Option<Moment> {
    let pieces = Pieces::parse(text).ok()?;
    let offset = pieces.offset().map(|offset: PiecesOffset| offset.to_numeric_offset());
    Some(moment(Some(pieces.date()), pieces.time().unwrap_or_default(), offset))
}

fn parse(form: &str, text: &str) -> Option<Moment> {
    let fields = strtime::parse(form, text).ok()?;
    // `%Y` would take the 26 of 1/2/26, or the 1, for a year.
    let year = fields.year().map_or(Some(ANY_YEAR), |year| (year >= 1000).then_some(year))?;
    let date = fields.month().zip(fields.day()).map(|(month, day)| Date::new(year, month, day)).transpose().ok()?;
    let time = if fields.hour().is_some() { fields.to_time().ok()? } else { Time::midnight() };
    Some(moment(
        date,
        time,
        fields.offset().or((form.ends_with("UTC") || form.ends_with("GMT")).then_some(Offset::UTC)),
    ))
}

fn moment(date: Option<Date>, time: Time, offset: Option<Offset>) -> Moment {
    let local = date.unwrap_or_default().to_datetime(time).duration_since(Date::ZERO.into()).as_nanos();
    let nanoseconds = local - 1_000_000_000 * i128::from(offset.map_or(0, Offset::seconds));
    Moment { nanoseconds, has_date: date.is_some(), has_zone: offset.is_some() }
}
