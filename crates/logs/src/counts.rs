//! A deterministic machine with a count on each arc.
//!
//! The end of a trace is the last event, and its arcs lead nowhere. State 0 is the start.

use std::cmp::Reverse;

use base::Symbol;
use induce::Dirichlet;

use crate::partition::Partition;

/// The target of an arc that is missing, or that ends the trace.
pub const NOWHERE: u32 = u32::MAX;

/// A trace with its end, and how often it occurs.
pub type Variant<'a> = (&'a [Symbol], u32);

/// Dense tables, with a row for each state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counts {
    /// The events, and one more for the end.
    pub width: usize,
    pub targets: Vec<u32>,
    pub counts: Vec<u32>,
}

impl Counts {
    pub fn blank(states: usize, width: usize) -> Self {
        Self { width, targets: vec![NOWHERE; states * width], counts: vec![0; states * width] }
    }

    pub fn states(&self) -> usize {
        self.counts.len() / self.width
    }

    #[inline]
    pub fn end(&self) -> usize {
        self.width - 1
    }

    #[inline]
    pub fn row(&self, state: usize) -> &[u32] {
        &self.counts[state * self.width..][..self.width]
    }

    pub fn visits(&self, state: usize) -> u64 {
        self.row(state).iter().copied().map(u64::from).sum()
    }

    /// Each arc of `state` that was taken, as its event, target and count. The end is not one.
    pub fn arcs_from(&self, state: usize) -> impl Iterator<Item = (usize, usize, u32)> {
        let arcs = (0..self.end()).map(move |event| (event, state * self.width + event));
        arcs.filter(|&(_, arc)| self.counts[arc] > 0)
            .map(|(event, arc)| (event, self.targets[arc] as usize, self.counts[arc]))
    }

    /// How often each event occurred, the end too.
    pub fn event_totals(&self) -> Vec<u64> {
        let mut totals = vec![0; self.width];
        for row in self.counts.chunks(self.width) {
            totals.iter_mut().zip(row).for_each(|(total, &count)| *total += u64::from(count));
        }
        totals
    }

    /// The log likelihood of the counts, in nats.
    pub fn likelihood(&self, prior: &Dirichlet) -> f64 {
        let of_state = |state: usize| {
            let events = self.row(state).iter().enumerate().map(|(event, &count)| prior.term(event, count.into()));
            events.sum::<f64>() - prior.visits_term(self.visits(state))
        };
        (0..self.states()).map(of_state).sum()
    }

    /// The same arcs with the counts of `corpus`, less those that it never takes. A missing arc that it needs leads
    /// where the rest of its class does, or else where that class mostly leads.
    pub fn recounted(&self, corpus: &[Variant], classes: &Partition) -> Self {
        let mut pooled = classes.pooled(self);
        let (usual, mut machine) = (pooled.usual_targets(), Self::blank(self.states(), self.width));
        for &(trace, copies) in corpus {
            let mut state = 0;
            for event in trace.iter().map(|event| event.index()) {
                let (arc, class) = (state as usize * self.width + event, classes.class_of(event));
                if machine.counts[arc] == 0 && event != self.end() {
                    let target = &mut pooled.targets[state as usize * pooled.width + class];
                    *target = if *target == NOWHERE { usual[class].unwrap_or(state) } else { *target };
                    machine.targets[arc] = *target;
                }
                machine.counts[arc] += copies;
                state = machine.targets[arc];
            }
        }
        machine.trimmed()
    }

    fn usual_targets(&self) -> Vec<Option<u32>> {
        let usual = |event: usize| {
            let mut targets: Vec<u32> =
                self.targets.iter().skip(event).step_by(self.width).copied().filter(|&to| to != NOWHERE).collect();
            targets.sort_unstable();
            targets.chunk_by(|a, b| a == b).min_by_key(|run| Reverse(run.len())).map(|run| run[0])
        };
        (0..self.width).map(usual).collect()
    }

    /// Only the states that are reached, numbered breadth first, the heaviest arc first.
    pub fn trimmed(&self) -> Self {
        let (mut order, mut numbers) = (vec![0], vec![NOWHERE; self.states()]);
        let mut machine = Self::blank(0, self.width);
        numbers[0] = 0;
        while let Some(&state) = order.get(machine.states()) {
            let mut arcs: Vec<_> = self.arcs_from(state).collect();
            arcs.sort_by_key(|&(_, _, count)| Reverse(count));
            let mut targets = vec![NOWHERE; self.width];
            for (event, target, _) in arcs {
                if numbers[target] == NOWHERE {
                    numbers[target] = order.len() as u32;
                    order.push(target);
                }
                targets[event] = numbers[target];
            }
            machine.targets.extend(targets);
            machine.counts.extend(self.row(state));
        }
        machine
    }
}
