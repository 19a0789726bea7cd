//! `fsmith morphism apply`.

use std::path::PathBuf;

use anyhow::Result;
use morphism::Morphism;

use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::files::Plan;
use crate::jobs;

/// Print each string, a tab, and its output
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fsmith morphism apply rules.json words.txt")]
pub struct Args {
    /// A morphism from `check` or `fit`
    file: PathBuf,
    /// One string on each line, up to the first tab; - is standard input
    #[arg(default_value = "-")]
    strings: PathBuf,
}

impl Command for Args {
    fn files(&self) -> Plan {
        Plan::default().reads([&self.file, &self.strings])
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let (morphism, strings) = (Morphism::from_json(&console.read(&self.file)?)?, console.read(&self.strings)?);
        let applied = jobs::morphism::apply(&morphism, &strings);
        console.stream(&applied)?;
        // The first is the error.
        console.warn_all(applied.uncovered.get(1..).unwrap_or_default());
        applied.check()?;
        Ok(Status::Done)
    }
}
