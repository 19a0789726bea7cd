//! Red-blue state merging (Lang, Pearlmutter and Price, 1998) under a likelihood score, searched with a beam.

mod beam;
mod fold;
mod nodes;
mod prior;
mod screen;
mod tally;

use automata::{Learner, LearnerError, Machine, Noise, Round, Standing, Task};
use base::{Budget, SettingError, seeded};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::classes::Classes;
use crate::polish::{Polish, Preorder};
use crate::{guess, knob};
use beam::Beam;
use fold::Fold;
use tally::Likelihood;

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
        Self { first_width: knob("W", 1.0) as usize, growth: 3.0, max_width: 50_000 }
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
        let classes = Classes::of(task.tree);
        let width =
            (self.first_width as f64 * self.growth.powf(standing.turn as f64)).min(self.max_width as f64) as usize;
        let rng = &mut seeded(task.seed, &[crate::MERGE_STREAM, standing.turn]);
        let mut rates = match task.scorer.noise() {
            Noise::Rate(rate) => vec![rate],
            Noise::Auto => vec![0.0, 0.1],
        };
        if knob("E", -1.0) >= 0.0 {
            rates = vec![knob("E", 0.0)];
        }
        let (mut found, mut work): (Vec<Machine>, u64) = (Vec::new(), 0);
        let preorder = Preorder::of(task.tree);
        for noise in rates {
            let likelihood = Likelihood::new(&classes, task.tree.signature().outputs().len(), noise);
            let learnable = learnable_states(task, &classes, noise);
            let max_states = task.max_states.unwrap_or(usize::MAX).min(if noise > 0.0 {
                (learnable * 2.0) as usize + 8
            } else {
                usize::MAX
            });
            let shuffle = if standing.turn == 0 { 0 } else { rng.random::<u32>() | 1 };
            let beam = Beam {
                likelihood: &likelihood,
                width,
                max_states,
                learnable,
                trust: knob("TRUST", 1.0),
                shuffle,
                work_limit: u64::MAX,
            };
            let (fold, matched) = match task.hint {
                Some(hint) => (Fold::onto(hint, task.tree, &classes, &likelihood), crate::own_states(hint)),
                None => (Fold::new(task.tree, &classes), Vec::new()),
            };
            let (finalists, spent) = beam.search(fold, budget);
            work += spent;
            for arcs in finalists.into_iter().take(1) {
                let machine = guess::complete(task, arcs, &matched)?;
                let polish = Polish { sweeps: knob("SW", 4.0) as u64, ..Polish::default() };
                let (polished, spent) = polish.improve(task, &preorder, &machine, knob("LEN", 2.5), rng, budget)?;
                work += spent;
                found.push(polished.machine);
            }
        }
        Ok(Round::new(found.into_iter().map(|machine| (machine, ())).collect(), work))
    }
}

/// About the size of the largest random machine that the sample holds enough information to find.
fn learnable_states(task: &Task, classes: &Classes, noise: f64) -> f64 {
    let tree = task.tree;
    let labelled = (0..tree.node_count()).filter(|&node| !tree.labels(node).is_empty()).count() as f64;
    let entropy = |share: f64| if share > 0.0 { -share * share.ln() } else { 0.0 };
    let symbols = tree.signature().inputs().len().max(2) as f64;
    let contexts = if tree.signature().kind() == automata::Kind::Mealy { symbols } else { 1.0 };
    let per_label = classes.shares().iter().copied().map(entropy).sum::<f64>() / contexts;
    let nats =
        labelled * (per_label - entropy(noise) - entropy(1.0 - noise)).max(0.2 * per_label) / knob("MARGIN", 2.0);
    (0..8).fold(2.0, |states: f64, _| (nats / ((symbols - 1.0) * states.ln() + 2.0)).max(2.0))
}
