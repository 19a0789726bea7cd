//! A prefix tree whose subtrees can be moved, and moved back.

use std::cmp::Reverse;

use automata::PrefixTree;
use base::{Meter, Spent};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::tally::Tally;
use crate::classes::Classes;

/// Stands for no node. It has no label and no child, so a walk may read it.
pub const ABSENT: u32 = 0;
/// The prefix tree's root.
pub const ROOT: u32 = 1;
/// The most entries in a table of children. A larger one would be nearly empty, so it is hashed.
const DENSE_ENTRIES: usize = 1 << 25;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Node {
    pub tally: Tally,
    /// How much lies here and below: labelled prefixes, or traces.
    pub weight: u32,
    /// The node that holds this one's children. It is another only for a merged arc of a Mealy machine.
    pub heir: u32,
    pub symbol: u32,
    pub first_child: u32,
    pub sibling: u32,
}

/// Children are listed for walking, and tabled for finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Nodes {
    nodes: Vec<Node>,
    /// A column for each symbol.
    dense: Vec<u32>,
    hashed: FxHashMap<(u32, u32), u32>,
}

impl Nodes {
    /// The nodes of `tree`, followed by `spare` blank ones.
    pub fn new(tree: &PrefixTree, classes: &Classes, spare: usize, meter: &mut Meter) -> Result<Self, Spent> {
        let mut all = Self::blank(tree.node_count() + spare, tree.signature().inputs().len(), meter)?;
        for prefix in (0..tree.node_count()).rev() {
            meter.count(1)?;
            let (node, symbol) = (ROOT + prefix as u32, tree.symbol(prefix));
            let mut labels = tree.labels(prefix).iter();
            if let Some(leader) = labels.clone().min_by_key(|seen| Reverse(seen.count)) {
                let runner_up = labels.by_ref().filter(|seen| seen.label != leader.label).map(|seen| seen.count).max();
                let class = classes.number(symbol, leader.label).unwrap_or_default();
                all[node].tally = Tally { class, margin: leader.count - runner_up.unwrap_or(0) };
                all[node].weight += 1;
            }
            if prefix != 0 {
                let parent = ROOT + tree.parent(prefix) as u32;
                all[node].symbol = symbol.index() as u32;
                all[parent].weight += all[node].weight;
                all.attach(parent, node);
            }
        }
        Ok(all)
    }

    /// `count` nodes from [`ROOT`] on, none of them attached.
    pub fn blank(count: usize, symbols: usize, meter: &mut Meter) -> Result<Self, Spent> {
        let count = ROOT as usize + count;
        let is_dense = symbols <= 4 || count.saturating_mul(symbols) <= DENSE_ENTRIES;
        let mut all = Self {
            nodes: Vec::with_capacity(count),
            dense: vec![ABSENT; if is_dense { count * symbols } else { 0 }],
            // Growing a large table would be one long step.
            hashed: FxHashMap::with_capacity_and_hasher(if is_dense { 0 } else { count }, FxBuildHasher),
        };
        meter.for_each(0..count, |node| all.nodes.push(Node { heir: node as u32, ..Node::default() }))?;
        Ok(all)
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn child(&self, parent: u32, symbol: u32) -> u32 {
        match self.dense.get(symbol as usize * self.nodes.len() + parent as usize) {
            Some(&child) => child,
            None => self.hashed_child(parent, symbol),
        }
    }

    /// Every node's child on `symbol`, unless children are hashed.
    #[inline]
    pub fn column(&self, symbol: u32) -> Option<&[u32]> {
        self.dense.get(symbol as usize * self.nodes.len()..).filter(|column| !column.is_empty())
    }

    #[cold]
    fn hashed_child(&self, parent: u32, symbol: u32) -> u32 {
        self.hashed.get(&(parent, symbol)).copied().unwrap_or(ABSENT)
    }

    /// Changes what [`child`](Self::child) finds, but not what [`children`](Self::children) lists.
    #[inline]
    pub fn point(&mut self, parent: u32, symbol: u32, child: u32) {
        match self.dense.get_mut(symbol as usize * self.nodes.len() + parent as usize) {
            Some(entry) => *entry = child,
            None if child == ABSENT => drop(self.hashed.remove(&(parent, symbol))),
            None => drop(self.hashed.insert((parent, symbol), child)),
        }
    }

    #[inline]
    pub fn children(&self, parent: u32) -> impl Iterator<Item = u32> {
        let present = |node| (node != ABSENT).then_some(node);
        std::iter::successors(present(self[parent].first_child), move |&child| present(self[child].sibling))
    }

    /// Gives `parent` a child on a symbol that it lacks.
    #[inline]
    pub fn attach(&mut self, parent: u32, child: u32) {
        self.point(parent, self[child].symbol, child);
        self[child].sibling = std::mem::replace(&mut self[parent].first_child, child);
    }

    /// Undoes the last [`attach`](Self::attach) to `parent`, given the sibling that the child had before.
    #[inline]
    pub fn detach(&mut self, parent: u32, former_sibling: u32) {
        let child = self[parent].first_child;
        self.point(parent, self[child].symbol, ABSENT);
        self[parent].first_child = std::mem::replace(&mut self[child].sibling, former_sibling);
    }
}

impl std::ops::Index<u32> for Nodes {
    type Output = Node;

    #[inline]
    fn index(&self, node: u32) -> &Node {
        &self.nodes[node as usize]
    }
}

impl std::ops::IndexMut<u32> for Nodes {
    #[inline]
    fn index_mut(&mut self, node: u32) -> &mut Node {
        &mut self.nodes[node as usize]
    }
}
