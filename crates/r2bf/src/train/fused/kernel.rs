//! The recurrence (1), the cost and the penalty (16) of one R²BF1 network, and their gradient through time.
//!
//! With fixed centres a unit's output is a product: a Gaussian of one state neuron, the *feature*, times a Gaussian
//! of the input, which depends only on the symbol. The second factor is folded into one matrix for each symbol, so
//! a step is `state = sigmoid(bias + features × matrix)`. For n neurons a node of the prefix tree costs 3n²
//! multiply-adds (forward, backward, weight gradient), 2n exponentials and 12n bytes. Buffers are sized before the
//! loops start, and kept from call to call.

use std::f32::consts::LOG2_E;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use neural::simd::{exp2_in_range, sigmoid};

use super::folded::{Folded, Matrices};
use super::rows::{
    Buffer, LANES, Lanes, TILE, add_outer_products, add_to_parents, load, multiply, row, row_mut, tile_rows,
};
use crate::train::model::{Batch, Layout, Objective, Terms};

/// Smaller signals are dropped, since arithmetic on subnormal numbers is a hundred times slower.
const FAINTEST: f32 = 1e-15;
/// Larger signals are cut, so that a gradient which explodes along a long string stays finite and can be clipped.
const LOUDEST: f32 = 1e9;

/// The memory that the kernel works in.
#[derive(Debug, Default)]
pub(crate) struct Workspace {
    folded: Folded,
    states: Buffer,
    features: Buffer,
    signals: Buffer,
    pulls: Buffer,
    activations: Vec<f32>,
    slopes: Vec<f32>,
}

/// What the forward pass leaves for the backward one. Each has a row for each row of the batch.
struct Tape<'a> {
    states: &'a mut [Lanes],
    features: &'a mut [Lanes],
    /// First the derivative by a row's features, summed over its children; then that by its activations.
    signals: &'a mut [Lanes],
    /// The derivative of the cost by a row's state. Only rows with targets have one, in order.
    pulls: &'a mut [Lanes],
    activations: &'a mut [f32],
    slopes: &'a mut [f32],
}

/// What stays the same for all starts.
#[derive(Clone, Copy)]
pub(crate) struct Problem<'a> {
    pub layout: &'a Layout,
    pub batch: &'a Batch,
    pub objective: &'a Objective,
}

/// The terms of one network, whose packed parameters are `weights`. Writes the gradient of V to `gradient`.
pub(crate) fn run(problem: Problem, weights: &[f32], gradient: &mut [f32], workspace: &mut Workspace) -> Terms {
    dispatch!(Level::new(), simd => choose_tile(simd, problem, weights, gradient, workspace))
}

/// Picks the widest tile that divides a row. Only AVX-512 has the registers for tiles of more than one vector.
#[inline(always)]
fn choose_tile<S: Simd>(simd: S, problem: Problem, weights: &[f32], out: &mut [f32], memory: &mut Workspace) -> Terms {
    if const { S::f32s::LEN == LANES } {
        match problem.layout.neurons.div_ceil(LANES) {
            width if width % 4 == 0 => return both_passes::<S, 4, 4>(simd, problem, weights, out, memory),
            width if width % 3 == 0 => return both_passes::<S, 4, 3>(simd, problem, weights, out, memory),
            width if width % 2 == 0 => return both_passes::<S, 8, 2>(simd, problem, weights, out, memory),
            _ => {}
        }
    }
    both_passes::<S, 4, 1>(simd, problem, weights, out, memory)
}

#[inline(always)]
fn both_passes<S: Simd, const R: usize, const V: usize>(
    simd: S,
    problem: Problem,
    weights: &[f32],
    gradient: &mut [f32],
    workspace: &mut Workspace,
) -> Terms {
    let Problem { layout, batch, objective } = problem;
    let mut matrices = workspace.folded.fold(layout, weights);
    let vectors = batch.rows() * matrices.width;
    workspace.activations.resize(layout.outputs, 0.0);
    workspace.slopes.resize(layout.outputs, 0.0);
    let mut tape = Tape {
        states: workspace.states.take(vectors),
        features: workspace.features.take(vectors),
        signals: workspace.signals.take(vectors),
        pulls: workspace.pulls.take(batch.targets.len().min(batch.rows()) * matrices.width),
        activations: &mut workspace.activations,
        slopes: &mut workspace.slopes,
    };
    let penalty = forward::<S, V>(simd, problem, &matrices, &mut tape);
    let (cost, pulls) = read_outputs(simd, problem, &mut matrices, &mut tape);
    let terms = objective.terms(cost, penalty);
    let (by_cost, by_penalty) = objective.slopes(terms);
    backward::<S, R, V>(simd, problem, &mut matrices, &mut tape, pulls, [by_cost, by_penalty]);
    matrices.unfold(layout, by_cost, gradient);
    terms
}

#[inline(always)]
fn feature<S: Simd>([centre, sharpness]: [f32; 2], state: f32x16<S>) -> f32x16<S> {
    let offset = state - centre;
    exp2_in_range((offset * offset * (-LOG2_E * sharpness)).max(-40.0))
}

/// Fills in the states and features, and returns the penalty.
#[inline(always)]
fn forward<S: Simd, const V: usize>(simd: S, problem: Problem, matrices: &Matrices, tape: &mut Tape) -> f32 {
    let Problem { layout, batch, objective } = problem;
    let (width, zero) = (matrices.width, f32x16::splat(simd, 0.0));
    let ([low, high], gaussian) = (objective.band(), [layout.centre, layout.sharpness()]);
    tape.states[..width].fill([0.0; LANES]);
    tape.states[0][0] = 1.0;
    for vector in 0..width {
        tape.features[vector] = *feature(gaussian, load(simd, &tape.states[vector]));
        tape.signals[vector] = *zero;
    }
    let (mut penalty, noise) = (0.0, batch.noise());
    for group in &batch.groups {
        let matrix = matrices.forward(group.symbol);
        for first in group.rows().step_by(TILE) {
            let rows = tile_rows(first, group.end);
            for column in (0..width).step_by(V) {
                let mut bias = [zero; V];
                for (bias, lanes) in bias.iter_mut().zip(&matrices.bias[column..][..V]) {
                    *bias = load(simd, lanes);
                }
                let mut left: [&[Lanes]; TILE] = [&[]; TILE];
                for (left, at) in left.iter_mut().zip(rows) {
                    *left = row(tape.features, width, batch.parents[at] as usize);
                }
                let sums = multiply(simd, [bias; TILE], left, matrix, [layout.neurons, width, column]);
                for (sums, at) in sums.iter().zip(rows) {
                    for (state, sum) in tape.states[at * width + column..][..V].iter_mut().zip(sums) {
                        *state = **sum;
                    }
                }
            }
        }
        // Passes of their own have short chains of dependent instructions, so the processor overlaps many vectors.
        let span = group.start * width..group.end * width;
        if objective.jitter > 0.0 {
            for (at, states) in group.rows().zip(tape.states[span.clone()].chunks_exact_mut(width)) {
                for (state, noise) in states.iter_mut().zip(noise(at).as_chunks().0) {
                    *state = *load(simd, noise).mul_add(objective.jitter, load(simd, state));
                }
            }
        }
        for state in &mut tape.states[span.clone()] {
            *state = *sigmoid(load(simd, state));
        }
        for (lanes, state) in tape.features[span.clone()].iter_mut().zip(&tape.states[span.clone()]) {
            *lanes = *feature(gaussian, load(simd, state));
        }
        let mut inside = zero;
        let states = tape.states[span.clone()].chunks_exact(width);
        let signals = tape.signals[span].chunks_exact_mut(width);
        for ((states, signals), &visits) in states.zip(signals).zip(&batch.visits[group.rows()]) {
            for (state, signal) in states.iter().zip(signals) {
                let state = load(simd, state);
                inside = ((state - low) * (-state + high)).max(0.0).mul_add(visits, inside);
                *signal = *zero;
            }
        }
        penalty += f64::from(inside.reduce_sum());
    }
    penalty as f32
}

/// Returns the cost and the number of pulls, and adds up the cost's gradient for the output layer.
#[inline(always)]
fn read_outputs<S: Simd>(simd: S, problem: Problem, matrices: &mut Matrices, tape: &mut Tape) -> (f32, usize) {
    let (width, zero) = (matrices.width, f32x16::splat(simd, 0.0));
    let (mut cost, mut pulls) = (0.0, 0);
    for targets in problem.batch.targets.chunk_by(|a, b| a.row == b.row) {
        let state = row(tape.states, width, targets[0].row as usize);
        for (output, activation) in tape.activations.iter_mut().enumerate() {
            let mut sum = zero;
            for (weight, state) in row(matrices.output, width, output).iter().zip(state) {
                sum = load(simd, weight).mul_add(load(simd, state), sum);
            }
            *activation = sum.reduce_sum() + matrices.output_bias[output];
        }
        cost += f64::from(problem.objective.cost_at(tape.activations, targets, tape.slopes));
        let pull = row_mut(tape.pulls, width, pulls);
        pulls += 1;
        for (vector, (pull, state)) in pull.iter_mut().zip(state).enumerate() {
            let mut sum = zero;
            for (output, &slope) in tape.slopes.iter().enumerate() {
                let at = output * width + vector;
                sum = load(simd, &matrices.output[at]).mul_add(slope, sum);
                matrices.by_output[at] = *load(simd, state).mul_add(slope, load(simd, &matrices.by_output[at]));
            }
            *pull = *sum;
        }
        for (total, slope) in matrices.by_output_bias.iter_mut().zip(&*tape.slopes) {
            *total += slope;
        }
    }
    (cost as f32, pulls)
}

/// Adds up the gradient of V for the state layer, children before parents.
#[inline(always)]
fn backward<S: Simd, const R: usize, const V: usize>(
    simd: S,
    problem: Problem,
    matrices: &mut Matrices,
    tape: &mut Tape,
    mut pulls: usize,
    [by_cost, by_penalty]: [f32; 2],
) {
    let Problem { layout, batch, objective } = problem;
    let (width, zero) = (matrices.width, f32x16::splat(simd, 0.0));
    let ([low, high], centre, slope) = (objective.band(), layout.centre, -2.0 * layout.sharpness());
    let mut pulled_rows = batch.targets.chunk_by(|a, b| a.row == b.row).rev().map(|all| all[0].row as usize).peekable();
    for group in batch.groups.iter().rev() {
        for at in group.rows().rev() {
            let pulled = pulled_rows.next_if_eq(&at).is_some();
            pulls -= usize::from(pulled);
            let pull = if pulled { row(tape.pulls, width, pulls) } else { matrices.zeros };
            let (states, features) = (row(tape.states, width, at), row(tape.features, width, at));
            let (signals, by_bias) = (row_mut(tape.signals, width, at), &mut matrices.by_bias[..width]);
            let (pull, weight) = (&pull[..width], by_penalty * batch.visits[at]);
            for vector in 0..width {
                let state = load(simd, &states[vector]);
                let by_feature = load(simd, &features[vector]) * (state - centre) * slope;
                let mut by_state =
                    load(simd, &pull[vector]).mul_add(by_cost, load(simd, &signals[vector]) * by_feature);
                if by_penalty != 0.0 {
                    let inside = state.simd_gt(low) & state.simd_lt(high);
                    by_state += inside.select(state.mul_add(-2.0, low + high) * weight, zero);
                }
                let signal = (by_state * (-state).mul_add(state, state)).max(-LOUDEST).min(LOUDEST);
                let signal = signal.abs().simd_gt(FAINTEST).select(signal, zero);
                signals[vector] = *signal;
                by_bias[vector] = *(load(simd, &by_bias[vector]) + signal);
            }
        }
        let (earlier, signals) = tape.signals[..group.end * width].split_at_mut(group.start * width);
        let parents = &batch.parents[group.rows()];
        let total = matrices.by_matrix(group.symbol);
        add_outer_products::<S, R, V>(simd, total, (tape.features, parents), signals, [layout.neurons, width]);
        add_to_parents::<S, V>(
            simd,
            (earlier, parents),
            signals,
            matrices.backward(group.symbol),
            [layout.neurons, width],
        );
    }
}
