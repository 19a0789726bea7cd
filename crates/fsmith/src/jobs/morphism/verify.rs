//! Checking that a morphism gives every pair.

use base::Split;
use morphism::{Morphism, Pairs};
use serde::Serialize;

use crate::words::counted;

/// What [`verify`] gives.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Verified {
    /// Whether the morphism gives every pair.
    pub consistent: bool,
    /// Where it does not.
    #[serde(flatten)]
    pub failure: Option<Failure>,
    #[serde(skip)]
    pairs: usize,
}

/// The pairs that a morphism does not give.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// The line of the first.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
    /// How many there are.
    pub wrong: usize,
}

/// Holds `morphism` to `pairs`.
///
/// ```
/// use fsmith::{base::{Budget, Split}, jobs::morphism::{check, verify}, morphism::Pairs};
///
/// let found = check(&Pairs::new(Split::Chars, [("a", "x")])?, &Default::default(), &Budget::unlimited())?;
/// let others = Pairs::new(Split::Chars, [("aa", "x x"), ("aaa", "x")])?;
/// assert_eq!(verify(&found.morphism.unwrap().0, &others).failure.unwrap().line, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn verify(morphism: &Morphism, pairs: &Pairs) -> Verified {
    let failure = morphism::verify(morphism, pairs).err().map(|mismatch| Failure {
        line: mismatch.line,
        cause: mismatch.to_string(),
        wrong: morphism::mistakes(morphism, pairs).count(),
    });
    Verified { consistent: failure.is_none(), failure, pairs: pairs.len() }
}

/// How inputs for `morphism` must be split, unless spaces in them can tell.
pub fn known_split(morphism: &Morphism) -> Option<Split> {
    (morphism.split() == Split::Words || morphism.inputs().get(" ").is_some()).then_some(morphism.split())
}

impl Verified {
    /// The result in words, which cite the pairs as `name`.
    pub fn describe(&self, name: &str) -> String {
        let all = counted(self.pairs, "pair");
        match &self.failure {
            None => format!("Verified: the morphism gives all {all}."),
            Some(Failure { line, cause, wrong }) => format!("{name}:{line}: {cause}\nIt gets {wrong} of {all} wrong."),
        }
    }
}
