//! Sliding windows, which turn a scanner transducer into a morphism (Jansche, section 2.1).
//!
//! Padding is `None`, so no user's symbol can be taken for it. Windows have a table of their own, since they can
//! outnumber the names that an [`Alphabet`](base::Alphabet) holds.

use std::fmt;
use std::iter::repeat_n;
use std::str::FromStr;

use base::{SettingError, Symbol};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// One place of a window: a symbol, or `None` for the padding beyond either end of the string.
pub type Cell = Option<Symbol>;

/// How many symbols a rule sees: an odd number, with the symbol being rewritten in the middle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "usize", into = "usize")]
pub struct Width(usize);

impl Width {
    /// No context: a plain morphism.
    pub const ONE: Self = Self(1);
    const WIDEST: usize = 31;
    const ALLOWED: &str = "an odd number from 1 to 31";

    /// A width of `cells`, which must be odd and at most 31.
    pub fn new(cells: usize) -> Result<Self, SettingError> {
        SettingError::require(cells % 2 == 1 && cells <= Self::WIDEST, "window", cells, Self::ALLOWED)?;
        Ok(Self(cells))
    }

    /// The number of cells in a window.
    pub const fn cells(self) -> usize {
        self.0
    }

    /// The number of cells on each side of the middle one, which is also the middle one's index.
    pub const fn reach(self) -> usize {
        self.0 / 2
    }

    /// `input` with padding at both ends. `padded.windows(width.cells())` then gives one window for each symbol.
    pub fn pad(self, input: &[Symbol]) -> Vec<Cell> {
        let padding = repeat_n(None, self.reach());
        padding.clone().chain(input.iter().copied().map(Some)).chain(padding).collect()
    }

    /// About how many steps of a [`Meter`](base::Meter) it takes to hash a window and find it in a table.
    pub(crate) const fn lookup_steps(self) -> usize {
        2 * self.0
    }

    /// Whether some string has this window: a symbol in the middle, and padding only at the ends.
    pub(crate) fn admits(self, window: &[Cell]) -> bool {
        window.len() == self.0
            && window[self.reach()].is_some()
            && window.iter().skip_while(|cell| cell.is_none()).skip_while(|cell| cell.is_some()).all(Option::is_none)
    }
}

impl Default for Width {
    fn default() -> Self {
        Self::ONE
    }
}

impl fmt::Display for Width {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl TryFrom<usize> for Width {
    type Error = SettingError;

    fn try_from(cells: usize) -> Result<Self, SettingError> {
        Self::new(cells)
    }
}

impl From<Width> for usize {
    fn from(width: Width) -> Self {
        width.0
    }
}

impl FromStr for Width {
    type Err = SettingError;

    fn from_str(text: &str) -> Result<Self, SettingError> {
        let cells = text.parse();
        SettingError::require(cells.is_ok(), "window", text, Self::ALLOWED)?;
        Self::new(cells.unwrap_or_default())
    }
}

/// Distinct windows of one width, numbered in the order first seen.
#[derive(Clone, Debug)]
pub(crate) struct WindowTable {
    width: Width,
    cells: Vec<Cell>,
    numbers: FxHashMap<Box<[Cell]>, u32>,
}

impl WindowTable {
    pub fn new(width: Width) -> Self {
        Self { width, cells: Vec::new(), numbers: FxHashMap::default() }
    }

    pub fn width(&self) -> Width {
        self.width
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    pub fn number(&self, window: &[Cell]) -> Option<usize> {
        self.numbers.get(window).map(|&number| number as usize)
    }

    /// The number of `window`, which is added if it is new.
    pub fn intern(&mut self, window: &[Cell]) -> usize {
        self.number(window).unwrap_or_else(|| {
            let number = self.len();
            self.cells.extend_from_slice(window);
            self.numbers.insert(window.into(), number as u32);
            number
        })
    }

    pub fn window(&self, number: usize) -> &[Cell] {
        &self.cells[number * self.width.cells()..][..self.width.cells()]
    }
}
