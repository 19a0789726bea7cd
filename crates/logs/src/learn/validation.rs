//! Cross-validation: each fold is scored by a model that never saw it, which settles the smoothing and the threshold.

use base::Budget;
use rayon::prelude::*;

use super::corpus::thinned;
use crate::contexts::{self, Context};
use crate::counts::{Counts, Variant};
use crate::filter::{Filter, Passage, Tables};
use crate::partition::Partition;
use crate::rules::{Checker, Rule};
use crate::smoothing::{DIALS, Smoothing};

/// The held-out events, of all folds together, to which the smoothing is fitted.
const TUNING_EVENTS: usize = 80_000;
const DEPTHS: [usize; 9] = [0, 1, 2, 3, 4, 6, 8, 12, 16];
/// Longer contexts make a model larger and slower, so they must save this share of the bits.
const WORTHWHILE_SHARE: f64 = 2e-4;
/// A weight is changed only if that saves this many bits.
const LEAST_SAVING: f64 = 0.5;
const MOST_PASSES: usize = 4;

/// What was learned without one fold, and that fold.
pub struct Fold<'a> {
    pub machine: Counts,
    pub classes: &'a Partition,
    pub contexts: Vec<Context>,
    pub rules: Vec<Rule>,
    pub held: Vec<Variant<'a>>,
}

/// One held-out trace.
pub struct Outcome {
    pub passage: Passage,
    pub surprise: f64,
    pub steps: usize,
    pub copies: u32,
    /// Whether it breaks a rule of the whole log.
    pub is_odd: bool,
}

impl Fold<'_> {
    pub fn outcomes(&self, smoothing: &Smoothing, final_rules: &[Rule]) -> Vec<Outcome> {
        let tables = Tables::new(&self.machine, self.classes, &self.contexts, smoothing);
        let tools = || {
            (
                Filter::new(&tables),
                Checker::new(&self.rules, self.machine.width),
                Checker::new(final_rules, self.machine.width),
            )
        };
        let outcomes = self.held.par_iter().map_init(tools, |(filter, own, last), &(trace, copies)| {
            let passage = follow(filter, trace);
            let surprise = filter.surprise(&passage) + own.surprise(trace);
            Outcome { passage, surprise, steps: trace.len(), copies, is_odd: last.surprise(trace) > 0.0 }
        });
        outcomes.collect()
    }
}

fn follow(filter: &mut Filter, trace: &[base::Symbol]) -> Passage {
    filter.follow(trace[..trace.len() - 1].iter().copied())
}

/// The smoothing and the length of context that suit the folds, by descent on one weight at a time.
/// The folds' contexts are cut to that length.
pub fn tune(folds: &mut [Fold], budget: &Budget) -> (Smoothing, usize) {
    let samples: Vec<_> = folds.iter().map(|fold| thinned(&fold.held, TUNING_EVENTS / folds.len())).collect();
    let bits = |smoothing: &Smoothing, depth: usize| {
        let of_fold = |(fold, sample): (&Fold, &Vec<Variant>)| {
            let shorter = (depth < contexts::DEEPEST).then(|| contexts::cut(&fold.contexts, depth));
            let tables =
                Tables::new(&fold.machine, fold.classes, shorter.as_ref().unwrap_or(&fold.contexts), smoothing);
            let filter = &mut Filter::new(&tables);
            sample.iter().map(|&(trace, copies)| f64::from(copies) * follow(filter, trace).bits()).sum::<f64>()
        };
        folds.par_iter().zip(&samples).map(of_fold).collect::<Vec<_>>().iter().sum::<f64>()
    };
    let mut best = Smoothing::default();
    let mut least = bits(&best, contexts::DEEPEST);
    for _ in 0..MOST_PASSES {
        let before = least;
        for (dial, is_rising) in DIALS.iter().flat_map(|dial| [(dial, true), (dial, false)]) {
            let (start, mut tried) = (*(dial.of)(&mut best), best);
            let mut stops: Vec<f64> =
                dial.stops.iter().copied().filter(|&stop| stop != start && (stop > start) == is_rising).collect();
            stops.sort_by(|a, b| (a - start).abs().total_cmp(&(b - start).abs()));
            for stop in stops.into_iter().take_while(|_| !budget.is_spent()) {
                *(dial.of)(&mut tried) = stop;
                match least - bits(&tried, contexts::DEEPEST) {
                    saving if saving > LEAST_SAVING => (best, least) = (tried, least - saving),
                    saving if saving < -LEAST_SAVING => break,
                    _ => {}
                }
            }
        }
        if before - least < WORTHWHILE_SHARE * least {
            break;
        }
    }
    let is_enough = |&depth: &usize| !budget.is_spent() && bits(&best, depth) <= least * (1.0 + WORTHWHILE_SHARE);
    let depth = DEPTHS.into_iter().find(is_enough).unwrap_or(contexts::DEEPEST);
    folds.iter_mut().for_each(|fold| fold.contexts = contexts::cut(&fold.contexts, depth));
    (best, depth)
}
