//! The accuracy to expect on new strings, from a side run that does not see some of the sample.
//!
//! The side run starts from nothing but the hint: the main run's machines have seen the strings that it is scored on.

use std::hash::BuildHasher;

use automata::{Evaluation, Example, PrefixTree, Sample, Task};
use base::{Budget, seeded};
use rand::Rng;
use serde::Serialize;

use super::LearnError;
use super::search::{Learners, Search};

/// Fewer distinct strings than this, held out, tell nothing.
const FEWEST_HELD_OUT: usize = 10;
/// From this many examples on, a tenth is held out, not a fifth, since a sparse sample has none to spare.
const LARGE_SAMPLE: usize = 500;
/// The work that a side run may always do, in microseconds of one core.
const LEAST_WORK: u64 = 200_000;

/// How a machine learned from part of the sample does on the rest. It is not a score of the delivered machine.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The share of held-out strings, or of whole traces, that agree with their labels. Wrong labels count against it.
    pub accuracy: f64,
    /// Wilson's 95% interval around that share.
    pub interval: [f64; 2],
    /// The share of held-out labels, or of steps, that agree.
    pub step_accuracy: f64,
    /// The examples held out. None has the string of an example that was learned from.
    pub held_out: usize,
    /// Whether time ran out before the side run had done as much work as the main run needed. The figure is then low.
    pub cut_short: bool,
}

/// `needed` is the work that the main run took to find its machine. None if there is too little data or time.
pub(super) fn side_run(
    sample: &Sample,
    main: &Task,
    learners: &Learners,
    needed: u64,
    budget: &Budget,
) -> Result<Option<Estimate>, LearnError> {
    let folds = if main.tree.through(0) < LARGE_SAMPLE { 5 } else { 10 };
    let is_held_out = |example: Example| {
        seeded(main.seed, &[rustc_hash::FxBuildHasher.hash_one(example.input())]).next_u64().is_multiple_of(folds)
    };
    let held_out = sample.filtered(|example| example.is_labelled() && is_held_out(example));
    let mut distinct: Vec<_> = held_out.examples().map(Example::input).collect();
    distinct.sort_unstable();
    distinct.dedup();
    if distinct.len() < FEWEST_HELD_OUT || held_out.len() == main.tree.through(0) || budget.is_spent() {
        return Ok(None);
    }
    let _span = tracing::info_span!("side run").entered();
    let tree = PrefixTree::new(&sample.filtered(|example| !is_held_out(example)));
    let task = super::task(&tree, main.hint, learners.settings);
    let mut search = Search::new(&task)?;
    let allowance = LEAST_WORK.max(2 * needed);
    let mut work_in_time = 0;
    while search.schedule.work() < allowance && !search.has_stopped_paying(learners.settings.method, &task) {
        if budget.is_spent() || !search.advance(learners, &task, budget)? {
            break;
        }
        work_in_time = if budget.is_spent() { work_in_time } else { search.schedule.work() };
    }
    if work_in_time == 0 && budget.is_spent() {
        return Ok(None);
    }
    let record = Evaluation::of(&search.best().machine, &held_out);
    Ok(Some(Estimate {
        accuracy: record.accuracy(),
        interval: wilson_interval(record.accuracy(), distinct.len() as f64),
        step_accuracy: record.step_accuracy(),
        held_out: held_out.len(),
        cut_short: budget.is_spent() && work_in_time < needed,
    }))
}

fn wilson_interval(share: f64, trials: f64) -> [f64; 2] {
    const Z: f64 = 1.96;
    let pull = Z * Z / trials;
    let spread = Z * (share * (1.0 - share) / trials + pull / (4.0 * trials)).sqrt();
    [-spread, spread].map(|spread| ((share + pull / 2.0 + spread) / (1.0 + pull)).clamp(0.0, 1.0))
}

#[test]
fn the_interval_is_wilsons() {
    let [low, high] = wilson_interval(0.9, 100.0);
    assert_eq!([(low * 1e4).round(), (high * 1e4).round()], [8256.0, 9448.0]);
}
