//! A machine on its way to other forms.

use std::fmt::{self, Display};

use automata::{Kind, Machine};
use base::Alphabet;
use serde::Serialize;

use crate::words::counted;

/// What [`convert`] gives. It displays as "a DFA with 3 states".
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Converted {
    /// The machine to write.
    #[serde(skip)]
    pub machine: Machine,
    /// Its kind.
    pub kind: Kind,
    /// Its states.
    pub states: usize,
    /// Those of the machine that was given.
    pub states_before: usize,
    /// Its input symbols.
    pub inputs: Alphabet,
    #[serde(skip)]
    is_minimised: bool,
}

/// Readies `machine` for [`save_machine`](crate::files::save_machine), minimised if `minimise` says so.
///
/// ```
/// let machine = fsmith::automata::from_regex("a*|aa*", None)?;
/// assert_eq!(fsmith::jobs::convert(machine, true).states, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn convert(machine: Machine, minimise: bool) -> Converted {
    let states_before = machine.state_count();
    let machine = if minimise { extract::minimise(&machine) } else { machine };
    let (kind, states, inputs) = (machine.kind(), machine.state_count(), machine.signature().inputs().clone());
    Converted { machine, kind, states, states_before, inputs, is_minimised: minimise }
}

impl Display for Converted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a {} with {}", self.kind, counted(self.states, "state"))?;
        if self.is_minimised { write!(f, " (it had {})", self.states_before) } else { Ok(()) }
    }
}
