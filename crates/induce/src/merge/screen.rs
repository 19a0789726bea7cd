//! A quick estimate of the gain of merging one blue node into each red state.
//!
//! The blue subtree is walked once, with all states in step beside it. Nothing is written to the tree, and the inner
//! loop has no unpredictable branch. The estimate misses only what the subtree's own labels say about each other. The
//! time is that subtree's size times the number of states, up to a cap.

use base::{Meter, Spent};

use super::fold::{Fold, HOPELESS_NATS};
use super::nodes::ABSENT;
use super::tally::{Likelihood, Tally};

/// The walk stops after this many steps for each state. By then, few merges are left to weigh in full.
const STEPS_PER_STATE: usize = 1 << 13;

#[derive(Default)]
pub struct Screen {
    /// The estimate for each state.
    pub gains: Vec<f32>,
    /// Whether the walk saw the whole subtree.
    pub is_whole: bool,
    /// Runs of states, each with the node that it has reached.
    walkers: Vec<(u32, u32)>,
    /// Nodes still to visit, each with the run of walkers at its parent.
    pending: Vec<(u32, u32, u32)>,
}

impl Screen {
    /// Returns the number of steps taken.
    pub fn run(&mut self, fold: &Fold, blue: u32, likelihood: &Likelihood, meter: &mut Meter) -> Result<usize, Spent> {
        let (nodes, states) = (&fold.nodes, fold.reds.len());
        self.gains.clear();
        self.gains.resize(states, 0.0);
        self.reserve(states);
        self.walkers.iter_mut().zip((0..).zip(&fold.reds)).for_each(|(walker, (state, &red))| *walker = (state, red));
        if !fold.mealy {
            self.compare(fold, nodes[blue].tally, 0..states, likelihood);
        }
        self.pending.clear();
        self.pending.extend(nodes.children(blue).map(|child| (child, 0, states as u32)));
        let mut steps = states;
        while let Some((node, first, end)) = self.pending.pop().filter(|_| steps < STEPS_PER_STATE * states) {
            let (first, end, symbol) = (first as usize, end as usize, nodes[node].symbol);
            meter.count(end - first)?;
            self.reserve(2 * end - first);
            let (above, below) = self.walkers.split_at_mut(end);
            let (above, gains) = (&above[first..], &self.gains[..]);
            let kept = match (nodes.column(symbol), fold.mealy) {
                (Some(column), false) => advance(above, below, gains, |at| column[at as usize]),
                _ => {
                    advance(above, below, gains, |at| nodes.child(if fold.mealy { nodes[at].heir } else { at }, symbol))
                }
            };
            steps += end - first + 8;
            if kept > 0 {
                self.compare(fold, nodes[node].tally, end..end + kept, likelihood);
                self.pending.extend(nodes.children(node).map(|child| (child, end as u32, (end + kept) as u32)));
            }
        }
        self.is_whole = steps < STEPS_PER_STATE * states;
        Ok(steps)
    }

    #[inline]
    fn reserve(&mut self, walkers: usize) {
        if self.walkers.len() < walkers {
            self.walkers.resize(2 * walkers, (0, ABSENT));
        }
    }

    #[inline(always)]
    fn compare(&mut self, fold: &Fold, tally: Tally, run: std::ops::Range<usize>, likelihood: &Likelihood) {
        if tally.margin == 0 {
            return;
        }
        let (walkers, gains) = (&self.walkers[run], &mut self.gains[..]);
        if let Some(gain) = likelihood.gain_of_lone(tally) {
            return walkers.iter().for_each(|&(state, at)| gains[state as usize] += gain(fold.nodes[at].tally));
        }
        for &(state, at) in walkers {
            let met = fold.nodes[at].tally;
            if met.margin > 0 {
                gains[state as usize] += likelihood.gain(met, tally);
            }
        }
    }
}

/// Moves each walker to its `child`, and keeps in `below` those that have one and are not hopeless. Returns how many.
#[inline]
fn advance(above: &[(u32, u32)], below: &mut [(u32, u32)], gains: &[f32], child: impl Fn(u32) -> u32) -> usize {
    let mut kept = 0;
    for &(state, at) in above {
        let next = child(at);
        below[kept] = (state, next);
        kept += usize::from((next != ABSENT) & (gains[state as usize] > HOPELESS_NATS));
    }
    kept
}
