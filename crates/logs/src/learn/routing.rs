//! The way that every trace takes through a machine, kept up to date as arcs are redirected.
//!
//! A trial follows each use of the arcs until the new path meets the old one, so it costs their uses times a few
//! steps. An arc that the new path lacks is made to lead where the old path went. A new state so becomes a copy of
//! the one that it takes traffic from, and a state that takes in another gains its arcs.

use induce::Dirichlet;

use super::naming::Naming;
use crate::counts::{Counts, NOWHERE, Variant};
use crate::partition::Partition;

/// An event of a distinct trace.
#[derive(Clone, Copy)]
struct Step {
    event: u32,
    arc: u32,
    copies: u32,
}

pub struct Routing {
    pub machine: Counts,
    pub visits: Vec<u32>,
    pub naming: Naming,
    /// In nanoseconds, roughly.
    pub work: u64,
    steps: Vec<Step>,
    /// For each arc, the steps that take it, and some that once did.
    uses: Vec<Vec<u32>>,
    trial: Trial,
}

/// What a redirection would change.
#[derive(Default)]
struct Trial {
    /// Each arc whose target was set, with the one that it had.
    edits: Vec<(u32, u32)>,
    /// Each step that moved, with its new arc.
    moves: Vec<(u32, u32)>,
    arcs: Changes,
    states: Changes,
}

/// Changes to a few counts among many.
#[derive(Default)]
struct Changes {
    amounts: Vec<Option<i32>>,
    touched: Vec<u32>,
}

impl Changes {
    #[inline]
    fn add(&mut self, at: u32, amount: i32) {
        *self.amounts[at as usize].get_or_insert_with(|| {
            self.touched.push(at);
            0
        }) += amount;
    }

    fn iter(&self) -> impl Iterator<Item = (usize, i32)> + Clone {
        self.touched.iter().map(|&at| (at as usize, self.amounts[at as usize].unwrap_or(0)))
    }

    fn clear(&mut self, length: usize) {
        self.touched.drain(..).for_each(|at| self.amounts[at as usize] = None);
        self.amounts.resize(length, None);
    }
}

impl Routing {
    pub fn new(machine: &Counts, corpus: &[Variant]) -> Self {
        let mut machine = machine.recounted(corpus, &Partition::trivial(machine.width));
        let (width, end) = (machine.width as u32, machine.end() as u32);
        let (mut steps, mut uses) = (Vec::new(), vec![Vec::new(); machine.counts.len()]);
        for &(trace, copies) in corpus {
            // A trace that was cut short is given an end, which stops a trial there.
            let is_cut = trace.last().is_none_or(|last| last.index() != machine.end());
            let mut state = 0;
            for event in trace.iter().map(|event| event.index() as u32).chain(is_cut.then_some(end)) {
                let arc = state * width + event;
                uses[arc as usize].push(steps.len() as u32);
                steps.push(Step { event, arc, copies });
                machine.counts[arc as usize] += if is_cut && event == end { copies } else { 0 };
                state = machine.targets[arc as usize];
            }
        }
        let visits = (0..machine.states()).map(|state| machine.visits(state) as u32).collect();
        let (naming, work) = (Naming::fitted(&machine), 20 * steps.len() as u64);
        Self { machine, visits, naming, work, steps, uses, trial: Trial::default() }
    }

    /// A state that nothing reaches.
    pub fn spare_state(&mut self) -> u32 {
        let spare = self.visits.iter().position(|&visits| visits == 0).unwrap_or_else(|| {
            let cells = self.uses.len() + self.machine.width;
            self.machine.targets.resize(cells, NOWHERE);
            self.machine.counts.resize(cells, 0);
            self.uses.resize(cells, Vec::new());
            self.visits.push(0);
            self.visits.len() - 1
        });
        spare as u32
    }

    /// The steps that take any of `arcs`, in order.
    pub fn uses_of(&mut self, arcs: &[u32]) -> Vec<u32> {
        let mut all = Vec::new();
        for &arc in arcs {
            let uses = &mut self.uses[arc as usize];
            self.work += 10 * uses.len() as u64;
            uses.retain(|&step| self.steps[step as usize].arc == arc);
            uses.sort();
            uses.dedup();
            all.extend(&*uses);
        }
        all.sort();
        all
    }

    /// The events that come straight after these steps, with their counts.
    pub fn followers(&self, uses: &[u32]) -> Vec<(usize, f32)> {
        let mut counts = vec![0.0; self.machine.width];
        uses.iter()
            .map(|&step| self.steps[step as usize + 1])
            .for_each(|next| counts[next.event as usize] += next.copies as f32);
        counts.into_iter().enumerate().filter(|&(_, count)| count > 0.0).collect()
    }

    /// The nats gained by leading `arcs`, whose steps are `uses`, to `target`.
    pub fn weigh(&mut self, arcs: &[u32], uses: &[u32], target: u32, prior: &Dirichlet) -> f64 {
        self.reroute(arcs, uses, target);
        let mut new_states = 0;
        for (state, change) in self.trial.states.iter() {
            new_states +=
                i32::from(self.visits[state].wrapping_add_signed(change) > 0) - i32::from(self.visits[state] > 0);
        }
        let renamed = self.renamed_arcs();
        let cost =
            rename(&mut self.naming, renamed.iter().copied()) - f64::from(new_states) * self.naming.state_refund();
        rename(&mut self.naming, renamed.iter().map(|&(event, old, new)| (event, new, old)));
        self.trial.edits.iter().for_each(|&(arc, old)| self.machine.targets[arc as usize] = old);
        self.likelihood_gain(prior) - cost
    }

    /// What the last trial adds to the log likelihood.
    fn likelihood_gain(&self, prior: &Dirichlet) -> f64 {
        let (width, mut gain) = (self.machine.width, 0.0);
        for (arc, change) in self.trial.arcs.iter() {
            let count = self.machine.counts[arc];
            gain += prior.term(arc % width, count.wrapping_add_signed(change).into())
                - prior.term(arc % width, count.into());
        }
        for (state, change) in self.trial.states.iter() {
            let (before, after) = (self.visits[state], self.visits[state].wrapping_add_signed(change));
            gain -= prior.visits_term(after.into()) - prior.visits_term(before.into());
        }
        gain
    }

    /// Leads `arcs`, whose steps are `uses`, to `target`.
    pub fn redirect(&mut self, arcs: &[u32], uses: &[u32], target: u32) {
        self.reroute(arcs, uses, target);
        let renamed = self.renamed_arcs();
        rename(&mut self.naming, renamed.into_iter());
        for &(step, arc) in &self.trial.moves {
            self.steps[step as usize].arc = arc;
            self.uses[arc as usize].push(step);
        }
        for (state, change) in self.trial.states.iter() {
            self.visits[state] = self.visits[state].wrapping_add_signed(change);
        }
        for (arc, change) in self.trial.arcs.iter() {
            self.machine.counts[arc] = self.machine.counts[arc].wrapping_add_signed(change);
            if self.machine.counts[arc] == 0 {
                self.machine.targets[arc] = NOWHERE;
            }
        }
    }

    /// Sets the targets, and leaves all else in the trial.
    fn reroute(&mut self, arcs: &[u32], uses: &[u32], target: u32) {
        let Self { machine: Counts { width, targets, .. }, steps, trial, .. } = self;
        let (width, former) = (*width as u32, arcs.first().map_or(NOWHERE, |&arc| targets[arc as usize]));
        trial.arcs.clear(targets.len());
        trial.states.clear(self.visits.len());
        trial.moves.clear();
        trial.edits.clear();
        for &arc in arcs {
            trial.edits.push((arc, std::mem::replace(&mut targets[arc as usize], target)));
            trial.arcs.add(arc, 0);
        }
        let mut done = 0;
        for &first in uses {
            if first < done {
                continue;
            }
            let mut state = target;
            for at in first + 1.. {
                let Step { event, arc: old, copies } = steps[at as usize];
                let arc = state * width + event;
                done = at;
                if arc == old {
                    break;
                }
                trial.arcs.add(old, -(copies as i32));
                trial.arcs.add(arc, copies as i32);
                trial.moves.push((at, arc));
                done = at + 1;
                if event == width - 1 {
                    break;
                }
                if targets[arc as usize] == NOWHERE {
                    trial.edits.push((arc, NOWHERE));
                    // A copy of a state keeps a loop as a loop.
                    let went = targets[old as usize];
                    targets[arc as usize] = if went == former && old / width == former { state } else { went };
                }
                state = targets[arc as usize];
            }
        }
        for (arc, change) in trial.arcs.iter() {
            trial.states.add(arc as u32 / width, change);
        }
        self.work +=
            10 * trial.moves.len() as u64 + 20 * uses.len() as u64 + 60 * trial.arcs.touched.len() as u64 + 200;
    }

    /// The arcs that the trial makes, drops or redirects, each as its event and its old and new target.
    fn renamed_arcs(&self) -> Vec<(usize, u32, u32)> {
        let Counts { width, targets, counts } = &self.machine;
        let is_dropped = |arc: usize| counts[arc].wrapping_add_signed(self.trial.arcs.amounts[arc].unwrap_or(0)) == 0;
        let edited = self.trial.edits.iter().map(|&(arc, old)| (arc as usize, old));
        let is_unedited = |arc: usize| self.trial.edits.iter().all(|edit| edit.0 as usize != arc);
        let dropped = self.trial.arcs.iter().filter(|&(arc, _)| is_dropped(arc) && is_unedited(arc));
        let all = edited.chain(dropped.map(|(arc, _)| (arc, targets[arc])));
        all.map(|(arc, old)| (arc % width, old, if is_dropped(arc) { NOWHERE } else { targets[arc] })).collect()
    }
}

/// Gives what the change costs.
fn rename(naming: &mut Naming, arcs: impl Iterator<Item = (usize, u32, u32)>) -> f64 {
    let cost = |(event, old, new): (usize, u32, u32)| {
        let saved = if old == NOWHERE { 0.0 } else { naming.remove(event, old as usize) };
        (if new == NOWHERE { 0.0 } else { naming.add(event, new as usize) }) - saved
    };
    arcs.map(cost).sum()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::RngExt;

    use super::super::corpus::{Corpus, shares};
    use super::*;
    use crate::tests::{cases, random_log};

    proptest! {
        #![proptest_config(cases(60))]

        #[test]
        fn redirecting_gives_what_counting_afresh_gives(seed in any::<u64>()) {
            let (log, rng) = (random_log(seed, 40), &mut base::seeded(seed, &[1]));
            let (corpus, width) = (Corpus::new(&log, log.alphabet(), 0), log.alphabet().len() + 1);
            let all = corpus.part(|_| true);
            let (prior, mut routing) = (Dirichlet::new(&shares(&all, width), 2.0), Routing::new(&Counts::blank(1, width), &all));
            for _ in 0..30 {
                routing.spare_state();
                let (from, target) = (0..2).map(|_| rng.random_range(0..routing.visits.len() as u32)).fold((0, 0), |a, b| (a.1, b));
                let into = (0..routing.machine.targets.len() as u32).filter(|&arc| routing.machine.targets[arc as usize] == from);
                let arcs: Vec<u32> = into.filter(|_| rng.random_bool(0.6)).collect();
                let (uses, before) = (routing.uses_of(&arcs), routing.machine.clone());
                routing.weigh(&arcs, &uses, target, &prior);
                let gain = routing.likelihood_gain(&prior);
                prop_assert_eq!(&routing.machine, &before);
                routing.redirect(&arcs, &uses, target);
                let afresh = routing.machine.recounted(&all, &Partition::trivial(width));
                prop_assert_eq!(routing.machine.trimmed(), afresh.clone());
                prop_assert!((afresh.likelihood(&prior) - before.likelihood(&prior) - gain).abs() < 1e-6);
            }
        }
    }
}
