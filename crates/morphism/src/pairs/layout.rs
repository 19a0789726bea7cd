//! Finding the input and the output in each row of a file of pairs: a table, or a pronouncing dictionary.

use base::table::dictionary::{decimal, figure, first_word, leading_figures, without_variant_mark};
use base::table::{Listing, Parting, Row};
use base::{FileError, Text, Warning};

const PARTING: Parting = Parting { share: 0.5, counts: |_, _| true };
/// What people type between an input and its output.
const ARROWS: [&str; 3] = [" ->", " =>", " →"];

pub(super) struct Layout<'a> {
    text: &'a Text,
    listing: Listing,
    /// Whether each line is a word, a probability and phones, with any white space between them.
    is_weighted: bool,
}

impl<'a> Layout<'a> {
    pub fn of(text: &'a Text) -> (Self, Vec<Warning>) {
        let mut listing = Listing::of(text, PARTING);
        let mut warnings = std::mem::take(&mut listing.warnings);
        if listing.columns.is_some_and(|columns| columns.width > 2) {
            warnings.push(text.warning(listing.first_line(), "only the input and output columns were read"));
        }
        let mut layout = Self { text, listing, is_weighted: false };
        if let Some((line, row)) = layout.first_weighted_row() {
            layout.is_weighted = true;
            if row.matches('\t').count() == 1 {
                warnings.push(text.warning(line, "the number after each word is taken as a probability, and dropped"));
            }
        }
        (layout, warnings)
    }

    /// The first row with a decimal after its word, if every row has a probability there.
    fn first_weighted_row(&self) -> Option<(usize, &'a str)> {
        (self.listing.columns.is_none() && self.listing.separator() == b'\t').then_some(())?;
        let mut rows = self.listing.data_lines(self.text).filter(|(_, row)| !row.starts_with('#'));
        let is_weighted = |row| {
            let (probability, phones) = leading_figures(first_word(row).1, true);
            probability.is_some_and(|value| self.listing.is_spaced || (value <= 1.0 && !phones.is_empty()))
        };
        rows.clone().all(|(_, row)| is_weighted(row)).then_some(())?;
        rows.find(|(_, row)| first_word(first_word(row).1).0.contains('.'))
    }

    /// Shows `visit` the line, the untrimmed input and the output of each pair.
    pub fn each_pair(
        &self,
        mut visit: impl FnMut(usize, &str, &str) -> Result<(), FileError>,
    ) -> Result<(), FileError> {
        self.listing.each_row(self.text, |row| {
            // CMUdict has the word `#HASH-MARK`.
            if row.is_remark() && (!self.listing.is_spaced || first_word(row.written()).0.trim_matches('#').is_empty())
            {
                return Ok(());
            }
            let (input, output) =
                if self.listing.is_spaced || self.is_weighted { self.entry(row)? } else { self.cells(row)? };
            visit(row.line, input, output)
        })
    }

    fn entry<'r>(&self, row: &'r Row) -> Result<(&'r str, &'r str), FileError> {
        let entry = row.written().split_once(" # ").map_or(row.written(), |(entry, _)| entry);
        if let Some((input, output)) = ARROWS.iter().find_map(|arrow| entry.split_once(arrow)) {
            return Ok((input, output.trim()));
        }
        let (word, rest) = first_word(entry);
        match if self.is_weighted { leading_figures(rest, true).1 } else { rest } {
            "" => Err(self.no_output(row)),
            phones => Ok((without_variant_mark(word), phones)),
        }
    }

    fn cells<'r>(&self, row: &'r Row) -> Result<(&'r str, &'r str), FileError> {
        let filled = row.filled_width();
        // MFA puts probabilities between the word and its phones.
        let mut between = row.cells().take(filled.saturating_sub(1)).skip(1);
        let has_figures =
            between.clone().all(|cell| figure(cell).is_some()) && between.any(|cell| decimal(cell).is_some());
        let (input, output, width) = match self.listing.columns {
            Some(columns) => (columns.input, columns.output, columns.width),
            None if has_figures => (0, filled - 1, filled),
            None => (0, 1, 2),
        };
        if filled > width {
            let remedy = "keep one input and one output, or name their columns in a header: input, output";
            return Err(self.text.error(row.line, format!("this row has {filled} columns, not {width}"), remedy));
        }
        row.padded_cell(input).zip(row.cell(output)).ok_or_else(|| self.no_output(row))
    }

    fn no_output(&self, row: &Row) -> FileError {
        match char::from(self.listing.separator()) {
            '\t' => self.text.error(
                row.line,
                "this row has no tab, and so no output",
                "write `input TAB output`; keep the tab if the output is empty",
            ),
            separator => self.text.error(
                row.line,
                format!("this row lacks the {separator:?} that separates the columns of the others"),
                "add it, or separate every input from its output with a tab",
            ),
        }
    }
}
