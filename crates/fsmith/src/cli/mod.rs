//! The whole `fsmith` command, as one function.

mod command;
mod completions;
mod console;
mod convert;
mod diff;
mod eval;
mod experiment;
mod flags;
mod g2p;
mod generate;
mod learn;
mod morphism;
mod net;
mod predict;
mod probe;
mod process;
mod score;
mod search;
mod suggest;
mod system;
mod templates;
mod terminal;
mod test;
mod transducer;

use std::ffi::OsString;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use self::command::{Command, Status};
use self::console::{Console, Global};
use self::terminal::Spelling;

const ERROR_STATUS: u8 = 2;
/// That of a main thread, which the command would have without `--threads`.
const STACK_BYTES: usize = 8 << 20;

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
    command: Commands,
    #[command(flatten)]
    global: Global,
}

#[derive(Subcommand)]
enum Commands {
    Learn(Box<learn::Args>),
    Predict(predict::Args),
    Eval(eval::Args),
    Score(score::Args),
    Templates(templates::Args),
    Convert(convert::Args),
    Diff(diff::Args),
    Probe(probe::Args),
    Test(test::Args),
    Suggest(suggest::Args),
    Generate(generate::Args),
    #[command(subcommand)]
    Net(net::Commands),
    Experiment(experiment::Args),
    #[command(subcommand)]
    Morphism(morphism::Commands),
    #[command(subcommand)]
    G2p(g2p::Commands),
    Completions(completions::Args),
}

impl Commands {
    fn run(&self, console: &Console) -> Result<Status> {
        let command: &dyn Command = match self {
            Self::Learn(args) => &**args,
            Self::Predict(args) => args,
            Self::Eval(args) => args,
            Self::Score(args) => args,
            Self::Templates(args) => args,
            Self::Convert(args) => args,
            Self::Diff(args) => args,
            Self::Probe(args) => args,
            Self::Test(args) => args,
            Self::Suggest(args) => args,
            Self::Generate(args) => args,
            Self::Experiment(args) => args,
            Self::Net(commands) => commands.chosen(),
            Self::Morphism(commands) => commands.chosen(),
            Self::G2p(commands) => commands.chosen(),
            Self::Completions(args) => return args.run(console, Arguments::command()),
        };
        command.files().check()?;
        let Some(threads) = console.threads() else { return command.run(console) };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build()?;
        pool.install(|| command.run(console))
    }
}

/// Runs the command on `arguments`, of which the first is the program's name, and gives its exit status.
///
/// It prints to the standard streams, and may be called any number of times. A command that can be interrupted takes
/// over Ctrl-C for the rest of the process.
///
/// ```
/// let bounds = |rho| fsmith::cli::run(["fsmith", "net", "bounds", "--fan-in", "2", "--threads", "1", "--rho", rho]);
/// assert_eq!(["0.1", "0.4", "much"].map(bounds), [0, 1, 2]);
/// ```
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let Arguments { command, global } = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments,
        Err(help_or_error) => {
            let _ = help_or_error.print();
            return if help_or_error.use_stderr() { ERROR_STATUS } else { Status::Done as u8 };
        }
    };
    let console = Console::new(global, Spelling::of(&Arguments::command()));
    let outcome = command.run(&console);
    process::swap_interruptible(None);
    outcome.inspect_err(|error| console.fail(error)).map_or(ERROR_STATUS, |status| status as u8)
}
