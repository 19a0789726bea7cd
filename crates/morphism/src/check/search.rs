//! FMC: propagation, then a SAT solver on what is left.
//!
//! Pairs are encoded lazily. The solver gets the easiest ones, then batches of those that its answer gets wrong, so a
//! large dictionary costs only as much as it takes to pin the morphism down.
//!
//! FMC is NP-complete (Jansche, 2004), so the worst case is exponential.

use base::{Budget, Meter, Spent};

use super::Answer;
use super::encoding::Encoding;
use super::propagation::{Contradiction, Domains};
use crate::class::Image;
use crate::fit::local;
use crate::problem::Problem;
use crate::{SolveError, ZeroOne, limits};

/// The cells in the first batch. Each later one may be as large as all before it.
const FIRST_BATCH: usize = 100_000;
/// The conflicts that each batch gets when the whole encoding would be refused, so that a refusal comes soon.
const TRIAL_CONFLICTS: i32 = 2_000;

pub(super) fn decide(problem: &Problem, budget: &Budget) -> Result<Answer, SolveError> {
    let meter = &mut budget.meter();
    let mut open = problem.easiest_first(meter)?;
    let mut domains = Domains::new(problem);
    if let Err(Contradiction(pair)) = domains.propagate(&open, budget) {
        return Ok(Answer::No(domains.with_causes(&[pair])));
    }
    open.retain(|&pair| meter.count(problem.steps(pair)).is_ok() && !domains.settles(pair));
    budget.check()?;
    let cells = open.iter().map(|&pair| problem.cells(pair)).fold(0, usize::saturating_add);
    let mut images: Vec<Image> = (0..problem.windows()).map(|window| domains.first(window)).collect();
    if cells > FIRST_BATCH {
        // Plenty of data makes the statistics of the alignments a quicker guide than logic.
        let guess = local::search(problem, &ZeroOne, local::Effort::GUESS, budget)?;
        if guess.loss == 0 {
            return Ok(Answer::Yes(guess.images));
        }
        for (window, image) in guess.images.into_iter().enumerate() {
            if domains.allows(window, &image) {
                images[window] = image;
            }
        }
    }
    let room = limits::ENCODING_CELLS.check(cells);
    let (most_cells, conflicts) = if room.is_ok() { (cells, None) } else { (2 * FIRST_BATCH, Some(TRIAL_CONFLICTS)) };
    let mut encoding = Encoding::new(problem, budget);
    let (mut encoded, mut spent) = (Vec::new(), 0);
    loop {
        let wrong = wrong_pairs(problem, &open, &images, meter)?;
        if wrong.is_empty() {
            return Ok(Answer::Yes(images));
        }
        let (before, batch_end) = (encoded.len(), (2 * spent).max(FIRST_BATCH));
        for &pair in if before == 0 { &open } else { &wrong } {
            if spent >= batch_end || spent + problem.cells(pair) > most_cells {
                break;
            }
            let holds = encoding.add(pair, |window, image| domains.allows(window, image));
            encoding.sat.add([holds]);
            encoded.push(pair);
            spent += problem.cells(pair);
        }
        match (encoded.len() > before).then(|| encoding.sat.solve([], conflicts)).flatten() {
            Some(true) => encoding.decode(&mut images),
            Some(false) => return Ok(Answer::No(domains.with_causes(&encoded))),
            None => return Err(room.map_or_else(SolveError::Limit, |()| SolveError::OutOfTime)),
        }
    }
}

fn wrong_pairs(problem: &Problem, pairs: &[usize], images: &[Image], meter: &mut Meter) -> Result<Vec<usize>, Spent> {
    let mut wrong = Vec::new();
    for &pair in pairs {
        meter.count(problem.steps(pair))?;
        wrong.extend((!problem.holds(pair, |window| images[window])).then_some(pair));
    }
    Ok(wrong)
}
