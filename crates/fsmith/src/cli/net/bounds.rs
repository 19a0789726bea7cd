//! `fsmith net bounds`.

use std::path::PathBuf;

use anyhow::Result;
use r2bf::theory::Threshold;
use serde_json::json;

use crate::cli::{Console, Status, input};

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

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let (threshold, fan_in) = (Threshold::new(self.rho)?, self.fan_in as usize);
        let network = self.net.as_deref().map(|path| input::network(console, path)).transpose()?;
        let admission = network.map(|network| threshold.admit(&network));
        let weights = threshold.or_weights(fan_in);
        let widths = Some(threshold.widths(fan_in)).filter(|widths| !widths.is_empty());
        let holds = weights.is_some() && widths.is_some() && !matches!(admission, Some(Err(_)));
        let status = if holds { Status::Done } else { Status::No };
        let (most_neuron_inputs, most_unit_inputs) = (threshold.most_neuron_inputs(), threshold.most_unit_inputs());
        if console.json() {
            console.print_json(&json!({
                "rho": self.rho,
                "fan_in": fan_in,
                "rho_limit": Threshold::limit(fan_in),
                "weight": weights.map(|or| or.weight),
                "bias": weights.map(|or| or.bias),
                "min_width": widths.as_ref().map(|widths| widths.start()),
                "max_width": widths.as_ref().map(|widths| widths.end()),
                "max_neuron_fan_in": most_neuron_inputs,
                "max_unit_fan_in": most_unit_inputs,
                "admissible": admission.as_ref().map(Result::is_ok),
            }))?;
            return Ok(status);
        }

        let remedy = format!("try --rho {}", Threshold::suiting(fan_in, fan_in).get());
        let weights = match weights {
            Some(or) => format!("weight {:.4}, bias {:.4}", or.weight, or.bias),
            None => format!("no weights exist, as rho is past that limit; {remedy}"),
        };
        let widths = match widths {
            Some(widths) => format!("width from {:.4} to {:.4}", widths.start(), widths.end()),
            None => format!("no width exists, as the least would pass the greatest; {remedy}"),
        };
        console.print(format_args!(
            "Fan-in limit (14):        rho must be below 1/{}\n\
             OR neuron (Theorem 1):    {weights}\n\
             Minterm unit (Theorem 2): {widths}\n\
             Largest fan-in:           {most_neuron_inputs} for a neuron, {most_unit_inputs} for a unit",
            u64::from(self.fan_in) + 1,
        ))?;
        if let Some(admission) = admission {
            let answer =
                admission.map_or_else(|fault| format!("not admissible: {fault}"), |()| "admissible".to_owned());
            console.print(format_args!("Network (Theorem 3):      {answer}"))?;
        }
        Ok(status)
    }
}
