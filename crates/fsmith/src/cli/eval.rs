//! `fsmith eval`.

use std::path::PathBuf;

use anyhow::Result;

use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::cli::flags::SampleFlags;
use crate::files::Plan;
use crate::jobs;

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

impl Command for Args {
    fn files(&self) -> Plan {
        Plan::default().reads([&self.machine, &self.sample])
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let options = self.reading.options();
        let model = console.likely_model(&self.machine, options.kind)?;
        let sample = console.sample(&self.sample, &options.suiting(model.predictor().signature()))?;
        let accuracy = jobs::evaluate(model.predictor(), &sample);
        console.warn_all(&accuracy.warnings(&self.sample.display().to_string()));
        console.show(&accuracy)?;
        Ok(Status::Done)
    }
}
