//! `fsmith net`: the commands that make and examine networks.

mod bounds;
mod certify;
mod extract;
mod inject;
mod train;

use super::command::Command;

/// Train, inject, extract from and certify R²BF networks
#[derive(clap::Subcommand)]
#[command(after_help = "\
Example:
  fsmith net train sample.csv -o sample.net
  fsmith net extract sample.net sample.csv -o machine.json
  fsmith net certify sample.net machine.json")]
pub enum Commands {
    Train(train::Args),
    Extract(extract::Args),
    Inject(inject::Args),
    Certify(certify::Args),
    Bounds(bounds::Args),
}

impl Commands {
    pub fn chosen(&self) -> &dyn Command {
        match self {
            Self::Train(args) => args,
            Self::Extract(args) => args,
            Self::Inject(args) => args,
            Self::Certify(args) => args,
            Self::Bounds(args) => args,
        }
    }
}
