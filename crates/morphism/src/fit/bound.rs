//! A lower bound on the total loss of every morphism that extends a partial one.
//!
//! Windows get their images in a fixed order. Each pair waits in the bucket of its first open window, and is priced
//! for each image of that window. The bound adds, over the buckets, the price of each one's cheapest image, as in
//! directed arc consistency (Wallace, 1995). Giving a window its image reprices only its bucket, and is undone from a log.

use base::{LimitError, Meter, Spent, Symbol};

use super::relax::{Floors, Question};
use crate::class::Image;
use crate::problem::Problem;
use crate::{Loss, limits};

/// Refuses a problem whose tables and log would not fit.
pub(super) fn check_size(problem: &Problem, loss: &dyn Loss) -> Result<(), LimitError> {
    let cells = |pair| match loss.is_zero_one() && Floors::can_match(problem.outputs[pair].len()) {
        true => problem.cells(pair),
        false => problem.edit_cells(pair),
    };
    let all = problem.pairs().map(cells).sum::<usize>() + problem.windows() * (problem.symbols + 1);
    limits::BOUND_CELLS.check(all * problem.class.lengths().end())
}

/// What is needed to take back one image.
struct Frame {
    usual: u64,
    saved: u64,
    filings: usize,
    savings: usize,
}

/// A pair's arrival in a bucket, with what the bucket held before.
struct Filing {
    window: u32,
    usual: u64,
    best_saving: u64,
}

pub(super) struct Bound<'a> {
    problem: &'a Problem,
    loss: &'a dyn Loss,
    order: &'a [usize],
    ranks: Vec<usize>,
    images: Vec<Option<Image>>,
    buckets: Vec<Vec<u32>>,
    /// For each bucket, its price for an image that suits none of its pairs, and what each image takes off that.
    usuals: Vec<u64>,
    savings: Vec<u64>,
    best_savings: Vec<u64>,
    /// The usual prices of all open buckets, plus the losses that are settled; and the sum of their best savings.
    usual: u64,
    saved: u64,
    frames: Vec<Frame>,
    filing_log: Vec<Filing>,
    saving_log: Vec<(u32, u64)>,
    floors: Floors,
    predicted: Vec<Symbol>,
}

impl<'a> Bound<'a> {
    /// The bound with every window open. No image of the problem's class may have more than one symbol.
    pub fn new(problem: &'a Problem, loss: &'a dyn Loss, order: &'a [usize], meter: &mut Meter) -> Result<Self, Spent> {
        let windows = problem.windows();
        let mut ranks = vec![0; windows];
        order.iter().enumerate().for_each(|(rank, &window)| ranks[window] = rank);
        let mut bound = Self {
            problem,
            loss,
            order,
            ranks,
            images: vec![None; windows],
            buckets: vec![Vec::new(); windows],
            usuals: vec![0; windows],
            savings: vec![0; windows * (problem.symbols + 1)],
            best_savings: vec![0; windows],
            usual: 0,
            saved: 0,
            frames: Vec::new(),
            filing_log: Vec::new(),
            saving_log: Vec::new(),
            floors: Floors::default(),
            predicted: Vec::new(),
        };
        problem.pairs().try_for_each(|pair| bound.file(pair, meter))?;
        Ok(bound)
    }

    /// The bound. Once every window has an image, it is the loss.
    pub fn value(&self) -> u64 {
        self.usual - self.saved
    }

    /// The images given so far, in order.
    pub fn path(&self) -> impl Iterator<Item = Image> {
        self.order[..self.frames.len()].iter().filter_map(|&window| self.images[window])
    }

    pub fn last(&self) -> Option<Image> {
        self.images[self.order[self.depth().checked_sub(1)?]]
    }

    pub fn depth(&self) -> usize {
        self.frames.len()
    }

    fn slot(&self, window: usize, image: Image) -> usize {
        window * (self.problem.symbols + 1) + image.first().map_or(0, |symbol| symbol.index() + 1)
    }

    /// The images worth trying for the next window, each with a bound that holds once it is given.
    pub fn choices(&self) -> Vec<(u64, Image)> {
        let window = self.order[self.depth()];
        let best = self.best_savings[window];
        let mut choices = Vec::new();
        for image in self.problem.class.images(self.problem.symbols) {
            let saving = self.savings[self.slot(window, image)];
            // An image that makes the whole bucket wrong is then no better than any other.
            if !self.loss.is_zero_one() || saving > 0 || (best == 0 && choices.is_empty()) {
                choices.push((self.value() + best - saving, image));
            }
        }
        choices
    }

    /// Gives the next window its image. A spent budget leaves the bound of no more use.
    pub fn push(&mut self, image: Image, meter: &mut Meter) -> Result<(), Spent> {
        meter.count(1 + self.problem.symbols)?;
        let window = self.order[self.depth()];
        let (filings, savings) = (self.filing_log.len(), self.saving_log.len());
        self.frames.push(Frame { usual: self.usual, saved: self.saved, filings, savings });
        self.usual -= self.usuals[window];
        self.saved -= self.best_savings[window];
        self.images[window] = Some(image);
        (0..self.buckets[window].len()).try_for_each(|index| self.file(self.buckets[window][index] as usize, meter))
    }

    /// Takes back the last image.
    pub fn pop(&mut self) {
        let Some(Frame { usual, saved, filings, savings }) = self.frames.pop() else { return };
        (self.usual, self.saved) = (usual, saved);
        self.images[self.order[self.frames.len()]] = None;
        self.saving_log.drain(savings..).for_each(|(slot, amount)| self.savings[slot as usize] -= amount);
        for Filing { window, usual, best_saving } in self.filing_log.drain(filings..).rev() {
            let window = window as usize;
            self.buckets[window].pop();
            (self.usuals[window], self.best_savings[window]) = (usual, best_saving);
        }
    }

    /// Prices a pair, and puts it in a bucket unless its loss is settled.
    fn file(&mut self, pair: usize, meter: &mut Meter) -> Result<(), Spent> {
        let Self { problem, loss, .. } = *self;
        meter.count(problem.edit_cells(pair))?;
        let (input, output, weight) = (&problem.inputs[pair], &problem.outputs[pair], problem.weights[pair]);
        let open = problem.windows_of(pair).enumerate().filter(|&(_, window)| self.images[window].is_none());
        let Some((step, window)) = open.min_by_key(|&(_, window)| self.ranks[window]) else {
            self.predicted.clear();
            let images = problem.windows_of(pair).filter_map(|window| self.images[window]);
            self.predicted.extend(images.filter_map(|image| image.first().copied()));
            self.usual += weight * u64::from(loss.between(&self.predicted, output));
            return Ok(());
        };
        let question = Question { input, output, images: &self.images, step, deletes: problem.class.deletes() };
        if loss.is_zero_one() && Floors::can_match(output.len()) {
            self.floors.of_matches(&question);
        } else {
            self.floors.of_edits(&question);
        }
        let price = |edits: u32| weight * u64::from(loss.at_least(edits));
        let usual = price(self.floors.usual);
        self.usual += usual;
        self.floors.lower.retain(|&(_, floor)| price(floor) < usual);
        if loss.is_zero_one() && self.floors.lower.is_empty() {
            return Ok(());
        }
        let before = self.best_savings[window];
        self.filing_log.push(Filing { window: window as u32, usual: self.usuals[window], best_saving: before });
        self.buckets[window].push(pair as u32);
        self.usuals[window] += usual;
        for &(image, floor) in &self.floors.lower {
            let (slot, amount) = (self.slot(window, image), usual - price(floor));
            self.savings[slot] += amount;
            self.saving_log.push((slot as u32, amount));
            self.best_savings[window] = self.best_savings[window].max(self.savings[slot]);
        }
        self.saved += self.best_savings[window] - before;
        Ok(())
    }
}
