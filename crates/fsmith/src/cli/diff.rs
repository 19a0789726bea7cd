//! `fsmith diff`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};

use crate::cli::command::{Command, Status, write_page};
use crate::cli::console::Console;
use crate::cli::flags::{self, MachineFlags};
use crate::cli::transducer;
use crate::files::{self, AnyModel, Plan};
use crate::jobs;

const AFTER_HELP: &str = "\
Examples:
  fsmith diff learned.json reference.dot
  fsmith diff old.json new.json --all -o changes.svg

Exit status: 0 equivalent, 1 different, 3 undecided, which only a network can be.";

/// Find the shortest string that tells two machines apart
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// A machine (JSON, DOT or AT&T text) or a network
    first: PathBuf,
    /// Another of the same kind
    second: PathBuf,
    /// List each distinct difference of two machines once, with its shortest string
    #[arg(long)]
    all: bool,
    /// Draw the differences of two machines as .svg, .dot or .mmd; may be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Write a page with both machines and their differences
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// With a network, give up after this long
    #[arg(long, default_value = "10s", value_parser = flags::duration)]
    time: Duration,
    #[command(flatten)]
    reading: MachineFlags,
}

impl Command for Args {
    fn files(&self) -> Plan {
        Plan::default().reads([&self.first, &self.second]).writes_machine(&self.output).writes(&self.report)
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let (kind, report) = (self.reading.kind, self.report.as_deref());
        let models = (console.any_model(&self.first, kind)?, console.any_model(&self.second, kind)?);
        let names = [&self.first, &self.second].map(|path| path.display().to_string());
        let names = names.each_ref().map(String::as_str);
        let (first, second) = match models {
            (AnyModel::Stochastic(first), second) => {
                ensure!(
                    !self.all && self.output.is_empty(),
                    "--all and -o do not take stochastic machines; leave them out"
                );
                let second = second.into_stochastic(names[1])?;
                let comparison = jobs::log::compare(&first, &second);
                console.show_as(&comparison, || comparison.describe(names))?;
                write_page(report, || jobs::log::comparison_report(&comparison, [&first, &second], names))?;
                return Ok(Some(comparison.equivalent).into());
            }
            (AnyModel::Transducer(first), second) => {
                ensure!(!self.all && self.output.is_empty(), "--all and -o are not for transducers; leave them out");
                return transducer::compare(console, &first, &second.into_transducer(names[1])?, names, report);
            }
            (first, second) => (first.into_labelling(names[0])?, second.into_labelling(names[1])?),
        };
        let in_both = |error| anyhow!("{}: {error}", names.join(" and "));
        let mut drawing = Ok(());
        if self.all || !self.output.is_empty() || self.report.is_some() {
            let machines = [first.clone().into_machine(names[0])?, second.clone().into_machine(names[1])?];
            let found = jobs::differences(&machines[0], &machines[1]).map_err(in_both)?;
            drawing = self
                .draw(console, &found)
                .and(write_page(report, || jobs::differences_report(&found, machines.each_ref(), names)));
            if self.all {
                console.warn_all(&found.warnings(names));
                console.show_as(&found, || found.describe(names))?;
                return drawing.map(|()| Some(found.equivalent).into());
            }
        }
        let comparison = jobs::compare(&first, &second, &console.budget(Some(self.time))).map_err(in_both)?;
        console.warn_all(&comparison.warnings(names));
        console.show_as(&comparison, || comparison.describe(names))?;
        drawing.map(|()| comparison.equivalent.into())
    }
}

impl Args {
    fn draw(&self, console: &Console, found: &jobs::Differences) -> Result<()> {
        if self.output.is_empty() {
            return Ok(());
        }
        let (picture, drawn) = found.picture()?;
        if drawn < found.differences.len() {
            console.warn(format_args!("only the first {drawn} differences are drawn; --all lists the rest"));
        }
        Ok(console.saved(files::save_machine(&picture, &self.output))?)
    }
}
