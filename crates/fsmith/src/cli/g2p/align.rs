//! `fsmith g2p align`.

use anyhow::Result;

use super::flags::LexiconFlags;
use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::files::Plan;
use crate::jobs;

const AFTER_HELP: &str = "\
Each line has a word and then, between tabs, each of its letters with a colon and that letter's phones.

Example:
  fsmith g2p align lexicon.tsv";

/// Print which letter gives which phones in each entry of a dictionary
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    #[command(flatten)]
    source: LexiconFlags,
}

impl Command for Args {
    fn files(&self) -> Plan {
        self.source.files()
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let (settings, lexicon) = (self.source.settings(console)?, self.source.read(console)?);
        console.stream(&jobs::g2p::align(&lexicon, &settings)?)?;
        Ok(Status::Done)
    }
}
