//! Passes over the whole sample, each counted against a meter first.
//!
//! A pass cannot be cut short, so on a large sample the budget is read between any two. A search counts on
//! [`Budget::meter`](base::Budget::meter). The passes that make a machine of what it found count on
//! [`Budget::closing_meter`](base::Budget::closing_meter), and so still run when they are quick.

use automata::{Candidate, Evidence, LearnerError, Machine, MachineError, StateId, Task, Transitions};
use base::{LimitError, Meter, Spent};

/// What an arc of the machine costs in a pass, beside the one step for each node of the tree.
pub const STEPS_PER_ARC: usize = 8;

/// Why some work has no result.
#[derive(Debug)]
pub enum Unfinished {
    Spent,
    Failed(LearnerError),
}

impl From<Spent> for Unfinished {
    fn from(_: Spent) -> Self {
        Self::Spent
    }
}

impl From<MachineError> for Unfinished {
    fn from(error: MachineError) -> Self {
        Self::Failed(error.into())
    }
}

impl From<LimitError> for Unfinished {
    fn from(error: LimitError) -> Self {
        Self::Failed(error.into())
    }
}

/// None if the budget was spent, which is no error.
pub fn unless_spent<T>(outcome: Result<T, Unfinished>) -> Result<Option<T>, LearnerError> {
    match outcome {
        Ok(value) => Ok(Some(value)),
        Err(Unfinished::Spent) => Ok(None),
        Err(Unfinished::Failed(error)) => Err(error),
    }
}

pub fn arc_steps(arcs: &Transitions) -> usize {
    STEPS_PER_ARC * arcs.state_count() * arcs.symbol_count()
}

pub fn fitted(task: &Task, arcs: Transitions, meter: &mut Meter) -> Result<Machine, Unfinished> {
    meter.count(task.tree.node_count() + arc_steps(&arcs))?;
    Ok(Machine::fitted(arcs, task.tree)?)
}

pub fn evidence(task: &Task, machine: &Machine, meter: &mut Meter) -> Result<Evidence, Spent> {
    meter.count(task.tree.node_count() + arc_steps(machine.transitions()))?;
    Ok(Evidence::of(machine, task.tree))
}

/// `machine`, minimised and scored.
pub fn assessed(task: &Task, machine: &Machine, meter: &mut Meter) -> Result<Candidate, Spent> {
    let machine = extract::minimise_within(machine, meter)?;
    // The score matches each arc of a hint with each state.
    let matching = task.hint.map_or(0, |hint| arc_steps(hint.transitions()) * machine.state_count());
    meter.count(task.tree.node_count() + arc_steps(machine.transitions()) + matching)?;
    Ok(Candidate { score: task.scorer.score(&machine), machine })
}

/// The machine of one state that gives the commonest output.
pub fn majority(task: &Task, meter: &mut Meter) -> Result<Machine, Unfinished> {
    fitted(task, Transitions::from_fn(1, task.tree.signature().inputs().len(), |_, _| Some(StateId::new(0))), meter)
}

/// [`Scorer::baseline_bits`](automata::Scorer::baseline_bits), which is two passes.
pub fn baseline_bits(task: &Task, meter: &mut Meter) -> Result<f64, Unfinished> {
    Ok(assessed(task, &majority(task, meter)?, meter)?.score.bits())
}
