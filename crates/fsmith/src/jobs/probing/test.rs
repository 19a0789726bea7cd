//! Holding a running system to a machine.

use std::fmt::{self, Display};

use automata::{Kind, Machine};
use probe::{Failure, Probe, Tested};
use serde::Serialize;

use super::account::{cost, troubles};
use crate::jobs::JobError;
use crate::jobs::predict::shown;
use crate::words::{counted, spelled};

/// What [`test`] gives. It displays as the verdict, with the failing traces.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Conformance {
    /// The verdict, and the account of the run.
    #[serde(flatten)]
    pub tested: Tested,
    #[serde(skip)]
    kind: Kind,
}

/// Looks for strings on which the system of `run` differs from `machine`.
///
/// ```
/// use fsmith::probe::{Probe, Settings, Simulated};
///
/// let [no_000, ones] = [4, 1].map(|number| fsmith::automata::tomita::language(number).unwrap());
/// let found = fsmith::jobs::test(Probe::new([&mut Simulated::new(&ones)], &Settings::default()), &no_000)?;
/// assert_eq!(found.tested.failures[0].string, "0");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn test(run: Probe, machine: &Machine) -> Result<Conformance, JobError> {
    Ok(Conformance { tested: run.test(machine)?, kind: machine.kind() })
}

impl Display for Conformance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Tested { conforms, failures, states, run, .. } = &self.tested;
        match conforms {
            Some(false) => writeln!(f, "The system differs from the machine. The shortest failing traces found:")?,
            Some(true) => writeln!(f, "The system conforms: {} found no difference.", cost(run))?,
            None if run.inputs_sent == 0 => writeln!(f, "Undecided: the system was not asked.")?,
            None => writeln!(f, "Undecided: {} found no difference, but the tests did not finish.", cost(run))?,
        }
        failures.iter().zip(1..).try_for_each(|(failure, number)| self.write_failure(f, number, failure))?;
        troubles(run).iter().try_for_each(|line| writeln!(f, "{line}"))?;
        match run.extra_states_checked {
            Some(extra) => {
                let (extra, states) = (counted(extra, "further state"), counted(*states, "state"));
                writeln!(f, "The machine of {states} is right unless the system has more than {extra}.")
            }
            None if failures.is_empty() => writeln!(f, "No complete suite was finished, so that is no proof."),
            None => writeln!(f, "That took {}.", cost(run)),
        }
    }
}

impl Conformance {
    fn write_failure(&self, f: &mut fmt::Formatter<'_>, number: usize, failure: &Failure) -> fmt::Result {
        let guess = if failure.guessed { "  (takes a guessed arc)" } else { "" };
        writeln!(f, "{number}. {}{guess}", spelled(&failure.string))?;
        let [expected, observed] = [&failure.expected, &failure.observed].map(|output| match self.kind {
            Kind::Dfa => (if output == "1" { "accepts it" } else { "rejects it" }).to_owned(),
            _ => format!("gives {}", shown(Some(output))),
        });
        let last = failure.symbols.last().filter(|_| self.kind == Kind::Mealy);
        let on = last.map(|input| format!("on {} ", shown(Some(input)))).unwrap_or_default();
        writeln!(f, "  {on}the machine {expected}, and the system {observed}")
    }
}
