//! What the observation tree, its fold and a hypothesis have in common, and how their nodes are told apart.

use base::Symbol;
use rustc_hash::FxHashSet;

/// A node of a tree, or a state.
pub type Node = u32;
/// A string of inputs.
pub type Word = Vec<Symbol>;

/// Stands where a table has no node.
pub const NONE: Node = Node::MAX;
/// New states after each of this many repeats are a sign that the system is not finite.
const PUMPED_TIMES: usize = 10;

/// A deterministic graph with an output on each edge. Edges may be unknown.
pub trait Graph {
    fn input_count(&self) -> usize;

    /// The output of an edge, and where it leads.
    fn step(&self, node: Node, input: Symbol) -> Option<(Symbol, Node)>;

    /// The node's own output, where the system labels whole strings.
    fn label(&self, node: Node) -> Option<Symbol>;

    fn inputs(&self) -> impl ExactSizeIterator<Item = Symbol> + Clone + use<Self> {
        (0..self.input_count()).map(Symbol::new)
    }

    /// The inputs whose edges may be known.
    fn known_inputs(&self, _node: Node) -> std::ops::Range<usize> {
        0..self.input_count()
    }
}

/// Whether some string gives different outputs from the two nodes. No cycle may be reachable from `finite`.
pub fn are_apart(graph: &impl Graph, finite: Node, other: Node, waiting: &mut Vec<[Node; 2]>) -> bool {
    if graph.label(finite) != graph.label(other) {
        return true;
    }
    waiting.clear();
    let (mut pair, mut visited) = ([finite, other], 0);
    loop {
        for input in graph.known_inputs(pair[0]).map(Symbol::new) {
            let Some(first) = graph.step(pair[0], input) else { continue };
            let Some(second) = graph.step(pair[1], input) else { continue };
            if first.0 != second.0 {
                return true;
            }
            waiting.push([first.1, second.1]);
        }
        let Some(&next) = waiting.get(visited) else { return false };
        (pair, visited) = (next, visited + 1);
    }
}

/// A shortest string, not empty, that tells `lead` from one of `others`.
pub fn separator(graph: &impl Graph, lead: Node, others: impl IntoIterator<Item = Node>) -> Option<Word> {
    let mut visits: Vec<_> = others.into_iter().map(|other| ([lead, other], None::<(usize, Symbol)>)).collect();
    let (mut seen, mut current) = (FxHashSet::default(), 0);
    while let Some(&(pair, _)) = visits.get(current) {
        for input in graph.known_inputs(pair[0]).map(Symbol::new) {
            let (Some(first), Some(second)) = (graph.step(pair[0], input), graph.step(pair[1], input)) else {
                continue;
            };
            if first.0 != second.0 {
                return Some(trace_back((current, input), |visit| visits[visit].1));
            }
            if first.1 != second.1 && seen.insert([first.1, second.1]) {
                visits.push(([first.1, second.1], Some((current, input))));
            }
        }
        current += 1;
    }
    None
}

/// Whether a few inputs come many times in a row, as on the way to the states of a counter or a stack.
pub fn is_pumped(word: &[Symbol]) -> bool {
    (1..=3).any(|period| word.windows(period * PUMPED_TIMES).any(|part| part[period..] == part[..part.len() - period]))
}

/// The inputs that led a breadth-first search to its `last` step. A step is a visit's number and an input.
pub fn trace_back(last: (usize, Symbol), step_to: impl Fn(usize) -> Option<(usize, Symbol)>) -> Word {
    let mut word: Word = std::iter::successors(Some(last), |step| step_to(step.0)).map(|step| step.1).collect();
    word.reverse();
    word
}
