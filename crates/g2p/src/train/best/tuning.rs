//! How much the n-gram model and the network each count, tuned on words that neither has seen.
//!
//! The weights maximise the probability of the right pronunciation among the paths that the search finds. That is
//! steadier on a few dozen words than counting mistakes, and it makes the probabilities of n-best lists mean something.
//!
//! It costs one beam search for each word, and then a climb over a grid of the two weights.

use std::ops::Range;

use rayon::prelude::*;

use crate::joint::{Joint, Mix, Search};
use crate::{Alignment, Tuning};

/// Weights are tried in steps of this size.
const STEP: f32 = 0.04;
const STEPS: u16 = 30;
/// The deviation of a normal prior around the default weights, which decides when there are few words.
const PRIOR_DEVIATION: f64 = 0.15;

/// The costs of each path for one word, and whether it gives a listed pronunciation.
type Outcomes = Vec<([f32; 2], bool)>;

impl Tuning {
    /// Each of `words` is the rows of one spelling, and there is at least one.
    pub(super) fn on(words: &[Range<usize>], model: &Joint, alignment: &Alignment) -> Self {
        let inventory = &alignment.inventory;
        let try_word = |search: &mut Search, rows: &Range<usize>| -> Outcomes {
            let listed: Vec<_> = rows.clone().map(|row| inventory.pronunciation(alignment.words.row(row))).collect();
            let paths = search.paths(&inventory.spelling(alignment.words.row(rows.start)), model.beam, f32::INFINITY);
            paths.iter().map(|path| (path.costs, listed.contains(&inventory.pronunciation(&path.graphones)))).collect()
        };
        Self::fit(&words.par_iter().map_init(|| Search::new(model, inventory), try_word).collect::<Vec<_>>())
    }

    fn fit(words: &[Outcomes]) -> Self {
        let log_posterior = |mix: Mix| {
            let chance = |paths: &Outcomes| {
                let shares = mix.shares(paths.iter().map(|&(costs, _)| costs));
                shares.zip(paths).filter(|(_, path)| path.1).map(|(share, _)| share).sum::<f64>()
            };
            let distance: f32 = mix.0.iter().zip(Mix::default().0).map(|(one, other)| (one - other).powi(2)).sum();
            // The floor keeps a few wild entries, and words with no right path, from deciding.
            let fit: f64 = words.iter().map(|paths| (chance(paths) + 1e-3).ln()).sum();
            fit - f64::from(distance) / (2.0 * PRIOR_DEVIATION * PRIOR_DEVIATION)
        };
        // The posterior is smooth and has one peak, so it is enough to climb.
        let at = |steps: [u16; 2]| Mix(steps.map(|steps| f32::from(steps) * STEP));
        let mut steps = Mix::default().0.map(|weight| (weight / STEP).round() as u16);
        loop {
            let near = |steps: u16| (steps - 1).max(1)..=(steps + 1).min(STEPS);
            let around = near(steps[0]).flat_map(|ngram| near(steps[1]).map(move |network| [ngram, network]));
            let scored = around.map(|steps| (log_posterior(at(steps)), steps));
            match scored.max_by(|one, other| one.0.total_cmp(&other.0)) {
                Some((_, best)) if best != steps => steps = best,
                _ => break,
            }
        }
        let mix = at(steps);
        let is_wrong = |paths: &&Outcomes| {
            !paths
                .iter()
                .min_by(|one, other| mix.total(one.0).total_cmp(&mix.total(other.0)))
                .is_some_and(|best| best.1)
        };
        let wer = 100.0 * words.iter().filter(is_wrong).count() as f64 / words.len() as f64;
        Self { words: words.len(), wer, ngram_weight: mix.0[0], network_weight: mix.0[1] }
    }

    pub(super) fn mix(self) -> Mix {
        Mix([self.ngram_weight, self.network_weight])
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn the_weights_that_made_the_data_are_found() {
        let mut rng = base::seeded(0, &[]);
        let truth = Mix([0.8, 0.2]);
        let mut word = || {
            let costs: [[f32; 2]; 2] = rng.random::<[[f32; 2]; 2]>().map(|path| path.map(|cost| 6.0 * cost));
            let first_is_right = rng.random::<f64>() < truth.shares(costs.into_iter()).next().unwrap();
            vec![(costs[0], first_is_right), (costs[1], !first_is_right)]
        };
        let tuning = Tuning::fit(&(0..5000).map(|_| word()).collect::<Vec<_>>());
        assert!((tuning.ngram_weight - 0.8).abs() < 0.09 && (tuning.network_weight - 0.2).abs() < 0.05, "{tuning:?}");
    }
}
