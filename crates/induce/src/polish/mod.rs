//! Local search that improves any machine: it redirects arcs, clones states and fuses them, under annealing. Half
//! of its runs also regrow the doubtful parts of a machine by state merging.

mod anneal;
mod ledger;
mod moves;
mod preorder;
mod regrow;
mod routing;

use automata::{Candidate, Learner, LearnerError, Machine, MachineError, Round, Standing, StateId, Task, Transitions};
use base::{Budget, SeededRng, SettingError, seeded};
use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::guess;
use anneal::Annealing;
pub(crate) use preorder::Preorder;
pub(crate) use routing::Routing;

/// The work of one sweep is capped at this many microseconds, for samples so large that a few sweeps say it all.
const WORK_PER_SWEEP: u64 = 4_000;
/// The most that a mistake costs, in nats, while a regrown machine is annealed.
const REBUILD_LENIENCY: f64 = 4.0;
/// Runs get longer for this many turns.
const GROWING_TURNS: u64 = 8;

/// Annealed local search on the best machines so far, and from scratch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Polish {
    /// The runs in a round.
    pub runs: usize,
    /// How often a run of the first round tries each way to redirect an arc. Later rounds try up to 16 times as often.
    pub sweeps: u64,
    /// The starting temperature, in nats.
    pub temperature: f64,
}

impl Default for Polish {
    fn default() -> Self {
        Self { runs: 4, sweeps: 16, temperature: 1.0 }
    }
}

impl Polish {
    /// Refuses a setting outside its range.
    pub fn check(&self) -> Result<(), SettingError> {
        let Self { runs, sweeps, temperature } = *self;
        SettingError::require((1..=1024).contains(&runs), "polish.runs", runs, "from 1 to 1024")?;
        SettingError::require((1..=1_000_000).contains(&sweeps), "polish.sweeps", sweeps, "from 1 to 1000000")?;
        let is_usable = temperature > 0.0 && temperature.is_finite();
        SettingError::require(is_usable, "polish.temperature", temperature, "above 0, such as 1")
    }

    /// One run. It returns the better of `machine` and what it found, with the work done.
    pub(crate) fn improve(
        &self,
        task: &Task,
        tree: &Preorder,
        machine: &Machine,
        leniency: f64,
        rng: &mut SeededRng,
        budget: &Budget,
    ) -> Result<(Candidate, u64), MachineError> {
        let matched = task.hint.and_then(|hint| automata::match_states(hint, machine)).unwrap_or_default();
        let Self { sweeps, temperature, .. } = *self;
        let annealing = Annealing { task, tree, temperature, leniency, sweeps, work_limit: sweeps * WORK_PER_SWEEP };
        let given = assessed(task, machine);
        if budget.is_spent() {
            return Ok((given, 0));
        }
        let (arcs, work) = annealing.run(machine, &matched, rng, budget);
        let found = assessed(task, &guess::complete(task, arcs, &matched)?);
        Ok((if found.score < given.score { found } else { given }, work + crate::passes(task, 8)))
    }

    /// One run of large moves, each followed by a short annealing, for as much work as a plain run may do.
    fn rebuild(
        &self,
        task: &Task,
        tree: &Preorder,
        machine: &Machine,
        rng: &mut SeededRng,
        budget: &Budget,
    ) -> Result<(Candidate, u64), MachineError> {
        let (mut best, mut work) = (assessed(task, machine), 0);
        let brief = Self { sweeps: 1, temperature: self.temperature / 2.0, ..*self };
        for _ in 0..self.sweeps {
            if work > self.sweeps * WORK_PER_SWEEP || budget.is_spent() {
                break;
            }
            let (grown, growing) = regrow::regrown(task, &tree.classes, &best.machine, rng, budget)?;
            let (found, annealing) = brief.improve(task, tree, &grown, REBUILD_LENIENCY, rng, budget)?;
            work += growing + annealing;
            best = if found.score <= best.score { found } else { best };
        }
        Ok((best, work))
    }

    /// Even runs start from the best machine. Odd ones take turns among the other leaders, the hint and a single state.
    fn start(task: &Task, leaders: &[Candidate], run: usize, rng: &mut SeededRng) -> Result<Machine, MachineError> {
        let leader = match run % 4 {
            1 => leaders.get(rng.random_range(1..leaders.len().max(2))),
            3 => None,
            _ => leaders.first(),
        };
        if let Some(leader) = leader {
            return Ok(leader.machine.clone());
        }
        match task.hint.filter(|hint| task.max_states.is_none_or(|most| hint.state_count() <= most)) {
            Some(hint) => guess::complete(task, hint.transitions().clone(), &crate::own_states(hint)),
            None => {
                let symbols = task.tree.signature().inputs().len();
                Machine::fitted(Transitions::from_fn(1, symbols, |_, _| Some(StateId::new(0))), task.tree)
            }
        }
    }
}

impl Learner for Polish {
    type Witness = ();

    fn round(&self, task: &Task, standing: &Standing, budget: &Budget) -> Result<Round, LearnerError> {
        let tree = Preorder::of(task.tree);
        let growth = 2f64.powf(standing.turn.min(GROWING_TURNS) as f64 / 2.0);
        let longer = Self { sweeps: (self.sweeps as f64 * growth) as u64, ..*self };
        let run = |run: usize| {
            let rng = &mut seeded(task.seed, &[crate::POLISH_STREAM, standing.turn, run as u64]);
            let run = run + standing.turn as usize * self.runs;
            let start = Self::start(task, standing.leaders, run, rng)?;
            let leniency = if run % 4 == 2 { 2.0 * 4f64.powf(rng.random()) } else { rng.random_range(1.5..2.5) };
            if run % 4 < 2 {
                return longer.rebuild(task, &tree, &start, rng, budget);
            }
            longer.improve(task, &tree, &start, leniency, rng, budget)
        };
        let runs = (0..self.runs).into_par_iter().filter(|_| !budget.is_spent()).map(run);
        let runs = runs.collect::<Result<Vec<_>, _>>()?;
        let work = runs.iter().map(|(_, work)| work).sum::<u64>() + crate::passes(task, 4);
        Ok(Round::new(runs.into_iter().map(|(found, _)| (found.machine, ())).collect(), work))
    }
}

fn assessed(task: &Task, machine: &Machine) -> Candidate {
    let machine = extract::minimise(machine);
    Candidate { score: task.scorer.score(&machine), machine }
}
