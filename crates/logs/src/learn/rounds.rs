//! Rounds of search, first to choose the classes of events, and then with the best of those.

use base::{Alphabet, Budget, Symbol};
use rayon::prelude::*;

use super::clustering;
use super::corpus::thinned;
use super::polish::Scored;
use super::structure::{SEARCHED_EVENTS, Search};
use crate::counts::{Counts, Variant};
use crate::partition::Partition;

/// Rounds are done in pairs, whatever the number of threads.
const ROUNDS_AT_ONCE: u64 = 2;
/// The rounds by which classes are judged.
const TRIAL_ROUNDS: u64 = 3;
/// How often classes are proposed again from the states of the best machine.
const REFINEMENTS: usize = 2;
/// Without a number of rounds, a search ends after this many, this many that found nothing, or this much work.
const MOST_ROUNDS: u64 = 40;
const IDLE_ROUNDS: u64 = 10;
const SEARCH_WORK: u64 = 4_000_000_000;

/// What every search for one model shares.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub names: &'a Alphabet,
    pub max_states: usize,
    pub seed: u64,
    pub budget: &'a Budget,
    pub progress: &'a (dyn Fn(&str) + Sync),
}

/// A machine of events, with the classes that it treats alike.
pub struct Structure {
    pub machine: Counts,
    pub classes: Partition,
    pub rounds: u64,
}

/// A search with one choice of classes, as it stands.
struct Trial {
    classes: Partition,
    /// In nats, as the score is.
    class_cost: f64,
    best: Scored,
    rounds: u64,
    last_gain: u64,
    work: u64,
}

impl Trial {
    fn score(&self) -> f64 {
        self.best.score - self.class_cost
    }

    fn is_done(&self, wanted: Option<u64>) -> bool {
        let has_stopped_paying =
            self.rounds >= MOST_ROUNDS.min(self.last_gain + IDLE_ROUNDS) || self.work >= SEARCH_WORK;
        wanted.map_or(has_stopped_paying, |wanted| self.rounds >= wanted)
    }
}

fn borrowed(traces: &[(Vec<Symbol>, u32)]) -> Vec<Variant<'_>> {
    traces.iter().map(|(trace, copies)| (&trace[..], *copies)).collect()
}

impl Plan<'_> {
    /// Finds the classes and the machine, in `rounds`, or else for as long as rounds pay.
    pub fn search(&self, corpus: &[Variant], rounds: Option<u64>) -> Structure {
        let (sample, trial_rounds) = (thinned(corpus, SEARCHED_EVENTS), rounds.unwrap_or(u64::MAX).min(TRIAL_ROUNDS));
        let mut tried = vec![clustering::by_neighbours(&sample, self.names), Partition::trivial(self.names.len() + 1)];
        tried.dedup();
        let mut best = self.trial(&sample, &tried[0], trial_rounds);
        let consider = |best: &mut Trial, classes: &Partition| {
            let other = (!self.budget.is_spent()).then(|| self.trial(&sample, classes, trial_rounds));
            if let Some(other) = other.filter(|other| other.score() > best.score()) {
                *best = other;
            }
        };
        tried[1..].iter().for_each(|classes| consider(&mut best, classes));
        for _ in 0..REFINEMENTS {
            let classes = clustering::by_states(&sample, self.names, &best.best.machine, &best.classes);
            if !tried.contains(&classes) {
                consider(&mut best, &classes);
                tried.push(classes);
            }
        }
        self.finish(corpus, &sample, best, rounds)
    }

    /// A short search with classes that are given.
    pub fn quick_search(&self, corpus: &[Variant], classes: &Partition) -> Structure {
        let sample = thinned(corpus, SEARCHED_EVENTS);
        self.finish(corpus, &sample, self.trial(&sample, classes, TRIAL_ROUNDS), Some(TRIAL_ROUNDS))
    }

    fn trial(&self, sample: &[Variant], classes: &Partition, rounds: u64) -> Trial {
        let mapped = classes.mapped(sample);
        let search = Search::new(borrowed(&mapped), classes.width(), self.max_states, self.seed);
        (self.progress)("round 1");
        let ((best, work), class_cost) =
            (search.round(0, None, self.budget), clustering::cost(classes, sample, self.names));
        let mut trial = Trial { classes: classes.clone(), class_cost, best, rounds: 1, last_gain: 0, work };
        self.go_on(&search, &mut trial, Some(rounds));
        trial
    }

    fn finish(&self, corpus: &[Variant], sample: &[Variant], mut trial: Trial, rounds: Option<u64>) -> Structure {
        let mapped = trial.classes.mapped(sample);
        let search = Search::new(borrowed(&mapped), trial.classes.width(), self.max_states, self.seed);
        self.go_on(&search, &mut trial, rounds);
        let Trial { classes, best: Scored { mut machine, .. }, rounds, .. } = trial;
        if let Some(more) = Search::larger_sample(corpus).filter(|_| !self.budget.is_spent()) {
            machine = search.polished_on(&machine, &borrowed(&classes.mapped(&more)), self.budget);
        }
        Structure { machine: classes.expanded(&machine).recounted(corpus, &classes), classes, rounds }
    }

    fn go_on(&self, search: &Search, trial: &mut Trial, wanted: Option<u64>) {
        while !self.budget.is_spent() && !trial.is_done(wanted) {
            (self.progress)(&format!(
                "round {}; best so far: {} states",
                trial.rounds + 1,
                trial.best.machine.states()
            ));
            let rounds = trial.rounds..(trial.rounds + ROUNDS_AT_ONCE).min(wanted.unwrap_or(u64::MAX));
            let run = |round| search.round(round, Some(&trial.best), self.budget);
            let found: Vec<_> = rounds.clone().into_par_iter().map(run).collect();
            trial.rounds = rounds.end;
            for (scored, work) in found {
                trial.work += work;
                trial.last_gain = if scored.score > trial.best.score + 1.0 { trial.rounds } else { trial.last_gain };
                if scored.score > trial.best.score {
                    trial.best = scored;
                }
            }
        }
    }
}
