//! The changes that local search proposes.

use base::SeededRng;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::code_length::CodeLength;
use super::routing::{Edit, Routing};

/// The most states that one move clones.
const LONGEST_CHAIN: usize = 4;
/// How many prefixes are looked at to find a disputed one.
const DISPUTE_DRAWS: usize = 24;

/// Fills `edits` with a random change, or leaves it empty if the kind of change drawn is not possible.
pub fn propose(routing: &Routing, code: &CodeLength, rng: &mut SeededRng, edits: &mut Vec<Edit>) {
    edits.clear();
    let (Some(&arc), Some(&state)) = (code.arcs.choose(rng), code.states.choose(rng)) else { return };
    // There are as many ways to redirect an arc as there are states, but only one way to clone its target.
    match rng.random_range(0..code.states.len() + 6) {
        0 => clone_path_to_dispute(routing, code, rng, edits),
        1 => fuse(routing, code, state, rng, edits),
        2 => edits.push((arc, likely_target(routing, code, arc, rng))),
        3 => edits.push((arc, twin(routing, code, routing.next[arc] as usize, rng) as u32)),
        4 => edits.extend(code.is_hinted.contains(&true).then(|| (arc, hinted_target(code, arc, rng)))),
        5 => clone_path(routing, code, &[arc], rng.random(), edits),
        draw if draw % 3 == 0 => clone_and_redirect(routing, code, arc, state, rng, edits),
        _ => edits.push((arc, state as u32)),
    }
    if matches!(edits[..], [(arc, target)] if routing.next[arc] == target) {
        edits.clear();
    }
}

/// Clones the target of `arc`, and sends one arc of the clone to `state`. A clone alone gains nothing, so it seldom lasts
/// until the right change comes.
fn clone_and_redirect(
    routing: &Routing,
    code: &CodeLength,
    arc: usize,
    state: usize,
    rng: &mut SeededRng,
    edits: &mut Vec<Edit>,
) {
    clone_path(routing, code, &[arc], false, edits);
    if let Some((_, target)) = edits.get_mut(1 + rng.random_range(0..routing.tree.symbols)) {
        *target = state as u32;
    }
}

/// A loop, or the target of an arc that shares the symbol or the source.
fn likely_target(routing: &Routing, code: &CodeLength, arc: usize, rng: &mut SeededRng) -> u32 {
    let symbols = routing.tree.symbols;
    match rng.random_range(0..3) {
        0 => (arc / symbols) as u32,
        1 => routing.next[code.states.choose(rng).map_or(arc, |state| state * symbols + arc % symbols)],
        _ => routing.next[arc - arc % symbols + rng.random_range(0..symbols)],
    }
}

/// What the hint says, or any of its states, in use or not.
fn hinted_target(code: &CodeLength, arc: usize, rng: &mut SeededRng) -> u32 {
    let capacity = code.is_hinted.len();
    let said = Some(code.hinted_targets[arc]).filter(|&target| (target as usize) < capacity);
    let from = rng.random_range(0..capacity);
    said.unwrap_or_else(|| (from..capacity).chain(0..from).find(|&state| code.is_hinted[state]).unwrap_or(0) as u32)
}

/// Another state that leads where `state` does on one symbol, and so may be a clone of it. Failing that, any state.
fn twin(routing: &Routing, code: &CodeLength, state: usize, rng: &mut SeededRng) -> usize {
    let (symbols, from) = (routing.tree.symbols, rng.random_range(0..code.states.len()));
    let symbol = rng.random_range(0..symbols);
    let target = |state: usize| routing.next[state * symbols + symbol] as usize;
    let is_alike = |other: usize| target(other) == target(state) || (target(other) == other && target(state) == state);
    let mut others = code.states[from..].iter().chain(&code.states[..from]).copied();
    others.find(|&other| other != state && is_alike(other)).unwrap_or(code.states[from])
}

/// Sends every arc that enters `state` to a twin of it.
fn fuse(routing: &Routing, code: &CodeLength, state: usize, rng: &mut SeededRng, edits: &mut Vec<Edit>) {
    let twin = twin(routing, code, state, rng);
    if twin != state {
        edits.extend(code.arcs.iter().filter(|&&arc| routing.next[arc] == state as u32).map(|&arc| (arc, twin as u32)));
    }
}

/// Gives the last few steps to a disputed label states of their own, since some states differ only in what comes later.
fn clone_path_to_dispute(routing: &Routing, code: &CodeLength, rng: &mut SeededRng, edits: &mut Vec<Edit>) {
    let prefixes = &routing.tree.prefixes;
    let mut draws = (0..DISPUTE_DRAWS).map(|_| rng.random_range(0..prefixes.len()));
    let Some(disputed) = draws.find(|&prefix| routing.disputes(routing.places[prefix], prefixes[prefix].label)) else {
        return;
    };
    let ancestors = std::iter::successors(Some(disputed), |&prefix| Some(prefixes[prefix].parent as usize));
    let steps = ancestors.take_while(|&prefix| prefix != 0).skip(routing.tree.mealy.into());
    let (symbols, keeps_loops) = (routing.tree.symbols, rng.random::<bool>());
    let arcs = steps.take(8 * LONGEST_CHAIN).map(|prefix| routing.places[prefix].arc as usize);
    let leaving = arcs.filter(|&arc| !keeps_loops || routing.next[arc] as usize != arc / symbols);
    let mut path: Vec<usize> = leaving.take(rng.random_range(1..=LONGEST_CHAIN)).collect();
    path.reverse();
    clone_path(routing, code, &path, keeps_loops, edits);
}

/// Clones the target of each arc of `path`, and leads the path through the clones.
fn clone_path(routing: &Routing, code: &CodeLength, path: &[usize], keeps_loops: bool, edits: &mut Vec<Edit>) {
    let symbols = routing.tree.symbols;
    let spares = (0..routing.visits.len()).filter(|&state| routing.visits[state] == 0 && !code.is_hinted[state]);
    let mut source = None;
    for (&arc, clone) in path.iter().zip(spares) {
        let original = routing.next[arc];
        edits.push((source.map_or(arc, |source| source * symbols + arc % symbols), clone as u32));
        let row = routing.next[original as usize * symbols..][..symbols].iter();
        let row = row.map(|&target| if keeps_loops && target == original { clone as u32 } else { target });
        edits.extend((clone * symbols..).zip(row));
        source = Some(clone);
    }
}
