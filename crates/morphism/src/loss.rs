//! Loss functions between a predicted string and the expected one (Jansche, section 2.3).

use base::{Budget, Meter, Spent, Symbol};

/// The cells of a table of edits that take about a hundredth of a second.
const LARGE_TABLE: usize = 1 << 22;

/// What a wrong output costs.
///
/// The loss must be 0 for equal strings and at least 1 for any others. Scale a fractional loss to whole numbers.
///
/// ```
/// use base::Symbol;
///
/// /// A wrong output costs the length of the longer string.
/// struct ByLength;
///
/// impl morphism::Loss for ByLength {
///     fn between(&self, predicted: &[Symbol], expected: &[Symbol]) -> u32 {
///         if predicted == expected { 0 } else { predicted.len().max(expected.len()) as u32 }
///     }
/// }
/// ```
pub trait Loss: Sync {
    /// The cost of giving `predicted` where `expected` is right.
    fn between(&self, predicted: &[Symbol], expected: &[Symbol]) -> u32;

    /// A floor under the loss of any two strings that are `edits` or more edits apart.
    ///
    /// The exact solver prunes with it. The default holds for every loss; a higher floor makes proofs shorter, and
    /// one that is too high makes them wrong.
    fn at_least(&self, edits: u32) -> u32 {
        edits.min(1)
    }

    /// Whether every wrong output costs exactly 1. The solvers then take shortcuts that hold for no other loss.
    fn is_zero_one(&self) -> bool {
        false
    }

    /// [`between`](Self::between) for long strings. A loss that is slow on them gives up once `budget` is spent.
    #[doc(hidden)]
    fn between_within(&self, predicted: &[Symbol], expected: &[Symbol], _budget: &Budget) -> Result<u32, Spent> {
        Ok(self.between(predicted, expected))
    }
}

/// The loss between two strings, counted on `meter`.
pub(crate) fn metered(
    loss: &dyn Loss,
    predicted: &[Symbol],
    expected: &[Symbol],
    meter: &mut Meter,
) -> Result<u32, Spent> {
    let cells = if loss.is_zero_one() { 0 } else { predicted.len().saturating_mul(expected.len()) };
    // A cell takes a few nanoseconds.
    meter.count(expected.len() + cells / 4)?;
    if cells < LARGE_TABLE {
        Ok(loss.between(predicted, expected))
    } else {
        loss.between_within(predicted, expected, meter.budget())
    }
}

/// 0 for the right string and 1 for any other. Linear time.
#[derive(Clone, Copy, Debug, Default)]
pub struct ZeroOne;

impl Loss for ZeroOne {
    fn between(&self, predicted: &[Symbol], expected: &[Symbol]) -> u32 {
        u32::from(predicted != expected)
    }

    fn is_zero_one(&self) -> bool {
        true
    }
}

/// The fewest insertions, deletions and substitutions that turn one string into the other.
///
/// Quadratic time in what is left once a shared beginning and end are set aside.
#[derive(Clone, Copy, Debug, Default)]
pub struct Levenshtein;

impl Loss for Levenshtein {
    fn between(&self, predicted: &[Symbol], expected: &[Symbol]) -> u32 {
        let [first, second] = differing_parts(predicted, expected);
        strsim::generic_levenshtein(&first, &second) as u32
    }

    fn between_within(&self, predicted: &[Symbol], expected: &[Symbol], budget: &Budget) -> Result<u32, Spent> {
        let [first, second] = differing_parts(predicted, expected);
        let edits = strsim::generic_levenshtein(&UntilSpent(&first, budget), &second);
        budget.check().map(|()| edits as u32)
    }

    fn at_least(&self, edits: u32) -> u32 {
        edits
    }
}

fn differing_parts(first: &[Symbol], second: &[Symbol]) -> [Vec<Symbol>; 2] {
    let head = first.iter().zip(second).take_while(|(a, b)| a == b).count();
    let rests = [&first[head..], &second[head..]];
    let tail = rests[0].iter().rev().zip(rests[1].iter().rev()).take_while(|(a, b)| a == b).count();
    rests.map(|rest| rest[..rest.len() - tail].to_vec())
}

/// A string that ends early if the budget is spent. Each of its symbols is a row of the table of edits.
struct UntilSpent<'a>(&'a [Symbol], &'a Budget);

impl<'a> IntoIterator for &'a UntilSpent<'_> {
    type Item = &'a Symbol;
    type IntoIter = Box<dyn Iterator<Item = &'a Symbol> + 'a>;

    fn into_iter(self) -> Self::IntoIter {
        Box::new(self.0.iter().take_while(|_| !self.1.is_spent()))
    }
}

#[test]
fn the_edit_distance_is_the_same_under_a_budget_until_that_is_spent() {
    let [first, second] = [[0, 1, 2, 3, 4], [0, 2, 3, 1, 4]].map(|string| string.map(Symbol::new));
    let budget = Budget::unlimited();
    assert_eq!(
        (Levenshtein.between(&first, &second), Levenshtein.between_within(&first, &second, &budget)),
        (2, Ok(2))
    );
    budget.cancel();
    assert_eq!(Levenshtein.between_within(&first, &second, &budget), Err(Spent));
}
