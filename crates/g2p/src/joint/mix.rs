//! How much the n-gram model and the network each count.

use serde::{Deserialize, Serialize};

/// The weights of the n-gram model's and the network's log probabilities.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "[f32; 2]")]
pub(crate) struct Mix(pub [f32; 2]);

impl Default for Mix {
    fn default() -> Self {
        Self([0.4, 0.6])
    }
}

impl TryFrom<[f32; 2]> for Mix {
    type Error = &'static str;

    fn try_from(weights: [f32; 2]) -> Result<Self, Self::Error> {
        let in_range = weights.iter().all(|weight| (0.0..=10.0).contains(weight));
        if in_range { Ok(Self(weights)) } else { Err("a model's weight is out of range") }
    }
}

impl Mix {
    #[inline]
    pub fn total(self, [ngram, network]: [f32; 2]) -> f32 {
        self.0[0] * ngram + self.0[1] * network
    }

    /// The probability of each of some paths, given that it is one of them.
    pub fn shares(self, costs: impl Iterator<Item = [f32; 2]> + Clone) -> impl Iterator<Item = f64> {
        let totals = costs.map(move |costs| self.total(costs));
        let least = totals.clone().fold(f32::INFINITY, f32::min);
        let weights = totals.map(move |total| f64::from(least - total).exp());
        let sum: f64 = weights.clone().sum();
        weights.map(move |weight| weight / sum)
    }
}

/// What tuning on the held-out words found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tuning {
    /// The number of words held out.
    pub words: usize,
    /// Their word error rate in percent. The network was not yet finished, and the two weights were fitted to them.
    pub wer: f64,
    /// The weight of the n-gram model.
    pub ngram_weight: f32,
    /// The weight of the network.
    pub network_weight: f32,
}
