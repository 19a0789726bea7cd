//! 3SAT to FMC (Jansche, Definitions 4 to 6): pairs that some fine morphism gives just if a formula is satisfiable.
//!
//! Variable 7 has the symbols `x7` and `~x7`. The other symbols are named as in the paper, with their variable's or
//! clause's number.
//!
//! Time and size are linear in the formula.

use std::collections::{BTreeMap, BTreeSet};

use base::{LimitError, Split};

use super::formula::holds;
use super::{Assignment, Formula};
use crate::{Morphism, Pairs, Width, limits};

/// Which gadgets stand for variables and clauses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gadgets {
    /// The paper's, with the output symbols `T` and `F`.
    #[default]
    Paper,
    /// With the one output symbol `1`: ⟨v ~v, 1⟩ for a variable, and ⟨l1 l2 l3 e f, 1 1 1⟩ for a clause.
    Unary,
}

/// A formula with its pairs.
#[derive(Clone, Debug)]
pub struct Reduction {
    gadgets: Gadgets,
    clauses: Vec<[i32; 3]>,
    /// The formula's own variables have at most this number. Those that splitting adds come after.
    highest: u32,
    pairs: Pairs,
}

fn name(literal: i32) -> String {
    format!("{}x{}", if literal < 0 { "~" } else { "" }, literal.unsigned_abs())
}

impl Reduction {
    /// Reduces `formula`. A short clause repeats a literal, and a long one is split with new variables.
    pub fn new(formula: &Formula, gadgets: Gadgets) -> Result<Self, LimitError> {
        let highest = formula.variables().last().copied().unwrap_or(0);
        limits::REDUCTION_SYMBOLS.check(formula.clauses().iter().map(|clause| clause.len().div_ceil(3)).sum())?;
        let clauses = in_threes(formula, highest as i32);
        let variables = variables(&clauses);
        let (for_variable, for_clause) = if gadgets == Gadgets::Paper { (4, 8) } else { (2, 2) };
        limits::REDUCTION_SYMBOLS.check(for_variable * variables.len() + for_clause * clauses.len())?;

        let mut rows = Vec::new();
        for v in variables {
            match gadgets {
                Gadgets::Paper => {
                    rows.extend([(format!("a{v} x{v} ~x{v} b{v}"), "F T F"), (format!("a{v} b{v}"), "F")])
                }
                Gadgets::Unary => rows.push((format!("x{v} ~x{v}"), "1")),
            }
        }
        for (i, clause) in (1..).zip(&clauses) {
            let literals = clause.map(name);
            if gadgets == Gadgets::Paper {
                rows.extend((1..).zip(literals).map(|(j, literal)| (format!("c{i}_{j} {literal} d{i}_{j}"), "F T")));
                rows.push((format!("d{i}_1 d{i}_2 d{i}_3 e{i} f{i}"), "T T"));
            } else {
                rows.push((format!("{} e{i} f{i}", literals.join(" ")), "1 1 1"));
            }
        }
        Ok(Self { gadgets, clauses, highest, pairs: Pairs::new(Split::Words, rows)? })
    }

    /// The pairs.
    pub fn pairs(&self) -> &Pairs {
        &self.pairs
    }

    /// The assignment that `morphism` stands for. It satisfies the formula if the morphism gives every pair.
    pub fn assignment(&self, morphism: &Morphism) -> Assignment {
        let own = variables(&self.clauses).into_iter().filter(|&variable| variable <= self.highest);
        let is_true = |variable: u32| morphism.translate(&name(variable as i32)).is_ok_and(|it| it == [self.truth().0]);
        own.map(|variable| (variable, is_true(variable))).collect()
    }

    /// A morphism that gives every pair, unless `assignment` does not satisfy the formula.
    pub fn morphism(&self, assignment: &Assignment) -> Option<Morphism> {
        let (assignment, (yes, no)) = (self.extended(assignment), self.truth());
        let pick = |condition: bool, then, otherwise| if condition { then } else { otherwise };
        let mut rules = BTreeMap::new();
        for v in variables(&self.clauses) {
            let value = holds(v as i32, &assignment);
            rules.extend([(format!("x{v}"), pick(value, yes, no)), (format!("~x{v}"), pick(value, no, yes))]);
            rules.extend([(format!("a{v}"), pick(value, no, "")), (format!("b{v}"), pick(value, "", no))]);
        }
        for (i, clause) in (1..).zip(&self.clauses) {
            let values = clause.map(|literal| holds(literal, &assignment));
            for (j, value) in (1..).zip(values) {
                rules.extend([(format!("c{i}_{j}"), pick(value, no, "")), (format!("d{i}_{j}"), pick(value, "", yes))]);
            }
            let true_ones = values.iter().filter(|&&value| value).count().checked_sub(1)?;
            let padding = if self.gadgets == Gadgets::Paper { true_ones } else { 2 - true_ones };
            rules.extend([
                (format!("e{i}"), pick(padding >= 1, yes, "")),
                (format!("f{i}"), pick(padding >= 2, yes, "")),
            ]);
        }
        let (inputs, outputs) = (self.pairs.inputs(), self.pairs.outputs());
        let mut morphism = Morphism::new(inputs.clone(), outputs.clone(), Split::Words, Width::ONE).ok()?;
        for symbol in inputs.symbols() {
            morphism.insert(&[Some(symbol)], outputs.get(rules[inputs.name(symbol)]).as_slice()).ok()?;
        }
        Some(morphism)
    }

    /// The images of a true and of a false literal.
    fn truth(&self) -> (&'static str, &'static str) {
        if self.gadgets == Gadgets::Paper { ("T", "F") } else { ("1", "") }
    }

    /// With the variables that splitting adds. One is true when its clause's true literal is still to come.
    fn extended(&self, assignment: &Assignment) -> Assignment {
        let mut all: Assignment = assignment.range(..=self.highest).map(|(&own, &value)| (own, value)).collect();
        for &[first, second, link] in self.clauses.iter().filter(|clause| clause[2] > self.highest as i32) {
            all.insert(link as u32, !holds(first, &all) && !holds(second, &all));
        }
        all
    }
}

fn variables(clauses: &[[i32; 3]]) -> BTreeSet<u32> {
    clauses.iter().flatten().map(|literal| literal.unsigned_abs()).collect()
}

/// Clauses of exactly three literals that are satisfiable just if `formula` is.
fn in_threes(formula: &Formula, mut last_variable: i32) -> Vec<[i32; 3]> {
    let mut threes = Vec::new();
    for clause in formula.clauses() {
        let Some((&(mut head), mut rest)) = clause.split_first() else {
            last_variable += 1;
            threes.extend([[last_variable; 3], [-last_variable; 3]]);
            continue;
        };
        while rest.len() > 2 {
            last_variable += 1;
            threes.push([head, rest[0], last_variable]);
            (head, rest) = (-last_variable, &rest[1..]);
        }
        threes.push([head, *rest.first().unwrap_or(&head), *rest.last().unwrap_or(&head)]);
    }
    threes
}

#[cfg(test)]
mod tests {
    use base::Budget;
    use proptest::prelude::*;

    use super::*;
    use crate::{CheckSettings, Verdict, check, verify};

    fn literals() -> impl Strategy<Value = i32> {
        (1..5_i32, any::<bool>()).prop_map(|(variable, is_plain)| if is_plain { variable } else { -variable })
    }

    proptest! {
        #![proptest_config(crate::testing::config(150))]

        #[test]
        fn the_answer_survives_both_reductions(clauses in prop::collection::vec(prop::collection::vec(literals(), 0..6), 1..9)) {
            let formula = Formula::new(clauses).unwrap();
            let all: Vec<Assignment> = (0..16).map(|bits| (1..5).map(|v| (v, bits >> (v - 1) & 1 == 1)).collect()).collect();
            let satisfiable = all.iter().any(|assignment| formula.is_satisfied_by(assignment));
            prop_assert_eq!(formula.is_satisfiable(&Budget::unlimited()), Some(satisfiable));
            for gadgets in [Gadgets::Paper, Gadgets::Unary] {
                let reduction = Reduction::new(&formula, gadgets).unwrap();
                match check(reduction.pairs(), &CheckSettings::default(), &Budget::unlimited()).unwrap() {
                    Verdict::Consistent(found) => prop_assert!(formula.is_satisfied_by(&reduction.assignment(&found))),
                    verdict => prop_assert!(!satisfiable && matches!(verdict, Verdict::Inconsistent(_))),
                }
                for assignment in &all {
                    let verified = reduction.morphism(assignment).map(|it| verify(&it, reduction.pairs()));
                    prop_assert_eq!(verified, formula.is_satisfied_by(assignment).then_some(Ok(())));
                }
            }
        }

        #[test]
        fn theorem_2_gives_the_sizes(clauses in prop::collection::vec(prop::collection::vec(literals(), 1..4), 1..9)) {
            let formula = Formula::new(clauses).unwrap();
            let (m, n) = (formula.variables().len(), formula.clauses().len());
            let pairs = Reduction::new(&formula, Gadgets::Paper).unwrap().pairs;
            prop_assert_eq!([pairs.size(), pairs.len(), pairs.inputs().len()], [10 * m + 22 * n, 2 * m + 4 * n, 4 * m + 8 * n]);
        }
    }
}
