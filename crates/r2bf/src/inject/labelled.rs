//! Any machine as states with labels, since a network's output depends on its state alone.

use automata::{Kind, Machine, StateId, Transitions};
use base::Symbol;

/// A machine's own states or, for a Mealy machine, each pair of a state and the output of an arc into it.
pub(crate) struct Labelled {
    pub transitions: Transitions,
    pub labels: Vec<Symbol>,
}

impl Labelled {
    /// The most arcs that [`of`](Self::of) gives for `machine`, without building them.
    pub fn most_arcs(machine: &Machine) -> usize {
        match machine.kind() {
            Kind::Mealy => Self::state_count(machine) * machine.transitions().symbol_count(),
            _ => machine.transitions().arcs().count(),
        }
    }

    pub fn state_count(machine: &Machine) -> usize {
        if machine.kind() == Kind::Mealy { pairs(machine).len() } else { machine.state_count() }
    }

    pub fn of(machine: &Machine) -> Self {
        if machine.kind() != Kind::Mealy {
            return Self { transitions: machine.transitions().clone(), labels: machine.outputs().to_vec() };
        }
        let pairs = pairs(machine);
        let transitions = Transitions::from_fn(pairs.len(), machine.transitions().symbol_count(), |pair, symbol| {
            let from = pairs[pair.index()].0;
            pairs
                .binary_search(&(machine.next(from, symbol)?, machine.arc_output(from, symbol)?))
                .ok()
                .map(StateId::new)
        });
        let start = StateId::new(pairs.partition_point(|&(state, _)| state < machine.start()));
        Self { transitions: transitions.starting_at(start), labels: pairs.into_iter().map(|pair| pair.1).collect() }
    }
}

/// Sorted, and with the start state even if no arc leads there.
fn pairs(machine: &Machine) -> Vec<(StateId, Symbol)> {
    let arcs = machine.transitions().arcs();
    let mut pairs: Vec<_> =
        arcs.filter_map(|(from, symbol, to)| Some((to, machine.arc_output(from, symbol)?))).collect();
    if pairs.iter().all(|&(state, _)| state != machine.start()) {
        pairs.push((machine.start(), Symbol::default()));
    }
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}
