//! Forms with a whole string in each row, which must be split into symbols.

use base::table::unguarded;
use base::table::{Damage, Padding, Rows};
use base::{FileError, Split, Text};

use super::Reading;
use super::layout::Layout;
use crate::spelling;

/// A string with its label, which may be empty.
pub struct StringRow<'a> {
    line: usize,
    string: &'a str,
    label: &'a str,
    /// The string before it was trimmed.
    padded: &'a str,
}

impl<'a> StringRow<'a> {
    pub fn new(line: usize, string: &'a str, label: &'a str) -> Self {
        Self { line, string, label, padded: string }
    }
}

type Visit<'a> = &'a mut dyn FnMut(StringRow) -> Result<(), FileError>;

pub fn read_table(reading: &mut Reading, layout: &Layout) -> Result<Split, FileError> {
    let (text, symbols, column) = (reading.text, reading.options.symbols, layout.columns[0][0]);
    let keeps_spaces = symbols == Some(Split::Chars) && !is_padded_throughout(text, layout, column);
    read(reading, symbols, |visit| {
        layout.each_row(text, |row, [trimmed, label, _]| {
            let padded = unguarded(row.padded_cell(column).unwrap_or_default());
            visit(StringRow { line: row.line, string: if keeps_spaces { padded } else { trimmed }, label, padded })
        })
    })
}

/// Whether spaces only set the column off, as in `yes, 0110`. The header shows that, or else every row does.
fn is_padded_throughout(text: &Text, layout: &Layout, column: usize) -> bool {
    let mut rows = Rows::new(text.content(), 1, layout.table.dialect);
    while let Some(row) = rows.next_row() {
        let is_telling = row.line >= layout.table.first_line && row.cell(column).is_some_and(|cell| !cell.is_empty());
        if is_telling && !row.is_remark() && row.quoted().nth(column) == Some(false) {
            let is_padded = row.cell(column) != row.padded_cell(column);
            if !is_padded || layout.table.header.is_some() {
                return is_padded;
            }
        }
    }
    true
}

/// Every line is a string, so a blank one is the empty string.
pub fn read_lines(reading: &mut Reading) -> Result<Split, FileError> {
    let (text, symbols) = (reading.text, reading.options.symbols);
    read(reading, symbols, |visit| {
        for (line, row) in text.lines() {
            visit(StringRow::new(line, if symbols == Some(Split::Chars) { row } else { row.trim() }, ""))?;
        }
        Ok(None)
    })
}

/// `each_row` goes through the rows, and tells the first that spans several lines.
pub fn read(
    reading: &mut Reading,
    symbols: Option<Split>,
    each_row: impl Fn(Visit) -> Result<Option<usize>, FileError>,
) -> Result<Split, FileError> {
    let split = match symbols {
        Some(split) => split,
        None => find_split(reading, &each_row)?,
    };
    let (text, mut damage, mut padding) = (reading.text, Damage::default(), Padding::default());
    let (mut first_line, mut strings) = (None, 0);
    let spanning = each_row(&mut |StringRow { line, string, label, padded }| {
        (first_line, strings) = (first_line.or(Some(line)), strings + 1);
        damage.note(line, string);
        padding.note(line, string, padded);
        let added = spelling::names(split, string).try_for_each(|name| reading.builder.input(&name));
        added.map_err(|error| text.limit_error(line, error))?;
        reading.end_string(line, Some(label).filter(|label| !matches!(*label, "" | "?")))
    })?;
    reading.warnings.extend(damage.warning(text));
    let doubt = spelling::doubt_of_words(reading.builder.input_count(), strings);
    if let Some((line, doubt)) = first_line.zip(doubt).filter(|_| symbols.is_none() && split == Split::Words) {
        reading.warn(line, doubt);
    }
    // Between words, spaces are never symbols.
    reading.padding = if split == Split::Chars { padding } else { Padding::default() };
    super::oddities::of_spanning_row(reading, spanning);
    Ok(split)
}

fn find_split(
    reading: &mut Reading,
    each_row: impl Fn(Visit) -> Result<Option<usize>, FileError>,
) -> Result<Split, FileError> {
    let (mut first_spaced, mut spacing) = (None, spelling::Spacing::default());
    each_row(&mut |StringRow { line, string, .. }| {
        first_spaced = first_spaced.or(spacing.note(string).then_some(line));
        Ok(())
    })?;
    let (split, doubt) = spacing.split(reading.options.expects_characters);
    if let Some((line, doubt)) = first_spaced.zip(doubt) {
        reading.warn(line, doubt);
    }
    Ok(split)
}
