//! The window network, which gives each reading of a letter a probability.
//!
//! It sums embeddings of what it [sees](features), passes them through two rectified layers, and takes a softmax over
//! only the readings that the letter ever has. Readings with the same phones share an output row, whatever their
//! letter. There are no biases: the embedding of the letter itself is always present, and serves as one.

mod features;
mod matrix;

use std::iter::repeat;

use base::Symbol;
use morphism::Width;
use rustc_hash::FxHashMap;

use features::Features;
pub(crate) use features::History;
pub(crate) use matrix::{Matrix, PANEL, Term};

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

impl Architecture {
    pub fn new(inventory: &Inventory, window: Width, layers: [usize; 2]) -> Self {
        let (mut choices, mut rows) = (Ragged::default(), FxHashMap::default());
        for letter in inventory.letters().symbols() {
            choices.push(inventory.choices(letter).map(|graphone| {
                let next = rows.len() as u32;
                *rows.entry(inventory.sound(graphone as Graphone)).or_insert(next)
            }));
        }
        Self { features: Features::new(inventory, window), choices, outputs: rows.len(), layers }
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
}

/// What one thread needs to run a network.
#[derive(Debug)]
pub(crate) struct Activations {
    spelling: Matrix,
    first: Matrix,
    second: Matrix,
    terms: Vec<Term>,
}

impl Network {
    /// `weights` must have the architecture's shapes.
    pub fn new(architecture: Architecture, weights: [Matrix; 3]) -> Result<Self, &'static str> {
        debug_assert_eq!(weights.each_ref().map(Matrix::shape), architecture.shapes());
        if !weights.iter().flat_map(Matrix::values).all(|weight| weight.abs() <= LARGEST_WEIGHT) {
            return Err("a weight of the network is huge, or not a number");
        }
        Ok(Self { architecture, weights })
    }

    pub fn activations(&self) -> Activations {
        let [first, second] = self.architecture.layers.map(|units| Matrix::zeros([1, units]));
        Activations { spelling: first.clone(), first, second, terms: Vec::new() }
    }

    /// Sums the embeddings that all histories share at `position`.
    pub fn look_at(&self, word: &[Symbol], position: usize, activations: &mut Activations) {
        let Activations { spelling, terms, .. } = activations;
        terms.clear();
        self.architecture.features.of_spelling(word, position, terms);
        spelling.values_mut().fill(0.0);
        self.weights[0].add_rows(terms, spelling.values_mut());
    }

    /// Sets `costs` to the negative log probability of each reading of `letter`, the one last looked at.
    pub fn costs(&self, letter: Symbol, history: &History, activations: &mut Activations, costs: &mut [f32]) {
        let Activations { spelling, first, second, terms } = activations;
        let [embeddings, hidden, outputs] = &self.weights;
        terms.clear();
        self.architecture.features.of_history(history, terms);
        first.values_mut().copy_from_slice(spelling.values());
        embeddings.add_rows(terms, first.values_mut());

        terms.clear();
        first.positive_terms(0, repeat(u64::MAX), 1.0, terms);
        second.values_mut().fill(0.0);
        hidden.add_rows(terms, second.values_mut());
        second.values_mut().iter_mut().for_each(|unit| *unit = unit.max(0.0));

        let choices = self.architecture.choices.row(letter.index());
        let log_total = softmax(outputs, choices, second.values(), terms, costs);
        for (cost, &(_, score)) in costs.iter_mut().zip(&*terms) {
            *cost = log_total - score;
        }
    }
}

/// Fills `scores` and `probabilities` for the output rows in `choices`. Returns the log of the softmax's denominator.
pub(crate) fn softmax(
    outputs: &Matrix,
    choices: &[u32],
    units: &[f32],
    scores: &mut Vec<Term>,
    probabilities: &mut [f32],
) -> f32 {
    scores.clear();
    scores.extend(choices.iter().map(|&row| (row, 0.0)));
    outputs.dot_rows(units, scores);
    let highest = scores.iter().fold(f32::MIN, |highest, &(_, score)| highest.max(score));
    for (probability, &(_, score)) in probabilities.iter_mut().zip(&*scores) {
        // The floor keeps the probabilities clear of slow subnormal numbers.
        *probability = (score - highest).max(-40.0);
    }
    neural::simd::exp_in_place(probabilities);
    let total: f32 = probabilities.iter().sum();
    probabilities.iter_mut().for_each(|probability| *probability /= total);
    highest + total.ln()
}
