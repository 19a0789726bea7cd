//! Learning a running system by asking it.

use std::fmt::{self, Display};

use automata::Signature;
use probe::{Ending, Learned, Probe};
use serde::Serialize;

use super::account::{cost, troubles};
use crate::jobs::JobError;
use crate::words::{counted, spelled};

/// What [`probe`] gives. It displays as the machine's size, its cost and what it is worth.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Probed {
    /// The machine, and the account of the run.
    #[serde(flatten)]
    pub learned: Learned,
}

/// Learns a machine with the kind and the inputs of `signature` from the system of `run`.
///
/// ```
/// use fsmith::probe::{Probe, Settings, Simulated};
///
/// let no_000 = fsmith::automata::tomita::language(4).unwrap();
/// let mut system = Simulated::new(&no_000);
/// let probed = fsmith::jobs::probe(Probe::new([&mut system], &Settings::default()), no_000.signature())?;
/// assert_eq!(probed.learned.states, 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn probe(run: Probe, signature: &Signature) -> Result<Probed, JobError> {
    Ok(Probed { learned: run.learn(signature)? })
}

impl Display for Probed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Learned { machine, states, run, is_settled, cost_at_last_change, deepest_string, .. } = &self.learned;
        writeln!(f, "{} with {}, from {}.", machine.kind(), counted(*states, "state"), cost(run))?;
        troubles(run).iter().try_for_each(|line| writeln!(f, "{line}"))?;
        if let Some(string) = deepest_string {
            if run.ending != Ending::NotFinite {
                writeln!(f, "The system may not be finite: repeating the same inputs keeps leading to new states.")?;
            }
            writeln!(f, "  The deepest state found is after {}", spelled(string))?;
        }
        match (run.extra_states_checked, run.cost().saturating_sub(*cost_at_last_change)) {
            (Some(extra), _) => {
                let votes = if run.flaky_answers > 0 { ", or a wrong answer hid a difference" } else { "" };
                writeln!(f, "It is right unless the system has more than {}{votes}.", counted(extra, "further state"))
            }
            _ if !is_settled => writeln!(f, "This is the best machine so far, and it is untested."),
            (None, testing) => writeln!(
                f,
                "The last {testing} inputs and resets were tests that found no difference. That is no proof; \
                 `extra_states=` runs a complete suite."
            ),
        }
    }
}
