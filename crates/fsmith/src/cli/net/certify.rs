//! `fsmith net certify`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};
use automata::Kind;
use base::{Budget, Symbol};
use r2bf::{CertifySettings, Refutation, Verdict};
use serde_json::{Value, json};

use crate::cli::{Console, Status, flags, input};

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

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let (network, machine) = (input::network(console, &self.net)?, input::machine(console, &self.machine)?);
        let (budget, spinner) = (console.budget(Some(self.time)), console.progress(None));
        let verdict = r2bf::certify(&network, &machine, &CertifySettings::default(), &budget)
            .map_err(|error| anyhow!("{} and {}: {error}", self.net.display(), self.machine.display()))?;
        drop(spinner);
        let (status, text, object) = match verdict {
            Verdict::Certified(proof) => (
                Status::Done,
                format!("Certified: network and machine agree on every string. Boxes in the proof: {}.", proof.boxes),
                json!({ "certified": true, "verdict": "certified", "boxes": proof.boxes }),
            ),
            Verdict::Refuted(refutation) => refuted(&refutation),
            Verdict::Unknown => {
                (Status::Undecided, unknown(&budget), json!({ "certified": false, "verdict": "unknown" }))
            }
        };
        if console.json() { console.print_json(&object) } else { console.print(text) }?;
        Ok(status)
    }
}

fn refuted(Refutation { signature, word, network, machine, .. }: &Refutation) -> (Status, String, Value) {
    let name = |output: &Option<Symbol>| output.map(|output| signature.outputs().name(output));
    let says = |output| match (signature.kind(), name(output)) {
        (Kind::Dfa, Some("1")) => "accepts".to_owned(),
        (Kind::Dfa, _) => "rejects".to_owned(),
        (_, Some(name)) => format!("gives {name}"),
        (_, None) => "gives nothing".to_owned(),
    };
    let string = signature.spell(word);
    let place = match word.len() {
        0 => "on the empty string.".to_owned(),
        length => format!("on this string of length {length}:\n{string}"),
    };
    let text = format!("Refuted: the network {} and the machine {} {place}", says(network), says(machine));
    let object = json!({
        "certified": false,
        "verdict": "refuted",
        "string": string,
        "network": name(network),
        "machine": name(machine),
    });
    (Status::No, text, object)
}

fn unknown(budget: &Budget) -> String {
    let remedy =
        if budget.is_spent() { "Give more --time" } else { "Train with a larger penalty, or inject the machine" };
    format!("Unknown: found neither a proof nor a string on which they differ. {remedy}.")
}
