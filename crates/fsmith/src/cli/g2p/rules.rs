//! `fsmith g2p rules`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use g2p::Model;

use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::files::Plan;
use crate::jobs::{self, JobError};

const AFTER_HELP: &str = "\
A rule reads `letter → phones / before _ after`. # is beyond the word, . is any letter or none, and ∅ is no phone.
Of the rules for a letter, the first that matches applies.

Examples:
  fsmith g2p rules rules.g2p
  fsmith g2p rules rules.g2p --explain knight";

/// Print a model's rules, or the rule behind each phone of a word
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// A model from `fsmith g2p train --kind rules`
    model: PathBuf,
    /// Print only the rule for each letter of these words
    #[arg(long, value_name = "WORD", num_args = 1..)]
    explain: Vec<String>,
}

impl Command for Args {
    fn files(&self) -> Plan {
        Plan::default().reads([&self.model])
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let model = Model::read(&self.model)?;
        let blame = |error: JobError| anyhow!(error.in_file(self.model.display()));
        if self.explain.is_empty() {
            console.stream(&jobs::g2p::rules(&model).map_err(blame)?)?;
        } else {
            let explanations = jobs::g2p::explain(&model, &self.explain).map_err(blame)?;
            console.warn_all(&explanations.warnings());
            console.stream(&explanations)?;
        }
        Ok(Status::Done)
    }
}
