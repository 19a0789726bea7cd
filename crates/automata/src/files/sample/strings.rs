//! Forms with a whole string in each row, which must be split into symbols.

use base::{FileError, Split};

use super::Reading;
use super::columns::Layout;
use crate::spelling;

/// Takes a row's line, string and label.
type Visit<'a> = &'a mut dyn FnMut(usize, &str, &str) -> Result<(), FileError>;

pub fn read_table(reading: &mut Reading, layout: &Layout) -> Result<Split, FileError> {
    let text = reading.text;
    read(reading, |visit| layout.each_row(text, |line, [string, label, _]| visit(line, string, label)))
}

/// Every line is a string, so a blank one is the empty string.
pub fn read_lines(reading: &mut Reading) -> Result<Split, FileError> {
    let (text, keeps_spaces) = (reading.text, reading.options.symbols == Some(Split::Chars));
    read(reading, |visit| {
        text.lines().try_for_each(|(line, row)| visit(line, if keeps_spaces { row } else { row.trim() }, ""))?;
        Ok(None)
    })
}

/// `each_row` goes through the rows, and tells the first that spans several lines.
pub fn read(
    reading: &mut Reading,
    each_row: impl Fn(Visit) -> Result<Option<usize>, FileError>,
) -> Result<Split, FileError> {
    let split = match reading.options.symbols {
        Some(split) => split,
        None => find_split(reading, &each_row)?,
    };
    let text = reading.text;
    let spanning = each_row(&mut |line, string, label| {
        let added = spelling::names(split, string).try_for_each(|name| reading.builder.input(&name));
        added.map_err(|error| text.limit_error(line, error))?;
        reading.end_string(line, Some(label).filter(|label| !matches!(*label, "" | "?")))
    })?;
    super::oddities::of_spanning_row(reading, spanning);
    Ok(split)
}

fn find_split(
    reading: &mut Reading,
    each_row: impl Fn(Visit) -> Result<Option<usize>, FileError>,
) -> Result<Split, FileError> {
    let (mut first_spaced, mut spaced, mut unspaced) = (None, 0, 0);
    each_row(&mut |line, string, _| {
        if Split::detect([string]) == Split::Words {
            first_spaced.get_or_insert(line);
            spaced += 1;
        } else if string.chars().nth(1).is_some() {
            unspaced += 1;
        }
        Ok(())
    })?;
    let Some(line) = first_spaced else { return Ok(Split::Chars) };
    // Whichever way is chosen, the other lines get a warning for their unknown symbols.
    if reading.options.expects_characters && unspaced >= spaced {
        return Ok(Split::Chars);
    }
    if unspaced > 2 * spaced {
        let message = format!(
            "this string has a space, so all are split at spaces and {unspaced} others are one symbol each; \
             remove the space if it is a slip, or settle it with `symbols=chars` or `symbols=words`"
        );
        reading.warn(line, message);
    }
    Ok(Split::Words)
}
