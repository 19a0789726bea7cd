//! The shape of a network in training, and where each of its weights lies in one packed row.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Wiring;
use crate::network::{code_distance, code_length};

/// A packed row holds the weights from units to neurons, the neurons' biases, the output weights and the output
/// biases. Units are numbered by symbol, then by *pattern*: the neuron or the vertex that they are centred on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Layout {
    pub wiring: Wiring,
    pub neurons: usize,
    pub symbols: usize,
    pub outputs: usize,
    /// The high coordinate of a centre. The low one is 1 minus this.
    pub centre: f32,
    /// σ.
    pub width: f32,
    /// Added to every neuron's trained bias, so that weight decay draws neurons to rest and not to one half.
    pub resting_bias: f32,
}

impl Layout {
    /// Units for each symbol.
    pub fn patterns(&self) -> usize {
        match self.wiring {
            Wiring::R2bf1 => self.neurons,
            Wiring::Full => 2_usize.saturating_pow(self.neurons.try_into().unwrap_or(u32::MAX)),
        }
    }

    pub fn units(&self) -> usize {
        self.symbols.saturating_mul(self.patterns())
    }

    /// The state part of the centres of `pattern`'s units. Bit i of a vertex is the coordinate for neuron i.
    pub fn pattern_centre(&self, pattern: usize) -> Vec<f32> {
        let coordinate = |neuron| if pattern >> neuron & 1 == 1 { self.centre } else { 1.0 - self.centre };
        match self.wiring {
            Wiring::R2bf1 => vec![self.centre],
            Wiring::Full => (0..self.neurons).map(coordinate).collect(),
        }
    }

    /// The coordinates of a unit's centre: those for the input, and those for the state.
    pub fn centre_lengths(&self) -> (usize, usize) {
        (code_length(self.symbols), if self.wiring == Wiring::Full { self.neurons } else { 1 })
    }

    /// 1/σ².
    pub fn sharpness(&self) -> f32 {
        (self.width * self.width).recip()
    }

    /// The factor with which a unit answers a symbol that is not its own.
    pub fn crosstalk(&self) -> f32 {
        (-code_distance(self.symbols) as f32 * self.sharpness()).exp()
    }

    /// `[symbol][pattern][neuron]`.
    pub fn transitions(&self) -> Range<usize> {
        0..self.units() * self.neurons
    }

    pub fn biases(&self) -> Range<usize> {
        after(self.transitions(), self.neurons)
    }

    /// `[output][neuron]`.
    pub fn output_weights(&self) -> Range<usize> {
        after(self.biases(), self.outputs * self.neurons)
    }

    pub fn output_biases(&self) -> Range<usize> {
        after(self.output_weights(), self.outputs)
    }

    /// The length of a packed row.
    pub fn parameters(&self) -> usize {
        self.output_biases().end
    }
}

fn after(earlier: Range<usize>, length: usize) -> Range<usize> {
    earlier.end..earlier.end + length
}
