//! The search for a certificate: grow boxes from the initial state until every image is covered.
//!
//! This is a fixed point of interval analysis (Cousot and Cousot, 1977), found with a work list. A step takes one image
//! for each symbol, and the boxes are at worst exponential in the neurons, so the attempt caps both.

use std::collections::VecDeque;

use super::claim::Claim;
use super::cover::Cover;
use super::{Attempt, Certificate, Setback};

/// Boxes no wider than the attempt's resolution that prove the claim.
pub(super) fn prove(claim: &Claim, attempt: &mut Attempt) -> Result<Certificate, Setback> {
    let mut cover = Cover::new(claim.places(), attempt.resolution);
    let mut pending = Pending::default();
    let mut reached = vec![claim.initial_box().ok_or(Setback::TooCoarse)?];
    loop {
        for (place, image) in reached {
            if !cover.insert(place, image, attempt.most_boxes, |node| pending.push(node)) {
                return Err(Setback::OutOfWork);
            }
        }
        let Some((place, from)) = std::iter::from_fn(|| pending.pop()).find_map(|node| cover.get(node)) else { break };
        attempt.take_step()?;
        reached = claim.successors(place, from).collect::<Option<_>>().ok_or(Setback::TooCoarse)?;
    }
    if !claim.is_proved_by(&cover, attempt.budget) {
        return Err(Setback::TooCoarse);
    }
    Ok(Certificate { boxes: cover.boxes().count() })
}

/// The nodes whose images are out of date, oldest first and each once.
#[derive(Default)]
struct Pending {
    queue: VecDeque<usize>,
    is_queued: Vec<bool>,
}

impl Pending {
    fn push(&mut self, node: usize) {
        self.is_queued.resize(self.is_queued.len().max(node + 1), false);
        if !std::mem::replace(&mut self.is_queued[node], true) {
            self.queue.push_back(node);
        }
    }

    fn pop(&mut self) -> Option<usize> {
        self.queue.pop_front().inspect(|&node| self.is_queued[node] = false)
    }
}
