//! L# (Vaandrager, Garhewal, Rot and Wißmann, 2022), with the tree folded onto its basis.
//!
//! As in L#, a node becomes a state only when the tree shows it apart from every other state. But where an arc leads is
//! decided on the [fold](fold), where all visits to a state count, so the learner walks from one open arc to the next
//! without a reset. When the fold contradicts itself, [`conflict`] finds the arc to blame.
//!
//! Folding takes time in proportion to the tree, for each new state. So past [`MOST_WALKED_ARCS`] the learner asks each
//! question from the start, as L# does, and folds only to check a finished hypothesis.

mod basis;
mod conflict;
mod direct;
mod fold;
mod walk;

use base::Symbol;
use rustc_hash::FxHashMap;

use self::basis::Basis;
use self::fold::Fold;
use crate::Ending;
use crate::asking::Oracle;
use crate::error::Halt;
use crate::graph::{Graph, Node};
use crate::table::{Arc, Table};
use crate::tree::Tree;

const MOST_WALKED_ARCS: usize = 2000;

/// How far a system may grow before it is taken for infinite.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub states: usize,
    /// The length of a state's access string.
    pub depth: usize,
}

pub struct Learner {
    basis: Basis,
    fold: Fold,
    bounds: Bounds,
    /// How many of the tree's revisions the basis and the fold have taken in.
    revisions: usize,
    /// Whether the basis was made in the knowledge that the system is flaky.
    is_wary: bool,
    is_direct: bool,
    /// How many conflicts each answer has been a side of.
    quarrels: FxHashMap<Node, u32>,
}

impl Learner {
    pub fn new(tree: &Tree, bounds: Bounds) -> Self {
        let basis = Basis::new(tree.input_count());
        let fold = Fold::new(tree, &basis.nodes);
        Self { basis, fold, bounds, revisions: 0, is_wary: false, is_direct: false, quarrels: FxHashMap::default() }
    }

    /// Whether it has gone over to asking about each arc from the start.
    pub fn is_direct(&self) -> bool {
        self.is_direct
    }

    /// Asks until one machine on the basis gives every answer so far.
    pub fn hypothesis(&mut self, oracle: &mut Oracle) -> Result<Table, Halt> {
        loop {
            oracle.check_clock()?;
            oracle.check_votes()?;
            oracle.states = self.basis.len();
            if self.revisions < oracle.tree.revised().len() || self.is_wary != oracle.is_flaky() {
                self.take_revisions(oracle)?;
                continue;
            }
            self.fold.catch_up(&oracle.tree);
            self.settle_sole_rivals(&oracle.tree);
            let is_large = self.basis.rivals.len() > MOST_WALKED_ARCS;
            if !self.fold.conflicts.is_empty() {
                self.resolve_conflicts(oracle)?;
            } else if (0..self.basis.rivals.len()).all(|arc| self.target(arc).is_some()) {
                return Ok(self.guess(&oracle.tree));
            } else if !is_large {
                self.explore(oracle)?;
                continue;
            }
            if is_large {
                self.identify_all(oracle)?;
            }
            self.refold(&oracle.tree);
        }
    }

    fn take_revisions(&mut self, oracle: &mut Oracle) -> Result<(), Halt> {
        let is_shaken = oracle.tree.revised()[self.revisions..].iter().any(|&node| self.basis.rests_on(node));
        self.revisions = oracle.tree.revised().len();
        if is_shaken || !self.is_wary {
            self.is_wary = true;
            self.basis = self.basis.confirmed(oracle)?;
        }
        self.refold(&oracle.tree);
        Ok(())
    }

    fn refold(&mut self, tree: &Tree) {
        self.fold = Fold::new(tree, &self.basis.nodes);
    }

    /// The end of an arc in the fold, if its output is known.
    fn end(&self, arc: Arc) -> Option<Node> {
        let (node, input) = self.basis.source(arc);
        self.fold.edge(node, input)
    }

    /// Where a settled arc leads.
    fn target(&self, arc: Arc) -> Option<Node> {
        self.fold.state_of(self.end(arc)?)
    }

    fn settle_sole_rivals(&mut self, tree: &Tree) {
        let mut is_growing = true;
        while std::mem::take(&mut is_growing) {
            for arc in 0..self.basis.rivals.len() {
                let open_end = self.end(arc).filter(|&end| self.fold.state_of(end).is_none());
                if let Some((end, state)) = open_end.zip(self.basis.sole_rival(arc)) {
                    self.fold.settle(tree, end, self.basis.nodes[state as usize]);
                    is_growing = true;
                }
            }
        }
    }

    fn promote(&mut self, oracle: &mut Oracle, arc: Arc, node: Node, twin: Option<Node>) -> Result<(), Halt> {
        if self.basis.len() >= self.bounds.states || oracle.tree.lineage(node).count() > self.bounds.depth {
            return Err(Halt::Ended(Ending::NotFinite));
        }
        self.basis.promote(oracle, arc, node, twin)?;
        oracle.states = self.basis.len();
        Ok(())
    }

    /// The node of the state that is furthest from the start.
    pub fn deepest(&self, tree: &Tree) -> Node {
        self.basis.nodes.iter().copied().max_by_key(|&node| tree.lineage(node).count()).unwrap_or_default()
    }

    /// The best machine on the basis that needs no further question.
    pub fn best_guess(&mut self, tree: &Tree) -> Table {
        self.refold(tree);
        self.settle_sole_rivals(tree);
        for arc in 0..self.basis.rivals.len() {
            if let Some(end) = self.end(arc).filter(|_| self.target(arc).is_none()) {
                self.narrow(tree, arc, end);
                self.fold.settle(tree, end, self.basis.nodes[self.likeliest(tree, arc) as usize]);
            }
        }
        self.guess(tree)
    }

    /// The settled arcs. Any other is a loop, with its input's output at the first state that has one.
    fn guess(&self, tree: &Tree) -> Table {
        let (inputs, arcs) = (self.basis.inputs, 0..self.basis.rivals.len());
        let targets: Vec<Node> = arcs.clone().map(|arc| self.target(arc).unwrap_or((arc / inputs) as Node)).collect();
        let labels: Option<Vec<Symbol>> = self.basis.nodes.iter().map(|&node| tree.label(node)).collect();
        let output = |arc: Arc| match &labels {
            Some(labels) => labels[targets[arc] as usize],
            None => {
                let mut same_input = [arc].into_iter().chain((arc % inputs..targets.len()).step_by(inputs));
                same_input.find_map(|arc| self.end(arc)).map_or(Symbol::default(), |end| tree.output(end))
            }
        };
        Table { inputs, outputs: arcs.map(output).collect(), targets, labels }
    }
}
