//! From two answers that the fold cannot hold together, to the arc that was settled wrongly.
//!
//! This is the counterexample search of Rivest and Schapire (1993): a part of the string is replaced by the access string
//! of the state that it seems to reach, until that changes the answer. It starts from the end, where questions are short.

use base::Symbol;

use super::Learner;
use crate::asking::Oracle;
use crate::error::Halt;
use crate::graph::{Node, Word};
use crate::table::{Arc, START};

/// The conflicts among which the shortest is chosen.
const CONFLICTS_WEIGHED: usize = 64;
/// A large basis has one conflict resolved for this many states, before the tree is folded again.
const STATES_FOR_A_CONFLICT: usize = 8;
/// A difference that takes more inputs than this to show may be a slip of the system, and is asked for twice.
const LONGEST_BELIEVED: usize = 8;
/// An answer of a flaky system needs a further vote for each conflict that it is in, up to this many.
const MOST_VOTES_FOR_QUARRELS: u32 = 6;

/// A string, with the settled arcs at its start.
struct Route {
    word: Word,
    /// Each arc, with its target.
    arcs: Vec<(Arc, Node)>,
}

impl Learner {
    pub(super) fn resolve_conflicts(&mut self, oracle: &mut Oracle) -> Result<(), Halt> {
        let count = if self.is_direct { self.basis.len().div_ceil(STATES_FOR_A_CONFLICT) } else { 1 };
        let mut conflicts: Vec<_> = self.fold.conflicts.iter().copied().take(count + CONFLICTS_WEIGHED).collect();
        conflicts.sort_by_cached_key(|ends| ends.iter().map(|&end| oracle.tree.lineage(end).count()).sum::<usize>());
        // The routes are those of the fold as it is now, whatever becomes a state meanwhile.
        let routed = conflicts.into_iter().take(count).map(|ends| ends.map(|end| (end, self.route(oracle, end))));
        for mut sides in routed.collect::<Vec<_>>() {
            sides.sort_by_key(|(end, _)| self.fold.support(*end) + oracle.tree.votes(*end));
            for &(end, _) in &sides {
                if !self.is_sound(oracle, end)? {
                    return Ok(());
                }
            }
            let Some((arc, twin)) = self.blame(oracle, &sides)? else { return Ok(()) };
            if !self.basis.rivals[arc].is_proved {
                self.basis.reopen(arc);
                self.identify(oracle, arc, Some(twin))?;
            }
        }
        Ok(())
    }

    /// Whether a side of a conflict stands.
    fn is_sound(&mut self, oracle: &mut Oracle, end: Node) -> Result<bool, Halt> {
        let quarrels = self.quarrels.entry(end).and_modify(|count| *count += 1).or_insert(1);
        // No test goes on past a crash, so nothing else would ask for one again.
        let votes = if oracle.is_gone(end) { 2 } else { 1 };
        // One wrong answer that won its vote would breed a state for each input on the way to it.
        let more = if oracle.is_flaky() { MOST_VOTES_FOR_QUARRELS.min(*quarrels) } else { 0 };
        oracle.stands_with(end, votes + more)
    }

    fn route(&self, oracle: &Oracle, end: Node) -> Route {
        let (word, mut state) = (oracle.tree.word(end), START);
        // An output on an edge needs the last input to show it.
        let replaceable = word.len().saturating_sub(usize::from(!oracle.tree.has_labels()));
        let arcs = word[..replaceable].iter().map_while(|&input| {
            let arc = self.basis.arc(state, input);
            state = self.target(arc)?;
            Some((arc, state))
        });
        Route { arcs: arcs.collect(), word }
    }

    /// An arc whose end the tree now shows apart from its target, and that target. None if an answer was replaced.
    fn blame(&self, oracle: &mut Oracle, sides: &[(Node, Route); 2]) -> Result<Option<(Arc, Node)>, Halt> {
        let revisions = oracle.tree.revised().len();
        // With all settled arcs replaced, both sides are the same string.
        let common = self.answer(oracle, &sides[0].1, sides[0].1.arcs.len())?;
        let Some((end, route)) = sides.iter().find(|(end, _)| oracle.tree.output(*end) != common) else {
            return Ok(None);
        };
        let suspects: Vec<usize> =
            (0..route.arcs.len()).filter(|&step| !self.was_proved(oracle, route.arcs[step])).collect();
        // Replacing the arcs before `suspects[low]` leaves the answer odd. Replacing those before `suspects[high]` does not.
        let (mut low, mut high, mut stride) = (0, suspects.len(), 1);
        while low + 1 < high {
            let middle = high.saturating_sub(stride).max(low.midpoint(high));
            if self.answer(oracle, route, suspects[middle])? == common {
                (high, stride) = (middle, stride * 2);
            } else {
                low = middle;
            }
        }
        let Some(&step) = suspects.get(low) else { return Ok(None) };
        let is_believed = route.word.len() - step <= LONGEST_BELIEVED || oracle.stands_twice(*end)?;
        Ok((is_believed && revisions == oracle.tree.revised().len()).then_some(route.arcs[step]))
    }

    fn was_proved(&self, oracle: &Oracle, (arc, target): (Arc, Node)) -> bool {
        let (source, input) = self.basis.source(arc);
        oracle.tree.child(source, input) == Some(self.basis.nodes[target as usize])
    }

    /// The last output of the string, with its first `replaced` inputs replaced by an access string.
    fn answer(&self, oracle: &mut Oracle, route: &Route, replaced: usize) -> Result<Symbol, Halt> {
        let state = route.arcs[..replaced].last().map_or(START, |arc| arc.1);
        let end = oracle.ask(self.basis.nodes[state as usize], &route.word[replaced..])?;
        Ok(oracle.tree.output(end))
    }
}
