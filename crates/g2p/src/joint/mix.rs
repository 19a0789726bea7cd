//! How much each of the models counts.

use serde::{Deserialize, Serialize};

/// The weights of the log probabilities of the n-gram model, the window network and any recurrent networks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<f32>", into = "Vec<f32>")]
pub(crate) struct Mix<const N: usize = 2>(pub [f32; N]);

impl Default for Mix {
    fn default() -> Self {
        Self([0.4, 0.6])
    }
}

impl<const N: usize> TryFrom<Vec<f32>> for Mix<N> {
    type Error = &'static str;

    fn try_from(weights: Vec<f32>) -> Result<Self, Self::Error> {
        let in_range = weights.iter().all(|weight| (0.0..=10.0).contains(weight));
        weights.try_into().ok().filter(|_| in_range).map(Self).ok_or("a model's weight is missing or out of range")
    }
}

impl<const N: usize> From<Mix<N>> for Vec<f32> {
    fn from(mix: Mix<N>) -> Self {
        mix.0.into()
    }
}

impl<const N: usize> Mix<N> {
    #[inline]
    pub fn total(self, costs: [f32; N]) -> f32 {
        self.0.iter().zip(costs).map(|(weight, cost)| weight * cost).sum()
    }

    /// The probability of each of some paths, given that it is one of them.
    pub fn shares(self, costs: impl Iterator<Item = [f32; N]> + Clone) -> impl Iterator<Item = f64> {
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
