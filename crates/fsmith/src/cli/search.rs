//! What `learn` and `suggest` share: the flags of a learning run, and running it on a terminal.

use std::path::PathBuf;

use anyhow::{Result, anyhow};

use crate::cli::console::Console;
use crate::cli::flags::{RunFlags, SampleFlags};
use crate::files::Plan;
use crate::{Job, LearnError, Method, Progress, Sample, Settings};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct SearchFlags {
    /// The strings, traces or log to learn from; - is standard input
    pub sample: PathBuf,
    /// auto, r2bf, merge or exact [default: auto]
    #[arg(long)]
    method: Option<Method>,
    #[command(flatten)]
    run: RunFlags,
    /// The most states that the machine may have
    #[arg(long, value_name = "N")]
    max_states: Option<usize>,
    /// A partial or partly wrong machine to start from
    #[arg(long, value_name = "MACHINE")]
    hint: Option<PathBuf>,
    /// How firmly the network starts with the hint's arcs
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    hint_strength: Option<f64>,
    /// Save the run here after each round, and resume the run found here
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,
    #[command(flatten)]
    pub reading: SampleFlags,
}

impl SearchFlags {
    /// The defaults, overridden by the config file and then by the flags.
    pub fn settings(&self, console: &Console) -> Result<Settings> {
        let mut settings = self.run.settings(console)?;
        settings.method = self.method.unwrap_or(settings.method);
        settings.max_states = self.max_states.or(settings.max_states);
        settings.r2bf.hint_strength = self.hint_strength.unwrap_or(settings.r2bf.hint_strength);
        settings.check()?;
        Ok(settings)
    }

    pub fn files(&self) -> Plan {
        let plan = Plan::default().reads([&self.sample]).reads(&self.run.config).reads(&self.hint);
        plan.checkpoints(self.checkpoint.as_deref())
    }

    pub fn sample(&self, console: &Console) -> Result<Sample> {
        console.sample(&self.sample, &self.reading.options())
    }

    /// The first flag that was given and that only a run on labels can use.
    pub fn flag_for_labels(&self) -> Option<&'static str> {
        let flags = [
            ("--hint", self.hint.is_some()),
            ("--hint-strength", self.hint_strength.is_some()),
            ("--checkpoint", self.checkpoint.is_some()),
        ];
        flags.into_iter().find_map(|(flag, is_given)| is_given.then_some(flag))
    }

    pub fn sample_name(&self) -> String {
        self.sample.display().to_string()
    }

    /// Sets up the job, with a progress bar, and hands it to `call`.
    pub fn run<T>(
        &self,
        console: &Console,
        sample: &Sample,
        settings: &Settings,
        call: impl FnOnce(Job) -> Result<T, LearnError>,
    ) -> Result<T> {
        let hint =
            self.hint.as_ref().map(|path| console.likely_machine(path, sample.signature().kind())).transpose()?;
        let bar = console.progress(settings.rounds);
        let show = |progress: Progress| {
            bar.set_position(progress.rounds);
            bar.set_message(progress.to_string());
        };
        let job = Job::new(sample, settings).budget(console.budget(settings.time_cap())).on_progress(show);
        let job = self.checkpoint.as_deref().into_iter().fold(hint.iter().fold(job, Job::hint), Job::checkpoint);
        call(job)
            .map_err(|error| anyhow!(error.in_files(self.sample.display(), self.hint.as_ref().map(|it| it.display()))))
    }
}
