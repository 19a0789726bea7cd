//! Subsequential transducers from pairs of strings, of which some may be wrong.
//!
//! As in OSTIA (Oncina, García and Vidal, 1993), outputs are written as early as they can be, and states are merged
//! unless their pairs disagree. Here the red-blue merger does that, with a test that allows for noise, and local search
//! follows. Of several such rounds, the one with the shortest description wins.

mod cost;
mod draft;
mod finish;
mod groups;
mod likeness;
mod polish;
#[cfg(test)]
mod tests;
mod waiting;

use std::marker::PhantomData;

use automata::TransducerState;
use base::{Budget, Spent, Symbol};
use rand::RngExt;

use self::draft::{Draft, Rest};
use self::likeness::Likeness;
use self::polish::{Polisher, Scored};
use self::waiting::{PairEvidence, Waiting};
use crate::TRANSDUCE_STREAM;
use crate::merge::Beam;

/// The share of wrong pairs that is assumed unless it is given. More are tolerated.
const USUAL_NOISE: f64 = 0.03;
/// The most states that a round's merger may make, unless an earlier round needed over half as many.
const FIRST_STATES: usize = 32;
/// The search ends after this many rounds that gain nothing, or sooner once this many have found the same.
const IDLE_ROUNDS: u64 = 8;
const AGREEING_ROUNDS: u64 = 3;
/// Rounds whose descriptions differ by fewer nats count as having found the same.
const SAME_NATS: f64 = 3.0;

/// An input and its output.
pub type Example<'a> = (&'a [Symbol], &'a [Symbol]);

/// A search for a transducer.
#[derive(Clone, Copy, Debug)]
pub struct Transduction {
    /// The sizes of the two alphabets.
    pub symbols: [usize; 2],
    /// The share of wrong pairs, if it is known.
    pub noise: Option<f64>,
    /// The most states allowed.
    pub max_states: usize,
    /// The rounds to do, or None to go on while they pay.
    pub rounds: Option<u64>,
    /// The seed of every random choice.
    pub seed: u64,
}

/// What a search found.
#[derive(Clone, Debug)]
pub struct Transduced {
    /// The states, of which the first is the start.
    pub states: Vec<TransducerState>,
    /// The rounds that were finished.
    pub rounds: u64,
    /// Whether the budget ended the search.
    pub was_cut_short: bool,
}

struct Problem<'a> {
    pairs: &'a [Rest<'a>],
    inputs: usize,
    outputs: usize,
    noise: f64,
    max_states: usize,
}

/// One pass of the merger.
struct Merging {
    noise: f64,
    max_states: usize,
    shuffle: u32,
}

impl Transduction {
    /// The best transducer found. `report` is told the rounds done and the states of the best, after each round.
    pub fn run(&self, examples: &[Example], budget: &Budget, mut report: impl FnMut(u64, usize)) -> Transduced {
        let (pairs, [inputs, outputs]) = (distinct(examples), self.symbols);
        let noise = self.noise.unwrap_or(USUAL_NOISE);
        let problem = Problem { pairs: &pairs, inputs, outputs, noise, max_states: self.max_states };
        let mut polisher = Polisher::new(&problem, budget);
        let mut best = polisher.scored(Draft::blank(inputs));
        let (mut rounds, mut idle, mut agreeing, mut was_cut_short) = (0, 0, 0, false);
        while !was_cut_short
            && self.rounds.map_or(idle < IDLE_ROUNDS && agreeing < AGREEING_ROUNDS, |most| rounds < most)
        {
            let merged = problem.merged(Draft::blank(inputs), &self.merging(rounds, &problem, &best), budget);
            let Ok(draft) = merged else {
                was_cut_short = true;
                break;
            };
            let mut own = polisher.scored(draft);
            was_cut_short = polisher.polish(&mut own).is_err();
            (idle, agreeing) = match own.nats - best.nats {
                change if change < -SAME_NATS => (0, 1),
                change if change > SAME_NATS => (idle + 1, agreeing),
                _ => (idle + 1, agreeing + 1),
            };
            if own.nats < best.nats {
                best = own;
            }
            rounds += u64::from(!was_cut_short);
            report(rounds, best.draft.states());
        }
        Transduced { states: finish::completed(&best.draft, &pairs, &polisher.costs), rounds, was_cut_short }
    }

    /// The second round starts from one state, and leaves it to local search to add more. That suits rules with few
    /// exceptions, where the merger's early decisions have little to go by.
    fn merging(&self, round: u64, problem: &Problem, best: &Scored) -> Merging {
        let rng = &mut base::seeded(self.seed, &[TRANSDUCE_STREAM, round]);
        let most = match round {
            1 => 1,
            _ if problem.noise == 0.0 => usize::MAX,
            _ => FIRST_STATES.max(2 * best.draft.states()),
        };
        let noise = match self.noise {
            None if round > 1 => best.error_rate().clamp(USUAL_NOISE, 0.15) * rng.random_range(0.5..2.0),
            _ => problem.noise,
        };
        Merging { noise, max_states: most, shuffle: rng.random() }
    }
}

impl<'a> Problem<'a> {
    /// `draft` with its missing arcs decided.
    fn merged(&self, draft: Draft<'a>, merging: &Merging, budget: &Budget) -> Result<Draft<'a>, Spent> {
        let beam = Beam {
            evidence: &PairEvidence {
                likeness: Likeness::new(merging.noise),
                is_exact: self.noise == 0.0,
                pairs: PhantomData,
            },
            // Gains are odds against promoting one node, and do not add up to a score that could rank whole paths.
            width: 1,
            max_states: merging.max_states.min(self.max_states),
            learnable: (self.pairs.len() as f64).sqrt().max(2.0),
            allowance: f64::INFINITY,
            must_fit: true,
            deepest_dip: f64::INFINITY,
            given_arcs: draft.arcs.iter().flatten().count(),
            shuffle: merging.shuffle,
        };
        beam.search(Waiting::new(draft, self.pairs, merging.noise, &mut budget.meter())?, budget).0.ok_or(Spent)
    }
}

/// Each distinct pair with its count, but for those whose input has another output more often.
fn distinct<'a>(examples: &[Example<'a>]) -> Vec<Rest<'a>> {
    let mut sorted = examples.to_vec();
    sorted.sort_unstable();
    let of_input = |same: &[Example<'a>]| {
        let rest = |equal: &[Example<'a>]| Rest { input: equal[0].0, output: equal[0].1, weight: equal.len() as u32 };
        let mut rests: Vec<Rest> = same.chunk_by(|a, b| a == b).map(rest).collect();
        let most = rests.iter().map(|rest| rest.weight).max();
        rests.retain(|rest| Some(rest.weight) == most);
        rests
    };
    sorted.chunk_by(|a, b| a.0 == b.0).flat_map(of_input).collect()
}
