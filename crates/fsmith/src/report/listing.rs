//! Tables whose rows the script draws as they are needed. A row may hold a string, which a click then follows.

use base::{Alphabet, Symbol};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::Value;

/// With more symbols in its strings, a page would be slow to open.
const MOST_SYMBOLS: usize = 4_000_000;

/// The strings of a page, as numbers of names.
#[derive(Default, Serialize)]
pub struct Words {
    symbols: Vec<String>,
    words: Vec<Vec<usize>>,
    #[serde(skip)]
    numbers: FxHashMap<String, usize>,
    #[serde(skip)]
    length: usize,
}

impl Words {
    /// The string's number, or None if there is no room for it.
    pub fn add<'a>(&mut self, names: impl ExactSizeIterator<Item = &'a str>) -> Option<usize> {
        self.length = Some(self.length + names.len()).filter(|&length| length <= MOST_SYMBOLS)?;
        let number = |name: &str| {
            self.numbers.get(name).copied().unwrap_or_else(|| {
                self.numbers.insert(name.to_owned(), self.symbols.len());
                self.symbols.push(name.to_owned());
                self.symbols.len() - 1
            })
        };
        let word = names.map(number).collect();
        self.words.push(word);
        Some(self.words.len() - 1)
    }

    pub fn add_symbols(&mut self, alphabet: &Alphabet, word: &[Symbol]) -> Option<usize> {
        self.add(word.iter().map(|&symbol| alphabet.name(symbol)))
    }
}

#[derive(Default, Serialize)]
pub struct Listing {
    /// That of its section. A listing with none is shown only beside the picture.
    pub id: &'static str,
    pub heading: &'static str,
    pub note: String,
    /// The title of the column of strings, if it has one. It stands second.
    pub strings: &'static str,
    /// Whether a string matters only up to its marked step.
    pub is_cut: bool,
    /// The first names the row.
    pub columns: Vec<Column>,
    pub groups: Vec<Group>,
}

#[derive(Serialize)]
pub struct Column {
    title: String,
    /// If there are any, a cell is a place among these.
    names: Option<Vec<String>>,
}

impl Column {
    pub fn of_names(title: &str, names: &[String]) -> Self {
        Self { title: title.to_owned(), names: Some(names.to_vec()) }
    }
}

impl From<&str> for Column {
    fn from(title: &str) -> Self {
        Self { title: title.to_owned(), names: None }
    }
}

/// Rows, which may belong to an arc or to a state of the page's first machine.
#[derive(Default, Serialize)]
pub struct Group {
    pub arc: Option<usize>,
    pub state: Option<usize>,
    pub note: String,
    pub is_warning: bool,
    /// Its rows, with those for which there was no room.
    pub count: usize,
    pub rows: Vec<Row>,
}

impl Group {
    /// `rows` are the first of `count`.
    pub fn of(count: usize, rows: impl Iterator<Item = Row>) -> Self {
        Self { count, rows: rows.collect(), ..Self::default() }
    }
}

/// The number of a string, its marked step, and the other cells. Steps count from 1, and 0 marks none.
#[derive(Serialize)]
pub struct Row(pub Option<usize>, pub usize, pub Value);
