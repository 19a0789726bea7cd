//! When sigmoid neurons and radial basis units compute Boolean functions: section 4.2 of Frasconi, Gori, Maggini and
//! Soda (1996). Numbers in brackets are its equations.
//!
//! ```
//! use r2bf::theory::Threshold;
//!
//! let rho = Threshold::new(0.1)?;
//! assert_eq!([0.05, 0.5, 0.95].map(|x| rho.quantise(x)), [Some(false), None, Some(true)]);
//! assert!(rho.widths(2).contains(&0.5));
//! assert!(rho.widths(4).is_empty());
//! # Ok::<(), base::SettingError>(())
//! ```

use std::ops::RangeInclusive;

use base::SettingError;
use serde::Serialize;

use crate::network::code_length;
use crate::{InputCentre, Network, Unit};

/// The weights (9) meet (8) with equality, so the test of (8) must forgive their rounding.
const ROUNDING: f64 = 1e-9;

/// The logical threshold ρ: values below it mean false, and values above 1 − ρ mean true.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Threshold(f64);

/// The weights with which a sigmoid neuron computes OR.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct OrWeights {
    /// The weight of each input.
    pub weight: f64,
    /// The bias.
    pub bias: f64,
}

/// The first condition of Theorem 3 that a network breaks.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Inadmissible {
    /// The initial state is not Boolean.
    #[error("neuron {0} starts between ρ and 1 − ρ")]
    Initial(usize),
    /// A unit is no minterm.
    #[error("unit {0} is not centred on a vertex of the hypercube")]
    Centre(usize),
    /// A unit breaks (15).
    #[error("unit {0} has a width outside the bounds of Theorem 2")]
    Width(usize),
    /// A neuron breaks (8).
    #[error("neuron {0} has weights outside the bounds of Theorem 1")]
    Weights(usize),
}

impl Threshold {
    /// The least threshold. Much below it, `f64` cannot tell 1 − ρ from 1.
    pub const LEAST: f64 = 1e-12;

    /// Refuses a ρ for which true and false would overlap.
    pub fn new(rho: f64) -> Result<Self, SettingError> {
        SettingError::require((Self::LEAST..0.5).contains(&rho), "rho", rho, "at least 1e-12, and below 0.5")?;
        Ok(Self(rho))
    }

    /// A round threshold of at most 0.1, with room to spare for neurons and units of these fan-ins.
    pub fn suiting(neuron_fan_in: usize, unit_fan_in: usize) -> Self {
        let candidates =
            (1..=12).flat_map(|digits| [1.0, 2.0, 5.0].map(|divisor| 1.0 / (divisor * 10f64.powi(digits))));
        let has_room = |rho: &Self| {
            rho.most_neuron_inputs() / 2 >= neuron_fan_in && rho.most_unit_inputs() >= unit_fan_in.saturating_add(1)
        };
        candidates.map(|rho| Self(rho.max(Self::LEAST))).find(has_room).unwrap_or(Self(Self::LEAST))
    }

    /// The number ρ.
    pub fn get(self) -> f64 {
        self.0
    }

    /// Boolean quantisation (5). None in the band from ρ to 1 − ρ.
    pub fn quantise(self, x: f64) -> Option<bool> {
        (x < self.0 || x > 1.0 - self.0).then_some(x > 0.5)
    }

    /// The limit (14): a neuron computes the OR of `fan_in` inputs only if ρ is below this.
    pub fn limit(fan_in: usize) -> f64 {
        1.0 / (fan_in as f64 + 1.0)
    }

    /// The largest fan-in of an OR neuron, by (14).
    pub fn most_neuron_inputs(self) -> usize {
        let estimate = (1.0 / self.0) as usize;
        (1..=estimate).rev().find(|&fan_in| self.0 < Self::limit(fan_in)).unwrap_or(1)
    }

    /// Theorem 1's weights (9), unless `fan_in` is past the limit (14). The printed bias has the wrong sign.
    pub fn or_weights(self, fan_in: usize) -> Option<OrWeights> {
        let (low, high) = (self.0, 1.0 - self.0);
        let gap = high - fan_in as f64 * low;
        (low < Self::limit(fan_in) && gap > 0.0).then(|| {
            let weight = 2.0 * self.activation() / gap;
            OrWeights { weight, bias: self.activation() - weight * high }
        })
    }

    /// Whether a neuron meets Theorem 1's constraints (8). A weight of 0 is no input.
    pub fn is_or(self, bias: f64, weights: &[f64]) -> bool {
        let slack = ROUNDING * bias.abs();
        let stays_low = bias + weights.iter().sum::<f64>() * self.0 <= slack - self.activation();
        let turns_high = |&weight: &f64| weight == 0.0 || bias + weight * (1.0 - self.0) >= self.activation() - slack;
        stays_low && weights.iter().all(|weight| *weight >= 0.0 && turns_high(weight))
    }

    /// Theorem 2's widths (15), with which a unit of `fan_in` inputs computes a minterm. It may be empty.
    pub fn widths(self, fan_in: usize) -> RangeInclusive<f64> {
        let rho = self.0;
        rho * (fan_in as f64 / -(-rho).ln_1p()).sqrt()..=(1.0 - rho) / (-rho.ln()).sqrt()
    }

    /// The largest fan-in of a unit for which [`widths`](Self::widths) is not empty.
    pub fn most_unit_inputs(self) -> usize {
        let widths = self.widths(1);
        (widths.end() / widths.start()).powi(2) as usize
    }

    /// Theorem 3's test. A network that passes keeps each neuron out of the band from ρ to 1 − ρ on every string.
    ///
    /// The theorem is about real numbers, and names no machine. [`certify`](crate::certify()) proves more.
    pub fn admit(self, network: &Network) -> Result<(), Inadmissible> {
        if let Some(neuron) = network.initial().iter().position(|&x| self.quantise(x).is_none()) {
            return Err(Inadmissible::Initial(neuron));
        }
        let inputs = code_length(network.signature().inputs().len());
        let mut incoming = vec![Vec::new(); network.neurons()];
        for (number, unit) in network.units().iter().enumerate() {
            if !is_on_vertex(unit) {
                return Err(Inadmissible::Centre(number));
            }
            if !self.widths(inputs + unit.centre.len()).contains(&unit.width) {
                return Err(Inadmissible::Width(number));
            }
            unit.links.iter().for_each(|&(neuron, weight)| incoming[neuron].push(weight));
        }
        let mut neurons = network.biases().iter().zip(&incoming);
        neurons
            .position(|(&bias, weights)| !self.is_or(bias, weights))
            .map_or(Ok(()), |at| Err(Inadmissible::Weights(at)))
    }

    /// The activation at which a sigmoid gives 1 − ρ.
    fn activation(self) -> f64 {
        ((1.0 - self.0) / self.0).ln()
    }
}

fn is_on_vertex(unit: &Unit) -> bool {
    let input = if let InputCentre::Point(point) = &unit.input { point.as_slice() } else { &[] };
    input.iter().chain(&unit.centre).all(|&x| x == 0.0 || x == 1.0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn sigmoid(activation: f64) -> f64 {
        1.0 / (1.0 + (-activation).exp())
    }

    #[test]
    fn the_bias_of_equation_9_is_negative() {
        let rho = Threshold::new(0.1).unwrap();
        let OrWeights { weight, bias } = rho.or_weights(3).unwrap();
        assert_eq!(format!("{weight:.4} {bias:.4}"), "7.3241 -4.3944");
        assert!(rho.is_or(bias, &[weight; 3]));
        assert!(!rho.is_or(-bias, &[weight; 3]), "the sign as printed");
        assert!(!rho.is_or(bias, &[weight; 4]));
        assert!(!rho.is_or(bias, &[weight, weight / 2.0]));
    }

    #[test]
    fn the_width_of_the_experiments_lies_outside_theorem_2() {
        let widths = Threshold::new(0.1).unwrap().widths(2);
        assert_eq!(format!("{widths:.3?}"), "0.436..=0.593");
        assert!(!widths.contains(&0.3));
    }

    #[test]
    fn the_fan_in_limit_is_strict() {
        let rho = Threshold::new(0.1).unwrap();
        assert_eq!((rho.most_neuron_inputs(), rho.most_unit_inputs()), (8, 3));
        assert_eq!(rho.or_weights(9), None);
        assert_eq!(Threshold::new(1.0 / 3.0).unwrap().or_weights(2), None);
    }

    #[test]
    fn impossible_thresholds_are_refused() {
        for rho in [0.0, -0.1, 0.5, 2.0, 1e-300, f64::NAN] {
            assert_eq!(Threshold::new(rho).unwrap_err().key, "rho");
        }
    }

    proptest! {
        #[test]
        fn the_worst_inputs_give_boolean_outputs(neuron_fan_in in 0..100_000usize, unit_fan_in in 1..70_000usize) {
            let threshold = Threshold::suiting(neuron_fan_in, unit_fan_in);
            let rho = threshold.get();
            let (low, high) = (rho * 0.999, 1.0 - rho * 0.999);
            let OrWeights { weight, bias } = threshold.or_weights(neuron_fan_in.max(1)).unwrap();
            prop_assert_eq!(threshold.quantise(sigmoid(bias + weight * low * neuron_fan_in as f64)), Some(false));
            prop_assert_eq!(threshold.quantise(sigmoid(bias + weight * high)), Some(true));
            let widths = threshold.widths(unit_fan_in);
            for width in [widths.start(), widths.end()] {
                let unit = |distance: f64| threshold.quantise((-distance / (width * width)).exp());
                prop_assert_eq!((unit(low * low * unit_fan_in as f64), unit(high * high)), (Some(true), Some(false)));
            }
        }

        #[test]
        fn the_largest_fan_ins_are_the_last_that_work(rho in 0.001..0.499f64) {
            let rho = Threshold::new(rho).unwrap();
            let (neuron, unit) = (rho.most_neuron_inputs(), rho.most_unit_inputs());
            prop_assert!(rho.or_weights(neuron).is_some() && rho.or_weights(neuron + 1).is_none());
            prop_assert!(!rho.widths(unit).is_empty() && rho.widths(unit + 1).is_empty());
        }
    }
}
