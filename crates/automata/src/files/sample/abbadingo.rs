//! Abbadingo's form: a header of two counts, and then rows of a label, a length and the symbols.
//!
//! FlexFringe extends it. A count, a length or a symbol may have attributes after `:`, and a symbol data after `/`
//! or `|`. None of those is part of the symbol.

use base::table::is_remark;
use base::{FileError, Split, limits};
use rustc_hash::FxHashSet;

use super::Reading;
use crate::spelling;

const MARKS: [char; 3] = [':', '/', '|'];
const REMEDY: &str = "write the label, the length and then the symbols, as in 1 3 0 1 1";

/// What a header claims.
#[derive(Clone, Copy)]
pub struct Header {
    pub strings: u128,
    pub symbols: u128,
    has_symbol_attributes: bool,
}

impl Header {
    pub fn of(row: &str) -> Option<Self> {
        let count = |word: &str| word.split(':').next()?.parse::<u128>().ok().map(|count| count.min(u128::MAX - 1));
        let mut words = row.split_whitespace();
        let (strings, symbols) = (words.next()?, words.next()?);
        let has_symbol_attributes = symbols.split_once(':').is_some_and(|(_, attributes)| attributes != "0");
        let header = Self { strings: count(strings)?, symbols: count(symbols)?, has_symbol_attributes };
        words.next().is_none().then_some(header)
    }
}

/// `word` up to its first mark. A word that starts with one, such as a path, stays whole.
pub fn without_extras(word: &str) -> &str {
    word.split(MARKS).next().filter(|name| !name.is_empty()).unwrap_or(word)
}

pub fn is_row(row: &str) -> bool {
    let mut words = spelling::names(Split::Words, row).skip(1);
    let length = words.next().and_then(|length| without_extras(&length).parse().ok());
    // A single tab is the mark of a table.
    row.matches('\t').count() != 1 && length == Some(words.count())
}

pub fn read(reading: &mut Reading, first_line: usize, has_header: bool) -> Result<Split, FileError> {
    let text = reading.text;
    let mut rows = text.filled_lines().filter(move |&(line, row)| line >= first_line && !is_remark(row));
    let header = if has_header { rows.next().and_then(|(_, row)| Header::of(row)) } else { None };
    let drops_extras = header.is_some_and(|header| has_extras(reading, header, rows.clone().map(|(_, row)| row)));
    let (mut count, mut first_dropped) = (0, None);
    for (line, row) in rows {
        let mut words = spelling::names(Split::Words, row);
        let (label, written_length) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
        let Ok(length) = without_extras(&written_length).parse::<u128>() else {
            return Err(text.error(line, "the second word of this row is not a length", REMEDY));
        };
        if written_length.contains(MARKS) {
            first_dropped.get_or_insert_with(|| (line, written_length.into_owned()));
        }
        let mut found = 0;
        for word in words {
            let name = if drops_extras { without_extras(&word) } else { &word };
            if name.len() < word.len() {
                first_dropped.get_or_insert_with(|| (line, word.to_string()));
            }
            reading.builder.input(name).map_err(|error| text.limit_error(line, error))?;
            found += 1;
        }
        if found != length {
            return Err(text.error(line, format!("this row gives its length as {length}, but it is {found}"), REMEDY));
        }
        reading.end_string(line, Some(&*label).filter(|&label| label != "-1"))?;
        count += 1;
    }
    if let Some((line, word)) = first_dropped {
        let kept = without_extras(&word);
        reading.warn(line, format!("FlexFringe's attributes and data are dropped, so {word:?} is read as {kept:?}"));
    }
    if let Some(message) = doubt(header, count, reading.builder.input_count() as u128) {
        reading.warn(first_line, message);
    }
    Ok(Split::Words)
}

/// A symbol may hold a mark of its own, as in `GET/home`. The header tells, or else the machine that is to read it.
fn has_extras<'a>(reading: &Reading, header: Header, rows: impl Iterator<Item = &'a str>) -> bool {
    if header.has_symbol_attributes || !MARKS.iter().any(|&mark| reading.text.content().contains(mark)) {
        return header.has_symbol_attributes;
    }
    let (mut whole, mut bare, mut all_marked) = (FxHashSet::default(), FxHashSet::default(), true);
    for word in rows.flat_map(|row| spelling::names(Split::Words, row).skip(2)) {
        let name = without_extras(&word);
        all_marked &= name.len() < word.len();
        if !bare.contains(name) {
            bare.insert(name.to_owned());
        }
        if bare.len() as u128 > header.symbols || limits::ALPHABET.check(bare.len()).is_err() {
            return false;
        }
        if limits::ALPHABET.check(whole.len()).is_ok() {
            whole.insert(word);
        }
    }
    let is_miscounted = whole.len() as u128 > header.symbols;
    match reading.options.expects_marks {
        Some(true) => false,
        Some(false) => is_miscounted || all_marked,
        None => is_miscounted,
    }
}

fn doubt(header: Option<Header>, strings: u128, symbols: u128) -> Option<String> {
    let Some(header) = header else {
        return Some("Abbadingo's header, which counts the strings and symbols, is missing".to_owned());
    };
    if header.strings != strings {
        let claimed = header.strings;
        return Some(format!("the header counts {claimed} strings, but there are {strings}; all of those were read"));
    }
    (header.symbols < symbols)
        .then(|| format!("the header counts {} symbols, but the strings use {symbols}", header.symbols))
}
