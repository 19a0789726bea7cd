//! `fsmith net train`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use r2bf::Wiring;

use crate::Settings;
use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::cli::flags::{RunFlags, SampleFlags};
use crate::files::Plan;
use crate::jobs::net::{self, TrainProgress};

/// Train networks from many random starts, and keep the one whose machine is best
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fsmith net train sample.csv -o sample.net
  fsmith net train sample.csv -o sample.net --config configs/paper.toml --checkpoint run")]
pub struct Args {
    /// Labelled strings or traces; - is standard input
    sample: PathBuf,
    /// Where to write the network
    #[arg(short, long, value_name = "NET")]
    output: PathBuf,
    #[command(flatten)]
    run: RunFlags,
    /// State neurons [default: chosen from the sample]
    #[arg(long, value_name = "N")]
    neurons: Option<usize>,
    /// Passes over the sample for each start [default: chosen from the sample]
    #[arg(long, value_name = "N")]
    epochs: Option<usize>,
    /// r2bf1, or full for full feedback [default: r2bf1]
    #[arg(long)]
    wiring: Option<Wiring>,
    /// The weight of the penalty on states that are not Boolean; 0 turns it off
    #[arg(long, value_name = "LAMBDA", allow_negative_numbers = true)]
    penalty: Option<f64>,
    /// Save the run here every second, and resume the run found here
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,
    #[command(flatten)]
    reading: SampleFlags,
}

impl Command for Args {
    fn files(&self) -> Plan {
        let plan = Plan::default().reads([&self.sample]).reads(&self.run.config);
        plan.writes([&self.output]).checkpoints(self.checkpoint.as_deref())
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let (settings, sample) = (self.settings(console)?, console.sample(&self.sample, &self.reading.options())?);
        let (budget, bar) = (console.budget(settings.time_cap()), console.progress(settings.rounds));
        let show = |progress: TrainProgress| {
            bar.set_position(progress.rounds);
            if progress.is_resumed {
                bar.suspend(|| console.note(progress))
            } else {
                bar.set_message(progress.to_string())
            }
        };
        let trained = net::train(&sample, &settings, self.checkpoint.as_deref(), &budget, show)
            .map_err(|error| anyhow!(error.in_files(self.sample.display(), None::<&str>)))?;
        drop(bar);
        console.warn_all(&trained.warnings);
        trained.network.save(console.sparing(&self.output, trained.is_unfinished))?;
        console.show(&trained)?;
        Ok(Status::Done)
    }
}

impl Args {
    /// The defaults, overridden by the config file and then by the flags.
    fn settings(&self, console: &Console) -> Result<Settings> {
        let mut settings = self.run.settings(console)?;
        let network = &mut settings.r2bf;
        network.neurons = self.neurons.or(network.neurons);
        network.epochs = self.epochs.or(network.epochs);
        network.wiring = self.wiring.unwrap_or(network.wiring);
        network.penalty = self.penalty.or(network.penalty);
        settings.check()?;
        Ok(settings)
    }
}
