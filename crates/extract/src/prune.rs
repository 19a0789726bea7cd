//! Dropping the states of an extracted machine that do not pay for themselves.
//!
//! Clustering often splits one state in two, or gives a state to a few wrong labels. Minimisation keeps such a state,
//! since it differs from its twin on some string. Here its arcs go to the states that behave most like it, and the
//! change stays if the score gains. A pass over K states costs 3K scores and O(K²k) for the likenesses.

use automata::{Evidence, Kind, Machine, MachineError, PrefixTree, StateId, Task, Transitions};
use base::{Budget, Meter, Spent};

use crate::minimise;

/// The states tried in place of each one.
const STAND_INS: usize = 3;
/// States are compared on strings up to this length.
const HORIZON: usize = 8;
/// Nodes and pairs of arcs that one call may visit.
const MOST_VISITS: usize = 100_000_000;

/// The result of [`prune`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pruned {
    /// Minimised. It scores no worse than the machine given.
    pub machine: Machine,
    /// The work that it took, counted in microseconds.
    pub work: u64,
}

/// Drops states, the least used first, while that betters the score. `machine` must have the task's signature.
pub fn prune(machine: &Machine, task: &Task, budget: &Budget) -> Result<Pruned, MachineError> {
    let refit = |arcs| Machine::fitted(arcs, task.tree);
    prune_by(machine, task.tree, &|machine| task.scorer.score(machine), &refit, budget)
}

/// The same under any score, of which the lesser is the better. It is asked about machines with unreachable states too.
/// `refit` chooses the outputs for some arcs.
pub fn prune_by<S: PartialOrd + Copy>(
    machine: &Machine,
    tree: &PrefixTree,
    score_of: &dyn Fn(&Machine) -> S,
    refit: &dyn Fn(Transitions) -> Result<Machine, MachineError>,
    budget: &Budget,
) -> Result<Pruned, MachineError> {
    let mut machine = minimise(machine);
    if budget.is_spent() {
        return Ok(Pruned { machine, work: 0 });
    }
    let (mut score, mut visits) = (score_of(&machine), 0);
    'passes: loop {
        let (states, symbols, before) = (machine.state_count(), machine.transitions().symbol_count(), score);
        visits += HORIZON * states * states * symbols + tree.node_count();
        if visits > MOST_VISITS || budget.is_spent() {
            break;
        }
        let uses = Evidence::of(&machine, tree).arc_uses;
        let Ok(unlikeness) = unlikeness(&machine, &mut budget.meter()) else { break };
        let mut kept: Vec<StateId> = machine.transitions().states().collect();
        let mut order = kept.clone();
        order.sort_by_cached_key(|state| uses[state.index() * symbols..][..symbols].iter().sum::<usize>());
        'states: for state in order {
            let from_state = &unlikeness[state.index() * states..][..states];
            let mut others: Vec<StateId> = kept.iter().copied().filter(|&other| other != state).collect();
            others.sort_by(|a, b| from_state[a.index()].total_cmp(&from_state[b.index()]));
            let current = machine.clone();
            for &other in others.iter().take(STAND_INS) {
                if visits > MOST_VISITS || budget.is_spent() {
                    break 'states;
                }
                let transitions = redirected(current.transitions(), state, other);
                let trial = Machine::new(current.signature().clone(), transitions, current.outputs().to_vec())?;
                let trial_score = score_of(&trial);
                visits += tree.node_count() + states * symbols;
                if trial_score < score {
                    (machine, score) = (trial, trial_score);
                    kept.retain(|&kept| kept != state);
                }
            }
        }
        let (arcs, mut scores) = (machine.transitions().clone(), Vec::new());
        machine = minimise(&machine);
        if budget.is_spent() {
            break;
        }
        let refitted = minimise(&refit(arcs)?);
        for choice in [&machine, &refitted] {
            if budget.is_spent() {
                break 'passes;
            }
            scores.push(score_of(choice));
        }
        (score, machine) = if scores[1] < scores[0] { (scores[1], refitted) } else { (scores[0], machine) };
        if score >= before {
            break;
        }
    }
    Ok(Pruned { machine, work: visits as u64 / 100 })
}

/// The same table, in which nothing leads to `state` but to `other`.
fn redirected(transitions: &Transitions, state: StateId, other: StateId) -> Transitions {
    let replace = |target| if target == state { other } else { target };
    let next = |from, symbol| transitions.next(from, symbol).map(replace);
    Transitions::from_fn(transitions.state_count(), transitions.symbol_count(), next)
        .starting_at(replace(transitions.start()))
}

/// For each pair of states, the expected number of differing outputs along a random string.
fn unlikeness(machine: &Machine, meter: &mut Meter) -> Result<Vec<f32>, Spent> {
    let (transitions, states) = (machine.transitions(), machine.state_count());
    let mut table = vec![0.0; states * states];
    for _ in 0..HORIZON {
        meter.count(table.len() * transitions.symbol_count())?;
        let of_pair = |pair: usize| {
            let (a, b) = (StateId::new(pair / states), StateId::new(pair % states));
            let after = |symbol| {
                let differs = match machine.kind() {
                    Kind::Mealy => machine.arc_output(a, symbol) != machine.arc_output(b, symbol),
                    _ => machine.state_output(a) != machine.state_output(b),
                };
                let targets = transitions.next(a, symbol).zip(transitions.next(b, symbol));
                f32::from(differs) + targets.map_or(0.0, |(a, b)| table[a.index() * states + b.index()])
            };
            transitions.symbols().map(after).sum::<f32>() / transitions.symbol_count().max(1) as f32
        };
        table = (0..states * states).map(of_pair).collect();
    }
    Ok(table)
}

#[cfg(test)]
mod tests {
    use automata::{Noise, generate, tomita};
    use base::{Symbol, seeded};

    use super::*;

    #[test]
    fn unlikeness_is_the_mean_number_of_differing_outputs_over_all_strings() {
        let machine = minimise(&tomita::language(3).unwrap());
        let table = unlikeness(&machine, &mut Budget::unlimited().meter()).unwrap();
        let states = machine.state_count();
        for (pair, &fast) in table.iter().enumerate() {
            let mut differing = 0_u16;
            for string in 0..1_usize << HORIZON {
                let mut at = [pair / states, pair % states].map(StateId::new);
                for step in 0..HORIZON {
                    differing += u16::from(machine.state_output(at[0]) != machine.state_output(at[1]));
                    at = at.map(|state| machine.next(state, Symbol::new((string >> step) & 1)).unwrap());
                }
            }
            assert_eq!(fast, f32::from(differing) / f32::from(1_u16 << HORIZON), "pair {pair}");
        }
    }

    #[test]
    fn a_twin_with_a_wrong_arc_goes_and_true_states_stay() {
        let target = minimise(&tomita::language(6).unwrap());
        let sample = generate::labelled(&target, generate::all_words(2, 0..=8), 0.1, &mut seeded(1, &[])).unwrap();
        let tree = PrefixTree::new(&sample);
        let task = Task::new(&tree, Noise::Auto);

        let (twin, zero) = (StateId::new(3), Symbol::new(0));
        let original = target.next(target.start(), zero).unwrap();
        let stand_for = |state| if state == twin { original } else { state };
        let mut transitions = Transitions::from_fn(4, 2, |state, symbol| target.next(stand_for(state), symbol));
        transitions.set(target.start(), zero, Some(twin));
        transitions.set(twin, zero, Some(twin));
        let outputs = transitions.states().filter_map(|state| target.state_output(stand_for(state))).collect();
        let split = Machine::new(target.signature().clone(), transitions, outputs).unwrap();
        assert_eq!(minimise(&split).state_count(), 4);

        assert_eq!(prune(&split, &task, &Budget::unlimited()).unwrap().machine, target);
        assert_eq!(prune(&target, &task, &Budget::unlimited()).unwrap().machine, target);
    }
}
