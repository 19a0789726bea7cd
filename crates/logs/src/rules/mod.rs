//! Counting rules that nearly all traces of a log keep, such as "as many close as open".
//!
//! A machine cannot count far, and work that runs in parallel comes in too many orders to be learned. A rule needs
//! neither. The idea is that of Lou, Fu, Yang, Xu and Li (2010).

mod candidates;
mod linear;
mod mining;
mod wording;

use base::{Alphabet, Symbol};
use serde::{Deserialize, Serialize};

pub use self::mining::mine;

/// A broken rule adds this many bits of surprise for each doubling of its support. One that a few hundred traces
/// support then outweighs the oddest order of a usual trace, and one with a dozen does not.
const BITS_PER_DOUBLING: f64 = 3.0;

/// What breaking a rule that so many traces support adds to a surprise.
pub fn bits_for(support: u64) -> f64 {
    BITS_PER_DOUBLING * (support as f64).log2()
}

/// A weighted sum of a trace's counts, held to a constant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// Events, each with its weight.
    pub terms: Vec<(u16, i16)>,
    pub relation: Relation,
    pub constant: i32,
    /// An event that excuses any trace in which it occurs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unless: Option<u16>,
    /// The traces that had a chance to break it, and met it exactly.
    pub support: u64,
    pub exceptions: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    Equal,
    AtMost,
}

/// What one trace says of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Witness {
    Supports,
    Breaks,
    Silent,
}

impl Rule {
    fn new(terms: Vec<(u16, i16)>, relation: Relation, constant: i32) -> Self {
        Self { terms, relation, constant, unless: None, support: 0, exceptions: 0 }
    }

    /// `counts` has a count for each event.
    #[inline]
    pub fn witness(&self, counts: &[u32]) -> Witness {
        let count = |event: u16| i64::from(counts[usize::from(event)]);
        let excess = self.terms.iter().map(|&(event, weight)| i64::from(weight) * count(event)).sum::<i64>()
            - i64::from(self.constant);
        if self.unless.is_some_and(|event| count(event) > 0) {
            Witness::Silent
        } else if excess > 0 || (excess < 0 && self.relation == Relation::Equal) {
            Witness::Breaks
        } else if excess == 0 && self.terms.iter().any(|&(event, _)| count(event) > 0) {
            Witness::Supports
        } else {
            Witness::Silent
        }
    }

    pub fn is_sound(&self, events: usize) -> bool {
        let mut named = self.terms.iter().map(|term| term.0).chain(self.unless);
        (1..=linear::MOST_TERMS).contains(&self.terms.len())
            && self.terms.iter().all(|term| term.1 != 0)
            && self.support > 1
            && named.all(|event| usize::from(event) < events)
    }

    pub fn record(&self, events: &Alphabet) -> RuleRecord {
        RuleRecord { rule: self.sentence(events), support: self.support, exceptions: self.exceptions }
    }
}

/// A counting rule, as people read it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RuleRecord {
    /// As in `as many "close" as "open"`.
    pub rule: String,
    /// The traces of the training log that had a chance to break it, and did not.
    pub support: u64,
    /// Those that broke it.
    pub exceptions: u64,
}

/// Holds traces to some rules.
pub struct Checker<'a> {
    rules: &'a [Rule],
    counts: Vec<u32>,
}

impl<'a> Checker<'a> {
    /// Traces may hold any event up to `width`, which stands for an unknown one.
    pub fn new(rules: &'a [Rule], width: usize) -> Self {
        Self { rules, counts: vec![0; width + 1] }
    }

    /// What `look` makes of the counts of `trace`.
    #[inline]
    pub fn counting<T>(&mut self, trace: &[Symbol], look: impl FnOnce(&[u32]) -> T) -> T {
        trace.iter().for_each(|event| self.counts[event.index()] += 1);
        let seen = look(&self.counts);
        trace.iter().for_each(|event| self.counts[event.index()] = 0);
        seen
    }

    /// The bits that the firmest rule which `trace` breaks adds to its surprise, or 0.
    #[inline]
    pub fn surprise(&mut self, trace: &[Symbol]) -> f64 {
        let rules = self.rules;
        if rules.is_empty() {
            return 0.0;
        }
        let broken = |counts: &[u32]| {
            rules.iter().filter(|rule| rule.witness(counts) == Witness::Breaks).map(|rule| rule.support).max()
        };
        self.counting(trace, broken).map_or(0.0, bits_for)
    }
}
