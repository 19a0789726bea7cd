//! Finding which letter gives which phones in each entry of a dictionary.

use std::fmt::{self, Display};

use g2p::{Alignment, Lexicon, Link, Settings, TrainError};
use serde::{Serialize, Serializer};

use crate::jobs::listing::Listing;

/// What [`align`] gives. It displays as a line for each entry: the word and then, between tabs, each letter with a
/// colon and its phones.
pub struct Aligned<'a> {
    lexicon: &'a Lexicon,
    alignment: Alignment,
}

/// One entry, letter by letter.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AlignedEntry<'a> {
    /// The word.
    pub word: &'a str,
    /// Each letter with its phones.
    pub letters: Vec<Link<'a>>,
}

/// Aligns every entry of `lexicon`. The [module](super) has an example.
pub fn align<'a>(lexicon: &'a Lexicon, settings: &Settings) -> Result<Aligned<'a>, TrainError> {
    Ok(Aligned { lexicon, alignment: Alignment::learn(lexicon, settings)? })
}

impl Aligned<'_> {
    /// The entries, in the order of the lexicon.
    pub fn entries(&self) -> impl Iterator<Item = AlignedEntry<'_>> {
        let entries = self.lexicon.entries().iter().zip(self.alignment.entries());
        entries.map(|(entry, letters)| AlignedEntry { word: entry.word(), letters })
    }
}

impl Serialize for Aligned<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([("entries", Listing(|| self.entries()))])
    }
}

impl Display for Aligned<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.entries().try_for_each(|AlignedEntry { word, letters }| {
            f.write_str(word)?;
            letters.iter().try_for_each(|Link { letter, phones, .. }| write!(f, "\t{letter}:{}", phones.join(" ")))?;
            writeln!(f)
        })
    }
}
