//! Which learner gets the next round, and when rounds have stopped paying.
//!
//! Both follow from counted work and from scores, never from the clock, so that runs repeat.

use automata::{Candidate, Task};
use serde::{Deserialize, Serialize};

use super::Method;

/// The work after the last gain, in microseconds of one core, that any run is given.
const LEAST_PATIENCE: f64 = 2e6;
/// The network alone needs far more, since one round of it takes seconds.
const NETWORK_PATIENCE: f64 = 2e7;
/// The patience for each squared bit that a better machine might spend.
const PATIENCE_PER_SQUARED_BIT: f64 = 200.0;
/// A machine that fits, and is this many times shorter than the labels, ends the search.
const OVERWHELMING: f64 = 500.0;
/// Under `auto`, a sample with more labels is not tried by SAT until some machine fits it.
const SMALL_SAMPLE: usize = 300;
/// The work in which polish may show what it can do with a poor machine.
const POLISH_TRIAL: u64 = 2_000_000;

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
    /// The score of the machine of one state.
    pub baseline_bits: f64,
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
    /// Whether the round found a new best machine.
    pub has_paid: bool,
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
    last_to_gain: Option<Worker>,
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
        if outcome.has_paid {
            (self.work_at_last_gain, self.last_to_gain) = (self.work(), Some(outcome.worker));
        }
    }

    /// The worker furthest behind its share. None when no round could find anything more.
    pub fn next(&self, situation: &Situation) -> Option<Worker> {
        let best = situation.leaders[0].score;
        if best.mistakes == 0 && best.states <= situation.least_states && self.work() > 0 {
            return None;
        }
        let workers = [Worker::Merge, Worker::Exact, Worker::Polish, Worker::R2bf].into_iter();
        let open = workers.filter(|&worker| !self.accounts[worker as usize].exhausted);
        let lag = |worker: Worker| {
            let share = self.share(worker, situation) * if self.last_to_gain == Some(worker) { 2 } else { 1 };
            // A round of the network cannot be cut up, so it waits until the others have had as much.
            let deposit = if worker == Worker::R2bf { network_work(situation.task) } else { 0 };
            (share > 0).then(|| ((self.accounts[worker as usize].work + deposit).div_ceil(share), worker))
        };
        open.filter_map(lag).min_by_key(|&(lag, _)| lag).map(|(_, worker)| worker)
    }

    fn share(&self, worker: Worker, Situation { method, task, leaders, baseline_bits, .. }: &Situation) -> u64 {
        let best = leaders[0].score;
        match (method, worker) {
            (Method::R2bf, Worker::R2bf) => 1,
            // One round of merging gives a machine to deliver if time runs out.
            (Method::Exact, Worker::Merge) => u64::from(self.turns(Worker::Merge) == 0),
            (Method::Exact, Worker::Exact) => 1,
            (Method::Merge | Method::Auto, Worker::Merge) => 12,
            (Method::Merge | Method::Auto, Worker::Polish) if best.bits() < self.worth_polishing() * baseline_bits => {
                10
            }
            (Method::Merge | Method::Auto, Worker::Polish) => 2,
            (Method::Auto, Worker::R2bf) => 1,
            (Method::Auto, Worker::Exact) if task.tree.conflicts().next().is_none() => {
                match (task.tree.observations() <= SMALL_SAMPLE, best.mistakes == 0) {
                    (true, true) => 12,
                    (false, false) => 0,
                    _ => 1,
                }
            }
            _ => 0,
        }
    }

    /// The share of the baseline's bits below which a machine is worth polishing. From a machine that explains little,
    /// polish finds a small target soon or never.
    fn worth_polishing(&self) -> f64 {
        if self.accounts[Worker::Polish as usize].work < POLISH_TRIAL { 0.97 } else { 0.88 }
    }

    /// Whether a run that was not told its number of rounds should end.
    pub fn has_stopped_paying(&self, situation: &Situation) -> bool {
        let best = situation.leaders[0].score;
        let awaits_proof = situation.method == Method::Auto && self.turns(Worker::Exact) == 0;
        if best.mistakes == 0 && OVERWHELMING * best.bits() < situation.baseline_bits && !awaits_proof {
            return situation.method != Method::Exact && self.work() > 0;
        }
        let least = if situation.method == Method::R2bf { NETWORK_PATIENCE } else { LEAST_PATIENCE };
        let patience = least.max(doubt(situation)).max(2.0 * self.work_at_last_gain as f64);
        situation.method != Method::Exact && (self.work() - self.work_at_last_gain) as f64 > patience
    }
}

/// Roughly what one round of the network costs.
fn network_work(task: &Task) -> u64 {
    (500_000 + 1_000 * task.tree.observations() as u64).min(16_000_000)
}

/// The work that it may take to beat the best machine. It grows with the size that a better one could have, and
/// shrinks as the sample outweighs the best one.
fn doubt(&Situation { leaders, baseline_bits, .. }: &Situation) -> f64 {
    let best = leaders[0].score;
    if best.bits() > 0.75 * baseline_bits {
        return PATIENCE_PER_SQUARED_BIT * best.bits().powi(2);
    }
    let size = best.bits().min(2.0 * best.machine_bits + 50.0);
    let share = size / baseline_bits;
    PATIENCE_PER_SQUARED_BIT * size.powi(2) * (4.0 * share).min(1.0) * (40.0 * share).min(1.0)
}
