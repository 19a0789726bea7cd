//! What training minimises: a cost E, the penalty P of (16), and the index V of (17) that joins them.

use super::batch::Target;
use crate::Gate;

/// The targets d⁻ and d⁺ of section 6.1.
pub(crate) const TARGETS: [f32; 2] = [0.1, 0.9];
/// Keeps the logarithm of a probability finite.
pub(crate) const LEAST_PROBABILITY: f32 = 1e-7;

/// The price of one output at one label.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cost {
    /// Equation (2): the squared shortfall from [`TARGETS`].
    ThresholdLms,
    /// Cross-entropy, where each label is replaced by one of the others at this rate.
    CrossEntropy { flip_rate: f32 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Objective {
    pub cost: Cost,
    /// λ.
    pub penalty: f32,
    /// The penalty applies between ρ and 1 − ρ.
    pub rho: f32,
    /// With E₀ and K·T. None leaves the gate wide open.
    pub gate: Option<(Gate, f32, f32)>,
    /// The standard deviation of the noise that is added to each neuron's activation.
    pub jitter: f32,
}

/// E, P and V of one start on one batch.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Terms {
    pub cost: f32,
    pub penalty: f32,
    pub index: f32,
}

fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

/// A label of probability p is seen with probability `floor + scale × p`. Returns the floor and the scale.
pub(crate) fn flip_mixture(flip_rate: f32, outputs: usize) -> (f32, f32) {
    let floor = flip_rate / (outputs.max(2) - 1) as f32;
    (floor + LEAST_PROBABILITY, 1.0 - flip_rate - floor)
}

impl Objective {
    pub fn band(&self) -> [f32; 2] {
        [self.rho, 1.0 - self.rho]
    }

    fn opening(&self, cost: f32) -> f32 {
        self.gate.map_or(1.0, |(_, threshold, temperature)| sigmoid((threshold - cost) / temperature))
    }

    pub fn terms(&self, cost: f32, penalty: f32) -> Terms {
        Terms { cost, penalty, index: cost + self.penalty * penalty * self.opening(cost) }
    }

    /// The derivatives of V by E and by P.
    pub fn slopes(&self, terms: Terms) -> (f32, f32) {
        let opening = self.opening(terms.cost);
        let closing = match self.gate {
            Some((Gate::Whole, _, temperature)) => opening * (1.0 - opening) / temperature,
            _ => 0.0,
        };
        (1.0 - self.penalty * terms.penalty * closing, self.penalty * opening)
    }

    /// The cost of one row's `targets`. Writes its derivative by each activation to `slopes`, and spoils `activations`.
    ///
    /// A lone output stands for label 1, and its complement for label 0.
    #[inline]
    pub fn cost_at(&self, activations: &mut [f32], targets: &[Target], slopes: &mut [f32]) -> f32 {
        slopes.fill(0.0);
        match self.cost {
            Cost::CrossEntropy { flip_rate } => cross_entropy(flip_rate, activations, targets, slopes),
            Cost::ThresholdLms => threshold_lms(activations, targets, slopes),
        }
    }
}

#[inline]
fn threshold_lms(activations: &[f32], targets: &[Target], slopes: &mut [f32]) -> f32 {
    let (first_label, [low, high]) = (usize::from(activations.len() == 1), TARGETS);
    let mut cost = 0.0;
    for (label, (&activation, slope)) in (first_label..).zip(activations.iter().zip(slopes)) {
        let output = sigmoid(activation);
        for target in targets {
            let excess = if target.label.index() == label { (output - high).min(0.0) } else { (output - low).max(0.0) };
            cost += target.weight * excess * excess;
            *slope += 2.0 * target.weight * excess * output * (1.0 - output);
        }
    }
    cost
}

#[inline]
fn cross_entropy(flip_rate: f32, activations: &mut [f32], targets: &[Target], slopes: &mut [f32]) -> f32 {
    let (floor, scale) = flip_mixture(flip_rate, activations.len());
    let mut cost = 0.0;
    if let [activation] = *activations {
        for target in targets {
            let sign = if target.label.index() == 1 { 1.0 } else { -1.0 };
            let own = sigmoid(sign * activation);
            cost -= target.weight * (floor + scale * own).ln();
            slopes[0] -= target.weight * sign * scale * own * (1.0 - own) / (floor + scale * own);
        }
        return cost;
    }
    let largest = activations.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    activations.iter_mut().for_each(|activation| *activation = (*activation - largest).max(-40.0).exp());
    let total: f32 = activations.iter().sum();
    for target in targets {
        let own = activations[target.label.index()] / total;
        cost -= target.weight * (floor + scale * own).ln();
        let pull = target.weight * scale * own / (floor + scale * own);
        slopes.iter_mut().zip(&*activations).for_each(|(slope, share)| *slope += pull * share / total);
        slopes[target.label.index()] -= pull;
    }
    cost
}
