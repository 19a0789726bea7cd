//! `fsmith eval`.

use std::path::PathBuf;

use anyhow::Result;
use automata::{Evaluation, Kind, Sample};
use serde::Serialize;
use serde_json::json;

use super::flags::SampleFlags;
use super::predict::unknown_symbols;
use super::summary::{counted, listed, percent};
use super::{Console, Status, input};

/// The most labels that the words list. The JSON has them all.
const SHOWN: usize = 20;

/// Score a machine or a network on labelled strings or traces
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fsmith eval machine.json test.csv")]
pub struct Args {
    /// The machine (JSON, DOT or AT&T text) or the network
    machine: PathBuf,
    /// The labelled strings or traces; - is standard input
    sample: PathBuf,
    #[command(flatten)]
    reading: SampleFlags,
}

/// The record on the observations that have one label.
#[derive(Serialize)]
struct LabelRecord<'a> {
    label: &'a str,
    count: usize,
    right: usize,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let model = input::model(console, &self.machine)?;
        let predictor = model.predictor();
        let sample = input::sample(console, &self.sample, &self.reading.options().suiting(predictor.signature()))?;
        let record = Evaluation::of(predictor, &sample);
        let file = self.sample.display().to_string();
        console.warn_all(
            unknown_symbols(&file, sample.signature(), predictor.signature(), record.with_unknown_symbols).as_slice(),
        );
        if record.examples < sample.len() {
            console.warn(format_args!(
                "{file}: {} with no label left out",
                counted(sample.len() - record.examples, "string")
            ));
        }
        let labels = by_label(&sample, &record);
        let wrong_lines: Vec<usize> = record.mistakes.iter().map(|mistake| mistake.line).collect();
        if console.json() {
            console.print_json(&json!({
                "accuracy": record.accuracy(),
                "step_accuracy": record.step_accuracy(),
                "examples": record.examples,
                "examples_right": record.examples_right,
                "steps": record.observations,
                "mistakes": record.mistakes.len(),
                "with_unknown_symbols": record.with_unknown_symbols,
                "labels": labels,
                "wrong_lines": wrong_lines,
            }))?;
        } else {
            console.print(in_words(sample.signature().kind(), &record, &labels, &wrong_lines).join("\n"))?;
        }
        Ok(Status::Done)
    }
}

fn by_label<'a>(sample: &'a Sample, record: &Evaluation) -> Vec<LabelRecord<'a>> {
    let names = sample.signature().outputs().names();
    let mut labels: Vec<_> = names.iter().map(|label| LabelRecord { label, count: 0, right: 0 }).collect();
    sample.examples().flat_map(|example| example.outputs()).for_each(|label| labels[label.index()].count += 1);
    labels.iter_mut().for_each(|label| label.right = label.count);
    record.mistakes.iter().for_each(|mistake| labels[mistake.given.index()].right -= 1);
    labels.retain(|label| label.count > 0);
    labels
}

fn in_words(kind: Kind, record: &Evaluation, labels: &[LabelRecord], wrong_lines: &[usize]) -> Vec<String> {
    let share = |right: usize, all: usize| format!("{} ({right} of {all})", percent(right as f64 / all as f64));
    let whole = share(record.examples_right, record.examples);
    let mut lines = match kind {
        Kind::Mealy => {
            let steps = share(record.observations - record.mistakes.len(), record.observations);
            vec![format!("Whole traces right: {whole}"), format!("Steps right: {steps}")]
        }
        _ => vec![format!("Accuracy: {whole}")],
    };
    if kind != Kind::Mealy && labels.len() <= SHOWN {
        lines.extend(
            labels.iter().map(|label| {
                format!("  label {}: {}", automata::as_word(label.label), share(label.right, label.count))
            }),
        );
    }
    if !wrong_lines.is_empty() {
        lines.push(format!("Wrong lines: {}", listed(wrong_lines)));
    }
    lines
}
