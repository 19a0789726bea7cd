//! Shrinking a set of pairs that cannot hold together, by leaving out one at a time.
//!
//! The effort is counted, since an irreducible set can cost far more than the no that it explains.
//!
//! This is the deletion filter (Chinneck and Dravnieks, 1991). It calls the solver at most once for each pair.

use base::Budget;

use super::encoding::Encoding;
use crate::problem::Problem;

/// The largest set that is encoded, in cells.
const LARGEST: usize = 500_000;
/// The conflicts for the first proof, which gives the first core, and for each later one.
const FIRST_CONFLICTS: i32 = 20_000;
const LATER_CONFLICTS: i32 = 1_000;
/// The most trials, and the most that the trials times the size of the encoding may come to.
const TRIALS: usize = 300;
const TRIAL_CELLS: usize = 1_000_000;
/// After this many trials that the solver could not finish, the set is left as it is.
const UNFINISHED_TRIALS: usize = 4;

/// A part of `suspects` that still cannot hold, and whether it is proved irreducible.
pub(super) fn shrink(problem: &Problem, suspects: Vec<usize>, budget: &Budget) -> (Vec<usize>, bool) {
    let (suspected, mut set) = (suspects.len(), suspects);
    // A new encoding of the first core is far smaller than one of all the suspects.
    if let Some((_, core)) = first_core(problem, &set, budget) {
        set = core.into_iter().map(|(pair, _)| pair).collect();
    } else {
        let alone = set.len() == 1;
        return (set, alone);
    }
    // Too few trials are allowed to make a readable set of so many, and each is as hard as the whole.
    if set.len() > TRIALS && 4 * set.len() > 3 * suspected {
        return (set, false);
    }
    let Some((mut encoding, mut open)) = first_core(problem, &set, budget) else { return (set, false) };
    let mut needed = Vec::new();
    let mut unfinished = 0;
    for _ in 0..TRIALS.min(TRIAL_CELLS / cells(problem, &set).max(1)) {
        let Some((pair, holds)) = open.pop_if(|_| unfinished < UNFINISHED_TRIALS) else { break };
        match encoding.sat.solve(open.iter().map(|&(_, holds)| holds), Some(LATER_CONFLICTS)) {
            Some(false) => open.retain(|&(_, holds)| encoding.sat.is_in_core(holds)),
            outcome => {
                unfinished += usize::from(outcome.is_none());
                encoding.sat.add([holds]);
                needed.push(pair);
            }
        }
    }
    let irreducible = unfinished == 0 && open.is_empty();
    needed.extend(open.into_iter().map(|(pair, _)| pair));
    (needed, irreducible)
}

fn cells(problem: &Problem, pairs: &[usize]) -> usize {
    pairs.iter().map(|&pair| problem.cells(pair)).fold(0, usize::saturating_add)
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
    if encoding.sat.solve(core.iter().map(|&(_, holds)| holds), Some(FIRST_CONFLICTS))? {
        return None;
    }
    core.retain(|&(_, holds)| encoding.sat.is_in_core(holds));
    Some((encoding, core))
}
