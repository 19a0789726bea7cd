//! Why a learning run cannot give a machine.

use std::fmt::Display;

use automata::{Kind, LearnerError, MachineError};
use base::{FileError, LimitError, SettingError};

use super::Conflict;

/// Why a learning run cannot give a machine.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LearnError {
    /// A setting is outside its range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// The network cannot be set up, as when its backend was not built.
    #[error(transparent)]
    Network(#[from] r2bf::SetupError),
    /// The threads cannot be started.
    #[error("cannot start the threads: {0}; ask for fewer")]
    Threads(String),
    /// No example has a label.
    #[error("no string has a label; label some, or give the file to `fsmith predict`")]
    NoLabels,
    /// The `exact` method was given a string with two labels.
    #[error("{0}, so no machine fits every label; correct one, or use `method=auto`")]
    Conflict(Conflict),
    /// The hint is of another kind than the sample.
    #[error("the hint is a {hint}, but the sample is for a {sample}; give a hint of the sample's kind")]
    HintKind {
        /// The hint's kind.
        hint: Kind,
        /// The sample's kind.
        sample: Kind,
    },
    /// The method cannot take this sample, or the sample is past a limit.
    #[error(transparent)]
    Learner(#[from] LearnerError),
    /// The checkpoint cannot be used.
    #[error(transparent)]
    Checkpoint(#[from] FileError),
    /// The weights of every network grew without bound.
    #[error("every start diverged; lower `r2bf.learning_rate`")]
    Diverged,
}

impl LearnError {
    /// The message, with the file and the line to blame, where the sample and the hint go by these names.
    pub fn in_files(&self, sample: impl Display, hint: Option<impl Display>) -> String {
        match (self, hint) {
            (Self::Conflict(conflict), _) => format!("{sample}:{}: {self}", conflict.lines[1]),
            (Self::NoLabels | Self::Learner(_) | Self::Diverged, _) => format!("{sample}: {self}"),
            (Self::HintKind { .. }, Some(hint)) => format!("{hint}: {self}"),
            _ => self.to_string(),
        }
    }
}

impl From<MachineError> for LearnError {
    fn from(error: MachineError) -> Self {
        Self::Learner(error.into())
    }
}

impl From<LimitError> for LearnError {
    fn from(error: LimitError) -> Self {
        Self::Learner(error.into())
    }
}
