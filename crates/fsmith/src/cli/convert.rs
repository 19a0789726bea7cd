//! `fsmith convert`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use automata::View;

use crate::cli::command::{Command, Status, write_page};
use crate::cli::console::Console;
use crate::cli::flags::{MachineFlags, ViewFlags};
use crate::cli::transducer;
use crate::files::{self, AnyModel, Plan};
use crate::jobs;

const EXAMPLES: &str = "\
Examples:
  fsmith convert machine.dot                             print it as a table
  fsmith convert machine.dot -o machine.svg
  fsmith convert machine.dot -o near.svg --focus s3 --depth 2
  fsmith convert machine.json -o check.py                a function that runs it
  fsmith convert machine.att --minimize -o machine.json -o machine.regex";

/// Write a machine in other forms, or draw it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The machine: JSON, DOT or AT&T text; - is standard input
    machine: PathBuf,
    /// Write it as .json, .dot, .att, .svg, .mmd, .regex, .py, .rs or .c; may be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Write a page on which to explore it
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// First merge the states that behave alike, and drop those that nothing reaches
    #[arg(long, alias = "minimise")]
    minimize: bool,
    /// From a stochastic machine, make the DFA of the traces in which no step costs more bits than this
    #[arg(long, value_name = "BITS", allow_negative_numbers = true)]
    threshold: Option<f64>,
    #[command(flatten)]
    reading: MachineFlags,
    #[command(flatten)]
    picture: ViewFlags,
}

impl Command for Args {
    fn files(&self) -> Plan {
        Plan::default().reads([&self.machine]).writes_machine(&self.output).writes(&self.report)
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let (view, report) = (self.picture.view(&self.output)?, self.report.as_deref());
        let converted = match (console.any_model(&self.machine, self.reading.kind)?, self.threshold) {
            (AnyModel::Stochastic(model), None) => return self.write_stochastic(console, &model, &view),
            (AnyModel::Transducer(model), None) => {
                ensure!(!self.minimize, "--minimize is not for a transducer; leave it out");
                write_page(report, || {
                    jobs::transducer::transducer_report(&model, &self.machine.display().to_string())
                })?;
                return transducer::convert(console, &model, &view, &self.output);
            }
            (model, Some(bits)) => jobs::log::validator(&model.into_stochastic(self.machine.display())?, bits)?,
            (model, None) => {
                let name = self.machine.display();
                jobs::convert(model.into_labelling(&name)?.into_machine(&name)?, self.minimize)
            }
        };
        files::check_forms(converted.kind, &self.output)?;
        write_page(report, || jobs::machine_report(&converted.machine, &self.machine.display().to_string()))?;
        if self.output.is_empty() && self.report.is_none() {
            console.show_as(&converted, || automata::machine_table(&converted.machine))?;
        } else {
            console.saved(files::save_viewed(&converted.machine, None, &view, &self.output))?;
            console.wrote(&converted)?;
        }
        Ok(Status::Done)
    }
}

impl Args {
    fn write_stochastic(&self, console: &Console, model: &logs::Model, view: &View) -> Result<Status> {
        ensure!(!self.minimize, "--minimize would lose the probabilities of a stochastic machine; leave it out");
        ensure!(self.report.is_none(), "the page of a log's model needs a log; use `fsmith score --report`");
        self.output.iter().try_for_each(|path| logs::Model::check_form(path).map(drop))?;
        let size = jobs::log::ModelSize::from(model);
        if self.output.is_empty() {
            console.show_as(&size, || model.table(usize::MAX))?;
        } else {
            console.saved(files::save_stochastic(model, view, &self.output))?;
            console.wrote(&size)?;
        }
        Ok(Status::Done)
    }
}
