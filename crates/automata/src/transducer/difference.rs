//! Equivalence of two transducers, which may write the same output at different times.
//!
//! A breadth-first search runs both, and keeps what one has written beyond the other. If they are equivalent, that
//! lead is the same whenever they are in the same two states (Choffrut, 1977). Two different leads cannot both be made
//! up by the same endings, so the search stops when a pair of states comes up with a second one.

use base::Symbol;
use rustc_hash::FxHashMap;

use super::Transducer;
use crate::StateId;

/// What each side has written beyond their common output. If both have, they can never agree.
type Lead<'a> = [Vec<&'a str>; 2];

struct Visit<'a> {
    states: [StateId; 2],
    lead: Lead<'a>,
    came_from: Option<(usize, &'a str)>,
}

impl Transducer {
    /// The names of the symbols of a shortest input on which the two differ, or None if they are equivalent.
    ///
    /// Symbols are matched by name. One that only one side knows is a difference.
    pub fn shortest_difference<'a>(&'a self, other: &'a Self) -> Option<Vec<&'a str>> {
        let sides = [self, other];
        let after = |lead: &Lead<'a>, writes: [&[Symbol]; 2]| {
            let both =
                [0, 1].map(|side| Vec::from_iter(lead[side].iter().copied().chain(sides[side].names(writes[side]))));
            let shared = both[0].iter().zip(&both[1]).take_while(|(a, b)| a == b).count();
            both.map(|mut output| output.split_off(shared))
        };
        let differs = |visit: &Visit<'a>| {
            after(&visit.lead, [0, 1].map(|side| &sides[side].state(visit.states[side]).ending[..])) != Lead::default()
        };
        let mut visits = vec![Visit { states: [StateId::new(0); 2], lead: Lead::default(), came_from: None }];
        if differs(&visits[0]) {
            return Some(Vec::new());
        }
        let names = sides.iter().flat_map(|side| side.inputs().names());
        if let Some(name) = names.into_iter().find(|name| sides.iter().any(|side| side.inputs().get(name).is_none())) {
            return Some(vec![name]);
        }
        let inputs = Vec::from_iter(self.inputs().translation_to(other.inputs()).into_iter().flatten());
        let mut first_visits = FxHashMap::from_iter([(visits[0].states, 0)]);
        let mut current = 0;
        while current < visits.len() {
            for (own, theirs) in self.inputs().symbols().zip(&inputs) {
                let Visit { states, lead, .. } = &visits[current];
                let arcs = [&self.state(states[0]).arcs[own.index()], &other.state(states[1]).arcs[theirs.index()]];
                let (states, lead) = (arcs.map(|arc| arc.to), after(lead, arcs.map(|arc| &arc.writes[..])));
                let first = *first_visits.entry(states).or_insert(visits.len());
                if visits.get(first).is_some_and(|first| first.lead == lead) {
                    continue;
                }
                // The first lead suits the endings of these states, so any other shows a difference at once.
                visits.push(Visit { states, lead, came_from: Some((current, self.inputs().name(own))) });
                if visits.last().is_some_and(differs) {
                    let steps =
                        std::iter::successors(visits[visits.len() - 1].came_from, |&(from, _)| visits[from].came_from);
                    return Some(Vec::from_iter(steps.map(|(_, name)| name)).into_iter().rev().collect());
                }
            }
            current += 1;
        }
        None
    }
}
