//! Which learner gets the next round, and when rounds have stopped paying.
//!
//! **Sharing.** Each learner has a share, which depends on the method and on the best machine so far. The next round
//! goes to the learner whose work so far, divided by its share, is least: stride scheduling (Waldspurger and Weihl,
//! 1995). The learner that found the best machine has its share doubled.
//!
//! **Stopping.** No round is given once the best machine is proved minimal, but for a short look at others of its size.
//! A run that was not told its number of rounds
//! also ends when the work since the last gain passes a [patience](Schedule::patience), or at once if the sample bears
//! the machine out overwhelmingly. The method `exact` ends only with its proof.
//!
//! Both follow from counted work and from scores, never from the clock, so that runs repeat. Work is in microseconds of
//! one core. The constants were chosen on random DFAs and protocol logs; none follows from theory.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};

use super::{Method, Origin};

const SECOND: u64 = 1_000_000;

/// Merging solves the most problems for its work, so it has the largest share.
const FULL_SHARE: u64 = 12;
/// Polish, when there is a machine worth polishing.
const POLISH_SHARE: u64 = 10;
/// Polish otherwise, since it sometimes finds a small target from nothing.
const POLISH_LEAST_SHARE: u64 = 2;
/// The network, while little is explained of a sample that suits its normalised state. It finds machines through noise
/// that merging cannot.
const NETWORK_SHARE: u64 = 6;
/// Below this many labels merging reaches further, so the network has that share for two rounds only.
const AMPLE_SAMPLE: usize = 3000;
/// A learner that seldom wins here, but sometimes wins alone.
const TOKEN_SHARE: u64 = 1;
/// Up to this many labels, SAT usually finishes its proof.
const SMALL_SAMPLE: usize = 300;
/// From a machine that explains little, polish finds a small target within this much work, or never.
const POLISH_TRIAL: u64 = 2 * SECOND;
/// During that trial, a machine is worth polishing if it has under this share of the baseline's bits.
const SAVES_ANYTHING: f64 = 0.97;
/// Below this share of the baseline's bits, a machine holds a real part of the target.
const SAVES_MUCH: f64 = 0.88;

/// What one round of the network costs: a fixed part, a part for each label, and the most that it takes.
const NETWORK_ROUND: u64 = SECOND / 2;
const NETWORK_ROUND_PER_LABEL: u64 = 1_000;
const LONGEST_NETWORK_ROUND: u64 = 16 * SECOND;

/// The work after the last gain that any run is given.
const LEAST_PATIENCE: u64 = 2 * SECOND;
/// The work after the last gain that goes into choosing among the smallest machines.
const WORK_AMONG_EQUALS: u64 = SECOND / 2;
/// The network alone needs far more, since one round of it takes seconds.
const NETWORK_PATIENCE: u64 = 20 * SECOND;
/// The patience for each squared bit that a better machine might spend. A merging pass is about quadratic in the size.
const PATIENCE_PER_SQUARED_BIT: f64 = 200.0;
/// Above this share of the baseline's bits, the best machine says nothing of the target's size.
const UNSOLVED: f64 = 0.75;
/// Otherwise a better machine is taken to have at most twice its bits, and this many more.
const SPARE_BITS: f64 = 50.0;
/// Patience falls in proportion once the labels have this many times the bits of that machine, and again at the second.
const OUTWEIGHED: [f64; 2] = [4.0, 40.0];
/// A machine that fits, and is this many times shorter than the labels, ends the search.
const OVERWHELMING: f64 = 500.0;

/// All that the schedule may know of the sample and of the best machine.
#[derive(Clone, Copy, Debug)]
pub(super) struct Situation {
    pub method: Method,
    /// The sample's labels, or steps of traces.
    pub labels: usize,
    /// Whether some string has two labels.
    pub has_conflicts: bool,
    /// Whether the network's rounds begin with a normalised state, which makes the first ones short.
    pub suits_normalised_state: bool,
    /// The description length under the machine of one state.
    pub baseline_bits: f64,
    /// The description length under the best machine, and the part of it that names the machine.
    pub bits: f64,
    pub machine_bits: f64,
    /// Whether the best machine fits every label.
    pub fits: bool,
    /// Whether it is proved that no smaller machine fits.
    pub is_smallest: bool,
}

impl Situation {
    /// Whether the best machine holds a real part of the target.
    pub fn explains_much(&self) -> bool {
        self.bits < SAVES_MUCH * self.baseline_bits
    }

    fn favours_network(&self) -> bool {
        self.suits_normalised_state && !self.explains_much()
    }

    /// What the network's first round is taken to cost.
    fn network_round(&self) -> u64 {
        let labels = if self.favours_network() { 0 } else { self.labels as u64 };
        (NETWORK_ROUND + NETWORK_ROUND_PER_LABEL * labels).min(LONGEST_NETWORK_ROUND)
    }

    /// Whether the sample is so thin that other machines of the best one's size may fit it, with fewer bits.
    fn has_equals(&self) -> bool {
        self.method == Method::Auto && self.labels <= SMALL_SAMPLE && 2.0 * self.machine_bits > self.baseline_bits
    }

    /// The work that it may take to beat the best machine. It grows with the size that a better one could have, and
    /// shrinks as the sample outweighs that size.
    fn work_to_beat(&self) -> f64 {
        if self.bits > UNSOLVED * self.baseline_bits {
            return PATIENCE_PER_SQUARED_BIT * self.bits.powi(2);
        }
        let size = self.bits.min(2.0 * self.machine_bits + SPARE_BITS);
        let [first, second] = OUTWEIGHED.map(|times| (times * (size / self.baseline_bits)).min(1.0));
        PATIENCE_PER_SQUARED_BIT * size.powi(2) * first * second
    }
}

/// How one round went.
pub(super) struct Outcome {
    pub learner: Origin,
    pub work: u64,
    /// The learner can find nothing new, or cannot take the task.
    pub exhausted: bool,
    /// Whether the round found a new best machine.
    pub has_gained: bool,
}

/// What one learner has had.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Usage {
    turns: u64,
    work: u64,
    exhausted: bool,
}

/// All that is remembered of the rounds so far. It is stored in checkpoints.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Schedule {
    #[serde(alias = "accounts", deserialize_with = "by_name")]
    learners: BTreeMap<Origin, Usage>,
    work_at_last_gain: u64,
    last_to_gain: Option<Origin>,
    /// Whether a part of the sample gave the best machine, and the rest bore it out.
    #[serde(skip)]
    is_confirmed: bool,
}

/// Version 1 of the checkpoint lists exactly four learners, by position.
fn by_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<Origin, Usage>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Stored {
        Listed([Usage; 4]),
        Named(BTreeMap<Origin, Usage>),
    }
    Ok(match Stored::deserialize(deserializer)? {
        Stored::Listed(list) => {
            [Origin::Merge, Origin::Polish, Origin::Exact, Origin::R2bf].into_iter().zip(list).collect()
        }
        Stored::Named(named) => named,
    })
}

impl Schedule {
    fn usage(&self, learner: Origin) -> Usage {
        self.learners.get(&learner).copied().unwrap_or_default()
    }

    /// The rounds that `learner` has had.
    pub fn turns(&self, learner: Origin) -> u64 {
        self.usage(learner).turns
    }

    /// The work of all rounds.
    pub fn work(&self) -> u64 {
        self.learners.values().fold(0, |sum, usage| sum.saturating_add(usage.work))
    }

    /// The work that it took to find the best machine.
    pub fn work_at_last_gain(&self) -> u64 {
        self.work_at_last_gain
    }

    /// The work since then.
    pub fn idle_work(&self) -> u64 {
        self.work().saturating_sub(self.work_at_last_gain)
    }

    pub fn record(&mut self, outcome: &Outcome) {
        let usage = self.learners.entry(outcome.learner).or_default();
        usage.turns = usage.turns.saturating_add(1);
        usage.work = usage.work.saturating_add(outcome.work.max(1));
        usage.exhausted = outcome.exhausted;
        if outcome.has_gained {
            (self.work_at_last_gain, self.last_to_gain) = (self.work(), Some(outcome.learner));
            self.is_confirmed = false;
        }
    }

    /// Notes that the best machine came from a part of the sample, and that the rest bore it out.
    pub fn confirm(&mut self) {
        self.is_confirmed = true;
    }

    pub fn is_confirmed(&self) -> bool {
        self.is_confirmed
    }

    /// Gives `learner` no more rounds.
    pub fn retire(&mut self, learner: Origin) {
        self.learners.entry(learner).or_default().exhausted = true;
    }

    /// Whether the search has gone on without a gain for as long as any must, whatever a better machine might take.
    pub fn has_idled(&self) -> bool {
        self.idle_work() > LEAST_PATIENCE.max(self.work_at_last_gain.saturating_mul(2))
    }

    /// The first of `learners` that is furthest behind its share. None when no round could find anything more.
    pub fn next(&self, learners: impl Iterator<Item = Origin>, situation: &Situation) -> Option<Origin> {
        let is_open = situation.has_equals() && self.idle_work() < WORK_AMONG_EQUALS;
        if situation.fits && situation.is_smallest && self.work() > 0 && !is_open {
            return None;
        }
        let work_per_share = |learner: Origin| {
            let share = self.share(learner, situation) * if self.last_to_gain == Some(learner) { 2 } else { 1 };
            // A round of the network cannot be cut up, so it waits until the others have had as much.
            let wait = if learner == Origin::R2bf { situation.network_round() } else { 0 };
            (share > 0).then(|| (self.usage(learner).work.saturating_add(wait).div_ceil(share), learner))
        };
        let open = learners.filter(|&learner| !self.usage(learner).exhausted);
        open.filter_map(work_per_share).min_by_key(|&(work, _)| work).map(|(_, learner)| learner)
    }

    fn share(&self, learner: Origin, situation: &Situation) -> u64 {
        match (situation.method, learner) {
            (Method::R2bf, Origin::R2bf) | (Method::Exact, Origin::Exact) => 1,
            // One round of merging gives a machine to deliver if time runs out.
            (Method::Exact, Origin::Merge) => u64::from(self.turns(Origin::Merge) == 0),
            // What the rest of the sample may still teach is rare arcs, which polish finds in far less time.
            (_, Origin::Merge) if self.is_confirmed && self.turns(Origin::Polish) == 0 => 0,
            (Method::Merge | Method::Auto, Origin::Merge) => FULL_SHARE,
            (Method::Merge | Method::Auto, Origin::Polish) if self.is_worth_polishing(situation) => POLISH_SHARE,
            (Method::Merge | Method::Auto, Origin::Polish) => POLISH_LEAST_SHARE,
            (Method::Auto, Origin::R2bf) if self.is_worth_training(situation) => NETWORK_SHARE,
            (Method::Auto, Origin::R2bf) => TOKEN_SHARE,
            (Method::Auto, Origin::Exact) if !situation.has_conflicts => {
                match (situation.labels <= SMALL_SAMPLE, situation.fits) {
                    (true, true) => FULL_SHARE,
                    (false, false) => 0,
                    _ => TOKEN_SHARE,
                }
            }
            _ => 0,
        }
    }

    fn is_worth_training(&self, situation: &Situation) -> bool {
        situation.favours_network() && (situation.labels >= AMPLE_SAMPLE || self.turns(Origin::R2bf) < 2)
    }

    fn is_worth_polishing(&self, situation: &Situation) -> bool {
        let is_on_trial = self.usage(Origin::Polish).work < POLISH_TRIAL;
        situation.explains_much() || (is_on_trial && situation.bits < SAVES_ANYTHING * situation.baseline_bits)
    }

    /// Whether a run that was not told its number of rounds should end.
    pub fn has_stopped_paying(&self, situation: &Situation) -> bool {
        let awaits_proof = situation.method == Method::Auto && self.turns(Origin::Exact) == 0;
        let is_overwhelming = situation.fits && OVERWHELMING * situation.bits < situation.baseline_bits;
        let has_had_last_word = if situation.fits { !awaits_proof } else { self.turns(Origin::Polish) > 0 };
        let is_borne_out = self.is_confirmed && has_had_last_word;
        let patience =
            if is_borne_out || (is_overwhelming && !awaits_proof) { None } else { Some(self.patience(situation)) };
        situation.method != Method::Exact
            && patience.map_or(self.work() > 0, |patience| self.idle_work() as f64 > patience)
    }

    /// The largest of a fixed least, twice the work that the best machine took, and the work that a better one may take.
    fn patience(&self, situation: &Situation) -> f64 {
        let least = if situation.method == Method::R2bf { NETWORK_PATIENCE } else { LEAST_PATIENCE };
        (least as f64).max(2.0 * self.work_at_last_gain as f64).max(situation.work_to_beat())
    }
}
