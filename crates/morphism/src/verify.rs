//! Holding a morphism to pairs: Figure 1's check, and empirical risk (Jansche, sections 2.3 and 3.2).
//!
//! The morphism and the pairs may come from different files, so symbols are matched by name.

use std::fmt;

use base::{Budget, LimitError, Meter, Spent, Symbol};

use crate::{Cell, Loss, Morphism, NoRule, Pair, Pairs, loss};

/// A pair that a morphism gets wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct Mismatch {
    /// The pair's line.
    pub line: usize,
    /// Its input, as written.
    pub input: String,
    /// Its output, as written.
    pub expected: String,
    /// What the morphism gives.
    pub found: Result<String, NoRule>,
}

impl Mismatch {
    fn of(morphism: &Morphism, pairs: &Pairs, pair: Pair) -> Self {
        let (input, expected) = pairs.written(pair);
        let names = pair.input.iter().map(|&symbol| pairs.inputs().name(symbol));
        let found = morphism.translate_names(names).map(|names| names.join(" "));
        Self { line: pair.line, input, expected, found }
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.found {
            Ok(found) => write!(f, "{:?} gives {found:?}, not {:?}", self.input, self.expected),
            Err(no_rule) => write!(f, "{:?} gives nothing: {no_rule}", self.input),
        }
    }
}

/// Why a loss cannot be summed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LossError {
    /// The morphism lacks a rule that a pair needs.
    #[error(transparent)]
    Uncovered(#[from] Mismatch),
    /// The morphism and the pairs have too many output symbols between them.
    #[error(transparent)]
    Limit(#[from] LimitError),
}

/// Checks that `morphism` gives every pair's output, and names the first pair where it does not. Linear time.
pub fn verify(morphism: &Morphism, pairs: &Pairs) -> Result<(), Mismatch> {
    verify_within(morphism, pairs, &mut Budget::unlimited().meter()).expect("nothing can cancel this budget")
}

pub(crate) fn verify_within(
    morphism: &Morphism,
    pairs: &Pairs,
    meter: &mut Meter,
) -> Result<Result<(), Mismatch>, Spent> {
    let mut is_wrong = wrong_pair_test(morphism, pairs);
    for pair in pairs.iter() {
        meter.count(lookup_steps(morphism, pair))?;
        if is_wrong(&pair) {
            return Ok(Err(Mismatch::of(morphism, pairs, pair)));
        }
    }
    Ok(Ok(()))
}

fn lookup_steps(morphism: &Morphism, pair: Pair) -> usize {
    1 + pair.input.len() * morphism.width().lookup_steps()
}

/// The pairs that `morphism` gets wrong or has no rule for, in order. Linear time.
pub fn mistakes<'a>(morphism: &'a Morphism, pairs: &'a Pairs) -> impl Iterator<Item = Pair<'a>> {
    pairs.iter().filter(wrong_pair_test(morphism, pairs))
}

fn wrong_pair_test(morphism: &Morphism, pairs: &Pairs) -> impl FnMut(&Pair) -> bool {
    let mut scanner = Scanner::new(morphism, pairs);
    let outputs = morphism.outputs().translation_to(pairs.outputs());
    move |pair| {
        let expected = pair.output.iter().copied().map(Some);
        !scanner.output(pair.input).is_some_and(|found| found.iter().map(|symbol| outputs[symbol.index()]).eq(expected))
    }
}

/// The sum of `loss` over the pairs.
pub fn total_loss(morphism: &Morphism, pairs: &Pairs, loss: &dyn Loss) -> Result<u64, LossError> {
    let total = total_loss_within(morphism, pairs, loss, &mut Budget::unlimited().meter())?;
    Ok(total.expect("nothing can cancel this budget"))
}

/// None if the budget is spent first.
pub(crate) fn total_loss_within(
    morphism: &Morphism,
    pairs: &Pairs,
    loss: &dyn Loss,
    meter: &mut Meter,
) -> Result<Option<u64>, LossError> {
    let mut both = pairs.outputs().clone();
    let outputs = morphism.outputs().names().iter().map(|name| both.intern(name)).collect::<Result<Vec<_>, _>>()?;
    let mut scanner = Scanner::new(morphism, pairs);
    let mut total = 0;
    for pair in pairs.iter() {
        let found = scanner.output(pair.input).ok_or_else(|| Mismatch::of(morphism, pairs, pair))?;
        found.iter_mut().for_each(|symbol| *symbol = outputs[symbol.index()]);
        let own =
            meter.count(lookup_steps(morphism, pair)).and_then(|()| loss::metered(loss, found, pair.output, meter));
        let Ok(own) = own else { return Ok(None) };
        total += u64::from(own);
    }
    Ok(Some(total))
}

/// The empirical risk: the mean of `loss` over the pairs, or 0 if there are none.
pub fn risk(morphism: &Morphism, pairs: &Pairs, loss: &dyn Loss) -> Result<f64, LossError> {
    Ok(total_loss(morphism, pairs, loss)? as f64 / pairs.len().max(1) as f64)
}

/// Applies a morphism to the inputs of some pairs, in buffers that it keeps.
struct Scanner<'a> {
    morphism: &'a Morphism,
    inputs: Vec<Option<Symbol>>,
    padded: Vec<Cell>,
    output: Vec<Symbol>,
}

impl<'a> Scanner<'a> {
    fn new(morphism: &'a Morphism, pairs: &Pairs) -> Self {
        let inputs = pairs.inputs().translation_to(morphism.inputs());
        Self { morphism, inputs, padded: Vec::new(), output: Vec::new() }
    }

    /// The output in the morphism's own symbols, unless a rule is missing.
    fn output(&mut self, input: &[Symbol]) -> Option<&mut [Symbol]> {
        let width = self.morphism.width();
        self.padded.clear();
        self.padded.resize(input.len() + 2 * width.reach(), None);
        for (cell, symbol) in self.padded[width.reach()..].iter_mut().zip(input) {
            *cell = Some(self.inputs[symbol.index()]?);
        }
        self.output.clear();
        for window in self.padded.windows(width.cells()) {
            self.output.extend(self.morphism.image(window)?.iter().copied());
        }
        Some(&mut self.output)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{pairs, rules};
    use crate::{Levenshtein, ZeroOne};

    #[test]
    fn a_deleted_symbol_does_not_use_up_an_output_symbol() {
        // Figure 1 as printed compares f(x_i) with y_i, and would reject this.
        assert_eq!(verify(&rules(1, &[("a", ""), ("b", "x")]), &pairs(&[("ab", "x")])), Ok(()));
    }

    #[test]
    fn the_first_wrong_pair_is_named() {
        let morphism = rules(1, &[("a", "x"), ("b", "y z")]);
        let pairs = pairs(&[("ab", "x y z"), ("a", "x y"), ("b", "y"), ("c", "x")]);
        let mismatch = verify(&morphism, &pairs).unwrap_err();
        assert_eq!((mismatch.line, mismatch.to_string().as_str()), (2, r#""a" gives "x", not "x y""#));
        assert_eq!(mistakes(&morphism, &pairs).map(|pair| pair.line).collect::<Vec<_>>(), [2, 3, 4]);
    }

    #[test]
    fn an_unknown_symbol_is_not_taken_for_padding() {
        let morphism = rules(3, &[("#a#", "x")]);
        let found = |input| verify(&morphism, &pairs(&[(input, "x")])).unwrap_err().found;
        assert_eq!(found("a#"), Err(NoRule::Symbol("#".into())));
        assert_eq!(found("aa"), Err(NoRule::Window("#aa".into())));
    }

    #[test]
    fn risk_counts_repeats_and_symbols_that_the_pairs_lack() {
        let morphism = rules(1, &[("a", "q"), ("b", "y")]);
        let pairs = pairs(&[("aab", "x x y"), ("aab", "x x y"), ("b", "y"), ("", "")]);
        assert_eq!(risk(&morphism, &pairs, &ZeroOne), Ok(0.5));
        assert_eq!(total_loss(&morphism, &pairs, &Levenshtein), Ok(4));
    }
}
