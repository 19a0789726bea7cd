//! `fsmith score`.

use std::path::PathBuf;

use anyhow::Result;
use automata::SampleFormat;
use base::Split;

use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::cli::flags::LogFlags;
use crate::files::Plan;
use crate::jobs::log::{self, ScoreSettings};

const AFTER_HELP: &str = "\
Examples:
  fsmith score model.json today.log --top 20
  fsmith score model.json today.log --check > scores.csv

Prints CSV with the columns id, events, bits, surprise, anomalous, step and reason.
The log is read as the model's own was, unless a flag says otherwise.";

/// Rank the traces of a log by how strange they are, each with a reason
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// The JSON that `learn` wrote for a log of usual behaviour
    model: PathBuf,
    /// The log to score; - is standard input
    log: PathBuf,
    /// The share of usual traces that may be called anomalous
    #[arg(long, value_name = "RATE", default_value_t = ScoreSettings::default().false_alarms, allow_negative_numbers = true)]
    false_alarms: f64,
    /// Print only the N strangest, the strangest first
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Exit with 1 if any trace is anomalous
    #[arg(long)]
    check: bool,
    /// Write a page with the machine, the rules, and this log's commonest and strangest traces
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    reading: LogFlags,
    /// The column or JSON key that tells traces apart
    #[arg(long, value_name = "NAME")]
    id_column: Option<String>,
    /// What an event is, in a trace that is one line: chars or words
    #[arg(long, value_name = "SPLIT")]
    symbols: Option<Split>,
    /// lines for a trace in each line, abbadingo or stamina [default: told from the first rows]
    #[arg(long, value_name = "FORM")]
    format: Option<SampleFormat>,
}

impl Command for Args {
    fn files(&self) -> Plan {
        Plan::default().reads([&self.model, &self.log]).writes(&self.report)
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let model = console.stochastic(&self.model)?;
        let options = self.reading.options(self.id_column.clone(), self.symbols, self.format);
        let traces = console.log(&self.log, &options, &model)?;
        let scores = log::score(&model, &traces, &ScoreSettings { false_alarms: self.false_alarms, top: self.top })?;
        console.stream(&scores)?;
        console.note(scores.verdict());
        if let Some(path) = &self.report {
            base::files::write(path, log::report(&scores, &self.log.display().to_string()))?;
        }
        Ok(if self.check && scores.anomalous() > 0 { Status::No } else { Status::Done })
    }
}
