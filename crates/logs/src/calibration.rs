//! How surprising usual traces are, and so where the threshold lies for a share of false alarms.

use serde::{Deserialize, Serialize};

/// Ranks are all kept at first, and then grow by this factor.
const RANK_GROWTH: f64 = 1.03;

/// The surprises of traces that were held out from learning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Calibration {
    /// The traces that were held out and keep the rules.
    pub traces: u64,
    /// The share of the log that breaks a rule.
    pub odd_share: f64,
    /// Ranks from 1, the strangest first, each with its surprise.
    pub ranks: Vec<(u64, f64)>,
}

impl Calibration {
    /// `surprises` has each distinct trace's surprise, and its copies.
    pub fn new(mut surprises: Vec<(f64, u32)>, odd_share: f64) -> Self {
        surprises.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut traces, mut wanted, mut ranks) = (0, 1, Vec::new());
        for (surprise, copies) in surprises {
            traces += u64::from(copies);
            while wanted <= traces {
                ranks.push((wanted, (surprise * 1e4).ceil() / 1e4));
                wanted = (wanted + 1).max((wanted as f64 * RANK_GROWTH) as u64);
            }
        }
        Self { traces, odd_share, ranks }
    }

    pub fn is_sound(&self) -> bool {
        let is_ordered = self.ranks.is_sorted_by(|a, b| a.0 < b.0 && a.1 >= b.1);
        is_ordered && self.ranks.first().is_some_and(|first| first.0 == 1) && (0.0..=1.0).contains(&self.odd_share)
    }

    /// The surprise that a share `rate` of fresh traces will pass.
    pub fn threshold(&self, rate: f64) -> f64 {
        // Traces that break a rule may be usual after all, so they take their part of the rate, up to half.
        self.at_rank((rate - self.odd_share.min(rate / 2.0)) * (self.traces as f64 + 1.0))
    }

    /// A fresh trace passes the trace at rank r of n with probability r / (n + 1).
    fn at_rank(&self, rank: f64) -> f64 {
        let after = self.ranks.partition_point(|&(known, _)| (known as f64) < rank);
        match (after.checked_sub(1).map(|before| self.ranks[before]), self.ranks.get(after)) {
            (Some((low, above)), Some(&(high, below))) => {
                above + (below - above) * (rank - low as f64) / (high - low) as f64
            }
            (Some((_, last)), None) => last,
            // Past the strangest, one more bit at least halves the share of traces that are so unlikely.
            (None, _) => self.ranks[0].1 - rank.log2(),
        }
    }
}
