//! How often a machine agrees with a network, and where it does not.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use automata::Machine;
use base::Symbol;
use extract::Observed;
use serde::Serialize;

use super::strings::Word;

/// The most strings that one label of the network, or of the machine, counts for in a band of lengths.
pub const LABEL_QUOTA: usize = 250;

/// The fidelity on fresh strings of some lengths.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Band {
    /// The shortest length.
    pub min_length: usize,
    /// The longest.
    pub max_length: usize,
    /// The share of strings on which the two agree, where each label has as many strings as were found, up to a quota.
    pub fidelity: f64,
    /// The same share of strings that were drawn, or recorded, with no regard to their labels.
    pub plain_fidelity: f64,
}

/// A string to which the two give different labels, though they agree on all its prefixes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Disagreement {
    /// The string, as a user would type it.
    pub string: String,
    /// Its symbols.
    pub symbols: Vec<String>,
    /// The network's label.
    pub network: String,
    /// The machine's.
    pub machine: String,
}

/// `observed` without the labels of strings shorter than `shortest`.
pub fn from_length(mut observed: Observed, shortest: usize) -> Observed {
    let short = observed.lengths().partition_point(|&length| length < shortest);
    observed.labels[..short].fill(None);
    observed
}

/// Up to four ranges of lengths, of which each ends at twice the end of the one before.
pub fn bands(shortest: usize, longest: usize) -> impl Iterator<Item = RangeInclusive<usize>> {
    let starts = [0, longest / 8 + 1, longest / 4 + 1, longest / 2 + 1];
    let ranges = starts.into_iter().zip([8, 4, 2, 1]).map(move |(start, part)| start.max(shortest)..=longest / part);
    ranges.filter(|range| !range.is_empty())
}

impl Band {
    /// From all prefixes in `random`, and from whole strings that were `guided` by the machine's labels. None if no
    /// prefix of these lengths has a label.
    pub(super) fn of(
        machine: &Machine,
        lengths: RangeInclusive<usize>,
        random: &Observed,
        guided: Option<(&Observed, &[Word])>,
    ) -> Option<Self> {
        // Each tally has the strings that agree, and all strings.
        let mut by_label: BTreeMap<Symbol, [f64; 2]> = BTreeMap::new();
        let add = |sum: [f64; 2], more: [f64; 2]| [sum[0] + more[0], sum[1] + more[1]];
        let tally = |is_wrong: bool, count: usize| [if is_wrong { 0.0 } else { count as f64 }, count as f64];
        for (node, (length, is_wrong)) in random.lengths().into_iter().zip(random.disputed(machine)).enumerate() {
            if let Some(label) = random.labels[node].filter(|_| lengths.contains(&length)) {
                let sum = by_label.entry(label).or_default();
                *sum = add(*sum, tally(is_wrong, random.tree.through(node)));
            }
        }
        let plain = by_label.values().copied().reduce(add)?;
        let capped = |sum: &[f64; 2]| sum.map(|count| count * (LABEL_QUOTA as f64 / sum[1]).min(1.0));
        let mut even = by_label.values().map(capped).reduce(add)?;
        if let Some((observed, words)) = guided {
            let disputed = observed.disputed(machine);
            let ends = words.iter().filter_map(|word| observed.path(word).last());
            even =
                ends.filter(|&end| observed.labels[end].is_some()).map(|end| tally(disputed[end], 1)).fold(even, add);
        }
        let ((min_length, max_length), share) = (lengths.into_inner(), |sum: [f64; 2]| sum[0] / sum[1]);
        Some(Self { min_length, max_length, fidelity: share(even), plain_fidelity: share(plain) })
    }
}

/// Up to `most` of the shortest strings on which `machine` first goes wrong, each with the network's label.
pub fn shortest<'a>(seen: impl Iterator<Item = &'a Observed>, machine: &Machine, most: usize) -> Vec<(Word, Symbol)> {
    let mut found = Vec::new();
    for observed in seen {
        let nodes = observed.first_disputes(machine).into_iter().take(most);
        found.extend(nodes.filter_map(|node| Some((observed.tree.word(node), observed.labels[node]?))));
    }
    found.sort_by(|(a, _), (b, _)| (a.len(), a).cmp(&(b.len(), b)));
    found.dedup_by(|a, b| a.0 == b.0);
    found.truncate(most);
    found
}

/// The same strings, without the labels.
pub fn failures<'a>(seen: impl Iterator<Item = &'a Observed>, machine: &Machine, most: usize) -> Vec<Word> {
    shortest(seen, machine, most).into_iter().map(|(word, _)| word).collect()
}
