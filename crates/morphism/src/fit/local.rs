//! Greedy construction, then iterated local search. A move changes one image, and rescores only that window's pairs.
//!
//! At a local optimum, a kick forces one wrong pair right. The search descends again, and goes back if that is worse.
//!
//! The scheme is that of Lourenço, Martin and Stützle (2003). A move costs one loss for each pair that has the window.

use std::collections::VecDeque;

use base::{Budget, Meter, SeededRng, Spent, Symbol, seeded};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashMap;

use super::counts;
use crate::class::{Held, Image};
use crate::loss::{self, Loss};
use crate::problem::Problem;

/// The images tried for a window from each source: the alignments, and the pairs that one change would mend.
const CANDIDATES: usize = 4;
/// Kicks in a row that may fail, and as many again for each window.
const PATIENCE: usize = 100;

#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// Kicks end after about this many symbols have been compared.
    pub work: usize,
    /// A loss at which to stop.
    pub enough: u64,
    pub seed: u64,
}

impl Effort {
    /// One descent.
    pub const GUESS: Self = Self { work: 0, enough: 0, seed: 0 };
}

pub(crate) struct Solution<I = Image> {
    pub images: Vec<I>,
    pub loss: u64,
    /// For each window, how often alignments give it other images than its commonest.
    pub doubts: Vec<f64>,
}

/// Fails only if the budget is spent before the first morphism is scored.
pub(crate) fn search(problem: &Problem, loss: &dyn Loss, effort: Effort, budget: &Budget) -> Result<Solution, Spent> {
    climb(problem, loss, &counts::estimate(problem, budget), effort, budget)
}

/// The same from `ranked`, which gives each window its likely images with their counts, the commonest first.
pub(crate) fn climb<'p, I: Held<'p>>(
    problem: &'p Problem,
    loss: &dyn Loss,
    ranked: &[Vec<(I, f64)>],
    effort: Effort,
    budget: &Budget,
) -> Result<Solution<I>, Spent> {
    let mut climb = Climb::new(problem, loss, ranked, budget)?;
    (0..problem.windows()).for_each(|window| climb.enqueue(window));
    let mut outcome = climb.descend();

    let (rng, mut failures, last_work) = (&mut seeded(effort.seed, &[]), 0, climb.work + effort.work);
    while outcome.is_ok()
        && climb.total > effort.enough
        && climb.work < last_work
        && failures < PATIENCE * (1 + problem.windows())
    {
        let before = climb.total;
        outcome = budget.check().and_then(|()| climb.try_kick(rng));
        failures = if climb.total < before { 0 } else { failures + 1 };
    }
    let doubts = ranked.iter().map(|images| images.iter().skip(1).map(|(_, count)| count).sum()).collect();
    Ok(Solution { images: climb.images, loss: climb.total, doubts })
}

/// Once a method has failed with [`Spent`], only `images` and `total` still agree.
struct Climb<'p, 'a, I> {
    problem: &'p Problem,
    loss: &'a dyn Loss,
    ranked: &'a [Vec<(I, f64)>],
    images: Vec<I>,
    losses: Vec<u32>,
    total: u64,
    /// The windows that may have a better image.
    queue: VecDeque<usize>,
    is_queued: Vec<bool>,
    /// The windows changed since the last kick, with their former images.
    log: Vec<(usize, I)>,
    predicted: Vec<Symbol>,
    work: usize,
    meter: Meter<'a>,
}

impl<'p, 'a, I: Held<'p>> Climb<'p, 'a, I> {
    /// Starts with each window's commonest image.
    fn new(
        problem: &'p Problem,
        loss: &'a dyn Loss,
        ranked: &'a [Vec<(I, f64)>],
        budget: &'a Budget,
    ) -> Result<Self, Spent> {
        const FIRST_SYMBOL: &[Symbol] = &[Symbol::new(0)];
        let any = I::hold(&FIRST_SYMBOL[..*problem.lengths.start()]);
        let mut climb = Self {
            problem,
            loss,
            ranked,
            images: ranked.iter().map(|images| images.first().map_or(any, |&(image, _)| image)).collect(),
            losses: Vec::new(),
            total: 0,
            queue: VecDeque::new(),
            is_queued: vec![false; problem.windows()],
            log: Vec::new(),
            predicted: Vec::new(),
            work: 0,
            meter: budget.closing_meter(),
        };
        climb.losses = problem.pairs().map(|pair| climb.loss_of(pair)).collect::<Result<_, _>>()?;
        climb.total = climb.losses.iter().zip(&problem.weights).map(|(&loss, weight)| u64::from(loss) * weight).sum();
        climb.meter = budget.meter();
        Ok(climb)
    }

    fn loss_of(&mut self, pair: usize) -> Result<u32, Spent> {
        let problem = self.problem;
        self.meter.count(problem.steps(pair))?;
        if self.loss.is_zero_one() {
            self.work += problem.steps(pair);
            return Ok(u32::from(!problem.holds(pair, |window| self.images[window])));
        }
        self.work += 16 + problem.edit_cells(pair) / 2;
        let predicted = problem.predict(pair, &self.images, &mut self.predicted);
        loss::metered(self.loss, predicted, &problem.outputs[pair], &mut self.meter)
    }

    fn enqueue(&mut self, window: usize) {
        if !std::mem::replace(&mut self.is_queued[window], true) {
            self.queue.push_back(window);
        }
    }

    fn descend(&mut self) -> Result<(), Spent> {
        while let Some(window) = self.queue.pop_front() {
            if let Some(image) = self.better_image(window)? {
                self.set(window, image)?;
            }
            self.is_queued[window] = false;
        }
        Ok(())
    }

    fn set(&mut self, window: usize, image: I) -> Result<(), Spent> {
        let (problem, mut total) = (self.problem, self.total);
        let former = std::mem::replace(&mut self.images[window], image);
        for pair in problem.pairs_with(window) {
            let new = self.loss_of(pair).inspect_err(|_| self.images[window] = former)?;
            let (old, weight) = (std::mem::replace(&mut self.losses[pair], new), problem.weights[pair]);
            total = total + weight * u64::from(new) - weight * u64::from(old);
            if old + new > 0 {
                problem.windows_of(pair).for_each(|neighbour| self.enqueue(neighbour));
            }
        }
        self.total = total;
        self.log.push((window, former));
        Ok(())
    }

    /// Kicks and descends, and goes back if that is worse.
    fn try_kick(&mut self, rng: &mut SeededRng) -> Result<(), Spent> {
        let before = self.total;
        self.log.clear();
        let outcome = self.kick(rng).and_then(|()| self.descend());
        let outcome = outcome.and_then(|()| if self.total > before { self.go_back() } else { Ok(()) });
        if outcome.is_err() && self.total > before {
            self.log.iter().rev().for_each(|&(window, image)| self.images[window] = image);
            self.total = before;
        }
        outcome
    }

    fn go_back(&mut self) -> Result<(), Spent> {
        for entry in (0..self.log.len()).rev() {
            let (window, image) = self.log[entry];
            self.set(window, image)?;
        }
        self.queue.drain(..).for_each(|window| self.is_queued[window] = false);
        Ok(())
    }

    fn better_image(&mut self, window: usize) -> Result<Option<I>, Spent> {
        let (problem, current) = (self.problem, self.images[window]);
        let (mut votes, mut right, mut least) = (FxHashMap::<I, u64>::default(), 0, 0);
        for pair in problem.pairs_with(window) {
            let weight = problem.weights[pair];
            self.meter.count(problem.steps(pair))?;
            self.work += problem.steps(pair);
            least += weight * u64::from(self.losses[pair]);
            if self.losses[pair] == 0 {
                right += weight;
            } else if let Some(image) = self.repair(pair, window) {
                *votes.entry(image).or_default() += weight;
            }
        }
        let mut votes: Vec<(I, u64)> = votes.into_iter().collect();
        votes.sort_unstable_by_key(|&(image, weight)| (std::cmp::Reverse(weight), image));
        // A pair holds with at most one image of the window, so under this loss the votes are the whole answer.
        if self.loss.is_zero_one() || least == 0 {
            return Ok(votes.first().filter(|&&(_, mended)| mended > right).map(|&(image, _)| image));
        }
        let mending = votes.iter().map(|&(image, _)| image).take(CANDIDATES);
        let aligned = self.ranked[window].iter().map(|&(image, _)| image).take(CANDIDATES);
        let mut candidates: Vec<I> = mending.chain(aligned).collect();
        candidates.extend(problem.class.deletes().then_some(I::hold(&[])));
        candidates.sort_unstable();
        candidates.dedup();
        let mut best = None;
        for image in candidates.into_iter().filter(|&image| image != current) {
            self.images[window] = image;
            let sum = self.loss_below(window, least);
            self.images[window] = current;
            if let Some(sum) = sum? {
                (best, least) = (Some(image), sum);
            }
        }
        Ok(best)
    }

    /// The loss of the pairs of `window`, if it is below `limit`.
    fn loss_below(&mut self, window: usize, limit: u64) -> Result<Option<u64>, Spent> {
        let (problem, mut sum) = (self.problem, 0);
        for pair in problem.pairs_with(window) {
            sum += problem.weights[pair] * u64::from(self.loss_of(pair)?);
            if sum >= limit {
                return Ok(None);
            }
        }
        Ok(Some(sum))
    }

    /// The image of `window` that makes `pair` hold, if there is one. The lengths leave only one to try.
    fn repair(&self, pair: usize, window: usize) -> Option<I> {
        let (problem, output) = (self.problem, &self.problem.outputs[pair]);
        let (mut occurrences, mut others, mut before) = (0, 0, 0);
        for own in problem.windows_of(pair) {
            if own == window {
                before = if occurrences == 0 { others } else { before };
                occurrences += 1;
            } else {
                others += self.images[own].len();
            }
        }
        let length = output.len().checked_sub(others)? / occurrences;
        let image = problem.lengths.contains(&length).then(|| I::hold(&output[before..before + length]))?;
        problem.holds(pair, |own| if own == window { image } else { self.images[own] }).then_some(image)
    }

    /// Gives the windows of one wrong pair the images of a random alignment, which keeps what it can of theirs.
    fn kick(&mut self, rng: &mut SeededRng) -> Result<(), Spent> {
        let (problem, first) = (self.problem, rng.random_range(0..self.losses.len()));
        let Some(pair) = (first..self.losses.len()).chain(0..first).find(|&pair| self.losses[pair] > 0) else {
            return Ok(());
        };
        let (output, mut changes) = (&problem.outputs[pair], Vec::new());
        self.work += 50 + pair.abs_diff(first) / 8;
        if let Some(band) = problem.band(pair) {
            let mut place = 0;
            for (step, window) in problem.windows_of(pair).enumerate() {
                let lengths = problem.lengths.clone().filter(|length| band.row(step + 1).contains(&(place + length)));
                let images: Vec<I> = lengths.map(|length| I::hold(&output[place..place + length])).collect();
                let kept = images.iter().find(|&&image| image == self.images[window] && rng.random_bool(0.8));
                let Some(&image) = kept.or_else(|| images.choose(rng)) else { break };
                changes.push((window, image));
                place += image.len();
            }
        } else if let Some(&window) = problem.inputs[pair].choose(rng) {
            let (length, start) = (rng.random_range(problem.lengths.clone()), rng.random_range(0..=output.len()));
            changes.extend(output.get(start..start + length).map(|image| (window as usize, I::hold(image))));
        }
        changes.sort_by_key(|&(window, _)| window);
        changes.dedup_by_key(|&mut (window, _)| window);
        changes.retain(|&(window, image)| self.images[window] != image);
        // The kicked windows go last, or the descent would just undo the kick.
        changes.iter().for_each(|&(window, _)| self.is_queued[window] = true);
        changes.iter().try_for_each(|&(window, image)| self.set(window, image))?;
        self.queue.extend(changes.iter().map(|&(window, _)| window));
        Ok(())
    }
}
