//! `fsmith morphism export`.

use std::path::PathBuf;

use anyhow::Result;
use morphism::Morphism;

use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::files::{self, Plan};
use crate::jobs;

/// Print a morphism's rules, or write it as an AT&T transducer with its symbol tables
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fsmith morphism export rules.json -o rules.att")]
pub struct Args {
    /// A morphism from `check` or `fit`
    file: PathBuf,
    /// Write it as a transducer if FILE ends in .att, or else as JSON; may be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
}

impl Command for Args {
    fn files(&self) -> Plan {
        Plan::default().reads([&self.file]).writes_morphism(&self.output)
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let exported = jobs::morphism::export(Morphism::from_json(&console.read(&self.file)?)?);
        console.saved(files::save_morphism(&exported.morphism.0, &self.output))?;
        if self.output.is_empty() {
            console.preface(&exported.morphism)?;
        }
        console.show_as(&exported, String::new)?;
        Ok(Status::Done)
    }
}
