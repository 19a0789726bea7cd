//! What a learning run gives.

use automata::{Evaluation, Evidence, Machine, Score};
use base::Symbol;
use serde::Serialize;

use super::{Conflict, Estimate, HintChange, Origin, Verdict};

/// The best machine of a run, and how far to trust it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Learned {
    /// The machine, minimised. Arcs that no example takes are marked as guesses.
    pub machine: Machine,
    /// Its description length.
    pub score: Score,
    /// Its record on the sample, with each label that it disputes.
    pub evaluation: Evaluation,
    /// What the sample says about each of its states and arcs.
    pub evidence: Evidence,
    /// The learner that found it.
    pub origin: Origin,
    /// Proved: no machine with fewer states than this fits every label.
    pub least_states: usize,
    /// How far the sample supports the machine.
    pub verdict: Verdict,
    /// The accuracy of a side run on strings that it did not see, unless there was too little data or time for one.
    pub estimate: Option<Estimate>,
    /// The strings that the sample labels in more than one way.
    pub conflicts: Vec<Conflict>,
    /// What the machine did not keep of the hint. None without a hint, or if the two are too large to match.
    pub hint_changes: Option<Vec<HintChange>>,
    /// The strings most worth labelling next, best first, if [some were asked for](crate::Job::suggest).
    pub suggestions: Vec<Vec<Symbol>>,
    /// The trained network that gave the best machine of all networks, if any was trained.
    pub network: Option<r2bf::Witness>,
    /// The rounds done, those in a checkpoint included.
    pub rounds: u64,
    /// Why there were no more.
    pub stop: Stop,
}

impl Learned {
    /// Whether the machine fits every label, and no smaller one can.
    pub fn proved_minimal(&self) -> bool {
        self.score.mistakes == 0 && self.score.states <= self.least_states
    }

    /// The lines whose labels the machine disputes, in rising order.
    pub fn suspects(&self) -> Vec<usize> {
        let mut lines: Vec<usize> = self.evaluation.mistakes.iter().map(|mistake| mistake.line).collect();
        lines.dedup();
        lines
    }
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stop {
    /// No further round could find anything.
    Complete,
    /// Further rounds had stopped paying.
    Settled,
    /// The rounds asked for were done.
    Rounds,
    /// Time ran out.
    Time,
    /// The budget was cancelled, as by Ctrl-C.
    Interrupted,
}

/// A run as it stands after a round.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The rounds done.
    pub rounds: u64,
    /// The score of the best machine so far.
    pub best: Score,
}
