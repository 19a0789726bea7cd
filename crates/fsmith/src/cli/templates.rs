//! `fsmith templates`.

use std::path::PathBuf;

use anyhow::Result;

use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::files::Plan;
use crate::jobs;

/// List the events of a log's model, with their counts; for raw lines, the templates
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fsmith templates model.json")]
pub struct Args {
    /// The JSON that `learn` wrote for a log
    model: PathBuf,
}

impl Command for Args {
    fn files(&self) -> Plan {
        Plan::default().reads([&self.model])
    }

    fn run(&self, console: &Console) -> Result<Status> {
        console.stream(&jobs::log::templates(&console.stochastic(&self.model)?))?;
        Ok(Status::Done)
    }
}
