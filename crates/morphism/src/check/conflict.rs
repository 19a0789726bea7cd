//! Shrinking a set of pairs that cannot hold together, until each is needed.
//!
//! The SAT solver leaves out one pair at a time, which is the deletion filter (Chinneck and Dravnieks, 1991). Where
//! there is no encoding, each needed pair is found by a binary search over solvers' answers.

use std::cmp::Reverse;

use base::Budget;

use super::encoding::Encoding;
use super::{Answer, decide};
use crate::problem::Problem;
use crate::{Class, SolveError, any};

/// The largest set that is encoded, in cells.
const LARGEST: usize = 500_000;

/// A part of `suspects` that still cannot hold, and whether it is proved irreducible, as it is unless time runs out.
pub(super) fn shrink(problem: &Problem, suspects: Vec<usize>, budget: &Budget) -> (Vec<usize>, bool) {
    if suspects.len() == 1 {
        return (suspects, true);
    }
    // A new encoding of the first core is far smaller than one of all the suspects.
    let first = (problem.class != Class::Any).then(|| first_core(problem, &suspects, budget)).flatten();
    let Some((_, core)) = first else { return bisect(problem, suspects, budget) };
    let set: Vec<usize> = core.into_iter().map(|(pair, _)| pair).collect();
    let Some((mut encoding, mut open)) = first_core(problem, &set, budget) else { return (set, false) };
    let mut needed = Vec::new();
    while let Some((pair, holds)) = open.pop() {
        match encoding.sat.solve(open.iter().map(|&(_, holds)| holds), None) {
            Some(false) => {
                open.retain(|&(_, holds)| encoding.sat.is_in_core(holds));
                encoding.sat.add([-holds]);
            }
            Some(true) => {
                encoding.sat.add([holds]);
                needed.push(pair);
            }
            None => return (needed.into_iter().chain(open.into_iter().map(|it| it.0)).chain([pair]).collect(), false),
        }
    }
    (needed, true)
}

/// Encodes as many of `pairs` as fit, and returns those that a proof of their conflict uses, each with its variable.
fn first_core<'a>(
    problem: &'a Problem,
    pairs: &[usize],
    budget: &'a Budget,
) -> Option<(Encoding<'a>, Vec<(usize, i32)>)> {
    let mut encoding = Encoding::new(problem, budget);
    let mut spent = 0_usize;
    let fitting = pairs.iter().take_while(|&&pair| {
        spent = spent.saturating_add(problem.cells(pair));
        spent <= LARGEST
    });
    let mut core: Vec<_> = fitting.map(|&pair| (pair, encoding.add(pair, |_, _| true))).collect();
    if encoding.sat.solve(core.iter().map(|&(_, holds)| holds), None)? {
        return None;
    }
    core.retain(|&(_, holds)| encoding.sat.is_in_core(holds));
    Some((encoding, core))
}

/// The last pair of the shortest run of `open` that cannot hold with those already needed is needed too.
fn bisect(problem: &Problem, mut open: Vec<usize>, budget: &Budget) -> (Vec<usize>, bool) {
    let (mut needed, mut is_used) = (Vec::new(), vec![false; problem.windows()]);
    loop {
        // Short pairs that share windows with the needed ones make for a small set.
        open.sort_by_cached_key(|&pair| {
            let shared = problem.windows_of(pair).filter(|&window| is_used[window]).count();
            (shared == 0, problem.inputs[pair].len() - shared, Reverse(shared), pair)
        });
        // A run shorter than `least` can hold, and the whole of `open` cannot.
        let mut least = 0;
        while least < open.len() {
            let length = (2 * least).min((least + open.len()) / 2);
            match can_hold(problem, &[&needed, &open[..length]].concat(), budget) {
                Ok(true) => least = length + 1,
                Ok(false) => open.truncate(length),
                Err(_) => return ([needed, open].concat(), false),
            }
        }
        let Some(pair) = open.pop() else { return (needed, true) };
        problem.windows_of(pair).for_each(|window| is_used[window] = true);
        needed.push(pair);
    }
}

fn can_hold(problem: &Problem, pairs: &[usize], budget: &Budget) -> Result<bool, SolveError> {
    budget.check()?;
    let (part, _) = problem.part(pairs, &mut budget.meter())?;
    Ok(match part.class {
        Class::Any => matches!(any::decide(&part, usize::MAX, budget)?.ok_or(SolveError::OutOfTime)?, Answer::Yes(_)),
        _ => matches!(decide(&part, budget)?, Answer::Yes(_)),
    })
}
