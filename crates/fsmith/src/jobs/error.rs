//! Why a job gave no result.

use automata::{CompareError, LearnerError, MachineError, SampleError};
use base::{FileError, LimitError, SettingError};

/// Why a job gave no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JobError {
    /// A setting is outside its range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// A file cannot be used.
    #[error(transparent)]
    File(#[from] FileError),
    /// An input or the result is too large.
    #[error(transparent)]
    Limit(#[from] LimitError),
    /// The parts make no machine.
    #[error(transparent)]
    Machine(#[from] MachineError),
    /// The examples make no sample.
    #[error(transparent)]
    Sample(#[from] SampleError),
    /// Two machines cannot be compared.
    #[error(transparent)]
    Compare(#[from] CompareError),
    /// A machine cannot become a network.
    #[error(transparent)]
    Inject(#[from] r2bf::InjectError),
    /// No machine can be extracted.
    #[error(transparent)]
    Learner(#[from] LearnerError),
    /// A network cannot be run.
    #[error(transparent)]
    Network(#[from] extract::NetworkError),
    /// A morphism solver gave no answer.
    #[error(transparent)]
    Solve(#[from] morphism::SolveError),
    /// A log gave no model.
    #[error(transparent)]
    Log(#[from] logs::LearnError),
    /// A running system cannot be learned or tested.
    #[error(transparent)]
    Probe(#[from] probe::ProbeError),
    /// A letter-to-sound model cannot take some form.
    #[error(transparent)]
    Export(#[from] g2p::ExportError),
    /// The inputs do not suit the job, or each other. The message has the cause and the remedy.
    #[error("{0}")]
    Unsuitable(String),
}

impl JobError {
    pub(crate) fn unsuitable(message: impl std::fmt::Display) -> Self {
        Self::Unsuitable(message.to_string())
    }

    /// The message, blamed on the job's input, which is called `name`, unless a setting or another file is at fault.
    pub fn in_file(&self, name: impl std::fmt::Display) -> String {
        match self {
            Self::Setting(_) | Self::File(_) | Self::Inject(r2bf::InjectError::Setting(_)) => self.to_string(),
            _ => format!("{name}: {self}"),
        }
    }
}
