//! Red-blue state merging (Lang, Pearlmutter and Price, 1998) under a likelihood score, searched with a beam.

mod beam;
mod fold;
mod nodes;
mod plan;
mod prior;
mod screen;
mod tally;

use automata::{Learner, LearnerError, Machine, Noise, Round, Standing, Task, Transitions};
use base::{Budget, SettingError, seeded};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::classes::Classes;
use crate::guess;
use crate::polish::{Polish, Preorder};
use beam::Beam;
use fold::Fold;
use tally::Likelihood;

/// A machine may cost this share of the sample's information, or this many nats, before the beam gives up on it.
const ALLOWED_SHARE: f64 = 0.7;
const LEAST_ALLOWANCE: f64 = 150.0;
/// The best score may fall by this many nats, plus this share of the information, before the beam narrows.
const LEAST_DIP: f64 = 12.0;
const DIP_SHARE: f64 = 0.02;
/// The short annealing that each result gets, and the most nats that a mistake costs in it.
const POLISH_SWEEPS: u64 = 4;
const POLISH_LENIENCY: f64 = 2.5;

/// State merging. Each round searches with a wider beam, and polishes what it finds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Merge {
    /// The beam's width in the first round. At 1, that round is a greedy pass.
    pub first_width: usize,
    /// What the width is multiplied by after each round.
    pub growth: f64,
    /// The width at which it stops growing.
    pub max_width: usize,
}

impl Default for Merge {
    fn default() -> Self {
        Self { first_width: 1, growth: 2.0, max_width: 50_000 }
    }
}

impl Merge {
    /// Refuses a setting outside its range.
    pub fn check(&self) -> Result<(), SettingError> {
        let Self { first_width, growth, max_width } = *self;
        SettingError::require((1..=1_000_000).contains(&max_width), "merge.max_width", max_width, "from 1 to 1000000")?;
        let is_within = (1..=max_width).contains(&first_width);
        SettingError::require(is_within, "merge.first_width", first_width, "from 1 to merge.max_width")?;
        SettingError::require((1.0..=100.0).contains(&growth), "merge.growth", growth, "from 1 to 100")
    }
}

impl Learner for Merge {
    type Witness = ();

    fn round(&self, task: &Task, standing: &Standing, budget: &Budget) -> Result<Round, LearnerError> {
        let width = (self.first_width as f64 * self.growth.powf(standing.turn as f64)).min(self.max_width as f64);
        let rng = &mut seeded(task.seed, &[crate::MERGE_STREAM, standing.turn]);
        let (tree, baseline_bits) = (Preorder::of(task.tree), task.scorer.baseline_bits());
        let must_fit = task.scorer.noise() == Noise::Rate(0.0)
            && standing.leaders.first().is_none_or(|best| best.score.mistakes > 0);
        let mut round = Round::new(Vec::new(), crate::passes(task, 6));
        for attempt in plan::attempts(task, standing, baseline_bits) {
            let shuffle = if standing.turn == 0 { 0 } else { rng.random::<u32>() | 1 };
            let pass = Pass { noise: attempt.noise, width: (width * attempt.share).ceil() as usize, must_fit, shuffle };
            let hint = task.hint.filter(|_| attempt.from_hint);
            let (arcs, work) = pass.run(task, &tree.classes, hint, budget);
            let merged = guess::complete(task, arcs, &hint.map(crate::own_states).unwrap_or_default())?;
            let polish = Polish { sweeps: POLISH_SWEEPS, ..Polish::default() };
            let (polished, polishing) = polish.improve(task, &tree, &merged, POLISH_LENIENCY, rng, budget)?;
            round.work += work + polishing + crate::passes(task, 8);
            let is_beyond_doubt = polished.score.mistakes == 0 && polished.score.bits() < baseline_bits / 50.0;
            round.found.push((polished.machine, ()));
            if is_beyond_doubt || budget.is_spent() {
                break;
            }
        }
        Ok(round)
    }
}

/// One beam search.
pub(crate) struct Pass {
    pub noise: f64,
    pub width: usize,
    /// Whether to go on adding states, however many it takes to fit.
    pub must_fit: bool,
    pub shuffle: u32,
}

impl Pass {
    /// The arcs of `skeleton` with those that the search adds, and the work done.
    pub fn run(
        &self,
        task: &Task,
        classes: &Classes,
        skeleton: Option<&Machine>,
        budget: &Budget,
    ) -> (Transitions, u64) {
        let Self { noise, width, must_fit, shuffle } = *self;
        let likelihood = Likelihood::new(classes, task.tree.signature().outputs().len(), noise);
        let information = plan::information(task, classes, noise);
        let beam = Beam {
            likelihood: &likelihood,
            width,
            max_states: task.max_states.unwrap_or(usize::MAX),
            learnable: plan::learnable_states(task, information),
            allowance: (ALLOWED_SHARE * information).max(LEAST_ALLOWANCE),
            must_fit,
            deepest_dip: LEAST_DIP + DIP_SHARE * information,
            given_arcs: skeleton.map_or(0, |skeleton| skeleton.transitions().arcs().count()),
            shuffle,
        };
        let fold = match skeleton {
            Some(skeleton) => Fold::onto(skeleton, task.tree, classes, &likelihood),
            None => Fold::new(task.tree, classes),
        };
        beam.search(fold, budget)
    }
}
