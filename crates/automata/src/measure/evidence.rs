//! What a sample says about each state and arc of a machine. One pass over the prefix tree.

use std::cmp::Reverse;

use base::Symbol;
use rustc_hash::FxHashMap;

use crate::{Kind, Machine, MachineError, PrefixTree, Sample, StateId, Transitions};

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
        let mut evidence = Self::none(machine);
        for node in 0..tree.node_count() {
            if let Some(from) = states[tree.parent(node)].filter(|_| node != 0) {
                evidence.arc_uses[transitions.arc_index(from, tree.symbol(node))] += tree.through(node);
            }
            for seen in tree.labels(node) {
                evidence.observe(machine, tree.output_slot(node, &states), seen.label, seen.count as usize);
            }
        }
        evidence
    }

    /// The same from the sample itself, where its tree is not at hand.
    #[doc(hidden)]
    pub fn of_sample(machine: &Machine, sample: &Sample) -> Self {
        let (transitions, is_mealy) = (machine.transitions(), machine.kind() == Kind::Mealy);
        let mut evidence = Self::none(machine);
        for example in sample.examples().filter(|example| example.is_labelled()) {
            let mut state = Some(machine.start());
            for (step, &symbol) in example.input().iter().enumerate() {
                let arc = state.map(|from| transitions.arc_index(from, symbol));
                arc.into_iter().for_each(|arc| evidence.arc_uses[arc] += 1);
                state = state.and_then(|from| transitions.next(from, symbol));
                if is_mealy {
                    evidence.observe(machine, state.and(arc), example.outputs()[step], 1);
                }
            }
            if !is_mealy {
                evidence.observe(machine, state.map(StateId::index), example.outputs()[0], 1);
            }
        }
        evidence
    }

    pub(crate) fn none(machine: &Machine) -> Self {
        let slots = vec![0; machine.outputs().len()];
        let arc_uses = vec![0; machine.state_count() * machine.transitions().symbol_count()];
        Self { arc_uses, agreeing: slots.clone(), disagreeing: slots, mistakes: 0 }
    }

    /// `slot` is the place among the machine's outputs, or None past a missing arc.
    #[inline]
    fn observe(&mut self, machine: &Machine, slot: Option<usize>, label: Symbol, count: usize) {
        let agrees = slot.map_or(machine.output_when_lost(), |slot| Some(machine.outputs()[slot])) == Some(label);
        if let Some(slot) = slot {
            let tally = if agrees { &mut self.agreeing } else { &mut self.disagreeing };
            tally[slot] += count;
        }
        self.mistakes += if agrees { 0 } else { count };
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

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(crate::generate::tests::cases(64))]

    #[test]
    fn the_tree_and_the_sample_give_the_same_evidence((machine, other) in crate::generate::tests::machine_pairs()) {
        let words = crate::generate::random_words(2, 0..=6, base::seeded(0, &[])).take(40);
        let sample = crate::generate::labelled(&other, words, 0.1, &mut base::seeded(1, &[])).unwrap();
        let both = [Evidence::of(&machine, &PrefixTree::new(&sample)), Evidence::of_sample(&machine, &sample)];
        let [by_tree, by_sample] = both.map(|it| (it.arc_uses, it.agreeing, it.disagreeing, it.mistakes));
        proptest::prop_assert_eq!(by_tree, by_sample);
    }
}
