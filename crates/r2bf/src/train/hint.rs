//! A partial machine as the starting weights of a network that is then trained.
//!
//! The unit of a known arc pushes the neurons of the next state's code up by the strength, and all others down, as
//! Omlin and Giles did for second-order networks. Other units keep their random weights. No weight is frozen, so
//! enough evidence overrules a wrong arc.

use automata::{ACCEPT, Kind, Machine, StateId};
use base::Symbol;

use crate::inject::Labelled;
use crate::{InputCentre, Network, NetworkError, Source, Unit};

/// The neurons that an R²BF1 network needs to hold all of `hint`.
pub(crate) fn hint_neurons(hint: &Machine) -> usize {
    Labelled::state_count(hint)
}

/// `random` with the arcs and labels of `hint` added at `strength`. It must have the hint's signature, a link from
/// each unit to each neuron, and the initial state (1, 0, 0, …). States that find no code are left out.
pub(crate) fn hint_start(hint: &Machine, strength: f64, random: &Network) -> Result<Network, NetworkError> {
    let machine = Labelled::of(hint);
    let is_full = random.units().iter().any(|unit| unit.source == Source::All);
    let codes = Codes::new(&machine, random.neurons(), is_full);
    let push = |is_high: bool| if is_high { strength } else { -strength };

    let (mut units, mut biases) = (random.units().to_vec(), random.biases().to_vec());
    for unit in &mut units {
        let next = codes.state_read_by(unit).zip(symbol_of(random, unit));
        let next = next.and_then(|(from, symbol)| codes.of(machine.transitions.next(from, symbol)?));
        let Some(code) = next else { continue };
        // A wide unit answers a little when its state is absent. The biases cancel what that adds.
        let leak = if is_full { 0.0 } else { resting_output(random, unit) };
        for (neuron, weight) in &mut unit.links {
            let change = push(codes.is_high(code, *neuron));
            *weight += change;
            biases[*neuron] -= change * leak;
        }
    }

    let mut outputs = random.outputs().to_vec();
    for (number, output) in outputs.iter_mut().enumerate() {
        let class = if hint.kind() == Kind::Dfa { ACCEPT } else { Symbol::new(number) };
        let push = |state: StateId| push(machine.labels[state.index()] == class);
        if !is_full {
            let coded = machine.transitions.states().filter_map(|state| Some((state, codes.of(state)?)));
            coded.for_each(|(state, neuron)| output.weights[neuron] += push(state));
        } else if hint.kind() == Kind::Dfa {
            output.weights[0] += 2.0 * push(machine.transitions.start());
            output.bias -= push(machine.transitions.start());
        }
    }
    Network::new(random.signature().clone(), random.initial().to_vec(), biases, units, outputs)
}

/// A state's code is its neuron in R²BF1. With full feedback it is a vertex, whose lowest bit is neuron 0 and tells
/// whether the state has the label of the start state.
struct Codes {
    is_full: bool,
    of_state: Vec<Option<usize>>,
}

impl Codes {
    fn new(machine: &Labelled, neurons: usize, is_full: bool) -> Self {
        let start = machine.transitions.start();
        let available = if is_full { 2_usize.saturating_pow(neurons as u32) } else { neurons };
        let (mut of_state, mut counts) = (vec![None; machine.labels.len()], [0, 0]);
        for state in std::iter::once(start).chain(machine.transitions.states().filter(|&state| state != start)) {
            let bit = usize::from(is_full && machine.labels[state.index()] == machine.labels[start.index()]);
            let code = if is_full { 2 * counts[bit] + bit } else { counts[bit] };
            counts[bit] += 1;
            of_state[state.index()] = (code < available).then_some(code);
        }
        Self { is_full, of_state }
    }

    fn of(&self, state: StateId) -> Option<usize> {
        self.of_state[state.index()]
    }

    fn is_high(&self, code: usize, neuron: usize) -> bool {
        if self.is_full { code.checked_shr(neuron as u32).is_some_and(|rest| rest & 1 == 1) } else { code == neuron }
    }

    fn state_read_by(&self, unit: &Unit) -> Option<StateId> {
        let code = match unit.source {
            Source::Neuron(neuron) => neuron,
            Source::All => unit.centre.iter().rfold(0, |code, &x| code << 1 | usize::from(x > 0.5)),
        };
        self.of_state.iter().position(|&own| own == Some(code)).map(StateId::new)
    }
}

fn symbol_of(network: &Network, unit: &Unit) -> Option<Symbol> {
    if let InputCentre::Symbol(symbol) = unit.input {
        return Some(symbol);
    }
    let distance = |&symbol: &Symbol| network.input_distance(unit, symbol);
    network.signature().inputs().symbols().min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

/// A unit's output when its neuron is 0, on average over the symbols.
fn resting_output(network: &Network, unit: &Unit) -> f64 {
    let (symbols, offset) = (network.signature().inputs().symbols(), unit.centre[0].powi(2));
    let output = |symbol| (-(network.input_distance(unit, symbol) + offset) / unit.width.powi(2)).exp();
    symbols.clone().map(output).sum::<f64>() / symbols.len() as f64
}

#[cfg(test)]
mod tests {
    use automata::{Signature, tomita};
    use base::Alphabet;

    use super::*;
    use crate::inject::tests::{agree, chain};
    use crate::settings::HINT_STRENGTH;
    use crate::{Output, Wiring};

    /// A trainable network of either wiring with every weight 0.
    fn blank(neurons: usize, wiring: Wiring) -> Network {
        let reads: Vec<(Source, Vec<f64>)> = match wiring {
            Wiring::R2bf1 => (0..neurons).map(|neuron| (Source::Neuron(neuron), vec![0.9])).collect(),
            Wiring::Full => {
                let vertex = |code: usize| (0..neurons).map(|bit| (code >> bit & 1) as f64).collect();
                (0..1 << neurons).map(|code| (Source::All, vertex(code))).collect()
            }
        };
        let units = Alphabet::binary().symbols().flat_map(|symbol| {
            let links = || (0..neurons).map(|neuron| (neuron, 0.0)).collect();
            let unit = move |(source, centre)| Unit::new(InputCentre::Symbol(symbol), source, centre, 0.4, links());
            reads.clone().into_iter().map(unit)
        });
        let initial = (0..neurons).map(|neuron| f64::from(neuron == 0)).collect();
        let (signature, zeros) = (Signature::dfa(Alphabet::binary()), vec![0.0; neurons]);
        Network::new(signature, initial, zeros.clone(), units.collect(), vec![Output::new(0.0, zeros)]).unwrap()
    }

    #[test]
    fn a_whole_hint_at_full_strength_is_the_machine() {
        for language in (1..=7).filter_map(tomita::language) {
            let transitions = language.transitions().clone().starting_at(StateId::new(1));
            let hint = Machine::new(language.signature().clone(), transitions, language.outputs().to_vec()).unwrap();
            for random in [blank(hint_neurons(&hint) + 1, Wiring::R2bf1), blank(3, Wiring::Full)] {
                assert!(agree(&hint_start(&hint, 8.0, &random).unwrap(), &hint, 20, 100));
                assert_eq!(hint_start(&hint, 0.0, &random).unwrap(), random);
            }
        }
    }

    #[test]
    fn a_hint_leaves_the_units_of_unknown_arcs_alone() {
        let changed = |neurons| {
            let random = blank(neurons, Wiring::R2bf1);
            let start = hint_start(&chain(Kind::Dfa, 3, 2), HINT_STRENGTH, &random).unwrap();
            (0..2 * neurons).filter(|&unit| start.units()[unit] != random.units()[unit]).collect::<Vec<_>>()
        };
        assert_eq!(changed(4), [0, 1, 2]);
        assert_eq!(changed(2), [0], "the third state has no neuron");
    }
}
