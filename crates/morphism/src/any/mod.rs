//! Images of any length. Their lengths decide a morphism, and each pair is a linear equation over those.
//!
//! On ordinary data the equations have one solution, and the images are read off. Otherwise a search takes over.

mod alignments;
mod equations;
mod guess;
mod search;
#[cfg(test)]
mod tests;

use base::{Budget, Meter, Spent, Symbol};

pub(crate) use self::equations::Equations;
pub(crate) use self::search::{Search, Stop};
use crate::check::Answer;
use crate::fit::local::{self, Effort, Solution};
use crate::problem::Problem;
use crate::{Loss, SolveError, ZeroOne};

/// An image for each window. Each is a part of some output.
pub(crate) type Images<'a> = Vec<&'a [Symbol]>;

/// The steps of a search that is only an aside to the user's question: about a tenth of a second.
pub(crate) const BRIEF: usize = 10_000_000;
/// The steps that `fit` gives to each of its two tries at a proof: a second or two.
const PROOF: usize = 150_000_000;

/// Whether some morphism gives every pair. None if the search takes more than `effort` steps.
pub(crate) fn decide<'a>(
    problem: &'a Problem,
    effort: usize,
    budget: &Budget,
) -> Result<Option<Answer<&'a [Symbol]>>, SolveError> {
    let no = || Ok(Some(Answer::No(problem.pairs().collect())));
    let meter = &mut budget.meter();
    let Some(equations) = Equations::of(problem, effort, meter)? else { return no() };
    if let Some(lengths) = (0..problem.windows()).map(|window| equations.length(window)).collect::<Option<Vec<_>>>() {
        return read_off(problem, &lengths, meter)?.map_or_else(no, |images| Ok(Some(Answer::Yes(images))));
    }
    match Search::exact(problem, equations, effort, budget).and_then(|mut search| search.solve()) {
        Ok(Some(images)) => Ok(Some(Answer::Yes(images))),
        Ok(None) => no(),
        Err(Stop::Tired) => Ok(None),
        Err(Stop::Spent(spent)) => Err(spent.into()),
        Err(Stop::Limit(limit)) => Err(limit.into()),
    }
}

/// The images of these lengths that give every pair, if there are any.
fn read_off<'a>(problem: &'a Problem, lengths: &[usize], meter: &mut Meter) -> Result<Option<Images<'a>>, Spent> {
    let mut images = vec![None; lengths.len()];
    for pair in problem.pairs() {
        meter.count(problem.steps(pair))?;
        let agrees = |(window, image): (usize, _)| *images[window].get_or_insert(image) == image;
        if !problem.cut(pair, lengths).is_some_and(|mut parts| parts.all(agrees)) {
            return Ok(None);
        }
    }
    Ok(images.into_iter().collect())
}

/// Local search, from the lengths that suit the most pairs.
pub(crate) fn climb<'a>(
    problem: &'a Problem,
    loss: &dyn Loss,
    effort: Effort,
    budget: &Budget,
) -> Result<Solution<&'a [Symbol]>, Spent> {
    local::climb(problem, loss, &guess::ranked_images(problem, budget), effort, budget)
}

/// Improves `best`, and returns the proved lower bound. With `most`, it only decides whether a loss can be that low,
/// and only then does it search for as long as `budget` allows.
pub(crate) fn prove<'a>(
    problem: &'a Problem,
    loss: &dyn Loss,
    best: &mut Solution<&'a [Symbol]>,
    mut floor: u64,
    most: Option<u64>,
    budget: &Budget,
) -> u64 {
    let effort = if most.is_some() { usize::MAX } else { PROOF };
    if floor == 0 {
        match decide(problem, effort, budget) {
            Ok(Some(Answer::Yes(images))) => (best.images, best.loss) = (images, 0),
            Ok(Some(Answer::No(_))) => floor = 1,
            _ => {}
        }
    }
    let goal = |best: &Solution<_>| best.loss.min(most.map_or(u64::MAX, |most| most.saturating_add(1)));
    let is_decided = |best: &Solution<_>, floor| floor >= goal(best) || most.is_some_and(|most| best.loss <= most);
    // Searches below `cutoff`, takes its steps from `effort`, and gives a bound if it comes to an end.
    let below = |cutoff: u64, loss: &dyn Loss, best: &mut Solution<&'a [Symbol]>, effort: &mut usize| {
        let mut search = Search::tolerant(problem, cutoff, *effort, budget).ok()?;
        let bound = search.minimise(loss, most.unwrap_or(0), best).ok();
        *effort = search.effort_left();
        bound
    };
    if !is_decided(best, floor) {
        floor = floor.max(below(goal(best), loss, best, &mut { effort }).unwrap_or(0));
    }
    // A lower cutoff is far easier to refute, and each wrong pair costs at least 1 under any loss.
    let mut effort = effort;
    while !is_decided(best, floor) {
        let cutoff = goal(best).min(floor + 1 + floor / 2);
        let mut fewest_wrong = Solution { images: Vec::new(), loss: u64::MAX, doubts: Vec::new() };
        let bound = below(cutoff, &ZeroOne, if loss.is_zero_one() { best } else { &mut fewest_wrong }, &mut effort);
        floor = floor.max(bound.unwrap_or(0));
        if floor < cutoff {
            break;
        }
    }
    floor
}
