//! The outputs of a sample, ranked by how common they are. A Mealy machine has a ranking for each input.

use std::cmp::Reverse;

use automata::{Kind, PrefixTree};
use base::{Meter, Spent, Symbol};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// A class is an output in its context: the input before it in a Mealy machine, and otherwise nothing.
pub struct Classes {
    per_input: bool,
    numbers: FxHashMap<(usize, Symbol), u32>,
    /// Where each context's classes start, and where the last one's end.
    bounds: Vec<u32>,
    shares: Vec<f64>,
}

impl Classes {
    pub fn of(tree: &PrefixTree, meter: &mut Meter) -> Result<Self, Spent> {
        let per_input = tree.signature().kind() == Kind::Mealy;
        let contexts = if per_input { tree.signature().inputs().len() } else { 1 };
        let mut counts: FxHashMap<(usize, Symbol), usize> = FxHashMap::default();
        meter.for_each(0..tree.node_count(), |node| {
            let context = if per_input { tree.symbol(node).index() } else { 0 };
            tree.labels(node).iter().for_each(|seen| *counts.entry((context, seen.label)).or_default() += 1);
        })?;
        let mut counts: Vec<_> = counts.into_iter().collect();
        meter.sort_by_key(&mut counts, &|&((context, output), count)| (context, Reverse(count), output))?;
        let start_of = |context| counts.partition_point(|&((other, _), _)| other < context) as u32;
        let mut shares = Vec::new();
        for group in counts.chunk_by(|a, b| a.0.0 == b.0.0) {
            let total = group.iter().map(|&(_, count)| count as f64 + 0.5).sum::<f64>() + 0.5;
            shares.extend(group.iter().map(|&(_, count)| (count as f64 + 0.5) / total));
        }
        let mut numbers = FxHashMap::with_capacity_and_hasher(counts.len(), FxBuildHasher);
        meter.for_each(0..counts.len(), |number| _ = numbers.insert(counts[number].0, number as u32))?;
        Ok(Self { per_input, numbers, bounds: (0..=contexts).map(start_of).collect(), shares })
    }

    fn context(&self, input: Symbol) -> usize {
        if self.per_input { input.index() } else { 0 }
    }

    /// The number of `output` after `input`, if the sample has it there.
    pub fn number(&self, input: Symbol, output: Symbol) -> Option<u32> {
        self.numbers.get(&(self.context(input), output)).copied()
    }

    /// The same class, counted from the commonest of its context.
    pub fn rank(&self, input: Symbol, output: Symbol) -> Option<usize> {
        self.number(input, output).map(|number| (number - self.bounds[self.context(input)]) as usize)
    }

    /// Each class's share of its context, by number.
    pub fn shares(&self) -> &[f64] {
        &self.shares
    }

    /// The shares of the classes that follow `input`, by rank.
    pub fn shares_after(&self, input: Symbol) -> &[f64] {
        let context = self.context(input);
        &self.shares[self.bounds[context] as usize..self.bounds[context + 1] as usize]
    }

    /// The most classes in any one context.
    pub fn widest(&self) -> usize {
        self.bounds.windows(2).map(|pair| (pair[1] - pair[0]) as usize).max().unwrap_or(0)
    }
}
