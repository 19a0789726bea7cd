//! `fsmith g2p`: its commands, and what they share.

mod align;
mod eval;
mod predict;
mod rules;
mod train;

use std::path::{Path, PathBuf};

use anyhow::Result;
use g2p::{Lexicon, Settings, UnseenLetter};

use super::{Console, Status};

const EXAMPLE: &str = "\
Example:
  fsmith g2p train lexicon.tsv -o english.g2p
  fsmith g2p predict english.g2p words.txt";

/// Learn pronunciations from a dictionary, and give them for new words
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Train(train::Args),
    Predict(predict::Args),
    Eval(eval::Args),
    Align(align::Args),
    Rules(rules::Args),
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        match self.command {
            Command::Train(args) => args.run(console),
            Command::Predict(args) => args.run(console),
            Command::Eval(args) => args.run(console),
            Command::Align(args) => args.run(console),
            Command::Rules(args) => args.run(console),
        }
    }
}

/// What `train` and `align` share.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
struct LexiconFlags {
    /// A CMUdict, Kaldi, MFA or WikiPron dictionary; - is standard input
    lexicon: PathBuf,
    /// Settings that flags then override
    #[arg(long, value_name = "FILE.toml")]
    config: Option<PathBuf>,
    /// Read every word in lower case
    #[arg(long)]
    fold_case: bool,
    /// Remove ARPAbet's stress digits and the IPA's stress marks
    #[arg(long)]
    strip_stress: bool,
}

impl LexiconFlags {
    fn settings(&self, console: &Console) -> Result<Settings> {
        let mut settings = match &self.config {
            Some(path) => fsmith::read_config(&console.read(path)?, Settings::check)?,
            None => Settings::default(),
        };
        settings.fold_case |= self.fold_case;
        settings.strip_stress |= self.strip_stress;
        Ok(settings)
    }
}

fn read_lexicon(console: &Console, path: &Path) -> Result<Lexicon> {
    let lexicon = Lexicon::read(path, console.encoding())?;
    console.warn_all(lexicon.warnings());
    Ok(lexicon)
}

fn unseen_letters(word: &str, unseen: &[UnseenLetter]) -> String {
    let changes: Vec<String> = unseen.iter().map(UnseenLetter::to_string).collect();
    format!("\"{word}\" has letters not seen in training: {}", changes.join(", "))
}
