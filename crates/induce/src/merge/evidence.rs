//! What a kind of machine brings to the merger: how much likelier its data get when two nodes become one.

use base::{Meter, Spent};

use super::fold::{Fold, Join, Stray};
use super::nodes::{Node, Nodes};
use super::screen::Screen;

/// All gains are in nats.
pub trait Evidence: Sync {
    /// A merge is refused if one [meeting](Self::meet) gains less.
    const WORST_MEETING: f32 = f32::NEG_INFINITY;

    /// Adds what was seen on reaching `dissolved` to `kept`, and gives the gain. Labels that lose are shown to `strayed`.
    fn join(&self, kept: &mut Node, dissolved: &Node, strayed: impl FnOnce(u32, u32)) -> f32;

    /// The gain of giving two nodes one future, before their children are joined. None if it lies in the joins alone.
    #[inline]
    fn meet(&self, _nodes: &Nodes, _kept: u32, _dissolved: u32) -> Option<f32> {
        None
    }

    /// Whether the sorted `strays` of a merge refute it. `joins` has each node that it changed, as it was before.
    fn is_refuted(&self, _nodes: &Nodes, _strays: &[Stray], _joins: &[Join]) -> bool {
        false
    }

    /// Estimates the gain of merging `blue` into each state. Returns the number of steps taken.
    fn screen(&self, screen: &mut Screen, fold: &Fold, blue: u32, meter: &mut Meter) -> Result<usize, Spent>;

    /// Whether a node holds enough to be a state.
    #[inline]
    fn may_promote(&self, _blue: &Node) -> bool {
        true
    }
}
