//! Walking to the nearest open arc, and finding out where it leads.

use base::Symbol;

use super::Learner;
use crate::ads::{Candidate, Sequence};
use crate::asking::{Oracle, Question};
use crate::error::Halt;
use crate::graph::{Graph, Node};
use crate::table::{Arc, Routes, START};
use crate::tree::{ROOT, Tree};

/// An arc with the same input and output gives its target a weight of 1, and the arc's own source gets as much. This much
/// more is spread over all states.
const SPREAD_WEIGHT: f64 = 2.0;
const OTHER_OUTPUT_WEIGHT: f64 = 0.2;
/// An arc counts for more if it leaves the state that this one was first taken for.
const TWIN_FACTOR: f64 = 2.0;
/// A rival with this share of the weight is taken without asking. Tests catch a wrong guess.
const CERTAINTY: f64 = 0.8;
/// An arc whose output is unknown is worth this many steps of a detour, since it also tells its state from others.
const UNSEEN_BONUS: usize = 2;

impl Learner {
    /// Learns something about one open arc.
    pub(super) fn explore(&mut self, oracle: &mut Oracle) -> Result<(), Halt> {
        let open: Vec<Arc> = (0..self.basis.rivals.len()).filter(|&arc| self.target(arc).is_none()).collect();
        if oracle.workers() > 1 && self.explore_many(oracle, &open)? {
            return Ok(());
        }
        let (arc, way) = self.nearest(oracle, &open);
        if self.end(arc).is_some_and(|end| self.narrow(&oracle.tree, arc, end)) {
            return Ok(());
        }
        let (mut node, _) = oracle.try_out(&way)?;
        self.fold.catch_up(&oracle.tree);
        let Some(end) = self.end(arc).filter(|_| self.fold.conflicts.is_empty()) else { return Ok(()) };
        if self.narrow(&oracle.tree, arc, end) {
            return Ok(());
        }
        let mut sequence = Sequence::new(self.candidates(&oracle.tree, arc));
        while let Some(input) = sequence.next_input(&self.fold.over(&oracle.tree)) {
            node = oracle.step(node, input)?;
            sequence.observe(&self.fold.over(&oracle.tree), input, oracle.tree.output(node));
        }
        let (likeliest, before) = (self.likeliest(&oracle.tree, arc), self.basis.rivals[arc].states.len());
        sequence.rule_out(&mut self.basis.rivals[arc].states);
        let states = &mut self.basis.rivals[arc].states;
        // If nothing was ruled out, an answer that told the rivals apart has been replaced.
        if states.is_empty() || states.len() == before {
            *states = vec![likeliest];
        }
        self.fold.catch_up(&oracle.tree);
        self.narrow(&oracle.tree, arc, end);
        Ok(())
    }

    /// Asks about several arcs at once, each from the start. False if that brought no new answer.
    fn explore_many(&mut self, oracle: &mut Oracle, open: &[Arc]) -> Result<bool, Halt> {
        let (mut questions, known) = (Vec::new(), oracle.tree.len());
        for &arc in open.iter().take(2 * oracle.workers()) {
            if self.end(arc).is_some_and(|end| self.narrow(&oracle.tree, arc, end)) {
                return Ok(true);
            }
            questions.push(self.likely_question(&oracle.tree, &self.fold.over(&oracle.tree), arc));
        }
        oracle.prefetch(&questions)?;
        Ok(oracle.tree.len() > known)
    }

    /// The arc, and the sequence that follows it if it leads to its likeliest rival.
    pub(super) fn likely_question(&self, tree: &Tree, graph: &impl Graph, arc: Arc) -> Question {
        let ((from, input), likeliest) = (self.basis.source(arc), self.likeliest(tree, arc));
        let word = Sequence::new(self.candidates(tree, arc)).word_at(graph, self.basis.nodes[likeliest as usize]);
        Question { from, steps: [input].into_iter().chain(word).map(|input| (input, None)).collect() }
    }

    /// The open arc that is cheapest to take, from here or after a reset, and the way through it.
    fn nearest(&self, oracle: &Oracle, open: &[Arc]) -> (Arc, Question) {
        let (tree, inputs) = (&oracle.tree, self.basis.inputs);
        let next = |state: Node, input: Symbol| self.target(self.basis.arc(state, input));
        let here = oracle.position().filter(|&node| tree.lineage(node).count() < oracle.longest_walk());
        let here = here.and_then(|node| Some((node, self.fold.state_of(node)?, 0)));
        let options = here.into_iter().chain([(ROOT, START, 1)]).filter_map(|(node, state, reset)| {
            let routes = Routes::new(self.basis.len(), inputs, state, next);
            let cost = |arc: Arc| {
                let delay = if self.end(arc).is_some() { UNSEEN_BONUS } else { 0 };
                Some((reset + routes.distance((arc / inputs) as Node)? + delay, arc))
            };
            let (cost, arc) = open.iter().filter_map(|&arc| cost(arc)).min()?;
            Some((cost, arc, node, state, routes.path((arc / inputs) as Node)))
        });
        let (_, arc, from, state, path) = options.min_by_key(|option| option.0).expect("the start reaches the basis");
        let (graph, mut at) = (self.fold.over(tree), self.basis.nodes[state as usize]);
        let steps = path.into_iter().chain([self.basis.source(arc).1]).map(|input| {
            let step = graph.step(at, input);
            at = step.map_or(at, |step| step.1);
            (input, step.map(|step| step.0))
        });
        (arc, Question { from, steps: steps.collect() })
    }

    /// Drops the rivals that the fold rules out, and gives whether just one is left.
    ///
    /// If no state fits, the likeliest stays. Settling the arc on it then shows a conflict, which leads to a new state.
    pub(super) fn narrow(&mut self, tree: &Tree, arc: Arc, end: Node) -> bool {
        let (likeliest, graph) = (self.likeliest(tree, arc), self.fold.over(tree));
        self.basis.narrow(arc, &graph, end);
        if self.basis.rivals[arc].states.is_empty() {
            self.basis.reopen(arc);
            self.basis.narrow(arc, &graph, end);
        }
        let candidates = self.candidates(tree, arc);
        let all: f64 = candidates.iter().map(|candidate| candidate.weight).sum();
        let sure =
            candidates.iter().find(|candidate| candidate.weight >= CERTAINTY * all).map(|candidate| candidate.state);
        let states = &mut self.basis.rivals[arc].states;
        if sure.is_some() || states.is_empty() {
            *states = vec![sure.unwrap_or(likeliest)];
        }
        states.len() == 1
    }

    /// The rivals of an arc, weighted by where arcs with the same input and output lead.
    fn candidates(&self, tree: &Tree, arc: Arc) -> Vec<Candidate> {
        let (inputs, output) = (self.basis.inputs, self.end(arc).map(|end| tree.output(end)));
        let mut weights = vec![SPREAD_WEIGHT / self.basis.len() as f64; self.basis.len()];
        weights[arc / inputs] += 1.0;
        for similar in (arc % inputs..self.basis.rivals.len()).step_by(inputs) {
            let Some((end, target)) = self.end(similar).zip(self.target(similar)) else { continue };
            let is_loop = target as usize == similar / inputs;
            let vote = if output.is_none_or(|output| output == tree.output(end)) { 1.0 } else { OTHER_OUTPUT_WEIGHT };
            let vote = if self.basis.twins[arc / inputs] == Some((similar / inputs) as Node) {
                vote * TWIN_FACTOR
            } else {
                vote
            };
            weights[if is_loop { arc / inputs } else { target as usize }] += vote;
        }
        let rivals = &self.basis.rivals[arc];
        let states = rivals.states.iter().copied().chain(rivals.unseen as Node..self.basis.len() as Node);
        let candidate =
            |state| Candidate { state, at: self.basis.nodes[state as usize], weight: weights[state as usize] };
        states.map(candidate).collect()
    }

    pub(super) fn likeliest(&self, tree: &Tree, arc: Arc) -> Node {
        let heaviest = self.candidates(tree, arc).into_iter().max_by(|one, other| one.weight.total_cmp(&other.weight));
        heaviest.map_or(START, |candidate| candidate.state)
    }
}
