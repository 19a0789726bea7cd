//! What the network sees of a word: a short list of rows of its embedding table.
//!
//! A word is read from its end to its start. For each letter the network sees the window around it, a little of the
//! word beyond that window, and the phones already chosen for the letters after it.

use base::Symbol;
use morphism::Width;

use super::matrix::Term;
use crate::inventory::Inventory;

/// Letters and phones are numbered from the commonest. Those past this many share one row, which bounds the table for
/// scripts with thousands of letters.
const DISTINCT: usize = 127;
/// How many letters after this one show the first of their phones.
const LETTERS_BACK: usize = 3;
/// How many of the phones after this letter are seen in order.
const PHONES_BACK: usize = 4;
/// How many letters on each side of the window are seen, in no order.
const BEYOND: usize = 12;
/// How many of the word's last letters are seen in order.
const ENDING: usize = 3;

/// The phones chosen so far. Zero stands for none, and a phone for one more than its number.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct History {
    by_letter: [u8; LETTERS_BACK],
    in_order: [u8; PHONES_BACK],
    /// A bit for each phone that has left `in_order`. It tells, say, that the word already has its stress.
    further: u128,
}

impl History {
    /// The history once one more letter has given `sound`.
    pub fn after(mut self, sound: &[Symbol]) -> Self {
        self.by_letter.rotate_right(1);
        self.by_letter[0] = code(sound.first().copied()) as u8;
        for &phone in sound.iter().rev() {
            self.in_order.rotate_right(1);
            if let Some(bit) = self.in_order[0].checked_sub(1) {
                self.further |= 1 << bit;
            }
            self.in_order[0] = code(Some(phone)) as u8;
        }
        self
    }
}

fn code(symbol: Option<Symbol>) -> usize {
    symbol.map_or(0, |symbol| 1 + symbol.index().min(DISTINCT))
}

/// The layout of the embedding table: a block of rows for each place that holds a letter, then one for each place that
/// holds a phone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Features {
    pub window: Width,
    letter_codes: usize,
    phone_codes: usize,
}

impl Features {
    pub fn new(inventory: &Inventory, window: Width) -> Self {
        let codes = |symbols: usize| 1 + symbols.min(DISTINCT + 1);
        Self { window, letter_codes: codes(inventory.letters().len()), phone_codes: codes(inventory.phones().len()) }
    }

    /// The rows of the embedding table.
    pub fn len(&self) -> usize {
        self.letter_rows() + (LETTERS_BACK + PHONES_BACK + 1) * self.phone_codes
    }

    fn letter_rows(&self) -> usize {
        (self.window.cells() + 2 + ENDING) * self.letter_codes
    }

    /// Appends the rows that the spelling gives the letter at `position`. The first is that of the letter itself.
    pub fn of_spelling(&self, word: &[Symbol], position: usize, terms: &mut Vec<Term>) {
        let (reach, cells) = (self.window.reach(), self.window.cells());
        let term = |block: usize, letter: Option<&Symbol>, factor: f32| {
            ((block * self.letter_codes + code(letter.copied())) as u32, factor)
        };
        terms.push(term(0, word.get(position), 1.0));
        for distance in 1..=reach {
            terms.push(term(2 * distance - 1, word.get(position.wrapping_sub(distance)), 1.0));
            terms.push(term(2 * distance, word.get(position + distance), 1.0));
        }
        let before = word[..position.saturating_sub(reach)].iter().rev();
        let after = word.iter().skip(position + reach + 1);
        terms.extend(before.take(BEYOND).map(|letter| term(cells, Some(letter), 0.5)));
        terms.extend(after.take(BEYOND).map(|letter| term(cells + 1, Some(letter), 0.5)));
        let ending = word.iter().rev().take(ENDING);
        terms.extend((cells + 2..).zip(ending).map(|(block, last)| term(block, Some(last), 1.0)));
    }

    /// Appends the rows of a history.
    pub fn of_history(&self, history: &History, terms: &mut Vec<Term>) {
        let term = |block: usize, code: usize| ((self.letter_rows() + block * self.phone_codes + code) as u32, 1.0);
        let placed = history.by_letter.iter().chain(&history.in_order);
        terms.extend(placed.enumerate().map(|(block, &code)| term(block, code.into())));
        let mut further = history.further;
        while further != 0 {
            terms.push(term(LETTERS_BACK + PHONES_BACK, 1 + further.trailing_zeros() as usize));
            further &= further - 1;
        }
    }
}
