//! The learners of a run. This is the one place where they are passed in.

use automata::{Learner, LearnerError, Round, Standing, Task};
use base::Budget;
use r2bf::Witness;
use serde::{Deserialize, Serialize};

use super::{LearnError, Method, Settings};

/// Where a machine came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Origin {
    /// The machine of one state that gives the commonest output. Every run starts with it.
    Majority,
    /// The hint, as it was given.
    Hint,
    /// State merging.
    Merge,
    /// Local search on another machine.
    Polish,
    /// The SAT solver.
    Exact,
    /// Extraction from a trained network.
    R2bf,
    /// The frequencies of what follows what in the accepted strings.
    Likelihood,
}

/// A round of any learner. Only a network leaves a witness.
pub(super) type AnyRound = Round<Option<Witness>>;
type AnyLearner = Box<dyn Fn(&Task, &Standing, &Budget) -> Result<AnyRound, LearnerError> + Send + Sync>;

/// The learners that this build has, set up and checked.
pub(super) struct Learners {
    pub method: Method,
    /// Of two that are equally due, the earlier goes first.
    list: Vec<(Origin, AnyLearner)>,
}

impl Learners {
    pub fn new(settings: &Settings) -> Result<Self, LearnError> {
        settings.check()?;
        let mut list = vec![
            (Origin::Merge, erased(Box::new(settings.merge.clone()), |()| None)),
            (Origin::Exact, erased(Box::new(settings.exact.clone()), |()| None)),
            (Origin::Polish, erased(Box::new(settings.polish.clone()), |()| None)),
        ];
        list.extend(crate::training::learner(settings)?.map(|network| (Origin::R2bf, erased(network, Some))));
        Ok(Self { method: settings.method, list })
    }

    pub fn names(&self) -> impl Iterator<Item = Origin> {
        self.list.iter().map(|(name, _)| *name)
    }

    /// One round of the learner called `name`. One that this build lacks has nothing to find.
    pub fn round(
        &self,
        name: Origin,
        task: &Task,
        standing: &Standing,
        budget: &Budget,
    ) -> Result<AnyRound, LearnerError> {
        let learner = self.list.iter().find(|(own, _)| *own == name);
        learner.map_or_else(|| Ok(exhausted()), |(_, round)| round(task, standing, budget))
    }
}

/// The round of a learner that can find nothing.
pub(super) fn exhausted() -> AnyRound {
    let mut nothing = Round::new(Vec::new(), 0);
    nothing.exhausted = true;
    nothing
}

fn erased<W: 'static>(
    learner: Box<dyn Learner<Witness = W> + Send + Sync>,
    witness: fn(W) -> Option<Witness>,
) -> AnyLearner {
    Box::new(move |task, standing, budget| {
        let round = learner.round(task, standing, budget)?;
        let found = round.found.into_iter().map(|(machine, own)| (machine, witness(own)));
        let mut erased = Round::new(found.collect(), round.work);
        (erased.least_states, erased.exhausted) = (round.least_states, round.exhausted);
        Ok(erased)
    })
}
