//! The shape of a network in training, and where each of its weights lies in one packed row.

use std::fmt::{self, Display};
use std::ops::Range;
use std::str::FromStr;

use base::SettingError;
use serde::{Deserialize, Serialize};

use crate::network::{code_distance, code_length};

/// How the state layer feeds back into the radial basis layer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Wiring {
    /// Each unit reads one neuron. There is a unit for each symbol and neuron.
    #[default]
    R2bf1,
    /// Each unit reads all neurons. There is a unit for each symbol and vertex of the hypercube.
    Full,
}

impl Display for Wiring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Full { "full" } else { "r2bf1" })
    }
}

impl FromStr for Wiring {
    type Err = SettingError;

    fn from_str(name: &str) -> Result<Self, SettingError> {
        let known = [Self::R2bf1, Self::Full].into_iter().find(|it| it.to_string().eq_ignore_ascii_case(name));
        SettingError::require(known.is_some(), "wiring", name, "r2bf1 or full")?;
        Ok(known.unwrap_or_default())
    }
}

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
