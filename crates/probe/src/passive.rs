//! What the passive learner makes of all answers so far. It needs no proof that two states differ, so it may be ahead.

use automata::{Learner, Noise, PrefixTree, Scorer, Standing, Task};
use base::Budget;

use crate::answers::sample_of;
use crate::asking::Oracle;
use crate::table::Table;

/// Past these sizes, state merging takes longer than it is worth.
const MOST_ANSWERS: usize = 100_000;
const MOST_STATES: usize = 200;

/// The best of `tables` and the passive learner's machines, by the score that ranks all of fsmith's machines. On a tie
/// the earlier wins. None if the answers are too many.
pub fn best_of(oracle: &Oracle, tables: Vec<Table>, seed: u64, clock: &Budget) -> Option<Table> {
    if oracle.tree.len() > MOST_ANSWERS || oracle.tree.len() == 1 {
        return None;
    }
    let signature = oracle.signature();
    let tree = PrefixTree::new(&sample_of(&oracle.tree, &signature).ok()?);
    let noise = if oracle.is_flaky() { Noise::Rate(oracle.flaky_rate().clamp(0.001, 0.3)) } else { Noise::Rate(0.0) };
    let mut task = Task::new(&tree, noise);
    (task.seed, task.max_states) = (seed, Some(MOST_STATES));
    let mut machines: Vec<_> = tables.iter().filter_map(|table| table.to_machine(signature.clone()).ok()).collect();
    if oracle.states <= MOST_STATES {
        let round = induce::Merge::default().round(&task, &Standing::default(), clock);
        machines.extend(round.into_iter().flat_map(|round| round.found).map(|(machine, ())| machine));
    }
    let scorer = Scorer::new(&tree, noise);
    let best = machines.into_iter().min_by_key(|machine| scorer.score(machine))?;
    Table::of(&best, signature.inputs(), &mut signature.outputs().clone()).ok()
}
