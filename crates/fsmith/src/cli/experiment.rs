//! `fsmith experiment`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{Console, Status};
use crate::experiment::Experiment;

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
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = shard)]
    shard: (usize, usize),
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(shard, shards)| shard.parse().ok().zip(shards.parse().ok()));
    numbers.filter(|&(shard, shards)| shards >= 1 && shard <= shards).ok_or("give I/N with I at most N, such as 2/8")
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let experiment = Experiment::open(&self.config, &console.read(&self.config)?, &self.out)?;
        let pending = experiment.pending(self.shard.0, self.shard.1)?;
        let (budget, bar) = (console.budget(None), console.progress(Some(pending.len() as u64)));
        experiment.perform(&pending, &budget, || bar.inc(1))?;
        let done = bar.position();
        bar.finish_and_clear();

        let tally = experiment.summarise()?;
        console.warn_all(&tally.failed);
        if console.json() {
            console.print_json(&tally)?;
        } else {
            console.print(&tally.tables)?;
        }
        let (finished, runs, folder) = (tally.finished, tally.runs, self.out.display());
        console.note(format_args!("Did {done} now; {finished} of {runs} runs are finished in {folder}."));
        ensure!(
            finished > 0 || tally.failed.is_empty(),
            "{}: every run failed; see the warnings",
            self.config.display()
        );
        Ok(if budget.is_spent() { Status::Undecided } else { Status::Done })
    }
}
