//! Pairs, partly folded into a transducer: each has gone as far as the decided arcs take it, and waits there.
//!
//! A pair that a decided arc contradicts waits nowhere. Every decision is undone from a log.

use std::marker::PhantomData;

use base::{Meter, Spent, Symbol};
use rustc_hash::FxHashMap;

use super::draft::{Arc, Draft, Rest};
use super::groups::Groups;
use super::likeness::{Likeness, Verdict};
use crate::merge::{Blue, Decision, Folding, HOPELESS_NATS, Screen};
use crate::target_prior::Sketch;

/// If pairs may be wrong, an arc at which fewer wait is always merged.
const LEAST_PAIRS: u32 = 3;

#[derive(Clone)]
pub struct Waiting<'a> {
    pub draft: Draft<'a>,
    pub groups: Groups<'a>,
    /// For each state, a queue for each symbol and last one for the end. An arc's queue has read its symbol.
    queues: Vec<Vec<Rest<'a>>>,
    /// The group of each queue, once it is needed.
    roots: Vec<Option<usize>>,
    /// The queue that each pair joined, in order.
    arrivals: Vec<usize>,
    /// Each decision in force, with the arrivals before it and whether it made a state.
    taken: Vec<(Decision, usize, bool)>,
    /// For each state, the best way to merge the arc that was screened last.
    verdicts: Vec<Verdict<'a>>,
    screened: Option<u32>,
}

impl<'a> Waiting<'a> {
    /// The missing arcs of `draft` are open.
    pub fn new(draft: Draft<'a>, pairs: &[Rest<'a>], noise: f64, meter: &mut Meter) -> Result<Self, Spent> {
        let queues = vec![Vec::new(); draft.states() * (draft.symbols + 1)];
        let (roots, arrivals, taken, verdicts) = (vec![None; queues.len()], Vec::new(), Vec::new(), Vec::new());
        let groups = Groups::new(noise);
        let mut waiting = Self { draft, groups, queues, roots, arrivals, taken, verdicts, screened: None };
        pairs.iter().try_for_each(|&pair| waiting.send(0, pair, meter))?;
        Ok(waiting)
    }

    fn queue(&self, state: usize, step: Option<Symbol>) -> usize {
        state * (self.draft.symbols + 1) + step.map_or(self.draft.symbols, Symbol::index)
    }

    fn ends(&self, arc: u32) -> (usize, Option<Symbol>) {
        (arc as usize / self.draft.symbols, Some(Symbol::new(arc as usize % self.draft.symbols)))
    }

    fn send(&mut self, state: usize, rest: Rest<'a>, meter: &mut Meter) -> Result<(), Spent> {
        meter.count(1 + rest.input.len())?;
        if let Some((state, mut rest)) = self.draft.follow(state, rest, None) {
            let queue = self.queue(state, rest.input.split_off_first().copied());
            self.queues[queue].push(rest);
            self.arrivals.push(queue);
        }
        Ok(())
    }

    /// The group of those that wait at an open arc, or at the end of the input, if any do.
    pub fn group(&mut self, state: usize, step: Option<Symbol>) -> Option<usize> {
        let queue = self.queue(state, step);
        let rests = Some(&self.queues[queue]).filter(|rests| !rests.is_empty())?;
        Some(*self.roots[queue].get_or_insert_with(|| self.groups.add(step, rests)))
    }

    fn forget_groups(&mut self) {
        self.groups.clear();
        self.queues.resize(self.draft.states() * (self.draft.symbols + 1), Vec::new());
        self.roots.clear();
        self.roots.resize(self.queues.len(), None);
        self.screened = None;
    }

    /// Finds the best output for a merge of `arc` into each state. Returns the steps taken.
    fn screen(&mut self, arc: u32, likeness: &Likeness, meter: &mut Meter) -> Result<usize, Spent> {
        let (source, step) = self.ends(arc);
        self.verdicts = match self.group(source, step) {
            Some(blue) => likeness.verdicts(self, arc as usize, blue, meter)?,
            None => vec![Verdict::default(); self.draft.states()],
        };
        self.screened = Some(arc);
        Ok(std::mem::take(&mut self.groups.work))
    }

    fn take(&mut self, decision: Decision, likeness: &Likeness, meter: &mut Meter) -> Result<(), Spent> {
        let ((source, step), to) = (self.ends(decision.arc), decision.target as usize);
        let is_promotion = to == self.draft.states();
        let writes = if is_promotion {
            let agreed = self.group(source, step).map_or(&[][..], |blue| self.groups[blue].agreed);
            self.draft.add_state();
            agreed
        } else {
            if self.screened != Some(decision.arc) {
                self.screen(decision.arc, likeness, meter)?;
            }
            self.verdicts[to].writes
        };
        self.taken.push((decision, self.arrivals.len(), is_promotion));
        self.draft.arcs[decision.arc as usize] = Some(Arc { to, writes });
        self.forget_groups();
        let queue = self.queue(source, step);
        for place in 0..self.queues[queue].len() {
            let rest = self.queues[queue][place];
            if let Some(output) = rest.output.strip_prefix(writes) {
                self.send(to, Rest { output, ..rest }, meter)?;
            }
        }
        Ok(())
    }

    /// Whether a merge leaves every pair waiting, and no two with one input and two outputs. All can then still be fitted.
    fn allows(&mut self, merge: Decision, likeness: &Likeness, meter: &mut Meter) -> Result<bool, Spent> {
        let ((source, step), before) = (self.ends(merge.arc), self.arrivals.len());
        self.take(merge, likeness, meter)?;
        let mut changed = self.arrivals[before..].to_vec();
        let are_all_there = changed.len() == self.queues[self.queue(source, step)].len();
        changed.sort_unstable();
        changed.dedup();
        let is_function = |queue: usize| {
            let mut outputs = FxHashMap::default();
            self.queues[queue].iter().all(|rest| *outputs.entry(rest.input).or_insert(rest.output) == rest.output)
        };
        let is_allowed = are_all_there && changed.into_iter().all(is_function);
        self.undo();
        self.screened = Some(merge.arc);
        Ok(is_allowed)
    }

    fn undo(&mut self) {
        let Some((decision, arrivals, is_promotion)) = self.taken.pop() else { return };
        self.arrivals.drain(arrivals..).for_each(|queue| _ = self.queues[queue].pop());
        self.draft.arcs[decision.arc as usize] = None;
        if is_promotion {
            self.draft.drop_last_state();
        }
        self.forget_groups();
    }
}

impl Sketch for Waiting<'_> {
    fn shape(&self) -> (usize, usize) {
        (self.draft.states(), self.draft.symbols)
    }

    fn target(&self, state: usize, symbol: usize) -> Option<usize> {
        Some(self.draft.row(state)[symbol]?.to)
    }

    fn output(&self, _: usize, _: usize) -> u32 {
        0
    }
}

/// What a transducer brings to the merger.
pub struct PairEvidence<'a> {
    pub likeness: Likeness,
    /// Whether no pair is wrong.
    pub is_exact: bool,
    pub pairs: PhantomData<Rest<'a>>,
}

impl<'a> Folding for PairEvidence<'a> {
    type Fold = Waiting<'a>;
    /// None if the time ran out.
    type Outcome = Option<Draft<'a>>;

    fn size(fold: &Waiting) -> usize {
        1 + fold.arrivals.len() + fold.queues.len()
    }

    fn blues(fold: &Waiting<'a>) -> impl Iterator<Item = Blue> {
        let open = (0..).zip(&fold.draft.arcs).filter(|(_, arc)| arc.is_none());
        let waiting = |arc: u32| fold.queues[arc as usize + arc as usize / fold.draft.symbols].len() as u32;
        open.map(move |(arc, _)| Blue { arc, node: arc + 1, weight: waiting(arc) }).filter(|blue| blue.weight > 0)
    }

    fn may_promote(&self, _: &Waiting, blue: Blue) -> bool {
        self.is_exact || blue.weight >= LEAST_PAIRS
    }

    fn go_to(&self, fold: &mut Waiting<'a>, path: &[Decision], meter: &mut Meter) -> Result<(), Spent> {
        let shared = fold.taken.iter().zip(path).take_while(|(taken, wanted)| taken.0 == **wanted).count();
        while fold.taken.len() > shared {
            fold.undo();
        }
        path[shared..].iter().try_for_each(|&decision| fold.take(decision, &self.likeness, meter))
    }

    fn screen(
        &self,
        screen: &mut Screen,
        fold: &mut Waiting<'a>,
        blue: Blue,
        meter: &mut Meter,
    ) -> Result<usize, Spent> {
        let steps = fold.screen(blue.arc, &self.likeness, meter)?;
        screen.gains.clear();
        screen.gains.extend(fold.verdicts.iter().map(|verdict| verdict.gain));
        screen.is_whole = true;
        Ok(steps)
    }

    fn weigh(
        &self,
        fold: &mut Waiting,
        merge: Decision,
        forced: bool,
        _: &mut u64,
        meter: &mut Meter,
    ) -> Result<Option<f32>, Spent> {
        let gain = fold.verdicts[merge.target as usize].gain;
        let stands =
            forced || (gain > HOPELESS_NATS && (!self.is_exact || fold.allows(merge, &self.likeness, meter)?));
        Ok(stands.then_some(gain))
    }

    fn outcome(&self, fold: &mut Waiting<'a>, path: &[Decision], meter: &mut Meter) -> Option<Draft<'a>> {
        meter.budget().check().and_then(|()| self.go_to(fold, path, meter)).ok()?;
        for state in 0..fold.draft.states() {
            fold.draft.endings[state] = fold.group(state, None).map_or(&[], |ended| fold.groups[ended].agreed);
        }
        Some(fold.draft.clone())
    }
}
