//! Matrices whose rows are whole vectors, and the two products that the kernel spends its time in.
//!
//! Vector lanes run across neurons, and several rows are worked on at once so that the multiply-add units stay busy.
//! No sum's order depends on the tile size, so processors with fused multiply-add all give the same bits.

use std::array;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

/// Numbers in a vector.
pub(in crate::train) const LANES: usize = 16;
/// Rows that [`multiply`] takes at once.
pub(in crate::train) const TILE: usize = 4;

/// One vector in memory.
pub(in crate::train) type Lanes = [f32; LANES];

/// A buffer of vectors that start on cache lines. It grows, and is never given back.
#[derive(Debug, Default)]
pub(in crate::train) struct Buffer(Vec<f32>);

impl Buffer {
    /// The first `vectors` vectors, holding whatever was left there.
    pub fn take(&mut self, vectors: usize) -> &mut [Lanes] {
        let needed = (vectors + 1) * LANES;
        if self.0.len() < needed {
            self.0 = vec![0.0; needed + needed / 8];
        }
        let skip = self.0.as_ptr().align_offset(size_of::<Lanes>()).min(LANES);
        &mut self.0[skip..].as_chunks_mut().0[..vectors]
    }

    /// The first `vectors` vectors, all zero.
    pub fn zeroed(&mut self, vectors: usize) -> &mut [Lanes] {
        let taken = self.take(vectors);
        taken.fill([0.0; LANES]);
        taken
    }
}

#[inline(always)]
pub(in crate::train) fn load<S: Simd>(simd: S, lanes: &Lanes) -> f32x16<S> {
    f32x16::load_array_ref(simd, lanes)
}

/// Row `row` of a matrix that is `width` vectors wide.
#[inline(always)]
pub(in crate::train) fn row(matrix: &[Lanes], width: usize, row: usize) -> &[Lanes] {
    &matrix[row * width..][..width]
}

#[inline(always)]
pub(in crate::train) fn row_mut(matrix: &mut [Lanes], width: usize, row: usize) -> &mut [Lanes] {
    &mut matrix[row * width..][..width]
}

/// `sums + left × matrix`, for the `V` vectors from `column` on. `matrix` has `depth` rows of `width` vectors.
#[inline(always)]
pub(in crate::train) fn multiply<S: Simd, const V: usize>(
    simd: S,
    mut sums: [[f32x16<S>; V]; TILE],
    left: [&[Lanes]; TILE],
    matrix: &[Lanes],
    [depth, width, column]: [usize; 3],
) -> [[f32x16<S>; V]; TILE] {
    let [a, b, c, d] = left;
    let [a, b] = [&a.as_flattened()[..depth], &b.as_flattened()[..depth]];
    let [c, d] = [&c.as_flattened()[..depth], &d.as_flattened()[..depth]];
    let mut rest = matrix;
    for index in 0..depth {
        let (right, later) = rest.split_at(width);
        rest = later;
        let right = &right[column..][..V];
        for (sums, factor) in sums.iter_mut().zip([a[index], b[index], c[index], d[index]]) {
            for (sum, right) in sums.iter_mut().zip(right) {
                *sum = load(simd, right).mul_add(factor, *sum);
            }
        }
    }
    sums
}

/// Adds to `total` the outer product of row `picks[r]` of `left` and row `r` of `right`, for each `r`.
/// Only the first `depth` rows of `total`, rounded up to `R`, are touched. `R` must divide [`LANES`].
#[inline(always)]
pub(in crate::train) fn add_outer_products<S: Simd, const R: usize, const V: usize>(
    simd: S,
    total: &mut [Lanes],
    (left, picks): (&[Lanes], &[u32]),
    right: &[Lanes],
    [depth, width]: [usize; 2],
) {
    let left = left.as_flattened().as_chunks::<R>().0;
    let blocks_in_row = width * (LANES / R);
    for block in 0..depth.div_ceil(R) {
        let total = &mut total[block * R * width..][..R * width];
        for column in (0..width).step_by(V) {
            let mut sums = [[f32x16::splat(simd, 0.0); V]; R];
            for (&pick, right) in picks.iter().zip(right.chunks_exact(width)) {
                let right: &[Lanes; V] = right[column..].first_chunk().expect("rows are whole tiles wide");
                for (sums, &factor) in sums.iter_mut().zip(&left[pick as usize * blocks_in_row + block]) {
                    for (sum, right) in sums.iter_mut().zip(right) {
                        *sum = load(simd, right).mul_add(factor, *sum);
                    }
                }
            }
            for (index, sums) in sums.iter().enumerate() {
                for (total, &sum) in total[index * width + column..][..V].iter_mut().zip(sums) {
                    *total = *(load(simd, total) + sum);
                }
            }
        }
    }
}

/// Adds row `r` of `signals × matrix` to row `parents[r]` of `totals`, for each `r`. The parents must be distinct.
#[inline(always)]
pub(in crate::train) fn add_to_parents<S: Simd, const V: usize>(
    simd: S,
    (totals, parents): (&mut [Lanes], &[u32]),
    signals: &[Lanes],
    matrix: &[Lanes],
    [depth, width]: [usize; 2],
) {
    for first in (0..parents.len()).step_by(TILE) {
        let rows = tile_rows(first, parents.len());
        for column in (0..width).step_by(V) {
            let mut left: [&[Lanes]; TILE] = [&[]; TILE];
            let mut sums = [[f32x16::splat(simd, 0.0); V]; TILE];
            for ((left, sums), at) in left.iter_mut().zip(&mut sums).zip(rows) {
                *left = row(signals, width, at);
                for (sum, lanes) in sums.iter_mut().zip(&totals[parents[at] as usize * width + column..][..V]) {
                    *sum = load(simd, lanes);
                }
            }
            // A repeated row only stores the same sum again.
            for (sums, at) in multiply(simd, sums, left, matrix, [depth, width, column]).iter().zip(rows) {
                for (lanes, sum) in totals[parents[at] as usize * width + column..][..V].iter_mut().zip(sums) {
                    *lanes = **sum;
                }
            }
        }
    }
}

/// The rows of the tile that starts at `first`. Past `end` the last row is repeated, which costs no time: a
/// narrower tile would only wait longer for each sum.
#[inline(always)]
pub(in crate::train) fn tile_rows(first: usize, end: usize) -> [usize; TILE] {
    array::from_fn(|offset| (first + offset).min(end - 1))
}
