//! The search that some strings are held out of, so that its machine can be scored on them.
//!
//! Where it can, it goes first, and the search on the whole sample takes over its machines: little work is then lost,
//! and the machine that is scored is the delivered one or its forerunner. It never learns of the other search's
//! machines, which have seen the held-out strings. If that search gets far ahead, it catches up alone.

use std::hash::BuildHasher;

use automata::{Example, Machine, PrefixTree, Sample, Task};
use base::{Budget, seeded};
use rand::Rng;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::learners::Learners;
use super::search::{self, Search};
use super::warm_up::warm_up;
use super::{LearnError, Settings, part};

/// Fewer distinct strings than this, held out, tell nothing.
const FEWEST_HELD_OUT: usize = 10;
/// More than this add little to the estimate.
const MOST_HELD_OUT: usize = 2000;
/// From this many examples on, a tenth is held out, not a fifth, since a sparse sample has none to spare.
const LARGE_SAMPLE: usize = 500;
/// Of a sample with more symbols than this, the side run sees only a part.
const MOST_SYMBOLS: usize = 4_000_000;
/// The work that a side run may always do, in microseconds of one core.
const LEAST_WORK: u64 = 200_000;
/// The share of the time for which it may go first.
const LEADING_TIME: f64 = 0.7;
/// The same while its machine explains little. Such a problem needs every string that there is.
const FRUITLESS_TIME: f64 = 0.08;
/// A machine is far behind another if it has this many times the bits, and [`NOTICEABLE_BITS`] more.
const FAR_BEHIND: f64 = 1.1;
const NOTICEABLE_BITS: f64 = 4.0;

/// A sample in two parts that share no string. Each of the two samples has a string once.
pub(super) struct Holdout {
    pub held_out: Sample,
    pub kept: Sample,
    /// Of the kept strings, with their repeats.
    tree: PrefixTree,
}

impl Holdout {
    /// None if there are too few strings, or no time.
    pub fn new(sample: &Sample, seed: u64, budget: &Budget) -> Option<Self> {
        if budget.is_spent() {
            return None;
        }
        let sample = part::thinned(sample, MOST_SYMBOLS);
        let hash = |example: Example| FxBuildHasher.hash_one(example.input());
        let mut seen = FxHashSet::default();
        let distinct = sample.filtered(|example| example.is_labelled() && seen.insert(hash(example)));
        let folds = if distinct.len() < LARGE_SAMPLE { 5 } else { (distinct.len() / MOST_HELD_OUT).max(10) as u64 };
        let is_held_out = |example: Example| seeded(seed, &[hash(example)]).next_u64().is_multiple_of(folds);
        let (held_out, kept) = (distinct.filtered(is_held_out), distinct.filtered(|example| !is_held_out(example)));
        if held_out.len() < FEWEST_HELD_OUT || kept.is_empty() {
            return None;
        }
        let tree = PrefixTree::within(&sample.filtered(|example| !is_held_out(example)), budget)?;
        Some(Self { held_out, kept, tree })
    }
}

pub(super) struct SideRun<'a> {
    pub holdout: &'a Holdout,
    pub search: Search,
    pub task: Task<'a>,
}

impl<'a> SideRun<'a> {
    pub fn new(holdout: &'a Holdout, hint: Option<&'a Machine>, settings: &Settings) -> Result<Self, LearnError> {
        let task = search::task(&holdout.tree, hint, settings);
        Ok(Self { holdout, search: Search::new(&task)?, task })
    }

    /// Searches first, for as long as that pays well.
    pub fn lead(
        &mut self,
        (settings, learners): (&Settings, &Learners),
        budget: &Budget,
        mut on_round: impl FnMut(&Search),
    ) -> Result<(), LearnError> {
        warm_up(&mut self.search, &self.holdout.kept, &self.task, (settings, learners), &budget.share(LEADING_TIME))?;
        let (leading, fruitless) = (budget.share(LEADING_TIME), budget.share(FRUITLESS_TIME));
        loop {
            on_round(&self.search);
            let schedule = &self.search.schedule;
            let budget = if self.search.situation(learners.method).explains_much() { &leading } else { &fruitless };
            let is_idle = schedule.idle_work() > allowance(schedule.work_at_last_gain());
            if is_idle || schedule.is_confirmed() || !self.advance(learners, budget)? {
                return Ok(());
            }
        }
    }

    /// Searches until its machine is as good as that of `main`, with up to twice the work that `main` needed.
    pub fn catch_up(&mut self, main: &Search, learners: &Learners, budget: &Budget) -> Result<(), LearnError> {
        if main.leading_rival().is_some() && self.search.leading_rival().is_some() {
            return Ok(());
        }
        let (goal, needed) = (self.bits_of(main), main.schedule.work_at_last_gain());
        while self.search.best().score.bits() > goal + NOTICEABLE_BITS
            && self.search.schedule.work() < allowance(needed)
            && self.advance(learners, budget)?
        {}
        Ok(())
    }

    /// Whether the machine of `main` explains the strings that both have seen far better.
    pub fn is_far_behind(&self, main: &Search) -> bool {
        self.search.best().score.bits() > FAR_BEHIND * self.bits_of(main) + NOTICEABLE_BITS
    }

    fn bits_of(&self, main: &Search) -> f64 {
        self.task.scorer.score(&main.best().machine).bits()
    }

    fn advance(&mut self, learners: &Learners, budget: &Budget) -> Result<bool, LearnError> {
        let _span = tracing::info_span!("side run").entered();
        let is_over = budget.is_spent() || self.search.has_stopped_paying(learners.method);
        Ok(!is_over && self.search.advance(learners, &self.task, budget)?)
    }
}

fn allowance(needed: u64) -> u64 {
    LEAST_WORK.max(needed.saturating_mul(2))
}
