//! `fsmith g2p`: the commands that learn and give pronunciations.

mod align;
mod eval;
mod export;
mod flags;
mod predict;
mod rules;
mod train;

use super::command::Command;

const EXAMPLE: &str = "\
Example:
  fsmith g2p train lexicon.tsv -o english.g2p
  fsmith g2p predict english.g2p words.txt";

/// Learn pronunciations from a dictionary, and give them for new words
#[derive(clap::Subcommand)]
#[command(after_help = EXAMPLE)]
pub enum Commands {
    Train(train::Args),
    Predict(predict::Args),
    Eval(eval::Args),
    Align(align::Args),
    Rules(rules::Args),
    Export(export::Args),
}

impl Commands {
    pub fn chosen(&self) -> &dyn Command {
        match self {
            Self::Train(args) => args,
            Self::Predict(args) => args,
            Self::Eval(args) => args,
            Self::Align(args) => args,
            Self::Rules(args) => args,
            Self::Export(args) => args,
        }
    }
}
