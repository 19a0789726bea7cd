//! `fsmith convert`.

use std::path::PathBuf;

use anyhow::Result;
use automata::MachineFormat;
use base::files;
use serde_json::json;

use super::summary::counted;
use super::{Console, Status, input};

const EXAMPLES: &str = "\
Examples:
  fsmith convert machine.dot                             print it as a table
  fsmith convert machine.dot -o machine.svg
  fsmith convert machine.att --minimize -o machine.json -o machine.regex";

/// Write a machine in other forms, or draw it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The machine: JSON, DOT or AT&T text; - is standard input
    machine: PathBuf,
    /// Write it as .json, .dot, .att, .svg, .mmd or .regex; may be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// First merge the states that behave alike, and drop those that nothing reaches
    #[arg(long, alias = "minimise")]
    minimize: bool,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let given = input::machine(console, &self.machine)?;
        let mut formats = Vec::new();
        for path in &self.output {
            let format = MachineFormat::from_path(path)?;
            format.check_kind(given.kind()).map_err(|error| error.in_file(path))?;
            files::check_writable(path)?;
            formats.push(format);
        }
        // An expression shows no states, and is shorter for having come from fewer.
        let minimal = (self.minimize || formats.contains(&MachineFormat::Regex)).then(|| extract::minimise(&given));
        let chosen = |minimise: bool| minimal.as_ref().filter(|_| minimise).unwrap_or(&given);
        let save = |(path, format): (&PathBuf, _)| {
            automata::save_machine(chosen(self.minimize || format == MachineFormat::Regex), path)
        };
        // One output that fails must not cost the user the others.
        let written: Vec<_> = self.output.iter().zip(formats).map(save).collect();
        written.into_iter().try_for_each(|outcome| outcome)?;

        let machine = chosen(self.minimize);
        let (kind, states) = (machine.kind(), machine.state_count());
        if console.json() {
            let inputs = machine.signature().inputs();
            console.print_json(
                &json!({ "kind": kind, "states": states, "states_before": given.state_count(), "inputs": inputs }),
            )?;
        } else if self.output.is_empty() {
            console.print(automata::machine_table(machine))?;
        } else {
            let before = if self.minimize { format!(" (it had {})", given.state_count()) } else { String::new() };
            console.note(format_args!("Wrote a {kind} with {}{before}.", counted(states, "state")));
        }
        Ok(Status::Done)
    }
}
