//! A lexicon as numbers, in an order that does not depend on the order of its lines.

use std::cmp::Reverse;

use base::{Alphabet, LimitError, Meter, Split, Symbol};

use crate::ragged::Ragged;
use crate::spelling::Spelling;
use crate::{Lexicon, TrainError, hangul};

/// What it costs to normalise and number one entry, as a meter counts.
const STEPS_AN_ENTRY: usize = 150;

/// The distinct entries of a lexicon, sorted. Both alphabets put their commonest symbols first.
pub(crate) struct Corpus {
    pub letters: Alphabet,
    pub phones: Alphabet,
    pub spellings: Ragged<Symbol>,
    pub pronunciations: Ragged<Symbol>,
    /// For each entry of the lexicon, its row here.
    pub rows: Vec<usize>,
}

impl Corpus {
    pub fn new(lexicon: &Lexicon, spelling: Spelling, in_jamo: bool, meter: &mut Meter) -> Result<Self, TrainError> {
        let (mut letters, mut phones) = (Column::default(), Column::default());
        for entry in lexicon.entries() {
            meter.count(STEPS_AN_ENTRY)?;
            letters
                .push(Split::Chars.tokens(&spelling.normalise(entry.word())))
                .and_then(|()| match spelling.phones(entry.phones()) {
                    own if in_jamo => phones.push(own.flat_map(|phone| hangul::split(&phone))),
                    own => phones.push(own),
                })
                .map_err(|error| error.in_file(lexicon.name()).at_line(entry.line()))?;
            if phones.rows.row(phones.rows.len() - 1).is_empty() {
                let cause = format!("the entry {:?} has no phones once stress is stripped", entry.word());
                return Err(lexicon.error(cause, "add its phones, or delete the line").at_line(entry.line()).into());
            }
        }
        let (letters, phones) = (letters.by_frequency(), phones.by_frequency());
        let content = |entry: usize| (letters.rows.row(entry), phones.rows.row(entry));
        let mut order: Vec<usize> = (0..lexicon.entries().len()).collect();
        meter.sort_by_key(&mut order, &|&entry| content(entry))?;
        let (mut spellings, mut pronunciations) = (Ragged::default(), Ragged::default());
        let mut rows = vec![0; order.len()];
        for equal in order.chunk_by(|&one, &other| content(one) == content(other)) {
            meter.count(equal.len())?;
            for &entry in equal {
                rows[entry] = spellings.len();
            }
            spellings.push(letters.rows.row(equal[0]).iter().copied());
            pronunciations.push(phones.rows.row(equal[0]).iter().copied());
        }
        Ok(Self { letters: letters.alphabet, phones: phones.alphabet, spellings, pronunciations, rows })
    }
}

/// The letters, or the phones, of every entry.
#[derive(Default)]
struct Column {
    alphabet: Alphabet,
    rows: Ragged<Symbol>,
}

impl Column {
    fn push(&mut self, names: impl Iterator<Item = impl AsRef<str>>) -> Result<(), LimitError> {
        let row: Result<Vec<Symbol>, _> = names.map(|name| self.alphabet.intern(name.as_ref())).collect();
        self.rows.push(row?);
        Ok(())
    }

    fn by_frequency(self) -> Self {
        let mut counts = vec![0_usize; self.alphabet.len()];
        for symbol in self.rows.items() {
            counts[symbol.index()] += 1;
        }
        let mut order: Vec<Symbol> = self.alphabet.symbols().collect();
        order.sort_by_key(|&symbol| (Reverse(counts[symbol.index()]), self.alphabet.name(symbol)));
        let alphabet = Alphabet::new(order.iter().map(|&symbol| self.alphabet.name(symbol)))
            .expect("an alphabet's names make an alphabet in any order");
        let renumbered = self.alphabet.translation_to(&alphabet);
        let mut rows = Ragged::default();
        for row in self.rows.rows() {
            rows.push(row.iter().filter_map(|symbol| renumbered[symbol.index()]));
        }
        Self { alphabet, rows }
    }
}
