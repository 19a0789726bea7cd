//! `fsmith g2p eval`.

use std::path::PathBuf;

use anyhow::Result;
use g2p::Model;

use super::flags::read_lexicon;
use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::files::Plan;
use crate::jobs;

/// Measure a model's word and phone error rates on a dictionary
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fsmith g2p eval english.g2p test.tsv")]
pub struct Args {
    /// A model from `fsmith g2p train`
    model: PathBuf,
    /// Words that it was not trained on; any listed pronunciation counts as right
    lexicon: PathBuf,
    /// How many of the commonest confusions to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    confusions: usize,
}

impl Command for Args {
    fn files(&self) -> Plan {
        Plan::default().reads([&self.model, &self.lexicon])
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let (model, lexicon) = (Model::read(&self.model)?, read_lexicon(console, &self.lexicon)?);
        let rates = jobs::g2p::evaluate(&model, &lexicon, self.confusions);
        console.warn_all(&rates.warnings);
        console.stream(&rates)?;
        Ok(Status::Done)
    }
}
