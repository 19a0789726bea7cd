//! `fsmith net extract`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use automata::{Evaluation, MachineFormat, Noise, PrefixTree, Sample, Signature, Task};
use base::{Alphabet, SettingError, Symbol, files};
use serde_json::json;

use crate::cli::flags::{self, SampleFlags};
use crate::cli::summary::counted;
use crate::cli::{Console, Status, input};

/// Cluster the states that a sample drives a network through, and make a machine of the clusters
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fsmith net extract sample.net sample.csv -o machine.svg")]
pub struct Args {
    /// A trained or injected network
    #[arg(value_name = "NET")]
    network: PathBuf,
    /// Labelled strings or traces; - is standard input
    sample: PathBuf,
    /// Write the machine as .json, .dot, .att, .svg, .mmd or .regex; may be repeated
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

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let distance = self.cluster_distance.unwrap_or(1.0);
        SettingError::require(distance > 0.0 && distance.is_finite(), "cluster-distance", distance, "above 0")?;
        let network = input::network(console, &self.network)?;
        for path in &self.output {
            MachineFormat::from_path(path)?.check_kind(network.signature().kind()).map_err(|it| it.in_file(path))?;
            flags::check_not_an_input(path, [&self.network, &self.sample])?;
            files::check_writable(path)?;
        }
        let sample = input::sample(console, &self.sample, &self.reading.options().suiting(network.signature()))?;
        let known = translated(&sample, network.signature());
        let tree = PrefixTree::new(&known.map_err(|error| anyhow!("{}: {error}", self.sample.display()))?);
        let (task, budget) = (Task::new(&tree, self.noise.unwrap_or_default()), console.budget(self.time));
        let extraction = r2bf::distil(&network, &task, self.cluster_distance, &budget)?.extraction;
        if budget.is_spent() {
            console.warn("time ran out, so smaller cluster distances were not tried");
        }

        let machine = &extraction.machine;
        let written: Vec<_> = self.output.iter().map(|path| automata::save_machine(machine, path)).collect();
        let record = Evaluation::of(machine, &sample);
        if console.json() {
            console.print_json(&json!({
                "states": machine.state_count(),
                "clusters": extraction.clusters.len(),
                "cluster_distance": extraction.cluster_distance,
                "train_accuracy": record.step_accuracy(),
                "suspects": record.mistakes.iter().map(|mistake| mistake.line).collect::<Vec<_>>(),
            }))?;
        } else {
            if self.output.is_empty() {
                console.print(automata::machine_table(machine))?;
            }
            console.print(format_args!(
                "{} from {}, with {} on the sample.",
                counted(machine.state_count(), "state"),
                counted(extraction.clusters.len(), "cluster"),
                counted(record.mistakes.len(), "mistake"),
            ))?;
        }
        written.into_iter().try_for_each(|outcome| outcome)?;
        Ok(Status::Done)
    }
}

/// The labelled examples of `sample`, in the symbols of the network's signature `own`.
fn translated(sample: &Sample, own: &Signature) -> Result<Sample> {
    let (theirs, remedy) = (sample.signature(), "give the sample that the network was trained on");
    ensure!(theirs.kind() == own.kind(), "it suits a {}, and the network a {}; {remedy}", theirs.kind(), own.kind());
    let rename = |symbols: &[Symbol], from: &Alphabet, to: &Alphabet| -> Result<Vec<Symbol>> {
        let names = symbols.iter().map(|&symbol| from.name(symbol));
        names.map(|name| to.get(name).ok_or_else(|| anyhow!("the network does not know {name:?}; {remedy}"))).collect()
    };
    let mut translated = Sample::new(own.clone());
    for example in sample.examples().filter(|example| example.is_labelled()) {
        let input = rename(example.input(), theirs.inputs(), own.inputs())?;
        translated.push(&input, &rename(example.outputs(), theirs.outputs(), own.outputs())?)?;
    }
    ensure!(!translated.is_empty(), "no string has a label; {remedy}");
    Ok(translated)
}
