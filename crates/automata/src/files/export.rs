//! Why a machine or a sample cannot be written in some form.

use std::path::Path;

use base::{Fault, FileError, LimitError};

/// Why a machine or a sample cannot be written in some form.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// The form has no way to say it.
    #[error("{cause}; {remedy}")]
    Unsuitable {
        /// What stands in the way.
        cause: String,
        /// What to try.
        remedy: String,
    },
    /// The result would be too large.
    #[error(transparent)]
    Limit(#[from] LimitError),
}

impl ExportError {
    pub(crate) fn unsuitable(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::Unsuitable { cause: cause.into(), remedy: remedy.into() }
    }

    /// The same error, blamed on the file that was to be written.
    pub fn in_file(self, path: &Path) -> FileError {
        match self {
            Self::Unsuitable { cause, remedy } => FileError::new(Fault::Mismatch, path.display(), cause, remedy),
            Self::Limit(error) => error.in_file(path.display()),
        }
    }
}
