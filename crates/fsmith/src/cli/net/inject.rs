//! `fsmith net inject`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use r2bf::{InjectSettings, Wiring};

use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::cli::flags::MachineFlags;
use crate::files::Plan;
use crate::jobs::net;

/// Build a network that behaves as a machine
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fsmith net inject machine.dot -o machine.net")]
pub struct Args {
    /// The machine: JSON, DOT or AT&T text
    machine: PathBuf,
    /// Where to write the network
    #[arg(short, long, value_name = "NET")]
    output: PathBuf,
    /// r2bf1 for a neuron for each state, or full for binary codes with full feedback
    #[arg(long, default_value = "r2bf1")]
    wiring: Wiring,
    /// The logical threshold [default: chosen from the largest fan-in]
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    rho: Option<f64>,
    #[command(flatten)]
    reading: MachineFlags,
}

impl Command for Args {
    fn files(&self) -> Plan {
        Plan::default().reads([&self.machine]).writes([&self.output])
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let mut settings = InjectSettings::default();
        (settings.wiring, settings.rho) = (self.wiring, self.rho);
        let injected = net::inject(&console.machine(&self.machine, self.reading.kind)?, &settings)
            .map_err(|error| anyhow!(error.in_file(self.machine.display())))?;
        injected.network.save(&self.output)?;
        console.show(&injected)?;
        Ok(Status::Done)
    }
}
