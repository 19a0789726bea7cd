//! `fsmith morphism`: the commands that learn and use morphisms.

mod apply;
mod check;
mod export;
mod fit;
mod flags;
mod reduce;
mod verify;

use super::command::Command;

/// Find the letter-by-letter rule behind pairs of strings, or prove that there is none
#[derive(clap::Subcommand)]
#[command(after_help = "\
Example:
  fsmith morphism check pairs.tsv -o rules.json
  fsmith morphism apply rules.json words.txt")]
pub enum Commands {
    Check(check::Args),
    Fit(fit::Args),
    Verify(verify::Args),
    Apply(apply::Args),
    Export(export::Args),
    Reduce(reduce::Args),
}

impl Commands {
    pub fn chosen(&self) -> &dyn Command {
        match self {
            Self::Check(args) => args,
            Self::Fit(args) => args,
            Self::Verify(args) => args,
            Self::Apply(args) => args,
            Self::Export(args) => args,
            Self::Reduce(args) => args,
        }
    }
}
