//! A finished network's weights in 16 bits. Running it mostly waits for weights to load, so half the bytes save time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, u32x16};

use super::matrix::{Matrix, PANEL, Term, load};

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
        dispatch!(self.level, simd => sum_rows(simd, self, terms, start, sum));
    }
}

#[inline(always)]
fn sum_rows<S: Simd>(simd: S, packed: &Packed, terms: &[Term], start: Option<&[f32]>, sum: &mut [f32]) {
    let (panels, panels_in_row) = (&packed.panels[..], sum.len() / PANEL);
    for (panel, sum) in sum.as_chunks_mut::<PANEL>().0.iter_mut().enumerate() {
        let mut totals = match start {
            Some(start) => load(simd, &start[panel * PANEL..][..PANEL]),
            None => [f32x16::splat(simd, 0.0); 4],
        };
        for &(row, factor) in terms {
            let factor = f32x16::splat(simd, factor);
            for (half, words) in panels[row as usize * panels_in_row + panel].0.iter().enumerate() {
                let words = u32x16::from_slice(simd, words);
                totals[half] = words.bitcast::<f32x16<S>>().mul_add(factor, totals[half]);
                totals[2 + half] = (words << 16).bitcast::<f32x16<S>>().mul_add(factor, totals[2 + half]);
            }
        }
        for (total, sum) in totals.iter().zip(sum.chunks_exact_mut(16)) {
            total.store_slice(sum);
        }
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn a_word_keeps_both_its_weights(high in -1e4..1e4_f32, low in -1.0..1.0_f32, is_zero: bool) {
        let high = if is_zero { 0.0 } else { high };
        for (kept, weight) in [(word(high, low), high), (word(high, low) << 16, low)] {
            proptest::prop_assert!((f32::from_bits(kept) - weight).abs() <= weight.abs() / 256.0 + 1e-30);
        }
    }
}
