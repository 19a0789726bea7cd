//! The letters, the phones, and the graphones that join them.

use std::ops::Range;

use base::limits::Limit;
use base::{Alphabet, Symbol};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::hangul;

/// One letter with the phones, perhaps none, that it gives. It is a position in the [`Inventory`].
pub(crate) type Graphone = u16;

/// The n-gram model needs two more numbers of the same width.
pub(crate) const GRAPHONES: Limit =
    Limit::new(65_000, "distinct pairs of a letter and its phones", "check that spaces separate the phones");

/// A pronunciation in a model's own numbers.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Answer {
    pub phones: Vec<Symbol>,
    pub probability: f64,
}

/// An inventory as it is stored: for each letter, the strings of phones that it may give.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Parts {
    pub letters: Alphabet,
    pub phones: Alphabet,
    pub readings: Vec<Vec<Vec<u16>>>,
    /// Whether the lexicon's Hangul syllables were split. Since version 4.
    #[serde(default)]
    pub in_jamo: bool,
}

/// Every graphone of a model. Those of one letter are neighbours, and every letter has one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Parts", into = "Parts")]
pub(crate) struct Inventory {
    parts: Parts,
    graphones: Vec<(Symbol, Box<[Symbol]>)>,
    by_letter: Vec<Range<usize>>,
}

impl TryFrom<Parts> for Inventory {
    type Error = &'static str;

    fn try_from(parts: Parts) -> Result<Self, Self::Error> {
        if parts.letters.names().iter().any(|letter| letter.chars().count() != 1) {
            return Err("a letter is not one character");
        }
        if parts.phones.names().iter().any(|phone| phone.is_empty() || phone.contains(char::is_whitespace)) {
            return Err("a phone is empty or holds white space");
        }
        if parts.readings.len() != parts.letters.len() || parts.readings.iter().any(Vec::is_empty) {
            return Err("a letter has no reading");
        }
        if parts.readings.iter().flatten().flatten().any(|&phone| usize::from(phone) >= parts.phones.len()) {
            return Err("a reading has a phone that is not listed");
        }
        GRAPHONES.check(parts.readings.iter().map(Vec::len).sum()).map_err(|_| "there are too many readings")?;
        let (mut graphones, mut by_letter) = (Vec::new(), Vec::new());
        for (letter, readings) in parts.letters.symbols().zip(&parts.readings) {
            by_letter.push(graphones.len()..graphones.len() + readings.len());
            for reading in readings {
                graphones.push((letter, reading.iter().map(|&phone| Symbol::new(phone.into())).collect()));
            }
        }
        Ok(Self { parts, graphones, by_letter })
    }
}

impl From<Inventory> for Parts {
    fn from(inventory: Inventory) -> Self {
        inventory.parts
    }
}

impl Inventory {
    pub fn letters(&self) -> &Alphabet {
        &self.parts.letters
    }

    pub fn phones(&self) -> &Alphabet {
        &self.parts.phones
    }

    /// The number of graphones.
    pub fn len(&self) -> usize {
        self.graphones.len()
    }

    /// The graphones of `letter`.
    #[inline]
    pub fn choices(&self, letter: Symbol) -> Range<usize> {
        self.by_letter[letter.index()].clone()
    }

    #[inline]
    pub fn letter(&self, graphone: Graphone) -> Symbol {
        self.graphones[usize::from(graphone)].0
    }

    #[inline]
    pub fn sound(&self, graphone: Graphone) -> &[Symbol] {
        &self.graphones[usize::from(graphone)].1
    }

    /// Whether some reading of `letter` has a phone.
    pub fn can_sound(&self, letter: Symbol) -> bool {
        self.graphones[self.choices(letter)].iter().any(|(_, sound)| !sound.is_empty())
    }

    pub fn letter_name(&self, graphone: Graphone) -> &str {
        self.letters().name(self.letter(graphone))
    }

    pub fn phone_names(&self, phones: &[Symbol]) -> Vec<&str> {
        phones.iter().map(|&phone| self.phones().name(phone)).collect()
    }

    pub fn is_in_jamo(&self) -> bool {
        self.parts.in_jamo
    }

    /// A whole word's `phones` as its lexicon would write them.
    pub fn written(&self, phones: &[Symbol]) -> Vec<String> {
        let names = self.phone_names(phones);
        if self.is_in_jamo() { hangul::joined(&names) } else { names.into_iter().map(String::from).collect() }
    }

    /// Whether a lexicon's `phone` can be [`written`](Self::written).
    pub fn can_write(&self, phone: &str) -> bool {
        let is_known = |phone: &str| {
            self.phones().get(phone).is_some() || self.phones().names().iter().any(|own| own.nfd().eq(phone.nfd()))
        };
        if self.is_in_jamo() { hangul::split(phone).iter().all(|jamo| is_known(jamo)) } else { is_known(phone) }
    }

    /// The letters of `graphones`.
    pub fn spelling(&self, graphones: &[Graphone]) -> Vec<Symbol> {
        graphones.iter().map(|&graphone| self.letter(graphone)).collect()
    }

    /// The phones of `graphones` in a row.
    pub fn pronunciation(&self, graphones: &[Graphone]) -> Vec<Symbol> {
        graphones.iter().flat_map(|&graphone| self.sound(graphone)).copied().collect()
    }
}
