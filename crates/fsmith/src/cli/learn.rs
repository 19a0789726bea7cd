//! `fsmith learn`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use automata::MachineFormat;
use base::files;
use fsmith::Method;

use super::search::SearchFlags;
use super::summary::Summary;
use super::{Console, Status};

/// Strings to label next that a report lists.
const REPORT_SUGGESTIONS: usize = 10;

const EXAMPLES: &str = "\
Examples:
  fsmith learn sample.csv                                 print the machine as a table
  fsmith learn sample.csv -o machine.svg -o machine.json  draw it, and keep it
  fsmith learn log.csv --time 5m --report report.html";

/// Learn a DFA, a Moore machine or a Mealy machine from labelled strings or traces
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Write the machine as .json, .dot, .att, .svg, .mmd or .regex; may be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Write a page that shows the machine and the evidence for it
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Write the trained network that gave the best machine
    #[arg(long, value_name = "NET")]
    save_net: Option<PathBuf>,
    /// Skip the side run that estimates the accuracy on new strings
    #[arg(long)]
    no_estimate: bool,
    #[command(flatten)]
    search: SearchFlags,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let mut settings = self.search.settings(console)?;
        settings.estimate &= !self.no_estimate;
        ensure!(
            self.save_net.is_none() || settings.method == Method::R2bf,
            "--save-net needs a run in which a network wins; add --method r2bf"
        );
        for path in &self.output {
            MachineFormat::from_path(path)?;
        }
        for path in self.output.iter().chain(&self.report).chain(&self.save_net) {
            self.search.check_not_an_input(path)?;
            files::check_writable(path)?;
        }

        let sample = self.search.sample(console)?;
        for path in &self.output {
            MachineFormat::from_path(path)?.check_kind(sample.signature().kind()).map_err(|it| it.in_file(path))?;
        }
        let suggestions = if self.report.is_some() { REPORT_SUGGESTIONS } else { 0 };
        let learned = self.search.learn(console, &sample, &settings, suggestions)?;

        // One output that fails must not cost the user the others.
        let mut written: Vec<_> =
            self.output.iter().map(|path| automata::save_machine(&learned.machine, path)).collect();
        match (&self.save_net, &learned.network) {
            (Some(path), Some(witness)) => written.push(witness.network.save(path)),
            (Some(path), None) => console.warn(format_args!(
                "{}: not written, since no network gave a machine within the limits; raise --time or --max-states",
                path.display()
            )),
            (None, _) => {}
        }
        let summary = Summary::new(&learned, &settings);
        if let Some(path) = &self.report {
            let page = crate::report::html(
                &learned,
                &sample,
                &self.search.sample.display().to_string(),
                &summary.to_string(),
            )?;
            written.push(files::write(path, page));
        }
        if console.json() {
            console.print_json(&summary.json())?;
        } else if self.output.is_empty() {
            console.print(format_args!("{}\n{summary}", automata::machine_table(&learned.machine)))?;
        } else {
            console.print(summary)?;
        }
        written.into_iter().try_for_each(|outcome| outcome)?;
        Ok(Status::Done)
    }
}
