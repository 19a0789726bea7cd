//! Proving that a network and a machine agree on every string, or finding one on which they differ.

use std::fmt::{self, Display};

use automata::{CompareError, Kind, Machine};
use base::{Budget, Symbol};
use r2bf::{CertifySettings, Network, Refutation, Verdict};
use serde::Serialize;

/// What [`certify`] gives.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Certification {
    /// Whether it is proved that they agree.
    pub certified: bool,
    /// The proof's size, or the string that refutes it.
    #[serde(flatten)]
    pub finding: Finding,
    #[serde(skip)]
    kind: Kind,
}

/// How the search for a proof ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "verdict", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Finding {
    /// They agree on every string.
    #[non_exhaustive]
    Certified {
        /// The boxes of network states in the proof.
        boxes: usize,
    },
    /// They differ.
    #[non_exhaustive]
    Refuted {
        /// Where they do, as a user would type it.
        string: String,
        /// Its symbols.
        #[serde(skip)]
        length: usize,
        /// The network's last output.
        network: Option<String>,
        /// The machine's.
        machine: Option<String>,
    },
    /// Neither was shown.
    #[non_exhaustive]
    Unknown {
        /// Whether that was for want of time.
        #[serde(skip)]
        is_out_of_time: bool,
    },
}

/// Holds `network` to `machine`.
///
/// ```
/// use fsmith::{automata::tomita, base::Budget, jobs::net};
///
/// let machine = tomita::language(4).unwrap();
/// let network = net::inject(&machine, &Default::default())?.network;
/// assert!(net::certify(&network, &machine, &Budget::unlimited())?.certified);
/// # Ok::<(), fsmith::jobs::JobError>(())
/// ```
pub fn certify(network: &Network, machine: &Machine, budget: &Budget) -> Result<Certification, CompareError> {
    let finding = match r2bf::certify(network, machine, &CertifySettings::default(), budget)? {
        Verdict::Certified(proof) => Finding::Certified { boxes: proof.boxes },
        Verdict::Refuted(Refutation { signature, word, network, machine, .. }) => {
            let name = |output: Option<Symbol>| output.map(|output| signature.outputs().name(output).to_owned());
            let (string, length) = (signature.spell(&word), word.len());
            Finding::Refuted { string, length, network: name(network), machine: name(machine) }
        }
        Verdict::Unknown => Finding::Unknown { is_out_of_time: budget.is_spent() },
    };
    Ok(Certification { certified: matches!(finding, Finding::Certified { .. }), finding, kind: machine.kind() })
}

impl Certification {
    /// Whether they agree on every string, if that is known.
    pub fn answer(&self) -> Option<bool> {
        (!matches!(self.finding, Finding::Unknown { .. })).then_some(self.certified)
    }
}

impl Display for Certification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let says = |output: &Option<String>| match (self.kind, output.as_deref()) {
            (Kind::Dfa, Some("1")) => "accepts".to_owned(),
            (Kind::Dfa, _) => "rejects".to_owned(),
            (_, name) => format!("gives {}", name.unwrap_or("nothing")),
        };
        match &self.finding {
            Finding::Certified { boxes } => {
                writeln!(f, "Certified: network and machine agree on every string. Boxes in the proof: {boxes}.")
            }
            Finding::Refuted { string, length, network, machine } => {
                write!(f, "Refuted: the network {} and the machine {} ", says(network), says(machine))?;
                match length {
                    0 => writeln!(f, "on the empty string."),
                    _ => writeln!(f, "on this string of length {length}:\n{string}"),
                }
            }
            Finding::Unknown { is_out_of_time } => {
                let remedy = if *is_out_of_time {
                    "Give more `time=`"
                } else {
                    "Train with a larger penalty, or inject the machine"
                };
                writeln!(f, "Unknown: found neither a proof nor a string on which they differ. {remedy}.")
            }
        }
    }
}
