//! `fsmith learn`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::cli::search::SearchFlags;
use crate::files::{self, Plan};
use crate::{Method, jobs};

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
    /// Hold no strings out, and so give no estimate of the accuracy on new ones
    #[arg(long)]
    no_estimate: bool,
    #[command(flatten)]
    search: SearchFlags,
}

impl Command for Args {
    fn files(&self) -> Plan {
        self.search.files().writes_machine(&self.output).writes(self.report.iter().chain(&self.save_net))
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let mut settings = self.search.settings(console)?;
        settings.estimate &= !self.no_estimate;
        ensure!(
            self.save_net.is_none() || settings.method == Method::R2bf,
            "--save-net needs a run in which a network wins; add --method r2bf"
        );
        let (sample, name) = (self.search.sample(console)?, self.search.sample_name());
        files::check_forms(sample.signature().kind(), &self.output)?;
        let suggestions = if self.report.is_some() { REPORT_SUGGESTIONS } else { 0 };
        let learned = self.search.run(console, &sample, &settings, |job| job.suggest(suggestions).run())?;
        console.warn_all(&learned.warnings(&name));

        // One output that fails must not cost the user the others.
        let is_unfinished = learned.is_untrained();
        let outputs = console.sparing_all(&self.output, is_unfinished);
        let mut written = vec![console.saved(files::save_machine(&learned.machine, &outputs))];
        match (&self.save_net, &learned.network) {
            (Some(path), Some(witness)) => written.push(witness.network.save(console.sparing(path, is_unfinished))),
            (Some(path), None) => console.warn(format_args!(
                "{}: not written, since no network gave a machine within the limits; raise --time or --max-states",
                path.display()
            )),
            (None, _) => {}
        }
        if let Some(path) = &self.report {
            written.push(base::files::write(
                &console.sparing(path, is_unfinished),
                jobs::report(&learned, &sample, &name),
            ));
        }
        if self.output.is_empty() && !console.json() {
            console.preface(format_args!("{}\n", automata::machine_table(&learned.machine)))?;
        }
        console.show(&learned.summary())?;
        written.into_iter().try_for_each(|outcome| outcome)?;
        Ok(Status::Done)
    }
}
