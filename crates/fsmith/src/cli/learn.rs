//! `fsmith learn`.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};
use automata::View;
use base::Text;
use logs::Source;

use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::cli::flags::{LogFlags, ViewFlags};
use crate::cli::search::SearchFlags;
use crate::cli::transducer;
use crate::files::{self, Plan};
use crate::{Method, Settings, jobs};

/// Strings to label next that a report lists.
const REPORT_SUGGESTIONS: usize = 10;
/// The states of a log's machine that are printed beside its summary.
const STATES_LISTED: usize = 40;

const EXAMPLES: &str = "\
Examples:
  fsmith learn sample.csv                                 print the machine as a table
  fsmith learn sample.csv -o machine.svg -o machine.json  draw it, and keep it
  fsmith learn traces.csv --time 5m --report report.html
  fsmith learn pairs.tsv --kind transducer -o rules.json
  fsmith learn app.log --pattern 'session=(?<id>\\w+)' -o model.json";

/// Learn a machine from labelled strings or traces, from a log with no labels, or from pairs of strings
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Write the machine as .json, .dot, .att, .svg, .mmd, .regex, .py, .rs or .c; may be repeated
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
    /// Reject what no accepted string supports, in place of guessing
    #[arg(long)]
    cautious: bool,
    /// From a stochastic machine, write the DFA of the traces in which no step costs more bits than this
    #[arg(long, value_name = "BITS", allow_negative_numbers = true)]
    threshold: Option<f64>,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    log: LogFlags,
    #[command(flatten)]
    picture: ViewFlags,
}

impl Command for Args {
    fn files(&self) -> Plan {
        self.search.files().writes_machine(&self.output).writes(self.report.iter().chain(&self.save_net))
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let mut settings = self.search.settings(console)?;
        settings.estimate &= !self.no_estimate;
        let view = self.picture.view(&self.output)?;
        if self.search.reading.mean_pairs()? {
            if let Some(flag) = self.search.flag_for_labels().or(self.save_net.as_ref().map(|_| "--save-net")) {
                bail!("{flag} is not for a transducer; leave it out");
            }
            self.log.require_unused()?;
            return transducer::learn(
                console,
                &self.search.sample,
                &self.search.reading,
                &settings,
                &view,
                &self.output,
                self.report.as_deref(),
            );
        }
        let source = Source::open(&self.search.sample, console.encoding())?;
        match self.search.reading.mean_a_log(&source, &self.log)? {
            true => self.learn_log(console, source, &settings, &view),
            false => self.learn_labels(console, source.into_text()?, &settings, &view),
        }
    }
}

impl Args {
    fn learn_log(&self, console: &Console, source: Source, settings: &Settings, view: &View) -> Result<Status> {
        let name = source.name().to_owned();
        let own_flag = self.save_net.as_ref().map(|_| "--save-net").or(self.cautious.then_some("--cautious"));
        if let Some(flag) = self.search.flag_for_labels().or(own_flag) {
            bail!("{name}: {flag} is for labelled strings, and this log has no labels; leave it out");
        }
        match self.threshold {
            Some(bits) => jobs::log::check_threshold(bits)?,
            None => self.output.iter().try_for_each(|path| logs::Model::check_form(path).map(drop))?,
        }
        let log = console.warned(source.read(&self.search.reading.log_options(&self.log), None)?);
        let (budget, bar) = (console.budget(settings.time_cap()), console.progress(None));
        let learned = jobs::log::learn(&log, settings, &budget, &|stage| bar.set_message(stage.to_owned()))
            .map_err(|error| anyhow!(error.in_file(&name)))?;
        drop(bar);

        let (model, is_unfinished) = (&learned.model, learned.cut_short && budget.is_cancelled());
        let outputs = console.sparing_all(&self.output, is_unfinished);
        let validator = self.threshold.map(|bits| jobs::log::validator(model, bits)).transpose()?;
        let mut written = vec![console.saved(match &validator {
            Some(validator) => files::save_viewed(&validator.machine, None, view, &outputs),
            None => files::save_stochastic(model, view, &outputs),
        })];
        if let Some(path) = &self.report {
            let page = jobs::log::report(&jobs::log::score(model, &log, &Default::default())?, &name);
            written.push(base::files::write(&console.sparing(path, is_unfinished), page));
        }
        if self.output.is_empty() {
            let table = validator.as_ref().map(|validator| automata::machine_table(&validator.machine));
            console.preface(format_args!("{}\n", table.unwrap_or_else(|| model.table(STATES_LISTED))))?;
        }
        validator.iter().for_each(|validator| console.note(format_args!("The threshold leaves {validator}.")));
        console.show(&learned)?;
        written.into_iter().try_for_each(|outcome| outcome)?;
        Ok(Status::Done)
    }

    fn learn_labels(&self, console: &Console, text: Text, settings: &Settings, view: &View) -> Result<Status> {
        ensure!(
            self.threshold.is_none(),
            "--threshold is for a stochastic machine; add --kind stochastic, or use --cautious"
        );
        ensure!(
            self.save_net.is_none() || settings.method == Method::R2bf,
            "--save-net needs a run in which a network wins; add --method r2bf"
        );
        let sample = console.warned(automata::read_sample(&text, &self.search.reading.options())?);
        let name = self.search.sample_name();
        drop(text);
        files::check_forms(sample.signature().kind(), &self.output)?;
        let suggestions = if self.report.is_some() { REPORT_SUGGESTIONS } else { 0 };
        let learned = self
            .search
            .run(console, &sample, settings, |job| job.cautious(self.cautious).suggest(suggestions).run())?;
        console.warn_all(&learned.warnings(&name));

        // One output that fails must not cost the user the others.
        let is_unfinished = learned.is_untrained();
        let outputs = console.sparing_all(&self.output, is_unfinished);
        let mut written =
            vec![console.saved(files::save_viewed(&learned.machine, Some(&learned.evidence), view, &outputs))];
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
