//! Using a model on a log: the cost and surprise of each trace, and what comes next.

use base::Symbol;
use rayon::prelude::*;

use crate::filter::Filter;
use crate::rules::Checker;
use crate::{Log, Model};

/// How one trace fared.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TraceScore {
    /// −log₂ of its probability, its end included. It is always finite.
    pub bits: f64,
    /// The bits of its least likely steps, and more if it breaks a counting rule. Higher is stranger.
    pub surprise: f64,
    /// Its least likely step, counted from 1, or the first of a run of odd steps that ends there.
    /// The step after the last event is the end.
    pub step: usize,
}

/// One thing that may come next.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Next<'a> {
    /// The event, or None for the end of the trace.
    pub event: Option<&'a str>,
    /// Its probability.
    pub probability: f64,
}

impl Model {
    /// A score for each trace of `log`.
    pub fn score(&self, log: &Log) -> Vec<TraceScore> {
        let checker = || Checker::new(&self.parts.rules, self.parts.machine.width);
        let translation = self.translation(log);
        let scores = (0..log.len()).into_par_iter().map_init(
            || (Filter::new(&self.tables), checker()),
            |(filter, checker), position| {
                let passage = filter.follow(log.trace(position).iter().map(|event| translation[event.index()]));
                let surprise = filter.surprise(&passage) + checker.surprise(filter.history());
                TraceScore { bits: passage.bits(), surprise, step: passage.worst_step }
            },
        );
        scores.collect()
    }

    /// How many of the events and ends of `log` were the model's first choice.
    pub fn right_guesses(&self, log: &Log) -> usize {
        let translation = self.translation(log);
        let of_variant = |filter: &mut Filter, (position, copies): (usize, usize)| {
            filter.restart();
            let events = log.trace(position).iter().map(|event| translation[event.index()]).chain([self.tables.end()]);
            let was_guessed = |&event: &Symbol| {
                let chances = filter.chances();
                let guess = (0..chances.len()).min_by(|&a, &b| chances[b].total_cmp(&chances[a]));
                filter.step(event);
                guess == Some(event.index())
            };
            copies * events.filter(was_guessed).count()
        };
        log.variants().into_par_iter().map_init(|| Filter::new(&self.tables), of_variant).sum()
    }

    /// For each trace of `log`, the `count` likeliest things to come next, the likeliest first.
    pub fn next_events(&self, log: &Log, count: usize) -> Vec<Vec<Next<'_>>> {
        let translation = self.translation(log);
        let after = |filter: &mut Filter, position: usize| {
            filter.follow(log.trace(position).iter().map(|event| translation[event.index()]));
            self.likeliest(filter, count)
        };
        (0..log.len()).into_par_iter().map_init(|| Filter::new(&self.tables), after).collect()
    }

    pub(crate) fn likeliest(&self, filter: &Filter, count: usize) -> Vec<Next<'_>> {
        let names = self.events().names().iter().map(|name| Some(name.as_str())).chain([None]);
        let mut all: Vec<Next> =
            names.zip(filter.chances()).map(|(event, probability)| Next { event, probability }).collect();
        all.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        all[..count.min(all.len())].to_vec()
    }
}
