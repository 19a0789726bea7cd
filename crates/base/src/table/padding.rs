//! Spaces at the ends of cells, which are trimmed, and the rare case in which they were meant.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::{Text, Warning};

/// Bounds the work where all cells are padded to one width.
const MOST_ROWS_KEPT: usize = 10_000;

/// Watches how the inputs of a table are padded.
#[derive(Debug, Default)]
pub struct Padding {
    /// The bytes trimmed from the start and from the end of the first input.
    usual: Option<[usize; 2]>,
    /// The same for each line where they differ from that.
    unusual: FxHashMap<usize, [usize; 2]>,
    /// The first line from which on nothing was kept.
    unwatched: Option<usize>,
}

impl Padding {
    /// Takes in one input, as it was `read` and as it was `written`.
    #[inline]
    pub fn note(&mut self, line: usize, read: &str, written: &str) {
        let trimmed = written.len().saturating_sub(read.len());
        let start = if trimmed == 0 { 0 } else { trimmed.min(written.len() - written.trim_start().len()) };
        let padding = [start, trimmed - start];
        if *self.usual.get_or_insert(padding) == padding {
            return;
        }
        if self.unusual.len() < MOST_ROWS_KEPT {
            self.unusual.insert(line, padding);
        } else {
            self.unwatched.get_or_insert(line);
        }
    }

    /// Names two rows that have different outputs, and whose inputs differed only in the spaces at their ends.
    /// `rows` gives each row's line, input and output, and `outputs` is what the message calls those.
    pub fn warning<I: Eq + Hash, O: Eq>(
        &self,
        text: &Text,
        outputs: &str,
        rows: impl Iterator<Item = (usize, I, O)> + Clone,
    ) -> Option<Warning> {
        let usual = self.usual.filter(|_| !self.unusual.is_empty())?;
        let mut rows = rows.take_while(|row| self.unwatched.is_none_or(|line| row.0 < line));
        let unusual = rows.clone().filter(|row| self.unusual.contains_key(&row.0));
        let by_input: FxHashMap<I, _> = unusual.map(|(line, input, output)| (input, (line, output))).collect();
        let padding = |line: usize| *self.unusual.get(&line).unwrap_or(&usual);
        let mut lines = rows.find_map(|(line, input, output)| {
            let (other_line, other_output) = by_input.get(&input)?;
            (output != *other_output && padding(line) != padding(*other_line)).then_some([line, *other_line])
        })?;
        lines.sort_by_key(|&line| padding(line).iter().sum::<usize>());
        let message = format!(
            "this string differs from that of line {} only by spaces at its ends, which were trimmed, so their \
             {outputs} conflict; if the spaces are symbols, pass `symbols=chars`",
            lines[0]
        );
        Some(text.warning(lines[1], message))
    }
}
