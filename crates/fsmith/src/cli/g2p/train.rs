//! `fsmith g2p train`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use g2p::{Effort, Kind, Progress, Settings};
use morphism::Width;
use neural::Backend;

use super::flags::LexiconFlags;
use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::cli::flags;
use crate::files::Plan;
use crate::jobs;

const EXAMPLES: &str = "\
Examples:
  fsmith g2p train lexicon.tsv -o english.g2p
  fsmith g2p train lexicon.tsv -o english.g2p --effort high --checkpoint saved
  fsmith g2p train lexicon.tsv -o rules.g2p --kind rules --max-rules 500
  fsmith g2p train cmudict-0.7b -o english.g2p --encoding latin1 --fold-case --strip-stress";

/// Learn a letter-to-sound model from a pronunciation dictionary
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// best, or rules that a person can read [default: best]
    #[arg(long)]
    kind: Option<Kind>,
    /// normal, or high: up to 30 CPU minutes for recurrent networks that make fewer mistakes [default: normal]
    #[arg(long)]
    effort: Option<Effort>,
    /// Letters seen at once, an odd number [default: 11 for best, 9 for rules]
    #[arg(long, value_name = "N")]
    window: Option<Width>,
    /// The most rules that --kind rules keeps [default: 10000]
    #[arg(long, value_name = "N")]
    max_rules: Option<usize>,
    /// Each network's passes over the lexicon [default: more for smaller lexicons]
    #[arg(long, value_name = "N")]
    epochs: Option<usize>,
    /// The seed of every random choice [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// flex, ndarray or wgpu [default: flex; for --effort high, wgpu if it is built in and finds a GPU]
    #[arg(long)]
    backend: Option<Backend>,
    /// Save the network here after each epoch, and resume the run found here
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,
    /// Stop learning after this long, as Ctrl-C does, and write the model so far [default: no cap]
    #[arg(long, value_parser = flags::duration)]
    time: Option<Duration>,
    #[command(flatten)]
    source: LexiconFlags,
}

impl Command for Args {
    fn files(&self) -> Plan {
        self.source.files().writes([&self.output]).checkpoints(self.checkpoint.as_deref())
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let (settings, lexicon) = (self.settings(console)?, self.source.read(console)?);
        let (budget, bar) = (console.budget(self.time), console.progress(Some(1)));
        let show = |Progress { stage, done, total, .. }| {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
            bar.set_message(stage.label());
            tracing::info!("{}: {} of {total}", stage.label(), done + 1);
        };
        let trained = jobs::g2p::train(&lexicon, &settings, self.checkpoint.as_deref(), &budget, show)?;
        drop(bar);
        console.warn_all(&trained.warnings);
        trained.model.write(console.sparing(&self.output, trained.is_unfinished))?;
        console.show(&trained)?;
        Ok(Status::Done)
    }
}

impl Args {
    fn settings(&self, console: &Console) -> Result<Settings> {
        let mut settings = self.source.settings(console)?;
        settings.kind = self.kind.unwrap_or(settings.kind);
        settings.effort = self.effort.unwrap_or(settings.effort);
        settings.seed = self.seed.unwrap_or(settings.seed);
        settings.backend = self.backend.unwrap_or(settings.backend);
        if settings.kind == Kind::Rules {
            ensure!(self.epochs.is_none(), "--epochs is for the network, and --kind rules has none; leave it out");
            settings.rules.window = self.window.unwrap_or(settings.rules.window);
            settings.rules.max_rules = self.max_rules.unwrap_or(settings.rules.max_rules);
        } else {
            ensure!(self.max_rules.is_none(), "--max-rules is for rules; add --kind rules");
            settings.network.window = self.window.unwrap_or(settings.network.window);
            settings.network.epochs = self.epochs.or(settings.network.epochs);
            if settings.effort == Effort::High {
                settings.rescoring.epochs = self.epochs.or(settings.rescoring.epochs);
                settings.rescoring.backend = self.backend.or(settings.rescoring.backend);
            }
        }
        settings.check()?;
        Ok(settings)
    }
}
