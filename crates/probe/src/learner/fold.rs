//! The observation tree, with each node whose state is settled merged into that state.
//!
//! This is state merging, as passive learners do it. It lets an answer count for a state however that state was reached,
//! so that a question can start where the last one ended.

use std::collections::VecDeque;

use base::Symbol;

use crate::branches::Branches;
use crate::graph::{Graph, NONE, Node};
use crate::tree::Tree;

pub struct Fold {
    branches: Branches,
    /// The node that each was merged into, or itself.
    merged: Vec<Node>,
    /// The state that each basis node is, and [`NONE`] for the others.
    states: Vec<Node>,
    /// How many nodes agree with the output of each.
    support: Vec<u32>,
    /// Nodes with different outputs, whose strings the settled arcs make one.
    pub conflicts: Vec<[Node; 2]>,
}

impl Fold {
    pub fn new(tree: &Tree, basis: &[Node]) -> Self {
        let mut states = vec![NONE; tree.len()];
        basis.iter().zip(0..).for_each(|(&node, state)| states[node as usize] = state);
        let merged = (0..tree.len() as Node).collect();
        Self { branches: tree.branches().clone(), merged, states, support: vec![1; tree.len()], conflicts: Vec::new() }
    }

    /// Takes in the nodes that the tree has gained.
    pub fn catch_up(&mut self, tree: &Tree) {
        for node in self.merged.len() as Node..tree.len() as Node {
            self.branches.add_node();
            self.merged.push(node);
            self.states.push(NONE);
            self.support.push(1);
            if let Some(twin) = self.offer(tree, self.find(tree.parent(node)), node) {
                self.merged[node as usize] = twin;
            }
        }
    }

    /// Gives `child` to `parent`. If that has such an edge already and it agrees, gives its end.
    fn offer(&mut self, tree: &Tree, parent: Node, child: Node) -> Option<Node> {
        let Some(twin) = self.branches.child(parent, tree.input(child)) else {
            self.branches.attach(parent, tree.input(child), child);
            return None;
        };
        if tree.output(twin) != tree.output(child) {
            self.conflicts.push([child, twin]);
            return None;
        }
        self.support[twin as usize] += self.support[child as usize];
        Some(twin)
    }

    /// Merges the end of an open arc into a basis node.
    pub fn settle(&mut self, tree: &Tree, end: Node, basis_node: Node) {
        if tree.label(end) != tree.label(basis_node) {
            self.conflicts.push([end, basis_node]);
        }
        let mut waiting = VecDeque::from([(end, basis_node)]);
        while let Some((from, into)) = waiting.pop_front() {
            let into = self.find(into);
            self.merged[from as usize] = into;
            for input in self.branches.span(from).map(Symbol::new) {
                if let Some(child) = self.branches.child(from, input) {
                    waiting.extend(self.offer(tree, into, child).map(|twin| (child, twin)));
                }
            }
        }
    }

    fn find(&self, mut node: Node) -> Node {
        while self.merged[node as usize] != node {
            node = self.merged[node as usize];
        }
        node
    }

    /// The state of a node of the tree, if settled arcs lead all the way to it.
    pub fn state_of(&self, node: Node) -> Option<Node> {
        Some(self.states[self.find(node) as usize]).filter(|&state| state != NONE)
    }

    /// The node of the tree that gave this edge its output.
    pub fn edge(&self, node: Node, input: Symbol) -> Option<Node> {
        self.branches.child(node, input)
    }

    pub fn support(&self, node: Node) -> u32 {
        self.support[node as usize]
    }

    pub fn over<'a>(&'a self, tree: &'a Tree) -> Folded<'a> {
        Folded { fold: self, tree }
    }
}

/// A fold with the outputs of its tree.
pub struct Folded<'a> {
    fold: &'a Fold,
    tree: &'a Tree,
}

impl Graph for Folded<'_> {
    fn input_count(&self) -> usize {
        self.tree.input_count()
    }

    #[inline]
    fn step(&self, node: Node, input: Symbol) -> Option<(Symbol, Node)> {
        // The end of an edge is merged only when its arc is settled, and then straight into a basis node.
        self.fold.edge(node, input).map(|end| (self.tree.output(end), self.fold.merged[end as usize]))
    }

    #[inline]
    fn label(&self, node: Node) -> Option<Symbol> {
        self.tree.label(node)
    }

    #[inline]
    fn known_inputs(&self, node: Node) -> std::ops::Range<usize> {
        self.fold.branches.span(node)
    }
}
