//! Cutting text into rows and cells, by RFC 4180, in linear time.
//!
//! The csv crate is the reference in the tests. It cannot do the job, since it does not tell which cells were quoted,
//! takes no quote after a space, and drops stray quotes in silence.

use std::borrow::Cow;

/// Bounds the memory that a row takes. The last cell holds the rest of its line.
const MOST_CELLS: usize = 1 << 16;

/// How the cells of a table are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    /// The ASCII character between cells.
    pub separator: u8,
    /// Without quoting, a quote is a character like any other.
    pub quoting: bool,
}

impl Dialect {
    /// The dialect of `content`, given its separator.
    pub fn of(content: &str, separator: u8) -> Self {
        Self { separator, quoting: separator != b'\t' || !content.contains('"') || is_quoted_between_tabs(content) }
    }
}

/// Many programs write tabs with no quoting at all. One that quotes does so for every cell that holds a quote.
fn is_quoted_between_tabs(content: &str) -> bool {
    let tabs = |line: &str| line.matches('\t').count();
    let usual_tabs = content.lines().find(|line| line.contains('\t') && !line.contains('"')).map_or(1, tabs);
    let mut rows = Rows::new(content, 1, Dialect { separator: b'\t', quoting: true });
    while let Some(row) = rows.next_row() {
        let has_stray = row.cells.iter().any(|cell| !cell.is_quoted && cell.written.contains('"'));
        // Two stray quotes can look like a pair, but the lines between them are then whole rows.
        let swallows = row.cells.iter().any(|cell| cell.is_quoted && cell.written.contains(['\t', '\n']));
        if (has_stray && !row.is_remark()) || (swallows && row.written.lines().all(|line| tabs(line) == usual_tabs)) {
            return false;
        }
    }
    true
}

#[derive(Debug)]
struct Cell<'a> {
    written: &'a str,
    text: Cow<'a, str>,
    is_quoted: bool,
}

/// One row that is not blank.
#[derive(Debug, Default)]
pub struct Row<'a> {
    /// The line on which it starts.
    pub line: usize,
    written: &'a str,
    cells: Vec<Cell<'a>>,
    inner_line_ends: usize,
    has_open_quote: bool,
}

impl<'a> Row<'a> {
    /// The row as the file has it.
    pub fn written(&self) -> &'a str {
        self.written
    }

    /// A cell's text. Spaces around it count only inside quotes.
    #[inline]
    pub fn cell(&self, column: usize) -> Option<&str> {
        self.cells.get(column).map(|cell| &*cell.text)
    }

    /// A cell's text, with the spaces around it unless it has quotes to show where it ends.
    #[inline]
    pub fn padded_cell(&self, column: usize) -> Option<&str> {
        self.cells.get(column).map(|cell| if cell.is_quoted { &*cell.text } else { cell.written })
    }

    /// All cells, empty ones included.
    #[inline]
    pub fn cells(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.cells.iter().map(|cell| &*cell.text)
    }

    /// Whether each cell stands in quotes.
    pub fn quoted(&self) -> impl Iterator<Item = bool> {
        self.cells.iter().map(|cell| cell.is_quoted)
    }

    /// The number of cells, up to the last that is not empty.
    #[inline]
    pub fn filled_width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.text.is_empty()).map_or(0, |last| last + 1)
    }

    /// Whether it is one cell, and that a [remark](super::is_remark).
    #[inline]
    pub fn is_remark(&self) -> bool {
        self.cells.len() == 1 && super::is_remark(self.written)
    }

    /// Whether a quoted cell runs over the end of a line.
    #[inline]
    pub fn spans_lines(&self) -> bool {
        self.inner_line_ends > 0
    }

    /// Whether a quote is opened and not closed. The row then holds all the rest of the text.
    #[inline]
    pub fn has_open_quote(&self) -> bool {
        self.has_open_quote
    }
}

/// The rows of a text, one at a time.
#[derive(Debug)]
pub struct Rows<'a> {
    rest: &'a str,
    line: usize,
    dialect: Dialect,
    row: Row<'a>,
}

impl<'a> Rows<'a> {
    /// The rows of `content`, whose first line has the number `line`.
    pub fn new(content: &'a str, line: usize, dialect: Dialect) -> Self {
        Self { rest: content, line, dialect, row: Row::default() }
    }

    /// The next row that is not blank.
    pub fn next_row(&mut self) -> Option<&Row<'a>> {
        self.next_row_where(|row| row.filled_width() > 0)
    }

    pub(super) fn next_row_or_empty_cell(&mut self) -> Option<&Row<'a>> {
        self.next_row_where(|row| row.filled_width() > 0 || (row.cells.len() == 1 && row.cells[0].is_quoted))
    }

    fn next_row_where(&mut self, holds: impl Fn(&Row) -> bool) -> Option<&Row<'a>> {
        while !self.rest.is_empty() {
            self.read_row();
            if holds(&self.row) {
                return Some(&self.row);
            }
        }
        None
    }

    fn read_row(&mut self) {
        // Each of several joined files may have brought its byte-order mark.
        let start = self.rest.strip_prefix('\u{feff}').unwrap_or(self.rest);
        self.row.cells.clear();
        (self.row.line, self.row.inner_line_ends) = (self.line, 0);
        let mut end = self.read_cell(start);
        while start.as_bytes().get(end) == Some(&self.dialect.separator) {
            end += 1 + self.read_cell(&start[end + 1..]);
        }
        self.row.written = &start[..end];
        self.rest = start.get(end + 1..).unwrap_or_default();
        self.line += 1 + self.row.inner_line_ends;
    }

    /// Adds the cell at the start of `text` to the row, and tells its length.
    #[inline]
    fn read_cell(&mut self, text: &'a str) -> usize {
        let separator = if self.row.cells.len() < MOST_CELLS { self.dialect.separator } else { b'\n' };
        let end_from = |from: usize| {
            let length = text.as_bytes()[from..].iter().position(|&byte| byte == separator || byte == b'\n');
            length.map_or(text.len(), |length| from + length)
        };
        let bare = |written: &'a str| Cell { written, text: written.trim().into(), is_quoted: false };
        let padding = text.bytes().take_while(|&byte| byte == b' ').count();
        let cell = if self.dialect.quoting && text.as_bytes().get(padding) == Some(&b'"') {
            let opened = &text[padding + 1..];
            let inside = &opened[..closing_quote(opened).unwrap_or(opened.len())];
            let after = (padding + inside.len() + 2).min(text.len());
            let written = &text[..end_from(after)];
            let line_ends = inside.bytes().filter(|&byte| byte == b'\n').count();
            let is_closed = inside.len() < opened.len();
            if is_closed && written[after..].trim().is_empty() {
                self.row.inner_line_ends += line_ends;
                let text = if inside.contains('"') { inside.replace("\"\"", "\"").into() } else { inside.into() };
                Cell { written, text, is_quoted: true }
            } else if is_closed && line_ends == 0 {
                // The quotes enclose only a part of the cell, so they belong to it.
                bare(written)
            } else {
                self.row.has_open_quote = true;
                bare(text)
            }
        } else {
            bare(&text[..end_from(padding)])
        };
        let length = cell.written.len();
        self.row.cells.push(cell);
        length
    }
}

/// The offset of the first quote that is not doubled.
fn closing_quote(text: &str) -> Option<usize> {
    let mut at = text.find('"')?;
    while text[at + 1..].starts_with('"') {
        at += 2 + text[at + 2..].find('"')?;
    }
    Some(at)
}
