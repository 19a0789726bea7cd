//! `fsmith predict`.

use std::path::PathBuf;

use anyhow::Result;

use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::cli::flags::SampleFlags;
use crate::files::Plan;
use crate::jobs;

const EXAMPLES: &str = "\
Examples:
  echo 0110 | fsmith predict machine.json
  fsmith predict machine.json strings.txt

Prints a line for each string: the string, a tab, and 1 or 0, a class, or the output of each step.";

/// Label strings with a machine or a network
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The machine (JSON, DOT or AT&T text) or the network
    machine: PathBuf,
    /// One string a line, or any sample file; - is standard input
    #[arg(default_value = "-")]
    strings: PathBuf,
    #[command(flatten)]
    reading: SampleFlags,
}

impl Command for Args {
    fn files(&self) -> Plan {
        Plan::default().reads([&self.machine, &self.strings])
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let options = self.reading.options();
        let (model, text) = (console.likely_model(&self.machine, options.kind)?, console.read(&self.strings)?);
        let strings = console.warned(automata::read_strings(&text, &options, model.predictor().signature())?);
        let predictions = jobs::predict(model.predictor(), &strings);
        console.warn_all(&predictions.warnings(text.name()));
        console.stream(&predictions)?;
        Ok(Status::Done)
    }
}
