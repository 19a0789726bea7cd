//! From a partial table of arcs to a whole machine: outputs go by the sample, and what it leaves open is guessed.
//!
//! A missing arc is copied from the hint, or else from the states that behave most like its source. That takes two
//! passes over the sample, and compares a bounded number of pairs of arcs.

use automata::{Kind, Machine, StateId, Task, Transitions};
use base::{Meter, Symbol};
use rustc_hash::FxHashMap;

use crate::metered::{self, STEPS_PER_ARC, Unfinished};

/// Likeness is measured on at most about this many pairs of arcs. A larger machine consults only its first states.
const COMPARISONS: usize = 1 << 22;

/// `matched` gives the state of `known` for each state of the hint. It may be empty.
pub fn complete(
    task: &Task,
    known: Transitions,
    matched: &[StateId],
    meter: &mut Meter,
) -> Result<Machine, Unfinished> {
    let known = metered::fitted(task, known, meter)?;
    let is_mealy = known.kind() == Kind::Mealy;
    let (mut transitions, mut guesses) = (known.transitions().clone(), known.outputs().to_vec());
    for state in transitions.states() {
        let missing: Vec<Symbol> = transitions.symbols().filter(|&on| known.next(state, on).is_none()).collect();
        let models = if missing.is_empty() { Vec::new() } else { models_for(&known, state) };
        meter.count(transitions.symbol_count() * (STEPS_PER_ARC + models.len()))?;
        let usual = usual_target(&known, state);
        for symbol in missing {
            let (target, output) = copied(&known, &models, state, symbol).unzip();
            transitions.set(state, symbol, target.or(Some(usual)));
            if is_mealy {
                guesses[transitions.arc_index(state, symbol)] = output.unwrap_or_default();
            }
        }
    }
    if let Some(hint) = task.hint.filter(|_| !matched.is_empty()) {
        for (from, symbol, to) in hint.transitions().arcs() {
            let own = matched[from.index()];
            if known.next(own, symbol).is_none() {
                transitions.set(own, symbol, Some(matched[to.index()]));
            }
            if is_mealy {
                guesses[transitions.arc_index(own, symbol)] =
                    hint.outputs()[hint.transitions().arc_index(from, symbol)];
            }
        }
        if !is_mealy {
            matched.iter().zip(hint.outputs()).for_each(|(own, &output)| guesses[own.index()] = output);
        }
    }
    let fitted = metered::fitted(task, transitions.clone(), meter)?;
    let evidence = metered::evidence(task, &fitted, meter)?;
    let output = |slot: usize| if evidence.agreeing[slot] > 0 { fitted.outputs()[slot] } else { guesses[slot] };
    Ok(Machine::new(fitted.signature().clone(), transitions, (0..guesses.len()).map(output).collect())?)
}

/// Other states, each weighted by how well its known arcs and outputs match those of `state`.
fn models_for(known: &Machine, state: StateId) -> Vec<(StateId, f64)> {
    let transitions = known.transitions();
    let likeness = |model: StateId| {
        let vote = |agree: bool| if agree { 1.0 } else { -1.0 };
        let arcs = transitions.symbols().filter_map(|on| {
            let (ours, theirs) = (known.next(state, on)?, known.next(model, on)?);
            let same_target = ours == theirs || (ours == state && theirs == model);
            let same_output = known.arc_output(state, on) == known.arc_output(model, on);
            Some(vote(same_output) + 0.5 * vote(same_target))
        });
        arcs.sum::<f64>() + vote(known.state_output(state) == known.state_output(model))
    };
    let consulted = (COMPARISONS / (transitions.state_count() * transitions.symbol_count())).max(2);
    let models = transitions.states().take(consulted).filter(|&model| model != state);
    models.map(|model| (model, likeness(model).clamp(-200.0, 200.0).exp())).collect()
}

/// The target and output that `models` favour for an arc. A model's loop votes for a loop.
fn copied(known: &Machine, models: &[(StateId, f64)], state: StateId, symbol: Symbol) -> Option<(StateId, Symbol)> {
    let arcs = models.iter().filter_map(|&(model, weight)| {
        let target = known.next(model, symbol).map(|target| if target == model { state } else { target })?;
        Some((target, known.arc_output(model, symbol)?, weight))
    });
    let output = favourite(arcs.clone().map(|(_, output, weight)| (output, weight)))?;
    let fitting = arcs.filter(|arc| known.kind() != Kind::Mealy || arc.1 == output);
    Some((favourite(fitting.map(|(target, _, weight)| (target, weight)))?, output))
}

fn usual_target(known: &Machine, state: StateId) -> StateId {
    let targets = known.transitions().symbols().filter_map(|symbol| known.next(state, symbol));
    favourite(targets.map(|target| (target, 1.0))).unwrap_or(state)
}

/// The choice with the most weight, or the least of several.
fn favourite<T: Copy + Ord + std::hash::Hash>(votes: impl Iterator<Item = (T, f64)>) -> Option<T> {
    let mut totals: FxHashMap<T, f64> = FxHashMap::default();
    votes.for_each(|(choice, weight)| *totals.entry(choice).or_default() += weight);
    totals.into_iter().max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0))).map(|(choice, _)| choice)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn votes_add_up_and_ties_go_to_the_least() {
        assert_eq!(favourite([('a', 3.0), ('b', 2.0), ('b', 2.0)].into_iter()), Some('b'));
        assert_eq!(favourite([('b', 2.0), ('a', 1.0), ('a', 1.0)].into_iter()), Some('a'));
    }
}
