//! Why a trace is strange, in plain sentences.

use automata::rough_percent;
use base::Symbol;
use rayon::prelude::*;

use crate::filter::Filter;
use crate::rules::{Checker, Witness};
use crate::{Log, Model, Next};

const USUAL_EVENTS_NAMED: usize = 3;
/// An event is usual in a place if its chance is at least this share of the likeliest one's.
const USUAL_SHARE: f64 = 0.2;
/// Beside a broken rule, a step is worth a word only if it is less likely than this.
const NOTABLE_CHANCE: f64 = 0.01;

impl Model {
    /// For each of the traces of `log` at these `positions`: its least likely step, and the firmest rule that it breaks.
    ///
    /// # Panics
    /// If a position is past the end of the log.
    pub fn reasons(&self, log: &Log, positions: &[usize]) -> Vec<String> {
        let translation = self.translation(log);
        let tools = || (Filter::new(&self.tables), Checker::new(&[], self.parts.machine.width));
        let reasons = positions.par_iter().map_init(tools, |(filter, checker), &position| {
            let trace = log.trace(position);
            let passage = filter.follow(trace.iter().map(|event| translation[event.index()]));
            let rule = checker.counting(filter.history(), |counts| self.broken_rule(counts));
            if let Some(rule) = rule.as_ref().filter(|_| passage.worst_chance > NOTABLE_CHANCE) {
                return rule.clone();
            }
            // Each step adds its odds to the surprise, so here the worst has under a tenth of it.
            if passage.worst_chance > NOTABLE_CHANCE && passage.odds() * passage.worst_chance > 10.0 {
                return format!("No step is rare, but it has {} events, and their surprises add up.", trace.len());
            }
            let (before, rest) = trace.split_at(passage.worst_step - 1);
            filter.follow(before.iter().map(|event| translation[event.index()]));
            let step = self.odd_step(log, filter, rest.first().copied(), passage.worst_chance);
            rule.into_iter().fold(step, |step, rule| format!("{step} {rule}"))
        });
        reasons.collect()
    }

    fn broken_rule(&self, counts: &[u32]) -> Option<String> {
        let rule = self.parts.rules.iter().find(|rule| rule.witness(counts) == Witness::Breaks)?;
        let (rule, tally) = (rule.sentence(self.events()), rule.tally(self.events(), counts));
        Some(format!("It breaks the rule that a trace has {rule}: it has {tally}."))
    }

    /// `filter` stands before the step.
    fn odd_step(&self, log: &Log, filter: &Filter, event: Option<Symbol>, chance: f64) -> String {
        let (step, name) = (filter.history().len() + 1, event.map(|event| log.alphabet.name(event)));
        let what = name.map_or("the trace ended".to_owned(), |name| format!("came {name:?}"));
        let how_rare = match name.map(|name| self.events().get(name)) {
            Some(None) => ", which the training log never had".to_owned(),
            _ if chance < 1e-6 => " (under 1 time in a million)".to_owned(),
            _ if chance < NOTABLE_CHANCE => format!(" (1 time in {})", roughly(chance.recip())),
            _ => format!(" ({})", rough_percent(chance)),
        };
        let likeliest = self.likeliest(filter, USUAL_EVENTS_NAMED);
        let usual = likeliest.iter().filter(|next| next.probability >= USUAL_SHARE * likeliest[0].probability);
        let named = |next: &Next| {
            let name = next.event.map_or("the end".to_owned(), |name| format!("{name:?}"));
            format!("{name} ({})", rough_percent(next.probability))
        };
        format!(
            "At step {step} {what}{how_rare}; what usually comes there is {}.",
            usual.map(named).collect::<Vec<_>>().join(" or ")
        )
    }
}

/// To one significant digit.
fn roughly(odds: f64) -> f64 {
    format!("{odds:.0e}").parse().unwrap_or(odds)
}
