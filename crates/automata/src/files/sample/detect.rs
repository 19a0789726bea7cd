//! Telling a file's form from its first rows.

use base::{FileError, Split};

use super::cells::is_remark;
use super::columns::{Layout, Probes};
use super::spaced::{abbadingo_header, is_abbadingo_row, is_stamina_row};
use super::{Reading, SampleFormat};
use crate::{Signature, spelling};

const HEAD_LINES: usize = 250;
/// Past this many bytes the head ends with the line that it is in, once it has a few lines.
const HEAD_BYTES: usize = 1 << 20;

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
            Self::Table(layout) => layout.first_line,
            Self::Lines => 1,
        }
    }
}

/// The start of a file, and those of its lines that are neither blank nor remarks.
struct Head<'a> {
    content: &'a str,
    rows: Vec<(usize, &'a str)>,
}

impl<'a> Head<'a> {
    fn of(reading: &Reading<'a>) -> Self {
        let content = reading.text.content();
        let (mut end, mut rows) = (0, Vec::new());
        for (line, row) in (1..).zip(content.split_inclusive('\n')) {
            if rows.len() >= HEAD_LINES || (end > HEAD_BYTES && rows.len() > 2) {
                break;
            }
            end += row.len();
            if !row.trim().is_empty() && !is_remark(row) {
                rows.push((line, row.trim()));
            }
        }
        Self { content: &content[..end], rows }
    }

    /// The rows after any title, which starts with a letter and is short.
    fn below_title(&self) -> &[(usize, &'a str)] {
        let titles = self.rows.iter().take(5).take_while(|(_, row)| row.starts_with(char::is_alphabetic)).count();
        &self.rows[titles..]
    }

    fn abbadingo(&self, is_sure: bool) -> Option<Form> {
        let ((first_line, header), rows) = self.below_title().split_first()?;
        abbadingo_header(header)?;
        let has_symbols = rows.iter().any(|(_, row)| row.split_whitespace().nth(2).is_some());
        let is_likely = has_symbols && mostly(rows, is_abbadingo_row);
        (is_likely || (is_sure && (has_symbols || rows.len() < 2 || rows.iter().all(|(_, row)| is_abbadingo_row(row)))))
            .then_some(Form::Abbadingo { first_line: *first_line, has_header: true })
    }

    fn bare_abbadingo(&self) -> Form {
        Form::Abbadingo { first_line: 1, has_header: false }
    }

    fn stamina(&self) -> Option<Form> {
        let rows = self.below_title();
        let first_line = rows.first()?.0;
        mostly(rows, is_stamina_row).then_some(Form::Stamina { first_line })
    }
}

fn mostly(rows: &[(usize, &str)], holds: fn(&str) -> bool) -> bool {
    2 * rows.iter().filter(|(_, row)| holds(row)).count() > rows.len()
}

/// The form of a file of labelled examples.
pub fn sample_form(reading: &Reading) -> Result<Form, FileError> {
    let (text, head) = (reading.text, Head::of(reading));
    if text.content().trim().is_empty() {
        return Err(text.file_error("it is empty", "give one labelled string a line, as in 0110,1"));
    }
    let (line, first) = head.rows.first().copied().unwrap_or((1, ""));
    if first == "{" || first.starts_with("{\"") || (first.starts_with("digraph") && head.content.contains('{')) {
        let remedy = "give a table of strings and labels, and check the order of the arguments";
        return Err(text.error(line, "this looks like a machine or other JSON, not a sample", remedy));
    }
    known_form(reading, &head).unwrap_or_else(|| {
        let cause = "no comma, semicolon or tab sets a label apart, and the rows are not Abbadingo's or StaMinA's";
        Err(text.error(line, cause, "write each row as string,label, as in 0110,1, or name the form with `format=`"))
    })
}

fn known_form(reading: &Reading, head: &Head) -> Option<Result<Form, FileError>> {
    let probes = || Probes::new(reading, head.content);
    let table = |probes: &Probes| Some(probes.by_header().map(Ok).or_else(|| probes.by_position())?.map(Form::Table));
    let form = match reading.options.format {
        Some(SampleFormat::Abbadingo) => head.abbadingo(true).unwrap_or_else(|| head.bare_abbadingo()),
        Some(SampleFormat::Stamina) => head.stamina().unwrap_or(Form::Stamina { first_line: 1 }),
        Some(SampleFormat::Lines) => Form::Lines,
        Some(_) => return table(&probes()),
        None if reading.options.names_columns() => return table(&probes()),
        None => {
            let probes = probes();
            let spaced = || head.stamina().filter(|_| !probes.has_yes_or_no_rows());
            let bare = || {
                mostly(&head.rows, |row| is_abbadingo_row(row) && row.split_whitespace().nth(2).is_some())
                    .then(|| head.bare_abbadingo())
            };
            match head.abbadingo(false).or_else(|| probes.by_header().map(Form::Table)).or_else(spaced) {
                Some(form) => form,
                None => return table(&probes).or_else(|| head.abbadingo(true).or_else(bare).map(Ok)),
            }
        }
    };
    Some(Ok(form))
}

/// The form of a file of strings to be labelled. Lines that are made of the machine's symbols are just strings.
pub fn strings_form(reading: &Reading, signature: &Signature) -> Result<Form, FileError> {
    let (options, head) = (reading.options, Head::of(reading));
    if options.format.is_some() || options.names_columns() {
        return known_form(reading, &head).unwrap_or(Ok(Form::Lines));
    }
    let inputs = signature.inputs();
    let split = options.symbols.unwrap_or_else(|| Split::detect(head.rows.iter().map(|(_, row)| *row)));
    let is_string = |row: &str| {
        (inputs.get("\t").is_some() || !row.contains('\t'))
            && spelling::names(split, row).all(|name| inputs.get(&name).is_some())
    };
    let counts = head.rows.first().and_then(|(_, row)| abbadingo_header(row));
    let counts_fit = counts.is_some_and(|(rows, symbols)| {
        symbols == inputs.len() as u128 && rows + 1 == reading.text.filled_lines().count() as u128
    });
    if let Some(form) = head.abbadingo(false).filter(|_| counts_fit || !head.rows.iter().all(|(_, row)| is_string(row)))
    {
        return Ok(form);
    }
    let probes = Probes::new(reading, head.content);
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
    match head.stamina().filter(|_| !probes.has_yes_or_no_rows()) {
        Some(form) => Ok(form),
        None if has_separator_symbols && !is_table_by_name && !probes.has_yes_or_no_rows() => Ok(Form::Lines),
        None => probes.by_position().map_or(Ok(Form::Lines), |layout| layout.map(Form::Table)),
    }
}
