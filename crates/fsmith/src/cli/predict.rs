//! `fsmith predict`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::cli::flags::{LogFlags, SampleFlags};
use crate::cli::transducer;
use crate::files::{AnyModel, Plan};
use crate::jobs;

const EXAMPLES: &str = "\
Examples:
  echo 0110 | fsmith predict machine.json
  fsmith predict machine.json strings.txt

Prints a line for each string: the string, a tab, and 1 or 0, a class, the output of each step, or a transducer's.
With the model of a log it prints the trace, the next event or <end>, and its probability.";

/// Label strings with a machine or a network, or say what comes next in traces of a log
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The machine (JSON, DOT or AT&T text) or the network
    machine: PathBuf,
    /// One string a line, or any sample file; - is standard input
    #[arg(default_value = "-")]
    strings: PathBuf,
    /// With the model of a log, the likeliest events to print for each trace [default: 1]
    #[arg(long, value_name = "N")]
    nbest: Option<usize>,
    #[command(flatten)]
    reading: SampleFlags,
    #[command(flatten)]
    log: LogFlags,
}

impl Command for Args {
    fn files(&self) -> Plan {
        Plan::default().reads([&self.machine, &self.strings])
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let options = self.reading.options();
        let model = match console.likely_any_model(&self.machine, options.kind)? {
            AnyModel::Stochastic(model) => return self.continue_traces(console, &model),
            model => model,
        };
        ensure!(self.nbest.is_none(), "--nbest is for the model of a log, and this gives one answer; leave it out");
        self.log.require_unused()?;
        let model = match model {
            AnyModel::Transducer(model) => return transducer::predict(console, &model, &self.strings, &self.reading),
            model => model.into_labelling(self.machine.display())?,
        };
        let text = console.read(&self.strings)?;
        let strings = console.warned(automata::read_strings(&text, &options, model.predictor().signature())?);
        let predictions = jobs::predict(model.predictor(), &strings);
        console.warn_all(&predictions.warnings(text.name()));
        console.stream(&predictions)?;
        Ok(Status::Done)
    }
}

impl Args {
    fn continue_traces(&self, console: &Console, model: &logs::Model) -> Result<Status> {
        let mut options = self.reading.log_options(&self.log);
        options.keeps_blank_lines = true;
        let log = console.log(&self.strings, &options, model)?;
        console.stream(&jobs::log::predict(model, &log, self.nbest.unwrap_or(1))?)?;
        Ok(Status::Done)
    }
}
