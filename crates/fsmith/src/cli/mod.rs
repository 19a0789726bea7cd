//! The list of commands, and how their results become an exit status.

mod completions;
mod console;
mod convert;
mod diff;
mod eval;
mod experiment;
mod flags;
mod g2p;
mod generate;
mod input;
mod learn;
mod morphism;
mod net;
mod predict;
mod search;
mod suggest;
mod summary;

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

pub use console::Console;
pub use summary::percent;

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
    Learn(learn::Args),
    Predict(predict::Args),
    Eval(eval::Args),
    Convert(convert::Args),
    Diff(diff::Args),
    Suggest(suggest::Args),
    Generate(generate::Args),
    #[command(subcommand)]
    Net(net::Command),
    Experiment(experiment::Args),
    #[command(subcommand)]
    Morphism(morphism::Command),
    G2p(g2p::Args),
    Completions(completions::Args),
}

impl Command {
    fn run(self, console: &Console) -> Result<Status> {
        match self {
            Self::Learn(args) => args.run(console),
            Self::Predict(args) => args.run(console),
            Self::Eval(args) => args.run(console),
            Self::Convert(args) => args.run(console),
            Self::Diff(args) => args.run(console),
            Self::Suggest(args) => args.run(console),
            Self::Generate(args) => args.run(console),
            Self::Net(args) => args.run(console),
            Self::Experiment(args) => args.run(console),
            Self::Morphism(args) => args.run(console),
            Self::G2p(args) => args.run(console),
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
