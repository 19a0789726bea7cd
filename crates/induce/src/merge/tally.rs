//! The labels that have met at one node, and how much likelier a sample gets when two such groups share an output.
//!
//! A group's true output is drawn with the sample's own frequencies, and each label is wrong with a fixed probability.
//! With two equally common outputs and no noise, every pair of agreeing labels gains ln 2: that is EDSM's score
//! (Lang, Pearlmutter and Price, 1998).

use std::array::from_fn;

use base::{Meter, Spent};

use crate::classes::Classes;

/// Past this margin, a group's output is as good as known.
const SURE_MARGIN: usize = 15;
/// What a wrong label costs when none is expected. It is finite so that a cap on states can force one.
const CONFLICT_NATS: f64 = 40.0;
/// With more classes than this, the gains of lone labels are not tabled.
const TABLED_CLASSES: usize = 8;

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
    /// For the class of a lone label: its gain with a group of each class and margin. Most labels of a sparse sample
    /// are lone.
    lone_gains: Vec<[[f32; SURE_MARGIN + 2]; TABLED_CLASSES]>,
}

impl Likelihood {
    pub fn new(classes: &Classes, outputs: usize, noise: f64, meter: &mut Meter) -> Result<Self, Spent> {
        let stray = noise / outputs.saturating_sub(1).max(1) as f64;
        let mistake = ((1.0 - noise) / stray).ln().min(CONFLICT_NATS);
        let doubts =
            |share: f64| from_fn(|margin| (share + (1.0 - share) * (-mistake * margin as f64).exp()).ln() as f32);
        let (shares, mut doubt) = (classes.shares().iter().map(|&share| share as f32).collect(), Vec::new());
        meter.for_each(0..classes.shares().len(), |class| doubt.push(doubts(classes.shares()[class])))?;
        let untabled = Self { stray, mistake: mistake as f32, shares, doubt, lone_gains: Vec::new() };
        Ok(Self { lone_gains: untabled.tabled_gains(), ..untabled })
    }

    fn tabled_gains(&self) -> Vec<[[f32; SURE_MARGIN + 2]; TABLED_CLASSES]> {
        let classes = if self.shares.len() <= TABLED_CLASSES { self.shares.len() } else { 0 };
        let tally = |class, margin| Tally { class: class as u32, margin: margin as u32 };
        let gain = |lone, class, margin| {
            if class < classes && margin > 0 { self.gain(tally(class, margin), tally(lone, 1)) } else { 0.0 }
        };
        (0..classes).map(|lone| from_fn(|class| from_fn(|margin| gain(lone, class, margin)))).collect()
    }

    /// If `tally` is one label: its [gain](Self::gain) with any group, or 0 with an empty one, found with no branch.
    #[inline]
    pub fn gain_of_lone(&self, tally: Tally) -> Option<impl Fn(Tally) -> f32> {
        let table = self.lone_gains.get(tally.class as usize).filter(|_| tally.margin == 1)?;
        Some(|met: Tally| table[met.class as usize % TABLED_CLASSES][(met.margin as usize).min(SURE_MARGIN + 1)])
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

#[test]
fn tabled_gains_are_the_computed_ones() {
    use crate::tests::{target, tree_of, unmetered};

    let classes = Classes::of(&tree_of(&target(automata::Kind::Moore, 6, 0), 200, 0.1, 0), &mut unmetered()).unwrap();
    let (likelihood, count) =
        (Likelihood::new(&classes, 3, 0.1, &mut unmetered()).unwrap(), classes.shares().len() as u32);
    for lone in (0..count).map(|class| Tally { class, margin: 1 }) {
        let tabled = likelihood.gain_of_lone(lone).unwrap();
        for met in (0..count).flat_map(|class| (1..40).map(move |margin| Tally { class, margin })) {
            assert_eq!(tabled(met), likelihood.gain(met, lone));
        }
    }
}
