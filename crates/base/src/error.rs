//! Errors and warnings that say where, why and what to do.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use serde::Serialize;

/// The kind of a [`FileError`], for programs to match on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// The operating system refused.
    Io(io::ErrorKind),
    /// The content breaks its format.
    Malformed,
    /// The content is well formed, but past a limit.
    Limit,
    /// A later release wrote the file.
    NewerVersion,
    /// The file is sound, but was made for another job.
    Mismatch,
}

/// A file that cannot be used. Prints as `FILE:LINE: cause; remedy`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {cause}; {remedy}", Place(file, *line))]
#[non_exhaustive]
pub struct FileError {
    /// The kind of fault.
    pub fault: Fault,
    /// The file's name, as the user gave it.
    pub file: String,
    /// The line, counted from 1, where one is to blame.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
    /// What to do about it.
    pub remedy: String,
}

impl FileError {
    /// An error about a whole file.
    pub fn new(fault: Fault, file: impl Display, cause: impl Display, remedy: impl Display) -> Self {
        Self { fault, file: file.to_string(), line: None, cause: cause.to_string(), remedy: remedy.to_string() }
    }

    /// The same error, blamed on one line.
    pub fn at_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// A failure to `action` ("read", "write") the file at `path`.
    pub fn io(path: &Path, action: &str, error: &io::Error) -> Self {
        let remedy = match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => "check the path, and that its folder exists",
            io::ErrorKind::IsADirectory => "name a file, not a folder",
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "free some space, or choose another disk",
            _ => "check its permissions, or choose another path",
        };
        Self::new(Fault::Io(error.kind()), path.display(), format!("cannot {action} it: {error}"), remedy)
    }
}

/// Something odd in a file that does not stop the work. Prints as `FILE:LINE: message`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Warning {
    /// The file's name, as the user gave it.
    pub file: String,
    /// The line, counted from 1, where one is to blame.
    pub line: Option<usize>,
    /// What was odd, and what was done about it.
    pub message: String,
}

impl Warning {
    /// A warning about `file`, or one line of it.
    pub fn new(file: impl Display, line: Option<usize>, message: impl Display) -> Self {
        Self { file: file.to_string(), line, message: message.to_string() }
    }
}

impl Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", Place(&self.file, self.line), self.message)
    }
}

struct Place<'a>(&'a str, Option<usize>);

impl Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.1 {
            Some(line) => write!(f, "{}:{line}", self.0),
            None => f.write_str(self.0),
        }
    }
}

/// A setting outside its range.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the setting `{key}` is {found}; make it {expected}")]
#[non_exhaustive]
pub struct SettingError {
    /// The setting's TOML key.
    pub key: String,
    /// Its value.
    pub found: String,
    /// The values allowed, as in "at least 1".
    pub expected: String,
}

impl SettingError {
    /// Fails unless `holds`. State the condition positively, so that NaN fails it.
    pub fn require(holds: bool, key: &str, found: impl Display, expected: impl Display) -> Result<(), Self> {
        if holds {
            return Ok(());
        }
        Err(Self { key: key.to_owned(), found: found.to_string(), expected: expected.to_string() })
    }
}
