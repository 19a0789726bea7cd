//! Tables with an event or a trace in each row, and plain lines.

use std::borrow::Cow;

use base::table::{Row, title_warning, unguarded};
use base::{FileError, Split, Text};

use super::columns::{EventColumns, Layout, Shape};
use super::interleaved::NamedEvents;
use super::{Reading, Skipped, with_lifecycle};
use crate::Log;

type Piece = Result<Text, FileError>;

pub fn read_table(
    reading: &mut Reading,
    layout: &Layout,
    pieces: impl Iterator<Item = Piece>,
) -> Result<Log, FileError> {
    reading.warnings.extend(title_warning(&reading.head, layout.table.first_line));
    if layout.is_labelled {
        let message = "its labels are ignored, and every trace is taken as it is";
        reading.warnings.push(reading.head.warning(layout.table.first_line, message));
    }
    match &layout.shape {
        Shape::Events(columns) => read_events(reading, layout, columns, pieces),
        Shape::Traces { trace, id, is_spaced } => {
            let mut traces = WholeTraces::new(reading, *is_spaced, layout.table.first_line);
            let is_lone = layout.table.header.as_ref().is_some_and(|header| header.len() == 1);
            let mut last_line = None;
            each_row(reading, layout, *trace, pieces, |reading, row| {
                if let Some(last) = last_line.replace(row.line).filter(|_| is_lone) {
                    (last + 1..row.line).for_each(|line| traces.blank.note(line));
                }
                traces.log.ids.extend(id.as_ref().map(|columns| joined(row, columns).into()));
                traces.push(reading, row.line, unguarded(row.cell(*trace).unwrap_or_default()))
            })?;
            Ok(traces.finish(reading))
        }
    }
}

fn read_events(
    reading: &mut Reading,
    layout: &Layout,
    columns: &EventColumns,
    pieces: impl Iterator<Item = Piece>,
) -> Result<Log, FileError> {
    let mut events = NamedEvents::new(reading, columns.order.is_some());
    let lifecycle = columns.lifecycle.filter(|_| reading.recipe.lifecycle);
    let last = columns.id.iter().chain(&columns.event).chain(&columns.order).copied().max().unwrap_or(0);
    each_row(reading, layout, last, pieces, |reading, row| {
        let mut event = joined(row, &columns.event);
        if let Some(column) = lifecycle.filter(|_| !event.is_empty()) {
            event = with_lifecycle(&event, row.cell(column)).into();
        }
        let order = columns.order.and_then(|column| row.cell(column)).unwrap_or_default();
        events.push(reading, row.line, &joined(row, &columns.id), &event, order)
    })?;
    events.finish(reading, "row")
}

/// Shows `visit` each row of data, once it is known to reach the column `last` and not to pass the header.
fn each_row(
    reading: &mut Reading,
    layout: &Layout,
    last: usize,
    pieces: impl Iterator<Item = Piece>,
    mut visit: impl FnMut(&Reading, &Row) -> Result<(), FileError>,
) -> Result<(), FileError> {
    let (width, mut remarks) = (layout.table.header.as_ref().map_or(0, Vec::len), Skipped::default());
    layout.table.each_streamed_row(pieces, |row| {
        let cells = row.cells().len();
        if row.is_remark() && (width > 1 || ["# ", "```"].iter().any(|start| row.written().starts_with(start))) {
            remarks.note(row.line);
            Ok(())
        } else if width > 1 && row.filled_width() == 0 {
            Ok(())
        } else if cells <= last {
            let cause = format!("this row has {cells} of the header's {width} cells");
            Err(reading.head.error(row.line, cause, "mend it, or take it out if the file was cut off here"))
        } else if cells > width && row.filled_width() > width {
            let cause = format!("this row has {} cells, and the header has {width}", row.filled_width());
            Err(reading.head.error(row.line, cause, "put a cell that holds the separator in double quotes"))
        } else {
            visit(reading, row)
        }
    })?;
    reading.warn_of(remarks, "line", "had the form of a comment");
    Ok(())
}

/// The cells of several columns, as FlexFringe joins them.
#[inline]
fn joined<'a>(row: &'a Row, columns: &[usize]) -> Cow<'a, str> {
    let cell = |&column: &usize| unguarded(row.cell(column).unwrap_or_default());
    match columns {
        [only] => cell(only).into(),
        _ => columns.iter().map(cell).collect::<Vec<_>>().join("__").into(),
    }
}

pub fn read_lines(reading: &mut Reading, pieces: impl Iterator<Item = Piece>) -> Result<Log, FileError> {
    let (mut traces, mut waiting) = (WholeTraces::new(reading, false, 0), Vec::new());
    for piece in pieces {
        for (line, text) in piece?.lines() {
            if text.trim().is_empty() && !reading.options.keeps_blank_lines {
                waiting.extend((!traces.log.is_empty()).then_some(line));
            } else {
                waiting.drain(..).for_each(|line| traces.blank.note(line));
                traces.push(reading, line, text.trim())?;
            }
        }
    }
    Ok(traces.finish(reading))
}

/// Traces that come whole.
struct WholeTraces {
    log: Log,
    split: Split,
    /// Whether nothing but the spaces told how to split.
    is_guess: bool,
    /// Those between traces, which a spreadsheet may have made of empty ones.
    blank: Skipped,
}

impl WholeTraces {
    /// Unless it `is_spaced` by its form, a file with no space below `header_line` is split into characters.
    fn new(reading: &mut Reading, is_spaced: bool, header_line: usize) -> Self {
        let lines = reading.head.filled_lines().filter(|&(line, _)| line > header_line).map(|(_, text)| text);
        let usual = if is_spaced || reading.model.is_some() { Split::Words } else { Split::detect(lines) };
        let split = reading.recipe.symbols.unwrap_or(usual);
        let is_guess = !is_spaced && reading.model.is_none() && reading.recipe.symbols.is_none();
        reading.recipe.symbols = Some(split).filter(|&split| split == Split::Chars);
        Self { log: Log::default(), split, is_guess, blank: Skipped::default() }
    }

    #[inline]
    fn push(&mut self, reading: &Reading, line: usize, text: &str) -> Result<(), FileError> {
        let pushed = if self.split == Split::Words && !text.contains('"') {
            text.split_whitespace().try_for_each(|name| self.log.push_event(name))
        } else {
            automata::spelled_names(self.split, text).try_for_each(|name| self.log.push_event(&name))
        };
        pushed.and_then(|()| self.log.end_trace()).map_err(|error| reading.head.limit_error(line, error))
    }

    fn finish(self, reading: &mut Reading) -> Log {
        reading.warn_of(self.blank, "line", "had nothing (under the header `trace`, an empty trace is written \"\")");
        let doubt = automata::doubt_of_words(self.log.alphabet().len(), self.log.len());
        let doubt = doubt.filter(|_| self.is_guess && self.split == Split::Words);
        reading.warnings.extend(doubt.map(|doubt| reading.head.warning(1, doubt)));
        self.log
    }
}
