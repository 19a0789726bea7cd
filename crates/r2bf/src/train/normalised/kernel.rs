//! The gradient of the cross-entropy of a network with a normalised state.
//!
//! A step is linear in the state. So the output for a string is the product of two vectors: the state after its first
//! half, and the output that each neuron would give after its second half. Both come from one pass over a small tree.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use neural::simd::exp;

use super::halves::{Halves, Pair, Trie};
use crate::train::fused::rows::{
    Buffer, LANES, Lanes, TILE, add_outer_products, add_to_parents, load, multiply, row, row_mut, tile_rows,
};

/// No share in a row is under e to this power times the largest, which keeps products clear of subnormal numbers.
const LEAST_EXPONENT: f32 = -20.0;

/// The memory that the kernel works in. Each pair has one for the first halves, and one for the second.
#[derive(Debug, Default)]
pub(super) struct Workspace {
    matrices: [Buffer; 2],
    by_matrices: [Buffer; 2],
    vectors: [Buffer; 2],
    by_vectors: [Buffer; 2],
}

/// One step's work. `weights` has a row for each symbol and neuron, and then one for the outputs.
#[derive(Clone, Copy)]
pub(super) struct Problem<'a> {
    pub halves: &'a Halves,
    /// A multiple of [`LANES`].
    pub neurons: usize,
    pub weights: &'a [f32],
    pub batch: &'a [Pair],
    pub flip_rate: f32,
}

/// The gradient, laid out as the weights are.
pub(super) fn gradient(problem: Problem, workspace: &mut Workspace) -> Vec<f32> {
    dispatch!(Level::new(), simd => both_passes(simd, problem, workspace))
}

#[inline(always)]
fn both_passes<S: Simd>(simd: S, problem: Problem, workspace: &mut Workspace) -> Vec<f32> {
    let Problem { halves, neurons, weights, .. } = problem;
    let (width, (logits, outputs)) = (neurons / LANES, weights.split_at(weights.len() - neurons));
    let [plain, transposed] = workspace.matrices.each_mut().map(|buffer| buffer.take(logits.len() / LANES));
    softmax_rows(simd, logits.as_chunks().0, plain, width);
    for_each_transposed(transposed, plain, neurons, |to, from| *to = from);
    let [first, second] = [0, 1].map(|half| halves.tries[half].parents.len() * width);

    let [states, futures] = &mut workspace.vectors;
    let (states, futures) = (states.take(first), futures.take(second));
    states[..width].fill([0.0; LANES]);
    states[0][0] = 1.0;
    futures[..width].as_flattened_mut().iter_mut().zip(outputs).for_each(|(to, output)| *to = output.tanh());
    spread(simd, &halves.tries[0], plain, states, width);
    spread(simd, &halves.tries[1], transposed, futures, width);

    let [by_states, by_futures] = &mut workspace.by_vectors;
    let (by_states, by_futures) = (by_states.zeroed(first), by_futures.zeroed(second));
    join(simd, problem, [states, futures], [by_states, by_futures]);

    let [by_plain, by_transposed] = workspace.by_matrices.each_mut().map(|buffer| buffer.zeroed(plain.len()));
    gather(simd, &halves.tries[0], [states, transposed], [by_states, by_plain], width);
    gather(simd, &halves.tries[1], [futures, plain], [by_futures, by_transposed], width);
    for_each_transposed(by_plain, by_transposed, neurons, |to, from| *to += from);

    let mut gradient = Vec::with_capacity(weights.len());
    for (shares, slopes) in plain.chunks_exact(width).zip(by_plain.chunks_exact(width)) {
        let mean = dot(simd, shares, slopes);
        for (share, slope) in shares.iter().zip(slopes) {
            gradient.extend_from_slice(&*(load(simd, share) * (load(simd, slope) - mean)));
        }
    }
    let outputs = futures[..width].as_flattened().iter().zip(by_futures.as_flattened());
    gradient.extend(outputs.map(|(output, slope)| slope * (1.0 - output * output)));
    gradient
}

#[inline(always)]
fn dot<S: Simd>(simd: S, left: &[Lanes], right: &[Lanes]) -> f32 {
    let mut sum = f32x16::splat(simd, 0.0);
    for (left, right) in left.iter().zip(right) {
        sum = load(simd, left).mul_add(load(simd, right), sum);
    }
    sum.reduce_sum()
}

#[inline(always)]
fn softmax_rows<S: Simd>(simd: S, logits: &[Lanes], shares: &mut [Lanes], width: usize) {
    for (logits, shares) in logits.chunks_exact(width).zip(shares.chunks_exact_mut(width)) {
        let (mut largest, mut total) = (load(simd, &logits[0]), f32x16::splat(simd, 0.0));
        for logit in logits {
            largest = largest.max(load(simd, logit));
        }
        let largest = largest.iter().copied().fold(f32::MIN, f32::max);
        for (share, logit) in shares.iter_mut().zip(logits) {
            let power = exp((load(simd, logit) - largest).max(LEAST_EXPONENT));
            (*share, total) = (*power, total + power);
        }
        let scale = total.reduce_sum().recip();
        for share in shares {
            *share = *(load(simd, share) * scale);
        }
    }
}

/// Pairs each number of some square matrices with its mirror image in some others.
#[inline(always)]
fn for_each_transposed(to: &mut [Lanes], from: &[Lanes], size: usize, mut act: impl FnMut(&mut f32, f32)) {
    let from = from.as_flattened().chunks_exact(size * size);
    for (to, from) in to.as_flattened_mut().chunks_exact_mut(size * size).zip(from) {
        for (column, to) in to.chunks_exact_mut(size).enumerate() {
            for (to, from) in to.iter_mut().zip(from.chunks_exact(size)) {
                act(to, from[column]);
            }
        }
    }
}

/// Gives each row its parent's vector times its symbol's matrix.
#[inline(always)]
fn spread<S: Simd>(simd: S, trie: &Trie, matrices: &[Lanes], vectors: &mut [Lanes], width: usize) {
    let (neurons, zero) = (width * LANES, f32x16::splat(simd, 0.0));
    for group in &trie.groups {
        let matrix = row(matrices, neurons * width, group.symbol);
        for first in group.rows().step_by(TILE) {
            let rows = tile_rows(first, group.end);
            for column in 0..width {
                let mut left: [&[Lanes]; TILE] = [&[]; TILE];
                for (left, at) in left.iter_mut().zip(rows) {
                    *left = row(vectors, width, trie.parents[at] as usize);
                }
                let sums = multiply(simd, [[zero]; TILE], left, matrix, [neurons, width, column]);
                for ([sum], at) in sums.iter().zip(rows) {
                    vectors[at * width + column] = **sum;
                }
            }
        }
    }
}

/// Adds up the derivatives of the batch's cost by the two vectors of each string.
#[inline(always)]
fn join<S: Simd>(simd: S, problem: Problem, vectors: [&[Lanes]; 2], by_vectors: [&mut [Lanes]; 2]) {
    let (width, trust) = (problem.neurons / LANES, 1.0 - 2.0 * problem.flip_rate);
    for pair in problem.batch {
        let own = [row(vectors[0], width, pair.rows[0] as usize), row(vectors[1], width, pair.rows[1] as usize)];
        // The label has the probability (1 + lean × output) / 2.
        let lean = trust * pair.sign;
        let slope = -pair.count * lean / (1.0 + lean * dot(simd, own[0], own[1]));
        for half in 0..2 {
            for (total, other) in
                row_mut(by_vectors[half], width, pair.rows[half] as usize).iter_mut().zip(own[1 - half])
            {
                *total = *load(simd, other).mul_add(slope, load(simd, total));
            }
        }
    }
}

/// The backward pass of [`spread`], which takes its matrices transposed.
#[inline(always)]
fn gather<S: Simd>(
    simd: S,
    trie: &Trie,
    [vectors, transposed]: [&[Lanes]; 2],
    [by_vectors, by_matrices]: [&mut [Lanes]; 2],
    width: usize,
) {
    let neurons = width * LANES;
    for group in trie.groups.iter().rev() {
        let (earlier, signals) = by_vectors[..group.end * width].split_at_mut(group.start * width);
        let (parents, matrix) = (&trie.parents[group.rows()], row(transposed, neurons * width, group.symbol));
        let total = row_mut(by_matrices, neurons * width, group.symbol);
        add_outer_products::<S, 4, 1>(simd, total, (vectors, parents), signals, [neurons, width]);
        add_to_parents::<S, 1>(simd, (earlier, parents), signals, matrix, [neurons, width]);
    }
}
