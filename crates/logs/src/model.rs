//! All that was learned from a log.

use base::{Alphabet, LimitError, SettingError, Symbol};
use rand::RngExt;

use crate::calibration::Calibration;
use crate::contexts::Context;
use crate::counts::Counts;
use crate::filter::Tables;
use crate::partition::Partition;
use crate::read::Recipe;
use crate::rules::{Rule, RuleRecord};
use crate::smoothing::Smoothing;
use crate::{Log, limits};

/// What a model's file holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Parts {
    pub recipe: Recipe,
    pub events: Alphabet,
    pub machine: Counts,
    pub classes: Partition,
    pub contexts: Vec<Context>,
    pub smoothing: Smoothing,
    pub rules: Vec<Rule>,
    pub calibration: Calibration,
}

/// A stochastic deterministic machine, with the counting rules of its log and a threshold for what is strange.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) parts: Parts,
    pub(crate) tables: Tables,
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        self.parts == other.parts
    }
}

impl Model {
    pub(crate) fn new(parts: Parts) -> Self {
        Self { tables: Tables::new(&parts.machine, &parts.classes, &parts.contexts, &parts.smoothing), parts }
    }

    /// The number of states.
    pub fn state_count(&self) -> usize {
        self.parts.machine.states()
    }

    /// The number of arcs.
    pub fn arc_count(&self) -> usize {
        (0..self.state_count()).map(|state| self.parts.machine.arcs_from(state).count()).sum()
    }

    /// The names of the events. For raw lines, they are the templates.
    pub fn events(&self) -> &Alphabet {
        &self.parts.events
    }

    /// How often each event occurred in the training log.
    pub fn event_counts(&self) -> Vec<u64> {
        let mut totals = self.parts.machine.event_totals();
        totals.pop();
        totals
    }

    /// The number of traces in the training log.
    pub fn trace_count(&self) -> u64 {
        self.parts.machine.event_totals().pop().unwrap_or(0)
    }

    /// The counting rules, the firmest first.
    pub fn rules(&self) -> Vec<RuleRecord> {
        self.parts.rules.iter().map(|rule| rule.record(self.events())).collect()
    }

    /// The surprise that a share `false_alarms` of usual traces will pass, judging by the training log.
    pub fn threshold(&self, false_alarms: f64) -> Result<f64, SettingError> {
        let is_share = false_alarms > 0.0 && false_alarms < 1.0;
        SettingError::require(is_share, "false_alarms", false_alarms, "a share between 0 and 1, such as 0.001")?;
        Ok(self.parts.calibration.threshold(false_alarms))
    }

    /// Draws traces by the counts on the arcs, so none leaves the machine.
    pub fn sample(&self, count: usize, seed: u64) -> Result<Log, LimitError> {
        limits::TRACES.check(count)?;
        let (machine, rng) = (&self.parts.machine, &mut base::seeded(seed, &[]));
        let running_sums = |state| {
            let counts = machine.row(state).iter().enumerate().filter(|&(_, &count)| count > 0);
            let sums = counts.scan(0, |sum, (event, &count)| {
                *sum += u64::from(count);
                Some((*sum, event))
            });
            sums.collect::<Vec<_>>()
        };
        let choices: Vec<_> = (0..machine.states()).map(running_sums).collect();
        let mut log = Log { alphabet: self.events().clone(), ..Log::default() };
        let mut state = 0;
        while log.len() < count {
            let own = &choices[state];
            let drawn = rng.random_range(0..own[own.len() - 1].0);
            let event = own[own.partition_point(|&(sum, _)| sum <= drawn)].1;
            if event == machine.end() {
                state = 0;
                log.end_trace()?;
            } else {
                limits::EVENTS.check(log.events.len() + 1)?;
                state = machine.targets[state * machine.width + event] as usize;
                log.events.push(Symbol::new(event));
            }
        }
        log.recipe.symbols = self.parts.recipe.symbols;
        Ok(log)
    }

    /// For each event of `log`, the model's number for it.
    pub(crate) fn translation(&self, log: &Log) -> Vec<Symbol> {
        let known = log.alphabet.translation_to(self.events());
        known.into_iter().map(|event| event.unwrap_or(self.tables.unknown())).collect()
    }
}
