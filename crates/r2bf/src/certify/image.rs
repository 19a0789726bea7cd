//! The reference evaluator, run on a box of states: the same operations in the same order, on intervals.

use automata::{ACCEPT, Kind, REJECT};
use base::Symbol;

use super::interval::{Interval, point_box};
use crate::{Network, Output, Source, Unit};

/// For each symbol in turn, a box that holds the next state of every state in `from`.
pub(super) fn images<'a>(
    network: &'a Network,
    from: &'a [Interval],
) -> impl Iterator<Item = (Symbol, Vec<Interval>)> + 'a {
    // A unit answers all symbols but its own alike, so its last answer usually serves again.
    let mut answers = vec![(f64::NAN, Interval::point(0.0)); network.units().len()];
    network.signature().inputs().symbols().map(move |symbol| {
        let mut next = point_box(network.biases());
        for (unit, answer) in network.units().iter().zip(&mut answers) {
            let input_distance = network.input_distance(unit, symbol);
            if answer.0 != input_distance {
                *answer = (input_distance, unit_output(unit, input_distance, from));
            }
            for &(neuron, weight) in &unit.links {
                next[neuron] = next[neuron].plus(answer.1.times(weight));
            }
        }
        next.iter_mut().for_each(|side| *side = side.sigmoid());
        (symbol, next)
    })
}

fn unit_output(unit: &Unit, input_distance: f64, state: &[Interval]) -> Interval {
    let read = match unit.source {
        Source::Neuron(neuron) => &state[neuron..=neuron],
        Source::All => state,
    };
    let squares = read.iter().zip(&unit.centre).map(|(side, &centre)| side.squared_offset(centre));
    squares.fold(Interval::point(input_distance), Interval::plus).gaussian(unit.width * unit.width)
}

/// The output of every state in the box, if the bounds show that they all have the same.
pub(super) fn output_over(network: &Network, states: &[Interval]) -> Option<Symbol> {
    let activation = |output: &Output| {
        let terms = states.iter().zip(&output.weights).map(|(side, &weight)| side.times(weight));
        terms.fold(Interval::point(output.bias), Interval::plus)
    };
    let activations: Vec<Interval> = network.outputs().iter().map(activation).collect();
    if network.signature().kind() == Kind::Dfa {
        let Interval { low, high } = activations[0];
        return if low > 0.0 { Some(ACCEPT) } else { (high <= 0.0).then_some(REJECT) };
    }
    let (best, leader) = activations.iter().enumerate().max_by(|a, b| a.1.low.total_cmp(&b.1.low))?;
    let is_clear = activations.iter().enumerate().all(|(class, rival)| class == best || rival.high < leader.low);
    is_clear.then_some(Symbol::new(best))
}
