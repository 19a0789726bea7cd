//! The first rows of a text, cut at each separator that it may have.

use super::{Dialect, Rows, Table, is_remark};
use crate::Text;

/// How many lines decide a file's form.
const HEAD_LINES: usize = 250;
/// Past this many bytes the head ends with the line that it is in, once it has a few lines.
const HEAD_BYTES: usize = 1 << 20;
/// How many rows may stand above a header.
pub(super) const TITLE_ROWS: usize = 20;

/// The start of a text.
#[derive(Debug)]
pub struct Head<'a> {
    /// Its lines that are neither blank nor remarks, trimmed, with their numbers.
    pub lines: Vec<(usize, &'a str)>,
    /// The ways to cut it into cells.
    pub probes: Vec<Probe<'a>>,
}

/// The start of a text, cut at one separator.
#[derive(Debug)]
pub struct Probe<'a> {
    /// How the whole text is written, if this is its separator.
    pub dialect: Dialect,
    /// The rows that are neither blank nor remarks.
    pub rows: Vec<HeadRow<'a>>,
}

/// One of the first rows.
#[derive(Debug)]
pub struct HeadRow<'a> {
    /// The line on which it starts.
    pub line: usize,
    /// The row as the file has it.
    pub written: &'a str,
    /// Its cells, which are at least one. Empty ones at the end are left out, from the third on.
    pub cells: Vec<String>,
}

impl<'a> Head<'a> {
    /// The start of `text`, with a probe for each of `separators`. Of two that do equally well, the earlier wins.
    pub fn of(text: &'a Text, separators: &[u8]) -> Self {
        let (mut end, mut lines) = (0, Vec::new());
        for (line, row) in (text.first_line()..).zip(text.content().split_inclusive('\n')) {
            if lines.len() >= HEAD_LINES || (end > HEAD_BYTES && lines.len() > 2) {
                break;
            }
            end += row.len();
            if !row.trim().is_empty() && !is_remark(row) {
                lines.push((line, row.trim()));
            }
        }
        let probe = |&separator: &u8| {
            let dialect = Dialect::of(text.content(), separator);
            let (mut reader, mut rows) = (Rows::new(&text.content()[..end], text.first_line(), dialect), Vec::new());
            while let Some(row) = reader.next_row().filter(|_| rows.len() < HEAD_LINES) {
                if !row.is_remark() {
                    let cells = row.cells().take(row.filled_width().max(2)).map(str::to_owned).collect();
                    rows.push(HeadRow { line: row.line, written: row.written(), cells });
                }
            }
            Probe { dialect, rows }
        };
        Self { lines, probes: separators.iter().map(probe).collect() }
    }

    /// What `as_header` makes of the first row that it takes for a header. It is given a probe and a row's index.
    pub fn find_header<'h, T>(&'h self, mut as_header: impl FnMut(&'h Probe<'a>, usize) -> Option<T>) -> Option<T> {
        let rows = (0..TITLE_ROWS).flat_map(|index| self.probes.iter().map(move |probe| (probe, index)));
        rows.filter(|(probe, index)| *index < probe.rows.len()).find_map(|(probe, index)| as_header(probe, index))
    }

    /// The probe with the highest score, among those that have one.
    pub fn best(&self, score: impl Fn(&Probe) -> Option<f64>) -> Option<&Probe<'a>> {
        let scored = self.probes.iter().rev().filter_map(|probe| Some((score(probe)?, probe)));
        scored.max_by(|first, second| first.0.total_cmp(&second.0)).map(|(_, probe)| probe)
    }
}

impl Probe<'_> {
    /// The share of the rows for which something holds.
    pub fn share(&self, holds: impl Fn(&HeadRow) -> bool) -> f64 {
        self.rows.iter().filter(|row| holds(row)).count() as f64 / self.rows.len().max(1) as f64
    }

    /// The table whose header is the row at `index`.
    pub fn headed_by(&self, index: usize) -> Table {
        let HeadRow { line, cells, .. } = &self.rows[index];
        Table { dialect: self.dialect, first_line: *line, header: Some(cells.clone()) }
    }
}
