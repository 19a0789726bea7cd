//! The shortest way to each state, and the main path. Both take time in proportion to the arcs.

use std::cmp::Reverse;

use base::Symbol;

use crate::{ACCEPT, Graph, Kind, StateId};

/// A source state and an input.
pub type Arc = (StateId, Symbol);

/// A breadth-first tree. Of equally short ways it takes the one whose last arc has most evidence.
pub struct Access {
    last_arcs: Vec<Option<Arc>>,
    depths: Vec<Option<usize>>,
}

impl Access {
    pub fn new(graph: Graph, root: StateId, may_take: impl Fn(StateId, Symbol) -> bool) -> Self {
        let (machine, count) = (graph.machine, graph.machine.state_count());
        let mut tree = Self { last_arcs: vec![None; count], depths: vec![None; count] };
        let worth = |(from, input): Arc| (!machine.is_guess(from, input), graph.uses(from, input));
        let mut waiting = std::collections::VecDeque::from([(root, 1)]);
        tree.depths[root.index()] = Some(0);
        while let Some((from, depth)) = waiting.pop_front() {
            for (input, to) in graph.exits(from).filter(|&(input, _)| may_take(from, input)) {
                let (known, last) = (&mut tree.depths[to.index()], &mut tree.last_arcs[to.index()]);
                if known.is_none() {
                    (*known, *last) = (Some(depth), Some((from, input)));
                    waiting.push_back((to, depth + 1));
                } else if *known == Some(depth) && Some(worth((from, input))) > last.map(worth) {
                    *last = Some((from, input));
                }
            }
        }
        tree
    }

    pub fn depth(&self, state: StateId) -> Option<usize> {
        self.depths[state.index()]
    }

    pub fn last_arc(&self, state: StateId) -> Option<Arc> {
        self.last_arcs[state.index()]
    }

    /// The arcs from the root to `state`, if it can be reached.
    pub fn way_to(&self, state: StateId) -> Option<Vec<Arc>> {
        let mut arcs: Vec<Arc> = std::iter::successors(self.last_arc(state), |arc| self.last_arc(arc.0)).collect();
        arcs.reverse();
        self.depth(state).map(|_| arcs)
    }
}

/// The path that a reader should follow first.
#[derive(Default)]
pub struct MainPath {
    pub arcs: Vec<Arc>,
    pub meaning: &'static str,
}

impl MainPath {
    /// `access` is from the start.
    pub fn of(graph: Graph, access: &Access) -> Self {
        let machine = graph.machine;
        if graph.traffic.is_some() {
            return Self { arcs: busiest_walk(graph), meaning: "the likeliest way on from each state" };
        }
        let reached = machine.transitions().states().filter(|&state| access.depth(state).is_some());
        let ends = reached.filter(|&state| match machine.kind() {
            Kind::Dfa => machine.state_output(state) == Some(ACCEPT),
            _ => graph.exits(state).any(|(_, to)| to != state),
        });
        let evidence = graph.evidence.filter(|_| machine.kind() == Kind::Dfa);
        let examples = |state: StateId| evidence.and_then(|evidence| evidence.agreeing.get(state.index()));
        let end = ends.max_by_key(|&state| (examples(state), access.depth(state), Reverse(state)));
        let meaning = match (machine.kind(), evidence) {
            (Kind::Dfa, Some(_)) => "to where most accepted examples end",
            (Kind::Dfa, None) => "to the farthest accepting state",
            _ => "to the farthest state",
        };
        Self { arcs: end.and_then(|end| access.way_to(end)).unwrap_or_default(), meaning }
    }
}

/// From the start, the busiest arc to a state not yet met, until more traces end than take it.
fn busiest_walk(graph: Graph) -> Vec<Arc> {
    let (mut state, mut arcs) = (graph.machine.start(), Vec::new());
    let mut is_met = vec![false; graph.machine.state_count()];
    loop {
        is_met[state.index()] = true;
        let onward = graph.exits(state).filter(|(_, to)| !is_met[to.index()]);
        let ends = graph.traffic.map(|traffic| traffic.ends[state.index()]);
        let busiest = onward.max_by_key(|&(input, _)| graph.uses(state, input));
        let Some((input, to)) = busiest.filter(|&(input, _)| graph.uses(state, input) > ends) else { return arcs };
        arcs.push((state, input));
        state = to;
    }
}
