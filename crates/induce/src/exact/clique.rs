//! A lower bound on the number of states: prefixes of which no two can share a state.
//!
//! Two prefixes are apart if one suffix gives them different labels. A large clique of that relation is found greedily
//! (Heule and Verwer, 2010). The prefixes and suffixes tried are capped, so beyond one pass the time does not grow with
//! the sample.

use std::cmp::Reverse;

use automata::{Kind, Machine, PrefixTree};
use base::{Meter, Spent};

/// The most prefixes considered, of each of the two sorts.
const CANDIDATES: usize = 200;
/// Two prefixes are taken as compatible once this many suffixes have not parted them.
const SUFFIXES: usize = 2_000;

/// The bound and the work done. The busiest prefix of each state of `guide` is among those considered.
/// The tree must have no conflict.
pub fn lower_bound(tree: &PrefixTree, guide: Option<&Machine>, meter: &mut Meter) -> Result<(usize, u64), Spent> {
    let nodes = candidates(tree, guide, meter)?;
    let mut is_apart = vec![vec![false; nodes.len()]; nodes.len()];
    let (mut steps, mut pending) = (0, Vec::new());
    for first in 0..nodes.len() {
        for second in 0..first {
            let apart = are_apart(tree, (nodes[first], nodes[second]), &mut pending, &mut steps, meter)?;
            (is_apart[first][second], is_apart[second][first]) = (apart, apart);
        }
    }
    let mut by_degree: Vec<usize> = (0..nodes.len()).collect();
    by_degree.sort_by_cached_key(|&node| Reverse(is_apart[node].iter().filter(|&&apart| apart).count()));
    let grown_from = |seed: usize| {
        let mut clique = vec![seed];
        for &node in &by_degree {
            if clique.iter().all(|&member| is_apart[node][member]) {
                clique.push(node);
            }
        }
        clique.len()
    };
    Ok(((0..nodes.len()).map(grown_from).max().unwrap_or(1), (steps / 50 + nodes.len().pow(2) / 100) as u64))
}

fn candidates(tree: &PrefixTree, guide: Option<&Machine>, meter: &mut Meter) -> Result<Vec<usize>, Spent> {
    let mut nodes: Vec<usize> = (0..tree.node_count().min(64 * CANDIDATES)).collect();
    nodes.sort_by_key(|&node| Reverse(tree.through(node)));
    nodes.truncate(CANDIDATES);
    if let Some(guide) = guide.filter(|guide| guide.state_count() <= CANDIDATES) {
        meter.count(tree.node_count())?;
        let mut busiest = vec![None; guide.state_count()];
        for (node, state) in tree.states_in(guide.transitions()).into_iter().enumerate() {
            meter.count(1)?;
            if let Some(best) = state.map(|state| &mut busiest[state.index()]) {
                *best = Some((tree.through(node), Reverse(node))).max(*best);
            }
        }
        nodes.extend(busiest.into_iter().flatten().map(|(_, Reverse(node))| node));
    }
    nodes.sort_unstable();
    nodes.dedup();
    Ok(nodes)
}

fn are_apart(
    tree: &PrefixTree,
    pair: (usize, usize),
    pending: &mut Vec<(usize, usize)>,
    steps: &mut usize,
    meter: &mut Meter,
) -> Result<bool, Spent> {
    let differ =
        |(first, second)| matches!((tree.labels(first), tree.labels(second)), ([a], [b]) if a.label != b.label);
    // A Mealy prefix's own label belongs to the arc before it.
    if tree.signature().kind() != Kind::Mealy && differ(pair) {
        return Ok(true);
    }
    pending.clear();
    pending.push(pair);
    for _ in 0..SUFFIXES {
        let Some((first, second)) = pending.pop() else { break };
        meter.count(1 + tree.children(first).len())?;
        for child in tree.children(first) {
            *steps += 1;
            let Some(twin) = tree.child(second, tree.symbol(child)) else { continue };
            if differ((child, twin)) {
                return Ok(true);
            }
            pending.push((child, twin));
        }
    }
    Ok(false)
}
