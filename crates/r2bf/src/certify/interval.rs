//! Intervals that hold whatever the reference evaluator computes from any numbers inside their operands.
//!
//! Each end is moved outward by one `f64` after each operation. The exact result then lies between the two ends, and
//! so does the evaluator's, since rounding never carries a number past an `f64`. Only `exp` is not correctly rounded.

/// The relative room around `exp`, 2⁻⁴⁶. It covers an error of 16 units in the last place, both here and in the
/// evaluator. The usual maths libraries stay within one.
const EXP_ALLOWANCE: f64 = 64.0 * f64::EPSILON;
/// `exp` is not called past this, which keeps clear of overflow and of subnormal numbers.
const EXP_RANGE: f64 = 300.0;

/// The numbers from `low` to `high`, with both ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub fn point(x: f64) -> Self {
        Self { low: x, high: x }
    }

    fn outward(low: f64, high: f64) -> Self {
        Self { low: low.next_down(), high: high.next_up() }
    }

    pub fn holds(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn width(self) -> f64 {
        self.high - self.low
    }

    pub fn plus(self, other: Self) -> Self {
        Self::outward(self.low + other.low, self.high + other.high)
    }

    pub fn times(self, factor: f64) -> Self {
        let (first, second) = (factor * self.low, factor * self.high);
        Self::outward(first.min(second), first.max(second))
    }

    /// `(x - centre) * (x - centre)`.
    pub fn squared_offset(self, centre: f64) -> Self {
        let Self { low, high } = self.plus(Self::point(-centre));
        let (nearest, furthest) = (0f64.clamp(low, high), high.max(-low));
        Self::outward(nearest * nearest, furthest * furthest)
    }

    /// `exp(-(x / divisor))`, for a divisor above 0.
    pub fn gaussian(self, divisor: f64) -> Self {
        Self::outward(self.low / divisor, self.high / divisor).exp_of_negative()
    }

    /// `1 / (1 + exp(-x))`.
    pub fn sigmoid(self) -> Self {
        let divisor = Self::point(1.0).plus(self.exp_of_negative());
        let Self { low, high } = Self::outward(1.0 / divisor.high, 1.0 / divisor.low);
        Self { low: low.max(0.0), high: high.min(1.0) }
    }

    fn exp_of_negative(self) -> Self {
        let exp = |x: f64| (-x).clamp(-EXP_RANGE, EXP_RANGE).exp();
        Self {
            low: if self.high > EXP_RANGE { 0.0 } else { exp(self.high) * (1.0 - EXP_ALLOWANCE) },
            high: if self.low < -EXP_RANGE { f64::INFINITY } else { exp(self.low) * (1.0 + EXP_ALLOWANCE) },
        }
    }
}

/// The box that holds just `state`.
pub(super) fn point_box(state: &[f64]) -> Vec<Interval> {
    state.iter().copied().map(Interval::point).collect()
}

pub(super) fn box_holds(outer: &[Interval], inner: &[Interval]) -> bool {
    outer.iter().zip(inner).all(|(outer, &inner)| outer.holds(inner))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Numbers of every size that a network may hold, and many near the ends of `exp`'s range.
    fn numbers() -> impl Strategy<Value = f64> {
        let any_size = (-1.0..1.0f64, -320..100i32).prop_map(|(x, exponent)| x * 10f64.powi(exponent));
        prop_oneof![any_size, -2.0..2.0f64, -800.0..800.0f64, Just(0.0)]
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(5000))]

        #[test]
        fn each_operation_holds_its_rounded_result(mut three in [numbers(), numbers(), numbers()], other in numbers()) {
            three.sort_by(f64::total_cmp);
            let interval = Interval { low: three[0], high: three[2] };
            let divisor = (other * other).max(1e-200);
            for x in three {
                prop_assert!(interval.plus(Interval::point(other)).holds(Interval::point(x + other)));
                prop_assert!(interval.times(other).holds(Interval::point(other * x)));
                prop_assert!(interval.squared_offset(other).holds(Interval::point((x - other) * (x - other))));
                for error in [1.0 - 16.0 * f64::EPSILON, 1.0, 1.0 + 16.0 * f64::EPSILON] {
                    prop_assert!(interval.gaussian(divisor).holds(Interval::point((-(x / divisor)).exp() * error)));
                    prop_assert!(interval.sigmoid().holds(Interval::point(1.0 / (1.0 + (-x).exp() * error))));
                }
            }
        }
    }
}
