//! How much each of the models counts, tuned on words that none has seen.
//!
//! The weights maximise the probability of the right pronunciation among the paths that the search finds. That is
//! steadier on a few dozen words than counting mistakes, and it makes the probabilities of n-best lists mean something.
//!
//! It costs one beam search for each word, and then a climb over a grid of the weights.

use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::inventory::Inventory;
use crate::joint::{Joint, LONGEST_RESCORED, Mix, Path, Search, rescored};
use crate::recurrent::Ensemble;
use crate::{Alignment, Tuning};

/// Weights are tried in steps of this size.
const STEP: f32 = 0.04;
const STEPS: u16 = 30;
/// The deviation of a normal prior around the usual weights, which decides when there are few words.
const PRIOR_DEVIATION: f64 = 0.15;
const MOST_PATHS: usize = 64;

/// The costs of each path for one word, and whether it gives a listed pronunciation.
type Outcomes<const N: usize> = Vec<([f32; N], bool)>;

/// The paths that the search finds for a held-out word.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Trial {
    paths: Vec<Path>,
    are_listed: Vec<bool>,
}

impl Trial {
    /// Each of `words` is the rows of one spelling.
    fn each(words: &[Range<usize>], model: &Joint, (width, margin): (usize, f32), alignment: &Alignment) -> Vec<Self> {
        let inventory = &alignment.inventory;
        let try_word = |search: &mut Search, rows: &Range<usize>| {
            let listed: Vec<_> = rows.clone().map(|row| inventory.pronunciation(alignment.words.row(row))).collect();
            let paths = search.paths(&inventory.spelling(alignment.words.row(rows.start)), width, margin);
            let is_listed = |path: &Path| listed.contains(&inventory.pronunciation(&path.graphones));
            Self { are_listed: paths.iter().map(is_listed).collect(), paths }
        };
        words.par_iter().map_init(|| Search::new(model, inventory), try_word).collect()
    }

    /// Those that recurrent networks are tuned on. They are few and short enough for a checkpoint's header.
    pub fn to_rescore(words: &[Range<usize>], model: &Joint, alignment: &Alignment) -> Vec<Self> {
        let is_short = |rows: &&Range<usize>| alignment.words.row(rows.start).len() <= LONGEST_RESCORED;
        let (words, (width, margin)) =
            (Vec::from_iter(words.iter().filter(is_short).cloned()), model.first_search(true));
        Self::each(&words, model, (width.min(MOST_PATHS), margin), alignment)
    }

    /// Whether a search with this `inventory` could have found it.
    pub fn fits(&self, inventory: &Inventory) -> bool {
        let is_known = |path: &Path| path.graphones.iter().all(|&graphone| usize::from(graphone) < inventory.len());
        self.paths.iter().all(|path| is_known(path) && path.graphones.len() == self.paths[0].graphones.len())
    }

    pub fn rescored(&self, ensemble: &Ensemble, inventory: &Inventory) -> Outcomes<3> {
        self.outcomes(rescored(&self.paths, ensemble, inventory))
    }

    fn outcomes<const N: usize>(&self, costs: impl IntoIterator<Item = [f32; N]>) -> Outcomes<N> {
        costs.into_iter().zip(self.are_listed.iter().copied()).collect()
    }
}

/// The best weights for some words, and the share of those words, in percent, that are then wrong.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Fit<const N: usize> {
    pub mix: Mix<N>,
    pub wer: f64,
}

impl<const N: usize> Fit<N> {
    /// There is at least one word.
    pub fn of(words: &[Outcomes<N>], usual: Mix<N>) -> Self {
        let log_posterior = |mix: Mix<N>| {
            let chance = |paths: &Outcomes<N>| {
                let shares = mix.shares(paths.iter().map(|&(costs, _)| costs));
                shares.zip(paths).filter(|(_, path)| path.1).map(|(share, _)| share).sum::<f64>()
            };
            let distance: f32 = mix.0.iter().zip(usual.0).map(|(one, other)| (one - other).powi(2)).sum();
            // The floor keeps a few wild entries, and words with no right path, from deciding.
            let fit: f64 = words.iter().map(|paths| (chance(paths) + 1e-3).ln()).sum();
            fit - f64::from(distance) / (2.0 * PRIOR_DEVIATION * PRIOR_DEVIATION)
        };
        // The posterior is smooth and has one peak, so it is enough to climb.
        let at = |steps: [u16; N]| Mix(steps.map(|steps| f32::from(steps) * STEP));
        let mut steps = usual.0.map(|weight| (weight / STEP).round() as u16);
        loop {
            let moved = |way: u16, model: usize| (steps[model] + way / 3_u16.pow(model as u32) % 3 - 1).clamp(1, STEPS);
            let around = (0..3_u16.pow(N as u32)).map(|way| std::array::from_fn(|model| moved(way, model)));
            let scored = around.map(|steps| (log_posterior(at(steps)), steps));
            match scored.max_by(|one, other| one.0.total_cmp(&other.0)) {
                Some((_, best)) if best != steps => steps = best,
                _ => break,
            }
        }
        let mix = at(steps);
        let is_wrong = |paths: &&Outcomes<N>| {
            !paths
                .iter()
                .min_by(|one, other| mix.total(one.0).total_cmp(&mix.total(other.0)))
                .is_some_and(|best| best.1)
        };
        Self { mix, wer: 100.0 * words.iter().filter(is_wrong).count() as f64 / words.len() as f64 }
    }
}

impl Tuning {
    /// Each of `words` is the rows of one spelling, and there is at least one.
    pub(super) fn on(words: &[Range<usize>], model: &Joint, alignment: &Alignment) -> Self {
        let trials = Trial::each(words, model, (model.beam, f32::INFINITY), alignment);
        let outcomes: Vec<_> = trials.iter().map(|it| it.outcomes(it.paths.iter().map(|path| path.costs))).collect();
        let Fit { mix: Mix([ngram_weight, network_weight]), wer } = Fit::of(&outcomes, Mix::default());
        Self { words: words.len(), wer, ngram_weight, network_weight }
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
        let Mix([ngram, network]) = Fit::of(&(0..5000).map(|_| word()).collect::<Vec<_>>(), Mix::default()).mix;
        assert!((ngram - 0.8).abs() < 0.09 && (network - 0.2).abs() < 0.05, "{ngram}, {network}");
    }
}
