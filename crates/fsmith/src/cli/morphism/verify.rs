//! `fsmith morphism verify`.

use std::path::PathBuf;

use anyhow::Result;
use morphism::Morphism;

use super::flags::PairsFlags;
use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::files::Plan;
use crate::jobs;

/// Check that a morphism gives every pair, and name the first that it does not
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  fsmith morphism verify rules.json pairs.tsv

Exit status: 0 it gives every pair, 1 it does not.")]
pub struct Args {
    /// A morphism from `check` or `fit`
    file: PathBuf,
    #[command(flatten)]
    source: PairsFlags,
}

impl Command for Args {
    fn files(&self) -> Plan {
        self.source.files().reads([&self.file])
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let morphism = Morphism::from_json(&console.read(&self.file)?)?;
        let pairs = self.source.read(console, Some(&morphism))?;
        let verified = jobs::morphism::verify(&morphism, &pairs);
        console.show_as(&verified, || verified.describe(&self.source.name()))?;
        Ok(Some(verified.consistent).into())
    }
}
