//! The machine that the frequencies of the accepted strings give, and whether to deliver it.
//!
//! The labels do not pay for its states, so the score would never choose it. But it has hardly used them, so its record
//! on them is a held-out one. It leads if that record takes fewer bits than the best machine for the labels does, and
//! if it also makes fewer mistakes, or its states are worth their cost in predicting the symbols of the accepted strings.

use automata::{Candidate, Noise, Score, Task};
use base::Budget;
use logs::Validator;

use super::search;

/// A tie goes to this machine, since the score charges for each symbol of a class.
const CHARGED_SHARE: f64 = 0.7;
/// A lead of this many labels is not chance.
const TELLING_MISTAKES: usize = 3;

pub(super) struct Rival {
    pub candidate: Candidate,
    /// Its score, with the strings that it gets right by luck in place of its states.
    pub vouched: Score,
    validator: Validator,
    symbol_bits: f64,
}

impl Rival {
    /// Whether the sample may have natural frequencies, by a quick look.
    pub fn is_worth_seeking(task: &Task, budget: &Budget) -> bool {
        task.hint.is_none() && Validator::is_promising(task.tree, task.seed, budget)
    }

    pub fn seek(task: &Task, budget: &Budget) -> Option<Self> {
        let validator = Validator::learn(task.tree, task.seed, budget)?;
        let candidate = search::assess(task, &validator.machine)?;
        let mut vouched = candidate.score;
        vouched.machine_bits = task.scorer.mistake_bits(vouched.mistakes + validator.lucky) - vouched.mistake_bits;
        let symbol_bits = validator.symbol_bits(&candidate.machine, task.tree);
        tracing::info!(states = vouched.states, mistakes = vouched.mistakes, lucky = validator.lucky, "likelihood");
        Some(Self { candidate, vouched, validator, symbol_bits })
    }

    pub fn beats(&self, other: &Candidate, task: &Task) -> bool {
        let own = self.candidate.score;
        let joint_bits = CHARGED_SHARE * own.machine_bits + own.mistake_bits + self.symbol_bits;
        let is_more_accurate = own.mistakes + self.validator.lucky + TELLING_MISTAKES < other.score.mistakes;
        (task.scorer.noise() != Noise::Rate(0.0) || own.mistakes == 0)
            && self.candidate.machine != other.machine
            && self.vouched.bits() < other.score.bits()
            && (is_more_accurate
                || joint_bits < other.score.bits() + self.validator.symbol_bits(&other.machine, task.tree))
    }
}
