//! `fsmith g2p train`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use base::files;
use g2p::{Kind, Progress, Settings, Summary, Training};
use morphism::Width;
use neural::Backend;

use super::{LexiconFlags, read_lexicon};
use crate::cli::{Console, Status, flags};

const EXAMPLES: &str = "\
Examples:
  fsmith g2p train lexicon.tsv -o english.g2p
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
    /// Letters seen at once, an odd number [default: 11 for best, 9 for rules]
    #[arg(long, value_name = "N")]
    window: Option<Width>,
    /// The most rules that --kind rules keeps [default: 10000]
    #[arg(long, value_name = "N")]
    max_rules: Option<usize>,
    /// The network's passes over the lexicon [default: more for smaller lexicons]
    #[arg(long, value_name = "N")]
    epochs: Option<usize>,
    /// The seed of every random choice [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// flex, ndarray or wgpu [default: flex]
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

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let settings = self.settings(console)?;
        flags::check_not_an_input(&self.output, std::iter::once(&self.source.lexicon).chain(&self.source.config))?;
        files::check_writable(&self.output)?;
        let lexicon = read_lexicon(console, &self.source.lexicon)?;

        let bar = console.progress(Some(1));
        let show = |Progress { stage, done, total, .. }| {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
            bar.set_message(stage.label());
            tracing::info!("{}: {} of {total}", stage.label(), done + 1);
        };
        let training = Training::new(&lexicon, &settings).budget(console.budget(self.time));
        let trained = training.checkpoint(self.checkpoint.as_deref()).on_progress(&show).run();
        bar.finish_and_clear();
        let (model, summary) = trained?;
        model.write(&self.output)?;

        if !summary.finished {
            console.warn("training was stopped early, so the model is less accurate than it could be");
        }
        if summary.rules.is_some_and(|rules| rules > settings.rules.max_rules) {
            console
                .warn(format_args!("each of the {} letters needs a rule, so --max-rules is passed", summary.letters));
        }
        if console.json() { console.print_json(&summary) } else { console.print(describe(&summary)) }?;
        Ok(Status::Done)
    }

    fn settings(&self, console: &Console) -> Result<Settings> {
        let mut settings = self.source.settings(console)?;
        settings.kind = self.kind.unwrap_or(settings.kind);
        settings.seed = self.seed.unwrap_or(settings.seed);
        settings.backend = self.backend.unwrap_or(settings.backend);
        if settings.kind == Kind::Rules {
            ensure!(self.epochs.is_none(), "--epochs is for the network, and --kind rules has none; leave it out");
            if self.checkpoint.is_some() {
                console.warn("--checkpoint saves a network, and --kind rules has none");
            }
            settings.rules.window = self.window.unwrap_or(settings.rules.window);
            settings.rules.max_rules = self.max_rules.unwrap_or(settings.rules.max_rules);
        } else {
            ensure!(self.max_rules.is_none(), "--max-rules is for rules; add --kind rules");
            settings.network.window = self.window.unwrap_or(settings.network.window);
            settings.network.epochs = self.epochs.or(settings.network.epochs);
        }
        settings.check()?;
        Ok(settings)
    }
}

fn describe(summary: &Summary) -> String {
    let Summary { entries, letters, phones, .. } = *summary;
    let counts = [
        ("entries", Some(entries)),
        ("letters", Some(letters)),
        ("phones", Some(phones)),
        ("rules", summary.rules),
        ("n-grams", summary.ngrams),
        ("epochs", summary.epochs),
    ];
    let mut lines: Vec<String> =
        counts.iter().filter_map(|&(name, count)| Some(format!("{name:10}{}", count?))).collect();
    if let Some(tuning) = summary.held_out {
        lines.push(format!("weights   n-grams {:.2}, network {:.2}", tuning.ngram_weight, tuning.network_weight));
        lines.push(format!(
            "held out  WER {:.1}% on {} of the words, before they joined the rest",
            tuning.wer, tuning.words
        ));
    }
    lines.join("\n")
}
