//! Cells that a spreadsheet took for a number, a date or a formula, and saved as something else.

use crate::{Text, Warning};

const ERRORS: [&str; 7] = ["#NAME?", "#VALUE!", "#ERROR!", "#REF!", "#DIV/0!", "#NUM!", "#N/A"];
const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/// Watches the cells of one column.
#[derive(Debug)]
pub struct Damage {
    /// The first suspect cell of each kind: its line, its text and the likely cause.
    suspects: Vec<(usize, String, &'static str)>,
    /// The bytes of all other cells.
    usual_bytes: [bool; 256],
}

impl Default for Damage {
    fn default() -> Self {
        Self { suspects: Vec::new(), usual_bytes: [false; 256] }
    }
}

impl Damage {
    /// Takes in one cell.
    #[inline]
    pub fn note(&mut self, line: usize, cell: &str) {
        match likely_cause(cell) {
            None => cell.bytes().for_each(|byte| self.usual_bytes[usize::from(byte)] = true),
            Some(cause) if self.suspects.iter().any(|suspect| suspect.2 == cause) => {}
            Some(cause) => self.suspects.push((line, cell.to_owned(), cause)),
        }
    }

    /// Names the first suspect cell that has a character which the others lack. A file about numbers has no such cell.
    pub fn warning(&self, text: &Text) -> Option<Warning> {
        let is_unusual = |byte: u8| !byte.is_ascii_digit() && !self.usual_bytes[usize::from(byte)];
        let (line, cell, cause) = self.suspects.iter().find(|(_, cell, _)| cell.bytes().any(is_unusual))?;
        let remedy = "if so, go back to the original file, and import the column as text";
        Some(text.warning(*line, format!("{cell:?} looks like text that a spreadsheet {cause}; {remedy}")))
    }
}

fn likely_cause(cell: &str) -> Option<&'static str> {
    if !(4..=24).contains(&cell.len()) || !cell.bytes().any(|byte| matches!(byte, b'+' | b'-' | b'#')) {
        return None;
    }
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_mantissa = |text: &str| match text.split_once(['.', ',']) {
        Some((whole, fraction)) => whole.len() == 1 && is_digits(whole) && is_digits(fraction),
        None => text.len() == 1 && is_digits(text),
    };
    let is_date = |day: &str, month: &str| day.len() <= 2 && is_digits(day) && MONTHS.contains(&month);
    let number = cell.split_once('+').and_then(|(start, exponent)| Some((start.strip_suffix(['E', 'e'])?, exponent)));
    if number.is_some_and(|(mantissa, exponent)| is_mantissa(mantissa) && exponent.len() > 1 && is_digits(exponent)) {
        Some("turned into a number, which also drops leading zeros")
    } else if cell.split_once('-').is_some_and(|(first, second)| is_date(first, second) || is_date(second, first)) {
        Some("turned into a date")
    } else {
        ERRORS.contains(&cell).then_some("ran as a formula")
    }
}
