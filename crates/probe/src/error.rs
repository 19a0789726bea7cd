//! Why a run gave no result, and why it ended.

use automata::MachineError;
use base::{FileError, LimitError, SettingError};
use serde::Serialize;

use crate::graph::Node;

/// Why a system cannot be asked. Silence and a crash are not errors, but outputs.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}; {remedy}")]
#[non_exhaustive]
pub struct SystemError {
    /// What went wrong.
    pub cause: String,
    /// What to do about it.
    pub remedy: String,
}

impl SystemError {
    /// An error from its two parts.
    pub fn new(cause: impl ToString, remedy: impl ToString) -> Self {
        Self { cause: cause.to_string(), remedy: remedy.to_string() }
    }
}

/// Why learning or testing gave no result.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProbeError {
    /// The system cannot be asked.
    #[error(transparent)]
    System(#[from] SystemError),
    /// A setting is outside its range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// The checkpoint cannot be used.
    #[error(transparent)]
    File(#[from] FileError),
    /// An input or the result is too large.
    #[error(transparent)]
    Limit(#[from] LimitError),
    /// The parts make no machine.
    #[error(transparent)]
    Machine(#[from] MachineError),
    /// The inputs do not suit each other. The message has the cause and the remedy.
    #[error("{0}")]
    Unsuitable(String),
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ending {
    /// It did all the testing that was asked for.
    Finished,
    /// The next question would have passed the budget.
    Budget,
    /// The time ran out.
    Time,
    /// It was cancelled.
    Interrupted,
    /// It kept finding new states, or new outputs.
    NotFinite,
    /// One string kept getting different answers.
    NotDeterministic,
    /// It holds as many answers as it may.
    Full,
    /// The system, or the checkpoint, failed midway.
    Failed,
}

/// Why no more can be asked.
#[derive(Clone, Debug)]
pub enum Halt {
    Ended(Ending),
    /// No answer wins the vote at this node.
    Undecidable(Node),
    Failed(Box<ProbeError>),
    /// The run asks something else than the run in its checkpoint did.
    Diverged,
}

impl<E: Into<ProbeError>> From<E> for Halt {
    fn from(error: E) -> Self {
        Self::Failed(Box::new(error.into()))
    }
}

impl Halt {
    pub fn ending(&self) -> Ending {
        match self {
            Self::Ended(ending) => *ending,
            Self::Undecidable(_) => Ending::NotDeterministic,
            Self::Failed(_) | Self::Diverged => Ending::Failed,
        }
    }
}
