//! `fsmith net extract`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};
use automata::Noise;

use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::cli::flags::{self, SampleFlags};
use crate::files::{self, Plan};
use crate::jobs::net;

/// Cluster the states that a sample drives a network through, and make a machine of the clusters
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fsmith net extract sample.net sample.csv -o machine.svg")]
pub struct Args {
    /// A trained or injected network
    #[arg(value_name = "NET")]
    network: PathBuf,
    /// Labelled strings or traces; - is standard input
    sample: PathBuf,
    /// Write the machine as .json, .dot, .att, .svg, .mmd, .regex, .py, .rs or .c; may be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// The least distance between two clusters to try first; it falls from there [default: 0.6, then every distance]
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    cluster_distance: Option<f64>,
    /// The share of wrong labels, such as 0.1; 0 prefers the fewest mistakes [default: auto]
    #[arg(long, value_name = "auto|RATE", allow_negative_numbers = true)]
    noise: Option<Noise>,
    /// The cap on wall-clock time
    #[arg(long, value_parser = flags::duration)]
    time: Option<Duration>,
    #[command(flatten)]
    reading: SampleFlags,
}

impl Command for Args {
    fn files(&self) -> Plan {
        Plan::default().reads([&self.network, &self.sample]).writes_machine(&self.output)
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let network = console.network(&self.network)?;
        files::check_forms(network.signature().kind(), &self.output)?;
        let sample = console.sample(&self.sample, &self.reading.options().suiting(network.signature()))?;
        let (noise, budget) = (self.noise.unwrap_or_default(), console.budget(self.time));
        let extracted = net::extract(&network, &sample, self.cluster_distance, noise, &budget)
            .map_err(|error| anyhow!(error.in_file(self.sample.display())))?;
        console.warn_all(&extracted.warnings);
        let saved =
            files::save_machine(&extracted.machine, &console.sparing_all(&self.output, extracted.is_unfinished));
        if self.output.is_empty() && !console.json() {
            console.preface(automata::machine_table(&extracted.machine))?;
        }
        console.show(&extracted)?;
        console.saved(saved)?;
        Ok(Status::Done)
    }
}
