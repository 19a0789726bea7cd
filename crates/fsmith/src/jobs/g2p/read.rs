//! How a dictionary's pronunciations divide into phones.

use base::{FileError, Split};
use g2p::{Lexicon, Model};

/// `lexicon` with its phones divided as `split` says. By default they are words, unless only characters suit `model`.
pub fn with_phones(lexicon: Lexicon, split: Option<Split>, model: Option<&Model>) -> Result<Lexicon, FileError> {
    let suits_characters = || model.is_some_and(|model| lexicon.needs_characters_for(model));
    if split.map_or_else(suits_characters, |split| split == Split::Chars) {
        lexicon.in_characters()
    } else {
        Ok(lexicon)
    }
}
