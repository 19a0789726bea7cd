//! The labels that have met at one node, and how much likelier a sample gets when two such groups share an output.
//!
//! A group's true output is drawn with the sample's own frequencies, and each label is wrong with a fixed probability.
//! With two equally common outputs and no noise, every pair of agreeing labels gains ln 2: that is EDSM's score
//! (Lang, Pearlmutter and Price, 1998).

use crate::classes::Classes;

/// Past this margin, a group's output is as good as known.
const SURE_MARGIN: usize = 15;
/// What a wrong label costs when none is expected. It is finite so that a cap on states can force one.
const CONFLICT_NATS: f64 = 40.0;

/// The leading class and its margin, as in Boyer and Moore's majority vote. With two classes, nothing is lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub class: u32,
    pub margin: u32,
}

impl Tally {
    #[inline]
    pub fn joined(self, other: Self) -> Self {
        let class = if self.margin >= other.margin { self.class } else { other.class };
        let agree = self.class == other.class;
        Self { class, margin: if agree { self.margin + other.margin } else { self.margin.abs_diff(other.margin) } }
    }
}

/// The likelihood of tallies at one rate of noise, in nats.
pub struct Likelihood {
    /// The probability of one particular wrong output.
    stray: f64,
    mistake: f32,
    shares: Vec<f32>,
    /// For each class and margin: the log likelihood, less that of a group known to have that output.
    doubt: Vec<[f32; SURE_MARGIN + 1]>,
}

impl Likelihood {
    pub fn new(classes: &Classes, outputs: usize, noise: f64) -> Self {
        let stray = noise / outputs.saturating_sub(1).max(1) as f64;
        let mistake = ((1.0 - noise) / stray).ln().min(CONFLICT_NATS);
        let doubt = |&share: &f64| {
            std::array::from_fn(|margin| (share + (1.0 - share) * (-mistake * margin as f64).exp()).ln() as f32)
        };
        let shares = classes.shares().iter().map(|&share| share as f32).collect();
        Self { stray, mistake: mistake as f32, shares, doubt: classes.shares().iter().map(doubt).collect() }
    }

    #[inline]
    fn doubt(&self, tally: Tally) -> f32 {
        self.doubt[tally.class as usize][(tally.margin as usize).min(SURE_MARGIN)]
    }

    /// The log of how much likelier the labels of both are if they share an output.
    #[inline]
    pub fn gain(&self, first: Tally, second: Tally) -> f32 {
        let joined = first.joined(second);
        let gain = self.doubt(joined) - self.doubt(first) - self.doubt(second);
        if first.class == second.class {
            return gain;
        }
        let tie = if joined.margin == 0 && self.shares.len() > 2 {
            (self.shares[first.class as usize] + self.shares[second.class as usize]).ln()
        } else {
            0.0
        };
        gain + tie - self.mistake * first.margin.min(second.margin) as f32
    }

    /// How unlikely it is, in nats, that noise gave `strays` of `labels` the same wrong output (Chernoff's bound).
    pub fn surprise(&self, strays: u32, labels: u32) -> f64 {
        let (strays, labels) = (f64::from(strays), f64::from(labels.max(strays)));
        let (expected, rest) = (labels * self.stray, labels - strays);
        if strays <= expected {
            return 0.0;
        }
        strays * (strays / expected).ln() + if rest > 0.0 { rest * (rest / (labels - expected)).ln() } else { 0.0 }
    }
}
