//! The search for a string on which network and machine differ.
//!
//! It runs both side by side, breadth first. It goes on from a network state only if that lies outside the box around
//! the earlier states of its place and grid cell. So it tries the extremes of each cluster, and follows a slow drift
//! for thousands of symbols, which trying all short strings or some random long ones would not.
//!
//! A step runs the network once for each symbol, and the attempt caps the steps.

use std::collections::{HashMap, VecDeque};

use base::Symbol;
use extract::Dynamics;

use super::claim::Claim;
use super::interval::{Interval, box_holds, point_box};
use super::{Attempt, Setback};

/// A state is new if it passes the earlier ones by this share of a cell.
const NOVELTY: f64 = 1e-4;

pub(super) fn refute(claim: &Claim, attempt: &mut Attempt) -> Result<Vec<Symbol>, Setback> {
    let (network, (start, output)) = (claim.network, claim.start());
    if output.is_some_and(|output| output != Dynamics::output(network, network.initial())) {
        return Ok(Vec::new());
    }
    let mut seen = Seen { cell: attempt.resolution, boxes: HashMap::new() };
    let mut came_from: Vec<Option<(usize, Symbol)>> = vec![None];
    let mut queue = VecDeque::from([(0, start, network.initial().to_vec())]);
    let mut next = network.initial().to_vec();
    while let Some((visit, place, state)) = queue.pop_front() {
        attempt.take_step()?;
        for symbol in network.signature().inputs().symbols() {
            network.step(&state, symbol, &mut next);
            let (next_place, output) = claim.step(place, symbol);
            if output != Some(Dynamics::output(network, &next)) {
                let steps = std::iter::successors(Some((visit, symbol)), |&(visit, _)| came_from[visit]);
                let mut word: Vec<Symbol> = steps.map(|(_, symbol)| symbol).collect();
                word.reverse();
                return Ok(word);
            }
            if seen.add(next_place, &next) {
                queue.push_back((came_from.len(), next_place, next.clone()));
                came_from.push(Some((visit, symbol)));
            }
            if seen.boxes.len().max(queue.len()) > attempt.most_boxes {
                return Err(Setback::OutOfWork);
            }
        }
    }
    Err(Setback::TooCoarse)
}

struct Seen {
    cell: f64,
    boxes: HashMap<(usize, Vec<u16>), Vec<Interval>>,
}

impl Seen {
    /// Whether the state is new.
    fn add(&mut self, place: usize, state: &[f64]) -> bool {
        let cell = state.iter().map(|x| (x.min(1f64.next_down()) / self.cell) as u16).collect();
        let known = self.boxes.entry((place, cell)).or_default();
        if !known.is_empty() && box_holds(known, &point_box(state)) {
            return false;
        }
        let margin = self.cell * NOVELTY;
        let around = state.iter().map(|x| Interval { low: x - margin, high: x + margin }).enumerate();
        *known = around.map(|(neuron, side)| known.get(neuron).map_or(side, |own| own.hull(side))).collect();
        true
    }
}
