//! Local search that improves any machine: it redirects arcs, clones states and fuses them, under annealing.

mod anneal;
mod ledger;
mod moves;
mod preorder;
mod routing;

use automata::{Candidate, Learner, LearnerError, Machine, MachineError, Round, Standing, StateId, Task, Transitions};
use base::{Budget, SeededRng, SettingError, seeded};
use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{guess, knob};
use anneal::Annealing;
pub(crate) use preorder::Preorder;
pub(crate) use routing::Routing;

/// The work of one sweep is capped at this many microseconds, for samples so large that a few sweeps say it all.
const WORK_PER_SWEEP: u64 = 4_000;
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
        Self { runs: 4, sweeps: 16, temperature: knob("TEMP", 1.0) }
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
            let start = Self::start(task, standing.leaders, run + standing.turn as usize * self.runs, rng)?;
            let leniency = if run % 4 == 2 { 2.0 * 4f64.powf(rng.random()) } else { rng.random_range(1.5..2.5) };
            longer.improve(task, &tree, &start, knob("LEN", leniency), rng, budget)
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

/// `machine` after one run of local search: complete, minimised, and with a score that is no worse.
///
/// It must have the signature of the task's tree. Its missing arcs are guessed first.
pub fn polish(task: &Task, machine: &Machine, seed: u64, budget: &Budget) -> Result<Machine, LearnerError> {
    let start = guess::complete(task, machine.transitions().clone(), &[])?;
    let rng = &mut seeded(seed, &[crate::POLISH_STREAM]);
    Ok(Polish::default().improve(task, &Preorder::of(task.tree), &start, 2.5, rng, budget)?.0.machine)
}
