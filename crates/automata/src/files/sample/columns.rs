//! Which separator a table has, where its header is, and which column holds what.

use std::ops::ControlFlow;

use base::{FileError, Text};

use super::cells::{Cells, Row, is_remark};
use super::labels::is_yes_or_no;
use super::{Reading, SampleFormat, SampleOptions};
use crate::Kind;

const SEPARATORS: [u8; 4] = *b"\t,;|";
/// How many rows decide a table's layout.
const PROBED_ROWS: usize = 200;
/// How many rows may stand above a header.
const TITLE_ROWS: usize = 20;

/// What a row stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A step of a trace, with its output.
    Traces,
    /// A whole string, with its label.
    Strings,
    /// A symbol of a string, with the string's label.
    Events,
}

/// The job of a column.
#[derive(Clone, Copy)]
struct Role {
    /// As in `--id-column`.
    flag: &'static str,
    /// What headers call it, the usual name first.
    names: &'static [&'static str],
    chosen: fn(&SampleOptions) -> Option<&str>,
}

const ID: Role = Role { flag: "id", names: &["id"], chosen: |options| options.id_column.as_deref() };
const INPUT: Role = Role { flag: "input", names: &["input"], chosen: |options| options.input_column.as_deref() };
const OUTPUT: Role = Role { flag: "output", names: &["output"], chosen: |options| options.output_column.as_deref() };
const STRING: Role = Role {
    flag: "string",
    names: &["string", "strings", "word", "sequence"],
    chosen: |options| options.string_column.as_deref(),
};
const LABEL: Role = Role {
    flag: "label",
    names: &["label", "labels", "class", "accepted"],
    chosen: |options| options.label_column.as_deref(),
};

impl Role {
    fn column_in(self, header: &[String], options: &SampleOptions) -> Option<usize> {
        let named = |name: &str| {
            let name = plain(name);
            // FlexFringe gives a column its job by a prefix, as in `symb:event`.
            let prefixed =
                || header.iter().position(|cell| cell.split_once(':').is_some_and(|(job, _)| plain(job) == name));
            header.iter().position(|cell| plain(cell) == name).or_else(prefixed)
        };
        match (self.chosen)(options) {
            Some(name) => header.iter().position(|cell| cell == name).or_else(|| named(name)),
            None => self.names.iter().find_map(|name| named(name)),
        }
    }

    fn position(self, options: &SampleOptions) -> Option<usize> {
        (self.chosen)(options)?.parse::<usize>().ok()?.checked_sub(1)
    }
}

/// A name without its case, spaces, hyphens and underscores.
fn plain(name: &str) -> String {
    name.to_lowercase().replace([' ', '_', '-', '\u{a0}', '\u{feff}'], "")
}

impl Shape {
    /// Its columns. The last holds the label or output.
    fn roles(self) -> &'static [Role] {
        match self {
            Self::Traces => &[ID, INPUT, OUTPUT],
            Self::Strings => &[STRING, LABEL],
            Self::Events => {
                &[ID, Role { names: &["symb", "input"], ..INPUT }, Role { names: &["type", "label"], ..LABEL }]
            }
        }
    }

    fn allowed(options: &SampleOptions) -> &'static [Self] {
        let by_steps = options.id_column.is_some() || options.input_column.is_some();
        match options.format {
            Some(SampleFormat::Traces) => &[Self::Traces],
            Some(SampleFormat::Events) => &[Self::Events],
            _ if options.output_column.is_some() => &[Self::Traces],
            _ if options.string_column.is_some() => &[Self::Strings],
            _ if by_steps && options.label_column.is_some() => &[Self::Events],
            _ if by_steps => &[Self::Traces, Self::Events],
            _ if options.label_column.is_some() => &[Self::Strings, Self::Events],
            _ => &[Self::Traces, Self::Strings, Self::Events],
        }
    }
}

/// Where a table keeps what.
#[derive(Clone, Debug)]
pub struct Layout {
    pub shape: Shape,
    /// The line of the header, or of the first row if there is none.
    pub first_line: usize,
    separator: u8,
    header: Option<Vec<String>>,
    /// The column of each of the shape's roles. The last is left out when labels are not wanted.
    columns: Vec<usize>,
    width: usize,
}

impl Layout {
    /// Shows `visit` the line of each row of data, and its cells in the order of the shape's roles.
    /// Tells the first line, if any, on which a quoted cell runs on to the next.
    pub fn each_row(
        &self,
        text: &Text,
        mut visit: impl FnMut(usize, [&str; 3]) -> Result<(), FileError>,
    ) -> Result<Option<usize>, FileError> {
        let mut spanning = None;
        let mut take = |row: &Row| {
            row.check_quotes(text)?;
            if row.line < self.first_line || self.is_aside(row) {
                return Ok(());
            }
            spanning = spanning.or(row.spans_lines().then_some(row.line));
            let mut cells = [""; 3];
            for (cell, &column) in cells.iter_mut().zip(&self.columns) {
                *cell = row.cell(column).ok_or_else(|| self.wrong_width(text, row.line, row.cells().count()))?;
            }
            if row.filled_width() > self.width {
                return Err(self.wrong_width(text, row.line, row.filled_width()));
            }
            visit(row.line, cells)
        };
        let cells = Cells::new(text.content(), self.separator);
        cells.each_row(|row| take(row).map_or_else(ControlFlow::Break, ControlFlow::Continue)).map_or(Ok(spanning), Err)
    }

    /// A comment, or the header, which comes again where files were joined.
    fn is_aside(&self, row: &Row) -> bool {
        let is_header = |header: &Vec<String>| row.cells().take(header.len()).eq(header);
        (self.width > 1 && row.cell(1).is_none() && row.cell(0).is_some_and(is_remark))
            || self.header.as_ref().is_some_and(is_header)
    }

    fn wrong_width(&self, text: &Text, line: usize, found: usize) -> FileError {
        let separator = self.separator as char;
        let remedy = match found < self.width {
            true => format!("fill in what is missing, with {separator:?} between the cells"),
            false => format!("put a cell that holds {separator:?} in double quotes"),
        };
        let cells = if found == 1 { "cell" } else { "cells" };
        text.error(line, format!("this row has {found} {cells}, and the table has {} columns", self.width), remedy)
    }
}

/// The first rows of a file, split at one separator.
struct Probe {
    separator: u8,
    rows: Vec<(usize, Vec<String>)>,
}

impl Probe {
    fn new(head: &str, separator: u8) -> Self {
        let mut rows = Vec::new();
        Cells::new(head, separator).each_row(|row| {
            let kept = row.filled_width().max(2);
            rows.push((row.line, row.cells().take(kept).map(str::to_owned).collect()));
            if rows.len() < PROBED_ROWS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        Self { separator, rows }
    }

    fn share(&self, holds: impl Fn(&[String]) -> bool) -> f64 {
        self.rows.iter().filter(|(_, cells)| holds(cells)).count() as f64 / self.rows.len().max(1) as f64
    }

    fn labelled_share(&self) -> f64 {
        self.share(|cells| cells.len() == 2 && is_yes_or_no(&cells[1]))
    }

    /// Whether the row at `index` starts with a character that no later row's first cell has, as a title would.
    fn is_foreign(&self, index: usize) -> bool {
        let later: rustc_hash::FxHashSet<char> =
            self.rows[index + 1..].iter().flat_map(|(_, cells)| cells[0].chars()).collect();
        self.rows[index].1[0]
            .chars()
            .filter(|character| character.is_alphabetic() && !later.contains(character))
            .count()
            > 1
    }

    /// The index of the first row that is no title or comment.
    fn first_row(&self) -> usize {
        let is_title = |index: usize| {
            let cells = &self.rows[index].1;
            let is_alone = cells.get(1).is_none_or(String::is_empty);
            (is_remark(&cells[0]) && (is_alone || cells[0].starts_with("# ") && self.is_foreign(index)))
                || (is_alone && self.is_foreign(index))
        };
        (0..self.rows.len().min(TITLE_ROWS)).find(|&index| !is_title(index)).unwrap_or(0)
    }
}

/// The ways to split a file's first rows into cells.
pub struct Probes<'a> {
    reading: &'a Reading<'a>,
    probes: Vec<Probe>,
}

impl<'a> Probes<'a> {
    pub fn new(reading: &'a Reading<'a>, head: &str) -> Self {
        let separators = if reading.options.format == Some(SampleFormat::Tsv) { &SEPARATORS[..1] } else { &SEPARATORS };
        Self { reading, probes: separators.iter().map(|&separator| Probe::new(head, separator)).collect() }
    }

    /// The layout that a header gives, if some row names all the columns that are needed.
    pub fn by_header(&self) -> Option<Layout> {
        let options = self.reading.options;
        let rows = (0..TITLE_ROWS).flat_map(|index| self.probes.iter().map(move |probe| (probe, index)));
        rows.filter(|(probe, index)| *index < probe.rows.len()).find_map(|(probe, index)| {
            let (line, header) = &probe.rows[index];
            Shape::allowed(options).iter().find_map(|&shape| {
                let roles = self.needed(shape);
                let by_name: Vec<_> = roles.iter().map(|role| role.column_in(header, options)).collect();
                let found = roles.iter().zip(&by_name).map(|(role, column)| column.or(role.position(options)));
                let columns = found.collect::<Option<Vec<_>>>()?;
                // One name alone may be a string among others, unless it comes first.
                let is_header = match by_name.iter().flatten().count() {
                    0 => false,
                    1 => {
                        header[..].iter().all(|cell| !is_yes_or_no(cell)) && (index == 0 || index == probe.first_row())
                    }
                    _ => true,
                };
                let separator =
                    if header.len() == 1 && probe.separator == b'\t' { self.lone_separator() } else { probe.separator };
                let width = columns.iter().map(|column| column + 1).fold(header.len(), usize::max);
                is_header.then(|| Layout {
                    shape,
                    first_line: *line,
                    separator,
                    header: Some(header.clone()),
                    columns,
                    width,
                })
            })
        })
    }

    /// A table of one column shows no separator, but its name may.
    fn lone_separator(&self) -> u8 {
        if self.reading.text.name().to_lowercase().ends_with(".csv") { b',' } else { b'\t' }
    }

    fn needed(&self, shape: Shape) -> &'static [Role] {
        let roles = shape.roles();
        &roles[..roles.len() - usize::from(!self.reading.wants_labels)]
    }

    /// Whether most rows are a string and a yes or a no.
    pub fn has_yes_or_no_rows(&self) -> bool {
        self.probes.iter().any(|probe| probe.labelled_share() > 0.5)
    }

    /// The layout of a table whose header, if it has one, is not enough. None if no separator splits its rows.
    pub fn by_position(&self) -> Option<Result<Layout, FileError>> {
        let rank = |probe: &Probe| probe.labelled_share() + probe.share(|cells| cells.len() > 1);
        let splitting = self.probes.iter().rev().filter(|probe| probe.share(|cells| cells.len() > 1) >= 0.5);
        let probe = splitting.max_by(|first, second| rank(first).total_cmp(&rank(second)))?;
        Some(self.positional(probe))
    }

    fn positional(&self, probe: &Probe) -> Result<Layout, FileError> {
        let (text, options) = (self.reading.text, self.reading.options);
        let index = probe.first_row();
        let (first_line, first) = &probe.rows[index];
        let layout = |shape, columns, width| Layout {
            shape,
            first_line: *first_line,
            separator: probe.separator,
            header: None,
            columns,
            width,
        };
        let shape = Shape::allowed(options)[0];
        if let Some(columns) = self.needed(shape).iter().map(|role| role.position(options)).collect::<Option<Vec<_>>>()
        {
            let width =
                columns.iter().map(|column| column + 1).chain(probe.rows.iter().map(|(_, cells)| cells.len())).max();
            return Ok(layout(shape, columns, width.unwrap_or_default()));
        }
        let label = first.get(1).filter(|label| !is_yes_or_no(label) && !label.is_empty());
        let is_unique = |label| {
            probe.rows.len() > 3 && probe.rows.iter().filter(|(_, cells)| cells.get(1) == Some(label)).count() == 1
        };
        let has_header =
            label.is_some_and(|label| self.likeliest(first).1 > 0 || (is_unique(label) && probe.is_foreign(index)));
        let is_wide = probe.share(|cells| cells.len() > 2) > 0.5;
        if has_header || is_wide || options.names_columns() || Shape::allowed(options).len() == 1 {
            return Err(self.missing_column(*first_line, first));
        }
        let starts_with_label = probe.share(|cells| is_yes_or_no(&cells[0])) == 1.0 && probe.labelled_share() < 0.9;
        if starts_with_label && probe.rows.len() > 2 && options.kind != Some(Kind::Moore) {
            let cause = "with no header the string comes first, but here the first column looks like the label";
            return Err(text.error(
                *first_line,
                cause,
                "add the header label,string, or pass `string_column=2` `label_column=1`",
            ));
        }
        Ok(layout(Shape::Strings, (0..self.needed(Shape::Strings).len()).collect(), 2))
    }

    /// The shape that `header` comes nearest to, and how many of its columns it names.
    fn likeliest(&self, header: &[String]) -> (Shape, usize) {
        let options = self.reading.options;
        let usual = if header.len() > 2 || options.kind == Some(Kind::Mealy) { Shape::Traces } else { Shape::Strings };
        let named =
            |shape: Shape| shape.roles().iter().filter(|role| role.column_in(header, options).is_some()).count();
        let shapes = Shape::allowed(options).iter().rev().map(|&shape| (shape, named(shape)));
        shapes.max_by_key(|&(shape, named)| (named, shape == usual)).unwrap_or((usual, 0))
    }

    fn missing_column(&self, line: usize, header: &[String]) -> FileError {
        let options = self.reading.options;
        let (shape, _) = self.likeliest(header);
        let is_missing = |role: &&Role| role.column_in(header, options).or(role.position(options)).is_none();
        let missing: Vec<_> = self.needed(shape).iter().filter(is_missing).collect();
        let names: Vec<_> =
            missing.iter().map(|role| format!("{:?}", (role.chosen)(options).unwrap_or(role.names[0]))).collect();
        let flags: Vec<_> = missing.iter().map(|role| format!("--{}-column", role.flag)).collect();
        let cause = format!(
            "there is no column {}: the columns found are {}",
            names.join(" or "),
            super::oddities::listed(header)
        );
        let mut remedy = format!("mend the header, or say which to use with {}", flags.join(" and "));
        if shape == Shape::Traces && missing.iter().any(|role| role.flag == ID.flag) {
            remedy += " (for a whole string in each row, `string_column=` and `label_column=`)";
        }
        self.reading.text.error(line, cause, remedy)
    }
}
