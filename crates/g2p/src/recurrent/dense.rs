//! Products of dense matrices, of which the right one is laid out once and used many times.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

const LANES: usize = 16;
/// The rows whose sums stay in registers.
const TILE: usize = 6;
/// The rows that stay in the cache while every column passes.
const BLOCK: usize = 16 * TILE;

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Lanes([f32; LANES]);

/// The right factor of a product, stored as strips of 16 columns.
#[derive(Clone, Debug, Default)]
pub(crate) struct Strips {
    lanes: Vec<Lanes>,
    rows: usize,
}

impl Strips {
    /// Becomes the matrix whose rows of `columns` numbers are `values`.
    pub fn set(&mut self, values: &[f32], columns: usize) {
        self.rows = values.len() / columns;
        self.lanes.resize(values.len() / LANES, Lanes::default());
        for (row, values) in values.chunks_exact(columns).enumerate() {
            for (strip, &lanes) in values.as_chunks().0.iter().enumerate() {
                self.lanes[strip * self.rows + row] = Lanes(lanes);
            }
        }
    }

    /// Becomes the transpose of that matrix.
    #[cfg(feature = "training")]
    pub fn set_transposed(&mut self, values: &[f32], columns: usize) {
        self.rows = columns;
        self.lanes.clear();
        for strip in values.chunks_exact(LANES * columns) {
            let rows: [&[f32]; LANES] = std::array::from_fn(|row| &strip[row * columns..][..columns]);
            self.lanes.extend((0..columns).map(|column| Lanes(std::array::from_fn(|row| rows[row][column]))));
        }
    }

    /// Adds the product of `left` and this matrix to `sum`.
    pub fn add_product(&self, left: &[f32], sum: &mut [f32]) {
        dispatch!(Level::new(), simd => add_product(simd, left, self, sum));
    }
}

#[inline(always)]
fn add_product<S: Simd>(simd: S, left: &[f32], right: &Strips, sum: &mut [f32]) {
    let (inner, columns) = (right.rows, right.lanes.len() / right.rows * LANES);
    for (left, sum) in left.chunks(BLOCK * inner).zip(sum.chunks_mut(BLOCK * columns)) {
        let rows = left.len() / inner;
        for (number, strip) in right.lanes.chunks_exact(inner).enumerate() {
            for row in (0..rows).step_by(TILE) {
                let (left, sum) = (&left[row * inner..], &mut sum[row * columns + number * LANES..]);
                match rows - row {
                    1 => add_tile::<S, 1>(simd, left, strip, sum, columns),
                    2 => add_tile::<S, 2>(simd, left, strip, sum, columns),
                    3 => add_tile::<S, 3>(simd, left, strip, sum, columns),
                    4 => add_tile::<S, 4>(simd, left, strip, sum, columns),
                    5 => add_tile::<S, 5>(simd, left, strip, sum, columns),
                    _ => add_tile::<S, TILE>(simd, left, strip, sum, columns),
                }
            }
        }
    }
}

#[inline(always)]
fn add_tile<S: Simd, const ROWS: usize>(simd: S, left: &[f32], strip: &[Lanes], sum: &mut [f32], columns: usize) {
    let mut rows = [&left[..strip.len()]; ROWS];
    for (number, row) in rows.iter_mut().enumerate() {
        *row = &left[number * strip.len()..][..strip.len()];
    }
    let mut totals = [f32x16::splat(simd, 0.0); ROWS];
    for (at, lanes) in strip.iter().enumerate() {
        let lanes = f32x16::from_slice(simd, &lanes.0);
        for (total, row) in totals.iter_mut().zip(&rows) {
            *total = lanes.mul_add(f32x16::splat(simd, row[at]), *total);
        }
    }
    for (row, &total) in totals.iter().enumerate() {
        let sum = &mut sum[row * columns..][..LANES];
        (f32x16::from_slice(simd, sum) + total).store_slice(sum);
    }
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(proptest::prelude::ProptestConfig::with_cases(40))]

    #[test]
    fn a_product_is_that_of_three_loops(rows in 0..110_usize, inner in 1..20_usize, strips in 1..3_usize, seed: u64) {
        use rand::RngExt;
        let (columns, mut rng) = (LANES * strips, base::seeded(seed, &[]));
        let [left, right, mut sum] = [rows * inner, inner * columns, rows * columns]
            .map(|count| (0..count).map(|_| f32::from(rng.random::<i8>())).collect::<Vec<_>>());
        let product = |at: usize| (0..inner).map(|k| left[at / columns * inner + k] * right[k * columns + at % columns]).sum::<f32>();
        let expected: Vec<f32> = sum.iter().enumerate().map(|(at, start)| start + product(at)).collect();
        let mut factor = Strips::default();
        factor.set(&right, columns);
        factor.add_product(&left, &mut sum);
        proptest::prop_assert_eq!(sum, expected);
    }
}
