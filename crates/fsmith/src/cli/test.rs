//! `fsmith test`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::cli::flags::MachineFlags;
use crate::cli::system::{Given, SystemFlags, save_sample};
use crate::files::Plan;
use crate::jobs;
use crate::words::counted;

const AFTER_HELP: &str = "\
Examples:
  fsmith test machine.json --command 'python3 adapter.py' --reset RESET
  fsmith test machine.json --connect 127.0.0.1:2525 --greeting 1 --extra-states 2
  fsmith test machine.json --save-suite suite.csv

Without --extra-states, it runs random tests and the suite for one further state.

Exit status: 0 conforms, 1 differs, 3 undecided, when the tests that were asked for did not finish.";

/// Hold a running system to a machine, and print the shortest traces on which it fails
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// What the system should do: JSON, DOT or AT&T text
    #[arg(value_name = "MACHINE")]
    specification: PathBuf,
    /// Write the complete suite with its expected outputs, as a sample. This needs no system
    #[arg(short = 'o', long, value_name = "FILE.csv")]
    save_suite: Option<PathBuf>,
    #[command(flatten)]
    reading: MachineFlags,
    #[command(flatten)]
    system: SystemFlags,
}

impl Command for Args {
    fn files(&self) -> Plan {
        self.system.files().reads([&self.specification]).writes(&self.save_suite)
    }

    fn run(&self, console: &Console) -> Result<Status> {
        ensure!(
            self.system.is_named() || self.save_suite.is_some(),
            "there is no system to test; add --command, --connect or --machine, or write the tests with --save-suite"
        );
        let settings = self.system.settings()?;
        let machine = console.machine(&self.specification, self.reading.kind)?;
        let stand_in = self.system.stand_in(console, Some(machine.kind()))?;
        if let Some(path) = &self.save_suite {
            let suite = probe::suite(&machine, settings.extra_states)?;
            save_sample(&suite, path)?;
            if !self.system.is_named() {
                let wrote = || format!("Wrote {}.", counted(suite.len(), "test"));
                return console.show_as(&serde_json::json!({ "tests": suite.len() }), wrote).map(|()| Status::Done);
            }
        }
        let given = Given { stand_in: stand_in.as_ref(), ..Given::default() };
        let found = self.system.run(console, given, &settings, |run| jobs::test(run, &machine))?;
        console.warn_all(&found.tested.run.warnings);
        let finished = self.system.finish(console, &found.tested.run);
        console.show(&found)?;
        finished.map(|()| found.tested.conforms.into())
    }
}
