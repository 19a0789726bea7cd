//! `fsmith probe`.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use automata::{Kind, Machine, Sample, SampleOptions, Signature};
use base::{Alphabet, Split};
use probe::Ending;

use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::cli::flags::ViewFlags;
use crate::cli::system::{Given, SystemFlags};
use crate::files::{self, Plan};
use crate::jobs;

const EXAMPLES: &str = "\
Examples:
  fsmith probe --command 'python3 adapter.py' --inputs inputs.txt --reset RESET -o machine.json
  fsmith probe --connect 127.0.0.1:2525 --greeting 1 --inputs inputs.txt --checkpoint run
  fsmith probe --command ./validator --kind dfa --inputs symbols.txt --extra-states 2
  fsmith probe --machine new.dot --hint old.json";

/// Learn a machine from a running system, by asking it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_group("system", |group| group.required(true)))]
pub struct Args {
    /// What may be sent, one input on each line [default: the inputs of --machine, or of --hint and --traces]
    #[arg(long, value_name = "FILE")]
    inputs: Option<PathBuf>,
    /// Write the machine as .json, .dot, .att, .svg, .mmd, .regex, .py, .rs or .c; may be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Write a page that shows the machine and the answers behind it
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// mealy; or dfa or moore, where each line sent is a whole string and the answer its label [default: mealy]
    #[arg(long)]
    kind: Option<Kind>,
    /// How a whole string is written: chars, or words with spaces between [default: chars if each input is one]
    #[arg(long, value_name = "SPLIT")]
    symbols: Option<Split>,
    /// A log of the system's answers to start from
    #[arg(long, value_name = "LOG")]
    traces: Option<PathBuf>,
    /// A machine that the system resembles, such as that of its last release
    #[arg(long, value_name = "MACHINE")]
    hint: Option<PathBuf>,
    /// Take a system with more states for infinite [default: 2000, or a state over 100 inputs deep]
    #[arg(long, value_name = "N")]
    max_states: Option<usize>,
    #[command(flatten)]
    system: SystemFlags,
    #[command(flatten)]
    picture: ViewFlags,
}

impl Command for Args {
    fn files(&self) -> Plan {
        self.system
            .files()
            .reads([&self.inputs, &self.traces, &self.hint].into_iter().flatten())
            .writes_machine(&self.output)
            .writes(&self.report)
    }

    fn run(&self, console: &Console) -> Result<Status> {
        let mut settings = self.system.settings()?;
        settings.max_states = self.max_states;
        let view = self.picture.view(&self.output)?;
        ensure!(
            view.min_count.is_none(),
            "--min-count needs a sample of usual traffic, and a probe has only its tests; leave it out"
        );
        let stand_in = self.system.stand_in(console, self.kind)?;
        let kind = self.kind.or(stand_in.as_ref().map(Machine::kind));
        let hint =
            self.hint.as_ref().map(|path| console.likely_machine(path, kind.unwrap_or(Kind::Mealy))).transpose()?;
        let mut options = SampleOptions::default();
        (options.kind, options.symbols) = (kind.or(hint.as_ref().map(Machine::kind)), self.symbols);
        let traces = self.traces.as_ref().map(|path| console.sample(path, &options)).transpose()?;
        let earlier = hint.iter().map(Machine::signature).chain(traces.iter().map(Sample::signature));
        let signature = self.signature(console, stand_in.as_ref(), &earlier.collect::<Vec<_>>())?;
        files::check_forms(signature.kind(), &self.output)?;

        let given = Given { stand_in: stand_in.as_ref(), hint: hint.as_ref(), traces: traces.as_ref() };
        let probed = self.system.run(console, given, &settings, |run| jobs::probe(run, &signature))?;
        let (machine, run) = (&probed.learned.machine, &probed.learned.run);
        console.warn_all(&run.warnings);
        let is_unfinished = !probed.learned.is_settled && matches!(run.ending, Ending::Interrupted | Ending::Failed);
        let written =
            console.saved(files::save_viewed(machine, None, &view, &console.sparing_all(&self.output, is_unfinished)));
        let page = self
            .report
            .as_ref()
            .map(|path| base::files::write(&console.sparing(path, is_unfinished), jobs::probe_report(&probed)));
        let finished = self.system.finish(console, run);
        if self.output.is_empty() && !console.json() {
            console.preface(format_args!("{}\n", automata::machine_table(machine)))?;
        }
        console.show(&probed)?;
        finished?;
        written?;
        page.transpose()?;
        Ok(Status::Done)
    }
}

impl Args {
    /// What to learn. The flags decide, then the machine that plays the system, and then the hint and the traces.
    fn signature(&self, console: &Console, stand_in: Option<&Machine>, earlier: &[&Signature]) -> Result<Signature> {
        let own = stand_in.map(Machine::signature);
        let inputs = match (&self.inputs, own, earlier) {
            (Some(path), ..) => console.warned(jobs::read_inputs(&console.read(path)?)?),
            (_, Some(own), _) => own.inputs().clone(),
            (.., []) => {
                bail!("there is nothing to send; list the inputs in a file, one on each line, and add --inputs")
            }
            _ => earlier.iter().try_fold(Alphabet::default(), |all, more| all.union(more.inputs()))?,
        };
        if let Some(input) = own.and_then(|own| inputs.names().iter().find(|name| own.inputs().get(name).is_none())) {
            console.warn(format_args!("the machine that plays the system has no input {input:?}"));
        }
        let model = own.or(earlier.first().copied());
        let kind = self.kind.or(model.map(Signature::kind)).unwrap_or(Kind::Mealy);
        let split = self.symbols.or(model.map(Signature::split)).unwrap_or(Split::Chars);
        let signature = Signature::new(kind, inputs, Alphabet::default()).written_as(split);
        ensure!(
            self.symbols.is_none_or(|split| split == signature.split()),
            "--symbols chars needs inputs of one character each; leave it out"
        );
        Ok(signature)
    }
}
