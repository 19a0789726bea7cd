//! Dense matrices, and the vector kernels that multiply them by sparse rows.
//!
//! The network's inputs are one-hot and most of its units are at rest, so every product that it needs is a short
//! weighted sum of rows or a short list of dot products. The instruction set is chosen at run time.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

use super::Scores;
use crate::ragged::Ragged;

/// A layer's width is a multiple of this: the floats that stay in registers, and the bits of one dropout mask.
pub(crate) const PANEL: usize = 64;
const LANES: usize = 16;

/// A row's number and its factor.
pub(crate) type Term = (u32, f32);

/// Rows of floats. The first starts on a cache line, so that no vector load straddles two.
#[derive(Debug)]
pub(crate) struct Matrix {
    storage: Vec<f32>,
    start: usize,
    rows: usize,
    columns: usize,
    level: Level,
}

impl Clone for Matrix {
    fn clone(&self) -> Self {
        Self::new(self.shape(), self.values())
    }
}

impl Matrix {
    pub fn new(shape: [usize; 2], values: &[f32]) -> Self {
        let mut matrix = Self::zeros(shape);
        matrix.values_mut().copy_from_slice(values);
        matrix
    }

    pub fn zeros([rows, columns]: [usize; 2]) -> Self {
        let storage = vec![0.0_f32; rows * columns + LANES];
        let start = storage.as_ptr().align_offset(LANES * size_of::<f32>()).min(LANES);
        Self { storage, start, rows, columns, level: Level::new() }
    }

    pub fn shape(&self) -> [usize; 2] {
        [self.rows, self.columns]
    }

    #[inline]
    pub fn values(&self) -> &[f32] {
        &self.storage[self.start..][..self.rows * self.columns]
    }

    #[inline]
    pub fn values_mut(&mut self) -> &mut [f32] {
        &mut self.storage[self.start..][..self.rows * self.columns]
    }

    #[cfg(feature = "training")]
    #[inline]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values()[row * self.columns..][..self.columns]
    }

    pub fn rows(&self, rows: Range<usize>) -> &[f32] {
        &self.values()[rows.start * self.columns..rows.end * self.columns]
    }

    #[cfg(feature = "training")]
    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        let columns = self.columns;
        &mut self.values_mut()[row * columns..][..columns]
    }

    /// Adds the product of `sparse` and this matrix to `sum`, which has a row for each of `sparse`.
    pub fn add_product(&self, sparse: &Ragged<Term>, sum: &mut [f32]) {
        for (terms, sum) in sparse.rows().zip(sum.chunks_exact_mut(self.columns)) {
            self.add_rows(terms, sum);
        }
    }

    /// Adds each term's row, times its factor, to `sum`.
    pub fn add_rows(&self, terms: &[Term], sum: &mut [f32]) {
        if !terms.is_empty() {
            dispatch!(self.level, simd => add_rows(simd, self.values(), terms, sum));
        }
    }

    /// Replaces each term's factor by the dot product of its row and `vector`.
    #[cfg(feature = "training")]
    pub fn dot_rows(&self, vector: &[f32], terms: &mut [Term]) {
        dispatch!(self.level, simd => dot_rows(simd, self.values(), vector, terms));
    }

    /// Sets each of `scores` to the dot products of one of `vectors` with `rows`.
    pub fn score_together<const N: usize>(&self, rows: &[u32], vectors: [&[f32]; N], scores: &mut [Scores; N]) {
        scores.iter_mut().for_each(|scores| scores.reset(rows.len()));
        let scores = scores.each_mut().map(|scores| &mut **scores);
        dispatch!(self.level, simd => score_together(simd, self.values(), rows, vectors, scores));
    }

    /// Appends the positive values of one row, times `scale`, where the mask for their panel has a bit set.
    #[cfg(feature = "training")]
    pub fn positive_terms(&self, row: usize, masks: impl Iterator<Item = u64>, scale: f32, terms: &mut Vec<Term>) {
        dispatch!(self.level, simd => positive_terms(simd, self.row(row), masks, scale, terms));
    }
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, panel: &[f32]) -> [f32x16<S>; PANEL / LANES] {
    [
        f32x16::from_slice(simd, &panel[..LANES]),
        f32x16::from_slice(simd, &panel[LANES..2 * LANES]),
        f32x16::from_slice(simd, &panel[2 * LANES..3 * LANES]),
        f32x16::from_slice(simd, &panel[3 * LANES..PANEL]),
    ]
}

#[inline(always)]
fn add_rows<S: Simd>(simd: S, values: &[f32], terms: &[Term], sum: &mut [f32]) {
    let (panels, _) = values.as_chunks::<PANEL>();
    let (sum, _) = sum.as_chunks_mut::<PANEL>();
    let panels_in_row = sum.len();
    for (panel, sum) in sum.iter_mut().enumerate() {
        let mut totals = load(simd, sum);
        for &(row, factor) in terms {
            let factor = f32x16::splat(simd, factor);
            let vectors = load(simd, &panels[row as usize * panels_in_row + panel]);
            for (total, vector) in totals.iter_mut().zip(&vectors) {
                *total = vector.mul_add(factor, *total);
            }
        }
        for (total, part) in totals.iter().zip(sum.chunks_exact_mut(LANES)) {
            total.store_slice(part);
        }
    }
}

#[cfg(feature = "training")]
#[inline(always)]
fn dot_rows<S: Simd>(simd: S, values: &[f32], vector: &[f32], terms: &mut [Term]) {
    let (panels, _) = values.as_chunks::<PANEL>();
    let (vector, _) = vector.as_chunks::<PANEL>();
    for (row, product) in terms {
        let mut totals = [f32x16::splat(simd, 0.0); 2];
        for (one, other) in panels[*row as usize * vector.len()..][..vector.len()].iter().zip(vector) {
            let (one, other) = (load(simd, one), load(simd, other));
            totals[0] = one[2].mul_add(other[2], one[0].mul_add(other[0], totals[0]));
            totals[1] = one[3].mul_add(other[3], one[1].mul_add(other[1], totals[1]));
        }
        *product = (totals[0] + totals[1]).reduce_sum();
    }
}

#[inline(always)]
fn score_together<S: Simd, const N: usize>(
    simd: S,
    values: &[f32],
    rows: &[u32],
    vectors: [&[f32]; N],
    mut scores: [&mut [f32]; N],
) {
    let (panels, _) = values.as_chunks::<PANEL>();
    let count = vectors[0].len() / PANEL;
    let vectors = vectors.map(|vector| &vector.as_chunks::<PANEL>().0[..count]);
    for (place, &row) in rows.iter().enumerate() {
        let mut totals = [[f32x16::splat(simd, 0.0); 2]; N];
        for (index, panel) in panels[row as usize * count..][..count].iter().enumerate() {
            for part in 0..PANEL / LANES {
                let weights = f32x16::from_slice(simd, &panel[LANES * part..][..LANES]);
                for (totals, vector) in totals.iter_mut().zip(vectors) {
                    let values = f32x16::from_slice(simd, &vector[index][LANES * part..][..LANES]);
                    totals[part % 2] = values.mul_add(weights, totals[part % 2]);
                }
            }
        }
        for ([even, odd], scores) in totals.into_iter().zip(&mut scores) {
            scores[place] = (even + odd).reduce_sum();
        }
    }
}

#[cfg(feature = "training")]
#[inline(always)]
fn positive_terms<S: Simd>(simd: S, row: &[f32], masks: impl Iterator<Item = u64>, scale: f32, terms: &mut Vec<Term>) {
    for (index, (panel, mask)) in row.as_chunks::<PANEL>().0.iter().zip(masks).enumerate() {
        let mut positive = 0;
        for (part, vector) in load(simd, panel).iter().enumerate() {
            positive |= vector.simd_gt(0.0).to_bitmask() << (part * LANES);
        }
        positive &= mask;
        terms.extend((0..positive.count_ones()).map(|_| {
            let lane = positive.trailing_zeros() as usize % PANEL;
            positive &= positive - 1;
            ((index * PANEL + lane) as u32, panel[lane] * scale)
        }));
    }
}
