//! A finished network's weights in 16 bits. Running it mostly waits for weights to load, so half the bytes save time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, u32x16};

use super::matrix::{Matrix, PANEL, Term, load};
use crate::settings::MAX_UNITS;

/// Enough to number the units of any layer.
const UNIT_BITS: u32 = MAX_UNITS.next_power_of_two() as u32 - 1;
/// A unit below this is at rest. Those just above zero would be slow subnormal numbers.
const FAINTEST: f32 = 1e-10;

/// A panel of a row. Each word holds the upper halves of two floats, which lie half a panel apart.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Panel([[u32; 16]; 2]);

#[derive(Clone, Debug)]
pub(crate) struct Packed {
    panels: Vec<Panel>,
    level: Level,
}

/// The word that, read as a float, is nearest to `high`, of those whose lower half is nearest to `low`.
fn word(high: f32, low: f32) -> u32 {
    let low = (low.to_bits() + 0x8000) >> 16;
    let size = (high.abs().to_bits() + 0x8000).saturating_sub(low) & 0xffff_0000;
    // A subnormal number would be slow.
    (high.to_bits() & 1 << 31) | size.max(f32::MIN_POSITIVE.to_bits()) | low
}

impl Packed {
    /// Each weight is kept to within a 256th of itself.
    pub fn of(matrix: &Matrix) -> Self {
        let panel = |weights: &[f32; PANEL]| {
            Panel([0, 16].map(|first| {
                std::array::from_fn(|lane| word(weights[first + lane], weights[first + lane + PANEL / 2]))
            }))
        };
        Self { panels: matrix.values().as_chunks().0.iter().map(panel).collect(), level: Level::new() }
    }

    /// Sets `sum` to the sum of each term's row times its factor, and of `start` if there is one.
    pub fn sum_rows(&self, terms: &[Term], start: Option<&[f32]>, sum: &mut [f32]) {
        dispatch!(self.level, simd => sum_rows(simd, self, terms.iter().copied(), start, sum));
    }

    /// Sets `outputs` to the positive part of the product of this matrix and the positive part of `inputs`.
    /// `firing` has room for a number for each input.
    pub fn rectified_layer(&self, inputs: &[f32], firing: &mut [u32], outputs: &mut [f32]) {
        dispatch!(self.level, simd => rectified_layer(simd, self, inputs, firing, outputs));
    }
}

#[inline(always)]
fn rectified_layer<S: Simd>(simd: S, packed: &Packed, inputs: &[f32], firing: &mut [u32], outputs: &mut [f32]) {
    // A unit's number rides in the last bits of its value, so one step gathers both.
    let (mut units, mut count) = (u32x16::simd_from(simd, std::array::from_fn(|lane| lane as u32)), 0);
    for values in inputs.chunks_exact(16) {
        let values = f32x16::from_slice(simd, values);
        let fires = values.simd_gt(FAINTEST);
        ((values.bitcast::<u32x16<S>>() & !UNIT_BITS) | units).compress(fires).store_slice(&mut firing[count..][..16]);
        count += fires.to_bitmask().count_ones() as usize;
        units += 16;
    }
    sum_rows(simd, packed, firing[..count].iter().map(|&word| (word & UNIT_BITS, f32::from_bits(word))), None, outputs);
    for values in outputs.chunks_exact_mut(16) {
        f32x16::from_slice(simd, values).max(0.0).store_slice(values);
    }
}

#[inline(always)]
fn sum_rows<S: Simd>(
    simd: S,
    packed: &Packed,
    terms: impl Iterator<Item = Term> + Clone,
    start: Option<&[f32]>,
    sum: &mut [f32],
) {
    // Only the widest instructions come with the registers for several panels.
    let at_once = if S::f32s::LEN == 16 { 3 } else { 1 };
    for first in (0..sum.len() / PANEL).step_by(at_once) {
        match at_once.min(sum.len() / PANEL - first) {
            1 => sum_panels::<S, 1>(simd, packed, terms.clone(), start, sum, first),
            2 => sum_panels::<S, 2>(simd, packed, terms.clone(), start, sum, first),
            _ => sum_panels::<S, 3>(simd, packed, terms.clone(), start, sum, first),
        }
    }
}

/// The `N` panels of the sum from `first` on.
#[inline(always)]
fn sum_panels<S: Simd, const N: usize>(
    simd: S,
    packed: &Packed,
    terms: impl Iterator<Item = Term>,
    start: Option<&[f32]>,
    sum: &mut [f32],
    first: usize,
) {
    let (panels, panels_in_row) = (&packed.panels[first..], sum.len() / PANEL);
    let mut totals = [[f32x16::splat(simd, 0.0); 4]; N];
    if let Some(start) = start {
        for (totals, start) in totals.iter_mut().zip(&start.as_chunks::<PANEL>().0[first..][..N]) {
            *totals = load(simd, start);
        }
    }
    for (row, factor) in terms {
        let factor = f32x16::splat(simd, factor);
        for (totals, panel) in totals.iter_mut().zip(&panels[row as usize * panels_in_row..][..N]) {
            for (half, words) in panel.0.iter().enumerate() {
                let words = u32x16::from_slice(simd, words);
                totals[half] = words.bitcast::<f32x16<S>>().mul_add(factor, totals[half]);
                totals[2 + half] = (words << 16).bitcast::<f32x16<S>>().mul_add(factor, totals[2 + half]);
            }
        }
    }
    for (total, sum) in totals.as_flattened().iter().zip(sum[first * PANEL..][..N * PANEL].chunks_exact_mut(16)) {
        total.store_slice(sum);
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn a_layer_is_that_of_plain_loops(panels in proptest::array::uniform2(1..6_usize), seed: u64) {
        use rand::RngExt;
        let ([rows, columns], mut rng) = (panels.map(|count| count * PANEL), base::seeded(seed, &[]));
        let [inputs, weights] = [rows, rows * columns].map(|count| Vec::from_iter((0..count).map(|_| rng.random_range(-1.0..1.0_f32))));
        let mut outputs = vec![f32::NAN; columns];
        Packed::of(&Matrix::new([rows, columns], &weights)).rectified_layer(&inputs, &mut vec![0; rows], &mut outputs);
        for (column, output) in outputs.iter().enumerate() {
            let sum: f32 = (0..rows).map(|row| inputs[row].max(0.0) * weights[row * columns + column]).sum();
            proptest::prop_assert!((output - sum.max(0.0)).abs() < 0.1, "{} is not {}", output, sum);
        }
    }

    #[test]
    fn a_word_keeps_both_its_weights(high in -1e4..1e4_f32, low in -1.0..1.0_f32, is_zero: bool) {
        let high = if is_zero { 0.0 } else { high };
        for (kept, weight) in [(word(high, low), high), (word(high, low) << 16, low)] {
            proptest::prop_assert!((f32::from_bits(kept) - weight).abs() <= weight.abs() / 256.0 + 1e-30);
        }
    }
}
