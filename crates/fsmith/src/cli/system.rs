//! What `probe` and `test` share: the flags that name a system, and running on it from a terminal.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use automata::{Kind, Machine, Sample, SampleFormat};
use base::Budget;
use clap::{ArgGroup, value_parser};
use probe::{LineSettings, LineSystem, Probe, Progress, Run, Settings, Simulated, System};

use crate::cli::console::Console;
use crate::cli::flags;
use crate::files::Plan;
use crate::jobs::JobError;
use crate::words::counted;

#[derive(clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "The system")]
#[command(group = ArgGroup::new("system").args(["command", "connect", "machine"]))]
pub struct SystemFlags {
    /// A program that reads an input on each line and answers with a line. It is split into words, not given to a shell
    #[arg(long, value_name = "'PROGRAM ARG...'")]
    command: Option<String>,
    /// A TCP service that does the same
    #[arg(long, value_name = "HOST:PORT")]
    connect: Option<String>,
    /// A machine file that plays the system
    #[arg(long, value_name = "FILE")]
    machine: Option<PathBuf>,
    /// A line that resets the system, which answers it with one line [default: start it again, or connect again]
    #[arg(long, value_name = "LINE", conflicts_with = "machine", allow_hyphen_values = true)]
    reset: Option<String>,
    /// How long to wait for an answer before the output is <silence> [default: 1s]
    #[arg(long, value_name = "TIME", conflicts_with = "machine", value_parser = flags::duration)]
    timeout: Option<Duration>,
    /// The lines that the system writes when it starts, before any input [default: 0]
    #[arg(long, value_name = "LINES", conflicts_with = "machine")]
    greeting: Option<usize>,
    /// Instances of the system to ask side by side
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=256))]
    workers: u16,
    /// The most inputs plus resets to send, with those in the checkpoint
    #[arg(long, value_name = "N", help_heading = "How much to ask")]
    budget: Option<u64>,
    /// Run a suite that finds every difference unless the system has more than K further states [default: 1, which
    /// `probe` leaves out if it would cost much more than the random tests]
    #[arg(long, value_name = "K", help_heading = "How much to ask")]
    extra_states: Option<usize>,
    /// End random tests once this many inputs plus resets have found nothing [default: grows with the machine]
    #[arg(long, value_name = "N", help_heading = "How much to ask")]
    patience: Option<u64>,
    /// The cap on wall-clock time [default: none]
    #[arg(long, value_parser = flags::duration, help_heading = "How much to ask")]
    time: Option<Duration>,
    /// The seed of every random choice
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "How much to ask")]
    seed: u64,
    /// Keep every answer here as it comes, and resume from the answers found here
    #[arg(long, value_name = "DIR", help_heading = "Keeping the answers")]
    checkpoint: Option<PathBuf>,
    /// Write the system's answers as a sample that `learn` and --traces read
    #[arg(long, value_name = "FILE.csv", help_heading = "Keeping the answers")]
    save_traces: Option<PathBuf>,
}

/// What a run has read from files.
#[derive(Clone, Copy, Default)]
pub struct Given<'a> {
    pub stand_in: Option<&'a Machine>,
    pub hint: Option<&'a Machine>,
    pub traces: Option<&'a Sample>,
}

impl SystemFlags {
    pub fn files(&self) -> Plan {
        let plan = Plan::default().reads(&self.machine).writes(&self.save_traces);
        self.checkpoint.iter().fold(plan, |plan, folder| plan.fills(folder, [probe::CHECKPOINT_FILE]))
    }

    pub fn is_named(&self) -> bool {
        self.command.is_some() || self.connect.is_some() || self.machine.is_some()
    }

    pub fn settings(&self) -> Result<Settings> {
        let mut settings = Settings::default();
        (settings.budget, settings.extra_states) = (self.budget, self.extra_states);
        (settings.patience, settings.seed) = (self.patience, self.seed);
        settings.check()?;
        Ok(settings)
    }

    /// The machine that plays the system, if one does.
    pub fn stand_in(&self, console: &Console, kind: Option<Kind>) -> Result<Option<Machine>> {
        self.machine.as_ref().map(|path| console.machine(path, kind)).transpose()
    }

    /// Sets up the run, with a progress bar, and hands it to `call`.
    pub fn run<T>(
        &self,
        console: &Console,
        given: Given,
        settings: &Settings,
        call: impl FnOnce(Probe) -> Result<T, JobError>,
    ) -> Result<T> {
        let clock = console.budget(self.time);
        let mut systems =
            (0..self.workers).map(|_| self.instance(given.stand_in, &clock)).collect::<Result<Vec<_>>>()?;
        let (bar, name) = (console.progress(self.budget), self.name());
        let show = |progress: Progress| {
            bar.set_position(progress.cost);
            bar.set_message(format!("{}, {} inputs and resets", counted(progress.states, "state"), progress.cost));
        };
        let run = Probe::new(&mut systems, settings).clock(clock);
        let run = if bar.is_hidden() { run } else { run.on_progress(&show) };
        let run = given.traces.into_iter().fold(given.hint.into_iter().fold(run, Probe::hint), Probe::traces);
        Ok(call(self.checkpoint.iter().fold(run, |run, folder| run.checkpoint(folder, &name)))?)
    }

    /// Writes the answers if that was asked for, and then fails if the run did.
    pub fn finish(&self, console: &Console, run: &Run) -> Result<()> {
        let saved = self
            .save_traces
            .as_ref()
            .map_or(Ok(()), |path| save_sample(&run.answers.to_sample()?, &console.sparing(path, run.error.is_some())));
        run.error.clone().map_or(saved, |error| Err(error.into()))
    }

    fn instance<'a>(&self, stand_in: Option<&'a Machine>, clock: &Budget) -> Result<Box<dyn System + 'a>> {
        let mut lines = LineSettings::default();
        lines.reset.clone_from(&self.reset);
        lines.timeout = self.timeout.unwrap_or(lines.timeout);
        lines.greeting = self.greeting.unwrap_or(lines.greeting);
        Ok(match (stand_in, &self.connect) {
            (Some(machine), _) => Box::new(Simulated::new(machine)),
            (_, Some(address)) => Box::new(LineSystem::connect(address, &lines)?.until(clock.clone())),
            _ => {
                Box::new(LineSystem::command(self.command.as_deref().unwrap_or_default(), &lines)?.until(clock.clone()))
            }
        })
    }

    /// What a checkpoint knows the system by.
    fn name(&self) -> String {
        let path = self.machine.as_ref().map(|path| path.display().to_string());
        self.command.clone().or_else(|| self.connect.clone()).or(path).unwrap_or_default()
    }
}

/// Writes `sample` in the form that the extension of `path` names, or else as CSV.
pub fn save_sample(sample: &Sample, path: &Path) -> Result<()> {
    let format = SampleFormat::from_path(path).unwrap_or(SampleFormat::Csv);
    let text = automata::write_sample(sample, format).map_err(|error| error.in_file(path))?;
    Ok(base::files::write(path, text)?)
}
