//! The consistency problems VFMC and FMC (Jansche, Problems 2 and 3): does some morphism give every pair's output?

mod conflict;
mod encoding;
mod propagation;
mod search;
mod very_fine;

use std::ops::Deref;

use base::{Budget, Symbol};
use serde::{Deserialize, Serialize};

use crate::class::Image;
use crate::problem::{BlankRules, Problem};
use crate::verify::verify_within;
use crate::window::WindowTable;
use crate::{Class, Morphism, Pairs, Scope, SolveError, Width, any};

/// Which morphisms [`check`] looks among.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CheckSettings {
    /// How long an image may be.
    pub class: Class,
    /// The most symbols in an image of [`Class::Any`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub longest: Option<usize>,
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
    /// Whether it is proved that the rest can hold once any one line is left out. Only a spent budget, or a
    /// limit, leaves that open.
    pub irreducible: bool,
}

/// A verdict in a problem's own numbers.
pub(crate) enum Answer<I = Image> {
    Yes(Vec<I>),
    /// These pairs cannot hold together. Those nearest the contradiction come first.
    No(Vec<usize>),
}

/// Finds a morphism that gives every pair's output, or proves that there is none.
///
/// Very fine morphisms take linear time. The other classes are NP-complete. Short images go to propagation and a SAT
/// solver, and those of any length to linear equations and a search.
pub fn check(pairs: &Pairs, settings: &CheckSettings, budget: &Budget) -> Result<Verdict, SolveError> {
    match verdict(pairs, settings, budget) {
        Err(SolveError::OutOfTime) => Ok(Verdict::Undecided),
        outcome => outcome,
    }
}

fn verdict(pairs: &Pairs, settings: &CheckSettings, budget: &Budget) -> Result<Verdict, SolveError> {
    let scope = Scope::new(settings.class, settings.longest)?;
    let pose = if settings.class == Class::VeryFine { Problem::with_repeats } else { Problem::new };
    let (problem, windows) = pose(pairs, scope, settings.window, &mut budget.meter())?;
    if problem.class == Class::Any {
        let answer = match misfit(&problem) {
            Some(pair) => Answer::No(vec![pair]),
            None => any::decide(&problem, usize::MAX, budget)?.ok_or(SolveError::OutOfTime)?,
        };
        return explained(answer, &problem, &windows, pairs, budget);
    }
    explained(decide(&problem, budget)?, &problem, &windows, pairs, budget)
}

fn explained(
    answer: Answer<impl Deref<Target = [Symbol]>>,
    problem: &Problem,
    windows: &WindowTable,
    pairs: &Pairs,
    budget: &Budget,
) -> Result<Verdict, SolveError> {
    Ok(match answer {
        Answer::Yes(images) => {
            let meter = &mut budget.closing_meter();
            let morphism = BlankRules::new(pairs, windows, meter)?.filled(&images);
            verify_within(&morphism, pairs, meter)?.map_err(|mismatch| SolveError::Unverified(mismatch.to_string()))?;
            Verdict::Consistent(morphism)
        }
        Answer::No(suspects) => {
            let (culprits, irreducible) = match problem.class {
                Class::VeryFine => (suspects, true),
                _ => conflict::shrink(problem, suspects, budget),
            };
            let mut lines: Vec<usize> = culprits.into_iter().map(|pair| problem.lines[pair]).collect();
            lines.sort_unstable();
            Verdict::Inconsistent(Conflict { lines, irreducible })
        }
    })
}

/// A pair whose output is too long or too short for the class.
fn misfit(problem: &Problem) -> Option<usize> {
    problem.pairs().find(|&pair| problem.band(pair).is_none())
}

/// For images of up to two symbols.
pub(crate) fn decide(problem: &Problem, budget: &Budget) -> Result<Answer, SolveError> {
    if let Some(misfit) = misfit(problem) {
        return Ok(Answer::No(vec![misfit]));
    }
    match problem.class {
        Class::VeryFine => Ok(very_fine::decide(problem, &mut budget.closing_meter())?),
        _ => search::decide(problem, budget),
    }
}
