//! `fsmith g2p eval`.

use std::path::PathBuf;

use anyhow::Result;
use g2p::Model;

use super::flags::{ModelFlags, PhoneFlags};
use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::files::Plan;
use crate::jobs;

/// Measure a model's word and phone error rates on a dictionary
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fsmith g2p eval english.g2p test.tsv")]
pub struct Args {
    #[command(flatten)]
    model: ModelFlags,
    /// Words that it was not trained on; any listed pronunciation counts as right
    lexicon: PathBuf,
    /// How many of the commonest confusions to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    confusions: usize,
    /// Also show how often answers of each probability are right
    #[arg(long)]
    calibration: bool,
    #[command(flatten)]
    phones: PhoneFlags,
}

impl Command for Args {
    fn files(&self) -> Plan {
        Plan::default().reads([&self.model.path, &self.lexicon])
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let model = Model::read(&self.model.path)?;
        let lexicon = self.phones.read_lexicon(console, &self.lexicon, Some(&model))?;
        let rates = jobs::g2p::evaluate_predictor(&self.model.predictor(&model)?, &lexicon, self.confusions);
        console.warn_all(&rates.warnings);
        console.stream(&rates)?;
        if self.calibration {
            console.preface(rates.calibration_table())?;
        }
        Ok(Status::Done)
    }
}
