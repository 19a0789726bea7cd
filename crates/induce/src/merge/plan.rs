//! Which searches a round makes. The rate of noise is unknown, so the best machine so far is asked about it.

use automata::{Kind, Noise, Standing, Task};

use crate::classes::Classes;

/// The rate assumed while no machine explains the sample.
const USUAL_NOISE: f64 = 0.1;
/// A search finds a machine only if the sample holds about this many times the information that describes it.
const INFORMATION_PER_NAT: f64 = 3.0;
/// The share of the width that an unlikely assumption still gets.
const LONG_SHOT: f64 = 0.1;
/// The rounds before the beam is some thousands wide.
const NARROW_ROUNDS: u64 = 11;

pub struct Attempt {
    pub noise: f64,
    /// Of the round's width.
    pub share: f64,
    pub from_hint: bool,
}

/// `baseline_bits` is the score of the machine of one state.
pub fn attempts(task: &Task, standing: &Standing, baseline_bits: f64) -> Vec<Attempt> {
    let rates = match task.scorer.noise() {
        Noise::Rate(rate) => vec![(rate, 1.0)],
        Noise::Auto => likely_rates(task, standing, baseline_bits),
    };
    let has_room = task.hint.is_some_and(|hint| task.max_states.is_none_or(|most| hint.state_count() <= most));
    // Merging cannot overrule a hinted arc, so it also tries without the hint.
    let starts = if has_room { &[true, false][..] } else { &[false] };
    let with_start = |&from_hint| rates.iter().map(move |&(noise, share)| Attempt { noise, share, from_hint });
    starts.iter().flat_map(with_start).collect()
}

/// Rates of noise, each with its share of the width.
fn likely_rates(task: &Task, standing: &Standing, baseline_bits: f64) -> Vec<(f64, f64)> {
    let explaining = standing.leaders.first().map(|best| best.score).filter(|best| best.bits() < 0.9 * baseline_bits);
    // Some of the best machine's mistakes are its own, so every other round assumes fewer.
    let doubt = if standing.turn.is_multiple_of(2) { 1.0 } else { 0.6 };
    let rate = explaining.map_or(USUAL_NOISE, |best| doubt * best.mistakes as f64 / task.tree.observations() as f64);
    let (clean, noisy) = match explaining {
        Some(best) if best.mistakes == 0 => (1.0, LONG_SHOT),
        // A machine of a few more states would be far cheaper than these mistakes, if they were its fault.
        Some(best) if best.mistake_bits > 2.0 * best.machine_bits && best.bits() < 0.7 * baseline_bits => {
            (LONG_SHOT, 1.0)
        }
        // Noise blurs the evidence, so a very wide beam buys less with it than without.
        _ => (1.0, if standing.turn < NARROW_ROUNDS { 0.3 } else { LONG_SHOT }),
    };
    let rate = rate.clamp(0.002, 0.35);
    if task.tree.conflicts().next().is_some() { vec![(rate, 1.0)] } else { vec![(0.0, clean), (rate, noisy)] }
}

/// What the labels of distinct prefixes can tell about a machine, in nats.
pub fn information(task: &Task, classes: &Classes, noise: f64) -> f64 {
    let tree = task.tree;
    let labelled = (0..tree.node_count()).filter(|&node| !tree.labels(node).is_empty()).count() as f64;
    let entropy = |share: f64| if share > 0.0 { -share * share.ln() } else { 0.0 };
    let contexts = if tree.signature().kind() == Kind::Mealy { tree.signature().inputs().len().max(1) } else { 1 };
    let per_label = classes.shares().iter().copied().map(entropy).sum::<f64>() / contexts as f64;
    labelled * (per_label - entropy(noise) - entropy(1.0 - noise)).max(0.2 * per_label)
}

/// About the size of the largest random machine that so much `information` can find.
pub fn learnable_states(task: &Task, information: f64) -> f64 {
    let symbols = task.tree.signature().inputs().len().max(2) as f64;
    let nats = information / INFORMATION_PER_NAT;
    (0..8).fold(2.0, |states: f64, _| (nats / ((symbols - 1.0) * states.ln() + 2.0)).max(2.0))
}
