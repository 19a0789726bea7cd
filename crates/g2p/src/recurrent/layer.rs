//! One recurrent layer: an LSTM whose cell takes in as much as it forgets (Greff and others, 2017).
//!
//! Such a cell stays between -1 and 1, so it needs no squashing, and there are three gates to compute and not four.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use neural::simd::sigmoid;

use super::Words;
use super::dense::Strips;

/// What the cell keeps, what it is offered, and what it shows.
pub(crate) const GATES: usize = 3;

#[derive(Clone, Debug, Default)]
pub(crate) struct Layer {
    from_inputs: Strips,
    from_outputs: Strips,
    biases: Vec<f32>,
}

/// What a layer computed, with a row for each letter.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trace {
    pub gates: Vec<f32>,
    pub cells: Vec<f32>,
    pub outputs: Vec<f32>,
}

/// Where some `rows` lie in a matrix of `columns`.
pub(crate) fn span(rows: &Range<usize>, columns: usize) -> Range<usize> {
    rows.start * columns..rows.end * columns
}

impl Layer {
    /// Takes on `weights`, which are the layer's [rows](super::Layout::gate_rows).
    pub fn set(&mut self, weights: &[f32], units: usize) {
        let (from_inputs, rest) = weights.split_at(units * GATES * units);
        let (from_outputs, biases) = rest.split_at(from_inputs.len());
        self.from_inputs.set(from_inputs, biases.len());
        self.from_outputs.set(from_outputs, biases.len());
        biases.clone_into(&mut self.biases);
    }

    pub fn run(&self, inputs: &[f32], words: &Words, is_against: bool, trace: &mut Trace) {
        let Trace { gates, cells, outputs } = trace;
        let (width, units) = (self.biases.len(), self.biases.len() / GATES);
        gates.clear();
        (0..inputs.len() / units).for_each(|_| gates.extend_from_slice(&self.biases));
        self.from_inputs.add_product(inputs, gates);
        cells.clear();
        cells.resize(inputs.len(), 0.0);
        outputs.resize(inputs.len(), 0.0);
        for [rows, before] in words.order(is_against) {
            let gates = &mut gates[span(&rows, width)];
            self.from_outputs.add_product(&outputs[span(&before, units)], gates);
            cells.copy_within(span(&before, units), rows.start * units);
            let (cells, outputs) = (&mut cells[span(&rows, units)], &mut outputs[span(&rows, units)]);
            dispatch!(Level::new(), simd => step(simd, units, gates, cells, outputs));
        }
    }
}

/// Turns the sums in `gates` into their values, and the earlier `cells` into the next.
#[inline(always)]
fn step<S: Simd>(simd: S, units: usize, gates: &mut [f32], cells: &mut [f32], outputs: &mut [f32]) {
    for (row, gates) in gates.chunks_exact_mut(GATES * units).enumerate() {
        for unit in (0..units).step_by(16) {
            let [kept_at, offered_at, shown_at] = [unit, units + unit, 2 * units + unit];
            let (cell, output) = (&mut cells[row * units + unit..][..16], &mut outputs[row * units + unit..][..16]);
            let kept = sigmoid(f32x16::from_slice(simd, &gates[kept_at..][..16]));
            let offered = sigmoid(f32x16::from_slice(simd, &gates[offered_at..][..16]) * 2.0) * 2.0 - 1.0;
            let shown = sigmoid(f32x16::from_slice(simd, &gates[shown_at..][..16]));
            let next = (f32x16::from_slice(simd, cell) - offered).mul_add(kept, offered);
            next.store_slice(cell);
            (next * shown).store_slice(output);
            kept.store_slice(&mut gates[kept_at..][..16]);
            offered.store_slice(&mut gates[offered_at..][..16]);
            shown.store_slice(&mut gates[shown_at..][..16]);
        }
    }
}
