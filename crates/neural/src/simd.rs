//! `exp` and the logistic function on 16 lanes, which `fearless_simd` lacks.
//!
//! The argument is split into a whole and a fractional power of two; the first goes into the exponent bits, and the
//! second through a polynomial of degree 5. That is about ten instructions. Call these from inside
//! `fearless_simd::dispatch!`, through functions marked `#[inline(always)]`.

use std::f32::consts::LOG2_E;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, u32x16};

/// Adding this to a small number rounds it, and leaves the biased exponent of its power of two in the low bits.
const ROUNDER: f32 = 12_582_912.0 + 127.0;
/// 2^f on [-0.5, 0.5], highest power first, before the constant 1.
const POLYNOMIAL: [f32; 5] = [1.326_472_7e-3, 9.671_513e-3, 5.550_733_6e-2, 2.402_224_2e-1, 6.931_469_7e-1];

/// 2^x within a relative 3e-7, for `x` in [-126, 127]. Outside that range the result means nothing.
#[inline(always)]
pub fn exp2_in_range<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let shifted = x + ROUNDER;
    let fraction = x - (shifted - ROUNDER);
    let [c5, c4, c3, c2, c1] = POLYNOMIAL;
    let series = fraction.mul_add(c5, c4).mul_add(fraction, c3).mul_add(fraction, c2).mul_add(fraction, c1);
    let whole: f32x16<S> = (shifted.bitcast::<u32x16<S>>() << 23).bitcast();
    series.mul_add(fraction, 1.0) * whole
}

/// e^x within a relative 1e-5, and 1e-6 where |x| < 8. Arguments are clamped to about ±87, so the result is never
/// zero or infinite. NaN gives any value.
#[inline(always)]
pub fn exp<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    exp2_in_range((x * LOG2_E).max(-126.0).min(126.0))
}

/// 1 / (1 + e^-x), with `x` clamped to about ±21: products of such values stay clear of slow subnormal numbers.
#[inline(always)]
pub fn sigmoid<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    f32x16::splat(x.simd, 1.0) / (exp2_in_range((x * -LOG2_E).max(-30.0).min(30.0)) + 1.0)
}

/// Replaces each value by its [`exp`], with the best instructions that this processor has.
pub fn exp_in_place(values: &mut [f32]) {
    dispatch!(Level::new(), simd => exp_slice(simd, values));
}

#[inline(always)]
fn exp_slice<S: Simd>(simd: S, values: &mut [f32]) {
    let (whole, rest) = values.as_chunks_mut::<16>();
    for lanes in whole {
        exp(f32x16::from_slice(simd, lanes)).store_slice(lanes);
    }
    let mut padded = [0.0; 16];
    padded[..rest.len()].copy_from_slice(rest);
    rest.copy_from_slice(&exp(f32x16::from_slice(simd, &padded)).as_slice()[..rest.len()]);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_keeps_its_error_bounds() {
        let arguments: Vec<f32> = (-86_000..=86_000).map(|step| step as f32 / 1000.0).collect();
        let mut values = arguments.clone();
        exp_in_place(&mut values);
        for (&x, &value) in arguments.iter().zip(&values) {
            let error = (f64::from(value) / f64::from(x).exp() - 1.0).abs();
            assert!(error < if x.abs() < 8.0 { 1e-6 } else { 1e-5 }, "exp({x}) is off by {error}");
        }
    }

    #[test]
    fn extremes_stay_finite() {
        let mut values = [f32::NEG_INFINITY, -1e9, 1e9, f32::INFINITY];
        exp_in_place(&mut values);
        assert!(values[0] > 0.0 && values[1] < 1e-37 && values[2] > 1e37 && values[3].is_finite());
        let squashed =
            dispatch!(Level::new(), simd => *sigmoid(f32x16::from_fn(simd, |lane| [-1e9, 0.0, 1.0, 1e9][lane % 4])));
        for (found, expected) in squashed.iter().zip([0.0, 0.5, 0.731_058_6, 1.0]) {
            assert!((found - expected).abs() < 1e-6);
        }
    }
}
