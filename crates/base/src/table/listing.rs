//! Tables of two columns, an input and its output: pairs of strings, and pronouncing dictionaries.

use super::title::{Profile, has_long_word};
use super::{Dialect, Head, HeadRow, Row, Table, dictionary, plain_name, title_warning};
use crate::{FileError, Text, Warning};

const INPUT_NAMES: &[&str] =
    &["input", "source", "src", "word", "headword", "spelling", "grapheme", "orthography", "original"];
const OUTPUT_NAMES: &[&str] = &[
    "output",
    "target",
    "tgt",
    "phone",
    "phoneme",
    "pronunciation",
    "pron",
    "transcription",
    "transliteration",
    "ipa",
    "arpabet",
];
/// Phonology's names for the two sides. A lexicon may have such columns beside its own, so these come second.
const UNDERLYING_NAMES: &[&str] = &["underlying", "underlyingform", "ur"];
const SURFACE_NAMES: &[&str] = &["surface", "surfaceform", "sr"];
const PROBABILITY_NAMES: &[&str] = &["probability", "probabilities", "prob", "pronprob"];
/// Names are words too, so a header is not looked for below this many rows that could be data.
const MOST_ROWS_SKIPPED: usize = 5;

/// When a comma, a semicolon or a bar is a file's separator, and not a symbol.
#[derive(Clone, Copy, Debug)]
pub struct Parting {
    /// It must part more than this share of the rows.
    pub share: f64,
    /// Whether a row that it cuts into these cells counts as parted.
    pub counts: fn(u8, &[String]) -> bool,
}

/// The columns that a header names.
#[derive(Clone, Copy, Debug)]
pub struct Columns {
    /// The input, or the word.
    pub input: usize,
    /// The output, or the phones.
    pub output: usize,
    /// The probability of the output.
    pub probability: Option<usize>,
    /// How many columns there are.
    pub width: usize,
}

impl Columns {
    fn named_in(cells: &[String]) -> Option<Self> {
        let find = |names| cells.iter().position(|cell| is_among(names, cell));
        let (input, output) =
            find(INPUT_NAMES).zip(find(OUTPUT_NAMES)).or_else(|| find(UNDERLYING_NAMES).zip(find(SURFACE_NAMES)))?;
        Some(Self { input, output, probability: find(PROBABILITY_NAMES), width: cells.len() })
    }
}

fn is_among(names: &[&str], cell: &str) -> bool {
    let name = plain_name(cell);
    names.contains(&&*name) || name.strip_suffix('s').is_some_and(|singular| names.contains(&singular))
}

/// How a file of inputs and outputs is laid out.
#[derive(Clone, Debug)]
pub struct Listing {
    table: Table,
    /// Whether it has no separator, so that the first space ends an input. Its rows are then cut at tabs only.
    pub is_spaced: bool,
    /// What its header says, if that has known names.
    pub columns: Option<Columns>,
    /// What was skipped at its top.
    pub warnings: Vec<Warning>,
}

impl Listing {
    /// Looks at the head of `text`.
    pub fn of(text: &Text, parting: Parting) -> Self {
        let mut head = Head::of(text, b"\t;|,");
        head.probes.iter_mut().for_each(|probe| probe.rows.retain(|row| !is_comment(row.written)));
        let named = head.find_header(|probe, index| {
            let skipped = probe.rows[..index].iter().filter(|row| !row.may_be_title()).count();
            let columns = Columns::named_in(&probe.rows[index].cells).filter(|_| skipped <= MOST_ROWS_SKIPPED)?;
            Some((probe.headed_by(index), columns))
        });
        if let Some((table, columns)) = named {
            let warnings = title_warning(text, table.first_line).into_iter().collect();
            return Self { table, is_spaced: false, columns: Some(columns), warnings };
        }
        let parted = head.best(|probe| {
            let is_parted = |row: &HeadRow| {
                row.cells.len() > 1
                    && !row.written.contains('\t')
                    && (parting.counts)(probe.dialect.separator, &row.cells)
            };
            Some(probe.share(is_parted)).filter(|&share| share > parting.share)
        });
        let probe = parted.unwrap_or(&head.probes[0]);
        let has_tabs = probe.share(|row| row.written.trim_end().contains('\t')) > 0.0
            || probe.share(|row| row.written.contains('\t')) == 1.0;
        let is_spaced = parted.is_none() && !has_tabs;
        let dialect = Dialect { quoting: probe.dialect.quoting && !is_spaced, ..probe.dialect };
        let mut table = Table { dialect, first_line: text.first_line(), header: None };
        let mut warnings = Vec::new();
        if let Some(count) = heading_count(&probe.rows, is_spaced) {
            table = Table { dialect, ..probe.headed_by(count - 1) };
            warnings.extend(probe.rows[..count].iter().filter(|row| !row.written.starts_with('#')).map(|row| {
                let message = "is taken as a title or a header, and skipped; if it is data, move it further down";
                text.warning(row.line, format!("{:?} {message}", row.written.trim()))
            }));
        }
        Self { table, is_spaced, columns: None, warnings }
    }

    /// The character between its columns.
    pub fn separator(&self) -> u8 {
        self.table.dialect.separator
    }

    /// The line of its header, if it has one.
    pub fn first_line(&self) -> usize {
        self.table.first_line
    }

    /// The lines below any header, as they are written, without those that are blank or comments.
    pub fn data_lines<'a>(&self, text: &'a Text) -> impl Iterator<Item = (usize, &'a str)> + Clone + use<'a> {
        let first = self.table.first_line + usize::from(self.table.header.is_some());
        text.filled_lines().filter(move |&(line, row)| line >= first && !is_comment(row))
    }

    /// Shows `visit` each row of data. What starts with `#` may be a word, and is left for `visit` to judge.
    pub fn each_row<'a>(
        &self,
        text: &'a Text,
        mut visit: impl FnMut(&Row<'a>) -> Result<(), FileError>,
    ) -> Result<(), FileError> {
        self.table.each_row(text, |row| {
            if row.spans_lines() {
                let remedy = "close it; a quote that is part of a cell is written twice, inside quotes";
                return Err(text.error(row.line, "a quote is opened here and not closed on this line", remedy));
            }
            if is_comment(row.written()) { Ok(()) } else { visit(row) }
        })
    }
}

/// CMUdict has the words `#HASH-MARK` and `;SEMI-COLON`, so these marks alone make no comment.
fn is_comment(row: &str) -> bool {
    row.starts_with(";;; ")
        || (super::is_remark(row) && !row.trim_start().starts_with(['#', '"']) && !row.contains('\t'))
}

/// How many of the first rows are a title, or a header whose names are unknown. None if there are no such rows.
fn heading_count(rows: &[HeadRow], is_spaced: bool) -> Option<usize> {
    let pairs: Vec<_> = rows.iter().map(|row| input_and_output(row, is_spaced)).collect();
    let names_columns = |row: &HeadRow| {
        Columns::named_in(&row.written.split_whitespace().map(str::to_owned).collect::<Vec<_>>()).is_some()
    };
    let top = rows.iter().take(MOST_ROWS_SKIPPED + 1);
    let named = top.take_while(|row| is_spaced || row.cells.len() == 1).position(names_columns);
    named.map(|index| index + 1).or_else(|| {
        (1..=MOST_ROWS_SKIPPED.min(rows.len().saturating_sub(2))).rev().find(|&count| {
            // Where files were joined, the header comes again.
            let below: Vec<_> = pairs[count..].iter().filter(|&pair| *pair != pairs[count - 1]).collect();
            let inputs = Profile::of(below.iter().map(|(input, _)| *input));
            let outputs = Profile::of(below.iter().map(|(_, output)| output.unwrap_or_default()));
            below.len() > 1
                && pairs[..count].iter().all(|&(input, output)| is_heading(input, output, &inputs, &outputs))
        })
    })
}

fn input_and_output<'a>(row: &'a HeadRow, is_spaced: bool) -> (&'a str, Option<&'a str>) {
    match &row.cells[..] {
        [first, .., last] if !is_spaced => (first, Some(last)),
        cells if is_spaced => {
            let (word, rest) = dictionary::first_word(&cells[0]);
            (word, Some(dictionary::leading_figures(rest, false).1).filter(|rest| !rest.is_empty()))
        }
        cells => (&cells[0], None),
    }
}

fn is_heading(input: &str, output: Option<&str>, inputs: &Profile, outputs: &Profile) -> bool {
    let output = match output {
        // It may be an entry that has a space for its tab.
        None if input.contains(' ') && input.split_whitespace().skip(1).all(|word| outputs.has_word(word)) => {
            return false;
        }
        None => return inputs.is_prose(input) || (has_long_word(input) && inputs.lacks_letters_of(input)),
        Some("") => return inputs.is_prose(input),
        Some(output) => output,
    };
    let is_comment = input.starts_with("# ") && inputs.lacks_letters_of(input);
    let is_name = input.starts_with(char::is_alphabetic) && input.chars().nth(1).is_some();
    let is_new = !output.split_whitespace().any(|word| outputs.has_word(word));
    let (excess, has_capital) = (outputs.excess_length(output), inputs.lacks_capital_of(input));
    // Phones are short, so a whole word stands out among them. Among whole words, length says nothing.
    let are_phones = outputs.spaced > 0.5 && inputs.spaced < 0.5;
    let stands_out = (has_long_word(input) && inputs.lacks_script_of(input))
        || outputs.lacks_script_of(output)
        || (input.contains(' ')
            && output.contains(' ')
            && inputs.spaced == 0.0
            && outputs.spaced == 0.0
            && has_capital)
        || (are_phones && (is_among(OUTPUT_NAMES, output) || (excess > 2 && has_long_word(input))))
        || (are_phones && excess > 0 && (has_capital || is_among(INPUT_NAMES, input)))
        || (has_capital && outputs.lacks_capital_of(output) && outputs.spaced > 0.5 && !output.contains(' '));
    is_new && (is_comment || (is_name && has_long_word(output) && stands_out))
}
