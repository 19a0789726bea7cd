//! Local search that improves any machine: it redirects arcs, clones states and fuses them, under annealing. Half
//! of its runs also regrow the doubtful parts of a machine by state merging. A round takes `runs` annealings.

mod anneal;
mod code_length;
mod moves;
mod preorder;
mod regrow;
mod routing;

use automata::{Candidate, Learner, LearnerError, Machine, Round, Standing, Task};
use base::{Budget, Meter, SeededRng, SettingError, seeded};
use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::guess;
use crate::metered::{self, Unfinished, assessed, unless_spent};
use anneal::Annealing;
pub(crate) use preorder::Preorder;
pub(crate) use routing::Routing;

/// The work of one sweep is capped at this many microseconds, for samples so large that a few sweeps say it all.
const WORK_PER_SWEEP: u64 = 4_000;
/// The most that a mistake costs, in nats, while a regrown machine is annealed.
const REBUILD_MISTAKE_CAP: f64 = 4.0;
/// A trial merge folds all that lies beyond an arc. So regrowing is far slower than annealing on an example this long,
/// and in a large tree with this many nodes to each arc.
const DEEPEST_REGROWN: usize = 5_000;
const LARGE_TREE: usize = 100_000;
const MOST_NODES_PER_ARC: usize = 2_000;
/// Runs get longer for this many turns.
const GROWING_TURNS: u64 = 8;

/// Where a run starts, and how it searches.
#[derive(Clone, Copy)]
enum Strategy {
    RebuildBest,
    RebuildRunnerUp,
    AnnealBest,
    /// From the hint, or else from a single state.
    AnnealAfresh,
}

impl Strategy {
    const IN_TURN: [Self; 4] = [Self::RebuildBest, Self::RebuildRunnerUp, Self::AnnealBest, Self::AnnealAfresh];
}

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
        mistake_cap: f64,
        rng: &mut SeededRng,
        budget: &Budget,
    ) -> Result<(Candidate, u64), Unfinished> {
        let Self { sweeps, temperature, .. } = *self;
        let annealing = Annealing { task, tree, temperature, mistake_cap, sweeps, work_limit: sweeps * WORK_PER_SWEEP };
        let meter = &mut budget.meter();
        let given = assessed(task, machine, meter)?;
        budget.check()?;
        let matched = task.hint.and_then(|hint| automata::match_states(hint, machine)).unwrap_or_default();
        let (arcs, work) = annealing.run(machine, &matched, rng, meter)?;
        let closing = &mut budget.closing_meter();
        let found = assessed(task, &guess::complete(task, arcs, &matched, closing)?, closing)?;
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
    ) -> Result<(Candidate, u64), Unfinished> {
        let (mut best, mut work) = (assessed(task, machine, &mut budget.meter())?, 0);
        let brief = Self { sweeps: 1, temperature: self.temperature / 2.0, ..*self };
        for _ in 0..self.sweeps {
            if work > self.sweeps * WORK_PER_SWEEP || budget.is_spent() {
                break;
            }
            let mut step = || {
                let (grown, growing) = regrow::regrown(task, &tree.classes, &best.machine, rng, budget)?;
                let (found, annealing) = brief.improve(task, tree, &grown, REBUILD_MISTAKE_CAP, rng, budget)?;
                Ok((found, growing + annealing))
            };
            let (found, step_work) = match step() {
                Err(Unfinished::Spent) => break,
                outcome => outcome?,
            };
            work += step_work;
            best = if found.score <= best.score { found } else { best };
        }
        Ok((best, work))
    }

    /// The machine that a run starts from.
    fn start(
        task: &Task,
        leaders: &[Candidate],
        strategy: Strategy,
        rng: &mut SeededRng,
        meter: &mut Meter,
    ) -> Result<Machine, Unfinished> {
        let leader = match strategy {
            Strategy::RebuildBest | Strategy::AnnealBest => leaders.first(),
            Strategy::RebuildRunnerUp => leaders.get(rng.random_range(1..leaders.len().max(2))),
            Strategy::AnnealAfresh => None,
        };
        if let Some(leader) = leader {
            return Ok(leader.machine.clone());
        }
        match task.hint.filter(|hint| task.max_states.is_none_or(|most| hint.state_count() <= most)) {
            Some(hint) => guess::complete(task, hint.transitions().clone(), &crate::own_states(hint), meter),
            None => metered::majority(task, meter),
        }
    }
}

fn is_worth_regrowing(task: &Task, machine: &Machine) -> bool {
    let arcs = machine.state_count() * machine.transitions().symbol_count();
    task.tree.depth() <= DEEPEST_REGROWN && task.tree.node_count() <= LARGE_TREE.max(MOST_NODES_PER_ARC * arcs)
}

impl Learner for Polish {
    type Witness = ();

    fn round(&self, task: &Task, standing: &Standing, budget: &Budget) -> Result<Round, LearnerError> {
        let Ok(tree) = Preorder::of(task.tree, &mut budget.meter()) else { return Ok(Round::new(Vec::new(), 0)) };
        let growth = 2f64.powf(standing.turn.min(GROWING_TURNS) as f64 / 2.0);
        let longer = Self { sweeps: (self.sweeps as f64 * growth) as u64, ..*self };
        let run = |run: usize| {
            let rng = &mut seeded(task.seed, &[crate::POLISH_STREAM, standing.turn, run as u64]);
            let strategy = Strategy::IN_TURN[(run + standing.turn as usize * self.runs) % Strategy::IN_TURN.len()];
            let start = Self::start(task, standing.leaders, strategy, rng, &mut budget.meter())?;
            let mistake_cap = match strategy {
                // From 2 to 8 nats: dearer mistakes keep more of what the best machine has found.
                Strategy::AnnealBest => 2.0 * 4f64.powf(rng.random()),
                _ => rng.random_range(1.5..2.5),
            };
            match strategy {
                Strategy::RebuildBest | Strategy::RebuildRunnerUp if is_worth_regrowing(task, &start) => {
                    longer.rebuild(task, &tree, &start, rng, budget)
                }
                _ => longer.improve(task, &tree, &start, mistake_cap, rng, budget),
            }
        };
        let runs = (0..self.runs)
            .into_par_iter()
            .filter(|_| !budget.is_spent())
            .filter_map(|number| unless_spent(run(number)).transpose());
        let runs = runs.collect::<Result<Vec<_>, _>>()?;
        let work = runs.iter().map(|(_, work)| work).sum::<u64>() + crate::passes(task, 4);
        Ok(Round::new(runs.into_iter().map(|(found, _)| (found.machine, ())).collect(), work))
    }
}
