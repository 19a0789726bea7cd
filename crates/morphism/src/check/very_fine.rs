//! VFMC in linear time: with no deletions, each pair spells out the image of each of its windows.

use base::{Meter, Spent};

use super::Answer;
use crate::class::Image;
use crate::problem::Problem;

/// Every output must be as long as its input. A no is irreducible: one pair, or two that each hold alone.
pub(super) fn decide(problem: &Problem, meter: &mut Meter) -> Result<Answer, Spent> {
    Ok(match read_off(problem, problem.pairs(), meter)? {
        Ok(images) => Answer::Yes(images),
        Err([_, later]) if read_off(problem, later..later + 1, meter)?.is_err() => Answer::No(vec![later]),
        Err(both) => Answer::No(both.into()),
    })
}

/// The images that `pairs` spell out, or the first two of them that disagree.
fn read_off(
    problem: &Problem,
    pairs: std::ops::Range<usize>,
    meter: &mut Meter,
) -> Result<Result<Vec<Image>, [usize; 2]>, Spent> {
    let mut first_seen = vec![None; problem.windows()];
    for pair in pairs {
        meter.count(problem.steps(pair))?;
        for (window, &symbol) in problem.windows_of(pair).zip(&problem.outputs[pair]) {
            let (image, witness) = *first_seen[window].get_or_insert((symbol, pair));
            if image != symbol {
                return Ok(Err([witness, pair]));
            }
        }
    }
    Ok(Ok(first_seen.into_iter().map(|seen| seen.map_or(Image::EMPTY, |(symbol, _)| Image::of(&[symbol]))).collect()))
}
