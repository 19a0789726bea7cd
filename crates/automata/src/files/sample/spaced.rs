//! The two contest forms, whose rows are words between spaces: Abbadingo's and StaMinA's.

use base::{FileError, Split, Text};

use super::cells::is_remark;
use super::{Reading, strings};
use crate::spelling;

/// The counts of strings and of symbols that a header claims.
pub fn abbadingo_header(row: &str) -> Option<(u128, u128)> {
    let mut counts = row.split_whitespace().map(|word| word.parse::<u128>().ok().map(|count| count.min(u128::MAX - 1)));
    let header = (counts.next()??, counts.next()??);
    counts.next().is_none().then_some(header)
}

pub fn is_abbadingo_row(row: &str) -> bool {
    let mut words = spelling::names(Split::Words, row).skip(1);
    // A single tab is the mark of a table.
    row.matches('\t').count() != 1 && words.next().and_then(|length| length.parse().ok()) == Some(words.count())
}

pub fn is_stamina_row(row: &str) -> bool {
    matches!(row.split_whitespace().next(), Some("+" | "-" | "−" | "?"))
}

fn rows_from(text: &Text, first_line: usize) -> impl Iterator<Item = (usize, &str)> {
    text.filled_lines().filter(move |&(line, row)| line >= first_line && !is_remark(row))
}

pub fn read_abbadingo(reading: &mut Reading, first_line: usize, has_header: bool) -> Result<Split, FileError> {
    const REMEDY: &str = "write the label, the length and then the symbols, as in 1 3 0 1 1";
    let text = reading.text;
    let mut rows = rows_from(text, first_line);
    let claimed = if has_header { rows.next().and_then(|(_, row)| abbadingo_header(row)) } else { None };
    let mut count = 0;
    for (line, row) in rows {
        let mut words = spelling::names(Split::Words, row);
        let label = words.next().unwrap_or_default();
        let Some(length) = words.next().and_then(|length| length.parse::<u128>().ok()) else {
            return Err(text.error(line, "the second word of this row is not a length", REMEDY));
        };
        let mut found = 0;
        for name in words {
            reading.builder.input(&name).map_err(|error| text.limit_error(line, error))?;
            found += 1;
        }
        if found != length {
            return Err(text.error(line, format!("this row gives its length as {length}, but it is {found}"), REMEDY));
        }
        reading.end_string(line, Some(&*label).filter(|&label| label != "-1"))?;
        count += 1;
    }
    let symbols = reading.builder.input_count() as u128;
    match claimed {
        None => reading.warn(first_line, "Abbadingo's header, which counts the strings and symbols, is missing"),
        Some((claimed, _)) if claimed != count => {
            reading.warn(
                first_line,
                format!("the header counts {claimed} strings, but there are {count}; all of those were read"),
            );
        }
        Some((_, claimed)) if claimed < symbols => {
            reading.warn(first_line, format!("the header counts {claimed} symbols, but the strings use {symbols}"));
        }
        Some(_) => {}
    }
    Ok(Split::Words)
}

pub fn read_stamina(reading: &mut Reading, first_line: usize) -> Result<Split, FileError> {
    let text = reading.text;
    strings::read(reading, |visit| {
        for (line, row) in rows_from(text, first_line) {
            if !is_stamina_row(row) {
                let remedy = "start it with + (accepted), - (rejected) or ? (unknown), and a space";
                return Err(text.error(line, "this row has no label", remedy));
            }
            let (sign, string) = row.trim().split_once(char::is_whitespace).unwrap_or((row.trim(), ""));
            visit(line, string.trim_start(), sign)?;
        }
        Ok(None)
    })
}
