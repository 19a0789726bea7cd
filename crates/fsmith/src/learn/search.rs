//! The loop of rounds: each learner's machines are minimised, scored, and ranked with those found before.

use std::fmt::{self, Display};

use automata::{Candidate, Learner, LearnerError, Machine, Round, Score, Standing, StateId, Task, Transitions};
use base::Budget;
use r2bf::{NetworkLearner, Witness};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::schedule::{Outcome, Schedule, Situation, Worker};
use super::{LearnError, Method, Settings};

/// The distinct machines kept from round to round.
const LEADERS: usize = 8;

/// Where a machine came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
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
}

impl Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl From<Worker> for Origin {
    fn from(worker: Worker) -> Self {
        match worker {
            Worker::Merge => Self::Merge,
            Worker::Polish => Self::Polish,
            Worker::Exact => Self::Exact,
            Worker::R2bf => Self::R2bf,
        }
    }
}

/// The learners of a run, set up and checked.
pub(super) struct Learners<'a> {
    pub settings: &'a Settings,
    network: NetworkLearner,
}

impl<'a> Learners<'a> {
    pub fn new(settings: &'a Settings) -> Result<Self, LearnError> {
        settings.check()?;
        Ok(Self { settings, network: NetworkLearner::new(&settings.r2bf, settings.backend)? })
    }

    fn round(
        &self,
        worker: Worker,
        task: &Task,
        standing: &Standing,
        budget: &Budget,
    ) -> Result<Round<Option<Witness>>, LearnerError> {
        let plain = |round| with_witnesses(round, |()| None);
        match worker {
            Worker::Merge => self.settings.merge.round(task, standing, budget).map(plain),
            Worker::Polish => self.settings.polish.round(task, standing, budget).map(plain),
            Worker::Exact => self.settings.exact.round(task, standing, budget).map(plain),
            Worker::R2bf => self.network.round(task, standing, budget).map(|round| with_witnesses(round, Some)),
        }
    }
}

fn with_witnesses<W, V>(round: Round<W>, convert: impl Fn(W) -> V) -> Round<V> {
    let found = round.found.into_iter().map(|(machine, witness)| (machine, convert(witness)));
    let mut converted = Round::new(found.collect(), round.work);
    (converted.least_states, converted.exhausted) = (round.least_states, round.exhausted);
    converted
}

/// Everything that one round hands to the next.
pub(super) struct Search {
    /// Minimised and distinct, best first, and never empty.
    pub leaders: Vec<Candidate>,
    /// Where the first leader came from.
    pub origin: Origin,
    /// The best machine that a network gave, with that network.
    pub network: Option<(Candidate, Witness)>,
    pub least_states: usize,
    /// The score of the machine of one state.
    pub baseline: Score,
    pub rounds: u64,
    pub schedule: Schedule,
}

impl Search {
    pub fn new(task: &Task) -> Result<Self, LearnError> {
        let (leaders, schedule) = (vec![majority(task)?], Schedule::default());
        let baseline = leaders[0].score;
        let mut search =
            Self { leaders, origin: Origin::Majority, network: None, least_states: 1, baseline, rounds: 0, schedule };
        let whole_hint = task.hint.filter(|hint| hint.transitions().is_complete());
        if let Some(candidate) = whole_hint.and_then(|hint| assess(task, hint)) {
            search.admit(candidate, Origin::Hint);
        }
        Ok(search)
    }

    pub fn best(&self) -> &Candidate {
        &self.leaders[0]
    }

    fn situation<'a>(&'a self, method: Method, task: &'a Task) -> Situation<'a> {
        Situation {
            method,
            task,
            baseline_bits: self.baseline.bits(),
            leaders: &self.leaders,
            least_states: self.least_states,
        }
    }

    pub fn has_stopped_paying(&self, method: Method, task: &Task) -> bool {
        self.schedule.has_stopped_paying(&self.situation(method, task))
    }

    /// Does the next round, unless none could find anything more.
    pub fn advance(&mut self, learners: &Learners, task: &Task, budget: &Budget) -> Result<bool, LearnError> {
        let method = learners.settings.method;
        let Some(worker) = self.schedule.next(&self.situation(method, task)) else { return Ok(false) };
        let mut standing = Standing::default();
        (standing.turn, standing.leaders) = (self.schedule.turns(worker), &self.leaders);
        standing.least_states = self.least_states;
        let round = match learners.round(worker, task, &standing, budget) {
            Err(refusal @ (LearnerError::Limit(_) | LearnerError::Unsuitable { .. }))
                if method == Method::Auto && worker != Worker::Merge =>
            {
                tracing::info!("{} is skipped: {refusal}", Origin::from(worker));
                let mut nothing = Round::new(Vec::new(), 0);
                nothing.exhausted = true;
                nothing
            }
            round => round?,
        };
        let before = self.best().score;
        let assessed = round.found.into_par_iter().map(|(machine, witness)| Some((assess(task, &machine)?, witness)));
        for (candidate, witness) in assessed.flatten().collect::<Vec<_>>() {
            let leads = self.network.as_ref().is_none_or(|(best, _)| candidate.score < best.score);
            if let Some(witness) = witness.filter(|_| leads) {
                self.network = Some((candidate.clone(), witness));
            }
            self.admit(candidate, worker.into());
        }
        self.least_states = self.least_states.max(round.least_states);
        self.rounds += 1;
        let best = self.best().score;
        self.schedule.record(&Outcome {
            worker,
            work: round.work,
            exhausted: round.exhausted,
            has_paid: best < before,
        });
        let (states, mistakes, bits) = (best.states, best.mistakes, best.bits().round());
        tracing::info!(work = round.work, states, mistakes, bits, "round {}: {}", self.rounds, Origin::from(worker));
        Ok(true)
    }

    /// Ranks `candidate` among the leaders. Of two with one score, the earlier stays ahead.
    fn admit(&mut self, candidate: Candidate, origin: Origin) {
        if self.leaders.iter().any(|leader| leader.machine == candidate.machine) {
            return;
        }
        let rank = self.leaders.partition_point(|leader| leader.score <= candidate.score);
        self.origin = if rank == 0 { origin } else { self.origin };
        self.leaders.insert(rank, candidate);
        self.leaders.truncate(LEADERS);
    }
}

/// The machine of one state that gives the commonest output.
pub(super) fn majority(task: &Task) -> Result<Candidate, LearnError> {
    let loops = Transitions::from_fn(1, task.tree.signature().inputs().len(), |_, _| Some(StateId::new(0)));
    Ok(scored(task, Machine::fitted(loops, task.tree)?))
}

pub(super) fn scored(task: &Task, machine: Machine) -> Candidate {
    Candidate { score: task.scorer.score(&machine), machine }
}

/// The machine as a user would receive it, with its score, unless it has too many states.
fn assess(task: &Task, machine: &Machine) -> Option<Candidate> {
    let machine = extract::minimise(machine).with_guesses(|_, _| false);
    let followed = task.hint.and_then(|hint| super::hint::followed(hint, &machine, task.tree));
    let machine = followed.map_or(machine, |followed| extract::minimise(&followed));
    task.max_states.is_none_or(|most| machine.state_count() <= most).then(|| scored(task, machine))
}
