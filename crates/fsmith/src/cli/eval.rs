//! `fsmith eval`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};

use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::cli::flags::{LogFlags, SampleFlags};
use crate::cli::transducer;
use crate::files::{AnyModel, Plan};
use crate::jobs;

/// Score a machine or a network on labelled strings or traces, a transducer on pairs, or a log's model on a log
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fsmith eval machine.json test.csv")]
pub struct Args {
    /// The machine (JSON, DOT or AT&T text) or the network
    machine: PathBuf,
    /// The labelled strings or traces, or the log; - is standard input
    sample: PathBuf,
    #[command(flatten)]
    reading: SampleFlags,
    #[command(flatten)]
    log: LogFlags,
}

impl Command for Args {
    fn files(&self) -> Plan {
        Plan::default().reads([&self.machine, &self.sample])
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let options = self.reading.options();
        let model = match console.likely_any_model(&self.machine, options.kind)? {
            AnyModel::Labelling(model) => self.log.require_unused().map(|()| model)?,
            AnyModel::Transducer(model) => {
                self.log.require_unused()?;
                return transducer::evaluate(console, &model, &self.sample, &self.reading);
            }
            AnyModel::Stochastic(model) => {
                let log = console.log(&self.sample, &self.reading.log_options(&self.log), &model)?;
                let fit =
                    jobs::log::evaluate(&model, &log).map_err(|error| anyhow!(error.in_file(self.sample.display())))?;
                return console.show(&fit).map(|()| Status::Done);
            }
        };
        let sample = console.sample(&self.sample, &options.suiting(model.predictor().signature()))?;
        let accuracy = jobs::evaluate(model.predictor(), &sample);
        console.warn_all(&accuracy.warnings(&self.sample.display().to_string()));
        console.show(&accuracy)?;
        Ok(Status::Done)
    }
}
