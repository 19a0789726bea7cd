//! Which learner gets the next round, and when rounds have stopped paying.
//!
//! Both follow from counted work and from scores, never from the clock, so that runs repeat.

use automata::{Candidate, Task};
use serde::{Deserialize, Serialize};

use super::Method;

/// The work after the last gain, in microseconds of one core, that any run is given.
const LEAST_PATIENCE: u64 = 1_000_000;

/// Who can take a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Worker {
    Merge,
    Polish,
    Exact,
    R2bf,
}

/// What the schedule may look at.
pub(super) struct Situation<'a> {
    pub method: Method,
    pub task: &'a Task<'a>,
    /// Best first, and never empty.
    pub leaders: &'a [Candidate],
    /// Proved: no machine with fewer states fits the whole sample.
    pub least_states: usize,
}

/// How one round went.
pub(super) struct Outcome {
    pub worker: Worker,
    pub work: u64,
    /// The worker can find nothing new, or cannot take the task.
    pub exhausted: bool,
    /// If the round found a new best machine, the bits that it saves. A tiny sample can make this negative.
    pub gain: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Account {
    turns: u64,
    work: u64,
    exhausted: bool,
}

/// All that is remembered of the rounds so far. It is stored in checkpoints.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Schedule {
    accounts: [Account; 4],
    work_at_last_gain: u64,
}

impl Schedule {
    /// The rounds that `worker` has had.
    pub fn turns(&self, worker: Worker) -> u64 {
        self.accounts[worker as usize].turns
    }

    /// The work of all rounds.
    pub fn work(&self) -> u64 {
        self.accounts.iter().map(|account| account.work).sum()
    }

    /// The work that it took to find the best machine.
    pub fn work_at_last_gain(&self) -> u64 {
        self.work_at_last_gain
    }

    pub fn record(&mut self, outcome: &Outcome) {
        let account = &mut self.accounts[outcome.worker as usize];
        account.turns += 1;
        account.work += outcome.work.max(1);
        account.exhausted = outcome.exhausted;
        if outcome.gain.is_some() {
            self.work_at_last_gain = self.work();
        }
    }

    /// The worker furthest behind its share. None when no round could find anything more.
    pub fn next(&self, situation: &Situation) -> Option<Worker> {
        let best = situation.leaders[0].score;
        if best.mistakes == 0 && best.states <= situation.least_states && self.work() > 0 {
            return None;
        }
        let shares: &[(Worker, u64)] = match situation.method {
            Method::R2bf => &[(Worker::R2bf, 1)],
            Method::Merge => &[(Worker::Merge, 4), (Worker::Polish, 1)],
            // One round of merging gives a machine to deliver if time runs out.
            Method::Exact if self.turns(Worker::Merge) == 0 => &[(Worker::Merge, 1)],
            Method::Exact => &[(Worker::Exact, 1)],
            Method::Auto if situation.task.tree.conflicts().next().is_some() => {
                &[(Worker::Merge, 12), (Worker::Polish, 3), (Worker::R2bf, 2)]
            }
            Method::Auto => &[(Worker::Merge, 12), (Worker::Exact, 1), (Worker::Polish, 3), (Worker::R2bf, 2)],
        };
        let open = shares.iter().filter(|&&(worker, _)| !self.accounts[worker as usize].exhausted);
        open.min_by_key(|&&(worker, share)| self.accounts[worker as usize].work.div_ceil(share)).map(|&(next, _)| next)
    }

    /// Whether a run that was not told its number of rounds should end.
    pub fn has_stopped_paying(&self, situation: &Situation) -> bool {
        let idle = self.work() - self.work_at_last_gain;
        let patience = if situation.method == Method::R2bf { 10 * LEAST_PATIENCE } else { LEAST_PATIENCE };
        situation.method != Method::Exact && idle > patience.max(3 * self.work_at_last_gain)
    }
}
