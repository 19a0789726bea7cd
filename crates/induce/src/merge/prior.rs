//! How likely a run of decisions is, before any label is seen.
//!
//! Two accounts compete. In one, each arc leads to any of n states, for an unknown n that the run itself reveals. In
//! the other, the machine has [habits](crate::habits). A run is as likely as both together make it.

use crate::habits::{Chances, Habits};

/// The prior falls with this power of the size, past what the sample could teach.
const TAIL_POWER: f64 = 24.0;
/// In nats. A promotion puts its costs off, so without a toll a beam that has lost its way promotes everything.
const TOLL: f64 = 0.3;

/// The log probability of a run under each account.
#[derive(Clone, Copy, Default)]
pub struct Prior {
    random: f64,
    habitual: f64,
    habits: Habits,
}

/// The probability, under each account, that the next arc leads to a new state.
#[derive(Clone, Copy)]
pub struct Novelty {
    random: f64,
    habitual: f64,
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
        Self { random: (new / all).max(1e-3), habitual: (known / (arcs + 2.0)).min(0.5), states: known }
    }
}

impl Prior {
    pub fn nats(&self) -> f64 {
        self.random.max(self.habitual) + (-(self.random - self.habitual).abs()).exp().ln_1p()
    }

    pub fn promoted(&self, novelty: Novelty) -> Self {
        Self {
            random: self.random + novelty.random.ln() - TOLL,
            habitual: self.habitual + novelty.habitual.ln() - TOLL,
            ..*self
        }
    }

    pub fn merged(&self, novelty: Novelty, chances: &Chances) -> Self {
        Self {
            random: self.random + ((1.0 - novelty.random) / novelty.states).ln(),
            habitual: self.habitual + ((1.0 - novelty.habitual) * f64::from(self.habits.probability(chances))).ln(),
            habits: self.habits.after(chances),
        }
    }

    /// The share of belief that the random account holds.
    pub fn randomness(&self) -> f64 {
        (self.random - self.nats()).exp()
    }

    /// The probability of a merge: the exponential of what [`merged`](Self::merged) adds, but cheaper.
    pub fn merge_probability(&self, randomness: f64, novelty: Novelty, chances: &Chances) -> f64 {
        randomness * (1.0 - novelty.random) / novelty.states
            + (1.0 - randomness) * (1.0 - novelty.habitual) * f64::from(self.habits.probability(chances))
    }
}
