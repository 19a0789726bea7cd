//! `fsmith morphism export`.

use std::path::PathBuf;

use anyhow::Result;
use morphism::Morphism;
use serde_json::json;

use super::output;
use crate::cli::{Console, Status};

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

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        output::check_writable(&self.output, &self.file)?;
        let morphism = Morphism::from_json(&console.read(&self.file)?)?;
        output::save(&morphism, &self.output)?;
        if console.json() {
            console.print_json(&json!({ "morphism": output::json(&morphism) }))?;
        } else if self.output.is_empty() {
            console.print(output::table(&morphism))?;
        }
        Ok(Status::Done)
    }
}
