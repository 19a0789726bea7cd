//! Asking again. Until the system has contradicted itself, every answer is believed and this costs nothing.

use super::Oracle;
use crate::error::Halt;
use crate::graph::Node;

/// The chance that a wrong answer may have of being confirmed, even if the system's mistakes are all alike.
const RISK: f64 = 2e-5;
/// An answer is confirmed only with this many votes for each vote against it.
const ODDS: u32 = 2;
/// A string with this many answers, and none confirmed, has no one answer.
const MOST_VOTES: u32 = 40;
const LONGEST_WALK: usize = 100;
/// The wrong answers that the longest walk is expected to meet.
const SLIPS_IN_A_WALK: f64 = 1.0;

impl Oracle<'_> {
    pub fn is_flaky(&self) -> bool {
        self.surprises > 0
    }

    /// The share of answers that are wrong, as far as repeats have shown.
    pub fn flaky_rate(&self) -> f64 {
        self.surprises as f64 / (self.repeats as f64 + 50.0)
    }

    /// The inputs after which a walk should start again, since asking again for an answer costs the whole way to it.
    pub fn longest_walk(&self) -> usize {
        LONGEST_WALK.min((SLIPS_IN_A_WALK / self.flaky_rate()) as usize)
    }

    pub fn is_confirmed(&self, node: Node) -> bool {
        if !self.is_flaky() {
            return true;
        }
        let lead = (RISK.ln() / self.flaky_rate().min(0.3).ln()).round().max(2.0) as u32;
        let (votes, against) = (self.tree.votes(node), self.tree.dissenting_votes(node));
        votes >= against + lead && votes > ODDS * against
    }

    /// Asks once more for an answer that is in doubt. A tie goes against it.
    pub fn doubt(&mut self, node: Node) -> Result<(), Halt> {
        if self.tree.votes(node) + self.tree.dissenting_votes(node) >= MOST_VOTES && !self.is_confirmed(node) {
            return Err(Halt::Undecidable(node));
        }
        let (output, votes) = (self.tree.output(node), self.tree.votes(node));
        self.ask_again(node)?;
        if self.tree.output(node) == output && self.tree.votes(node) == votes {
            self.tree.overturn(node, 0);
        }
        Ok(())
    }

    /// Asks until the node's answer is confirmed, which gives true, or is replaced.
    pub fn stands(&mut self, node: Node) -> Result<bool, Halt> {
        self.stands_with(node, 0)
    }

    /// The same, where it also needs this many votes.
    pub fn stands_with(&mut self, node: Node, votes: u32) -> Result<bool, Halt> {
        let output = self.tree.output(node);
        while (self.tree.votes(node) < votes || !self.is_confirmed(node)) && self.tree.output(node) == output {
            self.doubt(node)?;
        }
        Ok(self.tree.output(node) == output)
    }

    /// Whether the answer stands when it is asked at least twice, even of a system that has seemed reliable.
    pub fn stands_twice(&mut self, node: Node) -> Result<bool, Halt> {
        self.stands_with(node, 2)
    }

    /// Fails if some string has had many answers, and none of them wins.
    pub fn check_votes(&self) -> Result<(), Halt> {
        let is_split = |&node: &Node| {
            let (votes, against) = (self.tree.votes(node), self.tree.dissenting_votes(node));
            votes + against >= MOST_VOTES && votes <= ODDS * against
        };
        self.tree.disputed().find(is_split).map_or(Ok(()), |node| Err(Halt::Undecidable(node)))
    }
}
