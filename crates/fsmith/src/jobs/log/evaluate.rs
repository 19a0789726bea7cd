//! How well a model predicts a log.

use std::fmt::{self, Display};

use logs::{Log, Model};
use serde::Serialize;

use crate::jobs::JobError;
use crate::words::{counted, percent, rounded};

/// What [`evaluate`] gives. Both figures count the end of each trace as an event.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Fit {
    /// The cost of the log, divided by its events and ends.
    pub bits_per_event: f64,
    /// The share of events and ends that were the model's first choice.
    pub next_event_accuracy: f64,
    /// The traces of the log.
    pub traces: usize,
    /// Their events, without the ends.
    pub events: usize,
}

/// Measures `model` on a log that it should not have seen.
pub fn evaluate(model: &Model, log: &Log) -> Result<Fit, JobError> {
    if log.is_empty() {
        return Err(JobError::unsuitable("it holds no trace; give a log with at least one"));
    }
    let (traces, events) = (log.len(), log.event_count());
    let (bits, steps) = (model.score(log).iter().map(|score| score.bits).sum::<f64>(), (traces + events) as f64);
    Ok(Fit {
        bits_per_event: bits / steps,
        next_event_accuracy: model.right_guesses(log) as f64 / steps,
        traces,
        events,
    })
}

impl Display for Fit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (traces, events) = (counted(self.traces, "trace"), counted(self.events, "event"));
        writeln!(f, "Bits an event: {} ({traces}, {events})", rounded(self.bits_per_event))?;
        writeln!(f, "Next event right: {}", percent(self.next_event_accuracy))
    }
}
