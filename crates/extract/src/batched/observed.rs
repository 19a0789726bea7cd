//! What a network says of some strings, and of all their prefixes.

use std::cmp::Reverse;

use automata::{Machine, MachineError, PrefixTree, Signature, StateId, Transitions};
use base::{Budget, Symbol};
use rustc_hash::FxHashMap;

use super::{Batched, Checked, NetworkError, Vectors};

/// A tree of strings, with the network's label at each node where that is known. The tree's own labels mean nothing.
pub struct Observed {
    /// The strings.
    pub tree: PrefixTree,
    /// For each node.
    pub labels: Vec<Option<Symbol>>,
}

impl Observed {
    /// Runs `network` over `tree` level by level, with a batch for each symbol, and keeps the states that `vectors` asks
    /// for. If `budget` is spent meanwhile, the deeper levels have no labels.
    pub fn run(
        network: &mut dyn Batched,
        tree: PrefixTree,
        mut vectors: Option<&mut Vectors>,
        budget: &Budget,
    ) -> Result<Self, NetworkError> {
        let mut network = Checked::new(network)?;
        let (width, mut states, mut level) = (network.width(), network.initial.clone(), 0..1);
        let mut labels = Vec::with_capacity(tree.node_count());
        'levels: while !level.is_empty() {
            labels.extend(network.outputs(&states)?.into_iter().map(Some));
            if let Some(vectors) = vectors.as_deref_mut() {
                level.clone().zip(states.chunks(width)).for_each(|(node, state)| vectors.offer(node, state));
            }
            let next_level = level.end..tree.children(level.end - 1).end.max(level.end);
            let mut nodes: Vec<usize> = next_level.clone().collect();
            nodes.sort_by_key(|&node| tree.symbol(node));
            let mut next = vec![0.0; nodes.len() * width];
            for group in nodes.chunk_by(|&a, &b| tree.symbol(a) == tree.symbol(b)) {
                if budget.is_spent() {
                    break 'levels;
                }
                let of_parent = |&node: &usize| &states[(tree.parent(node) - level.start) * width..][..width];
                let before = group.iter().map(of_parent).collect::<Vec<_>>().concat();
                for (node, state) in group.iter().zip(network.step(&before, tree.symbol(group[0]))?.chunks(width)) {
                    next[(node - next_level.start) * width..][..width].copy_from_slice(state);
                }
            }
            (states, level) = (next, next_level);
        }
        labels.resize(tree.node_count(), None);
        Ok(Self { tree, labels })
    }

    /// The length of each node's string.
    pub fn lengths(&self) -> Vec<usize> {
        let mut lengths = vec![0; self.labels.len()];
        (1..lengths.len()).for_each(|node| lengths[node] = lengths[self.tree.parent(node)] + 1);
        lengths
    }

    /// The node of each prefix of `word` that the tree has, the empty one first.
    pub fn path<'a>(&'a self, word: &'a [Symbol]) -> impl Iterator<Item = usize> + 'a {
        let mut symbols = word.iter();
        std::iter::successors(Some(0), move |&node| self.tree.child(node, *symbols.next()?))
    }

    /// For each node, whether it has a label that `machine` does not give.
    pub fn disputed(&self, machine: &Machine) -> Vec<bool> {
        let differs = |(state, label): (Option<StateId>, &Option<Symbol>)| {
            label.is_some() && state.and_then(|state| machine.state_output(state)) != *label
        };
        self.tree.states_in(machine.transitions()).into_iter().zip(&self.labels).map(differs).collect()
    }

    /// The nodes at which `machine` first goes wrong on a string, the shortest first.
    pub fn first_disputes(&self, machine: &Machine) -> Vec<usize> {
        let (mut is_past_one, mut nodes) = (self.disputed(machine), Vec::new());
        for node in 0..is_past_one.len() {
            let follows_one = node > 0 && is_past_one[self.tree.parent(node)];
            nodes.extend((is_past_one[node] && !follows_one).then_some(node));
            is_past_one[node] |= follows_one;
        }
        nodes
    }

    /// The machine with these arcs whose labels go by the majority of the strings that end in each state.
    pub fn fitted(&self, signature: &Signature, transitions: Transitions) -> Result<Machine, MachineError> {
        let mut votes: FxHashMap<(StateId, Symbol), usize> = FxHashMap::default();
        for (node, state) in self.tree.states_in(&transitions).into_iter().enumerate() {
            if let Some(key) = state.zip(self.labels[node]) {
                *votes.entry(key).or_default() += self.tree.through(node);
            }
        }
        let mut winners = vec![(0, Reverse(Symbol::default())); transitions.state_count()];
        for ((state, label), count) in votes {
            winners[state.index()] = winners[state.index()].max((count, Reverse(label)));
        }
        Machine::new(signature.clone(), transitions, winners.into_iter().map(|(_, label)| label.0).collect())
    }
}
