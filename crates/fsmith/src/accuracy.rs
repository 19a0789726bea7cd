//! The two ways to count how much of a sample is right.

use automata::Evaluation;
use serde::Serialize;

/// How much of its own sample a machine or a network gets right. The two differ only for a Mealy machine.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TrainAccuracy {
    /// The share of strings, or of whole traces.
    #[serde(rename = "train_trace_accuracy")]
    pub traces: f64,
    /// The share of labels, or of steps.
    #[serde(rename = "train_step_accuracy")]
    pub steps: f64,
}

impl TrainAccuracy {
    pub(crate) fn of(record: &Evaluation) -> Self {
        Self { traces: record.accuracy(), steps: record.step_accuracy() }
    }
}
