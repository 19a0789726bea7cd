//! Pairs as clauses.
//!
//! One variable says that a window has an image, and one that a pair's alignment passes through a cell. A cell that is
//! passed needs the image of one of its arcs, and that image leads on to the arc's end. A window has at most one image.
//!
//! The formula's size is linear in the cells of the alignments.

use base::sat::Sat;
use base::{Budget, Meter, Symbol};
use rustc_hash::FxHashMap;

use crate::class::Image;
use crate::lattice::Lattice;
use crate::problem::Problem;

/// The clauses of the pairs added so far.
pub(super) struct Encoding<'a> {
    pub sat: Sat,
    problem: &'a Problem,
    choices: FxHashMap<(usize, Image), i32>,
    /// For each window, a variable that any of its images so far makes true.
    chosen: FxHashMap<usize, i32>,
    lattice: Lattice,
    meter: Meter<'a>,
}

impl<'a> Encoding<'a> {
    pub fn new(problem: &'a Problem, budget: &'a Budget) -> Self {
        let (choices, chosen, lattice) = Default::default();
        Self { sat: Sat::new(budget), problem, choices, chosen, lattice, meter: budget.meter() }
    }

    /// Adds a pair, using only images that pass `allows(window, image)`. Returns the variable that makes it hold.
    pub fn add(&mut self, pair: usize, allows: impl Fn(usize, &[Symbol]) -> bool) -> i32 {
        let problem = self.problem;
        let (input, output) = (&problem.inputs[pair], &problem.outputs[pair]);
        let holds = self.sat.variable();
        let possible = |band| self.lattice.build(band, output, |step, image| allows(input[step] as usize, image));
        if !problem.band(pair).is_some_and(possible) {
            self.sat.add([-holds]);
            return holds;
        }
        let mut cells = vec![(0, holds)];
        for (step, window) in problem.windows_of(pair).enumerate() {
            // The solver decides nothing once the budget is spent, so the clauses may stay incomplete.
            if self.meter.count(cells.len()).is_err() {
                break;
            }
            let mut ends: Vec<usize> = self.lattice.arcs(step).map(|span| span.end).collect();
            ends.sort_unstable();
            ends.dedup();
            // Every alignment passes through a cell that is alone in its row.
            let next: Vec<_> =
                ends.iter().map(|&end| (end, if ends.len() == 1 { holds } else { self.sat.variable() })).collect();
            for (place, cell) in cells {
                let (mut some_image, mut some_end) = (vec![-cell], vec![-cell]);
                for span in self.lattice.arcs_from(step, place) {
                    let (_, end) = next[ends.partition_point(|&end| end < span.end)];
                    let image = self.choice(window, Image::of(&output[span]));
                    some_image.push(image);
                    some_end.push(end);
                    if end != holds {
                        self.sat.add([-cell, -image, end]);
                    }
                }
                self.sat.add(some_image);
                // Implied, but it lets a dead end propagate backwards.
                if ends.len() > 1 {
                    self.sat.add(some_end);
                }
            }
            cells = next;
        }
        holds
    }

    /// The variable for a window's image. A new one joins the window's ladder of at-most-one clauses.
    fn choice(&mut self, window: usize, image: Image) -> i32 {
        *self.choices.entry((window, image)).or_insert_with(|| {
            let choice = self.sat.variable();
            let any = self.chosen.get(&window).map_or(choice, |&earlier| {
                let any = self.sat.variable();
                [[-choice, -earlier], [-choice, any], [-earlier, any]]
                    .into_iter()
                    .for_each(|clause| self.sat.add(clause));
                any
            });
            self.chosen.insert(window, any);
            choice
        })
    }

    /// Writes the images of the solver's last yes over `images`.
    pub fn decode(&self, images: &mut [Image]) {
        for (&(window, image), _) in self.choices.iter().filter(|&(_, &choice)| self.sat.is_true(choice)) {
            images[window] = image;
        }
    }
}
