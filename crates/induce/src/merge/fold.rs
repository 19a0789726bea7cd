//! A prefix tree, partly folded into a machine. Every decision is undone from a log.
//!
//! Red nodes are the machine's states. A blue node is a red one's child whose arc is still open. Merging it into a red
//! state folds its subtree into whatever that state leads to, in time proportional to the overlap.
//!
//! Once a method has failed with [`Spent`], only [`Fold::transitions`] may be called.

use automata::{Kind, Machine, PrefixTree, StateId, Transitions};
use base::{Meter, Spent, Symbol};

use super::evidence::Evidence;
use super::nodes::{ABSENT, Nodes, ROOT};
use super::tally::{Likelihood, Tally};
use crate::classes::Classes;
use crate::target_prior::Sketch;

const OPEN: u32 = u32::MAX;
/// A merge is refused once its gain has fallen this low. That befalls a right merge with probability e^-12 at most.
pub const HOPELESS_NATS: f32 = -12.0;

/// A node that took in another, with its tally and weight before.
pub type Join = (u32, Tally, u32);
/// A disagreement: the node, the class that lost there, and by how many labels.
pub type Stray = (u32, u32, u32);

/// An open arc and where it is to lead. A target equal to the number of states makes the blue node red.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    pub arc: u32,
    pub target: u32,
}

/// A decision that is in force, with the lengths of the logs before it.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Taken {
    decision: Decision,
    blue: u32,
    joins: usize,
    moves: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fold {
    pub nodes: Nodes,
    /// The node of each state.
    pub reds: Vec<u32>,
    /// Whether labels belong to arcs, and so stay behind when a blue node is merged.
    pub mealy: bool,
    symbols: usize,
    start: usize,
    targets: Vec<u32>,
    taken: Vec<Taken>,
    joins: Vec<Join>,
    /// Each node that gained a child, with the child's former sibling.
    moves: Vec<(u32, u32)>,
    pending: Vec<(u32, u32)>,
    /// Those of the last fold.
    strays: Vec<Stray>,
}

impl Fold {
    /// The tree with only its root red.
    pub fn new(tree: &PrefixTree, classes: &Classes, meter: &mut Meter) -> Result<Self, Spent> {
        Ok(Self::with_reds(tree, Nodes::new(tree, classes, 0, meter)?, vec![ROOT]))
    }

    /// The tree folded into `skeleton`, whose states are all red and whose missing arcs are open.
    /// Each of its outputs counts as one label.
    pub fn onto(
        skeleton: &Machine,
        tree: &PrefixTree,
        classes: &Classes,
        likelihood: &Likelihood,
        meter: &mut Meter,
    ) -> Result<Self, Spent> {
        let (arcs, states) = (skeleton.transitions().arcs(), skeleton.transitions().states());
        let nodes = Nodes::new(tree, classes, states.len() + skeleton.transitions().arcs().count(), meter)?;
        let mut spare = ROOT + tree.node_count() as u32..;
        let mut fold = Self::with_reds(tree, nodes, spare.by_ref().take(states.len()).collect());
        let tally = |input, output: Option<Symbol>| {
            let class = output.and_then(|output| classes.number(input, output));
            class.map_or_else(Tally::default, |class| Tally { class, margin: 1 })
        };
        for state in states {
            fold.nodes[fold.reds[state.index()]].tally = tally(Symbol::default(), skeleton.state_output(state));
        }
        for ((from, symbol, to), node) in arcs.zip(spare) {
            meter.count(1)?;
            fold.nodes[node].symbol = symbol.index() as u32;
            fold.nodes[node].tally = tally(symbol, skeleton.arc_output(from, symbol));
            fold.nodes.attach(fold.reds[from.index()], node);
            let arc = skeleton.transitions().arc_index(from, symbol) as u32;
            fold.lead(Decision { arc, target: to.index() as u32 }, node);
        }
        fold.start = skeleton.start().index();
        fold.absorb(fold.reds[fold.start], ROOT, likelihood, f32::NEG_INFINITY, meter)?;
        Ok(fold)
    }

    fn with_reds(tree: &PrefixTree, nodes: Nodes, reds: Vec<u32>) -> Self {
        Self::of_nodes(nodes, reds, tree.signature().inputs().len(), tree.signature().kind() == Kind::Mealy)
    }

    pub fn of_nodes(nodes: Nodes, reds: Vec<u32>, symbols: usize, mealy: bool) -> Self {
        Self {
            nodes,
            mealy,
            symbols,
            start: 0,
            targets: vec![OPEN; reds.len() * symbols],
            reds,
            taken: Vec::new(),
            joins: Vec::new(),
            moves: Vec::new(),
            pending: Vec::new(),
            strays: Vec::new(),
        }
    }

    /// An arc's source and symbol.
    pub fn ends(&self, arc: u32) -> (usize, usize) {
        (arc as usize / self.symbols, arc as usize % self.symbols)
    }

    /// The open arcs that something lies beyond, each with its blue node.
    pub fn blues(&self) -> impl Iterator<Item = (u32, u32)> {
        let arcs = self.reds.iter().enumerate().flat_map(move |(state, &red)| {
            self.nodes.children(red).map(move |child| ((state * self.symbols) as u32 + self.nodes[child].symbol, child))
        });
        arcs.filter(|&(arc, blue)| self.targets[arc as usize] == OPEN && self.nodes[blue].weight > 0)
    }

    /// Undoes and takes decisions until exactly those of `path` are in force.
    pub fn go_to(&mut self, path: &[Decision], evidence: &impl Evidence, meter: &mut Meter) -> Result<(), Spent> {
        let shared = self.taken.iter().zip(path).take_while(|(taken, wanted)| taken.decision == **wanted).count();
        while self.taken.len() > shared {
            self.undo(meter)?;
        }
        for &decision in &path[shared..] {
            self.take(decision, evidence, f32::NEG_INFINITY, meter)?;
        }
        Ok(())
    }

    /// The gain of a merge, unless the data refute it and it is not `forced`. Adds the nodes joined to `work`.
    pub fn weigh(
        &mut self,
        merge: Decision,
        evidence: &impl Evidence,
        forced: bool,
        work: &mut u64,
        meter: &mut Meter,
    ) -> Result<Option<f32>, Spent> {
        let joins = self.joins.len();
        let mut gain = self.take(merge, evidence, if forced { f32::NEG_INFINITY } else { HOPELESS_NATS }, meter)?;
        if gain.is_some() && !forced && !self.strays.is_empty() {
            meter.sort_by_key(&mut self.strays, &|&stray| stray)?;
            gain = gain.filter(|_| !evidence.is_refuted(&self.nodes, &self.strays, &self.joins[joins..]));
        }
        *work += (self.joins.len() - joins) as u64 + 1;
        self.undo(meter)?;
        Ok(gain)
    }

    /// The gain, or None if it fell below `floor`, which leaves the fold unfinished.
    fn take(
        &mut self,
        decision: Decision,
        evidence: &impl Evidence,
        floor: f32,
        meter: &mut Meter,
    ) -> Result<Option<f32>, Spent> {
        let (source, symbol) = self.ends(decision.arc);
        let blue = self.nodes.child(self.reds[source], symbol as u32);
        self.taken.push(Taken { decision, blue, joins: self.joins.len(), moves: self.moves.len() });
        if decision.target as usize == self.reds.len() {
            self.reds.push(blue);
            self.targets.resize(self.reds.len() * self.symbols, OPEN);
        }
        self.lead(decision, blue);
        let red = self.reds[decision.target as usize];
        if red == blue { Ok(Some(0.0)) } else { self.absorb(red, blue, evidence, floor, meter) }
    }

    fn lead(&mut self, decision: Decision, blue: u32) {
        let ((source, symbol), red) = (self.ends(decision.arc), self.reds[decision.target as usize]);
        self.targets[decision.arc as usize] = decision.target;
        if self.mealy {
            self.nodes[blue].heir = red;
        } else {
            self.nodes.point(self.reds[source], symbol as u32, red);
        }
    }

    fn absorb<E: Evidence>(
        &mut self,
        red: u32,
        blue: u32,
        evidence: &E,
        floor: f32,
        meter: &mut Meter,
    ) -> Result<Option<f32>, Spent> {
        self.strays.clear();
        let mut gain = if self.mealy { 0.0 } else { f64::from(self.join(red, blue, evidence)) };
        self.pending.push((red, blue));
        while let Some((kept, dissolved)) = self.pending.pop() {
            meter.count(1)?;
            let met = self.meet(kept, dissolved, evidence);
            gain += f64::from(met);
            let mut child = self.nodes[dissolved].first_child;
            while child != ABSENT {
                let (sibling, twin) = (self.nodes[child].sibling, self.nodes.child(kept, self.nodes[child].symbol));
                if twin == ABSENT {
                    meter.count(1)?;
                    self.moves.push((kept, sibling));
                    self.nodes.attach(kept, child);
                } else {
                    gain += f64::from(self.join(twin, child, evidence));
                    self.pending.push((self.nodes[twin].heir, child));
                }
                child = sibling;
            }
            if gain < f64::from(floor) || (met < E::WORST_MEETING && floor.is_finite()) {
                self.pending.clear();
                return Ok(None);
            }
        }
        Ok(Some(gain as f32))
    }

    #[inline]
    fn join(&mut self, kept: u32, dissolved: u32, evidence: &impl Evidence) -> f32 {
        let (new, node) = (self.nodes[dissolved], &mut self.nodes[kept]);
        self.joins.push((kept, node.tally, node.weight));
        evidence.join(node, &new, |class, margin| self.strays.push((kept, class, margin)))
    }

    #[inline]
    fn meet(&mut self, kept: u32, dissolved: u32, evidence: &impl Evidence) -> f32 {
        let Some(gain) = evidence.meet(&self.nodes, kept, dissolved) else { return 0.0 };
        let (visits, node) = (self.nodes[dissolved].weight, &mut self.nodes[kept]);
        self.joins.push((kept, node.tally, node.weight));
        node.weight = node.weight.saturating_add(visits);
        gain
    }

    fn undo(&mut self, meter: &mut Meter) -> Result<(), Spent> {
        meter
            .count(self.taken.last().map_or(0, |last| self.joins.len() - last.joins + self.moves.len() - last.moves))?;
        let Some(Taken { decision, blue, joins, moves }) = self.taken.pop() else { return Ok(()) };
        for (node, tally, weight) in self.joins.drain(joins..).rev() {
            (self.nodes[node].tally, self.nodes[node].weight) = (tally, weight);
        }
        for (parent, sibling) in self.moves.drain(moves..).rev() {
            self.nodes.detach(parent, sibling);
        }
        let (source, symbol) = self.ends(decision.arc);
        self.nodes.point(self.reds[source], symbol as u32, blue);
        self.nodes[blue].heir = blue;
        self.targets[decision.arc as usize] = OPEN;
        if self.reds.last() == Some(&blue) {
            self.reds.pop();
            self.targets.truncate(self.reds.len() * self.symbols);
        }
        self.strays.clear();
        Ok(())
    }

    /// The states and arcs that `path` decides, counted from no decision at all.
    pub fn transitions(&self, path: &[Decision]) -> Transitions {
        let mut targets = self.targets.clone();
        self.taken.iter().for_each(|taken| targets[taken.decision.arc as usize] = OPEN);
        let promoted = self.taken.iter().filter(|taken| self.reds[taken.decision.target as usize] == taken.blue);
        let states =
            path.iter().map(|step| step.target as usize + 1).fold(self.reds.len() - promoted.count(), usize::max);
        targets.resize(states * self.symbols, OPEN);
        path.iter().for_each(|decision| targets[decision.arc as usize] = decision.target);
        let mut targets = targets.into_iter().map(|target| (target != OPEN).then(|| StateId::new(target as usize)));
        Transitions::from_fn(states, self.symbols, |_, _| targets.next().flatten())
            .starting_at(StateId::new(self.start))
    }
}

impl Sketch for Fold {
    fn shape(&self) -> (usize, usize) {
        (self.reds.len(), self.symbols)
    }

    #[inline]
    fn target(&self, state: usize, symbol: usize) -> Option<usize> {
        let target = self.targets[state * self.symbols + symbol];
        (target != OPEN).then_some(target as usize)
    }

    #[inline]
    fn output(&self, state: usize, symbol: usize) -> u32 {
        if self.mealy { self.nodes[self.nodes.child(self.reds[state], symbol as u32)].tally.class } else { 0 }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;
    use crate::tests::{cases, kinds, target, tree_of, unmetered};

    proptest! {
        #![proptest_config(cases(200))]

        #[test]
        fn undoing_restores_the_tree_exactly(kind in kinds(), seed in any::<u64>()) {
            let tree = tree_of(&target(kind, 5, seed), 40, 0.1, seed);
            let (meter, rng) = (&mut unmetered(), &mut base::seeded(seed, &[]));
            let classes = Classes::of(&tree, meter)?;
            let (likelihood, mut fold) = (Likelihood::new(&classes, 3, 0.1, meter)?, Fold::new(&tree, &classes, meter)?);
            let (mut path, mut copies) = (Vec::new(), Vec::new());
            loop {
                let Some((arc, _)) = fold.blues().next() else { break };
                copies.push((fold.nodes.clone(), fold.reds.clone(), fold.targets.clone()));
                fold.weigh(Decision { arc, target: 0 }, &likelihood, false, &mut 0, meter)?;
                path.push(Decision { arc, target: rng.random_range(0..=fold.reds.len() as u32) });
                fold.go_to(&path, &likelihood, meter)?;
            }
            prop_assert!(tree.states_in(&fold.transitions(&path)).iter().all(Option::is_some));
            while let Some(copy) = copies.pop() {
                fold.go_to(&path[..copies.len()], &likelihood, meter)?;
                prop_assert_eq!((fold.nodes.clone(), fold.reds.clone(), fold.targets.clone()), copy);
            }
        }
    }
}
