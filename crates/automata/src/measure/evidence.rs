//! What a sample says about each state and arc of a machine. One pass over the prefix tree.

use std::cmp::Reverse;

use base::Symbol;
use rustc_hash::FxHashMap;

use crate::{Kind, Machine, MachineError, PrefixTree, StateId, Transitions};

/// How often a sample uses each arc of a machine, and bears out or disputes each output.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evidence {
    /// For each [arc index](Transitions::arc_index), how often examples take the arc.
    pub arc_uses: Vec<usize>,
    /// For each of the machine's [outputs](Machine::outputs), the observations that agree.
    pub agreeing: Vec<usize>,
    /// For each of the machine's outputs, the observations that do not.
    pub disagreeing: Vec<usize>,
    /// All observations that the machine gets wrong, those past a missing arc included.
    pub mistakes: usize,
}

impl Evidence {
    /// Runs all of `tree` through `machine`, which must have the tree's signature.
    pub fn of(machine: &Machine, tree: &PrefixTree) -> Self {
        let transitions = machine.transitions();
        let states = tree.states_in(transitions);
        let slots = vec![0; machine.outputs().len()];
        let arc_uses = vec![0; transitions.state_count() * transitions.symbol_count()];
        let mut evidence = Self { arc_uses, agreeing: slots.clone(), disagreeing: slots, mistakes: 0 };
        for node in 0..tree.node_count() {
            if let Some(from) = states[tree.parent(node)].filter(|_| node != 0) {
                evidence.arc_uses[transitions.arc_index(from, tree.symbol(node))] += tree.through(node);
            }
            for seen in tree.labels(node) {
                let slot = tree.output_slot(node, &states);
                let agrees =
                    slot.map_or(machine.output_when_lost(), |slot| Some(machine.outputs()[slot])) == Some(seen.label);
                if let Some(slot) = slot {
                    let tally = if agrees { &mut evidence.agreeing } else { &mut evidence.disagreeing };
                    tally[slot] += seen.count as usize;
                }
                evidence.mistakes += if agrees { 0 } else { seen.count as usize };
            }
        }
        evidence
    }
}

impl Machine {
    /// The machine with these arcs whose outputs go by the majority of `tree`'s labels.
    ///
    /// Where the labels tie or are absent, the output that is commonest elsewhere wins: over all states, or in a Mealy
    /// machine over the arcs with the same input.
    pub fn fitted(transitions: Transitions, tree: &PrefixTree) -> Result<Self, MachineError> {
        let groups = if tree.signature().kind() == Kind::Mealy { transitions.symbol_count() } else { 1 };
        let slots = transitions.state_count() * groups;
        let blank = Self::new(tree.signature().clone(), transitions, vec![Symbol::default(); slots])?;
        let states = tree.states_in(blank.transitions());
        let mut votes: FxHashMap<(usize, Symbol), usize> = FxHashMap::default();
        for node in 0..tree.node_count() {
            for seen in tree.labels(node) {
                if let Some(slot) = tree.output_slot(node, &states) {
                    *votes.entry((slot, seen.label)).or_default() += seen.count as usize;
                }
            }
        }
        let mut spread: FxHashMap<(usize, Symbol), usize> = FxHashMap::default();
        let first_choice = winners(slots, votes.iter().map(|(&key, &count)| (key, count)));
        for (slot, label) in first_choice.iter().enumerate().filter_map(|(slot, label)| Some((slot, (*label)?))) {
            *spread.entry((slot % groups, label)).or_default() += 1;
        }
        let usual = winners(groups, spread.iter().map(|(&key, &count)| (key, count)));
        let ranked = votes.iter().map(|(&(slot, label), &count)| {
            ((slot, label), (count, spread.get(&(slot % groups, label)).copied().unwrap_or(0)))
        });
        let chosen = winners(slots, ranked).into_iter().enumerate();
        let outputs = chosen.map(|(slot, label)| label.or(usual[slot % groups]).unwrap_or_default()).collect();
        Self::new(tree.signature().clone(), blank.transitions().clone(), outputs)
    }

    /// The same machine, with the arcs that no example of `tree` takes marked as guesses.
    pub fn with_guesses_from(self, tree: &PrefixTree) -> Self {
        let (uses, symbols) = (Evidence::of(&self, tree).arc_uses, self.transitions().symbol_count());
        self.with_guesses(|state: StateId, symbol| uses[state.index() * symbols + symbol.index()] == 0)
    }
}

/// For each slot, the label of the highest rank. Ties go to the first label, so the order of `votes` does not matter.
fn winners<R: Ord + Copy>(slots: usize, votes: impl Iterator<Item = ((usize, Symbol), R)>) -> Vec<Option<Symbol>> {
    let mut best = vec![None; slots];
    for ((slot, label), rank) in votes {
        best[slot] = best[slot].max(Some((rank, Reverse(label))));
    }
    best.into_iter().map(|winner| winner.map(|(_, Reverse(label))| label)).collect()
}
