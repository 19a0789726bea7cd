//! A network's weights as the kernel reads them: padded to whole vectors, with one matrix for each symbol.
//!
//! A unit answers its own symbol with the factor 1, and every other symbol with the same small `crosstalk`. So the
//! matrix of a symbol is `(1 − crosstalk) × its own units' weights + crosstalk × the sum over all symbols`, and
//! folding all k matrices costs O(kn²). The map is symmetric, so the same one unfolds the gradient.

use super::rows::{Buffer, LANES, Lanes, row_mut};
use crate::train::model::Layout;

/// The bias of the lanes past the last neuron, which keeps them off and out of the penalty.
const OFF: f32 = -1e3;

/// Owns the memory of [`Matrices`].
#[derive(Debug, Default)]
pub(super) struct Folded {
    weights: Buffer,
    gradients: Buffer,
    sum: Vec<f32>,
    output_bias: Vec<f32>,
    by_output_bias: Vec<f32>,
}

/// Weights, and beside them (`by_…`) room for the derivatives by them.
pub(super) struct Matrices<'a> {
    /// Vectors in a row.
    pub width: usize,
    forward: &'a [Lanes],
    transposed: &'a [Lanes],
    pub bias: &'a [Lanes],
    pub output: &'a [Lanes],
    pub output_bias: &'a [f32],
    /// One row of zeros.
    pub zeros: &'a [Lanes],
    by_matrices: &'a mut [Lanes],
    pub by_bias: &'a mut [Lanes],
    pub by_output: &'a mut [Lanes],
    pub by_output_bias: &'a mut [f32],
    sum: &'a mut [f32],
}

impl Folded {
    #[inline(always)]
    pub fn fold(&mut self, layout: &Layout, weights: &[f32]) -> Matrices<'_> {
        let (neurons, width) = (layout.neurons, layout.neurons.div_ceil(LANES));
        let (padded, square) = (width * LANES, width * LANES * width);
        let (all, outputs) = (layout.symbols * square, layout.outputs * width);
        let (forward, rest) = self.weights.zeroed(2 * all + outputs + 2 * width).split_at_mut(all);
        let (transposed, rest) = rest.split_at_mut(all);
        let (output, rest) = rest.split_at_mut(outputs);
        let (bias, zeros) = rest.split_at_mut(width);

        let crosstalk = layout.crosstalk();
        let own = weights[layout.transitions()].chunks_exact(neurons * neurons);
        self.sum.clear();
        self.sum.resize(neurons * neurons, 0.0);
        for own in own.clone() {
            self.sum.iter_mut().zip(own).for_each(|(sum, weight)| *sum += weight);
        }
        for (own, (matrix, mirror)) in
            own.zip(forward.chunks_exact_mut(square).zip(transposed.chunks_exact_mut(square)))
        {
            let (matrix, mirror) = (matrix.as_flattened_mut(), mirror.as_flattened_mut());
            let rows = own.chunks_exact(neurons).zip(self.sum.chunks_exact(neurons));
            for (from, ((own, sum), folded)) in rows.zip(matrix.chunks_exact_mut(padded)).enumerate() {
                mix(crosstalk, &mut folded[..neurons], own, sum);
                for (mirror, &weight) in mirror.chunks_exact_mut(padded).zip(&folded[..neurons]) {
                    mirror[from] = weight;
                }
            }
        }
        bias.fill([OFF; LANES]);
        for (bias, weight) in bias.as_flattened_mut().iter_mut().zip(&weights[layout.biases()]) {
            *bias = layout.resting_bias + weight;
        }
        for (index, weights) in weights[layout.output_weights()].chunks_exact(neurons).enumerate() {
            row_mut(output, width, index).as_flattened_mut()[..neurons].copy_from_slice(weights);
        }
        self.output_bias.clear();
        self.output_bias.extend(&weights[layout.output_biases()]);
        self.by_output_bias.clear();
        self.by_output_bias.resize(layout.outputs, 0.0);

        let (by_matrices, rest) = self.gradients.zeroed(all + outputs + width).split_at_mut(all);
        let (by_output, by_bias) = rest.split_at_mut(outputs);
        let (output_bias, by_output_bias, sum) = (&self.output_bias, &mut self.by_output_bias, &mut self.sum);
        Matrices {
            width,
            forward,
            transposed,
            bias,
            output,
            output_bias,
            zeros,
            by_matrices,
            by_bias,
            by_output,
            by_output_bias,
            sum,
        }
    }
}

#[inline(always)]
fn mix(crosstalk: f32, mixed: &mut [f32], own: &[f32], sum: &[f32]) {
    for ((mixed, own), sum) in mixed.iter_mut().zip(own).zip(sum) {
        *mixed = (1.0 - crosstalk) * own + crosstalk * sum;
    }
}

impl<'a> Matrices<'a> {
    #[inline(always)]
    fn span(&self, symbol: usize) -> std::ops::Range<usize> {
        let square = self.width * LANES * self.width;
        symbol * square..(symbol + 1) * square
    }

    /// From features to activations.
    #[inline(always)]
    pub fn forward(&self, symbol: usize) -> &'a [Lanes] {
        &self.forward[self.span(symbol)]
    }

    /// The transpose of [`forward`](Self::forward).
    #[inline(always)]
    pub fn backward(&self, symbol: usize) -> &'a [Lanes] {
        &self.transposed[self.span(symbol)]
    }

    #[inline(always)]
    pub fn by_matrix(&mut self, symbol: usize) -> &mut [Lanes] {
        let span = self.span(symbol);
        &mut self.by_matrices[span]
    }

    /// Writes the derivatives in the packed order. Those of the output layer are of the cost, and get `by_cost`.
    #[inline(always)]
    pub fn unfold(self, layout: &Layout, by_cost: f32, gradient: &mut [f32]) {
        let (neurons, padded, crosstalk) = (layout.neurons, self.width * LANES, layout.crosstalk());
        let matrices = self.by_matrices.as_flattened().chunks_exact(padded * padded);
        self.sum.fill(0.0);
        for matrix in matrices.clone() {
            for (sum, own) in self.sum.chunks_exact_mut(neurons).zip(matrix.chunks_exact(padded)) {
                sum.iter_mut().zip(own).for_each(|(sum, own)| *sum += own);
            }
        }
        for (packed, matrix) in gradient[layout.transitions()].chunks_exact_mut(neurons * neurons).zip(matrices) {
            let rows = matrix.chunks_exact(padded).zip(self.sum.chunks_exact(neurons));
            for (packed, (own, sum)) in packed.chunks_exact_mut(neurons).zip(rows) {
                mix(crosstalk, packed, own, sum);
            }
        }
        gradient[layout.biases()].copy_from_slice(&self.by_bias.as_flattened()[..neurons]);
        let by_output = self.by_output.as_flattened().chunks_exact(padded).flat_map(|row| &row[..neurons]);
        let output_layer = &mut gradient[layout.output_weights().start..layout.output_biases().end];
        for (packed, slope) in output_layer.iter_mut().zip(by_output.chain(&*self.by_output_bias)) {
            *packed = by_cost * slope;
        }
    }
}
