//! Taking the wanted cells from each row of a sample's table.

use base::table::unguarded;
use base::table::{Row, Table};
use base::{FileError, Text};

use super::roles::Shape;

/// FlexFringe's way to make one symbol of several cells.
const NAME_JOINT: &str = "__";
/// No text holds it, so different ids stay different.
pub const ID_JOINT: &str = "\0";

/// Where a table keeps what.
#[derive(Clone, Debug)]
pub struct Layout {
    pub shape: Shape,
    pub table: Table,
    /// The columns of each of the shape's roles. The last role is left out when labels are not wanted.
    pub columns: Vec<Vec<usize>>,
    pub width: usize,
}

impl Layout {
    /// Shows `visit` each row of data, and its cells in the order of the shape's roles.
    /// Tells the first line, if any, on which a quoted cell runs on to the next.
    pub fn each_row(
        &self,
        text: &Text,
        mut visit: impl FnMut(&Row, [&str; 3]) -> Result<(), FileError>,
    ) -> Result<Option<usize>, FileError> {
        let (mut spanning, mut joined) = (None, [const { String::new() }; 3]);
        let needed = self.columns.iter().flatten().max().map_or(0, |last| last + 1);
        self.table.each_row(text, |row| {
            if self.width > 1 && row.is_remark() {
                return Ok(());
            }
            spanning = spanning.or(row.spans_lines().then_some(row.line));
            if row.cells().len() < needed {
                return Err(self.wrong_width(text, row.line, row.cells().len()));
            }
            if row.filled_width() > self.width {
                return Err(self.wrong_width(text, row.line, row.filled_width()));
            }
            let cell = |column: usize| unguarded(row.cell(column).unwrap_or_default());
            let mut cells = [""; 3];
            for (role, (columns, joined)) in self.columns.iter().zip(&mut joined).enumerate() {
                if let [column] = columns[..] {
                    cells[role] = cell(column);
                } else if columns.iter().any(|&column| !cell(column).is_empty()) {
                    let parts: Vec<&str> = columns.iter().map(|&column| cell(column)).collect();
                    *joined = parts.join(if role == 0 { ID_JOINT } else { NAME_JOINT });
                    cells[role] = joined;
                }
            }
            visit(row, cells)
        })?;
        Ok(spanning)
    }

    fn wrong_width(&self, text: &Text, line: usize, found: usize) -> FileError {
        let separator = self.table.dialect.separator as char;
        let remedy = match found < self.width {
            true => format!("fill in what is missing, with {separator:?} between the cells"),
            false => format!("put a cell that holds {separator:?} in double quotes"),
        };
        let cells = if found == 1 { "cell" } else { "cells" };
        text.error(line, format!("this row has {found} {cells}, and the table has {} columns", self.width), remedy)
    }
}
