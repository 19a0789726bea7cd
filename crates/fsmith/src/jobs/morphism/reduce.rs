//! Turning a formula into pairs that a fine morphism gives just if the formula is satisfiable.

use std::fmt::{self, Display};

use base::LimitError;
use morphism::{Formula, Gadgets, Reduction};
use serde::Serialize;

/// What [`reduce`] gives. It displays as "9 pairs, of 40 symbols in all, over 12 input symbols".
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reduced {
    /// The pairs, and the way back from a morphism to an assignment.
    #[serde(skip)]
    pub reduction: Reduction,
    /// The formula's variables.
    pub variables: usize,
    /// Its clauses.
    pub clauses: usize,
    /// The pairs.
    pub pairs: usize,
    /// The symbols in all of them.
    pub size: usize,
    /// The distinct symbols of their inputs.
    pub input_symbols: usize,
}

/// The pairs of `formula`.
///
/// ```
/// use fsmith::{base::Budget, jobs::morphism::{check, reduce}, morphism::{Formula, Gadgets}};
///
/// let reduced = reduce(&Formula::new(vec![vec![1], vec![-1]])?, Gadgets::Paper)?;
/// assert_eq!(check(reduced.reduction.pairs(), &Default::default(), &Budget::unlimited())?.consistent, Some(false));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn reduce(formula: &Formula, gadgets: Gadgets) -> Result<Reduced, LimitError> {
    let reduction = Reduction::new(formula, gadgets)?;
    let (variables, clauses, made) = (formula.variables().len(), formula.clauses().len(), reduction.pairs());
    let (pairs, size, input_symbols) = (made.len(), made.size(), made.inputs().len());
    Ok(Reduced { reduction, variables, clauses, pairs, size, input_symbols })
}

impl Display for Reduced {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { pairs, size, input_symbols, .. } = self;
        write!(f, "{pairs} pairs, of {size} symbols in all, over {input_symbols} input symbols")
    }
}
