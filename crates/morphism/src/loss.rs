//! Loss functions between a predicted string and the expected one (Jansche, section 2.3).

use base::Symbol;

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
        let head = predicted.iter().zip(expected).take_while(|(a, b)| a == b).count();
        let rests = [&predicted[head..], &expected[head..]];
        let tail = rests[0].iter().rev().zip(rests[1].iter().rev()).take_while(|(a, b)| a == b).count();
        let [first, second] = rests.map(|rest| rest[..rest.len() - tail].to_vec());
        strsim::generic_levenshtein(&first, &second) as u32
    }

    fn at_least(&self, edits: u32) -> u32 {
        edits
    }
}
