//! `fsmith net train`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow};
use automata::{Evaluation, PrefixTree, Sample, Task};
use base::{Budget, Fingerprint, files};
use fsmith::Settings;
use neural::{Blobs, Checkpoint};
use r2bf::{Distilled, NetworkLearner, NetworkSearch, Trained, Wiring};
use serde_json::json;

use crate::cli::flags::{self, RunFlags, SampleFlags};
use crate::cli::summary::counted;
use crate::cli::{Console, Status, input};

/// The time between two saves of a checkpoint, and between two updates of the progress bar.
const SLICE: Duration = Duration::from_secs(1);
/// Without `--rounds`, training ends after this many rounds with no better machine: one for each size of network.
const PATIENCE: u64 = 4;
const SEARCH: &str = "search";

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

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let settings = self.settings(console)?;
        let learner = NetworkLearner::new(&settings.r2bf, settings.backend)?;
        flags::check_not_an_input(&self.output, std::iter::once(&self.sample).chain(&self.run.config))?;
        files::check_writable(&self.output)?;
        let sample = input::sample(console, &self.sample, &self.reading.options())?;
        let tree = PrefixTree::new(&sample);
        let mut task = Task::new(&tree, settings.noise);
        (task.seed, task.max_states) = (settings.seed, settings.max_states);

        let budget = console.budget(settings.time_cap());
        let threads = settings.threads.or(console.threads()).unwrap_or_default();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        let (rounds, best) = pool.install(|| {
            let search = NetworkSearch::new(&learner, &task).map_err(|error| self.blame(error))?;
            let search = self.search(console, search, &sample, &settings, &budget)?;
            anyhow::Ok((search.rounds(), search.finish(&budget)?))
        })?;
        let best = best.ok_or_else(|| self.blame("every start diverged; lower `r2bf.learning_rate`"))?;
        best.1.network.save(&self.output)?;
        report(console, &best, &sample, rounds)?;
        Ok(Status::Done)
    }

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

    fn blame(&self, cause: impl std::fmt::Display) -> anyhow::Error {
        anyhow!("{}: {cause}", self.sample.display())
    }

    /// Runs the rounds that are left, saving as it goes.
    fn search<'a>(
        &self,
        console: &Console,
        mut search: NetworkSearch<'a>,
        sample: &Sample,
        settings: &Settings,
        budget: &Budget,
    ) -> Result<NetworkSearch<'a>> {
        let opened = self.checkpoint.as_deref().map(|folder| open(folder, sample, settings)).transpose()?;
        if let Some((checkpoint, Some(saved))) = &opened {
            search = search.resumed(checkpoint.path().display(), saved.get(SEARCH).map_or(&[], Vec::as_slice))?;
            console.note(format_args!("resuming after {}", counted(search.rounds() as usize, "round")));
        }
        let bar = console.progress(settings.rounds);
        let has_more = |search: &NetworkSearch| match settings.rounds {
            Some(rounds) => search.rounds() < rounds,
            None => search.idle_rounds() < PATIENCE,
        };
        while has_more(&search) && !budget.is_spent() {
            bar.set_position(search.rounds());
            let so_far = search.best().map(|(best, _)| format!("; best so far: {}", describe(best)));
            bar.set_message(format!("round {}{}", search.rounds() + 1, so_far.unwrap_or_default()));
            search.advance(SLICE, budget).map_err(|error| self.blame(error))?;
            if let Some((checkpoint, _)) = &opened {
                checkpoint.save(&Blobs::from([(SEARCH.to_owned(), search.to_bytes())]))?;
            }
        }
        Ok(search)
    }
}

/// Opens the checkpoint of this sample and of the settings that decide what each round finds.
fn open(folder: &Path, sample: &Sample, settings: &Settings) -> Result<(Checkpoint, Option<Blobs>)> {
    let mut of_sample = Fingerprint::default();
    sample.add_to(&mut of_sample);
    // Only departures from the defaults count, so that a setting added by a later release changes nothing.
    let (mut network, defaults) = (json!(settings.r2bf), json!(r2bf::Settings::default()));
    if let Some(keys) = network.as_object_mut() {
        keys.retain(|key, value| defaults[key] != *value);
    }
    let deciding = json!([settings.seed, settings.backend, settings.noise, settings.max_states, network]).to_string();
    Ok(Checkpoint::open(folder, &[("command", "net train"), ("sample", &of_sample.hex()), ("settings", &deciding)])?)
}

fn describe(Distilled { score, .. }: &Distilled) -> String {
    format!("{}, {}", counted(score.states, "state"), counted(score.mistakes, "mistake"))
}

fn report(console: &Console, (distilled, trained): &(Distilled, Trained), sample: &Sample, rounds: u64) -> Result<()> {
    let Trained { network, curves, .. } = trained;
    let (record, (cost, penalty), epochs) = (Evaluation::of(network, sample), curves.last(), curves.cost.len());
    if epochs == 0 {
        console.warn("time ran out before the first step, so the network is untrained; raise --time");
    }
    if console.json() {
        return console.print_json(&json!({
            "neurons": network.neurons(),
            "units": network.units().len(),
            "rounds": rounds,
            "epochs": epochs,
            "cost": cost,
            "penalty": penalty,
            "train_accuracy": record.step_accuracy(),
            "states": distilled.score.states,
        }));
    }
    console.print(format_args!(
        "Network: {}, {}, {} on the sample.\n\
         Training: the best of {}; after {}, cost {cost:.4} and penalty {penalty:.4}.\n\
         Its machine: {}.",
        counted(network.neurons(), "neuron"),
        counted(network.units().len(), "unit"),
        counted(record.mistakes.len(), "mistake"),
        counted(rounds.max(1) as usize, "round"),
        counted(epochs, "epoch"),
        describe(distilled),
    ))
}
