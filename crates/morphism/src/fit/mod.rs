//! Empirical risk minimisation (Jansche, Problem 1), in its optimisation, evaluation and decision forms.
//!
//! With very fine morphisms and the zero-one loss, this is MAX-VFMC.

mod bound;
mod counts;
pub(crate) mod exact;
pub(crate) mod local;
mod relax;

use std::ops::Deref;
use std::str::FromStr;

use base::{Budget, SettingError, Symbol};
use serde::{Deserialize, Serialize};

use crate::problem::{BlankRules, Problem};
use crate::verify::total_loss_within;
use crate::{Class, Loss, Morphism, Pairs, Scope, SolveError, Width, any, limits};

/// How [`fit`] searches.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// Branch and bound, from the result of local search. It may take exponential time, so under [`Class::Any`] it
    /// gives up after a counted effort, unless there is a [`budget`](FitSettings::budget) to decide.
    #[default]
    Exact,
    /// Greedy construction, then local search.
    Local,
}

impl FromStr for Method {
    type Err = SettingError;

    fn from_str(name: &str) -> Result<Self, SettingError> {
        base::choose("method", name)
    }
}

/// Which morphisms [`fit`] looks among, and how.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FitSettings {
    /// How long an image may be.
    pub class: Class,
    /// The most symbols in an image of [`Class::Any`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub longest: Option<usize>,
    /// How many symbols a rule sees.
    pub window: Width,
    /// How to search.
    pub method: Method,
    /// The decision form: stop once it is known whether some morphism has at most this total loss.
    pub budget: Option<u64>,
    /// The seed of local search.
    pub seed: u64,
}

/// The best morphism found, and what is proved about it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fit {
    /// A rule for each window of the pairs.
    pub morphism: Morphism,
    /// Its loss, summed over the pairs.
    pub total_loss: u64,
    /// Proved: no morphism of the class has a smaller total loss than this.
    pub lower_bound: u64,
}

impl Fit {
    /// Whether it is proved that no morphism of the class does better.
    pub fn is_optimal(&self) -> bool {
        self.total_loss == self.lower_bound
    }

    /// Whether some morphism of the class has a total loss of at most `budget`, if that is known.
    pub fn within(&self, budget: u64) -> Option<bool> {
        (self.total_loss <= budget || self.lower_bound > budget).then_some(self.total_loss <= budget)
    }
}

/// Finds a morphism of low total loss, and a bound on the lowest. A spent `budget` gives the best so far.
///
/// # Errors
///
/// [`SolveError::OutOfTime`] if the pairs are so many or so long that no morphism was scored by then.
pub fn fit(pairs: &Pairs, loss: &dyn Loss, settings: &FitSettings, budget: &Budget) -> Result<Fit, SolveError> {
    let meter = &mut budget.closing_meter();
    let scope = Scope::new(settings.class, settings.longest)?;
    let (problem, windows) = Problem::new(pairs, scope, settings.window, meter)?;
    if problem.symbols == 0 && !problem.class.deletes() && problem.windows() > 0 {
        return Err(SolveError::NoOutputSymbols);
    }
    if !loss.is_zero_one() {
        limits::EDIT_CELLS.check(problem.pairs().map(|pair| problem.edit_cells(pair)).sum())?;
    }
    if settings.method == Method::Exact && problem.class != Class::Any {
        bound::check_size(&problem, loss)?;
    }
    let rules = BlankRules::new(pairs, &windows, meter)?;
    drop(windows);
    let mut lower_bound = floor_from_lengths(&problem, scope, loss);
    let enough = settings.budget.unwrap_or(0).max(lower_bound);
    let is_refuted = settings.budget.is_some_and(|most| most < lower_bound);
    let effort = match settings.method {
        _ if is_refuted => local::Effort::GUESS,
        Method::Local => local::Effort { work: 1_000_000_000, enough, seed: settings.seed },
        Method::Exact => local::Effort { work: 100_000_000, enough, seed: settings.seed },
    };
    let wants_proof = |found: u64| settings.method == Method::Exact && found > enough && !is_refuted;
    if problem.class == Class::Any {
        let mut best = any::climb(&problem, loss, effort, budget)?;
        if wants_proof(best.loss) {
            lower_bound = any::prove(&problem, loss, &mut best, lower_bound, settings.budget, budget);
        }
        return verified(rules, &best, lower_bound, pairs, loss, budget);
    }
    let mut best = local::search(&problem, loss, effort, budget)?;
    if wants_proof(best.loss) {
        lower_bound = exact::search(&problem, loss, &mut best, lower_bound, settings.budget, budget);
    }
    verified(rules, &best, lower_bound, pairs, loss, budget)
}

fn verified(
    rules: BlankRules,
    best: &local::Solution<impl Deref<Target = [Symbol]>>,
    lower_bound: u64,
    pairs: &Pairs,
    loss: &dyn Loss,
    budget: &Budget,
) -> Result<Fit, SolveError> {
    let morphism = rules.filled(&best.images);
    // The search's own sum stands if there is no time left to check it.
    let checked = total_loss_within(&morphism, pairs, loss, &mut budget.closing_meter());
    let total_loss = checked.map_err(|error| SolveError::Unverified(error.to_string()))?.unwrap_or(best.loss);
    if total_loss != best.loss || lower_bound > total_loss {
        let claims = format!("a loss of {} and a bound of {lower_bound}, where the loss is {total_loss}", best.loss);
        return Err(SolveError::Unverified(claims));
    }
    Ok(Fit { morphism, total_loss, lower_bound })
}

/// What outputs that are too long or too short for the class must cost.
fn floor_from_lengths(problem: &Problem, scope: Scope, loss: &dyn Loss) -> u64 {
    let floor = |pair: usize| {
        let (lengths, length) = (scope.output_lengths(problem.inputs[pair].len()), problem.outputs[pair].len());
        let gap = length.abs_diff(length.clamp(*lengths.start(), *lengths.end()));
        problem.weights[pair] * u64::from(loss.at_least(gap as u32))
    };
    problem.pairs().map(floor).sum()
}
