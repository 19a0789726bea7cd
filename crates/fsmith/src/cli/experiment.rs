//! `fsmith experiment`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::files::Plan;
use crate::jobs::{self, Shard, Tally};

const EXAMPLES: &str = "\
Examples:
  fsmith experiment configs/experiments/methods.toml --out results
  parallel fsmith experiment sweep.toml --out results --shard {}/4 ::: 1 2 3 4";

/// Run a sweep over data, settings and seeds, and make its tables and plots
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The sweep
    #[arg(value_name = "CONFIG.toml")]
    config: PathBuf,
    /// The folder of results; runs that it holds already are skipped
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Do only share I of N, counted from 1 or from 0 (0/N is N/N)
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
}

impl Command for Args {
    fn files(&self) -> Plan {
        // Only the config tells the other files, so the job checks them.
        Plan::default()
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let (config, budget, bar) = (console.read(&self.config)?, console.budget(None), console.progress(Some(0)));
        let tally = jobs::experiment(&config, &self.out, self.shard, &budget, |done, all| {
            bar.set_length(all as u64);
            bar.set_position(done as u64);
        })?;
        drop(bar);
        console.warn_all(&tally.warnings);
        console.warn_all(&tally.failed);
        console.stream(&tally)?;
        let (Tally { done_now, finished, runs, failed, .. }, folder) = (tally, self.out.display());
        console.note(format_args!("Did {done_now} now; {finished} of {runs} runs are finished in {folder}."));
        ensure!(finished > 0 || failed.is_empty(), "{}: every run failed; see the warnings", config.name());
        Ok(if budget.is_spent() { Status::Undecided } else { Status::Done })
    }
}
