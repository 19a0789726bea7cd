//! The consistency problems VFMC and FMC (Jansche, Problems 2 and 3): does some morphism give every pair's output?

mod conflict;
mod encoding;
mod propagation;
mod search;
mod very_fine;

use base::Budget;
use serde::{Deserialize, Serialize};

use crate::class::Image;
use crate::problem::{BlankRules, Problem};
use crate::verify::verify_within;
use crate::{Class, Morphism, Pairs, SolveError, Width};

/// Which morphisms [`check`] looks among.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CheckSettings {
    /// How long an image may be.
    pub class: Class,
    /// How many symbols a rule sees.
    pub window: Width,
}

/// The answer of [`check`].
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "there is one for each search")]
pub enum Verdict {
    /// This morphism gives every pair's output. Others may do so too.
    Consistent(Morphism),
    /// No morphism of the class does.
    Inconsistent(Conflict),
    /// The budget ran out first.
    Undecided,
}

/// Pairs that no morphism of the class gives all of.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    /// Their lines, in order.
    pub lines: Vec<usize>,
    /// Whether it is proved that the rest can hold once any one line is left out.
    pub irreducible: bool,
}

/// A verdict in a problem's own numbers.
pub(crate) enum Answer {
    Yes(Vec<Image>),
    /// These pairs cannot hold together. Those nearest the contradiction come first.
    No(Vec<usize>),
}

/// Finds a morphism that gives every pair's output, or proves that there is none.
///
/// Very fine morphisms take linear time. The other classes are NP-complete, and go to propagation and a SAT solver.
pub fn check(pairs: &Pairs, settings: &CheckSettings, budget: &Budget) -> Result<Verdict, SolveError> {
    match verdict(pairs, settings, budget) {
        Err(SolveError::OutOfTime) => Ok(Verdict::Undecided),
        outcome => outcome,
    }
}

fn verdict(pairs: &Pairs, settings: &CheckSettings, budget: &Budget) -> Result<Verdict, SolveError> {
    let pose = if settings.class == Class::VeryFine { Problem::with_repeats } else { Problem::new };
    let (problem, windows) = pose(pairs, settings.class, settings.window, &mut budget.meter())?;
    Ok(match decide(&problem, budget)? {
        Answer::Yes(images) => {
            let meter = &mut budget.closing_meter();
            let morphism = BlankRules::new(pairs, &windows, meter)?.filled(&images);
            verify_within(&morphism, pairs, meter)?.map_err(|mismatch| SolveError::Unverified(mismatch.to_string()))?;
            Verdict::Consistent(morphism)
        }
        Answer::No(suspects) => {
            let (culprits, irreducible) = match problem.class {
                Class::VeryFine => (suspects, true),
                _ => conflict::shrink(&problem, suspects, budget),
            };
            let mut lines: Vec<usize> = culprits.into_iter().map(|pair| problem.lines[pair]).collect();
            lines.sort_unstable();
            Verdict::Inconsistent(Conflict { lines, irreducible })
        }
    })
}

pub(crate) fn decide(problem: &Problem, budget: &Budget) -> Result<Answer, SolveError> {
    if let Some(misfit) = problem.pairs().find(|&pair| problem.band(pair).is_none()) {
        return Ok(Answer::No(vec![misfit]));
    }
    match problem.class {
        Class::VeryFine => Ok(very_fine::decide(problem, &mut budget.closing_meter())?),
        _ => search::decide(problem, budget),
    }
}
