//! Branch and bound, as hybrid best-first search (Allouche, de Givry, Katsirelos, Schiex and Zytnicki, 2015).
//!
//! Short depth-first dives start from the open node of the lowest bound. So the proved bound rises all the time, and
//! is worth reporting when time runs out.
//!
//! The nodes are at worst exponential in the number of windows.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use base::{Budget, Meter, Spent};

use super::bound::Bound;
use super::local::Solution;
use crate::check::{Answer, decide};
use crate::class::Image;
use crate::problem::Problem;
use crate::{Class, Loss};

/// Once the open nodes hold this many images, dives run to their end and open no more.
const STORED_IMAGES: usize = 20_000_000;
/// A dive may give this many images, and a few more for each that it took to reach its start.
const DIVE: usize = 8;

/// Improves `best`, and returns the proved lower bound. With `most`, it only decides whether a loss can be that low.
pub(crate) fn search(
    problem: &Problem,
    loss: &dyn Loss,
    best: &mut Solution,
    mut floor: u64,
    most: Option<u64>,
    budget: &Budget,
) -> u64 {
    // Whether the loss can be 0 is the consistency problem, at which the SAT solver is far better.
    if floor == 0 {
        match decide(problem, budget) {
            Ok(Answer::Yes(images)) => (best.images, best.loss) = (images, 0),
            Ok(Answer::No(_)) => floor = 1,
            Err(_) => {}
        }
    }
    if best.loss == floor || most.is_some_and(|most| most < floor) || budget.is_spent() {
        return floor;
    }

    let mut windows: Vec<usize> = (0..problem.windows()).collect();
    let doubt = |window: usize| (best.doubts[window].round() as u64, problem.touching[window].len());
    windows.sort_by_cached_key(|&window| Reverse(doubt(window)));
    let meter = &mut budget.meter();
    let Ok(halved) = (problem.class == Class::UpToTwo).then(|| problem.halved(meter)).transpose() else { return floor };
    let parts = if halved.is_some() { 2 } else { 1 };
    let order: Vec<usize> = windows.iter().flat_map(|window| parts * window..parts * (window + 1)).collect();

    let cutoff = best.loss.min(most.map_or(u64::MAX, |most| most.saturating_add(1)));
    let Ok(bound) = Bound::new(halved.as_ref().unwrap_or(problem), loss, &order, meter) else { return floor };
    let open = BinaryHeap::from([Reverse((bound.value().max(floor), Vec::new()))]);
    let mut tree = Tree { bound, depth: order.len(), parts, open, stored: 0, cutoff, found: None };
    let enough = most.unwrap_or(0);
    while tree.least() < tree.cutoff && !(tree.found.is_some() && tree.cutoff <= enough) && !budget.is_spent() {
        let Some(Reverse((floor, path))) = tree.open.pop() else { break };
        if tree.dive(floor, &path, meter).is_err() {
            // Nothing more is searched, so only the bound of the unfinished node matters.
            tree.open.push(Reverse((floor, Vec::new())));
        }
    }
    if let Some(path) = &tree.found {
        best.loss = tree.cutoff;
        for (&window, halves) in windows.iter().zip(path.chunks(parts)) {
            best.images[window] = Image::of(&halves.iter().flat_map(|half| half.first().copied()).collect::<Vec<_>>());
        }
    }
    tree.least().min(tree.cutoff)
}

struct Tree<'a> {
    bound: Bound<'a>,
    /// The number of images in a whole morphism.
    depth: usize,
    /// Into how many images of one symbol each window's image is cut.
    parts: usize,
    /// Partial morphisms that are still to be searched, each with its bound.
    open: BinaryHeap<Reverse<(u64, Vec<Image>)>>,
    stored: usize,
    /// Only a loss below this is of interest. It is the loss of `found`, if there is one.
    cutoff: u64,
    found: Option<Vec<Image>>,
}

impl Tree<'_> {
    fn least(&self) -> u64 {
        self.open.peek().map_or(u64::MAX, |Reverse((floor, _))| *floor)
    }

    fn dive(&mut self, floor: u64, path: &[Image], meter: &mut Meter) -> Result<(), Spent> {
        self.stored -= path.len();
        let shared = self.bound.path().zip(path).take_while(|(given, wanted)| given == *wanted).count();
        (shared..self.bound.depth()).for_each(|_| self.bound.pop());
        path[shared..].iter().try_for_each(|&image| self.bound.push(image, meter))?;

        let mut allowance = if self.stored < STORED_IMAGES { DIVE * (1 + path.len()) } else { usize::MAX };
        let mut levels = vec![self.choices(floor)];
        while let Some(level) = levels.last_mut() {
            let cutoff = self.cutoff;
            match level.pop().filter(|&(floor, _)| floor < cutoff) {
                Some((floor, image)) if allowance > 0 => {
                    self.bound.push(image, meter)?;
                    let choices = self.choices(floor);
                    // Only dead ends count, so that a dive can always reach a whole morphism.
                    allowance -= usize::from(choices.is_empty());
                    levels.push(choices);
                }
                Some((floor, image)) => {
                    let path: Vec<Image> = self.bound.path().chain([image]).collect();
                    meter.count(path.len())?;
                    self.stored += path.len();
                    self.open.push(Reverse((floor, path)));
                }
                None => {
                    levels.pop();
                    if !levels.is_empty() {
                        self.bound.pop();
                    }
                }
            }
        }
        Ok(())
    }

    /// The children of the present node that may beat the cutoff, best last. `floor` is a bound on the node.
    fn choices(&mut self, floor: u64) -> Vec<(u64, Image)> {
        if self.bound.value().max(floor) >= self.cutoff {
            return Vec::new();
        }
        if self.bound.depth() == self.depth {
            (self.cutoff, self.found) = (self.bound.value(), Some(self.bound.path().collect()));
            return Vec::new();
        }
        let mut choices = self.bound.choices();
        // An image of one symbol is always its first half.
        if self.bound.depth() % self.parts == 1 && self.bound.last() == Some(Image::EMPTY) {
            choices = vec![(self.bound.value(), Image::EMPTY)];
        }
        choices.retain(|&(own, _)| own < self.cutoff);
        choices.sort_unstable_by_key(|&choice| Reverse(choice));
        choices.iter_mut().for_each(|(own, _)| *own = floor.max(*own));
        choices
    }
}
