//! `fsmith net bounds`.

use std::path::PathBuf;

use anyhow::Result;

use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::files::Plan;
use crate::jobs::net;

/// Print the weights and widths with which neurons and units compute Boolean functions
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  fsmith net bounds --rho 0.1 --fan-in 2

Exit status: 0 if weights and widths exist (and the network is admissible), 1 if not.")]
pub struct Args {
    /// The logical threshold: below it is false, and above 1 minus it is true
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    rho: f64,
    /// The number of inputs of a neuron or a unit
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    fan_in: u32,
    /// Also test whether this network's weights are admissible (Theorem 3)
    #[arg(long, value_name = "NET")]
    net: Option<PathBuf>,
}

impl Command for Args {
    fn files(&self) -> Plan {
        Plan::default().reads(&self.net)
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let network = self.net.as_deref().map(|path| console.network(path)).transpose()?;
        let bounds = net::bounds(self.rho, self.fan_in as usize, network.as_ref())?;
        console.show(&bounds)?;
        Ok(Some(bounds.hold()).into())
    }
}
