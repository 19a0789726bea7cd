//! Red-blue state merging (Lang, Pearlmutter and Price, 1998) under a likelihood score, searched with a beam.
//!
//! A pass decides each arc once, against every red state, in each hypothesis. So it takes O(width × arcs × states)
//! trial merges, and a trial is at worst linear in the sample.

mod beam;
mod evidence;
mod fold;
mod folding;
pub(crate) mod frequency;
mod nodes;
pub(crate) mod plan;
mod prior;
mod screen;
mod tally;

use automata::{Machine, Task, Transitions};
use base::{Budget, Spent};

use crate::classes::Classes;
pub(crate) use beam::Beam;
use fold::Fold;
pub(crate) use fold::{Decision, HOPELESS_NATS};
pub(crate) use folding::{Blue, Folding};
pub(crate) use screen::Screen;
use tally::Likelihood;

/// A machine may cost this share of the sample's information, or this many nats, before the beam gives up on it.
const ALLOWED_SHARE: f64 = 0.7;
const LEAST_ALLOWANCE: f64 = 150.0;
/// The best score may fall by this many nats, plus this share of the information, before the beam narrows.
const LEAST_DIP: f64 = 12.0;
const DIP_SHARE: f64 = 0.02;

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
    ) -> Result<(Transitions, u64), Spent> {
        let meter = &mut budget.meter();
        let Self { noise, width, must_fit, shuffle } = *self;
        let likelihood = Likelihood::new(classes, task.tree.signature().outputs().len(), noise, meter)?;
        let information = plan::information(task, classes, noise);
        let beam = Beam {
            evidence: &likelihood,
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
            Some(skeleton) => Fold::onto(skeleton, task.tree, classes, &likelihood, meter)?,
            None => Fold::new(task.tree, classes, meter)?,
        };
        Ok(beam.search(fold, budget))
    }
}
