//! Tables as people and spreadsheets save them. Samples, pairs and lexicons are all read through this module.
//!
//! The [`Head`] of a text shows its separator, its header and any title, which make a [`Table`]. That then gives the
//! rows of data in one pass. A [`Listing`] is the common case of two columns. A stream can be read in the same way:
//! take the head from its first piece, and give all pieces to [`Table::each_streamed_row`].

mod cells;
mod damage;
pub mod dictionary;
mod head;
mod listing;
mod padding;
mod rows;
#[cfg(test)]
mod tests;
mod title;

pub use self::cells::{push_row, unguarded};
pub use self::damage::Damage;
pub use self::head::{Head, HeadRow, Probe};
pub use self::listing::{Columns, Listing, Parting};
pub use self::padding::Padding;
pub use self::rows::{Dialect, Row, Rows};
use crate::{FileError, Text, Warning};

/// How far a quoted cell of a stream may run before its quote is taken as never closed.
const OPEN_CELL_BYTES: usize = 1 << 20;

/// How a table is written, and where it starts.
#[derive(Clone, Debug)]
pub struct Table {
    /// Its separator and its use of quotes.
    pub dialect: Dialect,
    /// The line of the header or, if there is none, a line from which on there is no title.
    pub first_line: usize,
    /// The names of the columns.
    pub header: Option<Vec<String>>,
}

impl Table {
    /// Shows `visit` each row that is not blank, a title or the header.
    pub fn each_row<'a>(
        &self,
        text: &'a Text,
        mut visit: impl FnMut(&Row<'a>) -> Result<(), FileError>,
    ) -> Result<(), FileError> {
        let mut rows = Rows::new(text.content(), text.first_line(), self.dialect);
        while let Some(row) = rows.next_row() {
            if row.has_open_quote() {
                return Err(open_quote(text, row.line));
            }
            if row.line >= self.first_line && !self.is_header(row) {
                visit(row)?;
            }
        }
        Ok(())
    }

    /// The same for a stream, where a quoted cell may run from one piece into the next. A row that is only `""` is shown
    /// too, since that is how a table of one column holds an empty cell.
    pub fn each_streamed_row(
        &self,
        pieces: impl Iterator<Item = Result<Text, FileError>>,
        mut visit: impl FnMut(&Row) -> Result<(), FileError>,
    ) -> Result<(), FileError> {
        let mut open: Option<Text> = None;
        for piece in pieces {
            let mut text = piece?;
            if let Some(start) = open.take() {
                if start.content().len() > OPEN_CELL_BYTES {
                    return Err(open_quote(&start, start.first_line()));
                }
                text =
                    Text::new(text.name(), [start.content(), text.content()].concat()).starting_on(start.first_line());
            }
            let mut rows = Rows::new(text.content(), text.first_line(), self.dialect);
            while let Some(row) = rows.next_row_or_empty_cell() {
                if row.has_open_quote() {
                    open = Some(Text::new(text.name(), row.written()).starting_on(row.line));
                } else if row.line >= self.first_line && !self.is_header(row) {
                    visit(row)?;
                }
            }
        }
        open.map_or(Ok(()), |start| Err(open_quote(&start, start.first_line())))
    }

    /// The header comes again where files were joined, and Markdown draws a line under it.
    fn is_header(&self, row: &Row) -> bool {
        let Some(header) = &self.header else { return false };
        let is_line = |cell: &str| cell.contains("--") && cell.trim_matches(['-', ':']).is_empty();
        let is_underline = || row.filled_width() > 1 && row.cells().filter(|cell| !cell.is_empty()).all(is_line);
        (row.cells().take(header.len()).eq(header) && row.filled_width() <= header.len())
            || (row.line == self.first_line + 1 && self.dialect.separator == b'|' && is_underline())
    }
}

fn open_quote(text: &Text, line: usize) -> FileError {
    let remedy = "close it; a quote that is part of a cell is written twice, inside quotes";
    text.error(line, "a quote is opened here and never closed", remedy)
}

/// Whether a line is a comment, a Markdown fence, or a spreadsheet's note of its separator.
pub fn is_remark(line: &str) -> bool {
    let line = line.trim_start().trim_start_matches('"');
    ["#", ";;;", "```", "sep="].iter().any(|mark| line.starts_with(mark))
}

/// A column's name without its case, spaces, hyphens and underscores.
pub fn plain_name(name: &str) -> String {
    name.to_lowercase().replace([' ', '_', '-', '\u{a0}'], "")
}

/// The warning for the text above `first_line`, if that is more than remarks.
pub fn title_warning(text: &Text, first_line: usize) -> Option<Warning> {
    let mut above = text.filled_lines().take_while(|&(line, _)| line < first_line);
    let (line, _) = above.find(|(_, row)| !is_remark(row) && row.contains(char::is_alphanumeric))?;
    Some(text.warning(line, format!("the text above line {first_line} is taken as a title, and skipped")))
}
