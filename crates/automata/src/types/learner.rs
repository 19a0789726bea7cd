//! The contract that every automaton learner keeps.

use base::{Budget, LimitError};

use crate::{Machine, MachineError, Noise, PrefixTree, Score, Scorer};

/// What is to be learned. It is the same in every round of a run.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Task<'a> {
    /// The sample.
    pub tree: &'a PrefixTree,
    /// The score that ranks candidates, and the noise that it assumes.
    pub scorer: Scorer<'a>,
    /// A partial or partly wrong machine to start from, with the tree's signature.
    pub hint: Option<&'a Machine>,
    /// The most states that a candidate may have.
    pub max_states: Option<usize>,
    /// The seed of every random choice.
    pub seed: u64,
}

impl<'a> Task<'a> {
    /// A task with no hint, no cap on states, and seed 0.
    pub fn new(tree: &'a PrefixTree, noise: Noise) -> Self {
        Self { tree, scorer: Scorer::new(tree, noise), hint: None, max_states: None, seed: 0 }
    }
}

/// A machine with its score.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// The machine.
    pub machine: Machine,
    /// Its score on the task's sample.
    pub score: Score,
}

/// What the earlier rounds of a run have found.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Standing<'a> {
    /// How many rounds this learner has had. It seeds the round, and sets its effort.
    pub turn: u64,
    /// The best distinct machines from all learners, best first.
    pub leaders: &'a [Candidate],
    /// Proved: no machine with fewer states fits the whole sample.
    pub least_states: usize,
}

/// What one round found. `W` is whatever else a learner keeps of a machine, such as the network that it came from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Round<W = ()> {
    /// Machines with no missing arc, in an order that the number of threads does not affect.
    pub found: Vec<(Machine, W)>,
    /// The work done, counted and not timed, in units of about a microsecond on one core.
    pub work: u64,
    /// Proved: no machine with fewer states fits the whole sample.
    pub least_states: usize,
    /// Whether further rounds of this learner can find nothing new.
    pub exhausted: bool,
}

impl<W> Round<W> {
    /// A round that proved nothing.
    pub fn new(found: Vec<(Machine, W)>, work: u64) -> Self {
        Self { found, work, least_states: 0, exhausted: false }
    }
}

/// Why a learner cannot take a task.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LearnerError {
    /// The method's own tables would not fit.
    #[error(transparent)]
    Limit(#[from] LimitError),
    /// The method does not apply to this task.
    #[error("{cause}; {remedy}")]
    Unsuitable {
        /// What stands in the way.
        cause: String,
        /// What to try.
        remedy: String,
    },
    /// The learner built something that is not a machine.
    #[error(transparent)]
    Machine(#[from] MachineError),
}

/// A way to find machines, a round at a time.
///
/// A round's result depends on the task and the standing alone, never on the clock, the number of threads or anything
/// that the learner remembers. So a run resumes from its standing. A spent budget ends a round early, with what it has.
pub trait Learner {
    /// What comes with each machine.
    type Witness;

    /// Does one round, on the current rayon pool.
    fn round(&self, task: &Task, standing: &Standing, budget: &Budget) -> Result<Round<Self::Witness>, LearnerError>;
}
