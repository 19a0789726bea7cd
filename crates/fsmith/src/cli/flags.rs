//! Flags that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use automata::{Kind, SampleFormat, SampleOptions};
use base::Split;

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
    /// The kind of machine: dfa, moore or mealy [default: told from the labels]
    #[arg(long)]
    kind: Option<Kind>,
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
        (options.format, options.symbols, options.kind) = (self.format, self.symbols, self.kind);
        options.string_column.clone_from(&self.string_column);
        options.label_column.clone_from(&self.label_column);
        options.id_column.clone_from(&self.id_column);
        options.input_column.clone_from(&self.input_column);
        options.output_column.clone_from(&self.output_column);
        options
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

/// Reads the value of `--time`: `90s`, `1.5m`, `2h`, or a bare number of seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let time = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    time.filter(|time| !time.is_zero()).ok_or_else(|| "give a time above zero, such as 30s, 5m or 1h".to_owned())
}
