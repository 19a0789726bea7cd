//! StaMinA's form: a sign, and then the symbols between spaces.

use base::table::is_remark;
use base::{FileError, Split};

use super::Reading;
use super::strings::{self, StringRow};
use crate::spelling;

pub fn is_row(row: &str) -> bool {
    matches!(row.split_whitespace().next(), Some("+" | "-" | "−" | "?"))
}

pub fn read(reading: &mut Reading, first_line: usize) -> Result<Split, FileError> {
    let (text, options) = (reading.text, reading.options);
    let rows = text.filled_lines().filter(move |&(line, row)| line >= first_line && !is_remark(row));
    // A machine that has the space as a symbol asks for characters, but here that symbol stands in quotes.
    let is_spaced = |(_, row)| spelling::names(Split::Words, row).all(|name| name.chars().count() == 1);
    let needs_words = options.expects_characters && options.symbols.is_some() && rows.clone().all(is_spaced);
    strings::read(reading, if needs_words { Some(Split::Words) } else { options.symbols }, |visit| {
        for (line, row) in rows.clone() {
            if !is_row(row) {
                let remedy = "start it with + (accepted), - (rejected) or ? (unknown), and a space";
                return Err(text.error(line, "this row has no label", remedy));
            }
            let (label, string) = row.trim().split_once(char::is_whitespace).unwrap_or((row.trim(), ""));
            visit(StringRow::new(line, string.trim_start(), label))?;
        }
        Ok(None)
    })
}
