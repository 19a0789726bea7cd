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
}

/// 0 for the right string and 1 for any other. Linear time.
#[derive(Clone, Copy, Debug, Default)]
pub struct ZeroOne;

impl Loss for ZeroOne {
    fn between(&self, predicted: &[Symbol], expected: &[Symbol]) -> u32 {
        u32::from(predicted != expected)
    }
}

/// The fewest insertions, deletions and substitutions that turn one string into the other.
///
/// Quadratic time in what is left once a shared beginning and end are set aside.
#[derive(Clone, Copy, Debug, Default)]
pub struct Levenshtein;

impl Loss for Levenshtein {
    fn between(&self, predicted: &[Symbol], expected: &[Symbol]) -> u32 {
        strsim::generic_levenshtein(&predicted.to_vec(), &expected.to_vec()) as u32
    }

    fn at_least(&self, edits: u32) -> u32 {
        edits
    }
}
