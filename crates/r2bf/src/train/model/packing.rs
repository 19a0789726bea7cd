//! Between packed rows of weights and [`Network`]s.

use automata::Signature;
use base::Symbol;

use super::{Layout, R2bf, numbers};
use crate::network::code;
use crate::{InputCentre, Network, NetworkError, Output, Source, Unit, Wiring};

fn widened(values: &[f32]) -> Vec<f64> {
    values.iter().copied().map(f64::from).collect()
}

/// The network of one packed row, with fixed centres and widths.
pub(crate) fn unpack(layout: &Layout, signature: &Signature, row: &[f32]) -> Result<Network, NetworkError> {
    unpack_with(layout, signature, row, |_, _| {})
}

fn unpack_with(
    layout: &Layout,
    signature: &Signature,
    row: &[f32],
    adjust: impl Fn(usize, &mut Unit),
) -> Result<Network, NetworkError> {
    let unit = |(number, weights): (usize, &[f32])| {
        let (symbol, pattern) = (Symbol::new(number / layout.patterns()), number % layout.patterns());
        let source = if layout.wiring == Wiring::Full { Source::All } else { Source::Neuron(pattern) };
        let (centre, links) = (widened(&layout.pattern_centre(pattern)), widened(weights).into_iter().enumerate());
        let mut unit = Unit::new(InputCentre::Symbol(symbol), source, centre, layout.width.into(), links.collect());
        adjust(number, &mut unit);
        unit
    };
    let units = row[layout.transitions()].chunks_exact(layout.neurons).enumerate().map(unit).collect();
    let initial = (0..layout.neurons).map(|neuron| f64::from(neuron == 0)).collect();
    let biases = row[layout.biases()].iter().map(|bias| f64::from(bias + layout.resting_bias)).collect();
    let outputs = row[layout.output_biases()].iter().zip(row[layout.output_weights()].chunks_exact(layout.neurons));
    let outputs = outputs.map(|(&bias, weights)| Output::new(bias.into(), widened(weights))).collect();
    Network::new(signature.clone(), initial, biases, units, outputs)
}

/// The packed row of a network that has the units of `layout`, in its order.
pub(crate) fn pack(layout: &Layout, network: &Network) -> Vec<f32> {
    let mut row = vec![0.0; layout.transitions().end];
    for (weights, unit) in row.chunks_exact_mut(layout.neurons).zip(network.units()) {
        unit.links.iter().for_each(|&(neuron, weight)| weights[neuron] = weight as f32);
    }
    row.extend(network.biases().iter().map(|&bias| bias as f32 - layout.resting_bias));
    row.extend(network.outputs().iter().flat_map(|output| &output.weights).map(|&weight| weight as f32));
    row.extend(network.outputs().iter().map(|output| output.bias as f32));
    row
}

impl R2bf {
    /// Each start as a network. One whose weights are no longer finite gives an error.
    pub fn networks(&self, signature: &Signature) -> Vec<Result<Network, NetworkError>> {
        let (layout, (input, state)) = (&self.layout, self.layout.centre_lengths());
        let [shifts, widenings] =
            [&self.centre_shifts, &self.log_widenings].map(|it| Some(numbers(it.as_ref()?.val())));
        let network = |(start, row)| {
            unpack_with(layout, signature, row, |number, unit| {
                let (symbol, at) = (number / layout.patterns(), start * layout.units() + number);
                if let Some(shifts) = &shifts {
                    let shifts = widened(&shifts[at * (input + state)..][..input + state]);
                    let point = (0..input).map(|place| code(layout.symbols, symbol, place) + shifts[place]);
                    unit.input = InputCentre::Point(point.collect());
                    unit.centre.iter_mut().zip(&shifts[input..]).for_each(|(centre, shift)| *centre += shift);
                }
                unit.width *= widenings.as_ref().map_or(1.0, |widenings| f64::from(widenings[at]).exp());
            })
        };
        numbers(self.weights.val()).chunks_exact(layout.parameters()).enumerate().map(network).collect()
    }
}
