//! Strings that a sample labels in more than one way.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use automata::{PrefixTree, Sample};

/// The most symbols of a string that a message quotes.
const QUOTED_SYMBOLS: usize = 40;

/// One string, or one prefix of traces, with two outputs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    /// The string. A long one is cut, and ends in `…`.
    pub string: String,
    /// The first line that labels it, and the first that disagrees.
    pub lines: [usize; 2],
}

impl Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "lines {} and {} give {:?} different labels", self.lines[0], self.lines[1], self.string)
    }
}

/// All conflicts, by the line that disagrees. `tree` must be that of `sample`.
pub(super) fn find(sample: &Sample, tree: &PrefixTree) -> Vec<Conflict> {
    let mut witnesses: BTreeMap<_, _> = tree.conflicts().map(|node| (node, (None, false))).collect();
    let mut conflicts = Vec::new();
    if witnesses.is_empty() {
        return conflicts;
    }
    for example in sample.examples() {
        let (mut node, mut depth) = (0, 0);
        for (length, label, line) in example.observations() {
            node = example.input()[depth..length].iter().fold(node, |node, &on| tree.child(node, on).unwrap_or(0));
            depth = length;
            let Some((first, reported)) = witnesses.get_mut(&node) else { continue };
            let (first_label, first_line) = *first.get_or_insert((label, line));
            if label != first_label && !std::mem::replace(reported, true) {
                let start = sample.signature().spell(&example.input()[..length.min(QUOTED_SYMBOLS)]);
                let string = if length > QUOTED_SYMBOLS { start + "…" } else { start };
                conflicts.push(Conflict { string, lines: [first_line.min(line), first_line.max(line)] });
            }
        }
    }
    conflicts.sort_by_key(|conflict| conflict.lines[1]);
    conflicts
}
