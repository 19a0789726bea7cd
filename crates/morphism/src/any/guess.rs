//! A first morphism for pairs of which some are wrong: lengths by robust regression, then images by vote.
//!
//! The regression is iteratively reweighted least squares under Cauchy's loss, whose scale shrinks from round to round
//! until wrong pairs weigh next to nothing. Each round takes conjugate gradients. No proof rests on the result.

use base::{Budget, Meter, Spent, Symbol};
use rustc_hash::FxHashMap;

use crate::problem::Problem;

/// The errors of length that each round takes lightly.
const SCALES: [f64; 12] = [1000.0, 16.0, 8.0, 4.0, 2.0, 1.4, 1.0, 0.7, 0.5, 0.35, 0.25, 0.15];
const GRADIENT_STEPS: usize = 40;
/// A pair is left out of the regression if each of its windows is in so many earlier ones.
const ENOUGH_PAIRS: usize = 500;

/// For each window, the images that the likeliest lengths give it, with their counts, the commonest first.
pub(super) fn ranked_images<'a>(problem: &'a Problem, budget: &Budget) -> Vec<Vec<(&'a [Symbol], f64)>> {
    let mut estimates = vec![problem.mean_length(); problem.windows()];
    // A spent budget leaves the estimates as far as they got.
    _ = regress(problem, &mut estimates, &mut budget.closing_meter());
    let whole = |estimate: &f64| (estimate.round() as usize).min(*problem.lengths.end());
    let lengths: Vec<usize> = estimates.iter().map(whole).collect();
    let (mut votes, meter) = (FxHashMap::<_, u64>::default(), &mut budget.closing_meter());
    for pair in problem.pairs().take_while(|&pair| meter.count(4 * problem.steps(pair)).is_ok()) {
        for rule in problem.cut(pair, &lengths).into_iter().flatten() {
            *votes.entry(rule).or_default() += problem.weights[pair];
        }
    }
    let mut ranked = vec![Vec::new(); problem.windows()];
    votes.into_iter().for_each(|((window, image), count)| ranked[window].push((image, count as f64)));
    ranked.iter_mut().for_each(|images| images.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(b.0))));
    ranked
}

fn regress(problem: &Problem, lengths: &mut [f64], meter: &mut Meter) -> Result<(), Spent> {
    let is_early =
        |pair: usize, window: usize| problem.touching[window].get(ENOUGH_PAIRS).is_none_or(|&at| pair < at as usize);
    let pairs: Vec<usize> =
        problem.pairs().filter(|&pair| problem.windows_of(pair).any(|window| is_early(pair, window))).collect();
    let size: usize = pairs.iter().map(|&pair| problem.steps(pair)).sum();
    let sum = |pair: usize, values: &[f64]| problem.windows_of(pair).map(|window| values[window]).sum::<f64>();
    // Gives each window the sum, over its occurrences, of a value of their pair.
    let spread = |value: &dyn Fn(usize) -> f64| {
        let mut sums = vec![0.0; problem.windows()];
        for (index, &pair) in pairs.iter().enumerate() {
            let value = value(index);
            problem.windows_of(pair).for_each(|window| sums[window] += value);
        }
        sums
    };
    let dot = |first: &[f64], second: &[f64]| first.iter().zip(second).map(|(a, b)| a * b).sum::<f64>();
    for scale in SCALES {
        let errors: Vec<f64> =
            pairs.iter().map(|&pair| problem.outputs[pair].len() as f64 - sum(pair, lengths)).collect();
        let weight = |(&pair, error): (&usize, &f64)| problem.weights[pair] as f64 / (1.0 + (error / scale).powi(2));
        let weights: Vec<f64> = pairs.iter().zip(&errors).map(weight).collect();
        let masses = spread(&|index| weights[index]);
        let mut gradient = spread(&|index| weights[index] * errors[index]);
        let (mut direction, mut last_norm) = (vec![0.0; lengths.len()], f64::INFINITY);
        for _ in 0..GRADIENT_STEPS {
            meter.count(size / 2)?;
            let scaled: Vec<f64> = gradient.iter().zip(&masses).map(|(slope, mass)| slope / mass).collect();
            if scaled.iter().all(|change| change.abs() < 1e-4) {
                break;
            }
            let norm = dot(&gradient, &scaled);
            direction.iter_mut().zip(scaled).for_each(|(own, scaled)| *own = scaled + *own * norm / last_norm);
            let curvature = spread(&|index| weights[index] * sum(pairs[index], &direction));
            let step = norm / dot(&direction, &curvature).max(f64::MIN_POSITIVE);
            lengths.iter_mut().zip(&direction).for_each(|(length, change)| *length += step * change);
            gradient.iter_mut().zip(curvature).for_each(|(slope, change)| *slope -= step * change);
            last_norm = norm;
        }
    }
    Ok(())
}
