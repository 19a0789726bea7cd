//! `fsmith morphism`: its commands, and what they share.

mod apply;
mod check;
mod export;
mod fit;
mod output;
mod reduce;
mod verify;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};
use base::Split;
use morphism::{Class, Pairs, PairsFormat, Width};

use super::{Console, Status, flags};

/// Find the letter-by-letter rule behind pairs of strings, or prove that there is none
#[derive(clap::Subcommand)]
#[command(after_help = "\
Example:
  fsmith morphism check pairs.tsv -o rules.json
  fsmith morphism apply rules.json words.txt")]
pub enum Command {
    Check(check::Args),
    Fit(fit::Args),
    Verify(verify::Args),
    Apply(apply::Args),
    Export(export::Args),
    Reduce(reduce::Args),
}

impl Command {
    pub fn run(self, console: &Console) -> Result<Status> {
        match self {
            Self::Check(args) => args.run(console),
            Self::Fit(args) => args.run(console),
            Self::Verify(args) => args.run(console),
            Self::Apply(args) => args.run(console),
            Self::Export(args) => args.run(console),
            Self::Reduce(args) => args.run(console),
        }
    }
}

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
struct PairsFlags {
    /// Lines of input TAB output, or a pronunciation dictionary; - is standard input
    pairs: PathBuf,
    /// What an input symbol is: chars or words [default: words if any input has a space]
    #[arg(long, value_name = "SPLIT")]
    symbols: Option<Split>,
    /// What an output symbol is: chars or words [default: words]
    #[arg(long, value_name = "SPLIT")]
    output_symbols: Option<Split>,
}

impl PairsFlags {
    /// `usual` divides the inputs unless the flag says how.
    fn read(&self, console: &Console, usual: Option<Split>) -> Result<Pairs> {
        let mut format = PairsFormat::default();
        (format.inputs, format.outputs) = (self.symbols.or(usual), self.output_symbols);
        let pairs = Pairs::parse(&console.read(&self.pairs)?, format)?;
        console.warn_all(pairs.warnings());
        Ok(pairs)
    }

    fn blame(&self, cause: impl std::fmt::Display) -> anyhow::Error {
        anyhow!("{}: {cause}", self.pairs.display())
    }
}

/// What `check` and `fit` share.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
struct SearchFlags {
    #[command(flatten)]
    source: PairsFlags,
    /// How long an image may be: very-fine (one symbol), fine (one or none) or up-to-two
    #[arg(long, default_value = "fine")]
    class: Class,
    /// How many input symbols a rule sees: an odd number
    #[arg(long, value_name = "N", default_value = "1")]
    window: Width,
    /// The cap on wall-clock time
    #[arg(long, default_value = "60s", value_parser = flags::duration)]
    time: Duration,
    /// Write the morphism as JSON, or as a transducer if FILE ends in .att; may be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
}

impl SearchFlags {
    /// Checks the outputs, then reads the pairs.
    fn pairs(&self, console: &Console) -> Result<Pairs> {
        output::check_writable(&self.output, &self.source.pairs)?;
        self.source.read(console, None)
    }
}
