//! How often the delivered machine is right about new input.
//!
//! The [side run](super::side_run)'s machine is scored on the strings that were held out of it. The delivered machine
//! has seen them, so its own score there is a bound from above, and the interval spans both. Where it is far better
//! than the side run's, Occam's bound limits how much of its fit can be chance. The figures are then corrected for
//! wrong labels. `experiments/estimate` measures how often the interval holds.

use automata::{Candidate, Evaluation, Evidence, Kind, Noise, Sample, Task};
use serde::Serialize;

use super::noise_rate::NoiseRate;
use super::part;
use super::search::Search;
use super::side_run::SideRun;

/// If the delivered machine gets this much more of the sample right than the side run's, that one says little of it.
const UNRELATED_GAIN: f64 = 0.1;
/// If noise leaves a smaller share of the examples telling, dividing by that share gives nothing sound.
const LEAST_TELLING: f64 = 0.2;
/// A machine that fits chance gains about one label for this many of its bits, since most of them describe real arcs.
const BITS_PER_FITTED_LABEL: f64 = 15.0;
/// The share of the commonest output's mistakes past which a machine's own cannot be told from noise.
const ROUGH_SHARE: f64 = 0.5;
/// The symbols from which the noise is judged.
const NOISE_SYMBOLS: usize = 500_000;

/// How often the machine is right about input that is not in the sample, but of its kind.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The share of new strings, or of whole traces, that it gets right. Wrong labels do not count against it.
    pub accuracy: f64,
    /// A 95% interval for that share.
    pub interval: [f64; 2],
    /// The share of the held-out strings, or traces, that agreed with their labels before they were learned from.
    pub agreement: f64,
    /// The share of the held-out labels, or of steps, that agreed.
    pub step_accuracy: f64,
    /// The share of labels that is taken to be wrong.
    pub noise: f64,
    /// The distinct examples that were held out.
    pub held_out: usize,
    /// Whether the delivered machine is far better than the one that was scored. The interval is then wide.
    pub cut_short: bool,
}

impl Estimate {
    /// None where no sound estimate exists.
    pub(super) fn of(side: &SideRun, main: &Search, task: &Task) -> Option<Self> {
        let (held_out, kept) = (&side.holdout.held_out, &side.holdout.kept);
        let [scored, delivered] = [&side.search, main].map(|search| &search.best().machine);
        let record = Evaluation::of(scored, held_out);
        let on = |machine, sample| Evaluation::of(machine, sample).accuracy();
        let (unseen, seen) = (record.accuracy(), on(scored, kept));
        let (delivered_held_out, delivered_kept) = (on(delivered, held_out), on(delivered, kept));
        let cut_short = side.is_far_behind(main);
        let is_unrelated = cut_short && (delivered_held_out - unseen).max(delivered_kept - seen) > UNRELATED_GAIN;

        let usual_gap = usual_gap(main.best(), kept);
        let agreement = match is_unrelated {
            true => delivered_kept * (-usual_gap).exp(),
            false => delivered_kept - expected_gap(seen, &record, usual_gap),
        };
        let low = wilson_interval(unseen.min(delivered_held_out), record.examples)[0];
        let low = low.max(occam_bound(delivered_kept, kept.len(), main.best().score.machine_bits));
        let high = wilson_interval(unseen.max(delivered_held_out), record.examples)[1];

        let noise = noise_rate(main, kept, task);
        let accuracy = corrected(agreement, noise.likeliest, kept)?;
        let ends = |agreement| [noise.least, noise.most].map(|rate| corrected(agreement, rate, held_out));
        let low = ends(low).into_iter().flatten().fold(accuracy, f64::min);
        let high = ends(high).into_iter().map(|end| end.unwrap_or(1.0)).fold(accuracy, f64::max);
        Some(Self {
            accuracy,
            interval: [low, high],
            agreement: unseen,
            step_accuracy: record.step_accuracy(),
            noise: noise.likeliest,
            held_out: record.examples,
            cut_short,
        })
    }
}

fn noise_rate(main: &Search, kept: &Sample, task: &Task) -> NoiseRate {
    let (machine, best) = (&main.best().machine, main.best().score);
    // A machine that explains little, or barely pays for itself, has mistakes that are spread as evenly as noise.
    let roughness = best.mistakes as f64 / (ROUGH_SHARE * main.baseline.mistakes.max(1) as f64);
    let thinness = best.machine_bits / (main.baseline.bits() - best.bits()).max(f64::EPSILON);
    let trust = match task.scorer.noise() {
        Noise::Rate(0.0) => return NoiseRate::default(),
        // The fourth power leaves a well-supported machine nearly all of its trust.
        _ => 1.0 - roughness.max(thinness).min(1.0).powi(4),
    };
    NoiseRate::of(machine, &part::thinned(kept, NOISE_SYMBOLS), task.tree, trust)
}

/// By how much such a machine usually does worse on new examples than on `sample`.
///
/// A new example takes an unseen arc about as often as an old one is alone on an arc (Good, 1953).
fn usual_gap(candidate: &Candidate, sample: &Sample) -> f64 {
    let lone_arcs = Evidence::of_sample(&candidate.machine, sample).arc_uses.iter().filter(|&&uses| uses == 1).count();
    let labels: usize = sample.examples().map(|example| example.outputs().len()).sum();
    lone_arcs as f64 / sample.len() as f64 + candidate.score.machine_bits / (BITS_PER_FITTED_LABEL * labels as f64)
}

/// The least chance of being right that is plausible for a machine of so many `bits`, which was chosen for being right
/// on this `share` of the `trials`: Occam's bound, as Langford (2005) gives it, at 97.5%.
fn occam_bound(share: f64, trials: usize, bits: f64) -> f64 {
    let allowed = (bits * std::f64::consts::LN_2 + 40_f64.ln()) / trials as f64;
    let term = |seen: f64, chance: f64| if seen > 0.0 { seen * (seen / chance).ln() } else { 0.0 };
    let (mut low, mut high) = (0.0, share);
    for _ in 0..40 {
        let middle = f64::midpoint(low, high);
        let divergence = term(share, middle) + term(1.0 - share, 1.0 - middle);
        *(if divergence > allowed { &mut low } else { &mut high }) = middle;
    }
    low
}

/// The share of `sample`'s examples that a machine gets right, if it agrees with this share of them, and each label is
/// replaced by another with the chance `noise`.
fn corrected(agreement: f64, noise: f64, sample: &Sample) -> Option<f64> {
    let unspoiled = sample.examples().map(|example| (1.0 - noise).powi(example.outputs().len() as i32));
    let if_right = unspoiled.sum::<f64>() / sample.len() as f64;
    let if_wrong = match sample.signature().kind() {
        Kind::Mealy => 0.0,
        _ => noise / (sample.signature().outputs().len().max(2) - 1) as f64,
    };
    let telling = if_right - if_wrong;
    (telling >= LEAST_TELLING).then(|| ((agreement - if_wrong) / telling).clamp(0.0, 1.0))
}

/// By how much a machine does worse on new examples than on those that it has `seen`.
///
/// The few that were held out measure that only roughly, so this is the posterior mean under an exponential prior whose
/// mean is `usual`.
fn expected_gap(seen: f64, held_out: &Evaluation, usual: f64) -> f64 {
    const STEPS: u32 = 2000;
    let (right, wrong) = (held_out.examples_right as f64, (held_out.examples - held_out.examples_right) as f64);
    // Squares, since small gaps need the finest steps.
    let roots = (0..STEPS).map(|step| (f64::from(step) + 0.5) / f64::from(STEPS));
    let points = roots.map(|root| {
        let gap = seen.max(f64::EPSILON) * root * root;
        let share = (seen - gap).max(f64::MIN_POSITIVE);
        (gap, root.ln() - gap / usual.max(f64::EPSILON) + right * share.ln() + wrong * (1.0 - share).ln())
    });
    let highest = points.clone().map(|(_, log_weight)| log_weight).fold(f64::MIN, f64::max);
    let weighted = points.map(|(gap, log_weight)| (gap, (log_weight - highest).exp()));
    let (sum, total) = weighted.fold((0.0, 0.0), |(sum, total), (gap, weight)| (sum + gap * weight, total + weight));
    sum / total
}

/// Wilson's (1927) 95% interval for a chance, of which `share` was seen in `trials`.
pub(super) fn wilson_interval(share: f64, trials: usize) -> [f64; 2] {
    const Z: f64 = 1.96;
    if trials == 0 {
        return [0.0, 1.0];
    }
    let (trials, pull) = (trials as f64, Z * Z / trials as f64);
    let spread = Z * (share * (1.0 - share) / trials + pull / (4.0 * trials)).sqrt();
    let [low, high] = [-spread, spread].map(|spread| (share + pull / 2.0 + spread) / (1.0 + pull));
    // Rounding must not put 0 or 1 outside.
    [if share == 0.0 { 0.0 } else { low }, if share == 1.0 { 1.0 } else { high }]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_wilsons() {
        assert_eq!(wilson_interval(0.9, 100).map(|end| (end * 1e4).round()), [8256.0, 9448.0]);
        assert_eq!((wilson_interval(0.0, 7)[0], wilson_interval(1.0, 7)[1]), (0.0, 1.0));
    }

    #[test]
    fn occams_bound_for_a_perfect_fit_has_a_closed_form() {
        assert!((occam_bound(1.0, 1000, 50.0) - (2_f64.powi(-50) / 40.0).powf(1e-3)).abs() < 1e-9);
        assert!(occam_bound(0.9, 1000, 50.0) < wilson_interval(0.9, 1000)[0]);
    }

    #[test]
    fn the_correction_undoes_the_noise() {
        let sample = Sample::from_labelled([("a", true)]).unwrap();
        // A machine that is right on 80% agrees with 0.8 × 0.9 + 0.2 × 0.1 of labels of which a tenth is flipped.
        assert!((corrected(0.74, 0.1, &sample).unwrap() - 0.8).abs() < 1e-12);
        assert_eq!(corrected(0.5, 0.45, &sample), None);
    }

    #[test]
    fn strong_evidence_of_a_gap_overrules_the_prior() {
        let record = |right, examples| {
            let mut record = Evaluation::default();
            (record.examples_right, record.examples) = (right, examples);
            record
        };
        assert!(expected_gap(0.8, &record(154, 200), 0.002) < 0.003);
        assert!((expected_gap(1.0, &record(1000, 2000), 0.05) - 0.5).abs() < 0.01);
    }
}
