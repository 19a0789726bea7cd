//! What a command is, and how it ends.

use anyhow::Result;

use super::console::Console;
use crate::files::Plan;

/// A command gathers its arguments, makes one call, and shows the result.
pub trait Command: Sync {
    /// The files that it will read and write. They are checked before it runs.
    fn files(&self) -> Plan;

    fn run(&self, console: &Console) -> Result<Status>;
}

/// How a command ended, when it was not with an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Done, or yes.
    Done = 0,
    /// A definite no.
    No = 1,
    /// Time ran out before a yes or a no.
    Undecided = 3,
}

impl From<Option<bool>> for Status {
    fn from(answer: Option<bool>) -> Self {
        answer.map_or(Self::Undecided, |is_yes| if is_yes { Self::Done } else { Self::No })
    }
}

/// Writes the page that `--report` asks for, if it was given.
pub fn write_page(path: Option<&std::path::Path>, page: impl FnOnce() -> String) -> Result<()> {
    Ok(path.map_or(Ok(()), |path| base::files::write(path, page()))?)
}
