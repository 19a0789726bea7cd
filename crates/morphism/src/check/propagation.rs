//! Arc consistency: an image stays possible for a window only while every pair has an alignment that uses it.
//!
//! On ordinary data this settles nearly every window, and leaves the SAT solver little or nothing.
//!
//! It is a work list in the manner of AC-3 (Mackworth, 1977). A visit to a pair is linear in the cells of its
//! alignments, and a pair is visited again only when one of its windows has lost an image.

use std::collections::VecDeque;

use base::{Budget, Symbol};

use crate::class::Image;
use crate::lattice::{self, Lattice};
use crate::problem::Problem;

/// The lattice cells that propagation may visit. Past that it only checks pairs whose windows are all settled.
const WORK: usize = 150_000_000;

/// The images still possible for each window, and the pairs that ruled the others out.
pub(super) struct Domains<'a> {
    problem: &'a Problem,
    /// Sorted. An empty list means that no pair has narrowed the window yet.
    images: Vec<Vec<Image>>,
    /// The pair behind each revision that narrowed a window.
    revisions: Vec<usize>,
    /// For each window, the revisions that narrowed it.
    causes: Vec<Vec<usize>>,
}

/// A pair that cannot hold with the images that are left.
pub(super) struct Contradiction(pub usize);

impl<'a> Domains<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let windows = problem.windows();
        Self { problem, images: vec![Vec::new(); windows], revisions: Vec::new(), causes: vec![Vec::new(); windows] }
    }

    pub fn allows(&self, window: usize, image: &[Symbol]) -> bool {
        let images = &self.images[window];
        images.is_empty() || images.binary_search(&Image::of(image)).is_ok()
    }

    /// One of the window's possible images.
    pub fn first(&self, window: usize) -> Image {
        self.images[window].first().copied().unwrap_or(Image::EMPTY)
    }

    /// Whether each window of the pair has one image left.
    pub fn settles(&self, pair: usize) -> bool {
        self.problem.windows_of(pair).all(|window| self.images[window].len() == 1)
    }

    /// Revises the pairs in `order`, and again as their windows narrow. Unless the budget is spent, every pair that is
    /// settled afterwards holds.
    pub fn propagate(&mut self, order: &[usize], budget: &Budget) -> Result<(), Contradiction> {
        let problem = self.problem;
        let mut queue: VecDeque<usize> = order.iter().copied().collect();
        let mut queued = vec![true; order.len()];
        let mut lattice = Lattice::default();
        let mut work = 0;
        while let Some(pair) = queue.pop_front().filter(|_| !budget.is_spent()) {
            queued[pair] = false;
            if self.settles(pair) {
                if !problem.holds(pair, |window| self.first(window)) {
                    return Err(Contradiction(pair));
                }
            } else if work < WORK && problem.cells(pair) <= lattice::LARGEST {
                work += problem.cells(pair);
                for window in self.revise(pair, &mut lattice)? {
                    queue.extend(
                        problem.pairs_with(window).filter(|&other| !std::mem::replace(&mut queued[other], true)),
                    );
                }
            }
        }
        Ok(())
    }

    /// Keeps only the images that some alignment of `pair` uses, and returns the windows that lost any.
    fn revise(&mut self, pair: usize, lattice: &mut Lattice) -> Result<Vec<usize>, Contradiction> {
        let (input, output) = (&self.problem.inputs[pair], &self.problem.outputs[pair]);
        let band = self.problem.band(pair).ok_or(Contradiction(pair))?;
        if !lattice.build(band, output, |step, image| self.allows(input[step] as usize, image)) {
            return Err(Contradiction(pair));
        }
        let mut narrowed = Vec::new();
        let mut used = Vec::new();
        for (step, window) in self.problem.windows_of(pair).enumerate() {
            used.clear();
            used.extend(lattice.arcs(step).map(|span| Image::of(&output[span])));
            used.sort_unstable();
            used.dedup();
            // An earlier occurrence in this pair may have narrowed the window since the lattice was built.
            used.retain(|image| self.allows(window, image));
            if used.is_empty() {
                return Err(Contradiction(pair));
            }
            if used.len() != self.images[window].len() {
                self.images[window].clone_from(&used);
                if narrowed.is_empty() {
                    self.revisions.push(pair);
                }
                self.causes[window].push(self.revisions.len() - 1);
                narrowed.push(window);
            }
        }
        Ok(narrowed)
    }

    /// `pairs`, then all the pairs that led to the narrowing of their windows, the nearest first.
    pub fn with_causes(&self, pairs: &[usize]) -> Vec<usize> {
        let mut queue: VecDeque<_> = pairs.iter().map(|&pair| (pair, self.revisions.len())).collect();
        let mut explained = vec![0; self.problem.windows()];
        let mut followed = vec![false; self.revisions.len()];
        let mut listed = vec![false; self.problem.pairs().len()];
        let mut all = Vec::new();
        while let Some((pair, time)) = queue.pop_front() {
            if !std::mem::replace(&mut listed[pair], true) {
                all.push(pair);
            }
            for window in self.problem.windows_of(pair) {
                while let Some(&revision) = self.causes[window].get(explained[window]).filter(|&&cause| cause < time) {
                    explained[window] += 1;
                    if !std::mem::replace(&mut followed[revision], true) {
                        queue.push_back((self.revisions[revision], revision));
                    }
                }
            }
        }
        all
    }
}
