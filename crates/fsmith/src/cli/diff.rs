//! `fsmith diff`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};

use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::cli::flags::{self, MachineFlags};
use crate::files::{AnyModel, Plan};
use crate::jobs;

const AFTER_HELP: &str = "\
Example:
  fsmith diff learned.json reference.dot

Exit status: 0 equivalent, 1 different, 3 undecided, which only a network can be.";

/// Find the shortest string that tells two machines apart
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// A machine (JSON, DOT or AT&T text) or a network
    first: PathBuf,
    /// Another of the same kind
    second: PathBuf,
    /// With a network, give up after this long
    #[arg(long, default_value = "10s", value_parser = flags::duration)]
    time: Duration,
    #[command(flatten)]
    reading: MachineFlags,
}

impl Command for Args {
    fn files(&self) -> Plan {
        Plan::default().reads([&self.first, &self.second])
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let kind = self.reading.kind;
        let models = (console.any_model(&self.first, kind)?, console.any_model(&self.second, kind)?);
        let names = [&self.first, &self.second].map(|path| path.display().to_string());
        let names = names.each_ref().map(String::as_str);
        let (first, second) = match models {
            (AnyModel::Stochastic(first), second) => {
                let second = second.into_stochastic(names[1])?;
                let comparison = jobs::log::compare(&first, &second);
                console.show_as(&comparison, || comparison.describe(names))?;
                return Ok(Some(comparison.equivalent).into());
            }
            (first, second) => (first.into_labelling(names[0])?, second.into_labelling(names[1])?),
        };
        let comparison = jobs::compare(&first, &second, &console.budget(Some(self.time)))
            .map_err(|error| anyhow!("{}: {error}", names.join(" and ")))?;
        console.warn_all(&comparison.warnings(names));
        console.show_as(&comparison, || comparison.describe(names))?;
        Ok(comparison.equivalent.into())
    }
}
