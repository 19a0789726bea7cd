//! What the beam asks of a sample that is partly folded into a machine.
//!
//! Any [`Evidence`] answers with a [`Fold`] of the prefix tree. A transducer's outputs belong to no node until the arcs
//! above it are decided, so it keeps its sample in another form.

use automata::Transitions;
use base::{Meter, Spent};

use super::evidence::Evidence;
use super::fold::{Decision, Fold};
use super::screen::Screen;
use crate::target_prior::Sketch;

/// An open arc that something lies beyond.
#[derive(Clone, Copy)]
pub struct Blue {
    pub arc: u32,
    /// Tells it from the others.
    pub node: u32,
    /// How much lies beyond.
    pub weight: u32,
}

/// All gains are in nats.
pub trait Folding: Sync {
    /// The sample under some decisions. Each thread has a copy.
    type Fold: Sketch + Clone + Send;
    /// What a search gives.
    type Outcome;

    /// About the number of nodes in a copy.
    fn size(fold: &Self::Fold) -> usize;

    fn blues(fold: &Self::Fold) -> impl Iterator<Item = Blue>;

    /// Whether a blue node holds enough to be a state.
    fn may_promote(&self, fold: &Self::Fold, blue: Blue) -> bool;

    /// Undoes and takes decisions until exactly those of `path` are in force.
    fn go_to(&self, fold: &mut Self::Fold, path: &[Decision], meter: &mut Meter) -> Result<(), Spent>;

    /// Estimates the gain of merging `blue` into each state. Returns the number of steps taken.
    fn screen(&self, screen: &mut Screen, fold: &mut Self::Fold, blue: Blue, meter: &mut Meter)
    -> Result<usize, Spent>;

    /// The gain of a merge that was just screened, unless the data refute it and it is not `forced`.
    fn weigh(
        &self,
        fold: &mut Self::Fold,
        merge: Decision,
        forced: bool,
        work: &mut u64,
        meter: &mut Meter,
    ) -> Result<Option<f32>, Spent>;

    /// The machine that `path` decides.
    fn outcome(&self, fold: &mut Self::Fold, path: &[Decision], meter: &mut Meter) -> Self::Outcome;
}

impl<E: Evidence> Folding for E {
    type Fold = Fold;
    type Outcome = Transitions;

    fn size(fold: &Fold) -> usize {
        fold.nodes.len()
    }

    #[inline]
    fn blues(fold: &Fold) -> impl Iterator<Item = Blue> {
        fold.blues().map(|(arc, node)| Blue { arc, node, weight: fold.nodes[node].weight })
    }

    #[inline]
    fn may_promote(&self, fold: &Fold, blue: Blue) -> bool {
        Evidence::may_promote(self, &fold.nodes[blue.node])
    }

    #[inline]
    fn go_to(&self, fold: &mut Fold, path: &[Decision], meter: &mut Meter) -> Result<(), Spent> {
        fold.go_to(path, self, meter)
    }

    #[inline]
    fn screen(&self, screen: &mut Screen, fold: &mut Fold, blue: Blue, meter: &mut Meter) -> Result<usize, Spent> {
        Evidence::screen(self, screen, fold, blue.node, meter)
    }

    #[inline]
    fn weigh(
        &self,
        fold: &mut Fold,
        merge: Decision,
        forced: bool,
        work: &mut u64,
        meter: &mut Meter,
    ) -> Result<Option<f32>, Spent> {
        fold.weigh(merge, self, forced, work, meter)
    }

    fn outcome(&self, fold: &mut Fold, path: &[Decision], _: &mut Meter) -> Transitions {
        fold.transitions(path)
    }
}
