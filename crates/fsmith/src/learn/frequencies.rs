//! The machine that the frequencies of the accepted strings give, and whether to deliver it.
//!
//! The labels do not pay for its states, so the score would never choose it. But it has hardly used them, so its record
//! on them is a held-out one. It leads if that record takes fewer bits than the best machine for the labels does, and
//! if it also makes fewer mistakes, or its states are worth their cost in predicting the symbols of the accepted strings.

use automata::{ACCEPT, Candidate, Machine, Noise, REJECT, Score, Task};
use base::Budget;
use logs::Validator;

use super::search;

/// A tie goes to this machine, since the score charges for each symbol of a class.
const CHARGED_SHARE: f64 = 0.7;
/// A lead of this many labels is not chance.
const TELLING_MISTAKES: usize = 3;
/// A state that so few prefixes reach stands for only a few strings.
const FEW_PREFIXES: usize = 3;
const MOST_GAPS_TRIED: usize = 200;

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
        let candidate = search::assess(task, &without_gaps(extract::minimise(&validator.machine), task))?;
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

/// A short string is in a sample once or not at all, so its absence says little. Where accepting a few such strings
/// makes the machine smaller, and none is rejected, they are accepted.
fn without_gaps(mut machine: Machine, task: &Task) -> Machine {
    let mut tried = 0;
    loop {
        let mut prefixes = vec![Vec::new(); machine.state_count()];
        (0..)
            .zip(task.tree.states_in(machine.transitions()))
            .for_each(|(node, state)| prefixes[state.unwrap_or_default().index()].push(node));
        let is_gap = |&state: &usize| {
            let is_unlabelled = prefixes[state].iter().all(|&node| task.tree.labels(node).is_empty());
            machine.outputs()[state] == REJECT && (1..=FEW_PREFIXES).contains(&prefixes[state].len()) && is_unlabelled
        };
        let filled = |state: usize| {
            let mut outputs = machine.outputs().to_vec();
            (outputs[state], tried) = (ACCEPT, tried + 1);
            let changed = Machine::new(machine.signature().clone(), machine.transitions().clone(), outputs).ok()?;
            Some(extract::minimise(&changed)).filter(|changed| changed.state_count() < machine.state_count())
        };
        match (0..machine.state_count()).filter(is_gap).take(MOST_GAPS_TRIED).find_map(filled) {
            Some(smaller) if tried <= MOST_GAPS_TRIED => machine = smaller,
            _ => return machine,
        }
    }
}
