//! How likely a run of decisions is, before any label is seen.
//!
//! Two models are averaged. In the random one, each arc leads to any of n states, for an unknown n that the run itself
//! reveals. In the structured one, targets follow the [mixture](crate::target_prior). A decision takes constant time,
//! once its [`Novelty`] is known.

use crate::target_prior::{Chances, MixtureWeights};

/// The prior falls with this power of the size, past what the sample could teach.
const TAIL_POWER: f64 = 24.0;
/// In nats. A promotion puts its costs off, so without a penalty a beam that has lost its way promotes everything.
const PROMOTION_PENALTY: f64 = 0.3;

/// The log probability of a run under each model.
#[derive(Clone, Copy, Default)]
pub struct Prior {
    random: f64,
    structured: f64,
    mixture: MixtureWeights,
}

/// The probability, under each model, that the next arc leads to a new state.
#[derive(Clone, Copy)]
pub struct Novelty {
    random: f64,
    structured: f64,
    states: f64,
}

impl Novelty {
    /// After `arcs` arcs have led to `states` states. Sizes above `learnable` are taken as ever less likely.
    pub fn after(arcs: usize, states: usize, learnable: f64) -> Self {
        let (arcs, known) = (arcs as f64, states as f64);
        let ln_factorial = |n: f64| (n + 0.5) * (n + 1.0).ln() - n + 1.0 / (12.0 * (n + 1.0));
        let sizes = std::iter::successors(Some(known), |size| Some((size + 1.0).max(size * 1.04)));
        let weighed: Vec<(f64, f64)> = sizes
            .take_while(|&size| size <= 4.0 * learnable.max(known))
            .map(|size| {
                let spacing = (1.0 / size).max(0.04).ln();
                let unlearnable = TAIL_POWER * (size / learnable).ln().max(0.0);
                (
                    size,
                    spacing - unlearnable + ln_factorial(size) - ln_factorial(size - known) - (arcs + 1.0) * size.ln(),
                )
            })
            .collect();
        let most = weighed.iter().map(|&(_, weight)| weight).fold(f64::NEG_INFINITY, f64::max);
        let (mut new, mut all) = (0.0, 0.0);
        for (size, weight) in weighed {
            new += (weight - most).exp() * (size - known) / size;
            all += (weight - most).exp();
        }
        Self { random: (new / all).max(1e-3), structured: (known / (arcs + 2.0)).min(0.5), states: known }
    }
}

impl Prior {
    pub fn nats(&self) -> f64 {
        self.random.max(self.structured) + (-(self.random - self.structured).abs()).exp().ln_1p()
    }

    pub fn promoted(&self, novelty: Novelty) -> Self {
        Self {
            random: self.random + novelty.random.ln() - PROMOTION_PENALTY,
            structured: self.structured + novelty.structured.ln() - PROMOTION_PENALTY,
            ..*self
        }
    }

    pub fn merged(&self, novelty: Novelty, chances: &Chances) -> Self {
        Self {
            random: self.random + ((1.0 - novelty.random) / novelty.states).ln(),
            structured: self.structured
                + ((1.0 - novelty.structured) * f64::from(self.mixture.probability(chances))).ln(),
            mixture: self.mixture.after(chances),
        }
    }

    /// The share of belief that the random model holds.
    pub fn randomness(&self) -> f64 {
        (self.random - self.nats()).exp()
    }

    /// The probability of a merge: the exponential of what [`merged`](Self::merged) adds, but cheaper.
    pub fn merge_probability(&self, randomness: f64, novelty: Novelty, chances: &Chances) -> f64 {
        randomness * (1.0 - novelty.random) / novelty.states
            + (1.0 - randomness) * (1.0 - novelty.structured) * f64::from(self.mixture.probability(chances))
    }
}
