//! What the pairs say for each rule of a morphism: how many use it, and whether another image would serve them as well.

use base::{Budget, Spent, Symbol};

use crate::any::{self, Equations, Images, Search, Stop};
use crate::problem::Problem;
use crate::{Morphism, Pairs, Scope};

/// The steps that the search for other images may take, and as many more for each symbol of the inputs.
const EFFORT: usize = 3 * any::BRIEF;
const EFFORT_PER_SYMBOL: usize = 40;

/// The evidence for one rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Support {
    /// The pairs that use the rule and come out right.
    pub pairs: u64,
    /// Whether another morphism of the class gives all the right pairs too, with another image for this window. None if
    /// a short search could not tell.
    pub is_open: Option<bool>,
}

/// The support of each of the [`rules`](Morphism::rules) of `found`, in their order.
///
/// `found` must have the alphabets of `pairs` and a rule for each of their windows, as those of [`check`](crate::check())
/// and [`fit`](crate::fit()) have. Otherwise the answer is None, as it is when the pairs are many and `budget` is spent.
pub fn support(found: &Morphism, pairs: &Pairs, scope: Scope, budget: &Budget) -> Option<Vec<Support>> {
    if (found.inputs(), found.outputs()) != (pairs.inputs(), pairs.outputs()) {
        return None;
    }
    let meter = &mut budget.closing_meter();
    let (mut problem, windows) = Problem::with_repeats(pairs, scope, found.width(), meter).ok()?;
    let numbers = (0..windows.len()).map(|window| found.rule_number(windows.window(window)));
    let mut rules: Vec<usize> = numbers.collect::<Option<_>>()?;
    let all: Images = found.rules().map(|(_, image)| image).collect();
    let right: Vec<usize> = problem.pairs().filter(|&pair| problem.holds(pair, |window| all[rules[window]])).collect();
    if right.len() < problem.pairs().len() {
        let (part, windows) = problem.part(&right, meter).ok()?;
        (problem, rules) = (part, windows.into_iter().map(|window| rules[window]).collect());
    }
    let has_choice = problem.symbols + usize::from(problem.class.deletes()) > 1;
    let mut support = vec![Support { pairs: 0, is_open: Some(has_choice) }; all.len()];
    let mut open = vec![None; rules.len()];
    // A search that stops leaves the remaining windows undecided.
    _ = find_open(&problem, &rules.iter().map(|&rule| all[rule]).collect::<Vec<_>>(), &mut open, budget);
    for (window, (rule, is_open)) in rules.into_iter().zip(open).enumerate() {
        support[rule] = Support { pairs: problem.touching[window].len() as u64, is_open };
    }
    Some(support)
}

/// `images` give every pair of `problem`.
fn find_open(problem: &Problem, images: &[&[Symbol]], open: &mut [Option<bool>], budget: &Budget) -> Result<(), Stop> {
    // Images that give the same pairs, and have the same lengths, are the same.
    if !problem.class.deletes() {
        open.fill(Some(false));
        return Ok(());
    }
    let equations = Equations::of(problem, any::BRIEF, &mut budget.meter())?.ok_or(Spent)?;
    if (0..problem.windows()).all(|window| equations.length(window).is_some()) {
        open.fill(Some(false));
        return Ok(());
    }
    let effort = EFFORT + EFFORT_PER_SYMBOL * problem.inputs.items().len();
    let mut search = Search::exact(problem, equations, effort, budget)?;
    let narrowed = search.narrow_all();
    for window in (0..problem.windows()).filter(|&window| search.is_settled(window)) {
        open[window] = Some(false);
    }
    narrowed?;
    for window in 0..problem.windows() {
        if open[window].is_none() {
            let others = search.solve_without(window, images[window])?;
            open[window] = Some(false);
            for (differing, _) in others.iter().flatten().enumerate().filter(|&(own, &other)| other != images[own]) {
                open[differing] = Some(true);
            }
        }
    }
    Ok(())
}
