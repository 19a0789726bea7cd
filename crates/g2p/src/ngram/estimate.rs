//! Interpolated modified Kneser-Ney smoothing (Chen and Goodman, 1998).
//!
//! One sort of the corpus's positions gives the whole trie, so time is O(n log n) and memory O(n × order).

use std::ops::Range;

use base::{Meter, Spent};

use super::{COST_UNIT, Ngrams, Node};
use crate::inventory::Graphone;

const TOKEN_BITS: usize = 16;

/// An n-gram, counted.
#[derive(Clone, Copy, Default)]
struct Tally {
    token: u16,
    child_count: u16,
    count: u32,
}

impl Ngrams {
    /// Every one of the `graphones` gets a probability, whether `words` have it or not.
    #[cfg(any(feature = "training", test))]
    pub fn estimate<'a>(
        words: impl Iterator<Item = &'a [Graphone]>,
        graphones: usize,
        order: usize,
        meter: &mut Meter,
    ) -> Result<Self, Spent> {
        let boundary = graphones as Graphone;
        let mut keys = Vec::new();
        let kept_bits = u128::MAX << (TOKEN_BITS * (super::MAX_ORDER - order));
        for word in words {
            let mut key = prepended(0, boundary);
            for &token in word.iter().chain([&boundary]) {
                key = prepended(key, token) & kept_bits;
                keys.push(key);
            }
        }
        meter.count(4 * keys.len())?;
        rayon::slice::ParallelSliceMut::par_sort_unstable(&mut keys[..]);
        Self::of_keys(keys.into_iter().map(|key| (key, 1)), boundary, order, meter)
    }

    /// From the sorted [keys](key_of) of what follows each position of the words, with their counts.
    pub(super) fn of_keys(
        keys: impl Iterator<Item = (u128, u32)>,
        boundary: Graphone,
        order: usize,
        meter: &mut Meter,
    ) -> Result<Self, Spent> {
        let tallies = count(keys, boundary, order, meter)?;
        let mut levels = Vec::new();
        let mut counts = Vec::new();
        let mut nodes = Vec::with_capacity(tallies.iter().map(Vec::len).sum());
        let mut first_child = 1;
        for level in tallies {
            meter.count(level.len())?;
            levels.push(nodes.len()..nodes.len() + level.len());
            for Tally { token, child_count, count } in level {
                let backoff = if child_count == 0 { count.min(u16::MAX.into()) as u16 } else { 0 };
                nodes.push(Node { token, cost: 0, backoff, child_count, first_child });
                counts.push(count);
                first_child += u32::from(child_count);
            }
        }
        let mut model = Self { nodes, boundary };
        let suffixes = model.suffixes(meter)?;
        model.count_continuations(&levels, &suffixes, &mut counts);
        model.smooth(&levels, &suffixes, &counts, meter)?;
        Ok(model)
    }

    /// The number of n-grams.
    #[cfg(any(feature = "training", test))]
    pub fn len(&self) -> usize {
        self.nodes.len() - 1
    }

    /// For each n-gram, the one without its first token.
    pub(super) fn suffixes(&self, meter: &mut Meter) -> Result<Vec<u32>, Spent> {
        let mut suffixes = vec![0; self.nodes.len()];
        for (parent, node) in self.nodes.iter().enumerate().skip(1) {
            meter.count(2 * node.children().len())?;
            for child in node.children() {
                let token = self.nodes[child].token;
                let suffix = match suffixes[parent] {
                    0 => Some(1 + usize::from(token)),
                    shorter => self.child(shorter as usize, token),
                };
                // Every part of a counted n-gram was counted, unless the counts come from a damaged file.
                suffixes[child] = suffix.unwrap_or(1 + usize::from(token)) as u32;
            }
        }
        Ok(suffixes)
    }

    /// Replaces each count by the number of distinct tokens seen before the n-gram. Where nothing can come before, at
    /// the highest order and at the start of a word, the count stays.
    fn count_continuations(&self, levels: &[Range<usize>], suffixes: &[u32], counts: &mut [u32]) {
        let longer = &suffixes[levels[1].end..];
        for &suffix in longer {
            counts[suffix as usize] = 0;
        }
        for &suffix in longer {
            counts[suffix as usize] += 1;
        }
    }

    fn smooth(
        &mut self,
        levels: &[Range<usize>],
        suffixes: &[u32],
        counts: &[u32],
        meter: &mut Meter,
    ) -> Result<(), Spent> {
        let stored = |probability: f64| (-probability.ln() / f64::from(COST_UNIT)).round() as u16;
        let mut probabilities = vec![0.0_f32; self.nodes.len()];
        probabilities[0] = 1.0 / levels[1].len() as f32;
        for (parents, level) in levels.iter().zip(&levels[1..]) {
            let discounts = discounts(&counts[level.clone()]);
            let discount = |count: u32| discounts[count.min(3) as usize];
            for parent in parents.clone() {
                let children = self.nodes[parent].children();
                meter.count(2 * children.len())?;
                let total: f64 = counts[children.clone()].iter().map(|&count| f64::from(count)).sum();
                if total == 0.0 {
                    continue;
                }
                let backoff = counts[children.clone()].iter().map(|&count| discount(count)).sum::<f64>() / total;
                self.nodes[parent].backoff = stored(backoff);
                for child in children {
                    let own = (f64::from(counts[child]) - discount(counts[child])) / total;
                    let probability = own + backoff * f64::from(probabilities[suffixes[child] as usize]);
                    probabilities[child] = probability as f32;
                    self.nodes[child].cost = stored(probability);
                }
            }
        }
        Ok(())
    }
}

/// Up to [`MAX_ORDER`](super::MAX_ORDER) tokens as one number: each plus one, with the first in the highest bits.
pub(super) fn key_of(tokens: impl DoubleEndedIterator<Item = Graphone>) -> u128 {
    tokens.rev().fold(0, prepended)
}

fn prepended(key: u128, token: Graphone) -> u128 {
    key >> TOKEN_BITS | u128::from(token + 1) << (128 - TOKEN_BITS)
}

/// The trie's levels, from the root down.
fn count(
    keys: impl Iterator<Item = (u128, u32)>,
    boundary: Graphone,
    order: usize,
    meter: &mut Meter,
) -> Result<Vec<Vec<Tally>>, Spent> {
    let mut levels = vec![Vec::new(); order + 1];
    levels[0].push(Tally { child_count: boundary + 1, ..Tally::default() });
    levels[1].extend((0..=boundary).map(|token| Tally { token, ..Tally::default() }));
    let mut previous = 0;
    for (key, count) in keys {
        meter.count(order)?;
        let shared = (key ^ previous).leading_zeros() as usize / TOKEN_BITS;
        let mut parent = 0;
        for depth in 1..=order {
            let Some(token) = ((key >> (128 - TOKEN_BITS * depth)) as u16).checked_sub(1) else { break };
            if depth > shared.max(1) {
                levels[depth - 1][parent].child_count += 1;
                levels[depth].push(Tally { token, ..Tally::default() });
            }
            parent = if depth == 1 { usize::from(token) } else { levels[depth].len() - 1 };
            levels[depth][parent].count = levels[depth][parent].count.saturating_add(count);
        }
        previous = key;
    }
    Ok(levels)
}

/// What is taken from counts of 0, 1, 2, and 3 or more.
fn discounts(counts: &[u32]) -> [f64; 4] {
    // Starting from one keeps the formula defined on tiny lexicons.
    let mut seen = [1.0; 5];
    for &count in counts.iter().filter(|&&count| count < 5) {
        seen[count as usize] += 1.0;
    }
    let ratio = seen[1] / (seen[1] + 2.0 * seen[2]);
    let discount = |count: usize| {
        let times = count as f64;
        (times - (times + 1.0) * ratio * seen[count + 1] / seen[count]).clamp(0.1 * times, times)
    };
    [0.0, discount(1), discount(2), discount(3)]
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use base::Budget;
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    const BOUNDARY: u16 = 4;

    /// Chen and Goodman's formula, on maps.
    fn reference(words: &[Vec<u16>], order: usize, history: &[u16], token: u16) -> f64 {
        let padded: Vec<Vec<u16>> = words.iter().map(|word| [&[BOUNDARY], &word[..], &[BOUNDARY]].concat()).collect();
        let mut probability = 1.0 / f64::from(BOUNDARY + 1);
        for length in 1..=order.min(history.len() + 1) {
            let mut counts: BTreeMap<&[u16], u32> = BTreeMap::new();
            let longer: BTreeSet<&[u16]> = padded.iter().flat_map(|word| word.windows(length + 1)).collect();
            for word in &padded {
                for (start, gram) in word.windows(length).enumerate().filter(|(start, _)| start + length > 1) {
                    *counts.entry(gram).or_default() += u32::from(length == order || start == 0);
                }
            }
            for gram in longer.into_iter().filter(|_| length < order) {
                *counts.entry(&gram[1..]).or_default() += 1;
            }
            let discounts = discounts(&counts.values().copied().collect::<Vec<_>>());
            let context = &history[history.len() + 1 - length..];
            let count = |token: u16| counts.get(&[context, &[token]].concat()[..]).copied().unwrap_or(0);
            let discount = |token: u16| discounts[count(token).min(3) as usize];
            let total = f64::from((0..=BOUNDARY).map(count).sum::<u32>());
            if total > 0.0 {
                let spared: f64 = (0..=BOUNDARY).map(discount).sum();
                probability = (f64::from(count(token)) - discount(token) + spared * probability) / total;
            }
        }
        probability
    }

    fn context_after(model: &Ngrams, history: &[Graphone]) -> crate::ngram::Context {
        let advance =
            |context, &token: &Graphone| model.advance(&model.costs(&context, token.into(), &mut [0.0]), token);
        history.iter().fold(model.start(), advance)
    }

    proptest! {
        #[test]
        fn probabilities_follow_the_formula_and_sum_to_one(
            words in vec(vec(0..3_u16, 1..9), 1..20),
            history in vec(0..BOUNDARY, 0..9),
            order in 1..=crate::ngram::MAX_ORDER,
        ) {
            let model = Ngrams::estimate(words.iter().map(Vec::as_slice), BOUNDARY.into(), order, &mut Budget::unlimited().meter()).unwrap();
            prop_assert_eq!(&Ngrams::new(model.stored().as_chunks().0, BOUNDARY.into()).unwrap(), &model);
            prop_assert_eq!(model.stored().len(), 4 * (model.len() + 1));
            let context = context_after(&model, &history);
            let mut costs = [0.0; BOUNDARY as usize + 1];
            model.costs(&context, 0, &mut costs);
            prop_assert!((costs.iter().map(|cost| (-cost).exp()).sum::<f32>() - 1.0).abs() < 0.005);
            let backwards: Vec<Vec<u16>> = words.iter().map(|word| word.iter().rev().copied().collect()).collect();
            for (token, cost) in (0..).zip(costs) {
                let expected = -reference(&backwards, order, &[&[BOUNDARY], &history[..]].concat(), token).ln();
                prop_assert!((f64::from(cost) - expected).abs() < 0.005, "{} {} {}", token, cost, expected);
            }
        }

        #[test]
        fn a_damaged_trie_is_refused_or_safe(place: prop::sample::Index, value in 0..8_u16) {
            let words = [&[0, 1, 2][..], &[2, 2, 1, 0]];
            let mut stored = Ngrams::estimate(words.into_iter(), BOUNDARY.into(), 3, &mut Budget::unlimited().meter()).unwrap().stored();
            *place.get_mut(&mut stored) = value;
            if let Ok(model) = Ngrams::new(stored.as_chunks().0, BOUNDARY.into()) {
                let context = context_after(&model, &[2, 1, 0, 3]);
                prop_assert!(model.end_cost(&context).is_finite());
            }
        }
    }
}
