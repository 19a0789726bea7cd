//! A breadth-first search of a network's states, which finds those that random strings never reach.

use automata::{StateId, Transitions};
use base::{Budget, Symbol};

use super::{Batched, Checked, NetworkError, narrowed};
use crate::points::squared_distance;

/// The arcs and labels of the machine in which a state vector within `radius` of an earlier one counts as that one.
///
/// None if it has more than `most` states, or `budget` is spent first. It takes O(most² × symbols) distances.
pub fn explore(
    network: &mut dyn Batched,
    symbols: usize,
    radius: f64,
    most: usize,
    budget: &Budget,
) -> Result<Option<(Transitions, Vec<Symbol>)>, NetworkError> {
    let mut network = Checked::new(network)?;
    let (width, mut states) = (network.width(), network.initial.clone());
    let narrow = |state: &[f64]| state.iter().copied().map(narrowed).collect::<Vec<f32>>();
    let (mut known, mut targets, mut done) = (vec![narrow(&states)], Vec::new(), 0);
    while done < known.len() {
        let level = done..known.len();
        done = level.end;
        targets.resize(done * symbols, 0);
        for symbol in 0..symbols {
            if budget.is_spent() {
                return Ok(None);
            }
            let next = network.step(&states[level.start * width..level.end * width], Symbol::new(symbol))?;
            for (from, state) in level.clone().zip(next.chunks(width)) {
                let vector = narrow(state);
                let distances = known.iter().map(|other| squared_distance(other, &vector)).enumerate();
                let (mut to, distance) = distances.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
                if f64::from(distance) > radius * radius {
                    to = known.len();
                    known.push(vector);
                    states.extend(state);
                }
                if known.len() > most {
                    return Ok(None);
                }
                targets[from * symbols + symbol] = to;
            }
        }
    }
    let next = |from: StateId, symbol: Symbol| Some(StateId::new(targets[from.index() * symbols + symbol.index()]));
    Ok(Some((Transitions::from_fn(done, symbols, next), network.outputs(&states)?)))
}
