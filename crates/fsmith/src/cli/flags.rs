//! Flags that several commands share.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Result, ensure};
use automata::{Kind, MachineFormat, SampleFormat, SampleOptions, View};
use base::{SettingError, Split};
use logs::{ReadOptions, Source};

use super::console::Console;
use crate::{Backend, Noise, Settings};

/// What every run that learns from a sample takes.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct RunFlags {
    /// Settings that flags then override
    #[arg(long, value_name = "FILE.toml")]
    pub config: Option<PathBuf>,
    /// The cap on wall-clock time [default: 60s, or none with --rounds]
    #[arg(long, value_parser = duration)]
    time: Option<Duration>,
    /// Rounds to do, those in the checkpoint included [default: until they stop paying]
    #[arg(long, value_name = "N")]
    rounds: Option<u64>,
    /// The seed of every random choice [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// flex, ndarray or wgpu [default: flex]
    #[arg(long)]
    backend: Option<Backend>,
    /// The share of wrong labels, such as 0.1; 0 fits every label [default: auto]
    #[arg(long, value_name = "auto|RATE", allow_negative_numbers = true)]
    noise: Option<Noise>,
}

impl RunFlags {
    /// The defaults, overridden by the config file and then by these flags.
    pub fn settings(&self, console: &Console) -> Result<Settings> {
        let mut settings = match &self.config {
            Some(path) => Settings::from_toml(&console.read(path)?)?,
            None => Settings::default(),
        };
        settings.time = self.time.or(settings.time);
        settings.rounds = self.rounds.or(settings.rounds);
        settings.seed = self.seed.unwrap_or(settings.seed);
        settings.threads = settings.threads.filter(|_| console.threads().is_none());
        settings.backend = self.backend.unwrap_or(settings.backend);
        settings.noise = self.noise.unwrap_or(settings.noise);
        Ok(settings)
    }
}

/// How to read a sample, where its first rows do not tell.
#[derive(clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Reading the sample")]
pub struct SampleFlags {
    /// The file's form: abbadingo, stamina, csv, tsv, events or traces [default: told from the first rows]
    #[arg(long, value_name = "FORM")]
    format: Option<SampleFormat>,
    /// What a symbol is: chars or words [default: words if any string has a space]
    #[arg(long, value_name = "SPLIT")]
    symbols: Option<Split>,
    /// The same for the outputs of a transducer
    #[arg(long, value_name = "SPLIT")]
    output_symbols: Option<Split>,
    /// The kind of machine: dfa, moore, mealy, stochastic (from a log) or transducer (from pairs) [default: told from the labels]
    #[arg(long)]
    kind: Option<AnyKind>,
    /// The column of strings [default: string]
    #[arg(long, value_name = "NAME")]
    string_column: Option<String>,
    /// The column of labels [default: label]
    #[arg(long, value_name = "NAME")]
    label_column: Option<String>,
    /// The column that tells traces apart [default: id]
    #[arg(long, value_name = "NAME")]
    id_column: Option<String>,
    /// The column of each step's input [default: input]
    #[arg(long, value_name = "NAME")]
    input_column: Option<String>,
    /// The column of each step's output [default: output]
    #[arg(long, value_name = "NAME")]
    output_column: Option<String>,
}

impl SampleFlags {
    pub fn options(&self) -> SampleOptions {
        let mut options = SampleOptions::default();
        (options.format, options.symbols, options.kind) =
            (self.format, self.symbols, self.kind.and_then(AnyKind::labelling));
        options.string_column.clone_from(&self.string_column);
        options.label_column.clone_from(&self.label_column);
        options.id_column.clone_from(&self.id_column);
        options.input_column.clone_from(&self.input_column);
        options.output_column.clone_from(&self.output_column);
        options
    }

    /// Whether the file is to be taken as pairs of strings, for a transducer.
    pub fn mean_pairs(&self) -> Result<bool> {
        let is_meant = self.kind == Some(AnyKind::Transducer);
        ensure!(is_meant || self.output_symbols.is_none(), "--output-symbols is for pairs; add --kind transducer");
        Ok(is_meant)
    }

    /// How the inputs and the outputs of pairs are split. Refuses the flags that pairs cannot use.
    pub fn splits_of_pairs(&self) -> Result<[Option<Split>; 2]> {
        let names = [&self.string_column, &self.label_column, &self.id_column, &self.input_column, &self.output_column];
        ensure!(
            names.iter().all(|name| name.is_none()) && self.format.is_none(),
            "--format and the column flags are not for pairs; give two columns, or name them input and output"
        );
        Ok([self.symbols, self.output_symbols])
    }

    /// Those of these flags that a log can use, with its own.
    pub fn log_options(&self, own: &LogFlags) -> ReadOptions {
        own.options(self.id_column.clone(), self.symbols, self.format)
    }

    /// Whether `source` is to be taken as a log with no labels.
    pub fn mean_a_log(&self, source: &Source, own: &LogFlags) -> Result<bool> {
        let columns = [&self.string_column, &self.label_column, &self.input_column, &self.output_column];
        let wants_labels =
            columns.iter().any(|name| name.is_some()) || self.kind.and_then(AnyKind::labelling).is_some();
        let options = self.log_options(own);
        let wants_log = self.kind == Some(AnyKind::Stochastic) || options.is_for_logs();
        ensure!(
            !(wants_labels && wants_log),
            "some of these flags are for a log with no labels, and some for labelled strings; a log takes \
             --id-column, --event-column, --order-column, --pattern and --kind stochastic"
        );
        Ok(wants_log || (!wants_labels && source.is_unlabelled(&options)))
    }
}

/// The value of `--kind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
enum AnyKind {
    Dfa,
    Moore,
    Mealy,
    Stochastic,
    Transducer,
}

impl AnyKind {
    fn labelling(self) -> Option<Kind> {
        <&str>::from(self).parse().ok()
    }
}

impl FromStr for AnyKind {
    type Err = SettingError;

    fn from_str(name: &str) -> Result<Self, SettingError> {
        base::choose("kind", name)
    }
}

/// How to read a log that has no labels. A model remembers how its own was read.
#[derive(clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Reading a log with no labels")]
pub struct LogFlags {
    /// The column or JSON key of events [default: event, activity, concept:name or symb]
    #[arg(long, value_name = "NAME")]
    event_column: Option<String>,
    /// The column of numbers or dates by which each trace is sorted [default: the order of the rows]
    #[arg(long, value_name = "NAME")]
    order_column: Option<String>,
    /// For raw lines: a regex with a group named id, and maybe one named event or message
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    pattern: Option<String>,
    /// Add each event's lifecycle transition to its name, as in Repair+start
    #[arg(long)]
    lifecycle: bool,
}

impl LogFlags {
    pub fn options(
        &self,
        id_column: Option<String>,
        symbols: Option<Split>,
        format: Option<SampleFormat>,
    ) -> ReadOptions {
        let mut options = ReadOptions::default();
        (options.id_column, options.symbols, options.format) = (id_column, symbols, format);
        (options.event_column, options.order_column) = (self.event_column.clone(), self.order_column.clone());
        (options.pattern, options.lifecycle) = (self.pattern.clone(), self.lifecycle);
        options
    }

    /// Refuses these flags, since the model at hand labels strings.
    pub fn require_unused(&self) -> Result<()> {
        ensure!(
            !self.options(None, None, None).is_for_logs(),
            "--event-column, --order-column, --pattern and --lifecycle are for the model of a log; leave them out"
        );
        Ok(())
    }
}

/// How to read a machine, where its file leaves doubt.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct MachineFlags {
    /// The kind of machine in a DOT or AT&T file: dfa, moore or mealy [default: told from the file]
    #[arg(long)]
    pub kind: Option<Kind>,
}

/// What the pictures of a machine show.
#[derive(clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Pictures")]
pub struct ViewFlags {
    /// Draw only this state, the arcs into it, and the states within --depth of it
    #[arg(long, value_name = "STATE")]
    focus: Option<String>,
    /// Draw only the states within N steps of the focus, or else of the start [default: 1 with --focus]
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
    /// Leave out the arcs that were taken fewer than N times
    #[arg(long, value_name = "N")]
    min_count: Option<u64>,
    /// Draw every arc with its whole label, and fold nothing into the legend
    #[arg(long)]
    full: bool,
}

impl ViewFlags {
    /// Refuses these flags if none of `outputs` is a picture.
    pub fn view(&self, outputs: &[PathBuf]) -> Result<View> {
        let mut view = View::default();
        (view.focus, view.depth, view.min_count, view.full) =
            (self.focus.clone(), self.depth, self.min_count, self.full);
        ensure!(
            view == View::default()
                || outputs.iter().any(|path| MachineFormat::from_path(path).is_ok_and(MachineFormat::is_picture)),
            "--focus, --depth, --min-count and --full shape a picture; add -o FILE.svg or -o FILE.mmd"
        );
        Ok(view)
    }
}

/// Reads the value of `--time`: `90s`, `1.5m`, `2h`, or a bare number of seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let time = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    time.filter(|time| !time.is_zero()).ok_or_else(|| "give a time above zero, such as 30s, 5m or 1h".to_owned())
}
