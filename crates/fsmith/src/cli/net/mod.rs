//! `fsmith net`: the commands that make and examine networks.

mod bounds;
mod certify;
mod extract;
mod inject;
mod train;

use anyhow::Result;

use super::{Console, Status};

/// Train, inject, extract from and certify R²BF networks
#[derive(clap::Subcommand)]
#[command(after_help = "\
Example:
  fsmith net train sample.csv -o sample.net
  fsmith net extract sample.net sample.csv -o machine.json
  fsmith net certify sample.net machine.json")]
pub enum Command {
    Train(train::Args),
    Extract(extract::Args),
    Inject(inject::Args),
    Certify(certify::Args),
    Bounds(bounds::Args),
}

impl Command {
    pub fn run(self, console: &Console) -> Result<Status> {
        match self {
            Self::Train(args) => args.run(console),
            Self::Extract(args) => args.run(console),
            Self::Inject(args) => args.run(console),
            Self::Certify(args) => args.run(console),
            Self::Bounds(args) => args.run(console),
        }
    }
}
