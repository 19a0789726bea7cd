//! The paper's clustering, where the arcs go by the steps that were seen, and not by steps from the centres.
//!
//! So it needs only recorded states. The mean of an LSTM's states may also be a place where the network never goes.

use std::cmp::Reverse;

use automata::{PrefixTree, StateId, Transitions};
use base::{Budget, Symbol};
use rustc_hash::FxHashMap;

use super::narrowed;
use crate::kmeans::KMeans;
use crate::points::{Points, chosen_nodes, squared_distance};

/// The states at some nodes of a tree. The root is not among them, since a recording may lack its state.
pub struct Vectors {
    /// In rising order, each with its parent.
    nodes: Vec<usize>,
    values: Vec<Vec<f32>>,
}

impl Vectors {
    /// Asks for the states of about `most` nodes, spread over `tree`.
    pub fn wanted(tree: &PrefixTree, most: usize) -> Self {
        let nodes = chosen_nodes(tree, most).split_off(1);
        Self { values: vec![Vec::new(); nodes.len()], nodes }
    }

    /// Whether it asks for the state at `node`, and has none yet.
    pub fn lacks(&self, node: usize) -> bool {
        self.nodes.binary_search(&node).is_ok_and(|place| self.values[place].is_empty())
    }

    /// Keeps `state` if it asks for it. All must be of one size.
    pub fn offer(&mut self, node: usize, state: &[f64]) {
        if let Ok(place) = self.nodes.binary_search(&node) {
            self.values[place] = state.iter().copied().map(narrowed).collect();
        }
    }
}

/// A clustering that grows by one cluster at a time.
pub struct Clusters {
    means: KMeans,
    nodes: Vec<usize>,
    /// For each point, the point before it unless that is the root, and the symbol between them.
    steps: Vec<(Option<usize>, Symbol)>,
    symbols: usize,
}

impl Clusters {
    /// One cluster, of the `vectors` that were kept from `tree`. None if there are none.
    pub fn new(tree: &PrefixTree, vectors: Vectors) -> Option<Self> {
        let Vectors { mut nodes, mut values } = vectors;
        values.truncate(values.iter().position(Vec::is_empty).unwrap_or(values.len()));
        nodes.truncate(values.len());
        let weights = nodes.iter().map(|&node| tree.through(node) as f32).collect();
        let points = Points { dimensions: values.first()?.len(), values: values.concat(), weights };
        let steps =
            nodes.iter().map(|&node| (nodes.binary_search(&tree.parent(node)).ok(), tree.symbol(node))).collect();
        Some(Self { means: KMeans::new(points), nodes, steps, symbols: tree.signature().inputs().len() })
    }

    /// Adds a cluster. False if there can be no more, or `budget` is spent.
    pub fn grow(&mut self, budget: &Budget) -> bool {
        !budget.is_spent() && self.means.grow(&mut budget.meter()) == Ok(true)
    }

    /// The clusters so far.
    pub fn count(&self) -> usize {
        self.means.centres.len()
    }

    /// Each point's cluster.
    pub fn owners(&self) -> &[usize] {
        &self.means.owners
    }

    /// Each point's node, with its state vector.
    pub fn points(&self) -> impl ExactSizeIterator<Item = (usize, &[f32])> {
        self.nodes.iter().enumerate().map(|(point, &node)| (node, self.means.points.get(point)))
    }

    /// The root mean square of the distances from the points to their centres.
    pub fn spread(&self) -> f64 {
        let distance =
            |((_, point), &owner): ((_, &[f32]), &usize)| squared_distance(point, &self.means.centres[owner]);
        let sum: f64 = self.points().zip(self.owners()).map(distance).map(f64::from).sum();
        (sum / self.nodes.len() as f64).sqrt()
    }

    /// A state for each cluster, and a last one for the start. An arc leads where most of its steps did, or if there was
    /// none, where most steps on its symbol did.
    pub fn transitions(&self) -> Transitions {
        let (start, owners) = (self.count(), self.owners());
        let anywhere = start + 1;
        let mut votes: FxHashMap<(usize, Symbol, usize), u64> = FxHashMap::default();
        for ((&(before, symbol), &to), &weight) in self.steps.iter().zip(owners).zip(&self.means.points.weights) {
            for from in [before.map_or(start, |point| owners[point]), anywhere] {
                *votes.entry((from, symbol, to)).or_default() += weight as u64;
            }
        }
        let mut winners: FxHashMap<(usize, Symbol), (u64, Reverse<usize>)> = FxHashMap::default();
        for ((from, symbol, to), count) in votes {
            let winner = winners.entry((from, symbol)).or_default();
            *winner = (count, Reverse(to)).max(*winner);
        }
        let next = |from: StateId, symbol| {
            let winner = winners.get(&(from.index(), symbol)).or_else(|| winners.get(&(anywhere, symbol)));
            Some(winner.map_or(from, |&(_, to)| StateId::new(to.0)))
        };
        Transitions::from_fn(start + 1, self.symbols, next).starting_at(StateId::new(start))
    }
}
