//! Telling a file's form from its first rows.

use base::{FileError, Split};

use super::abbadingo::{self, Header};
use super::columns::Probes;
use super::layout::Layout;
use super::stamina;
use super::{Reading, SampleFormat};
use crate::{Signature, spelling};

/// A file's form, and where its content starts.
pub enum Form {
    Abbadingo { first_line: usize, has_header: bool },
    Stamina { first_line: usize },
    Table(Layout),
    Lines,
}

impl Form {
    pub fn first_line(&self) -> usize {
        match self {
            Self::Abbadingo { first_line, .. } | Self::Stamina { first_line } => *first_line,
            Self::Table(layout) => layout.table.first_line,
            Self::Lines => 1,
        }
    }
}

/// The first lines of a file that are neither blank nor remarks.
struct Head<'a> {
    rows: &'a [(usize, &'a str)],
}

impl<'a> Head<'a> {
    /// The rows after any title, which starts with a letter and is short.
    fn below_title(&self) -> &[(usize, &'a str)] {
        let titles = self.rows.iter().take(5).take_while(|(_, row)| row.starts_with(char::is_alphabetic)).count();
        &self.rows[titles..]
    }

    fn abbadingo(&self, is_sure: bool) -> Option<Form> {
        let ((first_line, header), rows) = self.below_title().split_first()?;
        Header::of(header)?;
        let has_symbols = rows.iter().any(|(_, row)| row.split_whitespace().nth(2).is_some());
        let is_likely = has_symbols && mostly(rows, abbadingo::is_row);
        (is_likely
            || (is_sure && (has_symbols || rows.len() < 2 || rows.iter().all(|(_, row)| abbadingo::is_row(row)))))
        .then_some(Form::Abbadingo { first_line: *first_line, has_header: true })
    }

    fn bare_abbadingo(&self) -> Form {
        Form::Abbadingo { first_line: 1, has_header: false }
    }

    fn stamina(&self) -> Option<Form> {
        let rows = self.below_title();
        let first_line = rows.first()?.0;
        mostly(rows, stamina::is_row).then_some(Form::Stamina { first_line })
    }
}

fn mostly(rows: &[(usize, &str)], holds: fn(&str) -> bool) -> bool {
    2 * rows.iter().filter(|(_, row)| holds(row)).count() > rows.len()
}

/// The form of a file of labelled examples.
pub fn sample_form(reading: &Reading) -> Result<Form, FileError> {
    let (text, probes) = (reading.text, Probes::new(reading));
    if text.content().trim().is_empty() {
        return Err(text.file_error("it is empty", "give one labelled string a line, as in 0110,1"));
    }
    let (line, first) = probes.head.lines.first().copied().unwrap_or((1, ""));
    if first == "{" || first.starts_with("{\"") || (first.starts_with("digraph") && text.content().contains('{')) {
        let remedy = "give a table of strings and labels, and check the order of the arguments";
        return Err(text.error(line, "this looks like a machine or other JSON, not a sample", remedy));
    }
    known_form(reading, &probes).unwrap_or_else(|| {
        let cause = "no comma, semicolon or tab sets a label apart, and the rows are not Abbadingo's or StaMinA's";
        let remedy = "write each row as string,label, as in 0110,1, or name the form with `format=`; \
                      to learn with no labels, add `kind=stochastic`, or `pattern=` for a log's raw lines";
        Err(text.error(line, cause, remedy))
    })
}

fn known_form(reading: &Reading, probes: &Probes) -> Option<Result<Form, FileError>> {
    let head = Head { rows: &probes.head.lines };
    let table = || Some(probes.by_header().map(Ok).or_else(|| probes.by_position())?.map(Form::Table));
    let form = match reading.options.format {
        Some(SampleFormat::Abbadingo) => head.abbadingo(true).unwrap_or_else(|| head.bare_abbadingo()),
        Some(SampleFormat::Stamina) => head.stamina().unwrap_or(Form::Stamina { first_line: 1 }),
        Some(SampleFormat::Lines) => Form::Lines,
        Some(_) => return table(),
        None if reading.options.names_columns() => return table(),
        None => {
            let spaced = || head.stamina().filter(|_| !probes.has_yes_or_no_rows());
            let bare = || {
                mostly(head.rows, |row| abbadingo::is_row(row) && row.split_whitespace().nth(2).is_some())
                    .then(|| head.bare_abbadingo())
            };
            match head.abbadingo(false).or_else(|| probes.by_header().map(Form::Table)).or_else(spaced) {
                Some(form) => form,
                None => return table().or_else(|| head.abbadingo(true).or_else(bare).map(Ok)),
            }
        }
    };
    Some(Ok(form))
}

/// The form of a file of strings to be labelled. Lines that are made of the machine's symbols are just strings.
pub fn strings_form(reading: &Reading, signature: &Signature) -> Result<Form, FileError> {
    let (options, probes) = (reading.options, Probes::new(reading));
    let head = Head { rows: &probes.head.lines };
    if options.format.is_some() || options.names_columns() {
        return known_form(reading, &probes).unwrap_or(Ok(Form::Lines));
    }
    let inputs = signature.inputs();
    let split = options.symbols.unwrap_or_else(|| Split::detect(head.rows.iter().map(|(_, row)| *row)));
    let is_string = |row: &str| {
        (inputs.get("\t").is_some() || !row.contains('\t'))
            && spelling::names(split, row).all(|name| inputs.get(&name).is_some())
    };
    let counts = head.rows.first().and_then(|(_, row)| Header::of(row));
    let counts_fit = counts.is_some_and(|Header { strings, symbols, .. }| {
        symbols == inputs.len() as u128 && strings + 1 == reading.text.filled_lines().count() as u128
    });
    if let Some(form) = head.abbadingo(false).filter(|_| counts_fit || !head.rows.iter().all(|(_, row)| is_string(row)))
    {
        return Ok(form);
    }
    let is_table_by_name =
        matches!(SampleFormat::from_path(reading.text.name().as_ref()), Some(SampleFormat::Csv | SampleFormat::Tsv));
    let starts_with_string = head.rows.first().is_none_or(|(_, row)| is_string(row));
    if let Some(layout) = probes.by_header().filter(|_| is_table_by_name || !starts_with_string) {
        return Ok(Form::Table(layout));
    }
    if 2 * head.rows.iter().filter(|(_, row)| is_string(row)).count() >= head.rows.len() {
        return Ok(Form::Lines);
    }
    let has_separator_symbols = inputs.names().iter().any(|name| name.contains([',', ';', '|']));
    // One row with no yes or no is a string with a stray separator, and no table.
    let is_one_to_check = head.rows.len() == 1 && signature.kind() == crate::Kind::Dfa;
    match head.stamina().filter(|_| !probes.has_yes_or_no_rows()) {
        Some(form) => Ok(form),
        None if (has_separator_symbols || is_one_to_check) && !is_table_by_name && !probes.has_yes_or_no_rows() => {
            Ok(Form::Lines)
        }
        None => probes.by_position().map_or(Ok(Form::Lines), |layout| layout.map(Form::Table)),
    }
}
