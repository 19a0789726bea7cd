//! The learner [`Merge`]: iterative widening of the beam of [state merging](crate::merge), with a short
//! [annealing](crate::polish) of each result. A round's time is proportional to its width.

use automata::{Learner, LearnerError, Noise, Round, Standing, Task};
use base::{Budget, SettingError, seeded};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::guess;
use crate::merge::{Pass, plan};
use crate::metered::{self, Unfinished, unless_spent};
use crate::polish::{Polish, Preorder};

/// The short annealing that each result gets, and the most nats that a mistake costs in it.
const POLISH_SWEEPS: u64 = 4;
const POLISH_MISTAKE_CAP: f64 = 2.5;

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

    /// Adds the result of each search to `round`.
    fn search(&self, task: &Task, standing: &Standing, budget: &Budget, round: &mut Round) -> Result<(), Unfinished> {
        let width = (self.first_width as f64 * self.growth.powf(standing.turn as f64)).min(self.max_width as f64);
        let (rng, meter) = (&mut seeded(task.seed, &[crate::MERGE_STREAM, standing.turn]), &mut budget.meter());
        let (tree, baseline_bits) = (Preorder::of(task.tree, meter)?, metered::baseline_bits(task, meter)?);
        let must_fit = task.scorer.noise() == Noise::Rate(0.0)
            && standing.leaders.first().is_none_or(|best| best.score.mistakes > 0);
        for attempt in plan::attempts(task, standing, baseline_bits) {
            let shuffle = if standing.turn == 0 { 0 } else { rng.random::<u32>() | 1 };
            let pass = Pass { noise: attempt.noise, width: (width * attempt.share).ceil() as usize, must_fit, shuffle };
            let hint = task.hint.filter(|_| attempt.from_hint);
            let (arcs, work) = pass.run(task, &tree.classes, hint, budget)?;
            round.work += work + crate::passes(task, 8);
            let matched = hint.map(crate::own_states).unwrap_or_default();
            let merged = guess::complete(task, arcs, &matched, &mut budget.closing_meter())?;
            let polish = Polish { sweeps: POLISH_SWEEPS, ..Polish::default() };
            let improved = polish.improve(task, &tree, &merged, POLISH_MISTAKE_CAP, rng, budget);
            let (polished, polishing) = improved.inspect_err(|_| round.found.push((merged, ())))?;
            round.work += polishing;
            let is_beyond_doubt = polished.score.mistakes == 0 && polished.score.bits() < baseline_bits / 50.0;
            round.found.push((polished.machine, ()));
            if is_beyond_doubt || budget.is_spent() {
                break;
            }
        }
        Ok(())
    }
}

impl Learner for Merge {
    type Witness = ();

    fn round(&self, task: &Task, standing: &Standing, budget: &Budget) -> Result<Round, LearnerError> {
        let mut round = Round::new(Vec::new(), crate::passes(task, 6));
        unless_spent(self.search(task, standing, budget, &mut round))?;
        Ok(round)
    }
}
