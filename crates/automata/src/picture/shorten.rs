//! Short forms of long symbols, which the legend spells out.
//!
//! A short form keeps the words that fewest other symbols have, since those tell it apart.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use base::{Alphabet, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_width::UnicodeWidthStr;

use super::notation::{as_class, is_character, legible};

/// With less room than this, a symbol gets a number and no words.
const FEWEST_COLUMNS: usize = 8;
/// Of a longer name, only the first words are candidates.
const MOST_WORDS: usize = 60;
/// A name that is only so much too long is not worth looking up.
const LEAST_SAVING: usize = 4;
/// A longer word is split at its capitals.
const LONGEST_WORD: usize = 16;

/// How the symbols of one alphabet are written.
pub struct Names<'a> {
    alphabet: &'a Alphabet,
    short: BTreeMap<Symbol, String>,
}

impl<'a> Names<'a> {
    pub fn whole(alphabet: &'a Alphabet) -> Self {
        Self { alphabet, short: BTreeMap::new() }
    }

    /// Shortens those of `used` that are well past `columns`. `letter` starts a name that is only a number.
    pub fn within(alphabet: &'a Alphabet, used: &BTreeSet<Symbol>, columns: usize, letter: char) -> Self {
        let mut holders: FxHashMap<&str, usize> = FxHashMap::default();
        for name in alphabet.names() {
            let own: FxHashSet<&str> = words(name).into_iter().map(|word| &name[word]).collect();
            own.into_iter().for_each(|word| *holders.entry(word).or_default() += 1);
        }
        let long = used
            .iter()
            .map(|&symbol| (symbol, alphabet.name(symbol)))
            .filter(|(_, name)| name.width() > columns + LEAST_SAVING);
        let stem = |name| if columns < FEWEST_COLUMNS { letter.into() } else { gist(name, columns, &holders) };
        let mut by_stem: BTreeMap<String, Vec<Symbol>> = BTreeMap::new();
        long.for_each(|(symbol, name)| by_stem.entry(stem(name)).or_default().push(symbol));

        let mut taken: FxHashSet<String> = alphabet.names().iter().cloned().collect();
        let mut short = BTreeMap::new();
        for (stem, symbols) in by_stem {
            let bare = (symbols.len() == 1 && columns >= FEWEST_COLUMNS).then(|| stem.clone());
            let forms = bare.into_iter().chain((1..).map(|number| format!("{stem}{number}")));
            short.extend(symbols.into_iter().zip(forms.filter(|form| taken.insert(form.clone()))));
        }
        Self { alphabet, short }
    }

    pub fn of(&self, symbol: Symbol) -> String {
        legible(self.short.get(&symbol).map_or(self.alphabet.name(symbol), String::as_str))
    }

    /// The symbols with commas between them, and the single characters as a class if that is shorter.
    pub fn listed(&self, symbols: &[Symbol]) -> String {
        let names = symbols.iter().map(|&symbol| self.alphabet.name(symbol));
        let class = as_class(names.filter(|name| is_character(name)));
        let rest = symbols.iter().filter(|&&symbol| class.is_none() || !is_character(self.alphabet.name(symbol)));
        class.iter().cloned().chain(rest.map(|&symbol| self.of(symbol))).collect::<Vec<_>>().join(", ")
    }

    /// Each short form with its whole name, in the order in which a reader would look for them.
    pub fn glossary(&self) -> Vec<[String; 2]> {
        let mut entries: Vec<_> = self.short.iter().collect();
        let letters = |short: &str| short.replace(|it: char| !it.is_alphabetic(), "").to_lowercase();
        entries.sort_by_cached_key(|&(_, short)| (letters(short), short.len(), short));
        entries.into_iter().map(|(&symbol, _)| [self.of(symbol), legible(self.alphabet.name(symbol))]).collect()
    }
}

/// Runs of letters and digits.
fn words(name: &str) -> Vec<Range<usize>> {
    let characters: Vec<(usize, char)> = name.char_indices().collect();
    let runs = characters.chunk_by(|a, b| a.1.is_alphanumeric() == b.1.is_alphanumeric());
    let words = runs.filter(|run| run[0].1.is_alphanumeric()).flat_map(|run| {
        run.chunk_by(move |a, b| run.len() <= LONGEST_WORD || a.1.is_uppercase() || !b.1.is_uppercase())
    });
    let range = |word: &[(usize, char)]| word[0].0..word.last().map_or(0, |(at, last)| at + last.len_utf8());
    words.take(MOST_WORDS).map(range).collect()
}

/// The rarest words of `name` that fit, with `…` for each gap.
fn gist(name: &str, columns: usize, holders: &FxHashMap<&str, usize>) -> String {
    let words = words(name);
    let text = |is_kept: &[bool]| {
        let numbers: Vec<usize> = (0..words.len()).collect();
        let piece = |run: &[usize]| match (run[0], run[run.len() - 1]) {
            (first, last) if is_kept[first] && last + 1 == words.len() => &name[words[first].start..],
            (first, last) if is_kept[first] => &name[words[first].start..words[last].end],
            _ => "…",
        };
        numbers.chunk_by(|&first, &second| is_kept[first] == is_kept[second]).map(piece).collect::<String>()
    };
    let mut by_rarity: Vec<usize> = (0..words.len()).collect();
    by_rarity.sort_by_key(|&word| holders[&name[words[word].clone()]]);
    let mut is_kept = vec![false; words.len()];
    for word in by_rarity {
        is_kept[word] = true;
        is_kept[word] = text(&is_kept).width() <= columns;
    }
    if is_kept.contains(&true) && is_kept.contains(&false) {
        return text(&is_kept);
    }
    let fits = |&end: &usize| name[..end].width() < columns;
    let end = name.char_indices().map(|(at, _)| at).take(4 * columns).take_while(fits).last().unwrap_or(0);
    format!("{}…", &name[..end])
}

#[test]
fn a_short_form_keeps_what_sets_its_symbol_apart() {
    let long = [
        "LINK|LINK_CONTROL|LENGTH_REPLY",
        "LINK|LINK_CONTROL|FEATURE_REPLY",
        "xxxxxxxxxxxxxxxxxxxa",
        "xxxxxxxxxxxxxxxxxxxb",
    ];
    let alphabet = Alphabet::new(long.iter().chain(&["o1"])).unwrap();
    let short = |columns| {
        let names = Names::within(&alphabet, &alphabet.symbols().collect(), columns, 'o');
        alphabet.symbols().map(|symbol| names.of(symbol)).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(short(14), "LINK…LENGTH… LINK…FEATURE… xxxxxxxxxxxxx…1 xxxxxxxxxxxxx…2 o1");
    assert_eq!(short(4), "o2 o3 o4 o5 o1");
}
