//! Symbols as small numbers, and the table of their names.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::limits::{self, LimitError};

/// A symbol's position in its [`Alphabet`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(u16);

impl Symbol {
    /// The symbol at `index`, which must be below [`limits::ALPHABET`].
    #[inline]
    pub const fn new(index: usize) -> Self {
        debug_assert!(index <= u16::MAX as usize);
        Self(index as u16)
    }

    /// The position, for indexing tables.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// Why a list of names is not an alphabet.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AlphabetError {
    /// A name occurs twice.
    #[error("the symbol {0:?} is listed twice")]
    Repeated(String),
    /// There are too many names.
    #[error(transparent)]
    Limit(#[from] LimitError),
}

/// Distinct symbol names in a fixed order. Stored as a list of strings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub struct Alphabet {
    names: Vec<String>,
    symbols: FxHashMap<String, Symbol>,
}

impl Alphabet {
    /// An alphabet of exactly these names, in this order.
    pub fn new<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> Result<Self, AlphabetError> {
        let mut alphabet = Self::default();
        for (position, name) in names.into_iter().enumerate() {
            if alphabet.intern(name.as_ref())?.index() != position {
                return Err(AlphabetError::Repeated(name.as_ref().to_owned()));
            }
        }
        Ok(alphabet)
    }

    /// The alphabet `0`, `1`.
    pub fn binary() -> Self {
        Self::of_distinct(vec!["0".to_owned(), "1".to_owned()])
    }

    fn of_distinct(names: Vec<String>) -> Self {
        let symbols = names.iter().cloned().zip((0..).map(Symbol::new)).collect();
        Self { names, symbols }
    }

    /// The symbol called `name`, which is added if it is new.
    pub fn intern(&mut self, name: &str) -> Result<Symbol, LimitError> {
        if let Some(symbol) = self.get(name) {
            return Ok(symbol);
        }
        limits::ALPHABET.check(self.len() + 1)?;
        let symbol = Symbol::new(self.len());
        self.names.push(name.to_owned());
        self.symbols.insert(name.to_owned(), symbol);
        Ok(symbol)
    }

    /// The symbol called `name`, if there is one.
    #[inline]
    pub fn get(&self, name: &str) -> Option<Symbol> {
        self.symbols.get(name).copied()
    }

    /// The name of one of this alphabet's symbols.
    #[inline]
    pub fn name(&self, symbol: Symbol) -> &str {
        &self.names[symbol.index()]
    }

    /// All names, in order.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// All symbols, in order.
    pub fn symbols(&self) -> impl ExactSizeIterator<Item = Symbol> + DoubleEndedIterator + Clone + use<> {
        (0..self.len()).map(Symbol::new)
    }

    /// The number of symbols.
    #[inline]
    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// Whether there are no symbols.
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// The same names in an order that no file's row order affects: whole numbers by value, then the rest by code point.
    pub fn sorted(&self) -> Self {
        let mut names = self.names.clone();
        names.sort_by_cached_key(|name| (name.parse::<u64>().unwrap_or(u64::MAX), name.clone()));
        Self::of_distinct(names)
    }

    /// The names of both alphabets, sorted.
    pub fn union(&self, other: &Self) -> Result<Self, LimitError> {
        let mut both = self.clone();
        for name in other.names() {
            both.intern(name)?;
        }
        Ok(both.sorted())
    }

    /// For each of these symbols, the one with the same name in `other`.
    pub fn translation_to(&self, other: &Self) -> Vec<Option<Symbol>> {
        self.names.iter().map(|name| other.get(name)).collect()
    }
}

impl TryFrom<Vec<String>> for Alphabet {
    type Error = AlphabetError;

    fn try_from(names: Vec<String>) -> Result<Self, AlphabetError> {
        Self::new(names)
    }
}

impl From<Alphabet> for Vec<String> {
    fn from(alphabet: Alphabet) -> Self {
        alphabet.names
    }
}
