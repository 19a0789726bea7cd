//! The cells of a table, as people and spreadsheets write them.

use std::borrow::Cow;
use std::ops::ControlFlow;

use base::{FileError, Text};

/// Whether a line is a comment, a Markdown fence, or a spreadsheet's note of its separator.
pub fn is_remark(line: &str) -> bool {
    let line = line.trim_start().trim_start_matches('"');
    line.starts_with('#') || line.starts_with("```") || line.starts_with("sep=")
}

/// `cell` behind an apostrophe if a spreadsheet would run it as a formula.
pub fn guarded(cell: &str) -> Cow<'_, str> {
    if needs_guard(cell) { format!("'{cell}").into() } else { cell.into() }
}

fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell)
}

fn needs_guard(cell: &str) -> bool {
    let bare = cell.trim_start_matches('\'').trim_start();
    bare.len() > 1 && bare.starts_with(['=', '+', '-', '@']) && bare.parse::<i64>().is_err()
}

/// One row that is not blank.
pub struct Row<'a> {
    /// The line on which it starts.
    pub line: usize,
    raw: &'a str,
    record: &'a csv::StringRecord,
}

impl<'a> Row<'a> {
    /// A cell's text. Spaces around it count only inside quotes.
    pub fn cell(&self, column: usize) -> Option<&'a str> {
        let cell = self.record.get(column)?;
        let trimmed = cell.trim();
        let is_quoted = || self.raw.contains('"') && self.raw.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
        Some(unguarded(if trimmed.len() < cell.len() && is_quoted() { cell } else { trimmed }))
    }

    /// All cells, empty ones included.
    pub fn cells(&self) -> impl Iterator<Item = &'a str> {
        (0..self.record.len()).filter_map(|column| self.cell(column))
    }

    /// The number of cells, up to the last that is not empty.
    pub fn filled_width(&self) -> usize {
        (1..=self.record.len()).rev().find(|&width| self.cell(width - 1) != Some("")).unwrap_or(0)
    }

    /// Whether a quoted cell runs over the end of a line.
    pub fn spans_lines(&self) -> bool {
        self.record.as_slice().contains('\n')
    }

    /// Fails if a quote was opened by mistake, and swallowed the rest of the file.
    pub fn check_quotes(&self, text: &Text) -> Result<(), FileError> {
        if self.spans_lines() && self.raw.matches('"').count() % 2 == 1 {
            let remedy = "close it; a quote that is part of a cell is written twice, inside quotes";
            return Err(text.error(self.line, "a quote is opened here and never closed", remedy));
        }
        Ok(())
    }
}

/// Text to be split into rows and cells.
pub struct Cells<'a> {
    content: Cow<'a, str>,
    separator: u8,
    quoting: bool,
}

impl<'a> Cells<'a> {
    pub fn new(content: &'a str, separator: u8) -> Self {
        // Many programs write tabs with no quoting at all, and then a quote is a character like any other.
        let quoting = separator != b'\t' || !content.contains('"') || content.split(['\t', '\n']).all(is_well_quoted);
        Self { content: without_padding_before_quotes(content, separator as char), separator, quoting }
    }

    /// Shows `visit` each row that is not blank, until it breaks.
    pub fn each_row<B>(&self, mut visit: impl FnMut(&Row) -> ControlFlow<B>) -> Option<B> {
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(self.separator)
            .quoting(self.quoting)
            .from_reader(self.content.as_bytes());
        let mut record = csv::StringRecord::new();
        let mut start = reader.position().clone();
        // Reading flexible rows from text in memory has no way to fail.
        while reader.read_record(&mut record).unwrap_or(false) {
            let end = reader.position().clone();
            let consumed = self.content.get(start.byte() as usize..end.byte() as usize).unwrap_or_default();
            let raw = consumed.trim_start_matches('\n');
            let row = Row { line: start.line() as usize + consumed.len() - raw.len(), raw, record: &record };
            if row.filled_width() > 0
                && let ControlFlow::Break(result) = visit(&row)
            {
                return Some(result);
            }
            start = end;
        }
        None
    }
}

fn is_well_quoted(cell: &str) -> bool {
    let Some(opened) = cell.strip_prefix('"') else { return true };
    opened.strip_suffix('"').is_some_and(|inside| !inside.replace("\"\"", "").contains('"'))
}

/// The csv crate takes a quote as one only at the very start of a cell.
fn without_padding_before_quotes(content: &str, separator: char) -> Cow<'_, str> {
    if !content.contains(&format!("{separator} \"")) {
        return content.into();
    }
    let mut tight = String::with_capacity(content.len());
    for (piece, is_outside) in content.split('"').zip([true, false].into_iter().cycle()) {
        let trimmed = piece.trim_end_matches(' ');
        tight.push_str(if is_outside && trimmed.ends_with(separator) { trimmed } else { piece });
        tight.push('"');
    }
    tight.pop();
    tight.into()
}
