//! Formulas in conjunctive normal form.

use std::collections::{BTreeMap, BTreeSet};

use base::sat::Sat;
use base::{Budget, LimitError};
use rustc_hash::FxHashMap;

use crate::limits;

/// The truth value of each variable, by its number. One that is absent is false.
pub type Assignment = BTreeMap<u32, bool>;

/// Why some clauses are not a formula.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FormulaError {
    /// A literal is 0.
    #[error("0 is not a literal; number the variables from 1")]
    Zero,
    /// A variable's number is too high.
    #[error(transparent)]
    Limit(#[from] LimitError),
}

/// Clauses that must all hold. A literal is a variable's number, negated for its opposite.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formula {
    clauses: Vec<Vec<i32>>,
}

pub(super) fn holds(literal: i32, assignment: &Assignment) -> bool {
    assignment.get(&literal.unsigned_abs()).is_some_and(|&value| value) == (literal > 0)
}

impl Formula {
    /// A formula of clauses of any length.
    pub fn new(clauses: Vec<Vec<i32>>) -> Result<Self, FormulaError> {
        for &literal in clauses.iter().flatten() {
            limits::VARIABLE_NUMBER.check(literal.unsigned_abs() as usize)?;
            if literal == 0 {
                return Err(FormulaError::Zero);
            }
        }
        Ok(Self { clauses })
    }

    /// The clauses, in order.
    pub fn clauses(&self) -> &[Vec<i32>] {
        &self.clauses
    }

    /// The variables that occur.
    pub fn variables(&self) -> BTreeSet<u32> {
        self.clauses.iter().flatten().map(|literal| literal.unsigned_abs()).collect()
    }

    /// Whether every clause has a true literal.
    pub fn is_satisfied_by(&self, assignment: &Assignment) -> bool {
        self.clauses.iter().all(|clause| clause.iter().any(|&literal| holds(literal, assignment)))
    }

    /// What the SAT solver says of the formula itself, with no reduction. None if `budget` ran out.
    pub fn is_satisfiable(&self, budget: &Budget) -> Option<bool> {
        let (mut sat, mut renumbered, meter) = (Sat::new(budget), FxHashMap::default(), &mut budget.meter());
        for clause in &self.clauses {
            meter.count(1 + clause.len()).ok()?;
            let mut variable = |own: u32| *renumbered.entry(own).or_insert_with(|| sat.variable());
            let literals: Vec<i32> = clause.iter().map(|own| own.signum() * variable(own.unsigned_abs())).collect();
            sat.add(literals);
        }
        sat.solve([], None)
    }
}
