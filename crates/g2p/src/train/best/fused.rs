//! A batch's forward and backward passes in one, for backends whose tensors lie in main memory.
//!
//! Inputs are one-hot, most units are at rest, and most readings have no chance. Tensor operations multiply all those
//! zeros, and this code skips them. [`Layers::gradients`](super::module::Layers::gradients) is its reference.

use std::ops::Range;

use super::batch::{Batch, Example};
use crate::network::{Architecture, Matrix, Term};
use crate::ragged::Ragged;

/// Examples go through each layer this many at a time, so that their activations and one matrix fit the cache.
const SHARD: usize = 256;
/// A reading whose probability is this close to its target adds nothing to the gradient.
const NEGLIGIBLE: f32 = 1e-4;
/// Among more readings than this, small errors are so many that ten times as much is neglected.
const MANY_READINGS: usize = 256;

/// The buffers of the two passes.
#[derive(Debug)]
pub(super) struct Fused {
    /// The first layer's sums, and later their derivatives.
    first: Matrix,
    /// The second layer's outputs, and later the derivatives of its sums.
    second: Matrix,
    /// The first layer's units that fire.
    firing: Ragged<Term>,
    /// The derivatives of the scores, and where each example's lie among them.
    surprises: Ragged<Term>,
    places: [usize; SHARD],
    transposed: Ragged<Term>,
    terms: Vec<Term>,
}

impl Fused {
    pub fn new(architecture: &Architecture) -> Self {
        let [first, second] = architecture.layers.map(|units| Matrix::zeros([SHARD, units]));
        let [firing, surprises, transposed] = Default::default();
        Self { first, second, firing, surprises, places: [0; SHARD], transposed, terms: Vec::new() }
    }

    /// Adds the gradient of the batch's weighted cross-entropy to `gradients`. Returns each target's probability.
    pub fn run(
        &mut self,
        architecture: &Architecture,
        weights: &[Matrix; 3],
        batch: &Batch,
        gradients: &mut [Matrix; 3],
    ) -> Vec<f32> {
        let mut hits = vec![0.0; batch.examples.len()];
        for start in (0..hits.len()).step_by(SHARD) {
            let shard = start..hits.len().min(start + SHARD);
            self.forward(weights, batch, shard.clone());
            self.compare(architecture, &weights[2], &batch.examples[shard.clone()], &mut hits[shard.clone()]);
            self.backward(weights, batch, shard, gradients);
        }
        hits
    }

    fn forward(&mut self, [embeddings, hidden, _]: &[Matrix; 3], batch: &Batch, shard: Range<usize>) {
        let masks = |layer: usize, example: usize| batch.masks[layer].row(example).iter().copied();
        self.firing.clear();
        for example in shard.clone() {
            self.first.row_mut(0).fill(0.0);
            embeddings.add_rows(batch.features.row(example), self.first.row_mut(0));
            self.firing.push_with(|firing| self.first.positive_terms(0, masks(0, example), batch.scale(), firing));
        }
        for (row, example) in shard.enumerate() {
            self.second.row_mut(row).fill(0.0);
            hidden.add_rows(self.firing.row(row), self.second.row_mut(row));
            self.terms.clear();
            self.second.positive_terms(row, masks(1, example), batch.scale(), &mut self.terms);
            self.second.set_row(row, &self.terms);
        }
    }

    fn compare(&mut self, architecture: &Architecture, outputs: &Matrix, examples: &[Example], hits: &mut [f32]) {
        let letters: Vec<_> = examples.iter().map(|example| example.letter).collect();
        self.surprises.clear();
        outputs.each_softmax(&architecture.choices, &letters, self.second.values(), |row, chances| {
            let Example { letter, target, weight } = examples[row];
            let choices = architecture.choices.row(letter.index());
            let negligible = if choices.len() > MANY_READINGS { 10.0 * NEGLIGIBLE } else { NEGLIGIBLE };
            hits[row] = chances[target];
            chances[target] -= 1.0;
            self.places[row] = self.surprises.len();
            self.surprises.push_with(|terms| {
                chances.each_beyond(negligible, |at| terms.push((choices[at], chances[at] * weight)));
            });
        });
    }

    fn backward(&mut self, weights: &[Matrix; 3], batch: &Batch, shard: Range<usize>, gradients: &mut [Matrix; 3]) {
        let [embeddings, hidden, outputs] = weights;
        let surprises = |row: usize| self.surprises.row(self.places[row]);
        let surprised: Vec<usize> = (0..shard.len()).filter(|&row| !surprises(row).is_empty()).collect();
        let rows = || surprised.iter().copied();
        let scale = batch.scale();

        self.transposed.set_to_transpose(rows().map(|row| (row, surprises(row))), outputs.shape()[0]);
        self.second.add_product(&self.transposed, gradients[2].values_mut());

        let mut derivatives = vec![0.0; hidden.shape()[1]];
        for row in rows() {
            derivatives.fill(0.0);
            outputs.add_rows(surprises(row), &mut derivatives);
            for (unit, &derivative) in self.second.row_mut(row).iter_mut().zip(&derivatives) {
                *unit = if *unit > 0.0 { derivative * scale } else { 0.0 };
            }
            self.terms.clear();
            self.terms.extend_from_slice(self.firing.row(row));
            hidden.dot_rows(self.second.row(row), &mut self.terms);
            self.terms.iter_mut().for_each(|(_, derivative)| *derivative *= scale);
            self.first.set_row(row, &self.terms);
        }
        self.transposed.set_to_transpose(rows().map(|row| (row, self.firing.row(row))), hidden.shape()[0]);
        self.second.add_product(&self.transposed, gradients[1].values_mut());

        let features = rows().map(|row| (row, batch.features.row(shard.start + row)));
        self.transposed.set_to_transpose(features, embeddings.shape()[0]);
        self.first.add_product(&self.transposed, gradients[0].values_mut());
    }
}

impl Matrix {
    /// Makes one row zero, but for the columns that `terms` give.
    fn set_row(&mut self, row: usize, terms: &[Term]) {
        let row = self.row_mut(row);
        row.fill(0.0);
        for &(column, value) in terms {
            row[column as usize] = value;
        }
    }
}
