//! Scoring a machine or a network on labelled strings or traces.

use std::fmt::{self, Display};

use automata::{Evaluation, Kind, Predictor, Sample};
use base::Warning;
use serde::Serialize;

use super::predict::unknown_symbols;
use crate::words::{listed, percent};

/// The most labels that the words list. The JSON has them all.
const LABELS_SHOWN: usize = 20;

/// What [`evaluate`] gives.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Accuracy {
    /// The share of strings, or of whole traces, that are right.
    pub accuracy: f64,
    /// The share of labels, or of steps, that are right.
    pub step_accuracy: f64,
    /// The labelled strings or traces.
    pub examples: usize,
    /// Those that are wholly right.
    pub examples_right: usize,
    /// The labels, or steps of traces.
    pub steps: usize,
    /// Those that are wrong.
    pub mistakes: usize,
    /// The examples that hold a symbol which the predictor does not know.
    pub with_unknown_symbols: usize,
    /// The record on each label that the sample has.
    pub labels: Vec<LabelRecord>,
    /// The line of each mistake.
    pub wrong_lines: Vec<usize>,
    #[serde(skip)]
    kind: Kind,
    #[serde(skip)]
    oddities: Vec<String>,
}

/// The record on the observations that have one label.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LabelRecord {
    /// The label, class or output.
    pub label: String,
    /// How often the sample has it.
    pub count: usize,
    /// How often the predictor gives it there.
    pub right: usize,
}

/// How much of `sample` the predictor gets right. Symbols are matched by name.
///
/// ```
/// use fsmith::{Sample, automata::tomita, jobs::evaluate};
///
/// let sample = Sample::from_labelled([("001", true), ("000", true)])?;
/// let record = evaluate(&tomita::language(4).unwrap(), &sample);
/// assert_eq!((record.accuracy, record.wrong_lines), (0.5, vec![2]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn evaluate(predictor: &dyn Predictor, sample: &Sample) -> Accuracy {
    let record = Evaluation::of(predictor, sample);
    let unknown = unknown_symbols(sample.signature(), predictor.signature(), record.with_unknown_symbols);
    let unlabelled = crate::words::left_out(sample.len() - record.examples);
    Accuracy {
        accuracy: record.accuracy(),
        step_accuracy: record.step_accuracy(),
        examples: record.examples,
        examples_right: record.examples_right,
        steps: record.observations,
        mistakes: record.mistakes.len(),
        with_unknown_symbols: record.with_unknown_symbols,
        labels: by_label(sample, &record),
        wrong_lines: record.mistakes.iter().map(|mistake| mistake.line).collect(),
        kind: sample.signature().kind(),
        oddities: unknown.into_iter().chain(unlabelled).collect(),
    }
}

fn by_label(sample: &Sample, record: &Evaluation) -> Vec<LabelRecord> {
    let names = sample.signature().outputs().names();
    let mut labels: Vec<_> =
        names.iter().map(|label| LabelRecord { label: label.clone(), count: 0, right: 0 }).collect();
    sample.examples().flat_map(|example| example.outputs()).for_each(|label| labels[label.index()].count += 1);
    labels.iter_mut().for_each(|label| label.right = label.count);
    record.mistakes.iter().for_each(|mistake| labels[mistake.given.index()].right -= 1);
    labels.retain(|label| label.count > 0);
    labels
}

impl Accuracy {
    /// What was odd about the sample, which the warnings cite as `name`.
    pub fn warnings(&self, name: &str) -> Vec<Warning> {
        self.oddities.iter().map(|message| Warning::new(name, None, message)).collect()
    }
}

impl Display for Accuracy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let share = |right: usize, all: usize| format!("{} ({right} of {all})", percent(right as f64 / all as f64));
        let whole = share(self.examples_right, self.examples);
        if self.kind == Kind::Mealy {
            writeln!(f, "Whole traces right: {whole}\nSteps right: {}", share(self.steps - self.mistakes, self.steps))?;
        } else {
            writeln!(f, "Accuracy: {whole}")?;
            for LabelRecord { label, count, right } in self.labels.iter().filter(|_| self.labels.len() <= LABELS_SHOWN)
            {
                writeln!(f, "  label {}: {}", automata::as_word(label), share(*right, *count))?;
            }
        }
        if self.wrong_lines.is_empty() { Ok(()) } else { writeln!(f, "Wrong lines: {}", listed(&self.wrong_lines)) }
    }
}
