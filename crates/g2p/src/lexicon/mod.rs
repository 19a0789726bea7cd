//! Pronunciation dictionaries in memory.

mod noise;
mod read;
mod table;
#[cfg(test)]
mod tests;
mod words;

use std::fmt::Display;
use std::path::Path;

use base::limits::{self, Limit};
use base::{Encoding, Fault, FileError, Split, Text, Warning};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

pub use words::WordList;

use crate::spelling::{Spelling, canonical};
use crate::{Model, hangul};

/// Aligning an entry takes time in proportion to its letters times its phones.
const ENTRY_SYMBOLS: Limit =
    Limit::new(1000, "letters or phones in a lexicon entry", "put each word on a line of its own");

/// One word with one of its pronunciations.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    word: Box<str>,
    phones: Box<str>,
    probability: Option<f64>,
    line: usize,
}

// A probability is never NaN.
impl Eq for Entry {}

impl Entry {
    /// The word as the lexicon spells it, without a variant mark such as `(2)`.
    pub fn word(&self) -> &str {
        &self.word
    }

    /// The phones as the lexicon spells them. There is at least one.
    pub fn phones(&self) -> impl Iterator<Item = &str> + Clone {
        self.phones.split(' ')
    }

    /// The probability that the lexicon gives it, if any, from 0 to 1.
    pub fn probability(&self) -> Option<f64> {
        self.probability
    }

    /// The entry's line, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    fn has_long_phone(&self) -> bool {
        self.phones().any(|phone| hangul::composed(phone).chars().nth(1).is_some())
    }
}

/// Words and their pronunciations, in the order of their file. It has at least one entry.
#[derive(Clone, Debug)]
pub struct Lexicon {
    name: String,
    entries: Vec<Entry>,
    noises: Vec<Entry>,
    warnings: Vec<Warning>,
    /// The first line whose phones fill several columns.
    first_in_columns: Option<usize>,
}

impl Lexicon {
    /// A lexicon of words and their phones, which white space separates. Errors cite `name` and the entry's number.
    pub fn new<W: AsRef<str>, P: AsRef<str>>(
        name: impl Display,
        entries: impl IntoIterator<Item = (W, P)>,
    ) -> Result<Self, FileError> {
        let mut lexicon = Self::empty(name);
        for (number, (word, phones)) in (1..).zip(entries) {
            lexicon.push(number, word.as_ref(), &phones.as_ref().split_whitespace().collect::<Vec<_>>(), None)?;
        }
        lexicon.finish()
    }

    /// Reads CMUdict in either form, a Kaldi or MFA dictionary with or without probabilities, or WikiPron's TSV.
    pub fn parse(text: &Text) -> Result<Self, FileError> {
        read::parse(text)
    }

    /// Reads and [parses](Self::parse) a file, or standard input if `path` is `-`.
    pub fn read(path: impl AsRef<Path>, encoding: Encoding) -> Result<Self, FileError> {
        Self::parse(&Text::read(path, encoding)?)
    }

    /// The same entries, with each character of a pronunciation as one phone. White space is never one.
    pub fn in_characters(mut self) -> Result<Self, FileError> {
        if let Some(line) = self.first_in_columns {
            let remedy = "keep only the word and its output, or name their columns in a header";
            return Err(self.error("this entry has one column too many", remedy).at_line(line));
        }
        if let Some(entry) = self.entries.iter().find(|entry| entry.phones.contains(' ') && entry.has_long_phone()) {
            let message = "the spaces in this output, and in any others, are dropped, since a space cannot be a phone";
            self.warnings.push(Warning::new(&self.name, Some(entry.line), message));
        }
        for Entry { word, phones, probability, line } in std::mem::take(&mut self.entries) {
            let phones = hangul::composed(&phones);
            let characters: Vec<&str> = Split::Chars.tokens(&phones).filter(|&phone| phone != " ").collect();
            self.push(line, &word, &characters, probability)?;
        }
        self.warnings.retain(|warning| warning.message != read::RUN_TOGETHER);
        Ok(self)
    }

    /// Whether this must be taken [in characters](Self::in_characters) to suit `model`: each of the model's phones is
    /// one character, and most of the outputs are longer and have no space.
    pub fn needs_characters_for(&self, model: &Model) -> bool {
        if Split::suiting(model.inventory.phones().names()) != Split::Chars {
            return false;
        }
        let spaced = self.entries.iter().filter(|entry| entry.phones.contains(' ')).count();
        let unspaced = self.entries.iter().filter(|entry| !entry.phones.contains(' ') && entry.has_long_phone());
        spaced == 0 || unspaced.count() > spaced
    }

    /// The name that errors cite.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// All entries but the [noises](Self::noises). A word with several pronunciations has several.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The entries for noise, silence and unknown words, such as `<unk> SPN`. They are only looked up.
    pub fn noises(&self) -> &[Entry] {
        &self.noises
    }

    /// What was odd about the file.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Evenly spaced entries, whose words and phones take about `bytes` together.
    pub(crate) fn thinned(&self, bytes: usize) -> Self {
        let all_bytes: usize = self.entries.iter().map(|entry| entry.word.len() + entry.phones.len()).sum();
        let entries = self.entries.iter().step_by(all_bytes.div_ceil(bytes).max(1)).cloned().collect();
        Self { entries, ..Self::empty(&self.name) }
    }

    /// Each normalised word's distinct pronunciations, in order, with spaces between their phones.
    pub(crate) fn by_word(&self, spelling: Spelling) -> FxHashMap<String, Vec<String>> {
        let unweighted = |listed: Vec<(String, f64)>| listed.into_iter().map(|(phones, _)| phones).collect();
        self.weighted_by_word(spelling).into_iter().map(|(word, listed)| (word, unweighted(listed))).collect()
    }

    /// The same, each with the highest probability that it is given. As in MFA, an entry without one has 1.
    pub(crate) fn weighted_by_word(&self, spelling: Spelling) -> FxHashMap<String, Vec<(String, f64)>> {
        let mut words: FxHashMap<String, Vec<(String, f64)>> = FxHashMap::default();
        let mut places = FxHashMap::default();
        for entry in self.entries.iter().chain(&self.noises) {
            let word = spelling.normalise(entry.word());
            let phones = spelling.phones(entry.phones()).collect::<Vec<_>>().join(" ");
            let key = format!("{word}\n{}", canonical(&phones));
            let listed = words.entry(word).or_default();
            let place = *places.entry(key).or_insert_with(|| {
                listed.push((phones, 0.0));
                listed.len() - 1
            });
            listed[place].1 = listed[place].1.max(entry.probability.unwrap_or(1.0));
        }
        words
    }

    fn empty(name: impl Display) -> Self {
        let (entries, noises, warnings) = Default::default();
        Self { name: name.to_string(), entries, noises, warnings, first_in_columns: None }
    }

    fn push(&mut self, line: usize, word: &str, phones: &[&str], probability: Option<f64>) -> Result<(), FileError> {
        let word = word.trim();
        ENTRY_SYMBOLS
            .check(word.nfd().count().max(phones.len()))
            .and_then(|()| limits::LEXICON_ENTRIES.check(self.entries.len() + 1))
            .map_err(|error| error.in_file(&self.name).at_line(line))?;
        if word.is_empty() {
            return Err(self.error("this entry has no word", "add the word, or delete the line").at_line(line));
        }
        if phones.is_empty() {
            let remedy = "add them after a tab or a space, or delete the line";
            return Err(self.error(format!("the entry {word:?} has no phones"), remedy).at_line(line));
        }
        self.entries.push(Entry { word: word.into(), phones: phones.join(" ").into(), probability, line });
        Ok(())
    }

    fn finish(mut self) -> Result<Self, FileError> {
        if self.entries.is_empty() {
            return Err(self.error("this lexicon has no entries", "write a word and its phones on each line"));
        }
        self.noises = noise::take_from(&mut self.entries);
        if let Some(first) = self.noises.first() {
            let entries = match self.noises.len() {
                1 => format!("the entry {:?} stands", first.word),
                count => format!("{count} entries, such as {:?}, stand", first.word),
            };
            let message =
                format!("{entries} for noise or silence; such entries teach no letters, and are only looked up");
            self.warnings.push(Warning::new(&self.name, Some(first.line), message));
        }
        Ok(self)
    }

    pub(crate) fn error(&self, cause: impl Display, remedy: impl Display) -> FileError {
        FileError::new(Fault::Malformed, &self.name, cause, remedy)
    }
}
