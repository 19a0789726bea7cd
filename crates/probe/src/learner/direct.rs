//! The rules of L# on the tree itself, where every question starts with a state's access string.

use super::Learner;
use crate::ads::{Candidate, Sequence};
use crate::asking::Oracle;
use crate::error::Halt;
use crate::graph::{Graph, Node};
use crate::table::Arc;

/// Inputs that follow a finished sequence. They cost no reset, and often show that the last rival is wrong too.
const CHECKING_INPUTS: usize = 3;

impl Learner {
    /// Leaves every arc with one rival, and makes a state of each node that has none.
    pub(super) fn identify_all(&mut self, oracle: &mut Oracle) -> Result<(), Halt> {
        if !std::mem::replace(&mut self.is_direct, true) {
            (0..self.basis.rivals.len()).for_each(|arc| self.basis.reopen(arc));
        }
        let mut states = 0;
        while states < self.basis.len() {
            states = self.basis.len();
            let mut arc = 0;
            while arc < self.basis.rivals.len() {
                oracle.check_clock()?;
                self.prefetch_from(oracle, arc)?;
                if !self.basis.rivals[arc].is_proved {
                    self.identify(oracle, arc, None)?;
                }
                arc += 1;
            }
        }
        Ok(())
    }

    fn prefetch_from(&mut self, oracle: &mut Oracle, first: Arc) -> Result<(), Halt> {
        let batch = 4 * oracle.workers();
        if oracle.workers() == 1 || !first.is_multiple_of(batch) {
            return Ok(());
        }
        let tree = &oracle.tree;
        let is_new = |&arc: &Arc| tree.child(self.basis.source(arc).0, self.basis.source(arc).1).is_none();
        let arcs = (first..self.basis.rivals.len().min(first + batch)).filter(is_new);
        let questions: Vec<_> = arcs.map(|arc| self.likely_question(tree, tree, arc)).collect();
        oracle.prefetch(&questions)
    }

    /// Asks until the tree leaves the arc one rival, or makes a state of its end. That end has been seen to resemble
    /// `twin`, though it is not that state.
    pub(super) fn identify(&mut self, oracle: &mut Oracle, arc: Arc, twin: Option<Node>) -> Result<(), Halt> {
        let (source, input) = self.basis.source(arc);
        let (end, mut model) = (oracle.step(source, input)?, twin);
        self.basis.narrow(arc, &oracle.tree, end);
        loop {
            let rivals = &self.basis.rivals[arc].states;
            if rivals.len() + usize::from(model.is_some()) <= 1 {
                break;
            }
            let candidate = |state: Node, weight| Candidate { state, at: self.basis.nodes[state as usize], weight };
            let likely = model.map(|state| candidate(state, 2.0 * rivals.len() as f64));
            let mut sequence = Sequence::new(rivals.iter().map(|&state| candidate(state, 1.0)).chain(likely).collect());
            let (mut node, before) = (end, rivals.len());
            while let Some(input) = sequence.next_input(&oracle.tree) {
                node = oracle.step(node, input)?;
                sequence.observe(&oracle.tree, input, oracle.tree.output(node));
            }
            if let ([last], None) = (sequence.live(), twin) {
                check(oracle, node, last.at)?;
            }
            sequence.rule_out(&mut self.basis.rivals[arc].states);
            self.basis.narrow(arc, &oracle.tree, end);
            let rivals = &mut self.basis.rivals[arc].states;
            if rivals.len() == before && model.take().is_none() {
                // An answer that told them apart has been replaced.
                rivals.truncate(1);
            }
        }
        if self.basis.rivals[arc].states.is_empty() {
            self.promote(oracle, arc, end, twin.filter(|_| !self.is_direct))?;
        }
        Ok(())
    }
}

/// Follows the known edges below `model` from `node`, while the answers agree.
fn check(oracle: &mut Oracle, mut node: Node, mut model: Node) -> Result<(), Halt> {
    for _ in 0..CHECKING_INPUTS {
        let tree = &oracle.tree;
        let children = tree.inputs().filter_map(|input| tree.child(model, input));
        let Some(next) = children.max_by_key(|&child| tree.known_inputs(child).len()) else { break };
        (node, model) = (oracle.step(node, tree.input(next))?, next);
        if oracle.tree.output(node) != oracle.tree.output(model) {
            break;
        }
    }
    Ok(())
}
