//! `fsmith g2p export`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use g2p::Model;

use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::files::Plan;
use crate::jobs;

const EXAMPLE: &str = "\
Example:
  fsmith g2p export english.g2p -o english.arpa -o english.att
  fstcompile --isymbols=english.isyms --osymbols=english.osyms --keep_isymbols --keep_osymbols english.att english.fst";

/// Write a model's n-grams or rules for OpenFst, Phonetisaurus and other speech tools
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// A model from `fsmith g2p train`
    model: PathBuf,
    /// Write .arpa, or .att with its symbol tables beside it; may be repeated
    #[arg(short, long, value_name = "FILE", required = true)]
    output: Vec<PathBuf>,
}

impl Command for Args {
    fn files(&self) -> Plan {
        Plan::default().reads([&self.model]).writes_g2p_export(&self.output)
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let (model, spinner) = (Model::read(&self.model)?, console.progress(None));
        let exported =
            jobs::g2p::export(&model, &self.output).map_err(|error| anyhow!(error.in_file(self.model.display())))?;
        drop(spinner);
        console.warn_all(&exported.warnings);
        console.wrote(&exported)?;
        Ok(Status::Done)
    }
}
