//! Beam search over red-blue decisions.
//!
//! At each step, every hypothesis decides its heaviest blue node in all plausible ways, and the likeliest results go
//! on. Hypotheses stay in the order of their decisions, so neighbours share most of them, and a thread gets from one to
//! the next by undoing and redoing a few. A step takes time in proportion to the width.

use std::sync::atomic::{AtomicUsize, Ordering};

use base::{Budget, Meter, Spent};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::fold::{Decision, HOPELESS_NATS};
use super::folding::{Blue, Folding};
use super::prior::{Novelty, Prior};
use super::screen::Screen;
use crate::target_prior::{Precedents, Sketch};

/// All threads' copies of the tree together hold at most this many nodes, unless one alone is larger.
const NODES_IN_ALL_COPIES: usize = 16_000_000;
/// How many nats a hypothesis may trail the best one. A wider beam allows more.
const LEAST_GAP: f64 = 12.0;
/// By how many nats the screen's estimate is doubted in a greedy pass. A wider beam can afford to miss a merge.
const SLACK: f64 = 64.0;
/// All hypotheses together hold at most this many decisions.
const DECISIONS_IN_BEAM: usize = 1 << 24;
/// Hypotheses differ in cost, so threads take them a run at a time.
const SHARES_PER_THREAD: usize = 12;

/// One search.
pub struct Beam<'a, E> {
    pub evidence: &'a E,
    pub width: usize,
    pub max_states: usize,
    /// About the largest machine that the sample could pin down.
    pub learnable: f64,
    /// Once the best hypothesis costs this many nats to describe, it explains nothing. The beam then narrows to it,
    /// and it gains no more states unless it `must_fit`.
    pub allowance: f64,
    pub must_fit: bool,
    /// On the right path, evidence soon outgrows cost. Once the best score has fallen this far, the beam narrows too.
    pub deepest_dip: f64,
    /// The arcs that were given before the search.
    pub given_arcs: usize,
    /// Varies the order of blue nodes of about equal weight. Zero leaves it alone.
    pub shuffle: u32,
}

#[derive(Clone, Default)]
struct Hypothesis {
    path: Vec<Decision>,
    standing: Standing,
}

#[derive(Clone, Copy, Default)]
struct Standing {
    evidence: f64,
    prior: Prior,
    states: usize,
    score: f64,
}

/// A hypothesis of the next step. Without a decision, its parent has no blue node left.
struct Child {
    parent: usize,
    decision: Option<Decision>,
    standing: Standing,
}

/// What holds for all hypotheses of one step.
struct Step {
    novelty: FxHashMap<usize, Novelty>,
    max_states: usize,
    /// A child that scores less cannot enter the beam.
    bar: f64,
    /// How far a child may trail the best one.
    gap: f64,
    /// How far an estimate may fall short of the bar, and the merge still be weighed in full.
    slack: f64,
}

/// Aligned so that no two threads write to one cache line.
#[repr(align(128))]
struct Worker<F> {
    fold: F,
    screen: Screen,
    precedents: Precedents,
    children: Vec<Child>,
    /// In nanoseconds, roughly. Moving between hypotheses depends on the thread count, so it is not counted as such.
    work: u64,
}

impl<E: Folding> Beam<'_, E> {
    /// The likeliest machine, and the work done. A spent budget leaves arcs missing.
    pub fn search(&self, fold: E::Fold, budget: &Budget) -> (E::Outcome, u64) {
        let copies = rayon::current_num_threads().min(self.width / 8).min(NODES_IN_ALL_COPIES / E::size(&fold)).max(1);
        let standing = Standing { states: fold.shape().0, ..Standing::default() };
        let mut workers = vec![Worker::new(fold)];
        while workers.len() < copies && !budget.is_spent() {
            workers.push(Worker::new(workers[0].fold.clone()));
        }
        let mut beam = vec![Hypothesis { path: Vec::new(), standing }];
        let (mut finished, mut peak, mut has_strayed) = (None::<Hypothesis>, 0.0_f64, false);
        while let Some(best) = beam.iter().max_by(|a, b| a.standing.score.total_cmp(&b.standing.score)) {
            // A promotion is cheap at first, but its arcs will have to be named too.
            let states = best.standing.states as f64;
            let is_overdue = (-best.standing.prior.nats()).max(states * states.ln()) > self.allowance;
            peak = peak.max(best.standing.score);
            has_strayed |= best.standing.score < peak - self.deepest_dip;
            let width = if is_overdue || has_strayed {
                1
            } else {
                self.width.min(DECISIONS_IN_BEAM / (beam[0].path.len() + 1)).max(1)
            };
            let step = self.step(&beam, finished.as_ref(), width, is_overdue);
            let (share, taken) = (beam.len().div_ceil(SHARES_PER_THREAD * copies).max(8), AtomicUsize::new(0));
            let busy = beam.len().div_ceil(share).min(workers.len());
            let expanded = workers[..busy].par_iter_mut().try_for_each(|worker| {
                let firsts = std::iter::repeat_with(|| taken.fetch_add(share, Ordering::Relaxed));
                let parents = firsts.flat_map(|first| first..first + share);
                let meter = &mut budget.meter();
                parents.take_while(|&parent| parent < beam.len()).try_for_each(|parent| {
                    budget.check()?;
                    worker.expand(self, &step, parent, &beam[parent], meter)
                })
            });
            if expanded.is_err() {
                finished.get_or_insert_with(|| best.clone());
                break;
            }
            let children = workers.iter_mut().flat_map(|worker| worker.children.drain(..)).collect();
            beam = select(&beam, children, width, step.gap, &mut finished);
        }
        let work = workers.iter().map(|worker| worker.work).sum::<u64>() / 1000;
        let path = finished.unwrap_or_default().path;
        (self.evidence.outcome(&mut workers[0].fold, &path, &mut budget.closing_meter()), work)
    }

    fn step(&self, beam: &[Hypothesis], finished: Option<&Hypothesis>, width: usize, is_overdue: bool) -> Step {
        let max_states = if is_overdue && !self.must_fit { 0 } else { self.max_states };
        let mut novelty = FxHashMap::default();
        // Promotions need no labels to score, so they show in advance how good a child must be.
        let mut promotions = Vec::new();
        for Hypothesis { path, standing } in beam {
            let odds = || Novelty::after(self.given_arcs + path.len(), standing.states, self.learnable);
            let odds = *novelty.entry(standing.states).or_insert_with(odds);
            promotions.extend((standing.states < max_states).then(|| self.promoted(standing, odds).score));
        }
        let gap = LEAST_GAP + 2.0 * (width as f64).ln();
        let leader = promotions.iter().copied().chain(finished.map(|done| done.standing.score - gap));
        let mut bar = leader.fold(f64::NEG_INFINITY, f64::max) - gap;
        if promotions.len() >= width {
            bar = bar.max(*promotions.select_nth_unstable_by(width - 1, |a, b| b.total_cmp(a)).1);
        }
        Step { novelty, max_states, bar, gap, slack: SLACK / width as f64 }
    }

    fn standing(&self, evidence: f64, prior: Prior, states: usize) -> Standing {
        Standing { evidence, prior, states, score: evidence + prior.nats() }
    }

    fn promoted(&self, from: &Standing, novelty: Novelty) -> Standing {
        self.standing(from.evidence, from.prior.promoted(novelty), from.states + 1)
    }
}

/// The next beam. The best hypothesis that is complete moves to `finished`.
fn select(
    beam: &[Hypothesis],
    mut children: Vec<Child>,
    width: usize,
    gap: f64,
    finished: &mut Option<Hypothesis>,
) -> Vec<Hypothesis> {
    let place = |child: &Child| (child.parent, child.decision.map(|decision| decision.target));
    let rank = |a: &Child, b: &Child| b.standing.score.total_cmp(&a.standing.score).then(place(a).cmp(&place(b)));
    if let Some(complete) = children.extract_if(.., |child| child.decision.is_none()).min_by(rank)
        && finished.as_ref().is_none_or(|done| done.standing.score < complete.standing.score)
    {
        *finished = Some(beam[complete.parent].clone());
    }
    let scores = children.iter().map(|child| child.standing.score);
    let best = scores.chain(finished.as_ref().map(|done| done.standing.score)).fold(f64::NEG_INFINITY, f64::max);
    children.retain(|child| child.standing.score >= best - gap);
    if children.len() > width {
        children.select_nth_unstable_by(width, rank);
        children.truncate(width);
    }
    children.sort_unstable_by_key(place);
    let grown = |child: Child| Hypothesis {
        path: [&beam[child.parent].path, child.decision.as_slice()].concat(),
        standing: child.standing,
    };
    children.into_iter().map(grown).collect()
}

impl<F: Sketch> Worker<F> {
    fn new(fold: F) -> Self {
        Self { fold, screen: Screen::default(), precedents: Precedents::default(), children: Vec::new(), work: 0 }
    }

    fn expand<E: Folding<Fold = F>>(
        &mut self,
        beam: &Beam<E>,
        step: &Step,
        parent: usize,
        hypothesis: &Hypothesis,
        meter: &mut Meter,
    ) -> Result<(), Spent> {
        let (from, novelty) = (&hypothesis.standing, step.novelty[&hypothesis.standing.states]);
        beam.evidence.go_to(&mut self.fold, &hypothesis.path, meter)?;
        let urgency =
            |blue: &Blue| u64::from(blue.weight) * u64::from(1024 + (blue.node.wrapping_mul(beam.shuffle) >> 24));
        let Some(blue @ Blue { arc, .. }) = E::blues(&self.fold).min_by_key(|blue| std::cmp::Reverse(urgency(blue)))
        else {
            self.children.push(Child { parent, decision: None, standing: *from });
            return Ok(());
        };
        let child = |target: usize, standing| Child {
            parent,
            decision: Some(Decision { arc, target: target as u32 }),
            standing,
        };
        let first_child = self.children.len();
        let may_promote = beam.evidence.may_promote(&self.fold, blue);
        // The bar is set by promotions, so it does not hold where there is none to be had.
        let bar = if may_promote { step.bar } else { f64::NEG_INFINITY };
        if from.states < step.max_states && may_promote {
            self.children.push(child(from.states, beam.promoted(from, novelty)));
        }
        let steps = beam.evidence.screen(&mut self.screen, &mut self.fold, blue, meter)?;
        let (source, symbol) = (arc as usize / self.fold.shape().1, arc as usize % self.fold.shape().1);
        self.precedents.gather(&self.fold, source, symbol, from.states);
        let (randomness, mut joins) = (from.prior.randomness(), 0);
        let mut merged = |target: usize, forced: bool| -> Result<Option<Child>, Spent> {
            let chances = self.precedents.chances(target);
            if !forced && self.screen.is_whole {
                let hope = from.score + f64::from(self.screen.gains[target]) + step.slack;
                if hope + from.prior.merge_probability(randomness, novelty, &chances).ln() < bar {
                    return Ok(None);
                }
            }
            let merge = Decision { arc, target: target as u32 };
            let Some(gain) = beam.evidence.weigh(&mut self.fold, merge, forced, &mut joins, meter)? else {
                return Ok(None);
            };
            let prior = from.prior.merged(novelty, &chances);
            Ok(Some(child(target, beam.standing(from.evidence + f64::from(gain), prior, from.states))))
        };
        let gains = &self.screen.gains;
        for target in (0..from.states).filter(|&target| gains[target] > HOPELESS_NATS) {
            if let Some(child) = merged(target, false)?.filter(|child| child.standing.score >= bar) {
                self.children.push(child);
            }
        }
        if self.children.len() == first_child
            && let Some(least_bad) = (0..from.states).min_by(|&a, &b| gains[b].total_cmp(&gains[a]))
        {
            self.children.extend(merged(least_bad, true)?);
        }
        self.work += 2 * steps as u64 + 40 * joins + 8 * (hypothesis.path.len() + from.states) as u64 + 500;
        Ok(())
    }
}
