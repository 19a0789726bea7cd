//! Depth-first search for a morphism whose wrong pairs weigh less than a cutoff.
//!
//! Each window has a list of candidates. A candidate is dropped when the pairs that cannot use it, with those that are
//! lost already, weigh as much as the cutoff. At a cutoff of 1 that is arc consistency, and the equations apply too.
//! The window to branch on is chosen by dom/wdeg (Boussemart, Hemery, Lecoutre and Sais, 2004).
//!
//! The worst case is exponential in the number of windows.

use std::collections::VecDeque;

use base::{Budget, LimitError, Meter, Spent, Symbol};

use super::alignments::{Alignments, Candidates, Prospect};
use super::{Equations, Images};
use crate::fit::local::Solution;
use crate::limits;
use crate::loss::{self, Loss};
use crate::problem::Problem;

/// Larger equations are used only at the start, since each node would have to copy them.
const SMALL_EQUATIONS: usize = 20_000;

/// Why a search gave no answer.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Stop {
    #[error("its steps are used up")]
    Tired,
    #[error(transparent)]
    Spent(#[from] Spent),
    #[error(transparent)]
    Limit(#[from] LimitError),
}

enum Change<'a> {
    Narrowed(usize, Candidates<'a>),
    Lost(usize),
}

pub(crate) struct Search<'a, 'b> {
    problem: &'a Problem,
    equations: Option<Equations>,
    cutoff: u64,
    candidates: Vec<Candidates<'a>>,
    is_lost: Vec<bool>,
    lost_weight: u64,
    trail: Vec<Change<'a>>,
    /// The pairs whose windows have been narrowed since they were last followed.
    queue: VecDeque<usize>,
    is_queued: Vec<bool>,
    /// For each window, the weight of its pairs in the last revision, and of those that can use each candidate.
    tallies: Vec<(u64, Vec<u64>)>,
    /// For each window, its pairs and the dead ends that they have caused.
    blame: Vec<usize>,
    /// The least weight of wrong pairs with an image that was passed over because it suits no pair. Under the zero-one
    /// loss any other image is as good, but under another loss it may be the best.
    passed_over: u64,
    mean_length: f64,
    alignments: Alignments,
    effort: usize,
    meter: Meter<'b>,
}

impl<'a, 'b> Search<'a, 'b> {
    /// A search for morphisms that give every pair.
    pub fn exact(problem: &'a Problem, equations: Equations, effort: usize, budget: &'b Budget) -> Result<Self, Stop> {
        Self::new(problem, Some(equations), 1, effort, budget)
    }

    /// A search for morphisms with a loss below `cutoff`.
    pub fn tolerant(problem: &'a Problem, cutoff: u64, effort: usize, budget: &'b Budget) -> Result<Self, Stop> {
        Self::new(problem, None, cutoff, effort, budget)
    }

    fn new(
        problem: &'a Problem,
        equations: Option<Equations>,
        cutoff: u64,
        effort: usize,
        budget: &'b Budget,
    ) -> Result<Self, Stop> {
        let mut meter = budget.meter();
        let mut search = Self {
            problem,
            equations: None,
            cutoff,
            candidates: Vec::new(),
            is_lost: vec![false; problem.pairs().len()],
            lost_weight: 0,
            trail: Vec::new(),
            queue: problem.easiest_first(&mut meter)?.into(),
            is_queued: vec![true; problem.pairs().len()],
            tallies: vec![Default::default(); problem.windows()],
            blame: (0..problem.windows()).map(|window| problem.touching[window].len()).collect(),
            passed_over: u64::MAX,
            mean_length: problem.mean_length(),
            alignments: Alignments::default(),
            effort,
            meter,
        };
        let mut listed = 0;
        for window in 0..problem.windows() {
            let images = search.list(window, equations.as_ref().and_then(|all| all.length(window)), listed)?;
            listed += images.len();
            search.candidates.push(Candidates::new(images));
        }
        search.equations = equations.filter(|equations| equations.size() <= SMALL_EQUATIONS);
        Ok(search)
    }

    /// The parts of a window's shortest outputs. Of pairs that weigh as much as the cutoff, one must hold.
    fn list(&mut self, window: usize, length: Option<usize>, listed: usize) -> Result<Images<'a>, Stop> {
        let problem = self.problem;
        let (shortest, longest) = length.map_or(problem.lengths.clone().into_inner(), |length| (length, length));
        let mut pairs: Vec<usize> = problem.pairs_with(window).collect();
        let count = pairs.len().min(usize::try_from(self.cutoff).unwrap_or(usize::MAX));
        self.spend(pairs.len())?;
        pairs.select_nth_unstable_by_key(count - 1, |&pair| (problem.outputs[pair].len(), pair));
        let mut images: Images = Vec::from_iter((shortest == 0).then_some(&[][..]));
        for &pair in &pairs[..count] {
            let output = &problem.outputs[pair];
            let room = output.len() / problem.windows_of(pair).filter(|&own| own == window).count();
            for length in shortest.max(1)..=longest.min(room) {
                limits::CANDIDATES.check(listed + images.len() + output.len())?;
                self.spend((8 + length / 16) * (1 + output.len() - length))?;
                images.extend(output.windows(length));
            }
        }
        self.meter.sort_by_key(&mut images, &|&image| image)?;
        images.dedup();
        self.passed_over = self.passed_over.min(problem.pairs_with(window).map(|pair| problem.weights[pair]).sum());
        Ok(images)
    }

    fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        self.effort = self.effort.saturating_sub(steps);
        self.meter.count(steps)?;
        if self.effort == 0 { Err(Stop::Tired) } else { Ok(()) }
    }

    pub fn effort_left(&self) -> usize {
        self.effort
    }

    /// A morphism below the cutoff, if there is one. The candidates are left as they were.
    pub fn solve(&mut self) -> Result<Option<Images<'a>>, Stop> {
        let mut found = None;
        self.explore(|search| {
            found = Some(search.images());
            Ok(true)
        })?;
        Ok(found)
    }

    /// Drops the candidates that no morphism below the cutoff has, as far as that shows with no search.
    pub fn narrow_all(&mut self) -> Result<(), Stop> {
        self.propagate().map(drop)
    }

    /// Whether a window has one candidate left.
    pub fn is_settled(&self, window: usize) -> bool {
        self.candidates[window].images.len() == 1
    }

    /// A morphism below the cutoff that gives `window` another image than `image`, if there is one.
    pub fn solve_without(&mut self, window: usize, image: &[Symbol]) -> Result<Option<Images<'a>>, Stop> {
        let mark = self.trail.len();
        let found = if self.keep(window, |_, own| own != image) { self.solve() } else { Ok(None) };
        self.undo(mark);
        found
    }

    /// Puts each better morphism in `best`, and returns the proved lower bound. It ends early at a loss of `enough`.
    pub fn minimise(&mut self, loss: &dyn Loss, enough: u64, best: &mut Solution<&'a [Symbol]>) -> Result<u64, Stop> {
        let (problem, mut predicted) = (self.problem, Vec::new());
        let ended_early = self.explore(|search| {
            let (images, mut total) = (search.images(), 0);
            search.spend(problem.pairs().len())?;
            for pair in problem.pairs().filter(|&pair| search.is_lost[pair]) {
                let predicted = problem.predict(pair, &images, &mut predicted);
                let own = loss::metered(loss, predicted, &problem.outputs[pair], &mut search.meter)?;
                total += problem.weights[pair] * u64::from(own);
            }
            if total < search.cutoff {
                (search.cutoff, best.loss, best.images) = (total, total, images);
            }
            Ok(total <= enough)
        })?;
        Ok(match ended_early {
            true => 0,
            false if loss.is_zero_one() => self.cutoff,
            false => self.cutoff.min(self.passed_over),
        })
    }

    fn images(&self) -> Images<'a> {
        self.candidates.iter().map(|candidates| candidates.images[0]).collect()
    }

    /// Calls `is_enough` at each morphism below the cutoff, and says whether that ended the search.
    fn explore(&mut self, mut is_enough: impl FnMut(&mut Self) -> Result<bool, Stop>) -> Result<bool, Stop> {
        let (start, mut choices) = (self.trail.len(), Vec::new());
        let ended_early = loop {
            if self.propagate()? {
                self.spend(self.candidates.len() / 4)?;
                if let Some((window, image)) = self.choose() {
                    choices.push((self.trail.len(), window, image));
                    self.keep(window, |_, own| own == image);
                    continue;
                }
                if is_enough(self)? {
                    break true;
                }
            }
            let Some((mark, window, image)) = choices.pop() else { break false };
            self.undo(mark);
            self.keep(window, |_, own| own != image);
        };
        self.undo(start);
        Ok(ended_early)
    }

    /// The most constrained open window, with the image that the most pairs can use, and that is of the usual length.
    fn choose(&self) -> Option<(usize, &'a [Symbol])> {
        let size = |window: usize| self.candidates[window].images.len();
        let open = (0..self.candidates.len()).filter(|&window| size(window) > 1);
        let window = open.min_by(|&a, &b| (size(a) * self.blame[b]).cmp(&(size(b) * self.blame[a])))?;
        let (images, (_, users)) = (&self.candidates[window].images, &self.tallies[window]);
        let rank = |&index: &usize| {
            let users = if self.slack() > 1 { users.get(index).copied() } else { None };
            (std::cmp::Reverse(users), (images[index].len() as f64 - self.mean_length).abs().to_bits())
        };
        Some((window, images[(0..images.len()).min_by_key(rank)?]))
    }

    /// The weight of further wrong pairs that would reach the cutoff.
    fn slack(&self) -> u64 {
        self.cutoff.saturating_sub(self.lost_weight)
    }

    /// Keeps the candidates that pass, by their number and image. If none does, it keeps all and says so.
    fn keep(&mut self, window: usize, passes: impl Fn(usize, &[Symbol]) -> bool) -> bool {
        let images = &self.candidates[window].images;
        let kept = || images.iter().enumerate().filter(|&(index, image)| passes(index, image)).map(|(_, &image)| image);
        let count = kept().count();
        if (1..images.len()).contains(&count) {
            let narrowed = Candidates::new(kept().collect());
            self.trail.push(Change::Narrowed(window, std::mem::replace(&mut self.candidates[window], narrowed)));
            let pairs = self.problem.pairs_with(window);
            self.queue.extend(pairs.filter(|&pair| !std::mem::replace(&mut self.is_queued[pair], true)));
        }
        count > 0
    }

    fn undo(&mut self, mark: usize) {
        self.queue.drain(..).for_each(|pair| self.is_queued[pair] = false);
        for change in self.trail.drain(mark..).rev() {
            match change {
                Change::Narrowed(window, former) => self.candidates[window] = former,
                Change::Lost(pair) => {
                    self.is_lost[pair] = false;
                    self.lost_weight -= self.problem.weights[pair];
                }
            }
        }
    }

    /// Narrows the windows until nothing changes, and says whether a loss below the cutoff is still possible.
    fn propagate(&mut self) -> Result<bool, Stop> {
        while let Some(pair) = self.queue.pop_front() {
            self.is_queued[pair] = false;
            let is_possible = if self.slack() > 1 {
                // One pair alone can rule nothing out.
                self.queue.drain(..).for_each(|pair| self.is_queued[pair] = false);
                self.revise(self.problem.pairs())?
            } else {
                self.revise(pair..pair + 1)?
            };
            if !is_possible || (self.queue.is_empty() && !self.apply_equations()?) {
                return Ok(false);
            }
        }
        Ok(self.slack() > 0)
    }

    /// Drops the candidates that too many of `pairs` cannot use. False at a dead end.
    fn revise(&mut self, pairs: std::ops::Range<usize>) -> Result<bool, Stop> {
        let (problem, mut seen) = (self.problem, Vec::new());
        let outcome = self.tally(pairs.clone(), &mut seen);
        let mut is_possible = matches!(outcome, Ok(true));
        for &window in &seen {
            let ((weight, mut users), slack) = (std::mem::take(&mut self.tallies[window]), self.slack());
            if is_possible {
                let mut least = (weight + 1).saturating_sub(slack);
                if least == 0 && pairs == problem.pairs() && users.iter().any(|&users| users > 0) {
                    (least, self.passed_over) = (1, self.passed_over.min(self.lost_weight + weight));
                }
                is_possible = self.keep(window, |index, _| users[index] >= least);
                self.blame[window] += usize::from(!is_possible);
                users.retain(|&users| users >= least);
            }
            self.tallies[window].1 = users;
        }
        outcome.map(|_| is_possible)
    }

    /// Counts the users of each candidate of the windows `seen` in `pairs`. False if too many pairs are lost.
    fn tally(&mut self, pairs: std::ops::Range<usize>, seen: &mut Vec<usize>) -> Result<bool, Stop> {
        let problem = self.problem;
        let mut counted_whole = 0;
        for pair in pairs {
            if self.is_lost[pair] {
                continue;
            }
            let (input, weight) = (&problem.inputs[pair], problem.weights[pair]);
            let is_settled = problem.windows_of(pair).all(|window| self.is_settled(window));
            let prospect = match is_settled {
                true if problem.holds(pair, |window| self.candidates[window].images[0]) => Prospect::Aligned,
                true => Prospect::Lost,
                false => self.alignments.follow(input, &problem.outputs[pair], &self.candidates),
            };
            self.spend(if is_settled { problem.steps(pair) } else { self.alignments.work + counted_whole })?;
            counted_whole = 0;
            if prospect == Prospect::Lost {
                self.trail.push(Change::Lost(pair));
                (self.is_lost[pair], self.lost_weight) = (true, self.lost_weight + weight);
                if self.slack() == 0 {
                    problem.windows_of(pair).for_each(|window| self.blame[window] += 1);
                    return Ok(false);
                }
            } else if !is_settled {
                let mut windows: Vec<usize> = problem.windows_of(pair).collect();
                windows.sort_unstable();
                windows.dedup();
                for window in windows {
                    let (total, users) = &mut self.tallies[window];
                    if *total == 0 {
                        seen.push(window);
                        users.clear();
                        users.resize(self.candidates[window].images.len(), 0);
                        counted_whole += users.len();
                    }
                    *total += weight;
                    if prospect == Prospect::Unknown {
                        users.iter_mut().for_each(|users| *users += weight);
                    }
                }
                if prospect == Prospect::Aligned {
                    self.alignments.usable(input, |window, candidate| self.tallies[window].1[candidate] += weight);
                }
            }
        }
        self.spend(counted_whole)?;
        Ok(self.slack() > 0)
    }

    /// Adds the lengths that are settled to the equations, and keeps the candidates of the lengths that follow.
    fn apply_equations(&mut self) -> Result<bool, Stop> {
        let Some(mut equations) = self.equations.clone() else { return Ok(true) };
        let before = equations.work();
        let mut settled = self.candidates.iter().enumerate().filter(|(_, own)| own.shortest == own.longest);
        let is_solvable = settled.all(|(window, own)| equations.add([window], own.shortest));
        self.spend(equations.size() + equations.work() - before)?;
        let mut fixed = (0..self.problem.windows()).filter_map(|window| Some((window, equations.length(window)?)));
        Ok(is_solvable && fixed.all(|(window, length)| self.keep(window, |_, image| image.len() == length)))
    }
}
