//! `fsmith generate`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use automata::{Kind, SampleFormat};
use clap::{ArgGroup, value_parser};

use crate::cli::command::{Command, Status};
use crate::cli::console::Console;
use crate::files::{self, AnyModel, Plan};
use crate::jobs::{self, GenerateSettings, Selection, Target};

const EXAMPLES: &str = "\
Examples:
  fsmith generate --tomita 4 --count 200 -o sample.csv
  fsmith generate --tomita 4 --all --min-length 1 --max-length 12 -o test.csv
  fsmith generate --regex '(ab|c)*d' --balanced --noise 0.05
  fsmith generate --random 20 --seed 7 --count 5000 -o sample.csv --save-target target.json
  fsmith generate protocol.dot --count 2000 -o traces.csv";

/// Make labelled strings or traces from a machine, a regex, a Tomita language or a random target
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("target").required(true).args(["machine", "regex", "tomita", "random"]))]
pub struct Args {
    /// The machine that gives the labels (JSON, DOT or AT&T text), or the model of a log
    machine: Option<PathBuf>,
    /// Accept the strings that this matches whole, written with spaces if their symbols are words
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
    regex: Option<String>,
    /// Accept Tomita's language N, from 1 to 7
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=7))]
    tomita: Option<u8>,
    /// Draw a machine of this many states; it may have fewer once minimised
    #[arg(long, value_name = "STATES", value_parser = value_parser!(u32).range(1..))]
    random: Option<u32>,
    /// The symbols of a regex or a random machine, as abc or "open close" [default: those the regex names, or 01]
    #[arg(long, value_name = "SYMBOLS", conflicts_with_all = ["machine", "tomita"], allow_hyphen_values = true)]
    alphabet: Option<String>,
    /// The kind of machine: dfa, moore or mealy [default: dfa, or told from the file]
    #[arg(long, conflicts_with_all = ["tomita", "regex"])]
    kind: Option<Kind>,
    /// The classes or outputs of a random Moore or Mealy machine [default: 3]
    #[arg(long, value_name = "N", requires = "kind", conflicts_with = "machine", value_parser = value_parser!(u16).range(1..))]
    outputs: Option<u16>,
    /// How many strings or traces. No string comes twice, but a trace may
    #[arg(short = 'n', long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u64).range(1..))]
    count: u64,
    /// Every string of the lengths asked for, shortest first
    #[arg(long, conflicts_with_all = ["count", "balanced"])]
    all: bool,
    /// Tomita's own training set for the language
    #[arg(long, conflicts_with_all = ["machine", "regex", "random", "count", "all", "balanced", "min_length", "max_length"])]
    training_set: bool,
    /// As many strings of each label as of any other, as far as there are enough
    #[arg(long)]
    balanced: bool,
    /// The shortest length [default: 0, or 1 for traces]
    #[arg(long, value_name = "N")]
    min_length: Option<usize>,
    /// The longest length [default: 20]
    #[arg(long, value_name = "N", required_if_eq("all", "true"))]
    max_length: Option<usize>,
    /// The chance that each label or output is replaced by another
    #[arg(long, value_name = "RATE", default_value_t = 0.0, allow_negative_numbers = true)]
    noise: f64,
    /// Leave out the strings of this sample, so as to make a test set for it
    #[arg(long, value_name = "SAMPLE")]
    exclude: Option<PathBuf>,
    /// The seed of every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Write the sample here, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// csv, tsv, abbadingo, stamina, flexfringe, or lines for bare strings [default: by extension, or csv]
    #[arg(long, value_name = "FORM")]
    format: Option<SampleFormat>,
    /// Also write the machine that gave the labels; may be repeated
    #[arg(long, value_name = "FILE")]
    save_target: Vec<PathBuf>,
}

impl Command for Args {
    fn files(&self) -> Plan {
        let plan = Plan::default().reads(self.machine.iter().chain(&self.exclude));
        plan.writes_sample(self.output.as_deref()).writes_machine(&self.save_target)
    }

    fn run(&self, console: &Console) -> Result<Status> {
        ensure!(
            self.output.is_some() || !console.json(),
            "--json describes the sample, which then needs a file; add -o"
        );
        let format =
            self.format.or(self.output.as_deref().and_then(SampleFormat::from_path)).unwrap_or(SampleFormat::Csv);
        let target = match &self.machine {
            None => self.described_target(),
            Some(path) => match console.any_model(path, self.kind)? {
                AnyModel::Stochastic(model) => return self.draw_traces(console, &model, format),
                model => Target::Machine(model.into_labelling(path.display())?.into_machine(path.display())?),
            },
        };
        let generated = jobs::generate(target, &self.settings(console)?)?;
        console.warn_all(&generated.warnings);
        files::check_forms(generated.kind, &self.save_target)?;
        let text = automata::write_sample(&generated.sample, format)?;
        console.write_or_print(self.output.as_deref(), &text)?;
        console.saved(files::save_machine(&generated.target, &self.save_target))?;
        if self.output.is_some() {
            console.wrote(&generated)?;
        }
        Ok(Status::Done)
    }
}

impl Args {
    fn described_target(&self) -> Target {
        match (&self.regex, self.tomita) {
            (Some(pattern), _) => Target::Regex(pattern.clone()),
            (_, Some(number)) => Target::Tomita(number.into()),
            _ => Target::Random(self.kind.unwrap_or(Kind::Dfa), self.random.unwrap_or(1) as usize),
        }
    }

    fn draw_traces(&self, console: &Console, model: &logs::Model, format: SampleFormat) -> Result<Status> {
        let drawn = jobs::log::generate(model, &self.settings(console)?)?;
        console.write_or_print(self.output.as_deref(), &drawn.text(format)?)?;
        console.saved(files::save_stochastic(model, &Default::default(), &self.save_target))?;
        if self.output.is_some() {
            console.wrote(&drawn)?;
        }
        Ok(Status::Done)
    }

    fn settings(&self, console: &Console) -> Result<GenerateSettings> {
        let chosen = [
            (self.training_set, Selection::TrainingSet),
            (self.all, Selection::All),
            (self.balanced, Selection::Balanced),
        ];
        Ok(GenerateSettings {
            alphabet: self.alphabet.clone(),
            outputs: self.outputs,
            selection: chosen
                .into_iter()
                .find_map(|(is_set, selection)| is_set.then_some(selection))
                .unwrap_or_default(),
            count: self.count as usize,
            min_length: self.min_length,
            max_length: self.max_length,
            noise: self.noise,
            exclude: self.exclude.as_ref().map(|path| console.read(path)).transpose()?,
            seed: self.seed,
        })
    }
}
