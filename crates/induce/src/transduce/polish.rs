//! Local search on a whole transducer. A change is kept if it shortens the [description](super::cost).
//!
//! The merger decides an arc from the pairs that reach it early, and from the start of what they write. Here each arc is
//! judged by all the pairs that take it, from end to end.

use base::{Budget, Spent, Symbol};

use super::cost::Costs;
use super::draft::{Arc, Draft, Rest};
use super::groups::Groups;
use super::{Merging, Problem};

/// A change must save this many nats, so that rounding cannot keep the search going.
const LEAST_GAIN: f64 = 1e-3;
/// One arc changes the description of the transducer by about this many nats at most.
const ARC_NATS: f64 = 14.0;
/// The states that the merger may add behind a new one.
const FURTHER_STATES: usize = 3;
/// The outputs tried on the arc to a new state, and the arcs that may fail to gain one before the search ends.
const OUTPUTS_TRIED: usize = 3;
const ARCS_TRIED: usize = 24;

/// A transducer with its cost, and with the pairs that use each part of it.
#[derive(Clone)]
pub struct Scored<'a> {
    pub draft: Draft<'a>,
    pub nats: f64,
    draft_nats: f64,
    losses: Vec<f64>,
    /// For each arc, the pairs that come to it.
    users: Vec<Vec<u32>>,
}

pub struct Polisher<'a, 'b> {
    problem: &'b Problem<'a>,
    pub costs: Costs,
    budget: &'b Budget,
}

impl Scored<'_> {
    fn users_of(&self, arc: usize) -> impl Iterator<Item = usize> + Clone {
        self.users[arc].iter().map(|&pair| pair as usize)
    }

    fn is_wrong(&self, pair: usize) -> bool {
        self.losses[pair] > 0.0
    }

    /// The share of the distinct pairs that are wrong.
    pub fn error_rate(&self) -> f64 {
        (0..self.losses.len()).filter(|&pair| self.is_wrong(pair)).count() as f64 / self.losses.len() as f64
    }
}

impl<'a, 'b> Polisher<'a, 'b> {
    pub fn new(problem: &'b Problem<'a>, budget: &'b Budget) -> Self {
        Self { problem, costs: Costs::new(problem.inputs, problem.outputs, problem.noise), budget }
    }

    pub fn scored(&mut self, draft: Draft<'a>) -> Scored<'a> {
        let mut users = vec![Vec::new(); draft.arcs.len()];
        for (number, pair) in (0..).zip(self.problem.pairs) {
            draft.walk(pair.input, |arc| {
                if users[arc].last() != Some(&number) {
                    users[arc].push(number);
                }
            });
        }
        let losses: Vec<f64> = self.problem.pairs.iter().map(|&pair| self.costs.of_pair(&draft, pair)).collect();
        let draft_nats = self.costs.of_draft(&draft);
        Scored { nats: draft_nats + losses.iter().sum::<f64>(), draft, draft_nats, losses, users }
    }

    /// Improves `best` until no change does. It is whole at every step, so a spent budget loses nothing.
    pub fn polish(&mut self, best: &mut Scored<'a>) -> Result<(), Spent> {
        loop {
            while self.mend_arcs(best, (0..best.draft.arcs.len()).collect())? | self.mend_endings(best) {}
            if !(self.drop_states(best)? | self.add_states(best)?) {
                return Ok(());
            }
        }
    }

    fn keep_if_better(&mut self, best: &mut Scored<'a>, draft: Draft<'a>) -> bool {
        let own = self.scored(draft);
        own.nats < best.nats - LEAST_GAIN && {
            *best = own;
            true
        }
    }

    /// Makes the best choice for each of `arcs` in turn, the busiest first.
    fn mend_arcs(&mut self, best: &mut Scored<'a>, mut arcs: Vec<usize>) -> Result<bool, Spent> {
        let mut has_changed = false;
        arcs.sort_by_key(|&arc| std::cmp::Reverse(best.users[arc].len()));
        for arc in arcs {
            if let Some(better) = self.best_arc(best, arc, None)? {
                let mut draft = best.draft.clone();
                draft.arcs[arc] = better;
                has_changed |= self.keep_if_better(best, draft);
            }
        }
        Ok(has_changed)
    }

    /// The outputs worth trying on an arc.
    fn outputs_to_try(&self, now: &Scored<'a>, arc: usize) -> Vec<&'a [Symbol]> {
        let arriving = now.users_of(arc).filter_map(|pair| now.draft.follow(0, self.problem.pairs[pair], Some(arc)));
        let rests: Vec<Rest> = arriving.map(|(_, rest)| rest).collect();
        let Some(first) = rests.first() else { return Vec::new() };
        let mut groups = Groups::new(self.problem.noise);
        let group = groups.add(first.input.first().copied(), &rests);
        groups.outputs_to_try(group)
    }

    /// A better choice for an arc, if there is one. An arc that leads to the state `shunned` is worse than any other.
    fn best_arc(
        &mut self,
        now: &Scored<'a>,
        arc: usize,
        shunned: Option<usize>,
    ) -> Result<Option<Option<Arc<'a>>>, Spent> {
        let (current, mut draft) = (now.draft.arcs[arc], now.draft.clone());
        if now.users[arc].is_empty() {
            return Ok(current.map(|_| None));
        }
        let mut outputs = self.outputs_to_try(now, arc);
        outputs.extend(current.map(|arc| arc.writes).filter(|writes| !outputs.contains(writes)));
        let loss: f64 = now.users_of(arc).map(|pair| now.losses[pair]).sum();
        // Only the arc's own state is described anew. The caller checks the whole.
        let source = arc / draft.symbols;
        let described = self.costs.description(&draft, source).0;
        let mut best = if shunned.is_some() { (f64::INFINITY, Some(None)) } else { (loss + described, None) };
        for writes in outputs {
            self.budget.check()?;
            for to in (0..draft.states()).filter(|&to| Some(to) != shunned && Some(Arc { to, writes }) != current) {
                draft.arcs[arc] = Some(Arc { to, writes });
                let most = best.0 - described + ARC_NATS;
                let add = |sum, pair: usize| {
                    Some(sum + self.costs.of_pair(&draft, self.problem.pairs[pair])).filter(|&sum| sum < most)
                };
                let Some(loss) = now.users_of(arc).try_fold(0.0, add) else { continue };
                let nats = loss + self.costs.description(&draft, source).0;
                if nats < best.0 - LEAST_GAIN {
                    best = (nats, Some(draft.arcs[arc]));
                }
            }
        }
        Ok(best.1)
    }

    /// Gives each state the ending that most of its pairs have.
    fn mend_endings(&mut self, best: &mut Scored<'a>) -> bool {
        let ended = self.problem.pairs.iter().filter_map(|&pair| best.draft.follow(0, pair, None));
        let mut votes: Vec<_> = ended.filter(|(_, rest)| rest.input.is_empty()).collect();
        votes.sort_unstable_by_key(|(state, rest)| (*state, rest.output));
        let mut has_changed = false;
        for votes in votes.chunk_by(|a, b| a.0 == b.0) {
            let weight = |votes: &&[(usize, Rest)]| votes.iter().map(|(_, rest)| rest.weight).sum::<u32>();
            let commonest = votes.chunk_by(|a, b| a.1.output == b.1.output).max_by_key(weight).map(|votes| votes[0]);
            if let Some((state, rest)) = commonest.filter(|(state, rest)| best.draft.endings[*state] != rest.output) {
                let mut draft = best.draft.clone();
                draft.endings[state] = rest.output;
                has_changed |= self.keep_if_better(best, draft);
            }
        }
        has_changed
    }

    /// Tries to do without each state, by starting elsewhere, joining it to another, or leading its arcs elsewhere.
    fn drop_states(&mut self, best: &mut Scored<'a>) -> Result<bool, Spent> {
        let mut has_changed = false;
        for start in 0..best.draft.states() {
            self.budget.check()?;
            let draft = best.draft.starting_at(start.min(best.draft.states() - 1));
            has_changed |= draft.states() < best.draft.states() && self.keep_if_better(best, draft);
        }
        for state in (1..best.draft.states()).rev() {
            if state >= best.draft.states() {
                continue;
            }
            self.budget.check()?;
            if (0..state)
                .any(|other| best.draft.joining(state, other).is_some_and(|draft| self.keep_if_better(best, draft)))
            {
                has_changed = true;
                continue;
            }
            let is_entry = |&arc: &usize| {
                arc / best.draft.symbols != state && best.draft.arcs[arc].is_some_and(|arc| arc.to == state)
            };
            let mut entries: Vec<usize> = (0..best.draft.arcs.len()).filter(is_entry).collect();
            entries.sort_by_key(|&arc| best.users[arc].len());
            let (mut own, most) = (best.clone(), best.nats + best.draft_nats);
            while let Some(arc) = entries.pop().filter(|_| own.nats < most) {
                let other = self.best_arc(&own, arc, Some(state))?.flatten();
                own.draft.arcs[arc] = other;
                own = self.scored(own.draft);
            }
            has_changed |= self.keep_if_better(best, own.draft.starting_at(0));
        }
        Ok(has_changed)
    }

    /// Leads the arcs whose pairs are most often wrong to a new state, and lets the merger decide that state's arcs.
    fn add_states(&mut self, best: &mut Scored<'a>) -> Result<bool, Spent> {
        let rate = best.error_rate();
        let excess = |arc: usize| {
            let (wrong, all) = (best.users_of(arc).filter(|&pair| best.is_wrong(pair)).count(), best.users[arc].len());
            (wrong > 0).then(|| (arc, (wrong as f64 - rate * all as f64) / (all as f64).sqrt()))
        };
        let mut arcs: Vec<_> = (0..best.draft.arcs.len()).filter_map(excess).collect();
        arcs.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (mut failures, mut has_changed) = (0, false);
        for (arc, _) in arcs {
            if failures == ARCS_TRIED || best.draft.states() >= self.problem.max_states || (has_changed && failures > 2)
            {
                break;
            }
            let grew = self.add_state(best, arc)?;
            has_changed |= grew;
            failures += usize::from(!grew);
        }
        Ok(has_changed)
    }

    fn add_state(&mut self, best: &mut Scored<'a>, arc: usize) -> Result<bool, Spent> {
        let outputs = self.outputs_to_try(best, arc);
        // The transducer's own mistakes look like noise to the merger.
        let noise =
            if self.problem.noise > 0.0 { self.problem.noise.max(best.error_rate().min(0.3) / 2.0) } else { 0.0 };
        let (longest, mut grown) = (outputs.first().map_or(0, |agreed| agreed.len()), Vec::new());
        for writes in outputs.into_iter().filter(|writes| writes.len() <= longest).take(OUTPUTS_TRIED) {
            let mut draft = best.draft.clone();
            draft.arcs[arc] = Some(Arc { to: draft.add_state(), writes });
            let merging = Merging { noise, max_states: draft.states() + FURTHER_STATES, shuffle: 0 };
            let draft = self.problem.merged(draft, &merging, self.budget)?;
            grown.push(self.scored(draft));
        }
        let Some(mut own) = grown.into_iter().min_by(|a, b| a.nats.total_cmp(&b.nats)) else { return Ok(false) };
        // A state that mends some pairs may pay for itself once it is tidied, and its like arcs lead to it too.
        let mended = best.users_of(arc).filter(|&pair| best.is_wrong(pair) && !own.is_wrong(pair)).count();
        if mended > 1 {
            let (old, target) = (best.draft.arcs.len(), |arc: usize| best.draft.arcs[arc].map(|arc| arc.to));
            let new_arcs = Vec::from_iter(old..own.draft.arcs.len());
            self.mend_arcs(&mut own, new_arcs.clone())?;
            if self.mend_arcs(&mut own, (0..old).filter(|&other| target(other) == target(arc)).collect())? {
                self.mend_arcs(&mut own, new_arcs)?;
            }
        }
        Ok(self.keep_if_better(best, own.draft))
    }
}
