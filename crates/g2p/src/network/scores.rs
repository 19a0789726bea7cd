//! The scores of a letter's readings, and their softmax.

use std::ops::{Deref, DerefMut};

use base::Symbol;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

use super::Matrix;
use crate::ragged::Ragged;

const LANES: usize = 16;
/// The vectors that are scored at once, so that a row is loaded once for all of them.
const TOGETHER: usize = 3;
/// A score is raised to this far below the highest, which keeps probabilities clear of slow subnormal numbers.
const FLOOR: f32 = -40.0;

/// Numbers in whole vectors, whose spare lanes count for nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scores {
    vectors: Vec<[f32; LANES]>,
    len: usize,
}

impl Deref for Scores {
    type Target = [f32];

    #[inline]
    fn deref(&self) -> &[f32] {
        &self.vectors.as_flattened()[..self.len]
    }
}

impl DerefMut for Scores {
    #[inline]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.vectors.as_flattened_mut()[..self.len]
    }
}

impl Scores {
    /// Makes room for `len` scores, which are all to be set.
    #[inline]
    pub fn reset(&mut self, len: usize) {
        self.vectors.resize(len / LANES, [0.0; LANES]);
        self.vectors.extend((!len.is_multiple_of(LANES)).then_some([f32::MIN; LANES]));
        self.len = len;
    }

    /// Turns the scores into probabilities. Returns the log of the softmax's denominator.
    pub fn soften(&mut self) -> f32 {
        dispatch!(Level::new(), simd => soften(simd, &mut self.vectors, self.len))
    }

    /// Shows `visit` the place of each softened number that is farther from zero than `least`.
    #[cfg(feature = "training")]
    #[inline]
    pub fn each_beyond(&self, least: f32, visit: impl FnMut(usize)) {
        dispatch!(Level::new(), simd => each_beyond(simd, &self.vectors, least, visit));
    }
}

impl Matrix {
    /// Shows `visit` the number of each of `letters`, with the probabilities that its one of `vectors` gives the rows
    /// that are its `choices`. Equal letters come together, since they read the same rows.
    pub fn each_softmax(
        &self,
        choices: &Ragged<u32>,
        letters: &[Symbol],
        vectors: &[f32],
        mut visit: impl FnMut(usize, &mut Scores),
    ) {
        let (mut scores, mut order) = (<[Scores; TOGETHER]>::default(), Vec::from_iter(0..letters.len()));
        order.sort_by_key(|&number| letters[number]);
        let units = self.shape()[1];
        for numbers in order.chunk_by(|&one, &next| letters[one] == letters[next]).flat_map(|run| run.chunks(TOGETHER))
        {
            let vectors = std::array::from_fn(|at| &vectors[numbers[at.min(numbers.len() - 1)] * units..][..units]);
            self.score_together(choices.row(letters[numbers[0]].index()), vectors, &mut scores);
            for (&number, scores) in numbers.iter().zip(&mut scores) {
                scores.soften();
                visit(number, scores);
            }
        }
    }
}

#[inline(always)]
fn soften<S: Simd>(simd: S, vectors: &mut [[f32; LANES]], len: usize) -> f32 {
    let mut highest = f32x16::splat(simd, f32::MIN);
    for scores in &*vectors {
        highest = highest.max(f32x16::from_slice(simd, scores));
    }
    let highest = highest.reduce_max();
    for scores in &mut *vectors {
        neural::simd::exp((f32x16::from_slice(simd, scores) - highest).max(FLOOR)).store_slice(scores);
    }
    let total: f32 = vectors.as_flattened()[..len].iter().sum();
    for weights in vectors {
        (f32x16::from_slice(simd, weights) / total).store_slice(weights);
    }
    highest + total.ln()
}

#[cfg(feature = "training")]
#[inline(always)]
fn each_beyond<S: Simd>(simd: S, vectors: &[[f32; LANES]], least: f32, mut visit: impl FnMut(usize)) {
    for (index, vector) in vectors.iter().enumerate() {
        let mut beyond = f32x16::from_slice(simd, vector).abs().simd_gt(least).to_bitmask();
        while beyond != 0 {
            visit(index * LANES + beyond.trailing_zeros() as usize);
            beyond &= beyond - 1;
        }
    }
}
