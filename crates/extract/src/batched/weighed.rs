//! How much of a network's behaviour a machine misses, where a rare label counts as much as a common one.

use automata::Machine;

use super::Observed;

/// A label with a smaller share than this is weighed as if it had this one, since it may be nothing but faults.
const LEAST_SHARE: f64 = 0.02;

/// Observed strings, with weights that sum to 1.
pub struct Weighed {
    /// The strings and their labels.
    pub observed: Observed,
    weights: Vec<f64>,
}

impl Weighed {
    /// A prefix weighs as much as the strings that begin with it, so short ones count for more.
    pub fn new(observed: Observed) -> Self {
        let counts = || observed.labels.iter().enumerate().map(|(node, &it)| (it, observed.tree.through(node) as f64));
        let mut totals = vec![0.0; observed.labels.iter().flatten().max().map_or(0, |last| last.index() + 1)];
        counts().for_each(|(label, count)| label.into_iter().for_each(|label| totals[label.index()] += count));
        let least = LEAST_SHARE * totals.iter().sum::<f64>();
        let mut weights: Vec<f64> =
            counts().map(|(label, count)| label.map_or(0.0, |it| count / totals[it.index()].max(least))).collect();
        let sum = weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        weights.iter_mut().for_each(|weight| *weight /= sum);
        Self { observed, weights }
    }

    /// The weight of the labels that `machine` does not give.
    pub fn error(&self, machine: &Machine) -> f64 {
        let disputed = self.observed.disputed(machine);
        disputed.into_iter().zip(&self.weights).map(|(is_wrong, weight)| f64::from(u8::from(is_wrong)) * weight).sum()
    }
}
