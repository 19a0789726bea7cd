//! What a learned machine keeps of a hint, and what it does not.

use automata::{Evidence, Kind, Machine, PrefixTree};
use base::Symbol;
use serde::Serialize;

/// An arc or a state's output in a hint, which the sample overruled. States go by their names in the hint.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct HintChange {
    /// The state, or the source of the arc.
    pub state: String,
    /// The arc's input. None if the state's own output changed.
    pub symbol: Option<String>,
    /// What the hint said: a state, an output, or for a Mealy arc `state/output`.
    pub hinted: String,
    /// What the learned machine says. A state that the hint lacks is `a new state`.
    pub learned: String,
}

/// `learned`, with the hint's word taken on each arc that no example uses. None if they are too large to match.
pub(super) fn followed(hint: &Machine, learned: &Machine, tree: &PrefixTree) -> Option<Machine> {
    let matched = automata::match_states(hint, learned)?;
    let mut is_fixed: Vec<bool> = Evidence::of(learned, tree).arc_uses.iter().map(|&uses| uses > 0).collect();
    let (mut arcs, mut outputs) = (learned.transitions().clone(), learned.outputs().to_vec());
    let mut hinted: Vec<_> = hint.transitions().arcs().collect();
    // Two hinted states may be one learned state. The arc that it follows already then wins.
    hinted.sort_by_key(|&(from, on, to)| learned.next(matched[from.index()], on) != Some(matched[to.index()]));
    for (from, on, to) in hinted {
        let arc = arcs.arc_index(matched[from.index()], on);
        if !std::mem::replace(&mut is_fixed[arc], true) {
            arcs.set(matched[from.index()], on, Some(matched[to.index()]));
            if hint.kind() == Kind::Mealy {
                outputs[arc] = hint.outputs()[hint.transitions().arc_index(from, on)];
            }
        }
    }
    Machine::new(learned.signature().clone(), arcs, outputs).ok()
}

/// Both machines must have one signature. None if they are too large to match.
pub(super) fn changes(hint: &Machine, learned: &Machine) -> Option<Vec<HintChange>> {
    let matched = automata::match_states(hint, learned)?;
    let signature = hint.signature();
    let output = |output: Option<Symbol>| output.map_or("", |output| signature.outputs().name(output));
    let arc = |target: String, machine: &Machine, from, on| match hint.kind() {
        Kind::Mealy => format!("{target}/{}", output(machine.arc_output(from, on))),
        _ => target,
    };
    let mut changes = Vec::new();
    let mut compare = |state, symbol: Option<Symbol>, hinted: String, learned: String| {
        let (state, symbol) = (hint.state_name(state), symbol.map(|on| signature.inputs().name(on).to_owned()));
        changes.extend((hinted != learned).then_some(HintChange { state, symbol, hinted, learned }));
    };
    for (state, &own) in hint.transitions().states().zip(&matched) {
        compare(state, None, output(hint.state_output(state)).into(), output(learned.state_output(own)).into());
    }
    for (from, on, to) in hint.transitions().arcs() {
        let own = matched[from.index()];
        let mut names = std::iter::once(to).chain(hint.transitions().states());
        let now = names.find(|state| Some(matched[state.index()]) == learned.next(own, on));
        let now = now.map_or("a new state".to_owned(), |state| hint.state_name(state));
        compare(from, Some(on), arc(hint.state_name(to), hint, from, on), arc(now, learned, own, on));
    }
    Some(changes)
}

#[cfg(test)]
mod tests {
    use automata::{Signature, StateId, generate};
    use base::{Alphabet, seeded};
    use rand::RngExt;

    use super::*;

    fn edited(target: &Machine, edit: impl FnOnce(&mut automata::Transitions)) -> Machine {
        let mut transitions = target.transitions().clone();
        edit(&mut transitions);
        Machine::new(target.signature().clone(), transitions, target.outputs().to_vec()).unwrap()
    }

    fn target(seed: u64) -> Machine {
        generate::random_machine(&Signature::dfa(Alphabet::binary()), 16, &mut seeded(seed, &[])).unwrap()
    }

    #[test]
    fn a_true_partial_hint_has_no_change() {
        for seed in 0..40 {
            let (target, mut rng) = (target(seed), seeded(seed, &[1]));
            let dropped = target.transitions().arcs().filter(|_| rng.random());
            let hint = edited(&target, |arcs| dropped.for_each(|(from, on, _)| arcs.set(from, on, None)));
            assert_eq!(changes(&hint, &extract::minimise(&target)), Some(Vec::new()), "seed {seed}");
        }
    }

    #[test]
    fn a_wrong_first_arc_is_the_only_change() {
        for seed in 0..40 {
            let (target, zero) = (extract::minimise(&target(seed)), Symbol::new(0));
            let right = target.next(target.start(), zero).unwrap();
            let wrong = StateId::new((right.index() + 3) % target.state_count());
            let hint = edited(&target, |arcs| arcs.set(target.start(), zero, Some(wrong)));
            let (hinted, learned) = (target.state_name(wrong), target.state_name(right));
            let expected = HintChange { state: "s0".into(), symbol: Some("0".into()), hinted, learned };
            assert_eq!(changes(&hint, &target), Some(vec![expected]), "seed {seed}");
        }
    }
}
