//! Telling a title, or a header with unknown names, from data: it does not look like the rows below it.
//!
//! A small file may well use a symbol in its first row only, so that alone is never enough for a row of two cells.

use rustc_hash::FxHashSet;

use super::head::TITLE_ROWS;
use super::{HeadRow, Probe};

/// What the cells of one column are made of.
pub(super) struct Profile<'a> {
    letters: FxHashSet<char>,
    words: FxHashSet<&'a str>,
    /// The share of the cells that hold a space.
    pub spaced: f64,
}

impl<'a> Profile<'a> {
    pub fn of(cells: impl ExactSizeIterator<Item = &'a str> + Clone) -> Self {
        let spaced = cells.clone().filter(|cell| cell.contains(' ')).count() as f64 / cells.len().max(1) as f64;
        let letters = cells.clone().flat_map(letters).collect();
        Self { letters, words: cells.flat_map(str::split_whitespace).collect(), spaced }
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    /// By how many characters the longest word of `cell` is longer than all of the column's.
    pub fn excess_length(&self, cell: &str) -> usize {
        let length = |word: &str| word.chars().count();
        let longest = self.words.iter().copied().map(length).max().unwrap_or(0);
        cell.split_whitespace().map(length).max().unwrap_or(0).saturating_sub(longest)
    }

    /// Whether `cell` has several letters that the column lacks.
    pub fn lacks_letters_of(&self, cell: &str) -> bool {
        letters(cell).filter(|letter| !self.letters.contains(letter)).count() > 1
    }

    /// Whether `cell` starts as a sentence does, and the column has no such word.
    pub fn lacks_capital_of(&self, cell: &str) -> bool {
        let is_capitalised = |text: &str| text.starts_with(char::is_uppercase) && text.contains(char::is_lowercase);
        is_capitalised(cell) && !self.words.iter().copied().any(is_capitalised)
    }

    /// Whether one of `cell` and the column is all in ASCII letters, and the other all in other letters.
    pub fn lacks_script_of(&self, cell: &str) -> bool {
        let is_other = |is_ascii: bool| {
            letters(cell).all(|letter| letter.is_ascii() == is_ascii)
                && self.letters.iter().all(|letter| letter.is_ascii() != is_ascii)
        };
        !self.letters.is_empty() && (is_other(true) || is_other(false))
    }

    /// Whether `cell` reads as a title, beside the column.
    pub fn is_prose(&self, cell: &str) -> bool {
        let is_phrase = cell.contains(' ') && self.spaced == 0.0;
        has_long_word(cell) && (is_phrase || self.lacks_capital_of(cell) || self.lacks_script_of(cell))
    }
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|character| character.is_alphabetic())
}

/// Whether `cell` has a word that is longer than most phones.
pub(super) fn has_long_word(cell: &str) -> bool {
    cell.split_whitespace().any(|word| letters(word).nth(2).is_some())
}

impl HeadRow<'_> {
    /// Whether its shape allows it to be a title: it has one cell that is not empty, or starts as a comment.
    pub(super) fn may_be_title(&self) -> bool {
        self.cells.get(1).is_none_or(String::is_empty) || self.cells[0].starts_with("# ")
    }
}

impl Probe<'_> {
    /// The index of the first row below any title.
    pub fn first_row(&self) -> usize {
        let most = self.rows.iter().take(TITLE_ROWS).take_while(|row| row.may_be_title()).count();
        let are_titles = |&count: &usize| {
            let below = self.first_column(count);
            self.rows[..count].iter().all(|row| match &row.cells[..] {
                [only] => below.lacks_letters_of(only) || below.is_prose(only),
                cells => below.lacks_letters_of(&cells[0]) || (cells[1].is_empty() && super::is_remark(&cells[0])),
            })
        };
        (1..=most.min(self.rows.len().saturating_sub(1))).rev().find(are_titles).unwrap_or(0)
    }

    /// Whether the row at `index` starts with letters that no later row starts with, as a header would.
    pub fn is_foreign(&self, index: usize) -> bool {
        self.first_column(index + 1).lacks_letters_of(&self.rows[index].cells[0])
    }

    fn first_column(&self, from: usize) -> Profile<'_> {
        Profile::of(self.rows[from..].iter().map(|row| row.cells[0].as_str()))
    }
}
