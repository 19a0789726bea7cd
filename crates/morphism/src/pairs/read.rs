//! Reading pairs: finding the header and the two columns, and warning of what is probably a slip.

use std::ops::ControlFlow;

use base::{FileError, Split, Text, Warning};

use super::Pairs;
use super::layout::{Layout, is_decimal};

const INPUT_HEADINGS: &[&str] = &["input", "inputs", "source", "word", "words", "spelling", "graphemes"];
const OUTPUT_HEADINGS: &[&str] =
    &["output", "outputs", "target", "phones", "phonemes", "pronunciation", "transcription", "transliteration"];
/// How many rows a title and a header may take.
const HEADER_ROWS: usize = 6;

/// How the strings of a file of pairs are divided into symbols.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct PairsFormat {
    /// By default, words if any input has a space inside it, and characters otherwise.
    pub inputs: Option<Split>,
    /// By default, words. White space is never an output symbol.
    pub outputs: Option<Split>,
}

impl Pairs {
    /// Reads `input TAB output` lines, the same table as CSV, or a CMUdict, Kaldi or MFA dictionary.
    pub fn parse(text: &Text, format: PairsFormat) -> Result<Self, FileError> {
        let table = Table::of(text);
        let mut survey = Survey::default();
        table.each_pair(|line, input, output| {
            survey.add(line, input, output);
            Ok(())
        })?;
        if survey.pairs == 0 {
            return Err(text.file_error("it holds no pairs", "write one `input TAB output` on each line"));
        }
        let detected = if survey.spaced_inputs > 0 { Split::Words } else { Split::Chars };
        let mut pairs = Self::empty(format.inputs.unwrap_or(detected));
        let outputs = format.outputs.unwrap_or(Split::Words);
        table.each_pair(|line, input, output| {
            let input = if format.inputs == Some(Split::Chars) { input } else { input.trim() };
            let output = outputs.tokens(output).filter(|name| !name.starts_with(char::is_whitespace));
            pairs.push(line, input, output).map_err(|error| text.limit_error(line, error))
        })?;
        pairs.warnings = table.warnings;
        pairs.warnings.extend(survey.warnings(text, format));
        Ok(pairs.finished())
    }
}

/// The columns that a header names.
#[derive(Clone, Copy)]
struct Header {
    line: usize,
    input: usize,
    output: usize,
    columns: usize,
}

impl Header {
    fn of(line: usize, fields: &[&str]) -> Option<Self> {
        let column =
            |headings: &[&str]| fields.iter().position(|field| headings.contains(&&*field.trim().to_lowercase()));
        Some(Self { line, input: column(INPUT_HEADINGS)?, output: column(OUTPUT_HEADINGS)?, columns: filled(fields) })
    }
}

/// How many fields there are, not counting the empty ones that a spreadsheet leaves at the end.
fn filled(fields: &[&str]) -> usize {
    fields.iter().rposition(|field| !field.trim().is_empty()).map_or(0, |last| last + 1)
}

struct Table<'a> {
    text: &'a Text,
    layout: Layout,
    header: Option<Header>,
    warnings: Vec<Warning>,
}

impl<'a> Table<'a> {
    fn of(text: &'a Text) -> Self {
        let layout = Layout::of(text);
        let mut warnings = Vec::new();
        let search = layout.scan(text, |line, fields| match Header::of(line, fields) {
            None if warnings.len() < HEADER_ROWS => {
                warnings.push(text.warning(line, "this line is above the header, and was skipped as a title"));
                ControlFlow::Continue(())
            }
            header => ControlFlow::Break(header),
        });
        let header = search.break_value().flatten();
        match header {
            None => warnings.clear(),
            Some(Header { line, columns: 3.., .. }) => {
                warnings.push(text.warning(line, "only the input and output columns were read"));
            }
            Some(_) => {}
        }
        Self { text, layout, header, warnings }
    }

    fn each_pair(&self, mut visit: impl FnMut(usize, &str, &str) -> Result<(), FileError>) -> Result<(), FileError> {
        let outcome = self.layout.scan(self.text, |line, fields| {
            if self.header.is_some_and(|header| line <= header.line) {
                return ControlFlow::Continue(());
            }
            let visited = self.pair(line, fields).and_then(|(input, output)| visit(line, input, output));
            visited.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        outcome.break_value().map_or(Ok(()), Err)
    }

    fn pair<'f>(&self, line: usize, fields: &[&'f str]) -> Result<(&'f str, &'f str), FileError> {
        let fail = |cause: &str, remedy: &str| Err(self.text.error(line, cause, remedy));
        let (input, output, columns) = match (self.header, &fields[..filled(fields)]) {
            (Some(header), _) => (header.input, header.output, header.columns),
            // MFA puts probabilities between the word and its phones.
            (None, [_, between @ .., _]) if between.iter().all(|field| is_decimal(field)) => {
                (0, between.len() + 1, fields.len())
            }
            (None, _) => (0, 1, 2),
        };
        if fields.iter().any(|field| field.contains('\n')) {
            return fail(
                "a quotation mark opens here and does not close on this line",
                "close it, or separate with tabs",
            );
        }
        if filled(fields) > columns {
            let cause = format!("this row has {} columns, not {columns}", filled(fields));
            return fail(&cause, "keep one input and one output, or name their columns in a header: input, output");
        }
        match (fields.get(input), fields.get(output), self.layout) {
            (Some(input), Some(output), _) => Ok((input, output)),
            (.., Layout::Table { separator, .. }) if separator != b'\t' => fail(
                &format!("this row lacks the {:?} that separates the columns of the others", char::from(separator)),
                "add it, or separate every input from its output with a tab",
            ),
            _ => fail(
                "this row has no tab, and so no output",
                "write `input TAB output`; keep the tab if the output is empty",
            ),
        }
    }
}

/// What the whole file says about how its strings divide.
#[derive(Default)]
struct Survey {
    pairs: usize,
    spaced_inputs: usize,
    first_spaced_input: usize,
    spaced_outputs: usize,
    /// Pairs with several characters on both sides.
    long_pairs: usize,
    first_long_pair: usize,
}

impl Survey {
    fn add(&mut self, line: usize, input: &str, output: &str) {
        let is_long = |string: &str| string.trim().chars().nth(1).is_some();
        self.pairs += 1;
        self.spaced_outputs += usize::from(Split::detect([output]) == Split::Words);
        if Split::detect([input]) == Split::Words {
            self.first_spaced_input = if self.spaced_inputs == 0 { line } else { self.first_spaced_input };
            self.spaced_inputs += 1;
        }
        if is_long(input) && is_long(output) {
            self.first_long_pair = if self.long_pairs == 0 { line } else { self.first_long_pair };
            self.long_pairs += 1;
        }
    }

    fn warnings(&self, text: &Text, format: PairsFormat) -> Vec<Warning> {
        let mut warnings = Vec::new();
        if format.inputs.is_none() && self.spaced_inputs > 0 && 4 * self.spaced_inputs < self.pairs {
            let message = "this input has a space, so every input was split at spaces, though most have none; \
                           `symbols=chars` makes each character a symbol";
            warnings.push(text.warning(self.first_spaced_input, message));
        }
        if format.outputs.is_none() && 4 * self.spaced_outputs < self.long_pairs && 2 * self.long_pairs > self.pairs {
            let message = "few outputs have a space, so most were read as one symbol; \
                           `output_symbols=chars` makes each character a symbol";
            warnings.push(text.warning(self.first_long_pair, message));
        }
        warnings
    }
}
