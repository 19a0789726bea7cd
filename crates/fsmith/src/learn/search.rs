//! The loop of rounds: each learner's machines are minimised, scored, and ranked with those found before.

use automata::{
    Candidate, LearnerError, Machine, Noise, PrefixTree, Sample, Score, Standing, StateId, Task, Transitions,
};
use base::Budget;
use r2bf::Witness;
use rayon::prelude::*;

use super::frequencies::Rival;
use super::learners::{Learners, exhausted};
use super::schedule::{Outcome, Schedule, Situation};
use super::{LearnError, Method, Origin, Settings, noise_rate};

/// The distinct machines kept from round to round.
const LEADERS: usize = 8;
/// The tree nodes that scoring may still visit once time has run out: about a fifth of a second.
const LATE_NODES: usize = 20_000_000;
/// A machine is outweighed if it saves this many times its own bits.
const OUTWEIGHED: f64 = 4.0;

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
    /// Whether the search began with machines from a part of its sample.
    pub is_from_part: bool,
    rival: Option<Rival>,
    rival_leads: bool,
    labels: usize,
    has_conflicts: bool,
    suits_normalised_state: bool,
}

impl Search {
    /// A search that knows the machine of one state, and the hint if that is whole.
    pub fn new(task: &Task) -> Result<Self, LearnError> {
        let loops = Transitions::from_fn(1, task.tree.signature().inputs().len(), |_, _| Some(StateId::new(0)));
        let majority = scored(task, Machine::fitted(loops, task.tree)?);
        let mut search = Self {
            baseline: majority.score,
            leaders: vec![majority],
            origin: Origin::Majority,
            network: None,
            least_states: 1,
            rounds: 0,
            schedule: Schedule::default(),
            is_from_part: false,
            rival: None,
            rival_leads: false,
            labels: task.tree.observations(),
            has_conflicts: task.tree.conflicts().next().is_some(),
            suits_normalised_state: task.hint.is_none() && r2bf::suits_normalised_state(task.tree),
        };
        let whole_hint = task.hint.filter(|hint| hint.transitions().is_complete());
        if let Some(candidate) = whole_hint.and_then(|hint| assess(task, hint)) {
            search.admit(candidate, Origin::Hint);
        }
        Ok(search)
    }

    pub fn best(&self) -> &Candidate {
        &self.leaders[0]
    }

    /// The machine from the frequencies of the strings, if it beats the best one for their labels.
    pub fn leading_rival(&self) -> Option<&Rival> {
        self.rival.as_ref().filter(|_| self.rival_leads)
    }

    pub fn meet(&mut self, rival: Option<Rival>, task: &Task) {
        self.rival = rival;
        self.judge_rival(task);
    }

    fn judge_rival(&mut self, task: &Task) {
        self.rival_leads = self.rival.as_ref().is_some_and(|rival| rival.beats(self.best(), task));
    }

    /// Ends the search, and puts the machine to deliver first.
    pub fn conclude(&mut self) {
        if let Some(rival) = self.leading_rival() {
            (self.leaders[0], self.origin) = (rival.candidate.clone(), Origin::Likelihood);
        }
    }

    /// Whether the sample far outweighs the best machine, and its mistakes, if any, fall as evenly as noise does.
    pub fn leaves_nothing_to_learn(&self, sample: &Sample, task: &Task) -> bool {
        let Candidate { machine, score } = self.best();
        let may_be_noise = task.scorer.noise() != Noise::Rate(0.0) && 2 * score.mistakes < self.baseline.mistakes;
        self.baseline.bits() - score.bits() > OUTWEIGHED * score.machine_bits
            && (score.mistakes == 0 || (may_be_noise && !noise_rate::has_own_mistakes(machine, sample)))
    }

    pub fn situation(&self, method: Method) -> Situation {
        let best = self.leading_rival().map_or(self.best().score, |rival| rival.vouched);
        Situation {
            method,
            labels: self.labels,
            has_conflicts: self.has_conflicts,
            suits_normalised_state: self.suits_normalised_state,
            baseline_bits: self.baseline.bits(),
            bits: best.bits(),
            machine_bits: best.machine_bits,
            fits: best.mistakes == 0,
            is_smallest: best.states <= self.least_states,
        }
    }

    pub fn has_stopped_paying(&self, method: Method) -> bool {
        self.schedule.has_stopped_paying(&self.situation(method))
    }

    /// Does the next round, unless none could find anything more.
    pub fn advance(&mut self, learners: &Learners, task: &Task, budget: &Budget) -> Result<bool, LearnError> {
        let Some(learner) = self.schedule.next(learners.names(), &self.situation(learners.method)) else {
            return Ok(false);
        };
        let mut standing = Standing::default();
        (standing.turn, standing.leaders) = (self.schedule.turns(learner), &self.leaders);
        standing.least_states = self.least_states;
        let round = match learners.round(learner, task, &standing, budget) {
            Err(refusal @ (LearnerError::Limit(_) | LearnerError::Unsuitable { .. }))
                if learners.method == Method::Auto && learner != Origin::Merge =>
            {
                tracing::info!("{learner} is skipped: {refusal}");
                exhausted()
            }
            round => round?,
        };
        let before = self.best().score;
        self.consider(round.found, learner, task, budget);
        self.least_states = self.least_states.max(round.least_states);
        self.rounds += 1;
        let best = self.best().score;
        let has_gained = best < before && !self.rival_leads;
        self.schedule.record(&Outcome { learner, work: round.work, exhausted: round.exhausted, has_gained });
        let (states, mistakes, bits) = (best.states, best.mistakes, best.bits().round());
        tracing::info!(work = round.work, states, mistakes, bits, "round {}: {learner}", self.rounds);
        Ok(true)
    }

    /// Goes on from what a search on a part of this sample has found, and counts its rounds.
    pub fn take_over(&mut self, earlier: &Self, task: &Task, budget: &Budget) {
        let leaders = earlier.leaders.iter().map(|leader| (leader.machine.clone(), None));
        let network = earlier.network.iter().map(|(best, witness)| (best.machine.clone(), Some(witness.clone())));
        self.consider(leaders.chain(network).collect(), earlier.origin, task, budget);
        self.rounds += earlier.rounds;
        self.is_from_part |= earlier.is_from_part;
    }

    pub fn consider(&mut self, found: Vec<(Machine, Option<Witness>)>, origin: Origin, task: &Task, budget: &Budget) {
        let in_time = |number: usize| number * task.tree.node_count() <= LATE_NODES || !budget.is_spent();
        let assessed = found.into_par_iter().enumerate().filter(|(number, _)| in_time(*number));
        let assessed = assessed.filter_map(|(_, (machine, witness))| Some((assess(task, &machine)?, witness)));
        for (candidate, witness) in assessed.collect::<Vec<_>>() {
            let leads = self.network.as_ref().is_none_or(|(best, _)| candidate.score < best.score);
            if let Some(witness) = witness.filter(|_| leads) {
                self.network = Some((candidate.clone(), witness));
            }
            self.admit(candidate, origin);
        }
        self.judge_rival(task);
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

/// What `settings` ask to be learned from `tree`.
pub(super) fn task<'a>(tree: &'a PrefixTree, hint: Option<&'a Machine>, settings: &Settings) -> Task<'a> {
    let mut task = Task::new(tree, if settings.method == Method::Exact { Noise::Rate(0.0) } else { settings.noise });
    (task.hint, task.max_states, task.seed) = (hint, settings.max_states, settings.seed);
    task.scorer = task.scorer.with_hint(hint);
    task
}

pub(super) fn scored(task: &Task, machine: Machine) -> Candidate {
    Candidate { score: task.scorer.score(&machine), machine }
}

/// The machine as a user would receive it, with its score, unless it has too many states.
pub(super) fn assess(task: &Task, machine: &Machine) -> Option<Candidate> {
    let machine = extract::minimise(machine).with_guesses(|_, _| false);
    let followed = task.hint.and_then(|hint| super::hint::followed(hint, &machine, task.tree));
    let machine = followed.map_or(machine, |followed| extract::minimise(&followed));
    task.max_states.is_none_or(|most| machine.state_count() <= most).then(|| scored(task, machine))
}
