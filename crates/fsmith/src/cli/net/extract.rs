//! `fsmith net extract`.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use automata::{Machine, Noise, SampleOptions};
use serde::Serialize;

use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::cli::flags::{self, SampleFlags};
use crate::files::{self, Plan, Recording};
use crate::jobs::net::{self, DistilSettings};

const AFTER_HELP: &str = "\
Examples:
  fsmith net extract sample.net sample.csv -o machine.svg
  fsmith net extract states.npz -o machine.svg --plot states.svg

A .npz file from any recurrent network has the arrays inputs (strings, steps), states (strings, steps, units) and
outputs (strings, steps) or (strings). It may have lengths (strings), and an alphabet that names the inputs.";

/// Cluster the states that a network goes through, and make a machine of the clusters
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// A trained or injected network, or the recorded states of any network as .npz
    #[arg(value_name = "NET")]
    network: PathBuf,
    /// Labelled strings or traces, unless the states are recorded; - is standard input
    sample: Option<PathBuf>,
    /// Write the machine as .json, .dot, .att, .svg, .mmd, .regex, .py, .rs or .c; may be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// The least distance between two clusters to try first; it falls from there [default: 0.6, then every distance]
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    cluster_distance: Option<f64>,
    /// The share of wrong labels, such as 0.1; 0 prefers the fewest mistakes [default: auto]
    #[arg(long, value_name = "auto|RATE", allow_negative_numbers = true)]
    noise: Option<Noise>,
    /// The cap on wall-clock time [default: none, or 25s for recorded states]
    #[arg(long, value_parser = flags::duration)]
    time: Option<Duration>,
    #[command(flatten)]
    recorded: RecordingFlags,
    #[command(flatten)]
    reading: SampleFlags,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(about = None, long_about = None, next_help_heading = "Recorded states")]
struct RecordingFlags {
    /// Draw the states with their clusters
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Twice the states must make 2 to the power X times fewer mistakes; at 0, fidelity alone counts [default: 2]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    simplicity: Option<f64>,
    /// The most states that the machine may have
    #[arg(long, value_name = "N")]
    max_states: Option<usize>,
    /// The most clusters to try [default: 128]
    #[arg(long, value_name = "N")]
    max_clusters: Option<usize>,
    /// Ignore the labels of shorter strings [default: 0]
    #[arg(long, value_name = "N")]
    min_length: Option<usize>,
    /// The seed of every random choice [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Command for Args {
    fn files(&self) -> Plan {
        let plan = Plan::default().reads([&self.network]).reads(&self.sample);
        plan.writes_machine(&self.output).writes(&self.recorded.plot)
    }

    fn run(&self, console: &Console) -> Result<Status> {
        match &self.sample {
            Some(sample) => self.of_network(console, sample),
            None => self.of_recording(console),
        }
    }
}

impl Args {
    fn of_network(&self, console: &Console, path: &Path) -> Result<Status> {
        ensure!(
            self.network.extension().is_none_or(|extension| extension != "npz"),
            "{}: recorded states come with their own strings; leave out the sample",
            self.network.display()
        );
        ensure!(
            self.recorded == RecordingFlags::default(),
            "--plot, --simplicity, --max-states, --max-clusters, --min-length and --seed are for recorded states; \
             leave them out"
        );
        let network = console.network(&self.network)?;
        files::check_forms(network.signature().kind(), &self.output)?;
        let sample = console.sample(path, &self.reading.options().suiting(network.signature()))?;
        let (noise, budget) = (self.noise.unwrap_or_default(), console.budget(self.time));
        let extracted = net::extract(&network, &sample, self.cluster_distance, noise, &budget)
            .map_err(|error| anyhow!(error.in_file(path.display())))?;
        console.warn_all(&extracted.warnings);
        self.deliver(console, &extracted.machine, &extracted, extracted.is_unfinished)
    }

    fn of_recording(&self, console: &Console) -> Result<Status> {
        let (name, bytes) = (self.network.display().to_string(), base::files::read(&self.network)?);
        if r2bf::Network::recognises(&bytes) {
            bail!("{name}: this network needs strings to run on; add the sample that it was trained on");
        }
        ensure!(
            self.cluster_distance.is_none()
                && self.noise.is_none()
                && self.reading.options() == SampleOptions::default(),
            "--cluster-distance, --noise and the flags of a sample are not for recorded states; leave them out"
        );
        let (recording, flags) = (console.warned(Recording::from_bytes(&name, &bytes)?), &self.recorded);
        drop(bytes);
        let usual = DistilSettings::default();
        let settings = DistilSettings {
            simplicity: flags.simplicity.unwrap_or(usual.simplicity),
            max_states: flags.max_states,
            max_clusters: flags.max_clusters.unwrap_or(usual.max_clusters),
            min_length: flags.min_length.unwrap_or(usual.min_length),
            seed: flags.seed.unwrap_or(usual.seed),
            time: self.time.unwrap_or(usual.time),
            ..usual
        };
        let (budget, bar) = (console.budget(self.time), console.progress(None));
        let distilled =
            net::distil_recording(&recording, &settings, &budget, &|stage| bar.set_message(stage.to_owned()))
                .map_err(|error| anyhow!(error.in_file(&name)))?;
        drop(bar);
        let is_unfinished = budget.is_cancelled();
        let plot =
            flags.plot.as_ref().map(|path| base::files::write(&console.sparing(path, is_unfinished), distilled.plot()));
        let status = self.deliver(console, &distilled.machine, &distilled, is_unfinished)?;
        plot.transpose()?;
        Ok(status)
    }

    fn deliver(
        &self,
        console: &Console,
        machine: &Machine,
        result: &(impl Serialize + Display),
        is_unfinished: bool,
    ) -> Result<Status> {
        let saved = files::save_machine(machine, &console.sparing_all(&self.output, is_unfinished));
        if self.output.is_empty() && !console.json() {
            console.preface(automata::machine_table(machine))?;
        }
        console.show(result)?;
        console.saved(saved)?;
        Ok(Status::Done)
    }
}
