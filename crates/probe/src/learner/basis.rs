//! The basis of L#: nodes of the tree that answers have told apart, each from each, and so are states of the system.

use base::Symbol;
use rustc_hash::FxHashSet;

use crate::asking::Oracle;
use crate::error::Halt;
use crate::graph::{Graph, Node, are_apart, separator};
use crate::table::Arc;
use crate::tree::{ROOT, Tree};

/// The states that an arc may lead to.
#[derive(Clone, Default)]
pub struct Rivals {
    pub states: Vec<Node>,
    /// The states from this one on are rivals too, and have not been looked at.
    pub unseen: usize,
    /// Whether the arc is an edge between two basis nodes, which leaves no doubt.
    pub is_proved: bool,
}

pub struct Basis {
    /// The node of each state. Its parent comes before it.
    pub nodes: Vec<Node>,
    pub rivals: Vec<Rivals>,
    pub inputs: usize,
    /// The state that each was taken for at first.
    pub twins: Vec<Option<Node>>,
    /// Of a flaky system, the answers that tell the states apart.
    witnesses: FxHashSet<Node>,
}

impl Basis {
    pub fn new(inputs: usize) -> Self {
        Self {
            nodes: vec![ROOT],
            rivals: vec![Rivals::default(); inputs],
            inputs,
            twins: vec![None],
            witnesses: FxHashSet::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn arc(&self, state: Node, input: Symbol) -> Arc {
        state as usize * self.inputs + input.index()
    }

    /// The basis node that an arc leaves, and its input.
    pub fn source(&self, arc: Arc) -> (Node, Symbol) {
        (self.nodes[arc / self.inputs], Symbol::new(arc % self.inputs))
    }

    pub fn rests_on(&self, node: Node) -> bool {
        self.witnesses.contains(&node)
    }

    /// The arc's one rival, if it has just one.
    pub fn sole_rival(&self, arc: Arc) -> Option<Node> {
        let Rivals { states, unseen, is_proved } = &self.rivals[arc];
        let count = states.len() + if *is_proved { 0 } else { self.len() - unseen };
        (count == 1).then(|| states.first().copied().unwrap_or(*unseen as Node))
    }

    /// Makes every state a rival again.
    pub fn reopen(&mut self, arc: Arc) {
        if !self.rivals[arc].is_proved {
            self.rivals[arc] = Rivals::default();
        }
    }

    /// Keeps the rivals that `graph` does not tell from `end`.
    pub fn narrow(&mut self, arc: Arc, graph: &impl Graph, end: Node) {
        let (rivals, mut waiting) = (&mut self.rivals[arc], Vec::new());
        let mut fits = |&state: &Node| !are_apart(graph, end, self.nodes[state as usize], &mut waiting);
        rivals.states.retain(&mut fits);
        rivals.states.extend((rivals.unseen as Node..self.nodes.len() as Node).filter(fits));
        rivals.unseen = self.nodes.len();
    }

    /// Makes a state of `node`, the end of `arc`, unless asking again shows that it is not apart from all states.
    ///
    /// It takes the place of `twin`, the state that it was taken for, as a rival. Without one, it is a rival everywhere.
    pub fn promote(&mut self, oracle: &mut Oracle, arc: Arc, node: Node, twin: Option<Node>) -> Result<bool, Halt> {
        if oracle.is_flaky() && !self.confirm_apart(oracle, node)? {
            self.reopen(arc);
            return Ok(false);
        }
        let state = self.len() as Node;
        if let Some(twin) = twin {
            for rivals in self.rivals.iter_mut().filter(|it| !it.is_proved && it.unseen == state as usize) {
                rivals.states.extend(rivals.states.contains(&twin).then_some(state));
                rivals.unseen += 1;
            }
        }
        self.rivals[arc] = Rivals { states: vec![state], unseen: 0, is_proved: true };
        self.nodes.push(node);
        self.twins.push(twin);
        self.rivals.resize(self.len() * self.inputs, Rivals::default());
        Ok(true)
    }

    fn confirm_apart(&mut self, oracle: &mut Oracle, node: Node) -> Result<bool, Halt> {
        for &other in &self.nodes {
            let Some(ends) = witness(oracle, node, other) else { return Ok(false) };
            for end in ends {
                if !oracle.stands(end)? {
                    return Ok(false);
                }
            }
            self.witnesses.extend(ends);
        }
        // Asking for one answer may have replaced another on the way to it.
        Ok(self.nodes.iter().all(|&other| are_apart(&oracle.tree, node, other, &mut Vec::new())))
    }

    /// The states that are still apart, once the answers behind them are confirmed.
    pub fn confirmed(&self, oracle: &mut Oracle) -> Result<Self, Halt> {
        let mut basis = Self::new(self.inputs);
        for &node in &self.nodes[1..] {
            let Some(parent) = basis.nodes.iter().position(|&it| it == oracle.tree.parent(node)) else { continue };
            basis.promote(oracle, basis.arc(parent as Node, oracle.tree.input(node)), node, None)?;
        }
        Ok(basis)
    }
}

/// Two answers that tell the nodes apart: confirmed ones if there are any.
fn witness(oracle: &Oracle, first: Node, second: Node) -> Option<[Node; 2]> {
    let tree: &Tree = &oracle.tree;
    if tree.label(first) != tree.label(second) {
        return Some([first, second]);
    }
    let word = separator(&Confirmed(oracle), first, [second]).or_else(|| separator(tree, first, [second]))?;
    Some([tree.after(first, &word)?, tree.after(second, &word)?])
}

/// The part of the tree that needs no asking again.
struct Confirmed<'a, 's>(&'a Oracle<'s>);

impl Graph for Confirmed<'_, '_> {
    fn input_count(&self) -> usize {
        self.0.tree.input_count()
    }

    fn step(&self, node: Node, input: Symbol) -> Option<(Symbol, Node)> {
        self.0.tree.step(node, input).filter(|step| self.0.is_confirmed(step.1))
    }

    fn label(&self, node: Node) -> Option<Symbol> {
        self.0.tree.label(node)
    }
}
