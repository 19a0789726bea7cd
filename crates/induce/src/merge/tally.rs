//! The labels that have met at one node, and how much likelier a sample gets when two such groups share an output.
//!
//! A group's true output is drawn with the sample's own frequencies, and each label is wrong with a fixed probability.
//! With two equally common outputs and no noise, every pair of agreeing labels gains ln 2: that is EDSM's score
//! (Lang, Pearlmutter and Price, 1998).

use std::array::from_fn;

use base::{Meter, Spent};
use rustc_hash::FxHashMap;

use super::evidence::Evidence;
use super::fold::{Fold, Join, Stray};
use super::nodes::{Node, Nodes};
use super::screen::Screen;
use crate::classes::Classes;

/// Past this margin, a group's output is as good as known.
const SURE_MARGIN: usize = 15;
/// What a wrong label costs when none is expected. It is finite so that a cap on states can force one.
const CONFLICT_NATS: f64 = 40.0;
/// A merge is refused if one wrong output recurs in one place so often that noise explains it this badly.
const VETO_NATS: f64 = 10.0;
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

impl Evidence for Likelihood {
    #[inline]
    fn join(&self, kept: &mut Node, dissolved: &Node, strayed: impl FnOnce(u32, u32)) -> f32 {
        let (old, new) = (kept.tally, dissolved.tally);
        kept.weight = kept.weight.saturating_add(dissolved.weight);
        if new.margin == 0 {
            return 0.0;
        }
        kept.tally = old.joined(new);
        if old.margin == 0 {
            return 0.0;
        }
        if old.class != new.class {
            let loser = if old.margin >= new.margin { new } else { old };
            strayed(loser.class, loser.margin);
        }
        self.gain(old, new)
    }

    /// Without this test, thousands of agreeing labels would outvote the few that tell two similar states apart.
    fn is_refuted(&self, nodes: &Nodes, strays: &[Stray], joins: &[Join]) -> bool {
        let mut suspects: FxHashMap<u32, u32> = FxHashMap::default();
        for group in strays.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let count = group.iter().map(|stray| stray.2).sum();
            if self.surprise(count, count) > VETO_NATS {
                let most = suspects.entry(group[0].0).or_default();
                *most = count.max(*most);
            }
        }
        !suspects.is_empty()
            && joins.iter().any(|&(node, before, _)| {
                suspects.remove(&node).is_some_and(|strays| {
                    let after = nodes[node].tally;
                    let arrived = (after.margin + 2 * strays).saturating_sub(before.margin);
                    let was_overturned = before.margin > 0 && before.class != after.class;
                    self.surprise(strays, if was_overturned { strays } else { arrived }) > VETO_NATS
                })
            })
    }

    fn screen(&self, screen: &mut Screen, fold: &Fold, blue: u32, meter: &mut Meter) -> Result<usize, Spent> {
        screen.run(fold, blue, self, meter)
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
