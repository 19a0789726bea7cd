//! Pronunciation dictionaries in memory.

mod read;
mod table;
#[cfg(test)]
mod tests;
mod words;

use std::fmt::Display;
use std::path::Path;

use base::limits::{self, Limit};
use base::{Encoding, Fault, FileError, Text, Warning};
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

pub use words::WordList;

use crate::spelling::Spelling;

/// Aligning an entry takes time in proportion to its letters times its phones.
const ENTRY_SYMBOLS: Limit =
    Limit::new(1000, "letters or phones in a lexicon entry", "put each word on a line of its own");

/// One word with one of its pronunciations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    word: Box<str>,
    phones: Box<str>,
    line: usize,
}

impl Entry {
    /// The word as the lexicon spells it, without a variant mark such as `(2)`.
    pub fn word(&self) -> &str {
        &self.word
    }

    /// The phones as the lexicon spells them. There is at least one.
    pub fn phones(&self) -> impl Iterator<Item = &str> + Clone {
        self.phones.split(' ')
    }

    /// The entry's line, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }
}

/// Words and their pronunciations, in the order of their file. It has at least one entry.
#[derive(Clone, Debug)]
pub struct Lexicon {
    name: String,
    entries: Vec<Entry>,
    warnings: Vec<Warning>,
}

impl Lexicon {
    /// A lexicon of words and their phones, which white space separates. Errors cite `name` and the entry's number.
    pub fn new<W: AsRef<str>, P: AsRef<str>>(
        name: impl Display,
        entries: impl IntoIterator<Item = (W, P)>,
    ) -> Result<Self, FileError> {
        let mut lexicon = Self::empty(name);
        for (number, (word, phones)) in (1..).zip(entries) {
            lexicon.push(number, word.as_ref(), &phones.as_ref().split_whitespace().collect::<Vec<_>>())?;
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

    /// The name that errors cite.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// All entries. A word with several pronunciations has several.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// What was odd about the file.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Each normalised word's distinct pronunciations, in order, with spaces between their phones.
    pub(crate) fn by_word(&self, spelling: Spelling) -> FxHashMap<String, Vec<String>> {
        let mut words: FxHashMap<String, Vec<String>> = FxHashMap::default();
        let mut seen = FxHashSet::default();
        for entry in &self.entries {
            let word = spelling.normalise(entry.word());
            let phones = spelling.phones(entry.phones()).collect::<Vec<_>>().join(" ");
            if seen.insert(format!("{word}\n{phones}")) {
                words.entry(word).or_default().push(phones);
            }
        }
        words
    }

    fn empty(name: impl Display) -> Self {
        Self { name: name.to_string(), entries: Vec::new(), warnings: Vec::new() }
    }

    fn push(&mut self, line: usize, word: &str, phones: &[&str]) -> Result<(), FileError> {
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
        self.entries.push(Entry { word: word.into(), phones: phones.join(" ").into(), line });
        Ok(())
    }

    fn finish(self) -> Result<Self, FileError> {
        if self.entries.is_empty() {
            return Err(self.error("this lexicon has no entries", "write a word and its phones on each line"));
        }
        Ok(self)
    }

    pub(crate) fn error(&self, cause: impl Display, remedy: impl Display) -> FileError {
        FileError::new(Fault::Malformed, &self.name, cause, remedy)
    }
}
