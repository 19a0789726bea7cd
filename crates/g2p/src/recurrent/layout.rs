//! All of a recurrent network but its weights, and words as it takes them.

use std::cmp::Reverse;
use std::ops::Range;

use base::Symbol;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::layer::GATES;
use crate::inventory::{Graphone, Inventory};
use crate::network::{Matrix, Term, sounds_by_letter};
use crate::ragged::Ragged;

/// The letters on each side that a letter's embedding includes.
const REACH: usize = 1;
const PART_FACTOR: f32 = 0.5;

/// What sounds may have in common.
#[derive(PartialEq, Eq, Hash)]
enum Part {
    Length(usize),
    Phone(Symbol),
    /// A phone with its place among several.
    Placed(usize, Symbol),
    /// Of a phone's decomposed name: a tone, a stress digit, or one jamo of a Hangul syllable.
    Character(char),
}

impl Part {
    fn all_of(sound: &[Symbol], inventory: &Inventory) -> impl Iterator<Item = Self> {
        let of_phone = move |(place, &phone): (usize, &Symbol)| {
            let placed = (sound.len() > 1).then_some(Self::Placed(place, phone));
            inventory.phones().name(phone).nfd().map(Self::Character).chain([Self::Phone(phone)]).chain(placed)
        };
        sound.iter().enumerate().flat_map(of_phone).chain([Self::Length(sound.len())])
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub units: usize,
    pub layers: usize,
    /// For each letter, the sound of each of its readings.
    pub choices: Ragged<u32>,
    /// A sound's row of weights is the sum of those of its parts, so that rare sounds learn from common ones.
    pub parts: Ragged<Term>,
    part_rows: usize,
}

/// Words side by side, the longest first. A row is one letter, and the rows of one position are neighbours.
#[derive(Debug, Default)]
pub(crate) struct Words {
    /// The rows of each position.
    pub steps: Vec<Range<usize>>,
    pub letters: Vec<Symbol>,
    /// The place of each row's reading among its letter's.
    pub targets: Vec<usize>,
    /// The embeddings that the first layer sees.
    pub spelling: Ragged<Term>,
    /// The embeddings of the reading before, which only the last layer sees.
    pub history: Ragged<Term>,
}

impl Layout {
    pub fn new(inventory: &Inventory, units: usize, layers: usize) -> Self {
        let (choices, _) = sounds_by_letter(inventory);
        let (mut parts, mut rows) = (Ragged::default(), FxHashMap::default());
        for (graphone, &sound) in choices.items().iter().enumerate() {
            if sound as usize == parts.len() {
                parts.push(Part::all_of(inventory.sound(graphone as Graphone), inventory).map(|part| {
                    let next = rows.len() as u32;
                    (*rows.entry(part).or_insert(next), PART_FACTOR)
                }));
            }
        }
        Self { units, layers, choices, parts, part_rows: rows.len() }
    }

    /// The shapes of the embeddings, of all layers' gates, and of the parts of the outputs.
    pub fn shapes(&self) -> [[usize; 2]; 3] {
        let embeddings = self.part_rows + (2 * REACH + 1) * (self.choices.len() + 1);
        [
            [embeddings, self.units],
            [self.gate_rows(self.layers).start, GATES * self.units],
            [self.part_rows, self.units],
        ]
    }

    /// The weights of one network.
    #[cfg(feature = "training")]
    pub fn weights(&self) -> usize {
        self.shapes().iter().map(|[rows, columns]| rows * columns).sum()
    }

    /// A layer has a row for each input, then one for each of its own outputs, and then its biases.
    pub fn gate_rows(&self, layer: usize) -> Range<usize> {
        layer * (2 * self.units + 1)..(layer + 1) * (2 * self.units + 1)
    }

    /// The last layer runs with the words, the one below against them, and so on in turn.
    pub fn runs_against(&self, layer: usize) -> bool {
        (self.layers - layer).is_multiple_of(2)
    }

    /// Sets `outputs` to a row for each sound.
    pub fn sum_parts(&self, parts: &Matrix, outputs: &mut Matrix) {
        outputs.values_mut().fill(0.0);
        parts.add_product(&self.parts, outputs.values_mut());
    }

    /// Words of one length keep their order. If `is_mirrored`, each is read from its end.
    pub fn words(&self, mut words: Vec<&[Graphone]>, is_mirrored: bool, inventory: &Inventory) -> Words {
        words.sort_by_key(|word| Reverse(word.len()));
        let mut packed = Words::default();
        for position in 0..words.first().map_or(0, |longest| longest.len()) {
            let first = packed.targets.len();
            for word in words.iter().take_while(|word| word.len() > position) {
                let at = |place: usize| {
                    (place < word.len()).then(|| word[if is_mirrored { word.len() - 1 - place } else { place }])
                };
                let Some(graphone) = at(position) else { continue };
                let letter = inventory.letter(graphone);
                packed.letters.push(letter);
                packed.targets.push(usize::from(graphone) - inventory.choices(letter).start);
                packed.spelling.push((0..=2 * REACH).map(|cell| {
                    let seen = at((position + cell).wrapping_sub(REACH));
                    let code = seen.map_or(0, |graphone| 1 + inventory.letter(graphone).index());
                    ((self.part_rows + cell * (self.choices.len() + 1) + code) as u32, 1.0)
                }));
                let before = at(position.wrapping_sub(1)).map(|graphone| self.choices.items()[usize::from(graphone)]);
                packed.history.push(before.into_iter().flat_map(|sound| self.parts.row(sound as usize)).copied());
            }
            packed.steps.push(first..packed.targets.len());
        }
        packed
    }
}

impl Words {
    /// The rows of each step in the order of work, with the rows that hold the states from which they go on. A word
    /// that has no row among those starts from zero.
    pub fn order(&self, is_against: bool) -> impl DoubleEndedIterator<Item = [Range<usize>; 2]> {
        let step = move |done: usize| self.steps[if is_against { self.steps.len() - 1 - done } else { done }].clone();
        (0..self.steps.len()).map(move |done| {
            let (rows, before) = (step(done), done.checked_sub(1).map_or(0..0, step));
            let going_on = before.start..before.start + before.len().min(rows.len());
            [rows, going_on]
        })
    }
}
