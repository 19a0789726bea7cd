//! Classes of events that a machine treats alike, such as the letters of a name.
//!
//! A state gives a chance to a class, and its members share that chance alike in every state. So what is learned of one
//! letter holds for all 26.

use base::Symbol;

use crate::counts::{Counts, NOWHERE, Variant};

/// A class for each event. They are numbered by their first members, and the end is the last class, alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Partition {
    class_of: Vec<usize>,
}

impl Partition {
    /// Each of `width` events, the end included, in a class of its own.
    pub fn trivial(width: usize) -> Self {
        Self { class_of: (0..width).collect() }
    }

    /// Events that have the same key share a class. The end is added.
    pub fn by_keys(keys: impl IntoIterator<Item = usize>) -> Self {
        let mut numbers = rustc_hash::FxHashMap::default();
        let class = |key| {
            let next = numbers.len();
            *numbers.entry(key).or_insert(next)
        };
        Self { class_of: keys.into_iter().map(Some).chain([None]).map(class).collect() }
    }

    #[inline]
    pub fn class_of(&self, event: usize) -> usize {
        self.class_of[event]
    }

    /// The classes, and one more for the end.
    pub fn width(&self) -> usize {
        self.class_of[self.class_of.len() - 1] + 1
    }

    /// The members of each class, and last the end.
    pub fn members(&self) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); self.width()];
        self.class_of.iter().enumerate().for_each(|(event, &class)| members[class].push(event));
        members
    }

    /// Each event's share of its class, given how often each occurred.
    pub fn shares(&self, totals: &[u64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.width()];
        totals.iter().zip(&self.class_of).for_each(|(&total, &class)| sums[class] += total as f64 + 0.5);
        totals.iter().zip(&self.class_of).map(|(&total, &class)| (total as f64 + 0.5) / sums[class]).collect()
    }

    /// The traces as classes, each with its copies: distinct and sorted, as a search needs them.
    pub fn mapped(&self, corpus: &[Variant]) -> Vec<(Vec<Symbol>, u32)> {
        let classes = |trace: &[Symbol]| trace.iter().map(|event| Symbol::new(self.class_of[event.index()])).collect();
        let mut traces: Vec<(Vec<Symbol>, u32)> =
            corpus.iter().map(|&(trace, copies)| (classes(trace), copies)).collect();
        traces.sort_unstable();
        traces.dedup_by(|later, kept| {
            let is_repeat = later.0 == kept.0;
            kept.1 += if is_repeat { later.1 } else { 0 };
            is_repeat
        });
        traces
    }

    /// A machine of events as a machine of classes. A class leads where its members do.
    pub fn pooled(&self, machine: &Counts) -> Counts {
        let mut pooled = Counts::blank(machine.states(), self.width());
        for (arc, (&count, &target)) in machine.counts.iter().zip(&machine.targets).enumerate() {
            let own = arc / machine.width * pooled.width + self.class_of[arc % machine.width];
            pooled.counts[own] = pooled.counts[own].saturating_add(count);
            pooled.targets[own] = if target == NOWHERE { pooled.targets[own] } else { target };
        }
        pooled
    }

    /// The arcs of a machine of classes, given to each member, with no counts.
    pub fn expanded(&self, machine: &Counts) -> Counts {
        let rows = machine.targets.chunks(machine.width);
        let targets = rows.flat_map(|row| self.class_of.iter().map(|&class| row[class])).collect();
        Counts { targets, ..Counts::blank(machine.states(), self.class_of.len()) }
    }
}
