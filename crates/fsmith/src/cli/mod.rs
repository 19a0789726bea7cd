//! The list of commands, and how their results become an exit status.

mod completions;
mod console;
mod flags;
mod input;

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

pub use console::Console;

const AFTER_HELP: &str = "\
Example:
  fsmith generate --tomita 4 --count 200 -o sample.csv
  fsmith learn sample.csv -o machine.svg

Exit status: 0 done or yes, 1 a definite no, 2 an error, 3 time ran out before a yes or a no.";

/// Learn small, readable finite-state machines from examples.
#[derive(Parser)]
#[command(name = "fsmith", version, after_help = AFTER_HELP, max_term_width = 110)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: flags::Global,
}

#[derive(Subcommand)]
enum Command {
    Completions(completions::Args),
}

impl Command {
    fn run(self, console: &Console) -> Result<Status> {
        match self {
            Self::Completions(args) => args.run(console),
        }
    }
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

pub fn main() -> ExitCode {
    let Arguments { command, global } = Arguments::parse();
    match Console::start(global).and_then(|console| command.run(&console)) {
        Ok(status) => ExitCode::from(status as u8),
        // A reader such as `head` has all that it wants.
        Err(error) if error.downcast_ref().is_some_and(|e: &io::Error| e.kind() == io::ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            console::say(format_args!("error: {error}"));
            ExitCode::from(2)
        }
    }
}
