//! AdamW in one pass over weights that lie in main memory. Burn's optimiser, which makes a dozen, is its reference.
//!
//! It rounds as Burn's does. A last bit that differed would grow, over the epochs, into another model.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use neural::optimiser::Arrays;

use crate::network::Matrix;

/// How much of the first and the second moment each step keeps.
pub(super) const BETAS: [f32; 2] = [0.9, 0.99];
pub(super) const EPSILON: f32 = 1e-6;
/// Smaller moments count as zero. Those of an unused weight would otherwise sink to slow subnormal numbers.
const TINY: f32 = 1e-25;

pub(super) struct Adam {
    /// What the next step goes by. A step leaves them at zero.
    pub gradients: [Matrix; 3],
    moments: [[Matrix; 2]; 3],
    weight_decay: f32,
    pub steps: usize,
}

impl Adam {
    pub fn new(shapes: [[usize; 2]; 3], weight_decay: f64) -> Self {
        let moments = shapes.map(|shape| [shape; 2].map(Matrix::zeros));
        Self { gradients: shapes.map(Matrix::zeros), moments, weight_decay: weight_decay as f32, steps: 0 }
    }

    pub fn step(&mut self, weights: &mut [Matrix; 3], rate: f64) {
        self.steps += 1;
        let [first, second] = BETAS.map(|beta| 1.0 - beta.powi(self.steps as i32));
        let factors = [(1.0 - rate * f64::from(self.weight_decay)) as f32, rate as f32, first, second];
        for ((weights, gradients), [first, second]) in
            weights.iter_mut().zip(&mut self.gradients).zip(&mut self.moments)
        {
            let arrays = [weights, gradients, first, second].map(|matrix| matrix.values_mut().as_chunks_mut().0);
            dispatch!(Level::new(), simd => update(simd, arrays, factors));
        }
    }

    /// The weights with their moments, as [`Optimiser::arrays`](neural::optimiser::Optimiser::arrays) gives them.
    pub fn arrays(&self, weights: &[Matrix; 3]) -> Vec<Arrays> {
        let layers = weights.iter().zip(&self.moments);
        layers.map(|(weights, [first, second])| [weights, first, second].map(|it| it.values().to_vec())).collect()
    }

    /// Puts back the state after `steps` steps. None unless the arrays fit.
    pub fn restore(&mut self, weights: &mut [Matrix; 3], arrays: &[Arrays], steps: usize) -> Option<()> {
        self.steps = steps;
        for ((weights, [first, second]), saved) in
            weights.iter_mut().zip(&mut self.moments).zip(<&[_; 3]>::try_from(arrays).ok()?)
        {
            // Before the first step there may be no moments.
            for (matrix, values) in [weights, first, second].into_iter().zip(saved).take(if steps == 0 { 1 } else { 3 })
            {
                (matrix.values().len() == values.len()).then(|| matrix.values_mut().copy_from_slice(values))?;
            }
        }
        Some(())
    }
}

#[inline(always)]
fn update<S: Simd>(
    simd: S,
    [weights, gradients, firsts, seconds]: [&mut [[f32; 16]]; 4],
    [kept, rate, first_bias, second_bias]: [f32; 4],
) {
    let zero = f32x16::splat(simd, 0.0);
    for (((weight, gradient), first), second) in weights.iter_mut().zip(gradients).zip(firsts).zip(seconds) {
        let slope = f32x16::from_slice(simd, &std::mem::take(gradient));
        let mean = f32x16::from_slice(simd, first) * BETAS[0] + slope * (1.0 - BETAS[0]);
        let square = f32x16::from_slice(simd, second) * BETAS[1] + slope * slope * (1.0 - BETAS[1]);
        // The first bias soon rounds to 1, and division is slow.
        let unbiased = if first_bias < 1.0 { mean / first_bias } else { mean };
        let change = unbiased / ((square / second_bias).sqrt() + EPSILON);
        (f32x16::from_slice(simd, weight) * kept - change * rate).store_slice(weight);
        mean.abs().simd_lt(TINY).select(zero, mean).store_slice(first);
        square.simd_lt(TINY).select(zero, square).store_slice(second);
    }
}
