//! How far a sample supports the machine learned from it.
//!
//! The measure is the bits that the machine saves against the machine of one state. Labels that are random allow a
//! saving of s bits with a probability of about 2⁻ˢ.

use automata::{PrefixTree, Score};
use serde::Serialize;

/// A saving that chance gives once in a million samples.
const CONVINCING_BITS: f64 = 20.0;

/// How far the sample supports the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// The machine explains far more than it costs.
    Supported,
    /// The sample is too small for a machine of this size.
    Thin,
    /// The machine explains under half of what the machine of one state gets wrong.
    Rough,
    /// Nothing did better than the commonest output.
    NoPattern,
    /// All labels are the same.
    OneLabel,
}

impl Verdict {
    pub(super) fn of(best: &Score, majority: &Score, tree: &PrefixTree) -> Self {
        let saved = majority.bits() - best.bits();
        if tree.label_totals().iter().filter(|&&count| count > 0).count() == 1 {
            Self::OneLabel
        } else if majority.mistakes == 0 {
            // Each input has one output, so there is nothing to save.
            if tree.observations() as f64 > best.machine_bits + CONVINCING_BITS { Self::Supported } else { Self::Thin }
        } else if best.states == 1 {
            Self::NoPattern
        } else if 2 * best.mistakes > majority.mistakes {
            Self::Rough
        } else if saved < best.machine_bits.max(CONVINCING_BITS) {
            Self::Thin
        } else {
            Self::Supported
        }
    }

    /// What a user should know and do, unless all is well. [`Summary::advice`](crate::Summary::advice) also knows why the
    /// run ended.
    pub fn advice(self) -> Option<&'static str> {
        match self {
            Self::Supported => None,
            Self::Thin => Some(
                "The sample is too thin to support this machine: others may fit it as well. \
                 Label more strings; `fsmith suggest` picks them.",
            ),
            Self::Rough => Some(
                "The machine leaves much unexplained. Either many labels are wrong, or the sample is too thin \
                 or the time too short to find the right one.",
            ),
            Self::NoPattern => Some(
                "Found no pattern: no machine did better than the commonest output. The labels may be random, \
                 or the sample too thin or the time too short to find their rule.",
            ),
            Self::OneLabel => Some(
                "Every example has the same label, so the machine gives it to every string. \
                 Examples of the other label are missing; add some.",
            ),
        }
    }
}
