//! The window network, which gives each reading of a letter a probability.
//!
//! It sums embeddings of what it [sees](features), passes them through two rectified layers, and takes a softmax over
//! only the readings that the letter ever has. Readings with the same phones share an output row, whatever their
//! letter. There are no biases: the embedding of the letter itself is always present, and serves as one.

mod features;
mod matrix;
mod packed;
mod scores;

use base::Symbol;
use morphism::Width;
use rustc_hash::FxHashMap;

use features::Features;
pub(crate) use features::History;
pub(crate) use matrix::{Matrix, PANEL, Term};
use packed::Packed;
use scores::Scores;

use crate::inventory::{Graphone, Inventory};
use crate::ragged::Ragged;

/// The names of the weight matrices, from input to output.
pub(crate) const LAYERS: [&str; 3] = ["embeddings", "hidden", "outputs"];
/// With no weight beyond this, no sum overflows.
const LARGEST_WEIGHT: f32 = 1e4;

/// All of a network but its weights.
#[derive(Clone, Debug)]
pub(crate) struct Architecture {
    pub features: Features,
    /// For each letter, the output row of each of its readings.
    pub choices: Ragged<u32>,
    pub outputs: usize,
    pub layers: [usize; 2],
}

/// Numbers the distinct sounds as they occur. Returns those of each letter's readings, and how many there are.
pub(crate) fn sounds_by_letter(inventory: &Inventory) -> (Ragged<u32>, usize) {
    let (mut choices, mut numbers) = (Ragged::default(), FxHashMap::default());
    for letter in inventory.letters().symbols() {
        choices.push(inventory.choices(letter).map(|graphone| {
            let next = numbers.len() as u32;
            *numbers.entry(inventory.sound(graphone as Graphone)).or_insert(next)
        }));
    }
    (choices, numbers.len())
}

pub(crate) fn check_weights(weights: &[Matrix]) -> Result<(), &'static str> {
    let are_tame = weights.iter().flat_map(Matrix::values).all(|weight| weight.abs() <= LARGEST_WEIGHT);
    if are_tame { Ok(()) } else { Err("a weight of the network is huge, or not a number") }
}

impl Architecture {
    pub fn new(inventory: &Inventory, window: Width, layers: [usize; 2]) -> Self {
        let (choices, outputs) = sounds_by_letter(inventory);
        Self { features: Features::new(inventory, window), choices, outputs, layers }
    }

    pub fn window(&self) -> Width {
        self.features.window
    }

    /// The shape of each of the [`LAYERS`].
    pub fn shapes(&self) -> [[usize; 2]; 3] {
        let [first, second] = self.layers;
        [[self.features.len(), first], [first, second], [self.outputs, second]]
    }
}

/// A trained network. It needs no Burn backend.
#[derive(Clone, Debug)]
pub(crate) struct Network {
    pub architecture: Architecture,
    pub weights: [Matrix; 3],
    /// The first two of those, as they are run.
    packed: [Packed; 2],
}

/// What one thread needs to run a network.
#[derive(Debug)]
pub(crate) struct Activations {
    spelling: Matrix,
    first: Matrix,
    second: Matrix,
    terms: Vec<Term>,
    firing: Vec<u32>,
    scores: [Scores; 1],
}

impl Network {
    /// `weights` must have the architecture's shapes.
    pub fn new(architecture: Architecture, weights: [Matrix; 3]) -> Result<Self, &'static str> {
        debug_assert_eq!(weights.each_ref().map(Matrix::shape), architecture.shapes());
        check_weights(&weights)?;
        Ok(Self { packed: [&weights[0], &weights[1]].map(Packed::of), architecture, weights })
    }

    pub fn activations(&self) -> Activations {
        let [first, second] = self.architecture.layers.map(|units| Matrix::zeros([1, units]));
        let (terms, firing) = (Vec::new(), vec![0; self.architecture.layers[0]]);
        Activations { spelling: first.clone(), first, second, terms, firing, scores: Default::default() }
    }

    /// Sums the embeddings that all histories share at `position`.
    pub fn look_at(&self, word: &[Symbol], position: usize, activations: &mut Activations) {
        let Activations { spelling, terms, .. } = activations;
        terms.clear();
        self.architecture.features.of_spelling(word, position, terms);
        self.packed[0].sum_rows(terms, None, spelling.values_mut());
    }

    /// Sets `costs` to the negative log probability of each of some readings of the letter last looked at, given that
    /// it has one of them. They are named by their output `rows`.
    pub fn costs(&self, rows: &[u32], history: &History, activations: &mut Activations, costs: &mut [f32]) {
        let Activations { spelling, first, second, terms, firing, scores } = activations;
        let ([embeddings, hidden], outputs) = (&self.packed, &self.weights[2]);
        terms.clear();
        self.architecture.features.of_history(history, terms);
        embeddings.sum_rows(terms, Some(spelling.values()), first.values_mut());
        hidden.rectified_layer(first.values(), firing, second.values_mut());

        outputs.score_together(rows, [second.values()], scores);
        costs.copy_from_slice(&scores[0]);
        let log_total = scores[0].soften();
        costs.iter_mut().for_each(|cost| *cost = log_total - *cost);
    }
}
