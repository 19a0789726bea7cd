//! `fsmith net certify`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};

use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::cli::flags;
use crate::files::Plan;
use crate::jobs::net;

/// Prove that a network and a machine agree on every string, or find a string on which they differ
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  fsmith net inject machine.dot -o machine.net
  fsmith net certify machine.net machine.dot

Exit status: 0 certified, 1 refuted, 3 unknown.")]
pub struct Args {
    /// The network
    net: PathBuf,
    /// The machine: JSON, DOT or AT&T text
    machine: PathBuf,
    /// Give up after this long
    #[arg(long, default_value = "60s", value_parser = flags::duration)]
    time: Duration,
}

impl Command for Args {
    fn files(&self) -> Plan {
        Plan::default().reads([&self.net, &self.machine])
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let network = console.network(&self.net)?;
        let machine = console.likely_machine(&self.machine, network.signature().kind())?;
        let spinner = console.progress(None);
        let certification = net::certify(&network, &machine, &console.budget(Some(self.time)))
            .map_err(|error| anyhow!("{} and {}: {error}", self.net.display(), self.machine.display()))?;
        drop(spinner);
        console.show(&certification)?;
        Ok(certification.answer().into())
    }
}
