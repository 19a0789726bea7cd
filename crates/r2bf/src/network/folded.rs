//! A quicker step for trained R²BF1 networks, for extraction alone.
//!
//! The reference evaluator visits every unit, which for k symbols and n neurons costs kn² a step. Where all units
//! have one centre and one width, those of other symbols fold into one matrix for each symbol, and a step costs n².

use base::Symbol;
use extract::Dynamics;

use super::{InputCentre, Network, Source, code_distance};

/// Agrees with its network up to `f32` rounding.
pub(crate) struct Folded<'a> {
    network: &'a Network,
    /// `[symbol][from][to]`.
    matrices: Vec<f32>,
    centre: f32,
    sharpness: f32,
}

impl<'a> Folded<'a> {
    /// None unless the network has just one such unit for each symbol and neuron, linked to every neuron.
    pub fn of(network: &'a Network) -> Option<Self> {
        let (neurons, symbols, first) = (network.neurons(), network.signature.inputs().len(), network.units.first()?);
        let is_regular = network.units.len() == symbols * neurons
            && network.units.iter().enumerate().all(|(number, unit)| {
                unit.input == InputCentre::Symbol(Symbol::new(number / neurons))
                    && unit.source == Source::Neuron(number % neurons)
                    && (&unit.centre, unit.width, unit.links.len()) == (&first.centre, first.width, neurons)
            });
        if !is_regular {
            return None;
        }
        let sharpness = first.width.powi(-2);
        let crosstalk = (-code_distance(symbols) * sharpness).exp();
        let weights = || network.units.iter().flat_map(|unit| &unit.links).map(|link| link.1).enumerate();
        let mut sum = vec![0.0; neurons * neurons];
        weights().for_each(|(at, weight)| sum[at % (neurons * neurons)] += weight);
        let fold = |(at, own): (usize, f64)| ((1.0 - crosstalk) * own + crosstalk * sum[at % sum.len()]) as f32;
        let matrices = weights().map(fold).collect();
        Some(Self { network, matrices, centre: first.centre[0] as f32, sharpness: sharpness as f32 })
    }
}

impl Dynamics for Folded<'_> {
    fn initial_state(&self) -> Vec<f64> {
        self.network.initial_state()
    }

    fn step(&self, state: &[f64], symbol: Symbol, next: &mut [f64]) {
        let neurons = state.len();
        let mut activations: Vec<f32> = self.network.biases.iter().map(|&bias| bias as f32).collect();
        for (&x, weights) in state.iter().zip(self.matrices[symbol.index() * neurons * neurons..].chunks(neurons)) {
            let feature = (-(x as f32 - self.centre).powi(2) * self.sharpness).exp();
            activations.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += feature * weight);
        }
        next.iter_mut().zip(activations).for_each(|(x, sum)| *x = f64::from(1.0 / (1.0 + (-sum).exp())));
    }

    fn output(&self, state: &[f64]) -> Symbol {
        self.network.output(state)
    }
}
