//! A recurrent network's forward and backward passes, for backends whose tensors lie in main memory.
//!
//! A step of a layer is a few dozen rows, on which tensor operations would spend most of their time allocating.
//! [`gradients`](super::module::gradients) is the reference.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

use super::trainer::Batch;
use crate::network::{Matrix, Term};
use crate::ragged::Ragged;
use crate::recurrent::{GATES, Layer, Layout, Strips, Trace, Words, add, span};

/// A reading whose probability is this close to its target adds nothing to the gradient.
const NEGLIGIBLE: f32 = 1e-4;

/// The buffers of the two passes.
pub(super) struct Fused {
    layer: Layer,
    traces: Vec<Trace>,
    /// What dropout left of the letters' vectors, for each layer and for the softmax.
    inputs: Vec<Vec<f32>>,
    /// The letters' vectors, and later their derivatives.
    vectors: Vec<f32>,
    /// A row for each sound, and later its derivatives.
    outputs: Matrix,
    transposed: Ragged<Term>,
    backward: Backward,
}

/// The buffers of one layer's backward pass.
#[derive(Default)]
struct Backward {
    /// The derivatives of the layer's outputs, and in the end those of its inputs.
    slopes: Vec<f32>,
    /// The derivatives of the cells of one step.
    cells: Vec<f32>,
    /// All that the gates saw, with a column for each letter.
    seen: Vec<f32>,
    strips: Strips,
}

impl Fused {
    pub fn new(layout: &Layout) -> Self {
        Self {
            layer: Layer::default(),
            traces: vec![Trace::default(); layout.layers],
            inputs: vec![Vec::new(); layout.layers + 1],
            vectors: Vec::new(),
            outputs: Matrix::zeros([layout.parts.len(), layout.units]),
            transposed: Ragged::default(),
            backward: Backward::default(),
        }
    }

    /// Adds the gradient of the batch's weighted cross-entropy to `gradients`.
    pub fn run(&mut self, layout: &Layout, weights: &[Matrix; 3], batch: &Batch, gradients: &mut [Matrix; 3]) {
        let Batch { words, masks, .. } = batch;
        self.forward(layout, weights, batch);
        self.compare(layout, &weights[2], batch, &mut gradients[2]);
        for layer in (0..layout.layers).rev() {
            let rows = span(&layout.gate_rows(layer), GATES * layout.units);
            let (weights, gradient) = (&weights[1].values()[rows.clone()], &mut gradients[1].values_mut()[rows]);
            let (trace, is_against) = (&mut self.traces[layer], layout.runs_against(layer));
            self.backward.slopes.clone_from(&self.vectors);
            self.backward.through_time(weights, words, is_against, trace);
            self.backward.add_gradient(&self.inputs[layer], words, is_against, trace, gradient);
            self.backward.through_inputs(weights, words, trace);
            multiply(&masks[layer], &mut self.backward.slopes);
            add(&self.backward.slopes, &mut self.vectors);
            if layer + 1 == layout.layers {
                scatter(&words.history, &self.vectors, &mut gradients[0]);
            }
        }
        scatter(&words.spelling, &self.vectors, &mut gradients[0]);
    }

    fn forward(&mut self, layout: &Layout, [embeddings, gates, _]: &[Matrix; 3], Batch { words, masks, .. }: &Batch) {
        self.vectors.clear();
        self.vectors.resize(words.targets.len() * layout.units, 0.0);
        embeddings.add_product(&words.spelling, &mut self.vectors);
        for (layer, (inputs, mask)) in self.inputs.iter_mut().zip(masks).enumerate() {
            if layer + 1 == layout.layers {
                embeddings.add_product(&words.history, &mut self.vectors);
            }
            inputs.clone_from(&self.vectors);
            multiply(mask, inputs);
            if let Some(trace) = self.traces.get_mut(layer) {
                self.layer.set(gates.rows(layout.gate_rows(layer)), layout.units);
                self.layer.run(inputs, words, layout.runs_against(layer), trace);
                add(&trace.outputs, &mut self.vectors);
            }
        }
    }

    /// Finds the derivatives of the last vectors, and adds those of the sounds' `parts` to `gradient`.
    fn compare(&mut self, layout: &Layout, parts: &Matrix, batch: &Batch, gradient: &mut Matrix) {
        let (words, units, last) = (&batch.words, layout.units, &self.inputs[layout.layers]);
        let (mut surprises, mut rows) = (Ragged::default(), Vec::new());
        layout.sum_parts(parts, &mut self.outputs);
        self.vectors.fill(0.0);
        self.outputs.each_softmax(&layout.choices, &words.letters, last, |row, chances| {
            let choices = layout.choices.row(words.letters[row].index());
            chances[words.targets[row]] -= 1.0;
            surprises.push_with(|terms| {
                chances.each_beyond(NEGLIGIBLE, |at| terms.push((choices[at], chances[at] * batch.weight)));
            });
            self.outputs.add_rows(surprises.row(rows.len()), &mut self.vectors[row * units..][..units]);
            rows.push(row);
        });
        multiply(&batch.masks[layout.layers], &mut self.vectors);

        self.transposed.set_to_transpose(rows.iter().copied().zip(surprises.rows()), layout.parts.len());
        self.outputs.values_mut().fill(0.0);
        Matrix::new([rows.len(), units], last).add_product(&self.transposed, self.outputs.values_mut());
        self.transposed.set_to_transpose(layout.parts.rows().enumerate(), gradient.shape()[0]);
        self.outputs.add_product(&self.transposed, gradient.values_mut());
    }
}

impl Backward {
    /// Turns the gates of `trace` into the derivatives of their sums.
    fn through_time(&mut self, weights: &[f32], words: &Words, is_against: bool, trace: &mut Trace) {
        let units = trace.cells.len() / words.targets.len();
        self.strips.set_transposed(&weights[span(&(units..2 * units), GATES * units)], GATES * units);
        self.cells.clear();
        for [rows, before] in words.order(is_against).rev() {
            let gates = &mut trace.gates[span(&rows, GATES * units)];
            let (cells, slopes) = (&trace.cells[span(&rows, units)], &self.slopes[span(&rows, units)]);
            self.cells.resize(cells.len(), 0.0);
            dispatch!(Level::new(), simd => step_back(simd, units, gates, cells, slopes, &mut self.cells));
            self.strips.add_product(&gates[..before.len() * GATES * units], &mut self.slopes[span(&before, units)]);
        }
    }

    fn add_gradient(&mut self, inputs: &[f32], words: &Words, is_against: bool, trace: &Trace, gradient: &mut [f32]) {
        let letters = words.targets.len();
        let units = inputs.len() / letters;
        self.seen.clear();
        self.seen.resize(2 * inputs.len(), 0.0);
        self.seen.resize(2 * inputs.len() + letters, 1.0);
        transpose(inputs, units, &mut self.seen, letters);
        for [rows, before] in words.order(is_against) {
            let earlier = &trace.outputs[span(&before, units)];
            transpose(earlier, units, &mut self.seen[inputs.len() + rows.start..], letters);
        }
        self.strips.set(&trace.gates, GATES * units);
        self.strips.add_product(&self.seen, gradient);
    }

    fn through_inputs(&mut self, weights: &[f32], words: &Words, trace: &Trace) {
        let units = trace.cells.len() / words.targets.len();
        self.strips.set_transposed(&weights[span(&(0..units), GATES * units)], GATES * units);
        self.slopes.fill(0.0);
        self.strips.add_product(&trace.gates, &mut self.slopes);
    }
}

/// Turns `gates` into the derivatives of their sums, and the derivatives of these cells into those of the earlier.
#[inline(always)]
fn step_back<S: Simd>(simd: S, units: usize, gates: &mut [f32], cells: &[f32], slopes: &[f32], carried: &mut [f32]) {
    let one = f32x16::splat(simd, 1.0);
    for (row, gates) in gates.chunks_exact_mut(GATES * units).enumerate() {
        for unit in (0..units).step_by(16) {
            let [kept_at, offered_at, shown_at, at] = [unit, units + unit, 2 * units + unit, row * units + unit];
            let kept = f32x16::from_slice(simd, &gates[kept_at..][..16]);
            let offered = f32x16::from_slice(simd, &gates[offered_at..][..16]);
            let shown = f32x16::from_slice(simd, &gates[shown_at..][..16]);
            let cell = f32x16::from_slice(simd, &cells[at..][..16]);
            let through_output = f32x16::from_slice(simd, &slopes[at..][..16]) * shown;
            let slope = through_output + f32x16::from_slice(simd, &carried[at..][..16]);
            (slope * kept).store_slice(&mut carried[at..][..16]);
            (slope * (one - kept) * (cell - offered)).store_slice(&mut gates[kept_at..][..16]);
            (slope * (one - kept) * (one - offered * offered)).store_slice(&mut gates[offered_at..][..16]);
            (through_output * cell * (one - shown)).store_slice(&mut gates[shown_at..][..16]);
        }
    }
}

/// Writes each column of `values` to the start of a row of `target`, whose rows lie `stride` apart.
fn transpose(values: &[f32], columns: usize, target: &mut [f32], stride: usize) {
    // A few rows at a time stay in the cache.
    for (block, values) in values.chunks(16 * columns).enumerate() {
        for column in 0..columns {
            let target = &mut target[column * stride + 16 * block..];
            target.iter_mut().zip(values[column..].iter().step_by(columns)).for_each(|(place, value)| *place = *value);
        }
    }
}

fn multiply(factors: &[f32], values: &mut [f32]) {
    values.iter_mut().zip(factors).for_each(|(value, factor)| *value *= factor);
}

/// Adds each row of `slopes` to the embeddings that were summed for it.
fn scatter(embedded: &Ragged<Term>, slopes: &[f32], gradient: &mut Matrix) {
    for (terms, slopes) in embedded.rows().zip(slopes.chunks_exact(gradient.shape()[1])) {
        for &(row, factor) in terms {
            gradient.row_mut(row as usize).iter_mut().zip(slopes).for_each(|(sum, slope)| *sum += factor * slope);
        }
    }
}
