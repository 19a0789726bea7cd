//! What `learn` and `suggest` share: the flags of a learning run, and running it on a terminal.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use automata::Kind;
use base::Warning;
use fsmith::{Job, LearnError, Learned, Method, Progress, Sample, Settings};

use super::flags::{self, RunFlags, SampleFlags};
use super::summary::counted;
use super::{Console, input};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct SearchFlags {
    /// Labelled strings or traces; - is standard input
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
    reading: SampleFlags,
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

    /// Refuses an output that would replace the sample or the config.
    pub fn check_not_an_input(&self, output: &Path) -> Result<()> {
        flags::check_not_an_input(output, std::iter::once(&self.sample).chain(&self.run.config))
    }

    pub fn sample(&self, console: &Console) -> Result<Sample> {
        let sample = input::sample(console, &self.sample, &self.reading.options())?;
        let unlabelled = sample.examples().filter(|example| !example.is_labelled()).count();
        if 0 < unlabelled && unlabelled < sample.len() {
            console.warn(self.warning(None, format!("{} with no label left out", counted(unlabelled, "string"))));
        }
        Ok(sample)
    }

    pub fn learn(
        &self,
        console: &Console,
        sample: &Sample,
        settings: &Settings,
        suggestions: usize,
    ) -> Result<Learned> {
        let hint = self.hint.as_ref().map(|path| input::machine(console, path)).transpose()?;
        let bar = console.progress(settings.rounds);
        let show = |Progress { rounds, best, .. }| {
            bar.set_position(rounds);
            let (states, mistakes) = (counted(best.states, "state"), counted(best.mistakes, "mistake"));
            bar.set_message(format!("round {}; best so far: {states}, {mistakes}", rounds + 1));
        };
        let budget = console.budget(settings.time_cap());
        let mut job = Job::new(sample, settings).budget(budget).suggest(suggestions).on_progress(show);
        if let Some(hint) = &hint {
            job = job.hint(hint);
        }
        if let Some(folder) = &self.checkpoint {
            job = job.checkpoint(folder);
        }
        let learned = job.run();
        bar.finish_and_clear();
        let learned = learned.map_err(|error| self.with_place(error))?;
        self.warn_of_conflicts(console, &learned);
        Ok(learned)
    }

    fn warning(&self, line: Option<usize>, message: impl std::fmt::Display) -> Warning {
        Warning::new(self.sample.display(), line, message)
    }

    fn with_place(&self, error: LearnError) -> anyhow::Error {
        match (&error, &self.hint) {
            (LearnError::Conflict(conflict), _) => anyhow!(self.warning(Some(conflict.lines[1]), &error)),
            (LearnError::NoLabels | LearnError::Learner(_), _) => anyhow!(self.warning(None, error)),
            (LearnError::HintKind { .. }, Some(hint)) => anyhow!("{}: {error}", hint.display()),
            _ => error.into(),
        }
    }

    fn warn_of_conflicts(&self, console: &Console, learned: &Learned) {
        let conflicts = learned.conflicts.iter();
        let warnings: Vec<_> =
            conflicts.map(|it| self.warning(Some(it.lines[1]), format!("{it}; taken as noise"))).collect();
        // In a real log, conflicts are too common to list.
        match warnings.as_slice() {
            [first, rest @ ..] if learned.machine.kind() == Kind::Mealy && !rest.is_empty() => {
                console.warn(format_args!("{first}, like {}", counted(rest.len(), "other conflict")));
            }
            all => console.warn_all(all),
        }
    }
}
