//! The prefix tree of a sample, with label counts at each node.
//!
//! Nodes are numbered breadth first, so a parent comes before its children, siblings are neighbours, and a loop over
//! the numbers visits the tree level by level. Building takes time in proportion to the sample's symbols.

use std::collections::VecDeque;
use std::ops::Range;

use base::{Budget, Symbol};

use crate::{Kind, Sample, Signature, StateId, Transitions};

/// The steps of building between two looks at the budget.
const STEPS_BETWEEN_LOOKS: usize = 1 << 16;

/// One output, and how often it was seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LabelCount {
    /// The label, class or output.
    pub label: Symbol,
    /// How often.
    pub count: u32,
}

/// All prefixes of a sample's labelled examples. Node 0 is the empty string.
///
/// A node's labels are the outputs seen after its prefix. For traces, they belong to the arc that enters the node.
#[derive(Clone, Debug)]
pub struct PrefixTree {
    signature: Signature,
    parents: Vec<u32>,
    symbols: Vec<Symbol>,
    through: Vec<u32>,
    child_bounds: Vec<u32>,
    label_bounds: Vec<u32>,
    labels: Vec<LabelCount>,
    depth: usize,
}

impl PrefixTree {
    /// The tree of the labelled examples in `sample`.
    pub fn new(sample: &Sample) -> Self {
        Self::within(sample, &Budget::unlimited()).expect("nothing can cancel this budget")
    }

    /// The same, unless the budget is spent first.
    #[doc(hidden)]
    pub fn within(sample: &Sample, budget: &Budget) -> Option<Self> {
        let labelled = (0..sample.len()).filter(|&number| sample.example(number).is_labelled());
        // Each entry is an example with its next symbol. Those of one node lie together.
        let mut entries: Vec<(Option<Symbol>, u32)> = labelled.map(|number| (None, number as u32)).collect();
        let mut tree = Self {
            signature: sample.signature().clone(),
            parents: vec![0],
            symbols: vec![Symbol::default()],
            through: vec![entries.len() as u32],
            child_bounds: vec![1],
            label_bounds: vec![0],
            labels: Vec::new(),
            depth: 0,
        };
        let mut waiting = VecDeque::from([(0u32, 0u32)]);
        let (mut seen, mut steps) = (Vec::new(), 0);
        while let Some((first, depth)) = waiting.pop_front() {
            let node = tree.label_bounds.len() - 1;
            tree.depth = depth as usize;
            let group = &mut entries[first as usize..][..tree.through[node] as usize];
            steps += group.len();
            if steps >= STEPS_BETWEEN_LOOKS && budget.is_spent() {
                return None;
            }
            steps %= STEPS_BETWEEN_LOOKS;
            for (next, number) in group.iter_mut() {
                let example = sample.example(*number as usize);
                *next = example.input().get(tree.depth).copied();
                seen.extend(example.outputs().iter().rev().nth(example.input().len() - tree.depth));
            }
            tree.end_labels(&mut seen);
            group.sort_unstable_by_key(|&(next, _)| next);
            let mut position = first;
            for run in group.chunk_by(|a, b| a.0 == b.0) {
                if let Some(symbol) = run[0].0 {
                    tree.parents.push(node as u32);
                    tree.symbols.push(symbol);
                    tree.through.push(run.len() as u32);
                    waiting.push_back((position, depth + 1));
                }
                position += run.len() as u32;
            }
            tree.child_bounds.push(tree.parents.len() as u32);
        }
        Some(tree)
    }

    fn end_labels(&mut self, seen: &mut Vec<Symbol>) {
        seen.sort_unstable();
        self.labels
            .extend(seen.chunk_by(|a, b| a == b).map(|run| LabelCount { label: run[0], count: run.len() as u32 }));
        self.label_bounds.push(self.labels.len() as u32);
        seen.clear();
    }

    /// The kind and the alphabets.
    #[inline]
    pub fn signature(&self) -> &Signature {
        &self.signature
    }

    /// The number of nodes, which is at least 1.
    #[inline]
    pub fn node_count(&self) -> usize {
        self.parents.len()
    }

    /// The length of the longest example.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// A node's parent. The root is its own.
    #[inline]
    pub fn parent(&self, node: usize) -> usize {
        self.parents[node] as usize
    }

    /// The symbol on the arc that enters a node. It means nothing at the root.
    #[inline]
    pub fn symbol(&self, node: usize) -> Symbol {
        self.symbols[node]
    }

    /// A node's children, by rising symbol.
    #[inline]
    pub fn children(&self, node: usize) -> Range<usize> {
        self.child_bounds[node] as usize..self.child_bounds[node + 1] as usize
    }

    /// A node's child on `symbol`.
    #[inline]
    pub fn child(&self, node: usize, symbol: Symbol) -> Option<usize> {
        let children = self.children(node);
        self.symbols[children.clone()].binary_search(&symbol).ok().map(|offset| children.start + offset)
    }

    /// The outputs seen at a node, by rising label. More than one is a conflict.
    #[inline]
    pub fn labels(&self, node: usize) -> &[LabelCount] {
        &self.labels[self.label_bounds[node] as usize..self.label_bounds[node + 1] as usize]
    }

    /// How many examples end at a node or pass through it. At the root, that is all of them.
    #[inline]
    pub fn through(&self, node: usize) -> usize {
        self.through[node] as usize
    }

    /// The prefix that leads to a node.
    pub fn word(&self, node: usize) -> Vec<Symbol> {
        let path = std::iter::successors(Some(node), |&node| Some(self.parent(node))).take_while(|&node| node != 0);
        let mut word: Vec<Symbol> = path.map(|node| self.symbol(node)).collect();
        word.reverse();
        word
    }

    /// The number of labels, or of steps in traces.
    pub fn observations(&self) -> usize {
        self.labels.iter().map(|seen| seen.count as usize).sum()
    }

    /// How often each output occurs in the whole sample.
    pub fn label_totals(&self) -> Vec<usize> {
        let mut totals = vec![0; self.signature.outputs().len()];
        self.labels.iter().for_each(|seen| totals[seen.label.index()] += seen.count as usize);
        totals
    }

    /// The nodes that have more than one label.
    pub fn conflicts(&self) -> impl Iterator<Item = usize> {
        (0..self.node_count()).filter(|&node| self.labels(node).len() > 1)
    }

    /// The state that each node's prefix reaches, unless an arc is missing on the way.
    pub fn states_in(&self, transitions: &Transitions) -> Vec<Option<StateId>> {
        let mut states = Vec::with_capacity(self.node_count());
        states.push(Some(transitions.start()));
        for node in 1..self.node_count() {
            let from: Option<StateId> = states[self.parent(node)];
            states.push(from.and_then(|from| transitions.next(from, self.symbol(node))));
        }
        states
    }

    /// Where among a machine's [outputs](crate::Machine::outputs) a node's labels are predicted, given `states_in`.
    #[inline]
    pub(crate) fn output_slot(&self, node: usize, states: &[Option<StateId>]) -> Option<usize> {
        let state = states[node]?;
        match self.signature.kind() {
            Kind::Mealy if node == 0 => None,
            Kind::Mealy => {
                Some(states[self.parent(node)]?.index() * self.signature.inputs().len() + self.symbol(node).index())
            }
            _ => Some(state.index()),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::generate::tests::cases(256))]

        #[test]
        fn counts_match_a_plain_map(rows in prop::collection::vec(("[abc]{0,5}", any::<bool>()), 0..30)) {
            let sample = Sample::from_labelled(rows.clone()).unwrap();
            let tree = PrefixTree::new(&sample);
            let mut expected = BTreeMap::new();
            rows.iter().for_each(|(string, label)| *expected.entry((string.clone(), *label)).or_insert(0) += 1);
            let mut found = BTreeMap::new();
            for node in 0..tree.node_count() {
                let prefix = sample.signature().spell(&tree.word(node));
                prop_assert_eq!(tree.through(node), rows.iter().filter(|row| row.0.starts_with(&prefix)).count());
                for child in tree.children(node) {
                    prop_assert_eq!((tree.parent(child), tree.child(node, tree.symbol(child))), (node, Some(child)));
                }
                for seen in tree.labels(node) {
                    prop_assert!(found.insert((prefix.clone(), seen.label == crate::ACCEPT), seen.count).is_none());
                }
            }
            prop_assert_eq!(found, expected);
        }
    }
}
