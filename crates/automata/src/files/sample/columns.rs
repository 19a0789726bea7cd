//! Which column of a sample's table holds what, by its header or else by position.

use base::table::{Dialect, Head, HeadRow, Probe, Table};
use base::{FileError, Text};

use super::labels::is_yes_or_no;
use super::layout::Layout;
use super::roles::{ID, Role, Shape};
use super::{Reading, SampleFormat};
use crate::Kind;

fn labelled_share(probe: &Probe) -> f64 {
    probe.share(|row| row.cells.len() == 2 && is_yes_or_no(&row.cells[1]))
}

/// A table of one column shows no separator, but its name may.
fn lone_dialect(text: &Text) -> Dialect {
    Dialect::of(text.content(), if text.name().to_lowercase().ends_with(".csv") { b',' } else { b'\t' })
}

/// The first rows of a file, as evidence of its layout.
pub struct Probes<'a> {
    reading: &'a Reading<'a>,
    pub head: Head<'a>,
}

impl<'a> Probes<'a> {
    pub fn new(reading: &'a Reading<'a>) -> Self {
        let separators: &[u8] = if reading.options.format == Some(SampleFormat::Tsv) { b"\t" } else { b"\t,;|" };
        Self { reading, head: Head::of(reading.text, separators) }
    }

    /// The layout that a header gives, if some row names all the columns that are needed.
    pub fn by_header(&self) -> Option<Layout> {
        let options = self.reading.options;
        self.head.find_header(|probe, index| {
            let header = &probe.rows[index].cells;
            Shape::allowed(options).iter().find_map(|&shape| {
                let roles = self.needed(shape);
                let by_name: Vec<_> = roles.iter().map(|role| role.columns_in(header, options)).collect();
                let named = by_name.iter().flatten().count();
                let found =
                    roles.iter().zip(by_name).map(|(role, named)| named.or(role.position(options).map(|at| vec![at])));
                let columns = found.collect::<Option<Vec<_>>>()?;
                // One name alone may be a string among others, unless it comes first.
                let is_header = match named {
                    0 => false,
                    1 => header.iter().all(|cell| !is_yes_or_no(cell)) && (index == 0 || index == probe.first_row()),
                    _ => true,
                };
                is_header.then(|| {
                    let mut table = probe.headed_by(index);
                    if header.len() == 1 && table.dialect.separator == b'\t' {
                        table.dialect = lone_dialect(self.reading.text);
                    }
                    let width = columns.iter().flatten().map(|column| column + 1).fold(header.len(), usize::max);
                    Layout { shape, table, columns, width }
                })
            })
        })
    }

    fn needed(&self, shape: Shape) -> &'static [Role] {
        let roles = shape.roles();
        &roles[..roles.len() - usize::from(!self.reading.wants_labels)]
    }

    /// Whether most rows are a string and a yes or a no.
    pub fn has_yes_or_no_rows(&self) -> bool {
        self.head.probes.iter().any(|probe| labelled_share(probe) > 0.5)
    }

    /// The layout of a table whose header, if it has one, is not enough. None if no separator splits its rows.
    pub fn by_position(&self) -> Option<Result<Layout, FileError>> {
        let probe = self.head.best(|probe| {
            let parted = probe.share(|row| row.cells.len() > 1);
            (parted >= 0.5).then(|| parted + labelled_share(probe))
        })?;
        Some(self.positional(probe))
    }

    fn positional(&self, probe: &Probe) -> Result<Layout, FileError> {
        let (text, options) = (self.reading.text, self.reading.options);
        let index = probe.first_row();
        let HeadRow { line: first_line, cells: first, .. } = &probe.rows[index];
        let layout = |shape, columns: Vec<usize>, width| Layout {
            shape,
            table: Table { dialect: probe.dialect, first_line: *first_line, header: None },
            columns: columns.into_iter().map(|column| vec![column]).collect(),
            width,
        };
        let shape = Shape::allowed(options)[0];
        if let Some(columns) = self.needed(shape).iter().map(|role| role.position(options)).collect::<Option<Vec<_>>>()
        {
            let width =
                columns.iter().map(|column| column + 1).chain(probe.rows.iter().map(|row| row.cells.len())).max();
            return Ok(layout(shape, columns, width.unwrap_or_default()));
        }
        let label = first.get(1).filter(|label| !is_yes_or_no(label) && !label.is_empty());
        let is_unique = |label| {
            probe.rows.len() > 3 && probe.rows.iter().filter(|row| row.cells.get(1) == Some(label)).count() == 1
        };
        let has_header =
            label.is_some_and(|label| self.likeliest(first).1 > 0 || (is_unique(label) && probe.is_foreign(index)));
        let is_wide = probe.share(|row| row.cells.len() > 2) > 0.5;
        if has_header || is_wide || options.names_columns() || Shape::allowed(options).len() == 1 {
            return Err(self.missing_column(*first_line, first));
        }
        let starts_with_label = probe.share(|row| is_yes_or_no(&row.cells[0])) == 1.0 && labelled_share(probe) < 0.9;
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
            |shape: Shape| shape.roles().iter().filter(|role| role.columns_in(header, options).is_some()).count();
        let shapes = Shape::allowed(options).iter().rev().map(|&shape| (shape, named(shape)));
        shapes.max_by_key(|&(shape, named)| (named, shape == usual)).unwrap_or((usual, 0))
    }

    fn missing_column(&self, line: usize, header: &[String]) -> FileError {
        let options = self.reading.options;
        let (shape, _) = self.likeliest(header);
        let is_missing = |role: &&Role| role.columns_in(header, options).is_none() && role.position(options).is_none();
        let missing: Vec<_> = self.needed(shape).iter().filter(is_missing).collect();
        let names: Vec<_> =
            missing.iter().map(|role| format!("{:?}", (role.chosen)(options).unwrap_or(role.names[0]))).collect();
        let settings: Vec<_> = missing.iter().map(|role| format!("`{}_column=`", role.job)).collect();
        let cause = format!(
            "there is no column {}: the columns found are {}",
            names.join(" or "),
            super::oddities::listed(header)
        );
        let mut remedy = format!("mend the header, or say which to use with {}", settings.join(" and "));
        if shape == Shape::Traces && missing.iter().any(|role| role.job == ID.job) {
            remedy += " (for a whole string in each row, `string_column=` and `label_column=`)";
        }
        self.reading.text.error(line, cause, remedy)
    }
}
