//! The observation tree: every string that was asked, with the votes for its last output.

use std::collections::BTreeMap;

use base::Symbol;

use crate::branches::Branches;
use crate::graph::{Graph, Node, Word};

pub const ROOT: Node = 0;

#[derive(Clone, Copy)]
struct Entry {
    parent: Node,
    input: Symbol,
    /// The answer that has the most votes.
    output: Symbol,
    votes: u32,
}

/// A child always has a higher number than its parent.
pub struct Tree {
    entries: Vec<Entry>,
    branches: Branches,
    inputs: usize,
    has_labels: bool,
    /// The other answers of a node, with their votes.
    dissent: BTreeMap<Node, Vec<(Symbol, u32)>>,
    revised: Vec<Node>,
}

impl Tree {
    /// With `has_labels`, an output belongs to the node and not to its edge, so the root has one too.
    pub fn new(inputs: usize, has_labels: bool) -> Self {
        let root = Entry { parent: ROOT, input: Symbol::default(), output: Symbol::default(), votes: 0 };
        let mut branches = Branches::new(inputs);
        branches.add_node();
        Self { entries: vec![root], branches, inputs, has_labels, dissent: BTreeMap::new(), revised: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn has_labels(&self) -> bool {
        self.has_labels
    }

    pub fn branches(&self) -> &Branches {
        &self.branches
    }

    #[inline]
    pub fn child(&self, node: Node, input: Symbol) -> Option<Node> {
        self.branches.child(node, input)
    }

    #[inline]
    pub fn parent(&self, node: Node) -> Node {
        self.entries[node as usize].parent
    }

    #[inline]
    pub fn input(&self, node: Node) -> Symbol {
        self.entries[node as usize].input
    }

    #[inline]
    pub fn output(&self, node: Node) -> Symbol {
        self.entries[node as usize].output
    }

    pub fn votes(&self, node: Node) -> u32 {
        self.entries[node as usize].votes
    }

    pub fn is_leaf(&self, node: Node) -> bool {
        self.branches.span(node).is_empty()
    }

    /// The node and its ancestors, without the root.
    pub fn lineage(&self, node: Node) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(node), |&node| Some(self.parent(node))).take_while(|&node| node != ROOT)
    }

    pub fn word(&self, node: Node) -> Word {
        let mut word: Word = self.lineage(node).map(|node| self.input(node)).collect();
        word.reverse();
        word
    }

    /// The outputs on the way to the node.
    pub fn outputs(&self, node: Node) -> Vec<Symbol> {
        let mut outputs: Vec<Symbol> = self.lineage(node).map(|node| self.output(node)).collect();
        outputs.reverse();
        outputs
    }

    pub fn after(&self, node: Node, word: &[Symbol]) -> Option<Node> {
        word.iter().try_fold(node, |node, &input| self.child(node, input))
    }

    /// Counts an answer to `input` at `parent`, and gives the child.
    pub fn record(&mut self, parent: Node, input: Symbol, output: Symbol) -> Node {
        let child = self.child(parent, input).unwrap_or_else(|| {
            let child = self.entries.len() as Node;
            self.entries.push(Entry { parent, input, output, votes: 0 });
            self.branches.add_node();
            self.branches.attach(parent, input, child);
            child
        });
        self.vote(child, output);
        child
    }

    /// Counts an answer. On a tie the earlier answer stands.
    pub fn vote(&mut self, node: Node, output: Symbol) {
        let entry = &mut self.entries[node as usize];
        if entry.votes == 0 || entry.output == output {
            (entry.output, entry.votes) = (output, entry.votes.saturating_add(1));
            return;
        }
        let others = self.dissent.entry(node).or_default();
        match others.iter_mut().find(|other| other.0 == output) {
            Some(other) => other.1 += 1,
            None => others.push((output, 1)),
        }
        self.overturn(node, 1);
    }

    /// Takes the strongest other answer if it is at least `lead` votes ahead.
    pub fn overturn(&mut self, node: Node, lead: u32) {
        let entry = &mut self.entries[node as usize];
        let strongest = self.dissent.get_mut(&node).and_then(|others| others.iter_mut().max_by_key(|other| other.1));
        if let Some(other) = strongest.filter(|other| other.1 >= entry.votes + lead) {
            (entry.output, entry.votes) = std::mem::replace(other, (entry.output, entry.votes));
            self.revised.push(node);
        }
    }

    /// The answers that lost the vote.
    pub fn dissent(&self, node: Node) -> &[(Symbol, u32)] {
        self.dissent.get(&node).map_or(&[], Vec::as_slice)
    }

    pub fn dissenting_votes(&self, node: Node) -> u32 {
        self.dissent(node).iter().map(|other| other.1).sum()
    }

    /// The nodes that have had more than one answer.
    pub fn disputed(&self) -> impl ExactSizeIterator<Item = Node> {
        self.dissent.keys().copied()
    }

    /// Each node whose output changed, in the order of the changes.
    pub fn revised(&self) -> &[Node] {
        &self.revised
    }
}

impl Graph for Tree {
    fn input_count(&self) -> usize {
        self.inputs
    }

    #[inline]
    fn step(&self, node: Node, input: Symbol) -> Option<(Symbol, Node)> {
        self.child(node, input).map(|child| (self.output(child), child))
    }

    #[inline]
    fn label(&self, node: Node) -> Option<Symbol> {
        self.has_labels.then(|| self.output(node))
    }

    #[inline]
    fn known_inputs(&self, node: Node) -> std::ops::Range<usize> {
        self.branches.span(node)
    }
}
