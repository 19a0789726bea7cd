//! `fsmith net inject`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use base::files;
use r2bf::{InjectError, InjectSettings, Injection, Wiring};
use serde_json::json;

use crate::cli::{Console, Status, input};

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
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        files::check_writable(&self.output)?;
        let machine = input::machine(console, &self.machine)?;
        let mut settings = InjectSettings::default();
        (settings.wiring, settings.rho) = (self.wiring, self.rho);
        let Injection { network, threshold, width, weights, neuron_fan_in, .. } = r2bf::inject(&machine, &settings)
            .map_err(|error| match error {
                InjectError::Setting(_) => anyhow!(error),
                _ => anyhow!("{}: {error}", self.machine.display()),
            })?;
        network.save(&self.output)?;
        let (neurons, units, rho) = (network.neurons(), network.units().len(), threshold.get());
        if console.json() {
            console.print_json(&json!({
                "neurons": neurons,
                "units": units,
                "fan_in": neuron_fan_in,
                "rho": rho,
                "width": width,
                "weight": weights.weight,
                "bias": weights.bias,
            }))?;
        } else {
            console.print(format_args!(
                "Neurons: {neurons}. Units: {units}. Largest fan-in: {neuron_fan_in}.\n\
                 rho {rho}, width {width:.4}, weight {:.4}, bias {:.4}",
                weights.weight, weights.bias
            ))?;
        }
        Ok(Status::Done)
    }
}
