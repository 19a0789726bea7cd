//! What a learning run gives.

use std::fmt::{self, Display};

use automata::{Evaluation, Evidence, Kind, Machine, Score};
use base::{Symbol, Warning};
use serde::Serialize;

use super::{Conflict, Estimate, HintChange, Origin, Settings, Verdict, part};
use crate::words::{counted, left_out};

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
    /// How often it is right about new input, where a sound estimate exists.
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
    /// All labelled examples, unless time was too short for so many.
    pub(super) examples_studied: usize,
    pub(super) unlabelled: usize,
    pub(super) settings: Settings,
}

impl Learned {
    /// Whether the machine fits every label, and no smaller one can. A sample of one label proves nothing.
    pub fn proved_minimal(&self) -> bool {
        self.score.mistakes == 0 && self.score.states <= self.least_states && self.verdict != Verdict::OneLabel
    }

    /// Whether the run was stopped before any learner had found a machine.
    pub fn is_untrained(&self) -> bool {
        self.origin == Origin::Majority && self.stop.is_early()
    }

    /// What was odd about the sample, which the warnings cite as `sample_name`.
    pub fn warnings(&self, sample_name: &str) -> Vec<Warning> {
        let unlabelled = left_out(self.unlabelled);
        let general = unlabelled.into_iter().chain(part::warning(self.examples_studied, self.evaluation.examples));
        let mut warnings: Vec<_> = general.map(|message| Warning::new(sample_name, None, message)).collect();
        let of_conflict = |conflict: &Conflict, more: &str| {
            Warning::new(sample_name, Some(conflict.lines[1]), format!("{conflict}; taken as noise{more}"))
        };
        match self.conflicts.as_slice() {
            // In a real log, conflicts are too common to list.
            [first, rest @ ..] if self.machine.kind() == Kind::Mealy && !rest.is_empty() => {
                warnings.push(of_conflict(first, &format!(", like {}", counted(rest.len(), "other conflict"))));
            }
            all => warnings.extend(all.iter().map(|conflict| of_conflict(conflict, ""))),
        }
        warnings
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

impl Stop {
    /// Whether the search wanted to go on.
    pub(super) fn is_early(self) -> bool {
        matches!(self, Self::Time | Self::Interrupted)
    }
}

/// A run as it stands after a round. It displays as "round 3; best so far: 4 states, 0 mistakes".
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The rounds done.
    pub rounds: u64,
    /// The score of the best machine so far.
    pub best: Score,
}

impl Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&crate::words::progress(self.rounds, Some(&self.best)))
    }
}
